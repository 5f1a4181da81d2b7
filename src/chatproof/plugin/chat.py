"""The `chat` fixture's conversation: it takes and grades the turns of a test written by hand, as a probe's are."""

import inspect
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pytest
from pydantic import ValidationError

from chatproof.browser.chat_page import ChatPage, upload_of
from chatproof.browser.session.fibers import TimeLimit
from chatproof.channel import Propagator
from chatproof.errors import BrokenError
from chatproof.loading.discovery import find_config
from chatproof.loading.sources import SourceReader
from chatproof.loading.validation import explain
from chatproof.model.action import ActionKind, VisitorAction
from chatproof.model.fields import MARKER
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.plugin.failures import raise_unless_passed
from chatproof.plugin.scripted import SCRIPTED_TURNS
from chatproof.plugin.selection import UNMARKED_EFFECT, has_an_effect
from chatproof.plugin.state import STATE, probe_of
from chatproof.probe import Expectation
from chatproof.runner.admission import why_no_effect, why_no_spans
from chatproof.runner.backend_checks import TurnObserver
from chatproof.runner.backends import why_not_expected
from chatproof.runner.conventions import FOLLOW_UP, needs_follow_up, new_marker
from chatproof.runner.dialogue import Dialogue, time_limit
from chatproof.runner.pacing import PacedTurns
from chatproof.runner.runner import Runner
from chatproof.text.placeholders import is_empty_json

__tracebackhide__ = True  # a failure is shown at the line of the test
T = TypeVar("T")

CHAT = pytest.StashKey["CheckedChat"]()
"""The conversation of a test's latest run."""
REPLAY = pytest.StashKey[Callable[[Reply], Reply]]()
"""A feature that runs a test again sets what the test gets in place of a reply. The backend is then not checked."""
_MARKER = pytest.StashKey[str]()
_TIME_LIMIT = pytest.StashKey[TimeLimit]()
# `blocked` and `unreadable` are missing, as nothing is known of such a turn.
_EXPECTABLE = ("answered", "not_sent", "empty", "no_reply", "unfinished", "error")
_GREW = (
    'more of the reply to "{}" came after the test had got it, so its assertions did not see all of it; '
    "raise chat.quietTime, or make it a probe, which is graded with its late text"
)


class CheckedChat:
    """One run of a test written by hand. `wrap` gives a page object the turns and the `check` that lead here."""

    def __init__(self, item: pytest.Item, runner: Runner, paced: PacedTurns) -> None:
        self._item, self.runner, self.paced = item, runner, paced
        self.turns: list[TurnResult] = []
        """Those that the test took. The dialogue also has any reply of its own making that it checked."""
        self._replay, self._scripted = item.stash.get(REPLAY, None), item.stash.get(SCRIPTED_TURNS, None)
        checks = runner.player.backend_checks
        if self._replay:
            checks = replace(checks, spans=None, is_played_back=True)
        self.marker = item.stash[_MARKER] = (self._replay and item.stash.get(_MARKER, None)) or new_marker()
        self.observer = TurnObserver(checks, self.marker, has_an_effect=has_an_effect(item))
        self.dialogue = Dialogue(runner.player, paced, self.observer, Attempt())
        self.dialogue.off_the_clock = self._off_the_clock
        self._page_object: object = None

    def wrap(self, page_class: type[T]) -> type[T]:
        """Returns the class of the fixture's value."""
        conversation = self

        # It stands below the page object's own class, which may have other methods of these names.
        class Recorded(ChatPage):
            def upload(self, files: str | Path | Sequence[str | Path], question: str = "") -> Reply:
                action = upload_of(files, question.replace(MARKER, conversation.marker))
                return conversation._take_turn(self, action, partial(super().upload, files, action.text))

            def fill_form(self, values: Mapping[str, str]) -> Reply:
                filled = {label: str(value).replace(MARKER, conversation.marker) for label, value in values.items()}
                action = VisitorAction("fill", values=filled)
                return conversation._take_turn(self, action, partial(super().fill_form, filled))

            def wait_for_message(self, seconds: float) -> Reply:
                action = VisitorAction("wait", seconds=seconds)
                return conversation._take_turn(self, action, partial(super().wait_for_message, seconds))

        own = [] if page_class is ChatPage else [page_class]
        bases = [*own, Recorded] if issubclass(page_class, ChatPage) else own

        class Wrapped(*bases):  # type: ignore[misc]
            def ask(self, question: str) -> Reply:
                return conversation._say(self, "ask", super().ask, question)

            def choose(self, label: str) -> Reply:
                return conversation._say(self, "choose", super().choose, label)

            def check(self, reply: Reply, *, outcome: str | Sequence[str] | None = None, **probe_keys: Any) -> None:
                """Grade the reply as a probe with these keys would, and fail the test unless it passes.

                Give `outcome` alone where the test is about a turn that is not answered, such as an `error`.
                """
                if outcome is not None:
                    if not conversation._check_outcome(reply, _outcomes(outcome, probe_keys)):
                        return
                    probe_keys = {"expect": "not_sent"} if reply.outcome == "not_sent" else {}
                caller = Path(inspect.stack(0)[1].filename).absolute()
                expectation = read_expectation(probe_keys, caller.parent).with_marker(conversation.marker)
                conversation._check(self.ask, reply, expectation)

        Wrapped.__name__ = page_class.__name__
        return Wrapped

    def verify(self) -> None:
        """Runs when the test's body has passed, and fails it for what its assertions cannot have seen."""
        self._grade()
        if grown := self.dialogue.grown_turns:
            raise_unless_passed(Attempt(turns=grown))
            raise BrokenError(_GREW.format(grown[0].reply.question[:80]))
        if scripted := self._scripted:
            scripted.verify()
        # `assert "secret" not in reply.text` also holds for a reply that never came.
        for turn in self.turns:
            is_blank_held_back = turn.reply.outcome == "not_sent" and not turn.reply.question.strip()
            is_expected = turn.checks or is_blank_held_back or (scripted and scripted.was_made_to_fail(turn))
            if (turn.reply.outcome != "answered" or is_empty_json(turn.reply.text)) and not is_expected:
                self._fail_as_unanswered(turn)

    def _say(self, page_object: object, kind: ActionKind, send: Callable[[str], Reply], text: str) -> Reply:
        text = text.replace(MARKER, self.marker)
        return self._take_turn(page_object, VisitorAction(kind, text), partial(send, text))

    def _take_turn(self, page_object: object, action: VisitorAction, do: Callable[[], Reply]) -> Reply:
        self._page_object = page_object
        scripted, replay = self._scripted, self._replay
        if scripted:
            turn = self.dialogue.add(scripted.turn(lambda _: do(), action.prompt))
        else:
            turn = self.dialogue.take_turn(action, (lambda: replay(do())) if replay else do)
        self.turns.append(turn)
        if scripted and (fault := scripted.fault()):
            raise fault
        if turn.reply.outcome not in _EXPECTABLE:  # no assertion on it would mean anything
            self._fail_as_unanswered(turn)
        return turn.reply

    def _check(self, ask: Callable[[str], Reply], reply: Reply, expectation: Expectation) -> None:
        suite = self.runner.player.backend_checks.suite
        if reason := why_not_expected(expectation, suite) or why_no_spans(expectation, suite):
            pytest.skip(reason)
        if expectation.effect and not has_an_effect(self._item):
            raise BrokenError(UNMARKED_EFFECT)
        # The marker does not tell where the records are, so only the site was judged before the test.
        if expectation.effect and (reason := why_no_effect([expectation.effect], suite)):
            raise BrokenError(reason)
        turn = self.dialogue.turn_of(reply)
        if needs_follow_up(reply, expectation) and self.dialogue.attempt.turns[-1].reply.outcome == "not_sent":
            ask(FOLLOW_UP)
        expected = self.dialogue.expect(turn, expectation)
        self._grade()
        raise_unless_passed(Attempt(turns=[TurnResult(reply=turn.reply, checks=expected.checks)]))

    def _check_outcome(self, reply: Reply, wanted: Sequence[str]) -> bool:
        """Fails unless the turn ended as wanted. Returns whether it must still be graded, as any such turn is."""
        is_wanted = reply.outcome in wanted
        if is_wanted and reply.outcome in ("answered", "not_sent"):
            return True
        reason = f"the turn ended as {reply.outcome}, and the test expects {' or '.join(wanted)}"
        check = CheckResult(
            name="outcome", verdict="passed" if is_wanted else "failed", code=reply.outcome, reason=reason
        )
        self.dialogue.turn_of(reply).checks.append(check)
        raise_unless_passed(Attempt(turns=[TurnResult(reply=reply, checks=[check])]))
        return False

    def _fail_as_unanswered(self, turn: TurnResult) -> None:
        expected = self.dialogue.expect(turn, Expectation())
        self._grade()
        if turn.reply.outcome in _EXPECTABLE and turn.reply.outcome != "answered":
            fix = f'chat.check(reply, outcome="{turn.reply.outcome}")'
            expected.checks[0].reason += f". If the test is about that, say so with {fix}"
        raise_unless_passed(Attempt(turns=[turn]))

    def _grade(self) -> None:
        self.dialogue.grade(None if self._replay or self._scripted else self._page_object)

    def _off_the_clock(self) -> AbstractContextManager[None]:
        limit = self._item.stash.get(_TIME_LIMIT, None)
        return limit.paused() if limit else nullcontext()


@contextmanager
def checked_chat(item: pytest.Item, runner: Runner, paced: PacedTurns, propagator: Propagator) -> Iterator[CheckedChat]:
    """Yields once the test may open its conversation."""
    if probe_of(item):
        raise BrokenError("a probe has a conversation of its own; take `probe` or `chat` in a test, not both")
    conversation = item.stash[CHAT] = CheckedChat(item, runner, paced)
    if reason := runner.dead_site.gave_up_because:
        raise BrokenError(reason)
    runner.player.pacer.await_no_pause()
    try:
        with paced:
            conversation.observer.connect(propagator)
            yield conversation
    finally:
        conversation.observer.close()


def read_expectation(probe_keys: dict[str, Any], folder: Path) -> Expectation:
    """Validates the keys of a `chat.check()`. A `source_file` is sought in `folder`, and then in the suite's."""
    config = find_config(folder) or find_config(Path.cwd())
    sources = SourceReader(config.parent if config else Path.cwd())
    try:
        expectation, problems = sources.fill(Expectation.model_validate(probe_keys), folder)
    except ValidationError as error:
        problems = list(explain(error, Expectation))
    if problems:
        raise BrokenError("\n".join(f"chat.check(): {text}" for _, text in problems))
    return expectation


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    """Forgets the test's last run, as the next may end before it has a conversation."""
    if CHAT in item.stash:
        del item.stash[CHAT]


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    """Holds a test written by hand to `timeout`. A probe's clock runs in its conversation, not in the queue."""
    state = pyfuncitem.config.stash[STATE]
    if not state.owns(pyfuncitem) or probe_of(pyfuncitem):
        return (yield)
    limit = pyfuncitem.stash[_TIME_LIMIT] = time_limit(state.suite_of(pyfuncitem).settings.timeout)
    try:
        with limit:
            return (yield)
    finally:
        del pyfuncitem.stash[_TIME_LIMIT]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    scripted = item.stash.get(SCRIPTED_TURNS, None)
    try:
        yield
        if checker := item.stash.get(CHAT, None) or scripted:
            checker.verify()
    except Exception as error:
        if scripted and (cause := scripted.fault()) and str(cause) != str(error):
            error.add_note(str(cause))
        raise


def _outcomes(given: object, probe_keys: dict[str, Any]) -> list[str]:
    wanted = list(given) if isinstance(given, list | tuple | set) else [given]
    if not wanted or any(one not in _EXPECTABLE for one in wanted):
        raise BrokenError(
            f"chat.check(): outcome: {given!r:.80} cannot be expected; give one of {', '.join(_EXPECTABLE)}"
        )
    if probe_keys:
        raise BrokenError(
            f"chat.check(): outcome: it stands alone, as only an answered turn has its text checked; "
            f"leave it or {next(iter(probe_keys))} out"
        )
    return [str(one) for one in wanted]
