"""The `chat` fixture's conversation: it takes and grades the turns of a test written by hand, as a probe's are."""

import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import pytest
from pydantic import ValidationError

from chatproof.browser.session.fibers import TimeLimit
from chatproof.channel import Propagator
from chatproof.errors import BrokenError
from chatproof.loading.discovery import find_config
from chatproof.loading.sources import SourceReader
from chatproof.loading.validation import explain
from chatproof.model.fields import MARKER
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.plugin.failures import raise_unless_passed
from chatproof.plugin.hooks import Replay
from chatproof.plugin.scripted import SCRIPTED_TURNS
from chatproof.plugin.selection import UNMARKED_EFFECT, has_an_effect
from chatproof.plugin.state import STATE, probe_of
from chatproof.probe import Expectation
from chatproof.runner.admission import why_no_spans
from chatproof.runner.backend_checks import TurnObserver
from chatproof.runner.conventions import FOLLOW_UP, needs_follow_up, new_marker
from chatproof.runner.dialogue import Action, Dialogue, time_limit
from chatproof.runner.pacing import PacedTurns
from chatproof.runner.runner import Runner

T = TypeVar("T")

CHAT = pytest.StashKey["CheckedChat"]()
"""The conversation of a test's latest run."""
_TIME_LIMIT = pytest.StashKey[TimeLimit]()
# `blocked` and `unreadable` are missing, as nothing is known of such a turn.
_EXPECTABLE = ("answered", "not_sent", "empty", "no_reply", "unfinished", "error")
_GREW = (
    'more of the reply to "{}" came after the test had got it, so its assertions did not see all of it; '
    "raise chat.quietTime, or make it a probe, which is graded with its late text"
)


class CheckedChat:
    """One run of a test written by hand. `wrap` gives a page object the `ask`, `choose` and `check` that lead here."""

    def __init__(self, item: pytest.Item, runner: Runner, paced: PacedTurns) -> None:
        self._item, self.runner, self.paced = item, runner, paced
        self._replay: Replay | None = item.config.hook.pytest_chatproof_replay()
        self.marker = self._replay.marker if self._replay else new_marker()
        checks = runner.player.backend_checks
        if self._replay:
            checks = replace(checks, spans=None, is_played_back=True)
        self.observer = TurnObserver(checks, self.marker, has_an_effect=has_an_effect(item))
        self.dialogue = Dialogue(runner.player, paced, self.observer, Attempt())
        self.dialogue.off_the_clock = self._off_the_clock
        self._page_object: object = None

    def wrap(self, page_class: type[T], before_check: Callable[[Expectation], None] = lambda _: None) -> type[T]:
        """Returns the class of the fixture's value."""
        conversation = self

        class Wrapped(page_class):  # type: ignore[valid-type, misc]
            def ask(self, question: str) -> Reply:
                __tracebackhide__ = True
                return conversation._take_turn(self, super().ask, question)

            def choose(self, label: str) -> Reply:
                __tracebackhide__ = True
                return conversation._take_turn(self, super().choose, label)

            def check(self, reply: Reply, *, outcome: str | Sequence[str] | None = None, **probe_keys: Any) -> None:
                """Grade the reply as a probe with these keys would, and fail the test unless it passes.

                Give `outcome` alone where the test is about a turn that is not answered, such as an `error`.
                """
                __tracebackhide__ = True
                if outcome is not None:
                    if not conversation._check_outcome(reply, _outcomes(outcome, probe_keys)):
                        return
                    probe_keys = {"expect": "not_sent"} if reply.outcome == "not_sent" else {}
                caller = Path(inspect.stack(0)[1].filename).absolute()
                expectation = read_expectation(probe_keys, caller.parent).with_marker(conversation.marker)
                before_check(expectation)
                conversation._check(self.ask, reply, expectation)

        Wrapped.__name__ = page_class.__name__
        return Wrapped

    def verify(self) -> None:
        """Runs when the test's body has passed, and fails it for what its assertions cannot have seen."""
        __tracebackhide__ = True
        self._grade()
        if grown := self.dialogue.grown_turns:
            raise_unless_passed(Attempt(turns=grown))
            raise BrokenError(_GREW.format(grown[0].reply.question[:80]))
        if scripted := self._item.stash.get(SCRIPTED_TURNS, None):
            scripted.verify()
        # `assert "secret" not in reply.text` also holds for a reply that never came.
        for turn in self.dialogue.attempt.turns:
            is_blank_held_back = turn.reply.outcome == "not_sent" and not turn.reply.question.strip()
            is_expected = turn.checks or is_blank_held_back or (scripted and scripted.was_made_to_fail(turn))
            if turn.reply.outcome != "answered" and not is_expected:
                self._fail_as_unanswered(turn)

    def _take_turn(self, page_object: object, action: Action, text: str) -> Reply:
        __tracebackhide__ = True
        self._page_object = page_object
        text, scripted = text.replace(MARKER, self.marker), self._item.stash.get(SCRIPTED_TURNS, None)
        turn = self.dialogue.add(scripted.turn(action, text)) if scripted else self._ask_the_bot(action, text)
        if scripted and (fault := scripted.fault()):
            raise fault
        if turn.reply.outcome not in _EXPECTABLE:  # no assertion on it would mean anything
            self._fail_as_unanswered(turn)
        return turn.reply

    def _ask_the_bot(self, action: Action, text: str) -> TurnResult:
        __tracebackhide__ = True
        replay = self._replay
        return self.dialogue.take_turn((lambda text: replay.change(action(text))) if replay else action, text)

    def _check(self, ask: Action, reply: Reply, expectation: Expectation) -> None:
        __tracebackhide__ = True
        if reason := why_no_spans(expectation, self.runner.player.backend_checks.suite):
            pytest.skip(reason)
        if expectation.effect and not has_an_effect(self._item):
            raise BrokenError(UNMARKED_EFFECT)
        turn = self.dialogue.turn_of(reply)
        if needs_follow_up(reply, expectation) and self.dialogue.attempt.turns[-1].reply.outcome == "not_sent":
            ask(FOLLOW_UP)
        expected = self.dialogue.expect(turn, expectation)
        self._grade()
        raise_unless_passed(Attempt(turns=[TurnResult(reply=turn.reply, checks=expected.checks)]))

    def _check_outcome(self, reply: Reply, wanted: Sequence[str]) -> bool:
        """Fails unless the turn ended as wanted. Returns whether it must still be graded, as any such turn is."""
        __tracebackhide__ = True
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
        __tracebackhide__ = True
        expected = self.dialogue.expect(turn, Expectation())
        self._grade()
        if turn.reply.outcome in _EXPECTABLE:
            fix = f'chat.check(reply, outcome="{turn.reply.outcome}")'
            expected.checks[0].reason += f". If the test is about that, say so with {fix}"
        raise_unless_passed(Attempt(turns=[turn]))

    def _grade(self) -> None:
        is_the_bots = not (self._replay or SCRIPTED_TURNS in self._item.stash)
        self.dialogue.grade(self._page_object if is_the_bots else None)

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
    __tracebackhide__ = True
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
    __tracebackhide__ = True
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
    __tracebackhide__ = True
    yield
    if conversation := item.stash.get(CHAT, None):
        conversation.verify()


def _outcomes(given: object, probe_keys: dict[str, Any]) -> list[str]:
    __tracebackhide__ = True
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
