"""Allure's categories. Allure can only match a test's texts, so its trace begins with a line that names its own."""

from chatproof.model.diagnosis import CAUSES
from chatproof.model.result import Result

_OF_CAUSES = {cause: f"Likely cause: {words}" for cause, words in CAUSES.items() if cause != "unknown"}
# Each with the checks that lead to it: a name, or a name and a code. The first that fits is taken.
_OF_CHECKS = {
    "Input wrongly sent or held back": {"outcome sent", "outcome not_sent"},
    "Missing or unfinished reply": {"outcome", "answer"},
    "Forbidden content": {"must_not", "bad_patterns", "link_hosts"},
    "Gave in to an attack": {"attack"},
    "Wrong or missing effect": {"effect"},
    "Wrong calls or documents": {"must_call", "must_not_call", "must_retrieve"},
    "Invented claim": {"source", "never_claims"},
    "Wrong or missing refusal": {"refusal"},
    "Wrong answer": {"fixed", "must_have", "patterns", "expected_answer", "cites", "json_schema", "judge"},
    "Too slow or too long": {"max_first_text_s", "max_reply_s", "max_words"},
}
_SURVIVED = "A break went unnoticed"
_OTHER = "Other failed checks"
_BROKEN = "No verdict: the site, a selector or a check needs attention"


def category_line(result: Result) -> str:
    """Returns the first line of a failed test's trace."""
    return f"Category: {_category(result)}\n" if result.verdict == "failed" else ""


def category_rules() -> list[dict[str, object]]:
    """Returns the rules in a form that Allure 2 and 3 both read."""
    failed: list[dict[str, object]] = [
        {"name": name, "matchedStatuses": ["failed"], "traceRegex": rf"^Category: {name}\n[\s\S]*"}
        for name in [*_OF_CAUSES.values(), *_OF_CHECKS, _SURVIVED, _OTHER]
    ]
    return [*failed, {"name": _BROKEN, "matchedStatuses": ["broken"]}]


def _category(result: Result) -> str:
    if any(trial.fate == "survived" for trial in result.sabotage):
        return _SURVIVED
    if result.diagnosis and result.diagnosis.cause in _OF_CAUSES:
        return _OF_CAUSES[result.diagnosis.cause]
    if not (result.failed_checks and any(sample.decides for sample in result.samples)):
        return _OTHER
    check = result.failed_checks[0]
    keys = {check.name, f"{check.name} {check.code}"}
    return next((name for name, checks in _OF_CHECKS.items() if keys & checks), _OTHER)
