"""A browser or a page that dies breaks what is in flight, and nothing else."""

import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from chatproof import ChatPage
from chatproof.browser.session.crashes import RestartingBrowser
from chatproof.browser.session.fibers import Fiber, wait
from chatproof.browser.session.launch import launch_configured
from chatproof.errors import BrokenError
from chatproof.model.use import Use
from tests.browser.other_hosts import process_ids, settings_for, site_in
from tests.support.site import HANG

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="kills processes, and looks for them in /proc")

KILLING = """
    import os, signal
    import pytest
    from chatproof import ChatPage

    class Page(ChatPage):
        def log_in(self):
            self.page.context.add_cookies([{"name": "session", "value": "1", "url": os.environ["URL"]}])
            print("logged in", file=open("log-ins.txt", "a"), flush=True)

        def ask(self, question):
            session = self.page.context.browser.new_browser_cdp_session()
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            print(*(one["id"] for one in processes), file=open("processes.txt", "a"), flush=True)
            (browser,) = [one["id"] for one in processes if one["type"] == "browser"]
            if question == "kill":
                self.page.on("response", lambda _: os.kill(browser, signal.SIGKILL))
            return super().ask(question)

    @pytest.fixture(scope="session")
    def chat_page_class():
        return Page
"""
BY_HAND = """
    def test_killed(chat):
        chat.check(chat.ask("kill"), must_have="Reply")

    def test_next(chat):
        chat.check(chat.ask("hi"), must_have="Reply")
"""


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_run_goes_on_when_its_browser_is_killed_in_mid_reply(suite, site):
    site.scripts = {"kill": ["Reply so far", HANG]}
    suite.write("conftest.py", KILLING)
    suite.write("e2e/test_written.py", BY_HAND)
    suite.probes({"id": "killed", "question": "kill"}, {"id": "next", "question": "one", "must_have": "Reply"})
    suite.configure(workers=1, use={"trace": "retain-on-failure", "extraHTTPHeaders": {"X-Key": "open-sesame"}})

    run = suite.chatproof("run", URL=site.url)

    verdicts = {"killed": "broken", "next": "passed", "test_killed": "broken", "test_next": "passed"}
    assert (run.status, suite.verdicts()) == (3, verdicts), run.output
    assert "at teardown" not in run.output
    assert [(headers["Cookie"], headers["X-Key"]) for headers in site.requests] == [("session=1", "open-sesame")] * 4
    assert (suite.folder / "log-ins.txt").read_text() == "logged in\n"
    assert not list(filter(is_running, (suite.folder / "processes.txt").read_text().split()))


def test_a_page_that_was_waiting_for_its_turn_is_opened_again(suite, site):
    site.scripts = {"kill": ["Reply so far", HANG], "hang": [HANG]}
    suite.write("conftest.py", KILLING)
    later = [{"id": name, "question": name, "must_have": f"Reply to {name}"} for name in ("one", "two")]
    suite.probes({"id": "killed", "question": "kill"}, {"id": "beside", "question": "hang"}, *later)

    run = suite.chatproof("run", "--workers", "2", URL=site.url)

    assert suite.verdicts() == {"killed": "broken", "beside": "broken", "one": "passed", "two": "passed"}, run.output


def test_one_new_browser_serves_all_that_wait_for_it(playwright):
    started, contexts, problems = [], [], []

    def start():
        if problems:
            raise BrokenError(problems.pop())
        started.append(launch_configured(playwright, Use())._browser)
        return started[-1]

    with RestartingBrowser(playwright, start) as browser:
        os.kill(*process_ids(browser, "browser"), signal.SIGKILL)
        problems.append("out of memory")
        with pytest.raises(BrokenError, match="no new one could be had: out of memory"):
            browser.new_context()
        for fiber in [Fiber(lambda: contexts.append(browser.new_context())) for _ in range(4)]:
            wait(playwright, fiber.done)

        assert [context.browser for context in contexts] == [started[1]] * 4
    assert [one.is_connected() for one in started] == [False, False]


@pytest.fixture
def endpoint():
    command = [sys.executable, "-m", "playwright", "run-server", "--host", "127.0.0.1", "--port", "0", "--unsafe"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            yield re.search(r"ws://\S+", server.stdout.readline())[0]
        finally:
            os.killpg(server.pid, signal.SIGKILL)  # once it has launched a browser, it outlives SIGTERM


def test_a_remote_browser_sends_its_evidence_and_outlives_crashes(playwright, site, endpoint, tmp_path):
    site.scripts = {"crash": ["Reply so far", HANG]}
    use = {"connectOptions": {"wsEndpoint": endpoint}, "launchOptions": {"args": ["--user-agent=from-args"]}}
    settings = settings_for(site.url, use | {"trace": "on", "extraHTTPHeaders": {"X-Key": "open-sesame"}})

    def talk(question, kill=None):
        with remote.conversation(question) as conversation:
            conversation.chat.open()
            doomed = process_ids(browser, kill) if kill else []
            conversation.chat.page.once("response", lambda _: [os.kill(one, signal.SIGKILL) for one in doomed])
            return conversation.chat.ask(question).outcome, conversation.finish(passed=False)

    with launch_configured(playwright, settings.use) as browser:
        remote = site_in(playwright, browser, settings, ChatPage, tmp_path)
        first = process_ids(browser, "browser")
        assert talk("crash", kill="renderer")[0] == "unreadable"
        assert process_ids(browser, "browser") == first
        assert talk("crash", kill="browser")[0] == "unreadable"
        outcome, (screenshot, trace) = talk("hi")

    assert outcome == "answered"
    assert Path(screenshot.path).read_bytes().startswith(b"\x89PNG")
    assert "trace.trace" in zipfile.ZipFile(trace.path).namelist()
    assert site.requests[-1]["User-Agent"].startswith("from-args chatproof/")
    assert site.requests[-1]["X-Key"] == "open-sesame"


def test_a_dead_endpoint_is_named_without_its_secrets(playwright, dead_url):
    endpoint = dead_url.replace("http://", "ws://me:secret@") + "secret?token=secret"

    with pytest.raises(BrokenError, match=r"browser at ws://127.0.0.1:\d+ could not be reached .*REFUSED") as raised:
        launch_configured(playwright, Use.model_validate({"connectOptions": {"wsEndpoint": endpoint}}))

    assert "secret" not in str(raised.value)
