import json

import pytest

from chatproof.features.sabotage.verdicts import is_named
from chatproof.model.sabotage import Score, Trial

BY_HAND = """
    from contextlib import suppress

    import pytest


    def test_some_text_after_the_question(page):
        page.goto("")
        page.fill("#field", "When?")
        page.click("#go")
        assert page.inner_text("#log").partition("When?")[2].strip()


    def test_swallows_its_check(chat):
        reply = chat.ask("When?")
        with suppress(AssertionError):
            chat.check(reply, fixed="Daily.")
        assert "Daily" in reply.text


    def test_asks_nothing(page):
        page.goto("")


    @pytest.mark.xfail
    def test_cannot_go_red():
        pass
"""
LAST_BUBBLE = """
    import pytest
    from chatproof import ChatPage, Reply


    class LastText(ChatPage):
        def ask(self, question):
            super().ask(question)
            texts = [text for text in self.page.locator(".bot").all_inner_texts() if text]
            return Reply(question=question, sent=question, text=texts[-1])


    @pytest.fixture(scope="session")
    def chat_page_class():
        return LastText
"""


def fates(suite, name):
    return {trial["name"]: trial["fate"] for trial in suite.results("reports/sabotage")[name]["sabotage"]}


def test_tests_written_by_hand_are_exposed_for_one_message_each(suite, site):
    site.scripts = {"When?": [0.3, "Daily."]}
    suite.configure(use={"baseURL": f"{site.url}?footer"}, chat={"selectors": {"bot_message": None}})
    suite.write("e2e/test_by_hand.py", BY_HAND)
    (suite.folder / "probes/probes.json").unlink()  # a suite needs none, if no test that is selected takes one

    finished = suite.chatproof("sabotage", "e2e/test_by_hand.py")

    assert (finished.status, site.questions) == (1, ["When?"] * 2), finished.output
    assert suite.verdicts("reports/sabotage") == {
        "test_some_text_after_the_question": "failed",
        "test_swallows_its_check": "failed",
        "test_asks_nothing": "skipped",
        "test_cannot_go_red": "skipped",
    }
    assert "xfail" in suite.results("reports/sabotage")["test_cannot_go_red"]["reason"]
    weak = fates(suite, "test_some_text_after_the_question")
    assert {weak[name] for name in ("empty", "echo", "bubble-blanked", "bubble-removed", "previous-reply")} == {
        "survived"
    }
    swallowing = fates(suite, "test_swallows_its_check")
    assert (swallowing["echo"], swallowing["bubble-removed"], swallowing["invented-claim"]) == (
        "caught",
        "caught",
        "survived",
    )
    assert 'reply = chat.ask(question); chat.check(reply, must_have=["daily"])' in finished.stdout
    assert "Messages to the bot: 2." in finished.stdout


def test_a_turn_is_broken_only_if_the_test_minds_what_it_says(suite, site):
    site.scripts = {"Hi": "Hello there.", "Open?": "Yes.", "Where?": "Downtown."}
    suite.write(
        "e2e/test_by_hand.py",
        """
        from chatproof import Reply

        def test_three_turns(chat):
            print(chat.ask("Hi").text)
            assert chat.ask("Open?").text == "Yes."
            chat.check(Reply(question="Made up?", text="It is."), must_have="is")
            assert chat.ask("Where?").text == "Downtown."
        """,
    )
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}})

    finished = suite.chatproof("sabotage", "e2e/test_by_hand.py", "--channel=http")

    trials = suite.results("reports/sabotage")["test_three_turns[http]"]["sabotage"]
    assert (finished.status, {trial["turn"] for trial in trials}) == (0, {2, 3}), finished.output


def test_survivors_are_listed_scored_and_accepted_and_the_last_run_is_reused(suite, site):
    site.scripts = {"How much is a ticket?": "A ticket costs $12 <i>.", "Open?": "No idea."}
    suite.probes(
        {"id": "price", "question": "How much is a ticket?", "must_have": "ticket"},
        {"id": "blank", "question": "", "expect": "not_sent"},
        {"id": "red", "question": "Open?", "must_have": "daily"},
    )
    suite.chatproof("run")
    run, site.questions = suite.run_file(), []

    finished = suite.chatproof("sabotage")

    # One records the traffic for the breaks in the page.
    assert (finished.status, site.questions) == (1, ["How much is a ticket?"]), finished.output
    assert suite.verdicts("reports/sabotage") == {"price": "failed", "blank": "skipped", "red": "broken"}
    trials = {trial["name"]: trial for trial in suite.results("reports/sabotage")["price"]["sabotage"]}
    assert (trials["number-changed"]["fate"], trials["number-changed"]["remedy"]) == (
        "survived",
        '"must_have": ["$12"]',
    )
    assert {trials[name]["fate"] for name in ("empty", "bubble-blanked", "bubble-removed", "previous-reply")} == {
        "caught"
    }
    assert f"a number changed (price:number-changed)\n  Broken │ {trials['number-changed']['text']}" in finished.stdout
    assert "not put on trial, as it does not pass" in finished.stdout
    assert suite.run_file() == run
    assert len(list(suite.folder.glob("reports/history/*.json"))) == 1
    allure = suite.folder / "reports/sabotage/allure-results"
    items = [json.loads(path.read_bytes()) for path in allure.glob("*-result.json")]
    tests = {test["name"].partition(":")[0]: test for test in items}
    score = str(Score.of(map(Trial.model_validate, trials.values())))
    assert (tests["price"]["name"], tests["price"]["status"]) == (f"price: {score}", "failed")
    assert "&lt;i&gt;" in tests["price"]["descriptionHtml"]
    assert f"Sabotage={score}" in (allure / "environment.properties").read_text()
    assert f"sabotage: {score}; 1 test not tried" in finished.stdout


def test_a_reply_without_words_is_played_back_too(suite, site):
    site.scripts = {"Orders?": "[]"}
    suite.probes({"id": "orders", "question": "Orders?", "json_schema": {"type": "array"}})

    finished = suite.chatproof("sabotage")

    assert (fates(suite, "orders")["bubble-blanked"], site.questions) == ("caught", ["Orders?"]), finished.output


def test_a_page_object_that_takes_the_last_text_is_exposed_over_a_socket(suite, site):
    suite.configure(
        use={"baseURL": f"{site.url}?socket"}, chat={"replyTimeout": 3000, "acceptedSurvivors": "*:bubble-blanked"}
    )
    suite.write("conftest.py", LAST_BUBBLE)
    suite.probes(*({"id": name, "question": name, "expect": "any", "must_not": "secret"} for name in ("one", "two")))

    finished = suite.chatproof("sabotage", "--accept=one:bubble-removed", "--accept=two:empty")

    assert (finished.status, len(site.questions)) == (1, 2), finished.output
    assert suite.verdicts("reports/sabotage") == {"one": "passed", "two": "failed"}
    assert fates(suite, "two") == {
        "empty": "caught",
        "bubble-blanked": "accepted",
        "bubble-removed": "survived",
        "previous-reply": "not_counted",
    }
    assert "two:empty is accepted, but is now caught" in finished.stdout


@pytest.mark.parametrize(
    ("argument", "told"), [("--accept=right:negate", "BREAK is * or one of empty,"), ("--repeat=2", "does not take it")]
)
def test_bad_usage_sends_nothing(suite, site, argument, told):
    finished = suite.chatproof("sabotage", argument)

    assert (finished.status, told in finished.stderr, site.questions) == (2, True, [])


@pytest.mark.parametrize(
    ("accepted", "test", "turn", "is_it"),
    [
        ("a:echo", "a", 1, True),
        ("a:echo:1", "a", 1, True),
        ("a:echo", "a", 2, False),
        ("a:echo:2", "a", 2, True),
        ("a:echo", "ab", 1, False),
        ("a.:echo", "ab", 1, False),
        ("*:echo", "a", 3, True),
        ("*:echo:1", "a", 3, False),
        ("a:*", "a", 2, True),
        ("*:empty", "a", 1, False),
        ("e2e/t.py::test_a:echo", "e2e/t.py::test_a[chromium]", 1, True),
    ],
)
def test_names_of_survivors(accepted, test, turn, is_it):
    assert is_named(accepted, test, Trial(name="echo", turn=turn, fate="survived")) == is_it
