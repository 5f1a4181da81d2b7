"""The samples of a test written by hand, without pytest's machinery around them."""

from types import SimpleNamespace

import pytest

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, SkipReason, TurnResult, now
from chatproof.plugin.repeating import Samples, gravity, sampling_warnings
from chatproof.runner.retrying import DeadSiteDetector, Played

# Passed, failed, skipped, failed as expected, and a strict xfail that passed.
ENDINGS = {
    "p": ("passed", ""),
    "f": ("failed", "assert 0"),
    "s": ("skipped", "not today"),
    "x": ("skipped", SkipReason.of("expected_to_fail", "known")),
    "X": ("failed", "[XPASS(strict)] known"),
}


def result(verdict, reason=""):
    code = getattr(reason, "code", None)
    return Result(id="t", test="t", verdict=verdict, reason=reason, skip_code=code, started_at=now(), duration_s=0)


def report(letter):
    verdict, _ = ENDINGS[letter]
    marks = {"is_xpass": True} if letter == "X" else {}
    return SimpleNamespace(failed=verdict == "failed", skipped=verdict == "skipped", verdict=verdict, **marks)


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
    samples, reports = Samples(len(letters), 0), []
    for letter in letters:
        reports.append([report(letter)])
        samples.add(last := result(*ENDINGS[letter]), Played(Attempt()), None, is_xpass=letter == "X")
        if samples.pause_s is None:
            break

    assert (len(reports), samples.pause_s) == (taken, None)
    assert (last.verdict, max(reports, key=gravity)[0].verdict) == (verdict, verdict)


def test_a_question_that_is_turned_away_in_every_sample_does_not_end_the_run():
    samples, dead_site = Samples(5, 0), DeadSiteDetector()
    turn = TurnResult(reply=Reply(question="?", outcome="blocked"), checks=[CheckResult(verdict="broken")])

    for _ in range(5):
        samples.add(result("broken", "no"), Played(Attempt(turns=[turn])), dead_site, is_xpass=False)

    assert (samples.taken, dead_site.gave_up_because) == (5, None)


def test_a_fixture_that_breaks_in_every_sample_does_not_end_the_run(suite):
    suite.write(
        "e2e/test_written.py",
        """
        import pytest

        @pytest.fixture
        def faulty(chat):
            raise KeyError("key")

        def test_breaks(faulty): ...

        def test_goes_on(chat):
            chat.check(chat.ask("hi"), must_have="Reply")
        """,
    )

    suite.chatproof("run", "e2e/test_written.py", "--repeat=4")

    assert suite.verdicts() == {"test_breaks": "broken", "test_goes_on": "passed"}


def test_a_test_that_was_not_repeated_says_so():
    assert "sampled once" in sampling_warnings(result("passed"), 5)[0]
    assert sampling_warnings(result("passed"), 1) == sampling_warnings(result("skipped"), 5) == []
