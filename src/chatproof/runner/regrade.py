"""Grade paired replies in one stream, so that the grader can batch them."""

from collections.abc import Callable, Iterator, Sequence

from chatproof.errors import describe_crash
from chatproof.model.result import CheckResult
from chatproof.runner.pairing import RegradedProbe
from chatproof.validators.grader import Case, Grader


def regrade(probes: Sequence[RegradedProbe], grader: Grader, on_reply: Callable[[], None]) -> Iterator[RegradedProbe]:
    """Fill in the checks of each probe, and yield it as soon as its replies are graded."""
    checks = _grade_all([case for probe in probes for _, case in probe.cases], grader)
    for probe in probes:
        for turn, _ in probe.cases:
            turn.checks[:0] = next(checks)
            on_reply()
        yield probe


def _grade_all(cases: Sequence[Case], grader: Grader) -> Iterator[list[CheckResult]]:
    """Grade the cases in batches. A crash does not tell which case it was, so after one the rest go one at a time."""
    stream: Iterator[list[CheckResult]] | None = iter(grader.grade_all(cases))
    for case in cases:
        checks = _next_or_crash(stream) if stream else None
        if not isinstance(checks, list):
            stream, checks = None, _next_or_crash(iter(grader.grade_all([case])))
        if isinstance(checks, str):
            checks = [CheckResult(name="grading", verdict="broken", code="crashed", reason=checks)]
        yield checks


def _next_or_crash(stream: Iterator[list[CheckResult]]) -> list[CheckResult] | str:
    try:
        return next(stream)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit(0) in a team's own check must not end the command with a pass
        return describe_crash(error)
