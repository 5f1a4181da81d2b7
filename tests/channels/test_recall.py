"""Later conversations of a run wait less than the first, and read the same."""

import pytest

from chatproof import ChatPage
from chatproof.channels.browser import reader
from chatproof.channels.browser.chat_page import reader_of, share_recall
from chatproof.channels.browser.recall import Recall
from chatproof.model.settings import Settings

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
    recall = Recall()

    def opened(path="", **chat):
        settings = Settings.model_validate({"use": {"baseURL": site.url + path}, "chat": {"quietTime": 300} | chat})
        chat_page = ChatPage(new_context().new_page(), settings)
        share_recall(chat_page, recall)
        chat_page.open()
        return chat_page

    return opened


def test_only_the_first_waits_for_the_widget_to_stand_still(converse, hurried):
    texts = [converse("?launcher").ask(question).text for question in ("one", "two")]

    assert texts == ["Reply to one", "Reply to two"]
    assert hurried == [False, True]


def test_a_late_greeting_is_still_awaited(converse):
    converse("?late-greeting&socket", quietTime=1000)

    second = converse("?late-greeting&socket", quietTime=1000)

    assert second.page.get_by_text("Welcome!").is_visible()
    assert second.ask("two").text == "Reply to two"


def test_a_widget_that_looks_different_is_not_hurried(converse, hurried):
    converse()
    converse("?footer")

    assert hurried == [False, False]


def test_a_widget_is_not_hurried_until_it_has_loaded_what_the_first_had(converse, site, hurried):
    site.around = "<script>fetch('/pages/session')</script>"
    site.pages["session"] = "ready"
    converse()
    site.around = ""

    converse()

    assert hurried == [False, False]


def test_a_question_that_came_too_early_is_sent_once_and_ends_the_haste(converse, site, hurried):
    converse()
    site.around = DEAF_AT_FIRST

    reply = converse().ask("two")
    converse()

    assert (reply.text, site.questions) == ("Reply to two", ["two"])
    assert hurried == [False, True, False]


def test_an_error_after_haste_is_warned_of_and_ends_it(converse, site, hurried):
    site.scripts = {"two": [500]}
    converse()
    second = converse()

    assert second.ask("two").outcome == "error"
    assert "raise chat.quietTime above 1000" in reader_of(second).warnings()[0]
    converse()
    assert hurried == [False, True, False]


def test_a_raised_quiet_time_is_always_waited_for(converse, hurried):
    converse(quietTime=1001)
    converse(quietTime=1001)

    assert hurried == [False, False]


def test_a_blank_question_is_never_hurried(converse, hurried):
    converse()

    assert converse().ask("").outcome == "not_sent"
    assert hurried == [False, True, False]
