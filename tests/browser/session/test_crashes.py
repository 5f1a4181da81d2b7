"""A page or a browser that dies gives no verdict on the bot, and says so."""

import asyncio
import os
import signal

import pytest

from chatproof import ChatPage
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.launch import launch_configured
from chatproof.errors import BrokenError
from chatproof.model.settings import Settings
from chatproof.model.use import Use
from tests.support.site import HANG

# So long that only a prompt end passes.
PATIENT = {"actionTimeout": 3_600_000}


@pytest.mark.parametrize(
    ("victim", "reason"), [("renderer", "the page crashed"), ("browser", "the browser crashed or was closed")]
)
def test_a_crash_during_a_reply_and_during_the_search(playwright, site, victim, reason):
    site.scripts, site.pages["empty"] = {"the question": ["It began", HANG]}, ""

    def chat_at(path):
        settings = {
            "use": {"baseURL": site.url + path} | PATIENT,
            "chat": {"quietTime": 100, "replyTimeout": 3_600_000},
        }
        return ChatPage(browser.new_page(), Settings.model_validate(settings))

    def kill_soon():
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        for process in (one for one in processes if one["type"] == victim):
            asyncio.get_running_loop().call_later(0.7, os.kill, process["id"], signal.SIGKILL)

    with launch_configured(playwright, Use()) as browser, TimeLimit(60, "it hung"):
        chat, unopened = chat_at(""), chat_at("pages/empty")
        chat.open()
        kill_soon()
        replies = [chat.ask("the question"), chat.ask("the next one")]
        with pytest.raises(BrokenError, match=f"^{reason}$"):
            unopened.open()
    with launch_configured(playwright, Use()) as browser, TimeLimit(60, "it hung"):
        searching = chat_at("pages/empty")
        searching.before_chat = kill_soon
        with pytest.raises(BrokenError, match=f"^{reason}$") as error:
            searching.open()

    assert {(reply.outcome, reply.finished_because) for reply in replies} == {("unreadable", reason)}
    assert error.value.outcome == "unreadable"
