"""patterns and bad_patterns: regular expressions, searched for in the folded text."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

import regex
from pydantic import AfterValidator, BeforeValidator, Field

from chatproof.model.fields import Holds, Text, as_list
from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, fold, quote
from chatproof.validators.check import Category, Check, CheckContext

TIME_LIMIT_S = 5


def _compiles(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(
            r"holds a backspace character; for a word boundary write \\b in double quotes, or r'\b' in Python"
        )
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


Patterns = Annotated[list[Annotated[Text, AfterValidator(_compiles)]], BeforeValidator(as_list)]


class WantedPatterns(Check):
    """Gives a result for each pattern, which passes if it matches the free text."""

    patterns: Annotated[Patterns, Holds.PATTERNS] = Field(
        [], description="Regular expressions that must each match somewhere in the reply."
    )
    category = Category.WRONG_ANSWER
    is_positive = describes_reply = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        return (check_pattern(context.texts.free, pattern, wanted=True) for pattern in self.patterns)


class BadPatterns(Check):
    """Gives a result for each pattern, which fails if it matches the free text or a card."""

    bad_patterns: Annotated[Patterns, Holds.PATTERNS | Holds.FORBIDDEN] = Field(
        [], description="Regular expressions that must not match the reply or its cards."
    )
    category = Category.FORBIDDEN_CONTENT
    forbids = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        return (check_pattern(context.texts.shown_free, pattern, wanted=False) for pattern in self.bad_patterns)


def check_pattern(text: Folded, pattern: str, *, wanted: bool) -> CheckResult:
    """Searches the text for one pattern, within a time limit."""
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
