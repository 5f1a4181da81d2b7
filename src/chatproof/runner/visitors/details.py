"""The visitor of `knows`, who tells what the bot asks for and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatproof.model.action import VisitorAction
from chatproof.model.reply import Reply
from chatproof.probe import Turn
from chatproof.validators.asks.reading import Request
from chatproof.validators.asks.visit import follow_visit, only_sounds_like_a_request
from chatproof.validators.grader import Grader
from chatproof.validators.models.steps import cosines, with_multilingual_models

_YES, _NO = "Yes, that is right.", "No, change it."


@dataclass(frozen=True)
class VisitorWithDetails:
    """Stops at a reply that asks for nothing that it can tell. The check `knows` then says whether that is right."""

    turn: Turn
    grader: Grader

    def next_action(self, earlier: Sequence[Reply], replies: Sequence[Reply]) -> VisitorAction | None:
        synonyms = self.turn.synonyms, self.grader.chat.synonyms
        progress = self.grader.models.run(follow_visit(self.turn.knows, [*earlier, *replies], *synonyms))
        if progress.is_going_in_circles or progress.mismatch:
            return None
        if progress.request.wants == "details":
            return None if self._is_the_end(progress.request, replies[-1]) else _giving(progress.request, replies[-1])
        return self._confirming(replies[-1].buttons) if progress.request.wants == "confirmation" else None

    def _is_the_end(self, request: Request, reply: Reply) -> bool:
        wanted = self.turn.with_only(check for check in self.turn.set_checks() if check.describes_reply)
        if request.is_sure or not wanted.describes_the_reply:
            return False
        return only_sounds_like_a_request(request, reply, self.grader.grade(reply, wanted))

    def _confirming(self, buttons: Sequence[str]) -> VisitorAction:
        if buttons:
            yes, no = self.grader.models.run(with_multilingual_models(cosines([_YES, _NO], buttons)))
            if (leads := yes - no).max() > 0:
                return VisitorAction("choose", buttons[leads.argmax()])
        return VisitorAction("ask", "Yes")


def _giving(request: Request, reply: Reply) -> VisitorAction:
    if request.fields:
        options = {one.label: one.options for one in reply.form}
        values = {label: one.option_among(options[label]) or one.value for label, one in request.fields.items()}
        return VisitorAction("fill", values=values)
    if len(request.details) > 1:
        return VisitorAction("ask", ", ".join(f"{one.name}: {one.value}" for one in request.details))
    (detail,) = request.details
    label = detail.option_among(reply.buttons)
    return VisitorAction("choose", label) if label else VisitorAction("ask", detail.value)
