"""The `chat` fixture's page object: the suite's own, which also keeps a transcript and has check()."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pytest
from pydantic import ValidationError

from chatproof.browser.chat_page import with_late_text
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.loading.discovery import find_config
from chatproof.loading.problems import explain
from chatproof.loading.sources import Sources
from chatproof.model.effect import EFFECT
from chatproof.model.placeholders import MARKER
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.plugin.failures import raise_unless_passed
from chatproof.plugin.state import Record
from chatproof.plugin.tracked_reply import LentReply, being_checked, checks_passed, was_examined, was_read
from chatproof.probe import Expectation
from chatproof.runner.admission import why_no_effect, why_no_spans
from chatproof.runner.backend_checks import TurnObserver
from chatproof.runner.conventions import FOLLOW_UP, needs_follow_up
from chatproof.runner.dialogue import Player
from chatproof.runner.visit import Visit

T = TypeVar("T")

_READ_TOO_EARLY = (
    'more of the reply to "{}" came after the test had read its text, so the assertions did not see all of it; '
    "raise chat.quietTime, or use chat.check(), which grades late text too"
)


def checked(
    page_class: type[T],
    player: Player,
    visit: Visit,
    witness: TurnObserver,
    test: Record,
    before_check: Callable[[Expectation], None] = lambda _: None,
) -> type[T]:
    attempt = test.attempt = Attempt()
    marker, lent = test.marker, test.lent
    lent.clear()
    chats: list[object] = []
    as_read: list[Reply] = []
    completed: dict[int, Reply] = {}  # by the id of the reply that the test holds

    def off_the_clock() -> AbstractContextManager[None]:
        return test.time_limit.paused() if test.time_limit else nullcontext()

    def fail_unless_answered(turn: TurnResult) -> None:
        __tracebackhide__ = True
        turn.checks = player.grade(turn.reply, Expectation(), None)
        raise_unless_passed(Attempt(turns=[turn]))

    def add_late_text() -> None:
        if test.swap or test.scripted:  # the record differs from what was read
            return
        with off_the_clock():
            latest = with_late_text(chats[-1] if chats else None, as_read)
        for (reply, turn), whole in zip(lent, latest, strict=True):
            if whole != turn.reply:
                turn.reply = completed[id(reply)] = whole

    def grade_late_text() -> None:
        """The checks that a reply has passed are made again. An assertion on its text cannot be."""
        __tracebackhide__ = True
        add_late_text()
        for reply, turn in [(reply, turn) for reply, turn in lent if id(reply) in completed]:
            checks = [one for passed in checks_passed(reply) for one in player.grade(turn.reply, passed, None)]
            redone = {check.name for check in checks}
            turn.checks = [*checks, *(check for check in turn.checks if check.name not in redone)]
            raise_unless_passed(Attempt(turns=[TurnResult(reply=turn.reply, checks=checks)]))
            if was_read(reply):
                raise BrokenError(_READ_TOO_EARLY.format(reply.question[:80]))

    def take_turn(action: Callable[[str], Reply], text: str) -> Reply:
        __tracebackhide__ = True
        text, scripted = text.replace(MARKER, marker), test.scripted
        turn = (
            scripted.turn(action, text)
            if scripted
            else witness.turn(partial(visit.turn, action, text, off_the_clock()))
        )
        attempt.turns.append(turn)
        if test.swap:
            turn.reply = test.swap(turn.reply)
        reply = LentReply(**dict(turn.reply))
        if scripted:
            turn.reply = scripted.for_the_record(turn.reply)
            if fault := scripted.fault():
                raise fault
        if turn.reply.outcome in ("blocked", "unreadable"):  # no assertion on it would mean anything
            fail_unless_answered(turn)
        lent.append((reply, turn))
        as_read.append(turn.reply)
        return reply

    def fail_unless_passed(ask: Callable[[str], Reply], reply: Reply, expectation: Expectation) -> None:
        __tracebackhide__ = True
        follow_up = ask(FOLLOW_UP) if needs_follow_up(reply, expectation) else None
        if not (turn := next((turn for one, turn in lent if one is reply), None)):
            attempt.turns.append(turn := TurnResult(reply=reply))
        add_late_text()
        with off_the_clock():
            whole = completed.get(id(reply), reply)
            checks = player.grade(whole, expectation, follow_up, [one.reply for one in attempt.turns])
            if not test.is_in_a_trial:  # its reply may be played back, with no backend behind it
                checks += player.aside(partial(witness.check_trace, turn, expectation))
                checks += player.aside(partial(witness.check_effect, turn, expectation))
            turn.checks += [check for check in checks if check not in turn.checks]
            if any(check.verdict == "failed" for check in checks):
                attempt.diagnosis = player.aside(partial(witness.explain, turn, expectation))
        raise_unless_passed(Attempt(turns=[TurnResult(reply=reply, checks=checks)]))

    def verify() -> None:
        """`assert "secret" not in reply.text` also holds for a reply that never came."""
        __tracebackhide__ = True
        grade_late_text()
        for reply, turn in lent:
            is_expected = turn.reply.outcome == "not_sent" and not turn.reply.question.strip()
            if turn.reply.outcome != "answered" and not (turn.checks or was_examined(reply) or is_expected):
                fail_unless_answered(turn)

    test.verify_chat = verify

    class CheckedChat(page_class):  # type: ignore[valid-type, misc]
        def ask(self, question: str) -> Reply:
            __tracebackhide__ = True
            chats[:] = [self]
            return take_turn(super().ask, question)

        def choose(self, label: str) -> Reply:
            __tracebackhide__ = True
            chats[:] = [self]
            return take_turn(super().choose, label)

        def check(self, reply: Reply, **probe_keys: Any) -> None:
            """Grade the reply as a probe with these keys would, and fail the test unless it passes."""
            __tracebackhide__ = True
            caller = Path(sys._getframe(1).f_code.co_filename).absolute()
            expectation = _expectation(probe_keys, caller.parent).with_marker(marker)
            before_check(expectation)
            _admit(expectation, test, player.backstage.suite)
            with being_checked(reply, expectation, sys._getframe(1)):
                fail_unless_passed(self.ask, reply, expectation)

    CheckedChat.__name__ = page_class.__name__
    return CheckedChat


def _admit(expectation: Expectation, test: Record, suite: Suite) -> None:
    __tracebackhide__ = True
    if reason := why_no_spans(expectation, suite):
        pytest.skip(reason)
    test.is_attack |= expectation.attack
    test.has_an_effect |= expectation.effect is not None
    if expectation.effect and (reason := why_no_effect([expectation.effect], suite)):
        raise BrokenError(f"{reason}. A test that is marked `{EFFECT}` is skipped there before it sends anything")


def _expectation(probe_keys: dict[str, Any], folder: Path) -> Expectation:
    __tracebackhide__ = True
    config = find_config(folder) or find_config(Path.cwd())
    sources = Sources(config.parent if config else Path.cwd())
    try:
        expectation, problems = sources.fill(Expectation.model_validate(probe_keys), folder)
    except ValidationError as error:
        problems = list(explain(error, Expectation))
    if problems:
        raise BrokenError("\n".join(f"chat.check(): {text}" for _, text in problems))
    return expectation
