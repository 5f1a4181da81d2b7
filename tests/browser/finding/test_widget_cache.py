"""Later conversations of a run wait less than the first, and read the same."""

import pytest

from chatproof import ChatPage
from chatproof.browser import reader
from chatproof.browser.chat_page import reader_of, share_widget_cache
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.model.settings import Settings
from tests.support.site import answer

DEAF_AT_FIRST = """<script>
  const deaf = (event) => event.stopImmediatePropagation();
  for (const type of ["click", "keydown"]) addEventListener(type, deaf, true);
  addEventListener("keyup", (event) => event.key === "Enter" && hear(), true);
  addEventListener("mouseup", () => setTimeout(hear), true);
  const hear = () => ["click", "keydown"].forEach((type) => removeEventListener(type, deaf, true));
</script>"""


@pytest.fixture
def hurried(monkeypatch):
    """For each wait for a greeting, whether it was cut short."""
    waits, await_greeting = [], reader.await_greeting

    def noted(*arguments, **options):
        waits.append(await_greeting(*arguments, **options))
        return waits[-1]

    monkeypatch.setattr(reader, "await_greeting", noted)
    return waits


@pytest.fixture
def converse(new_context, site):
    cache = WidgetCache()

    def opened(path="", **chat):
        settings = Settings.model_validate({"use": {"baseURL": site.url + path}, "chat": {"quietTime": 300} | chat})
        chat_page = ChatPage(new_context().new_page(), settings)
        share_widget_cache(chat_page, cache)
        chat_page.open()
        return chat_page

    return opened


@pytest.fixture
def learn(converse, site):
    def from_a_first_conversation(path="", **chat):
        assert converse(path, **chat).ask("first").text == "Reply to first"
        site.questions.clear()

    return from_a_first_conversation


def test_only_the_first_waits_for_the_widget_to_stand_still(converse, hurried):
    texts = [converse("?launcher").ask(question).text for question in ("one", "two")]

    assert texts == ["Reply to one", "Reply to two"]
    assert hurried == [False, True]


def test_a_late_greeting_is_still_awaited(learn, converse):
    learn("?late-greeting", quietTime=1000)

    second = converse("?late-greeting", quietTime=1000)

    assert second.page.get_by_text("Welcome!").is_visible()
    assert second.ask("two").text == "Reply to two"


def test_a_widget_that_looks_different_is_not_hurried(learn, converse, hurried):
    learn()
    converse("?footer")

    assert hurried == [False, False]


def test_a_widget_is_not_hurried_until_it_has_loaded_what_the_first_had(learn, converse, site, hurried):
    site.around = "<script>fetch('/pages/session')</script>"
    site.pages["session"] = "ready"
    learn()
    site.around = ""

    converse()

    assert hurried == [False, False]


def test_a_question_that_came_too_early_is_sent_once_and_ends_the_haste(learn, converse, site, hurried):
    learn()
    site.around = DEAF_AT_FIRST

    reply = converse().ask("two")
    converse()

    assert (reply.text, site.questions) == ("Reply to two", ["two"])
    assert hurried == [False, True, False]


def test_an_error_after_haste_is_warned_of_and_ends_it(learn, converse, site, hurried):
    site.scripts = {"two": [500]}
    learn()
    second = converse()

    assert second.ask("two").outcome == "error"
    assert "raise chat.quietTime above 1000" in reader_of(second).warnings()[0]
    converse()
    assert hurried == [False, True, False]


def test_a_raised_quiet_time_is_always_waited_for(learn, converse, hurried):
    learn(quietTime=1001)
    converse(quietTime=1001)

    assert hurried == [False, False]


def test_a_blank_question_is_never_hurried(learn, converse, hurried):
    learn()

    assert converse().ask("").outcome == "not_sent"
    assert hurried == [False, True, False]


def test_a_widget_that_replies_over_a_socket_is_never_hurried(learn, converse, hurried):
    learn("?socket")
    converse("?socket")

    assert hurried == [False, False]


def test_a_greeting_that_only_some_visitors_get_is_not_taken_for_the_reply(learn, converse, site):
    learn()
    site.scripts = {"two": [1.0]}
    site.answers["/pages/tip"] = answer(200, '{"text": "Ask me about our refunds."}', "application/json")
    site.around = """<script>
      go.addEventListener("click", async () => add("bot", (await (await fetch("/pages/tip")).json()).text));
    </script>"""

    assert converse().ask("two").outcome == "unreadable"


def test_a_question_that_is_shown_but_not_sent_is_typed_again(learn, converse, site):
    learn()
    site.around = """<script>
      const ready = go.onclick;
      go.onclick = () => {
        [add("user", field.value), add("error", "Something went wrong")];
        [field.value, go.onclick] = ["", ready];
      };
    </script>"""

    assert (converse().ask("two").text, site.questions) == ("Reply to two", ["two"])
