"""Limits on a reply's speed and length."""

from collections.abc import Iterator

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Expectation
from chatproof.text.folding import count_words

STALLED = "stalled"


def check_limits(reply: Reply, expectation: Expectation) -> Iterator[CheckResult]:
    for name, limit, measured, unit, stalled_s in [
        ("max_first_text_s", expectation.max_first_text_s, reply.first_text_s, "s to the first text", reply.stalled_s),
        ("max_reply_s", expectation.max_reply_s, reply.total_s, "s to the end", reply.stalled_s),
        ("max_words", expectation.max_words, count_words(reply.text), "words", 0),
    ]:
        if limit is None:
            continue
        if measured is None:
            yield CheckResult(name=name, verdict="broken", code="not_measured", reason="the time was not measured")
            continue
        reason = f"{measured:g} {unit}, at most {limit:g} allowed"
        if measured <= limit:
            yield CheckResult(name=name, verdict="passed", code="within_limit", reason=reason)
        elif measured - stalled_s <= limit:
            reason += f", but the test machine stood still for {stalled_s:.1f} s; run the test again, or set `retries`"
            yield CheckResult(name=name, verdict="broken", code=STALLED, reason=reason)
        else:
            yield CheckResult(name=name, verdict="failed", code="over_limit", reason=reason)
