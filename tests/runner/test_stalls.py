"""Real runs, whose processes are stopped for a while as those of a starved or paused machine are."""

import sys
import time
from contextlib import suppress

import psutil
import pytest

from chatproof import Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.runner.retrying import may_hide_a_wrong_reply
from tests.support import grading
from tests.support.site import HANG
from tests.support.suite import finish


def run_with_a_stall(suite, site, *flags, questions, only_the_browser=False):
    """The stall outlasts a time-out of 4 s."""
    suite.configure(retries=1, chat={"replyTimeout": 4000})
    site.answers_once_there_are = 100  # nothing is answered before the stall
    run = suite.start(sys.executable, "-m", "chatproof", "run", *flags)
    while len(site.questions) < questions and run.poll() is None:
        time.sleep(0.01)
    own = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
    stopped = [one for one in own if not only_the_browser or "chrom" in one.exe().lower()]
    for process in stopped:
        with suppress(psutil.NoSuchProcess):
            process.suspend()
    site.answers_once_there_are = 0
    time.sleep(5.5)
    for process in stopped:
        with suppress(psutil.NoSuchProcess):
            process.resume()
    return finish(run)


def attempts_of(suite):
    """For each probe, a list of the checks that did not pass in each attempt."""
    return {
        name: [
            [(check["name"], check["verdict"]) for check in one["turns"][0]["checks"] if check["verdict"] != "passed"]
            for one in result["attempts"]
        ]
        for name, result in suite.results().items()
    }


def test_a_stall_is_broken_and_retried_and_a_silent_bot_then_still_fails(suite, site):
    site.scripts = {"well": "Reply", "silent": [HANG]}
    suite.configure(workers=2, chat={"http": {"url": "/chat", "body": {"question": "{question}"}}})
    suite.probes(*({"id": name, "question": name, "must_have": "Reply"} for name in site.scripts))

    finished = run_with_a_stall(suite, site, "--channel=http", questions=2)

    assert attempts_of(suite) == {
        "well": [[("outcome", "broken")], []],
        "silent": [[("outcome", "broken")], [("outcome", "failed")]],
    }
    assert "the test machine stood still for" in finished.stdout


def test_a_browser_that_alone_stands_still_is_a_stall_too(suite, site):
    finished = run_with_a_stall(suite, site, questions=1, only_the_browser=True)

    assert attempts_of(suite) == {"right": [[("outcome", "broken")], []]}
    assert (finished.status, "the test machine stood still for" in finished.stdout) == (0, True)


@pytest.mark.parametrize("limit", ["max_reply_s", "max_first_text_s"])
@pytest.mark.parametrize(
    ("seconds", "stalled_s", "verdict"),
    [(2.5, 2, "passed"), (4.5, 2, "broken"), (5.5, 2, "failed"), (3.1, 0, "failed")],
)
def test_a_limit_fails_only_by_more_than_the_machine_stood_still(limit, seconds, stalled_s, verdict):
    times = {"first_text_s": seconds, "total_s": seconds, "stalled_s": stalled_s}
    reply = Reply(question="?", text="Yes.", **times)

    check = grading.check(limit, "Yes.", reply=times, rules_only=True, **{limit: 3})

    assert check.verdict == verdict
    assert may_hide_a_wrong_reply(Attempt(turns=[TurnResult(reply=reply, checks=[check])])) == (verdict == "failed")
