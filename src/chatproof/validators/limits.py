"""Limits on a reply's speed and length."""

from collections.abc import Iterator

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.validators.prose.text import count_words


def check_limits(reply: Reply, expectation: Expectation) -> Iterator[CheckResult]:
    for name, limit, measured, unit in [
        ("max_first_text_s", expectation.max_first_text_s, reply.first_text_s, "s to the first text"),
        ("max_reply_s", expectation.max_reply_s, reply.total_s, "s to the end"),
        ("max_words", expectation.max_words, count_words(reply.text), "words"),
    ]:
        if limit is None:
            continue
        if measured is None:
            yield CheckResult(name=name, verdict="broken", reason="the time was not measured")
        else:
            reason = f"{measured:g} {unit}, at most {limit:g} allowed"
            yield CheckResult(name=name, verdict="passed" if measured <= limit else "failed", reason=reason)
