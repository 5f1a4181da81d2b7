"""How probes are played, seen from the site."""

import os
import signal
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.site import HANG
from tests.support.suite import finish


def numbered(count, **keys):
    return [
        {"id": f"p{n}", "question": f"question {n}", "must_have": f"Reply to question {n}"} | keys for n in range(count)
    ]


def test_plays_as_many_at_once_as_there_are_workers_and_mixes_none_up(suite, site):
    site.answers_once_there_are = 3
    suite.probes(*numbered(7))

    run = suite.chatproof("run", "--workers", "3")

    assert run.status == 0, run.output
    assert site.most_at_once == 3
    assert sorted(site.questions) == [f"question {n}" for n in range(7)]


def test_each_probe_has_a_fresh_context_and_a_marker_of_its_own(suite, site):
    suite.write(
        "conftest.py",
        """
        import pytest
        from chatproof import ChatPage

        class Page(ChatPage):
            def before_chat(self):
                assert self.page.evaluate("[localStorage.length, document.cookie]") == [0, ""]
                self.page.evaluate("document.cookie = localStorage.seen = 'seen=1'")

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Page
        """,
    )
    suite.probes(*numbered(2, question="{marker}", must_have="Reply to {marker}"))

    assert suite.chatproof("run", "--workers", "1").status == 0
    assert len(set(site.questions)) == 2


def test_the_queue_and_slow_checks_count_against_no_timeout(suite, site):
    suite.write("slow.py", "import time\ndef check(reply):\n    time.sleep(9)\n    return True\n")
    suite.write("e2e/test_by_hand.py", "def test_slow(chat):\n    chat.check(chat.ask('hi'), checks='slow:check')\n")
    site.scripts = {"never": [HANG]}
    suite.probes(
        *numbered(1, checks="slow:check"), {"id": "queued", "question": "hi"}, {"id": "slow", "question": "never"}
    )
    suite.configure(timeout=8000, workers=1)

    run = suite.chatproof("run")

    assert suite.verdicts() == {"test_slow": "passed", "p0": "passed", "queued": "passed", "slow": "broken"}
    assert "the test took longer than 8 s" in run.output


def test_a_conversation_stops_at_a_turn_without_a_reply_but_not_at_a_wrong_one(suite, site):
    site.scripts = {"b": [500]}
    suite.probes({"id": "talk", "turns": [{"question": "a", "must_have": "missing"}, "b", "c"]})

    suite.chatproof("run")

    assert site.questions == ["a", "b"]
    assert suite.results()["talk"]["reason"].splitlines() == [
        'must_have: "missing" is missing (turn 1)',
        "outcome: the chat reported an error: the chat request to /chat got HTTP 500 (turn 2)",
    ]


def test_a_dead_widget_does_not_pass_for_holding_input_back(suite, site):
    suite.probes({"id": "empty", "question": "", "expect": "not_sent"})

    run = suite.chatproof("run", "--url", f"{site.url}?dead")

    assert run.status == 1
    assert "did not send an ordinary follow-up either" in run.output


def test_pytest_fail_in_a_hook_or_a_check_ends_only_that_probe(suite):
    suite.write(
        "conftest.py",
        """
        import pytest
        from chatproof import ChatPage

        class Page(ChatPage):
            def ask(self, question):
                return pytest.fail("no way in") if question == "hook" else super().ask(question)

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Page
        """,
    )
    suite.write("own.py", "import pytest\ndef check(reply):\n    pytest.fail('too rude')\n")
    suite.probes({"id": "hook", "question": "hook"}, {"id": "check", "question": "hi", "checks": "own:check"})

    run = suite.chatproof("run")

    assert suite.verdicts() == {"hook": "broken", "check": "failed"}
    assert "no way in" in run.output
    assert "too rude" in run.output


def test_exit_first_stops_the_sending(suite, site):
    suite.probes(*numbered(6, must_have="missing"))

    run = suite.chatproof("run", "-x", "--workers", "1")

    assert (run.status, site.questions) == (1, ["question 0"])
    assert len(suite.run_file()["not_run"]) == 5


def processes_with(mark):
    """Those that have this in their environment."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [path.with_name("cmdline").read_text()[:200]] * (mark.encode() in path.read_bytes())
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="signals a process group, and reads /proc")
@pytest.mark.parametrize(("how", "flags"), [("ctrl-c", []), ("terminate-all", []), ("terminate", ["-n", "2"])])
def test_an_interruption_stops_the_sending_keeps_the_results_and_leaves_no_process(suite, site, how, flags):
    site.scripts = {f"question {n}": [HANG] for n in (1, 3, 4, 5)}
    suite.probes(*numbered(6))
    command = f'"{sys.executable}" -m http.server --bind 127.0.0.1 ${{FREE_PORT}}'
    suite.configure(webServer={"command": command, "url": "http://127.0.0.1:${FREE_PORT}/"})
    mark = uuid.uuid4().hex
    process = suite.start(sys.executable, "-m", "chatproof", "run", "--workers", "2", *flags, MARK=mark)
    while len(site.questions) < 4 and process.poll() is None:
        time.sleep(0.05)
    time.sleep(3)  # a finished conversation is closed only once the next question is out
    assert len(processes_with(mark)) > 3

    if how == "terminate":
        process.terminate()
    else:  # a terminal or a CI server signals Playwright's driver too
        os.killpg(process.pid, signal.SIGINT if how == "ctrl-c" else signal.SIGTERM)
    run = finish(process)

    assert (run.status, len(site.questions)) == (130, 4), run.output
    assert suite.verdicts() == {"p0": "passed", "p2": "passed"}  # p2 was played ahead of its test
    assert len(suite.run_file()["not_run"]) == 4
    assert "Traceback" not in run.output
    assert processes_with(mark) == []
