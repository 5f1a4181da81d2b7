"""A reply that passed its test, and is about to be broken."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatproof.model.reply import Reply
from chatproof.probe import Expectation


@dataclass(frozen=True)
class PassedReply:
    """One turn's reply, with what it passed: a probe's turn, or each chat.check() of a test written by hand."""

    test: str
    turn: int
    reply: Reply
    expectations: Sequence[Expectation]
