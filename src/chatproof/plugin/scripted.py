"""The `scripted_bot` fixture. A test that takes it must not pass unless its turns went by the script."""

from collections.abc import Callable, Generator, Iterator
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted.script import Failure, ScriptedBot
from chatproof.browser.scripted.stand_in import StandIn
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.plugin.failures import WrongReplyError
from chatproof.plugin.state import probe_of

STAND_IN = "_chatproof_stand_in"
SCRIPTED_TURNS = pytest.StashKey["ScriptedTurns"]()


class ScriptedTurns:
    """Takes the turns of a scripted test, and notes each way in which they depart from the script."""

    def __init__(self, stand_in: StandIn) -> None:
        self._stand_in = stand_in
        self._missed: list[str] = []
        self._turns: list[tuple[TurnResult, bool]] = []
        """Each with whether its scripted answer was a failure."""

    def turn(self, action: Callable[[str], Reply], text: str) -> TurnResult:
        """Takes a turn. The pacer has no part in it, as the bot gets no message."""
        stand_in, started_at = self._stand_in, now()
        asked_before, held_before = stand_in.questions, len(stand_in.held_back)
        script = list(stand_in.script)
        reply = action(text)
        played = script[: len(script) - len(stand_in.script)]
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
        turn = TurnResult(reply=reply, started_at=started_at)
        self._turns.append((turn, any(isinstance(last, Failure) or last.is_dropped for last in played[-1:])))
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


def is_scripted(item: pytest.Item) -> bool:
    return STAND_IN in getattr(item, "fixturenames", ())


@pytest.fixture
def scripted_bot(_chatproof_stand_in: StandIn) -> ScriptedBot:
    """Stands in for the bot's backend on `page`: call `reply`, `drop`, `fail` or `raw` once for each question."""
    return ScriptedBot(_chatproof_stand_in.script)


@pytest.fixture
def _chatproof_stand_in(request: pytest.FixtureRequest, page: Page, _chatproof_suite: Suite) -> Iterator[StandIn]:
    if probe_of(request.node):
        raise BrokenError("a probe asks the real bot; take `probe` or `scripted_bot` in a test, not both")
    if page.url != "about:blank" or not is_scripted(request.node):
        raise BrokenError(
            "scripted_bot must be there before the page is loaded; take it as an argument of the test, "
            "ahead of any fixture of your own that loads the page"
        )
    stand_in = StandIn(page, _chatproof_suite.settings.chat)
    turns = request.node.stash[SCRIPTED_TURNS] = ScriptedTurns(stand_in)
    yield stand_in
    del request.node.stash[SCRIPTED_TURNS]
    turns.forget_times()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    if not (scripted := item.stash.get(SCRIPTED_TURNS, None)):
        return (yield)
    try:
        yield
    except Exception as error:
        if (cause := scripted.fault()) and str(cause) != str(error):
            error.add_note(str(cause))
        raise
    return scripted.verify()


def _where_it_went(held_back: list[str]) -> str:
    fix = "set chat.http.url or chat.signalr.method"
    if not held_back:
        return f"did not reach the stand-in, and may have gone to the real backend; if the widget encodes it, {fix}"
    path = urlsplit(min(held_back, key=is_tracker)).path
    return f"did not reach the stand-in. A request with it to {path} was held back; if that is the bot's, {fix}"
