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

# Without "expect" too, as whether a reply refuses may take a model, and depends on the other keys.
_SLOW = ("expected_answer", "min_similarity", "never_claims", "source", "source_file", "judge", "checks")
_RULES_ONLY = {key: Expectation.model_fields[key].default for key in _SLOW} | {"expect": "any"}


def fate_of(subject: Subject, reply: Reply, grader: Grader) -> tuple[Fate, str]:
    """With the check that caught it, or that gave no verdict, and its reason."""
    undecided = ""
    for result in _results(subject, reply, grader):
        if result.verdict == "failed":
            return "caught", f"{result.name}: {result.reason}"
        if result.verdict == "broken":
            undecided = undecided or f"{result.name}: {result.reason}"
    return ("undecided", undecided) if undecided else ("survived", "")


def _results(subject: Subject, reply: Reply, grader: Grader) -> Iterator[CheckResult]:
    """The cheapest first. The models and the judge are asked only if the caller reads that far."""
    yield check_outcome(reply, "answer", None)
    for one in subject.expectations:
        yield from grader.grade(reply, one.model_copy(update=_RULES_ONLY))
    for check in (check for one in subject.expectations for check in one.checks):
        result = run_own_check(check, reply)
        # A check that crashes turns the suite red all the same.
        yield result.model_copy(update={"verdict": "failed"}) if result.verdict == "broken" else result
    for one in subject.expectations:
        yield from grader.grade(reply, one.model_copy(update={"judge": {}, "checks": []}))
    for one in subject.expectations:
        if one.judge:
            yield from grader.grade(reply, one.model_copy(update={"checks": []}))
