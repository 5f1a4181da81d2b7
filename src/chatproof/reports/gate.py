"""Decides which failures stop a release, and so whether a run lets it go."""

from collections.abc import Iterable
from typing import Literal

from chatproof.model.gate import Severity, rank_of
from chatproof.model.result import Attempt, Result, TurnResult
from chatproof.model.run import Run

# The key in Run.environment that says why a run is not to be trusted, where its tests do not show that.
INCOMPLETE = "Incomplete"

Excuse = Literal["known", "tolerated"]
"""Why a failure does not stop a release: it is a known failure, or its severity is below `--fail-on`."""
Bearing = Literal["blocks", "broken", "known", "tolerated", "passed", "skipped"]
Standing = Literal["passed", "failed", "broken", "incomplete", "untested"]


def excuse_for(is_known: bool, severity: str, fail_on: Severity) -> Excuse | None:
    """Returns why a failure of such a test would not stop a release, or None if it would."""
    if is_known:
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
    excuse = excuse_for(result.is_known_to_fail, result.severity, fail_on)
    if not excuse:
        return "blocks"
    return "broken" if broken_parts(result.attempts) else excuse


def excuse_of(result: Result, fail_on: Severity) -> str:
    """Words why a test's failure does not stop the release, or returns nothing."""
    excuse = bearing(result, fail_on)
    if excuse == "known" and result.known_failure:
        return f"known failure ({result.known_failure.reason})"
    return f"{result.severity} failure, below {fail_on}" if excuse == "tolerated" else ""


def tests_that(run: Run, *bearings: Bearing) -> list[Result]:
    """Returns the run's tests that have one of these bearings."""
    return [result for result in run.probes if bearing(result, run.gate.fail_on) in bearings]


def is_silent(run: Run) -> bool:
    """Tells whether the failures show a bot that is down, which must not ship on their excuses.

    No test passed on a reply, and those that failed got none, or one and the same whatever they asked.
    """
    failed = [turn for result in run.probes if result.verdict == "failed" for turn in _turns_of(result)]
    passed = [turn for result in run.probes if result.verdict == "passed" for turn in _turns_of(result)]
    if run.count("failed") < 2 or len(failed) < 2 or any(map(_is_answered, passed)):
        return False
    replies = {turn.reply.question: turn.reply.text for turn in failed if _is_answered(turn)}
    return not replies or (len(replies) > 2 and len(set(replies.values())) == 1)


def standing(run: Run) -> Standing:
    """Returns the verdict of the whole run. It is `passed` only if the run finished and tested the bot."""
    if tests_that(run, "blocks"):
        return "failed"
    if tests_that(run, "broken") or is_silent(run):
        return "broken"
    if run.not_run or INCOMPLETE in run.environment:
        return "incomplete"
    return "passed" if tests_that(run, "passed", "known", "tolerated") else "untested"


def doubt_of(run: Run) -> str | None:
    """Returns why the run cannot be trusted although none of its tests stops the release, if that is so."""
    if tests_that(run, "blocks", "broken"):
        return None
    if is_silent(run):
        return "the bot answered no question"
    stopped = f"it stopped before {len(run.not_run)} of its tests" if run.not_run else None
    return run.environment.get(INCOMPLETE, stopped)


def _turns_of(result: Result) -> list[TurnResult]:
    return [turn for sample in result.samples for turn in sample.turns]


def _is_answered(turn: TurnResult) -> bool:
    """The check `outcome` also knows a reply that only looks like one, such as a notice of an outage."""
    codes = {check.code for check in turn.checks if check.name == "outcome"}
    return turn.reply.outcome == "answered" and codes <= {"answered", "sent"}
