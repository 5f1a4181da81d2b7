"""Tests with `scripted_bot`, in real runs."""

import shutil

import pytest

from tests.browser.scripted import WIDGET
from tests.support.demo import demo_site
from tests.support.suite import ROOT

TESTS = """
from contextlib import suppress

import pytest
from playwright.sync_api import expect

@pytest.fixture
def loaded(page):
    page.goto("")

@pytest.mark.parametrize("number", range(3))
def test_too_late(loaded, chat, scripted_bot, number): ...

@pytest.fixture
def no_widget(chat):
    raise KeyError("widget")

@pytest.mark.parametrize("number", range(3))
def test_does_not_open(scripted_bot, no_widget, number): ...

def test_goes_by_its_script(chat, page, scripted_bot):
    scripted_bot.fail(429)
    scripted_bot.reply("Second try.")
    chat.check(chat.ask("retrying question"), must_have="Second try")
    scripted_bot.fail(429)
    assert chat.ask("json question").outcome == "error"
    scripted_bot.reply("By hand.")
    page.fill("#field", "json typed by the test")
    page.click("#go")
    expect(page.get_by_text("By hand.")).to_be_visible()

def test_has_a_fault_that_it_did_not_script(chat, scripted_bot):
    scripted_bot.raw({"error": "down"})
    assert "secret" not in chat.ask("json question").text

def test_unused(scripted_bot):
    scripted_bot.reply("Hello.")

def test_runs_out(chat, scripted_bot):
    with suppress(Exception):
        chat.ask("json question")

@pytest.mark.parametrize("way", ["encoded", "logged", "worker", "workersocket", "socket"])
def test_by(chat, scripted_bot, way):
    scripted_bot.reply("Hello.")
    with suppress(Exception):
        chat.ask(f"{way} question")

def test_the_real_bot(chat):
    chat.check(chat.ask("lines question"), must_have="Reply")
"""
ENDINGS = {
    "test_too_late[chromium-2]": ("broken", "must be there before the page is loaded"),
    "test_goes_by_its_script": ("passed", ""),
    "test_has_a_fault_that_it_did_not_script": ("failed", 'say so with chat.check(reply, outcome="error")'),
    "test_unused": ("failed", "1 scripted answer(s) were never used"),
    "test_runs_out": ("failed", "the script ran out"),
    "test_by[chromium-encoded]": ("broken", '"encoded question" did not reach the stand-in'),
    "test_by[chromium-logged]": ("broken", 'the reply to "logged question" came from /chat'),
    "test_by[chromium-worker]": ("broken", "a question went to /chat from a worker"),
    "test_by[chromium-workersocket]": ("broken", "went past the script, to the real socket at /socket"),
    "test_by[chromium-socket]": ("broken", "give its frames to scripted_bot.raw()"),
    "test_the_real_bot": ("passed", ""),
}
# It hides errors, draws replies as HTML, and lets a long word stick out.
FAULTY_WIDGET = """
import pytest

@pytest.fixture(autouse=True)
def faulty(page):
    def spoil(route):
        source = route.fetch().text().replace('addToLog("error",', "void (")
        source = source.replace("block.append(parts[index])", "block.innerHTML += parts[index]")
        route.fulfill(body=source + "log.style.whiteSpace = 'nowrap';", content_type="text/javascript")

    page.route("**/widget.js", spoil)
"""


def endings(suite, expected):
    """Each test's verdict, with its whole reason only where that lacks the expected words."""
    results = {name: (one["verdict"], one.get("reason", "")) for name, one in suite.results().items()}
    return {
        name: (results[name][0], words if words in results[name][1] else results[name][1])
        for name, (_, words) in expected.items()
    }


def test_only_a_test_that_goes_by_its_script_passes_and_the_run_is_none_the_worse(suite, site):
    """The last test would not be run after three alike have broken, nor if a scripted question had been counted."""
    site.pages["widget"] = WIDGET
    suite.configure(use={"baseURL": f"{site.url}pages/widget"}, chat={"quietTime": 100, "maxMessages": 1})
    suite.write("e2e/test_scripted.py", TESTS)

    run = suite.pytest("e2e/test_scripted.py")

    assert endings(suite, ENDINGS) == ENDINGS
    assert f"\ne2e/test_scripted.py:{TESTS.splitlines().index('def test_unused(scripted_bot):') + 1}\n" in run.output
    assert "\nscripted_bot: the script ran out" in run.output
    past_the_script = [b"encoded question".hex(), b"logged question".hex(), "workersocket question"]
    assert site.questions == [*past_the_script, "lines question"]
    scripted = suite.results()["test_goes_by_its_script"]["attempts"][0]["turns"][0]["reply"]
    assert (scripted["text"], scripted.get("first_text_s"), scripted.get("total_s")) == ("Second try.", None, None)


def test_the_examples_fail_on_a_faulty_widget(folder):
    expected = {
        "test_an_error_status_is_shown": ("failed", "Something went wrong"),
        "test_the_chat_goes_on_after_a_dropped_stream": ("failed", "Something went wrong"),
        "test_a_very_long_reply_is_shown_whole_and_stays_inside": ("failed", "scrollWidth"),
        "test_markup_stays_text": ("failed", "Write bold"),
    }
    folder.write("e2e/conftest.py", FAULTY_WIDGET)
    shutil.copy(ROOT / "e2e/test_scripted_replies.py", folder.folder / "e2e")

    with demo_site() as url:
        use = {"baseURL": url, "trace": "off", "screenshot": "off"}
        chat = {"quietTime": 100, "http": {"url": "/api/chat"}, "signalr": {"url": "/hubs/chat"}}
        folder.configure(use=use, expect={"timeout": 1500}, chat=chat)
        folder.pytest("e2e")

    assert endings(folder, expected) == expected


@pytest.mark.parametrize(
    ("command", "reason"),
    [(["run", "--channel", "http"], "it takes the fixture `scripted_bot`"), (["sabotage"], "its replies are scripted")],
)
def test_it_is_skipped_where_there_is_no_widget_or_no_bot_to_try(suite, command, reason):
    suite.configure(chat={"http": {"url": "/chat"}})
    suite.write("e2e/test_scripted.py", "def test_scripted(chat, scripted_bot): assert 0")

    assert reason in suite.chatproof(*command, "e2e/test_scripted.py", "-rs").output
