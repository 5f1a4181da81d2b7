"""A reply that passed, and is about to be broken."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatproof.model.reply import Reply
from chatproof.probe import Expectation


@dataclass(frozen=True)
class Subject:
    """`expectations` are what it passed: a probe's turn, or each chat.check() of a test written by hand, if any.

    They `are_binding` if any other reply would have had to pass them too.
    """

    test: str
    turn: int
    reply: Reply
    expectations: Sequence[Expectation]
    are_binding: bool = True


@dataclass(frozen=True)
class Break:
    """One kind, by its key in BREAKS. Each of `replies` is wrong. If there is none, `spared_because` says why."""

    name: str
    replies: Sequence[Reply] = ()
    spared_because: str = ""
