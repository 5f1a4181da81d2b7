"""The turns of a test with `scripted_bot`, which must not pass unless they went by its script."""

from collections.abc import Callable
from urllib.parse import urlsplit

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted.stand_in import StandIn
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.plugin.failures import WrongReplyError


class ScriptedTurns:
    def __init__(self, stand_in: StandIn) -> None:
        self._stand_in = stand_in
        self._missed: list[str] = []

    def turn(self, action: Callable[[str], Reply], text: str) -> TurnResult:
        """The pacer has no part in it, as the bot gets no message."""
        stand_in, started_at = self._stand_in, now()
        asked_before, held_before = stand_in.questions, len(stand_in.held_back)
        reply = action(text)
        if stand_in.questions == asked_before:
            if reply.outcome not in ("not_sent", "blocked", "unreadable"):
                self._missed.append(f'"{text[:80]}" {_where_it_went(stand_in.held_back[held_before:])}')
        elif path := stand_in.other_source:
            self._missed.append(
                f'the reply to "{text[:80]}" came from {path}, and the scripted one went to another request; if that '
                "is the bot's address, set it as chat.http.url or chat.signalr.url"
            )
        else:
            reply = reply.model_copy(update={"finished_because": f"{reply.finished_because} ({self._remark(reply)})"})
        return TurnResult(reply=reply, started_at=started_at)

    @staticmethod
    def for_the_record(reply: Reply) -> Reply:
        """The history and `compare` would take its times for the bot's."""
        return reply.model_copy(update={"first_text_s": None, "total_s": None})

    def fault(self) -> Exception | None:
        stand_in = self._stand_in
        if stand_in.mishaps:
            return BrokenError(f"scripted_bot: {stand_in.mishaps[0]}")
        if stand_in.leaks:
            return BrokenError(
                f"scripted_bot: a question went past the script, to the real socket at {stand_in.leaks[0]}; "
                "one that a worker opens cannot be scripted"
            )
        if self._missed:
            return BrokenError(f"scripted_bot: {self._missed[0]}")
        if stand_in.unanswered:
            scripted = stand_in.questions - len(stand_in.unanswered)
            return WrongReplyError(
                f"scripted_bot: the script ran out: the widget sent {stand_in.questions} question(s), and {scripted} "
                f"had an answer. Script one before each question. If what went to {stand_in.unanswered[0]} was none, "
                "set chat.http.url and chat.http.body, or chat.signalr.method"
            )
        return None

    def verify(self) -> None:
        __tracebackhide__ = True
        if fault := self.fault():
            raise fault
        if unused := len(self._stand_in.script):
            raise WrongReplyError(
                f"scripted_bot: {unused} scripted answer(s) were never used, as the stand-in got "
                f"{self._stand_in.questions} question(s). Ask one for each; for one that is not asked through `chat`, "
                "set chat.http.url or chat.signalr.method"
            )

    def _remark(self, reply: Reply) -> str:
        if reply.outcome == "answered" or not (shape := self._stand_in.last_shape):
            return "scripted"
        return f"scripted as {shape[:120]!r}; if the widget expects another shape, set it in chat.http or chat.signalr"


def _where_it_went(held_back: list[str]) -> str:
    fix = "set chat.http.url or chat.signalr.method"
    if not held_back:
        return f"did not reach the stand-in, and may have gone to the real backend; if the widget encodes it, {fix}"
    path = urlsplit(min(held_back, key=is_tracker)).path
    return f"did not reach the stand-in. A request with it to {path} was held back; if that is the bot's, {fix}"
