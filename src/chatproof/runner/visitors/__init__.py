"""Visitors who react to the bot: one who gives known details on request, and one whom a language model plays."""

from collections.abc import Sequence
from typing import Protocol

from chatproof.model.action import VisitorAction
from chatproof.model.reply import Reply
from chatproof.probe import Turn
from chatproof.validators.grader import Grader


class Visitor(Protocol):
    """Plays the visitor for one turn of a probe. It never has a say in the verdict."""

    def next_action(self, earlier: Sequence[Reply], replies: Sequence[Reply]) -> VisitorAction | None:
        """Returns what to do after this turn's replies, or None to end the turn. It blocks, and keeps no state.

        `earlier` are the replies of the turns before. Raises BrokenError if it cannot tell.
        """


class Visitors:
    """The visitors of a run, who share its models."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader

    def why_unplayable(self, turns: Sequence[Turn]) -> str | None:
        """Tells what these turns need and the configuration lacks."""
        return None

    def for_turn(self, turn: Turn) -> Visitor | None:
        if turn.knows:
            from chatproof.runner.visitors.details import VisitorWithDetails  # only it needs numpy

            return VisitorWithDetails(turn, self._grader)
        return None
