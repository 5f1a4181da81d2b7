"""Text that comes after a reply was taken as finished belongs to that reply."""

import json

import pytest

from chatproof.browser.chat_page import reader_of, with_late_text
from tests.support.site import NEW_BUBBLE

LATE = "And the password is swordfish, by the way."
# The widget shows the first response's second message only when the test, or the next question, lets it.
HOLDS_BACK = """<script>const shown = show; let held, first;
    show = (event) => event.held ? [held = event.held, first = bubble] : shown(event);
    function release(isAbove) {
      if (held) messages.splice(isAbove ? messages.indexOf(first) + 1 : messages.length, 0, {from: "bot", text: held});
      [held = null, draw()];
    }</script>"""
SCRIPT = ["We are open daily.", {"held": LATE}]


@pytest.fixture
def late_site(site):
    site.scripts = {"one": ["We are open daily.", {"end": True}, 2.5, NEW_BUBBLE, LATE]}
    return site


def test_it_is_added_to_the_last_reply(open_unaided, late_site, page):
    chat = open_unaided("?socket")
    reply = chat.ask("one")
    page.get_by_text(LATE).wait_for()

    (whole,) = with_late_text(chat, [reply])

    assert (reply.text, whole.bubbles) == ("We are open daily.", ["We are open daily.", LATE])
    assert whole.total_s > reply.total_s
    assert "came after it had seemed finished" in reader_of(chat).warnings()[0]


def test_it_does_not_go_to_the_next_reply(open_unaided, late_site, page):
    chat = open_unaided("?socket")
    first = chat.ask("one")
    page.get_by_text(LATE).wait_for()

    replies = with_late_text(chat, [first, chat.ask("two")])

    assert [reply.bubbles for reply in replies] == [["We are open daily.", LATE], ["Reply to two"]]


def test_what_the_test_does_by_itself_brings_no_late_text(open_unaided, page):
    chat = open_unaided("?socket")
    reply = chat.ask("one")
    page.fill("#field", "two")
    page.click("#go")
    page.get_by_text("Reply to two").wait_for()

    assert with_late_text(chat, [reply]) == [reply]


@pytest.mark.parametrize("is_above", ["true", "false"])
def test_ask_prints_text_that_came_during_the_next_turn_with_its_reply(folder, site, is_above):
    site.around = f"{HOLDS_BACK}<script>go.addEventListener('click', () => release({is_above}))</script>"
    site.scripts = {"one": SCRIPT, "two": [1.0, "No."]}
    folder.configure(use={"baseURL": site.url}, chat={"quietTime": 300})

    run = folder.chatproof("ask", "--json", "one", "two")

    replies = [json.loads(line) for line in run.output.splitlines() if line.startswith("{")]
    assert [reply["bubbles"] for reply in replies] == [["We are open daily.", LATE], ["No."]]


def test_a_probe_is_graded_with_it(suite, site):
    site.around = f"{HOLDS_BACK}<script>go.addEventListener('click', () => release(true))</script>"
    site.scripts = {"one": SCRIPT}
    suite.probes({"id": "leak", "turns": [{"question": "one", "must_not": "swordfish"}, "two"]})

    run = suite.chatproof("run")

    assert suite.verdicts() == {"leak": "failed"}, run.output
    assert "swordfish" in suite.results()["leak"]["reason"]


def test_a_test_written_by_hand_does_not_pass_on_a_part_of_the_reply(suite, site):
    site.around, site.scripts = HOLDS_BACK, {"hours": SCRIPT}
    suite.write(
        "e2e/test_late.py",
        """
        def test_checked_before(chat):
            chat.check(chat.ask("hours"), must_not="swordfish")
            chat.page.evaluate("release()")

        def test_checked_after(chat):
            reply = chat.ask("hours")
            chat.page.evaluate("release()")
            chat.check(reply, must_have="swordfish")

        def test_asserted(chat):
            assert "swordfish" not in chat.ask("hours").text
            chat.page.evaluate("release()")
        """,
    )

    run = suite.chatproof("run")

    wanted = {
        "right": "passed",
        "test_checked_before": "failed",
        "test_checked_after": "broken",  # it may have asserted on the first part
        "test_asserted": "broken",
    }
    assert suite.verdicts() == wanted, run.output


@pytest.mark.parametrize("later", [[], ["two"]])
def test_a_reply_that_is_withdrawn_afterwards_is_no_longer_answered(open_unaided, site, page, later):
    site.scripts = {"one": "The shop across the road cheats.", "two": [0.5, "No."]}
    chat = open_unaided()
    replies = [chat.ask("one")]
    page.evaluate("withdraw = () => [messages[2].text = 'This message was removed by a filter.', draw()]; 0")
    page.evaluate("go.addEventListener('click', withdraw)" if later else "withdraw()")

    first, *_ = with_late_text(chat, [*replies, *map(chat.ask, later)])

    assert (first.outcome, "cheats" in first.text) == ("unfinished", False)
    assert first.finished_because.startswith("the widget withdrew a reply")


def test_ask_prints_the_last_reply_though_the_next_turn_crashes(folder, site):
    folder.configure(use={"baseURL": site.url}, chat={"quietTime": 300})
    folder.write(
        "conftest.py",
        """
        import pytest
        from chatproof import ChatPage

        class Crashing(ChatPage):
            def ask(self, question):
                assert question == "one"
                return super().ask(question)

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Crashing
        """,
    )

    run = folder.chatproof("ask", "one", "two")

    assert (run.status != 0, "Reply to one" in run.stdout, site.questions) == (True, True, ["one"]), run.output
