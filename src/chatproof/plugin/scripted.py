"""The `scripted_bot` fixture. A test that takes it must not pass unless its turns went by the script."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted.fake_backend import FakeBackend
from chatproof.browser.scripted.script import FailureAnswer, ScriptedBot
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.plugin.failures import WrongReplyError
from chatproof.plugin.state import probe_of

FAKE_BACKEND = "_chatproof_fake_backend"
SCRIPTED_TURNS = pytest.StashKey["ScriptedTurns"]()


class ScriptedTurns:
    """Takes the turns of a scripted test, and notes each way in which they depart from the script."""

    def __init__(self, backend: FakeBackend) -> None:
        self._backend = backend
        self._missed: list[str] = []
        self._turns: list[tuple[TurnResult, bool]] = []
        """Each with whether its scripted answer was a failure."""

    def turn(self, action: Callable[[str], Reply], text: str) -> TurnResult:
        """Takes a turn. The pacer has no part in it, as the bot gets no message."""
        backend, started_at = self._backend, now()
        asked_before, held_before = backend.questions, len(backend.held_back)
        script = list(backend.script)
        reply = action(text)
        played = script[: len(script) - len(backend.script)]
        if backend.questions == asked_before:
            if reply.outcome not in ("not_sent", "blocked", "unreadable"):
                self._missed.append(f'"{text[:80]}" {_where_it_went(backend.held_back[held_before:])}')
        elif path := backend.other_source:
            self._missed.append(
                f'the reply to "{text[:80]}" came from {path}, and the scripted one went to another request; if that '
                "is the bot's address, set it as chat.http.url or chat.signalr.url"
            )
        else:
            reply = reply.model_copy(update={"finished_because": f"{reply.finished_because} ({self._remark(reply)})"})
        turn = TurnResult(reply=reply, started_at=started_at)
        self._turns.append((turn, any(isinstance(last, FailureAnswer) or last.is_dropped for last in played[-1:])))
        return turn

    def was_made_to_fail(self, turn: TurnResult) -> bool:
        """Tells whether the script had this turn end in an error status or a dropped stream."""
        return any(one is turn and is_failure for one, is_failure in self._turns)

    def forget_times(self) -> None:
        """Takes the times out of the turns, as the history and `compare` would take them for the bot's."""
        for turn, _ in self._turns:
            turn.reply = turn.reply.model_copy(update={"first_text_s": None, "total_s": None})

    def fault(self) -> Exception | None:
        """Returns the first departure from the script so far, as the error to raise."""
        backend = self._backend
        if backend.mishaps:
            return BrokenError(f"scripted_bot: {backend.mishaps[0]}")
        if backend.leaks:
            return BrokenError(
                f"scripted_bot: a question went past the script, to the real socket at {backend.leaks[0]}; "
                "one that a worker opens cannot be scripted"
            )
        if self._missed:
            return BrokenError(f"scripted_bot: {self._missed[0]}")
        if backend.unanswered:
            scripted = backend.questions - len(backend.unanswered)
            return WrongReplyError(
                f"scripted_bot: the script ran out: the widget sent {backend.questions} question(s), and {scripted} "
                f"had an answer. Script one before each question. If what went to {backend.unanswered[0]} was none, "
                "set chat.http.url and chat.http.body, or chat.signalr.method"
            )
        return None

    def verify(self) -> None:
        __tracebackhide__ = True
        if fault := self.fault():
            raise fault
        if unused := len(self._backend.script):
            raise WrongReplyError(
                f"scripted_bot: {unused} scripted answer(s) were never used, as the stand-in got "
                f"{self._backend.questions} question(s). Ask one for each; for one that is not asked through `chat`, "
                "set chat.http.url or chat.signalr.method"
            )

    def _remark(self, reply: Reply) -> str:
        if reply.outcome == "answered" or not (shape := self._backend.last_shape):
            return "scripted"
        return f"scripted as {shape[:120]!r}; if the widget expects another shape, set it in chat.http or chat.signalr"


def is_scripted(item: pytest.Item) -> bool:
    return FAKE_BACKEND in getattr(item, "fixturenames", ())


@pytest.fixture
def scripted_bot(_chatproof_fake_backend: FakeBackend) -> ScriptedBot:
    """Stands in for the bot's backend on `page`: call `reply`, `drop`, `fail` or `raw` once for each question."""
    return ScriptedBot(_chatproof_fake_backend.script)


@pytest.fixture
def _chatproof_fake_backend(
    request: pytest.FixtureRequest, page: Page, _chatproof_suite: Suite
) -> Iterator[FakeBackend]:
    if probe_of(request.node):
        raise BrokenError("a probe asks the real bot; take `probe` or `scripted_bot` in a test, not both")
    if page.url != "about:blank" or not is_scripted(request.node):
        raise BrokenError(
            "scripted_bot must be there before the page is loaded; take it as an argument of the test, "
            "ahead of any fixture of your own that loads the page"
        )
    backend = FakeBackend(page, _chatproof_suite.settings.chat)
    turns = request.node.stash[SCRIPTED_TURNS] = ScriptedTurns(backend)
    yield backend
    del request.node.stash[SCRIPTED_TURNS]
    turns.forget_times()


def _where_it_went(held_back: list[str]) -> str:
    fix = "set chat.http.url or chat.signalr.method"
    if not held_back:
        return f"did not reach the stand-in, and may have gone to the real backend; if the widget encodes it, {fix}"
    path = urlsplit(min(held_back, key=is_tracker)).path
    return f"did not reach the stand-in. A request with it to {path} was held back; if that is the bot's, {fix}"
