"""Put a broken reply to the checks that the right one passed."""

from collections.abc import Iterator

from chatproof.features.sabotage.subject import Subject
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.sabotage import Fate
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader
from chatproof.validators.outcome import check_outcome
from chatproof.validators.own_checks import run_own_check

# The first pass leaves these keys out, and "expect" too: whether a reply refuses may take a model.
_SLOW_KEYS = ("expected_answer", "min_similarity", "never_claims", "source", "source_file", "judge", "checks")
_RULES_ONLY = {key: Expectation.model_fields[key].default for key in _SLOW_KEYS} | {"expect": "any"}


def fate_of(passed: Subject, reply: Reply, grader: Grader) -> tuple[Fate, str]:
    """Returns whether the checks catch a broken reply, and the reason of the one that did, or gave no verdict."""
    undecided = ""
    for result in _check_results(passed, reply, grader):
        if result.verdict == "failed":
            return "caught", f"{result.name}: {result.reason}"
        if result.verdict == "broken":
            undecided = undecided or f"{result.name}: {result.reason}"
    return ("undecided", undecided) if undecided else ("survived", "")


def _check_results(passed: Subject, reply: Reply, grader: Grader) -> Iterator[CheckResult]:
    """Yields the cheapest checks first, so that the models and the judge are asked only if none has failed."""
    yield check_outcome(reply, "answer", None)
    for one in passed.expectations:
        yield from grader.grade(reply, one.model_copy(update=_RULES_ONLY))
    for check in (check for one in passed.expectations for check in one.checks):
        result = run_own_check(check, reply)
        # A check that crashes turns the suite red all the same.
        yield result.model_copy(update={"verdict": "failed"}) if result.verdict == "broken" else result
    for one in passed.expectations:
        yield from grader.grade(reply, one.model_copy(update={"judge": {}, "checks": []}))
    for one in passed.expectations:
        if one.judge:
            yield from grader.grade(reply, one.model_copy(update={"checks": []}))
