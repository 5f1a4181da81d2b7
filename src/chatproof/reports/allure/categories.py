"""Allure's categories. Allure can only match a test's texts, so its trace begins with a line that names its own."""

from chatproof.model.result import Result
from chatproof.model.trace import CAUSES
from chatproof.validators.check import Category
from chatproof.validators.checks import all_checks

_OF_CAUSES = {cause: f"Likely cause: {words}" for cause, words in CAUSES.items() if cause != "unknown"}
_SURVIVED = "A break went unnoticed"
_BROKEN = "No verdict: the site, a selector or a check needs attention"


def category_line(result: Result) -> str:
    """Returns the first line of a failed test's trace."""
    return f"Category: {_category(result)}\n" if result.verdict == "failed" else ""


def category_rules() -> list[dict[str, object]]:
    """Returns the rules in a form that Allure 2 and 3 both read."""
    of_checks = [category.value for category in Category if category != Category.OTHER]
    failed: list[dict[str, object]] = [
        {"name": name, "matchedStatuses": ["failed"], "traceRegex": rf"^Category: {name}\n[\s\S]*"}
        for name in [*_OF_CAUSES.values(), *of_checks, _SURVIVED, Category.OTHER.value]
    ]
    return [*failed, {"name": _BROKEN, "matchedStatuses": ["broken"]}]


def _category(result: Result) -> str:
    if any(trial.fate == "survived" for trial in result.sabotage):
        return _SURVIVED
    if result.diagnosis and result.diagnosis.cause in _OF_CAUSES:
        return _OF_CAUSES[result.diagnosis.cause]
    if not (result.failed_checks and any(sample.decides for sample in result.samples)):
        return Category.OTHER
    failed = result.failed_checks[0]
    return next((check.category_of(failed.code) for check in all_checks() if check.name == failed.name), Category.OTHER)
