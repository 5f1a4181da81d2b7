"""Visitors who react to the bot: one who gives known details on request, and one whom a language model plays."""

from collections.abc import Sequence
from typing import Protocol

from chatproof.model.action import VisitorAction
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Turn
from chatproof.validators.grader import Grader
from chatproof.validators.judge.client import JudgeClient
from chatproof.validators.judge.messages import Role

_NO_MODEL = (
    'a "goal" needs a language model to play the visitor; add "visitor": {"model": "..."} under "chat" in '
    'playwright.config.json, or write "question" and "knows", which need none'
)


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
        self._model = _visitors_model(grader.chat)

    def why_unplayable(self, turns: Sequence[Turn]) -> str | None:
        """Tells what these turns need and the configuration lacks."""
        return _NO_MODEL if not self._model and any(turn.goal for turn in turns) else None

    def for_turn(self, turn: Turn) -> Visitor | None:
        # Imported here, as only these need numpy.
        if turn.goal and self._model:
            from chatproof.runner.visitors.goal import GoalVisitor

            return GoalVisitor(turn, self._model, self._grader)
        if turn.knows:
            from chatproof.runner.visitors.details import VisitorWithDetails

            return VisitorWithDetails(turn, self._grader)
        return None


def _visitors_model(chat: Chat) -> JudgeClient | None:
    """Returns the model that all visits of a run share, if one is configured."""
    # The judge's temperature is chosen for steady verdicts, and would make all repeats of a visit alike.
    settings = chat.visitor or (chat.judge and chat.judge.model_copy(update={"temperature": None}))
    section = "chat.visitor" if chat.visitor else "chat.judge"
    role = Role("the visitor's model", section, "refused to play; reword the goal or the persona")
    return JudgeClient(settings, role) if settings else None
