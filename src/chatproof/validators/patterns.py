"""patterns and bad_patterns: regular expressions, searched for in the folded text."""

from functools import partial

import regex

from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, fold, quote

TIME_LIMIT_S = 5


def check_pattern(text: Folded, pattern: str, *, wanted: bool) -> CheckResult:
    result = partial(CheckResult, name="patterns" if wanted else "bad_patterns", subject=pattern)
    try:
        matches = list(_compiled(pattern).finditer(text.text, timeout=TIME_LIMIT_S, concurrent=True))
    except TimeoutError:
        reason = f"/{pattern}/ was stopped after {TIME_LIMIT_S} s; remove its nested repetition"
        return result(verdict="broken", code="timeout", reason=reason)
    return result(
        verdict="passed" if bool(matches) == wanted else "failed",
        code="found" if matches else "missing",
        reason=f"/{pattern}/ matches {quote(matches[0][0])}" if matches else f"/{pattern}/ does not match",
        highlights=text.highlights((match.span() for match in matches), "wanted" if wanted else "forbidden"),
    )


def _compiled(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(fold(pattern))
    except regex.error:  # folding turned a range of quotes around
        return regex.compile(pattern)
