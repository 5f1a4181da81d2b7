"""Why chatproof itself skips a test."""

from typing import Literal, Self

SkipCode = Literal["needs_widget", "not_on_this_site", "expected_to_fail"]
# What a reader sees in front of the cause.
OPENINGS: dict[SkipCode, str] = {
    "needs_widget": "needs the widget: ",
    "not_on_this_site": "not on this site: ",
    "expected_to_fail": "expected to fail: ",
}


class SkipReason(str):
    """A reason that keeps its code on the way through pytest, which takes only text."""

    code: SkipCode

    @classmethod
    def of(cls, code: SkipCode, cause: str) -> Self:
        reason = cls(OPENINGS[code] + cause)
        reason.code = code
        return reason
