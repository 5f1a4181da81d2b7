"""Decides which failures stop a release, and so whether a run lets it go."""

from collections.abc import Iterable
from typing import Literal

from chatproof.model.gate import Known, Severity, rank_of
from chatproof.model.result import Attempt, Result, Run

# The key in Run.environment that says why a run is not to be trusted, where its tests do not show that.
INCOMPLETE = "Incomplete"

Excuse = Literal["known", "tolerated"]
"""Why a failure does not stop a release: it is a known failure, or its severity is below `--fail-on`."""
Bearing = Literal["blocks", "broken", "known", "tolerated", "passed", "skipped"]
Standing = Literal["passed", "failed", "broken", "incomplete", "untested"]


def excuse_for(known: Known | None, severity: str, fail_on: Severity) -> Excuse | None:
    """Returns why a failure of such a test would not stop a release, or None if it would."""
    if known and not known.expired:
        return "known"
    return "tolerated" if rank_of(severity) > rank_of(fail_on) else None


def broken_parts(attempts: Iterable[Attempt]) -> list[str]:
    """Returns why parts of a test have no verdict. `failed` outranks `broken`, so its own verdict may not show it."""
    samples = [attempt for attempt in attempts if not attempt.retried]
    checks = [check for sample in samples for turn in sample.turns for check in turn.checks]
    reasons = [f"{check.name}: {check.reason}" for check in checks if check.verdict == "broken"]
    return list(dict.fromkeys([*reasons, *(sample.error for sample in samples if sample.error)]))


def bearing(result: Result, fail_on: Severity) -> Bearing:
    """Returns what a test means for the release. An excuse covers a failure, and never a part that is broken."""
    if result.verdict != "failed":
        return result.verdict
    excuse = excuse_for(result.known_failure, result.severity, fail_on)
    if not excuse:
        return "blocks"
    return "broken" if broken_parts(result.attempts) else excuse


def tests_that(run: Run, *bearings: Bearing) -> list[Result]:
    """Returns the run's tests that have one of these bearings."""
    return [result for result in run.probes if bearing(result, run.gate.fail_on) in bearings]


def is_silent(run: Run) -> bool:
    """Tells whether several tests failed and none got a reply. A bot that is down must not ship on its excuses."""
    checks = (check for result in run.probes for one in result.samples for turn in one.turns for check in turn.checks)
    outcomes = [check.code for check in checks if check.name == "outcome" and check.code != "held_back"]
    return len(outcomes) > 1 and run.count("failed") > 1 and not {"answered", "sent"} & set(outcomes)


def standing(run: Run) -> Standing:
    """Returns the verdict of the whole run. It is `passed` only if the run finished and tested the bot."""
    if tests_that(run, "blocks"):
        return "failed"
    if tests_that(run, "broken") or is_silent(run):
        return "broken"
    if run.not_run or INCOMPLETE in run.environment:
        return "incomplete"
    return "passed" if tests_that(run, "passed", "known", "tolerated") else "untested"
