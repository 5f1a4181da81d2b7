"""Decides which failures stop a release, and so whether a run lets it go."""

from typing import Literal

from chatproof.model.gate import Severity, rank_of
from chatproof.model.result import Result, TurnResult
from chatproof.model.run import Run
from chatproof.reports.overview import by_probe, is_a_part

# The key in Run.environment that says why a run is not to be trusted, where its tests do not show that.
INCOMPLETE = "Incomplete"

Bearing = Literal["blocks", "broken", "known", "tolerated", "passed", "skipped"]
"""What a test means for the release. A failure is excused if it is `known`, or `tolerated` as below `--fail-on`."""
Standing = Literal["passed", "failed", "broken", "incomplete", "untested"]


def bearing(result: Result, fail_on: Severity) -> Bearing:
    """Returns what a test means for the release. An excuse covers a failure, and never a part that is broken."""
    if result.verdict != "failed":
        return result.verdict
    if not result.is_known_to_fail and rank_of(result.severity) <= rank_of(fail_on):
        return "blocks"
    return "broken" if broken_parts(result) else "known" if result.is_known_to_fail else "tolerated"


def broken_parts(result: Result) -> list[str]:
    """Returns why parts of a test have no verdict. `failed` outranks `broken`, so its own verdict may not show it."""
    checks = [check for turn in result.turns for check in turn.checks]
    reasons = [f"{check.name}: {check.reason}" for check in checks if check.verdict == "broken"]
    errors = [*(sample.error for sample in result.samples), result.fixture_error]
    return list(dict.fromkeys([*reasons, *filter(None, errors)]))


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
    """Tells whether excused failures show a bot that is down: several got no answer, and no other test got one.

    A refusal is no answer, nor is one text that came for three questions, unless a test passed on it. Where only some
    tests ran, the known failures among them may all be of that kind. A shard is judged when the shards are merged.
    """
    is_narrowed = bool(run.selection.filters or run.selection.paths)
    excused = tests_that(run, "tolerated") + ([] if is_narrowed else tests_that(run, "known"))
    passed = [turn for result in tests_that(run, "passed") for turn in result.turns]
    if is_a_part(run) or any(map(_is_an_answer, passed)):
        return False
    failed = [result for result in run.probes if result.verdict == "failed"]
    # The wordings of a probe are one question, which may well get one text.
    texts = {text for said in _answers_in(failed).values() for text in said}
    questions = _answers_in([first for first, *_ in by_probe(failed)])
    if texts and not (len(questions) > 2 and len(texts) == 1):
        return False
    # A refusal in the wrong words is a fault, but no sign of an outage.
    unanswered = [one for one in excused if any(turn.expect == "answer" or not _has_text(turn) for turn in one.turns)]
    return len(by_probe(unanswered)) > 1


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


def _answers_in(results: list[Result]) -> dict[str, list[str]]:
    """Returns the replies to each question. A visit counts as one question, whatever the visitor said later."""
    groups = (group for one in results for sample in one.samples for group in sample.by_probe_turn)
    return {
        group[0].goal or group[0].reply.question: [turn.reply.text for turn in group]
        for group in groups
        if _is_an_answer(group[-1])
    }


def _is_an_answer(turn: TurnResult) -> bool:
    """Tells whether an answer was due, and the checks found neither an error nor a refusal nor an empty phrase."""
    faults = {check.name for check in turn.checks if check.verdict == "failed"}
    return turn.expect == "answer" and _has_text(turn) and faults.isdisjoint({"answer", "refusal"})


def _has_text(turn: TurnResult) -> bool:
    """The check `outcome` also knows a reply that only looks like one, such as a notice of an outage."""
    codes = {check.code for check in turn.checks if check.name == "outcome"}
    return turn.reply.outcome == "answered" and codes <= {"answered", "sent"}
