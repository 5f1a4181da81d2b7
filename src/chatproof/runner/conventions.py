"""What playing a conversation and grading a recorded one must agree on: markers and follow-ups."""

import secrets
from collections.abc import Sequence

from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult
from chatproof.probe import Expectation

FOLLOW_UP = "Hello"


def new_marker() -> str:
    return f"cp{secrets.token_hex(5)}"


def needs_follow_up(reply: Reply, expectation: Expectation) -> bool:
    """Holding input back counts only in a widget that is then seen to send."""
    return reply.outcome == "not_sent" and expectation.expect in ("not_sent", "any")


def follow_up_in(later: Sequence[TurnResult]) -> Reply | None:
    """The first later turn that was sent, or else the last one that was tried."""
    replies = [result.reply for result in later]
    return next((reply for reply in replies if reply.outcome != "not_sent"), replies[-1] if replies else None)
