"""max_first_text_s, max_reply_s and max_words: limits on a reply's speed and length."""

from collections.abc import Iterator

from pydantic import Field

from chatproof.model.result import CheckResult
from chatproof.text.folding import count_words
from chatproof.validators.check import Category, Check, CheckContext

STALLED = "stalled"


class _Limit(Check):
    category = Category.OVER_A_LIMIT

    def _compare(self, measured: float | None, unit: str, stalled_s: float = 0) -> CheckResult:
        if measured is None:
            return self.result("broken", "not_measured", "the time was not measured")
        limit = getattr(self, self.name)
        reason = f"{measured:g} {unit}, at most {limit:g} allowed"
        if measured <= limit:
            return self.result("passed", "within_limit", reason)
        if measured - stalled_s <= limit:
            reason += f", but the test machine stood still for {stalled_s:.1f} s; run the test again, or set `retries`"
            return self.result("broken", STALLED, reason)
        return self.result("failed", "over_limit", reason)


class MaxFirstText(_Limit):
    """Limits the time until the reply begins."""

    max_first_text_s: float | None = Field(
        None, gt=0, description="The most seconds from sending the question to the first text of the reply."
    )
    reads_times = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield self._compare(context.reply.first_text_s, "s to the first text", context.reply.stalled_s)


class MaxReplyTime(_Limit):
    """Limits the time until the reply ends."""

    max_reply_s: float | None = Field(
        None, gt=0, description="The most seconds from sending the question to the end of the reply."
    )
    reads_times = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield self._compare(context.reply.total_s, "s to the end", context.reply.stalled_s)


class MaxWords(_Limit):
    """Limits the length of the reply."""

    max_words: int | None = Field(
        None, gt=0, description="The most words that the reply may have, or characters in a script without spaces."
    )

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield self._compare(count_words(context.reply.text), "words")
