"""Give a run that was stored before results had codes the typed fields that programs now read.

Those runs have the facts only in their messages. They are read here and nowhere else, in the wording that they had.
"""

import re
from collections.abc import Iterator

from chatproof.model.result import CheckResult, FailedCheck, Result, Run
from chatproof.model.skips import SkipCode

_SUBJECTS = {
    "must_not": re.compile(r'(?:^found|,) "(.*?)"(?= as "|, "|$)'),  # found "Java", "we built" as "we build"
    "bad_patterns": re.compile(r"^/(.*?)/ matches "),
    "must_not_call": re.compile(r"^called ([^(]+)"),
}
# By the check's name and the start of its reason.
_CODES = {
    ("outcome", "the question was not sent"): "not_sent",
    ("outcome", "the widget did not send"): "not_sent",
    ("outcome", "the widget sent"): "sent",
    ("fixed", 'found "'): "found",
    ("fixed", "the wording differs"): "reworded",
    ("refusal", 'found "'): "found",
    ("refusal", "the wording differs"): "reworded",
    ("must_not", 'found "'): "found",
    ("must_not_call", "called "): "called",
    ("effect", "nothing was recorded"): "nothing_recorded",
    ("effect", "the bot said "): "phantom",
}
_SKIPS: dict[str, SkipCode] = {"needs the widget: ": "needs_widget", "not on this site: ": "not_on_this_site"}
_CHECK_IN_A_REASON = re.compile(r"^(\w+): (.*?)(?: \(turn \d+\))?$", re.MULTILINE)


def migrated(run: Run) -> Run:
    """Returns the run, changed in place."""
    for result in run.probes:
        if "failed_checks" not in result.model_fields_set:
            _migrate(result)
    return run


def _migrate(result: Result) -> None:
    names = [*result.tags, result.id] if "forced_failures" in result.test else result.tags
    result.attack = any("injection" in name.casefold() for name in names)
    if result.verdict == "skipped":
        result.skip_code = next((code for start, code in _SKIPS.items() if result.reason.startswith(start)), None)
    if told := next((one for one in result.samples if one.reason and result.reason.startswith(one.reason)), None):
        told.decides = True
    checks = [check for attempt in result.attempts for turn in attempt.turns for check in turn.checks]
    for check in checks:
        check.code = next((code for key, code in _CODES.items() if _begins(check, *key)), "")
        check.subject = next(iter(_subjects(check)), "")
    result.note_failed_checks()
    if result.verdict == "failed" and (result.lacks_samples or not result.samples):
        lines = _CHECK_IN_A_REASON.findall(result.reason)
        checks += [CheckResult(name=name, verdict="failed", reason=reason) for name, reason in lines]
    result.failed_checks = list(dict.fromkeys([*result.failed_checks, *_one_for_each_subject(checks)]))


def _begins(check: CheckResult, name: str, start: str) -> bool:
    return check.name == name and check.reason.startswith(start)


def _subjects(check: CheckResult) -> list[str]:
    return _SUBJECTS[check.name].findall(check.reason) if check.name in _SUBJECTS else []


def _one_for_each_subject(checks: list[CheckResult]) -> Iterator[FailedCheck]:
    for check in checks:
        for subject in (_subjects(check) or [""]) if check.verdict == "failed" else []:
            yield FailedCheck(name=check.name, code=check.code, subject=subject, close=check.close)
