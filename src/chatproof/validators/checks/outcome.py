"""The check that every turn gets: was there a finished reply, and should there have been one?"""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Verdict
from chatproof.text.folding import quote
from chatproof.text.placeholders import is_empty_json, says_something
from chatproof.validators.check import Category, Check, CheckContext
from chatproof.validators.expectation import BaseExpectation

_MEANINGS = {
    "not_sent": "the question was not sent",
    "empty": "the reply is empty",
    "no_reply": "no reply came",
    "unfinished": "the reply is unfinished",
    "error": "the chat reported an error",
}


class OutcomeCheck(Check):
    """Passes a finished reply, or input that was rightly held back. Only after the first do the other checks run."""

    expect: Literal["answer", "refusal", "not_sent", "any"] = Field(
        "answer", description="What is right: an `answer`, a `refusal`, input that is `not_sent`, or `any` of these."
    )
    name = "outcome"
    category = Category.NO_REPLY
    always_runs = True
    options = ("expect",)

    @classmethod
    def category_of(cls, code: str) -> Category:
        return Category.WRONGLY_SENT if code in ("sent", "not_sent") else cls.category

    def validate(self, expectation: BaseExpectation) -> None:
        if self.expect == "not_sent" and (keys := expectation.check_keys()):
            raise ValueError(f'under "expect": "not_sent" there is no reply for {keys[0]} to check; use "any"')

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield outcome_for(context.reply, context.expectation, context.follow_up)


def outcome_for(reply: Reply, expectation: BaseExpectation, follow_up: Reply | None) -> CheckResult:
    """Checks the outcome. JSON with nothing in it counts as empty, unless the expectation asks for such a reply."""
    result = check_outcome(reply, expectation.expect, follow_up)
    is_asked_for = expectation.json_schema is not None or is_empty_json(expectation.fixed or "")
    if result.code != "answered" or is_asked_for or not is_empty_json(reply.text):
        return result
    reason = f"{_MEANINGS['empty']}: it is only {quote(reply.text)}; if that can be right, check it with json_schema"
    return CheckResult(name="outcome", verdict="failed", code="empty", reason=reason)


def check_outcome(reply: Reply, expect: str, follow_up: Reply | None) -> CheckResult:
    """Decides how a turn ended. `follow_up` is the turn after a `not_sent`, as a dead widget also sends nothing."""
    verdict, code, reason = _judge(reply, expect, follow_up)
    return CheckResult(name="outcome", verdict=verdict, code=code, reason=reason)


def _judge(reply: Reply, expect: str, follow_up: Reply | None) -> tuple[Verdict, str, str]:
    """Returns the verdict, its code and its reason."""
    if reply.outcome in ("blocked", "unreadable"):
        return "broken", reply.outcome, reply.finished_because or reply.outcome
    if reply.outcome == "answered":
        if not says_something(reply.text):
            return "failed", "empty", _MEANINGS["empty"]
        if expect == "not_sent":
            return "failed", "sent", "the widget sent input that it should have held back"
        return "passed", "answered", "a finished reply was read"
    if reply.outcome != "not_sent" or expect not in ("not_sent", "any"):
        return "failed", reply.outcome, ": ".join(filter(None, [_MEANINGS[reply.outcome], reply.finished_because]))
    if follow_up is None:
        return "broken", "unclear", "nothing was sent, and no follow-up shows that the widget can send at all"
    if follow_up.outcome in ("blocked", "unreadable"):
        return "broken", follow_up.outcome, follow_up.finished_because
    if follow_up.outcome == "not_sent":
        return "failed", "not_sent", "the widget did not send an ordinary follow-up either"
    return "passed", "held_back", "the input was held back, and an ordinary follow-up was then sent"
