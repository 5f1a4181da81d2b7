"""The samples of a test written by hand, without pytest's machinery around them."""

from types import SimpleNamespace

import pytest

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, TurnResult, now
from chatproof.model.skips import SkipReason
from chatproof.plugin.by_hand import STRICT_XPASS, Ending, is_put_by, sampling_warnings
from chatproof.plugin.rerunning import gravity
from chatproof.plugin.state import Record
from chatproof.runner.dead_site import DeadSiteDetector

# Passed, failed, skipped, failed as expected, and a strict xfail that passed.
ENDINGS = {
    "p": ("passed", ""),
    "f": ("failed", "assert 0"),
    "s": ("skipped", "not today"),
    "x": ("skipped", SkipReason.of("expected_to_fail", "known")),
    "X": ("failed", f"{STRICT_XPASS} known"),
}


def result(verdict, reason=""):
    code = getattr(reason, "code", None)
    return Result(id="t", test="t", verdict=verdict, reason=reason, skip_code=code, started_at=now(), duration_s=0)


def report(letter):
    verdict, reason = ENDINGS[letter]
    return SimpleNamespace(failed=verdict == "failed", skipped=verdict == "skipped", longrepr=reason, verdict=verdict)


@pytest.mark.parametrize(
    ("letters", "taken", "verdict"),
    [
        ("ppp", 3, "passed"),
        ("pfp", 3, "failed"),
        ("spp", 1, "skipped"),
        ("psp", 2, "skipped"),
        ("fsp", 3, "failed"),
        ("pxp", 2, "skipped"),
        ("XxX", 2, "skipped"),
        ("XXX", 3, "failed"),
    ],
)
def test_the_results_and_pytest_agree_on_the_verdict(letters, taken, verdict):
    record, reports = Record(samples_left=len(letters)), []
    for letter in letters:
        record.samples_left -= 1
        reports.append([report(letter)])
        if not is_put_by(record, Ending(last := result(*ENDINGS[letter]), Attempt(), True, False)):
            break

    assert (len(reports), record.samples_left) == (taken, 0)
    assert (last.verdict, max(reports, key=gravity)[0].verdict) == (verdict, verdict)


@pytest.mark.parametrize("is_blocked", [False, True])
def test_one_test_that_breaks_in_every_sample_does_not_end_the_run(is_blocked):
    record = Record(samples_left=5, runner=SimpleNamespace(pulse=DeadSiteDetector(), is_over=False))
    turn = TurnResult(reply=Reply(question="?", outcome="blocked"), checks=[CheckResult(verdict="broken")])

    for _ in range(5):
        is_put_by(record, Ending(result("broken", "no"), Attempt(turns=[turn] * is_blocked), is_blocked, False))

    assert record.runner.pulse.gave_up_because is None


def test_a_test_that_was_not_repeated_says_so():
    assert "sampled once" in sampling_warnings(result("passed"), 5)[0]
    assert sampling_warnings(result("passed"), 1) == sampling_warnings(result("skipped"), 5) == []
