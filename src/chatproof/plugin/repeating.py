"""Run a test written by hand again: for each sample, and if it broke. The runner does that for a probe."""

import time
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pytest

from chatproof.model.result import Attempt, Result
from chatproof.plugin.private_pytest import run_unreported
from chatproof.plugin.state import State, allure_reporter, probe_of
from chatproof.runner.retrying import DeadSiteDetector, Played, Retries
from chatproof.runner.voting import vote

SAMPLES = pytest.StashKey["Samples"]()


@dataclass
class Samples:
    """The runs of one test written by hand. It decides after each whether the test runs again."""

    wanted: int = 1
    retries_allowed: int | None = None
    """None where another plugin does the retrying."""
    attempts: list[Attempt] = field(default_factory=list)
    pause_s: float | None = None
    """How long to wait before the next run; None if there is none."""
    is_attack: bool = False
    """One of its checks, in any run, was that of an attack."""
    _retries: Retries | None = None
    _has_gone_wrong: bool = False

    @property
    def taken(self) -> int:
        return sum(not attempt.retried for attempt in self.attempts)

    def add(self, result: Result, played: Played, dead_site: DeadSiteDetector | None, *, is_xpass: bool) -> None:
        """Takes a run, with pytest's verdict on it in `result`. After the last, `result` has the verdict of all."""
        attempt, is_broken = played.attempt, result.verdict == "broken"
        seen = attempt.model_copy(update={"error": result.reason}) if is_broken else attempt
        retries = self._retries = self._retries or Retries(self.retries_allowed or 0, not self.taken)
        may_repeat = played.may_repeat and is_broken and self.retries_allowed is not None
        self.pause_s = retries.pause_after(replace(played, attempt=seen, may_repeat=may_repeat), dead_site)
        if self.pause_s is not None:
            seen.retried, seen.error = True, None if attempt.verdict == "broken" else seen.error
            self.attempts.append(seen)
            return
        self._retries = None
        if result.verdict == "skipped" and not self._has_gone_wrong:
            self._end_as_skipped(result, attempt)
        elif self.wanted > 1:
            _give_pytests_verdict(result, attempt)
            self._has_gone_wrong |= attempt.verdict != "passed" and not is_xpass
            if self.taken + 1 < self.wanted:
                self.pause_s = 0
            else:
                voted = vote([*self.attempts, attempt])
                result.verdict, result.reason = voted.verdict, voted.reason
        self.attempts.append(attempt)

    def _end_as_skipped(self, result: Result, attempt: Attempt) -> None:
        """Every sample must pass, so one that fails as expected is the failure that xfail expects of the test."""
        for earlier in self.attempts:
            earlier.failure = None
        if self.taken and result.skip_code == "expected_to_fail":
            attempt.failure = result.reason
        elif self.taken:
            attempt.error = result.reason


class Repeating:
    """The plugin that runs such a test until its `Samples` are complete, and reports the gravest of them."""

    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        is_another_plugins = item.get_closest_marker("flaky") or item.config.getoption("reruns", None)
        if not self._state.owns(item) or probe_of(item) or is_another_plugins:
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        settings = self._state.suite_of(item).settings
        samples = item.stash[SAMPLES] = Samples(settings.repeat_each, settings.retries, pause_s=0)
        deciding = []
        while samples.pause_s is not None:
            time.sleep(samples.pause_s)
            if samples.attempts:
                _start_over(item, len(samples.attempts) + 1)
            samples.pause_s, is_last = None, samples.taken + 1 == samples.wanted
            reports = run_unreported(item, nextitem or (None if is_last else in_session(item)))
            if not (samples.attempts and samples.attempts[-1].retried):
                deciding.append(reports)
        for report in max(deciding, key=gravity):
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True


def in_session(item: pytest.Item) -> pytest.Item:
    """Returns a stand-in for the next test, which keeps the browser and the session's other fixtures alive."""
    return cast(pytest.Item, item.session)


def gravity(reports: list[pytest.TestReport]) -> tuple[bool, ...]:
    """Ranks the reports of a sample. A strict xfail fails only if no sample failed as expected."""
    failed = [report for report in reports if report.failed]
    red = [report for report in failed if not hasattr(report, "is_xpass")]
    is_wrong = any(not hasattr(report, "is_broken") for report in red)
    return is_wrong, bool(red), any(report.skipped for report in reports), bool(failed)


def sampling_warnings(result: Result, repeat: int) -> list[str]:
    """Warns of a test that `--repeat` did not repeat."""
    if repeat == 1 or result.pass_rate or result.verdict == "skipped":
        return []
    return ["it was sampled once, as --repeat leaves a test alone that has the mark `flaky` or runs under --reruns"]


def _give_pytests_verdict(result: Result, attempt: Attempt) -> None:
    """The test may assert more than its checks do, or expect one of them to fail."""
    if result.verdict == "passed":
        for check in (check for turn in attempt.turns for check in turn.checks if check.verdict != "passed"):
            check.verdict, check.reason = "passed", f"{check.verdict}, as the test expects: {check.reason}"
    elif result.verdict != attempt.verdict:
        reason = result.reason or result.verdict
        attempt.failure, attempt.error = (reason, None) if result.verdict == "failed" else (None, reason)


def _start_over(item: Any, number: int) -> None:
    item.execution_count = number  # pytest-playwright then keeps each attempt's evidence apart
    test = allure_reporter(item).get_test(None)
    test.labels, test.links, test.steps, test.attachments = [], [], [], []
