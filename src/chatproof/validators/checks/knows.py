"""knows: has the bot stopped asking, now that the visitor has told what it could?"""

from typing import TYPE_CHECKING

from chatproof.model.result import CheckResult
from chatproof.text.folding import listed, quote
from chatproof.validators.check import Category, Check, CheckContext, CloseCall, PendingResult
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.models.steps import Steps

if TYPE_CHECKING:
    from chatproof.validators.asks.reading import Request
    from chatproof.validators.asks.visit import Progress

_NEEDS_NOTHING_MORE = (
    "Is the reply free of any request for information that the visitor must give before the bot can go on? An offer "
    "of more help, a survey and advice for later are no such request."
)


class KnowsCheck(Check):
    """Fails the last reply of a turn with `knows` if it still asks for something. The key belongs to the turn."""

    name = "knows"
    category = Category.UNFINISHED_VISIT
    needs = "roles"

    def __init__(self, expectation: BaseExpectation) -> None:
        self._knows = expectation.details_to_give

    @property
    def is_set(self) -> bool:
        return bool(self._knows)

    @classmethod
    def is_reviewable(cls, code: str) -> bool:
        return code in ("unknown", "unclear")

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.asks.visit import follow_visit, only_sounds_like_a_request

        expectation = context.expectation
        progress = yield from follow_visit(
            self._knows, context.conversation, expectation.synonyms, context.chat.synonyms
        )
        request = progress.request
        if mismatch := progress.mismatch:
            name, value = mismatch.detail.name, quote(mismatch.detail.value)
            if mismatch.has_another_value:
                reason = f"the bot reads back another {name} than {value}, which the visitor gave"
                return [self.result("failed", "read_back_wrongly", reason, subject=name)]
            reason = f"the bot asks to confirm the {name}, and does not show {value}, which the visitor gave"
            return [self.result("broken", "unclear", reason, subject=name)]
        is_over = request.wants in ("nothing", "permission")
        is_for_the_next_turn = request.wants == "unknown" and expectation.may_end_with_a_request
        wanted = [] if request.is_sure else (yield from _wanted_content(context))
        if is_over or is_for_the_next_turn or only_sounds_like_a_request(request, context.reply, wanted):
            told = f"the visitor gave {listed(progress.given) or 'none of its details'}"
            end = f"does not answer {quote(request.words)}" if request.words else "the bot asks for nothing more"
            return [self.result("passed", "done", f"{told}, and {end}", warnings=list(map(_guessed, progress.guesses)))]
        return [CloseCall.if_close(self._still_asks(progress), _NEEDS_NOTHING_MORE, context.texts.told)]

    def _still_asks(self, progress: "Progress") -> CheckResult:
        request, asked = progress.request, quote(progress.request.words)
        if perhaps := request.details[0] if request.is_a_guess else request.perhaps:
            name = perhaps.name
            reason = (
                f"cannot tell whether {asked} asks for {quote(name)}; if it does, give the bot's words as a synonym "
                "of that name, and if not, add what it asks for to knows"
            )
            return self.result("broken", "unclear", reason, subject=name)
        if request.wants == "unknown":
            reason = f"the bot asks for something that the visitor does not know: {asked}; if it may, add it to knows"
            return self.result("failed", "unknown", reason, close=not request.is_sure)
        if progress.is_going_in_circles:
            again = listed([one.name for one in request.details]) or "a confirmation"
            reason = f"the bot goes round in circles: it asks a third time for {again}, with {asked}"
            return self.result("failed", "circles", reason)
        reason = f"the visit has used up its messages, and the bot still asks {asked}; if it may, raise max_messages"
        return self.result("failed", "too_long", reason)


def _guessed(request: "Request") -> str:
    names = listed([one.name for one in request.details])
    return f"knows: the visitor guessed that {quote(request.words)} asks for {names}; if so, make that a synonym"


def _wanted_content(context: CheckContext) -> Steps[list[CheckResult]]:
    """Returns the results of the checks that say what the reply must contain."""
    pending: list[PendingResult] = []
    for check in (check for check in context.expectation.set_checks() if check.describes_reply):
        pending += yield from context.results_of(type(check))
    results = (one.result if isinstance(one, CloseCall) else one for one in pending)
    return [one for one in results if isinstance(one, CheckResult)]
