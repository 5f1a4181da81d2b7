"""One conversation from the first question to the graded turns."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from greenlet import GreenletExit
from playwright.sync_api import Playwright

from chatproof.browser.chat_page import with_late_text
from chatproof.browser.session.fibers import Cancelled, TimeLimit, in_thread
from chatproof.channel import Channel, Chat, Conversation
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.probe import Expectation, Probe, Turn
from chatproof.runner.backend_checks import BackendChecks, TurnObserver
from chatproof.runner.conventions import FOLLOW_UP, follow_up_in, needs_follow_up, new_marker
from chatproof.runner.pacing import Pacer
from chatproof.runner.slots import Chore, Place
from chatproof.runner.visit import Visit
from chatproof.validators.grader import Grader

T = TypeVar("T")


class Played(NamedTuple):
    attempt: Attempt
    was_turned_away: bool = False
    """By a 429."""
    has_asked: bool = False
    tells_of_the_site: bool = True


def time_limit(timeout_ms: int) -> TimeLimit:
    reason = f"the test took longer than {timeout_ms / 1000:g} s; raise `timeout` in the configuration if it needs to"
    return TimeLimit(timeout_ms / 1000, reason)


@dataclass(frozen=True)
class Player:
    playwright: Playwright
    channel: Channel
    grader: Grader
    pacer: Pacer
    backstage: BackendChecks
    timeout_ms: int
    is_watched: bool = False
    """In a video or a window, where a page that waits for its turn would show as a blank."""
    _visits: set[Visit] = field(default_factory=set)

    @contextmanager
    def prepared(self, name: str) -> Iterator[Callable[[], Conversation]]:
        """Gets a conversation ready ahead of its turn. What goes wrong before that counts against no probe."""
        stack, early = ExitStack(), None

        def conversation() -> Conversation:
            if early and not early.is_lost():
                return early
            stack.close()
            return stack.enter_context(self.channel.conversation(name))

        try:
            with _errors_into(Attempt()):
                early = None if self.is_watched else stack.enter_context(self.channel.conversation(name))
            yield conversation
        finally:
            with suppress(Exception):
                stack.close()

    def play(self, probe: Probe, prepared: Callable[[], Conversation], place: Place) -> Played:
        """Never raises: whatever goes wrong makes it broken."""
        attempt, started, visit = Attempt(), time.monotonic(), None
        witness = TurnObserver(self.backstage, new_marker(), has_an_effect=probe.has_an_effect)
        turns = [turn.with_marker(witness.marker) for turn in probe.conversation()]
        with _errors_into(attempt):
            effects = [turn.effect for turn in turns if turn.effect]
            if effects and (reason := self.aside(partial(witness.why_unverifiable, effects))):
                return Played(Attempt(error=reason), tells_of_the_site=False)
            self.pacer.await_calm()
            conversation = prepared()
            visit = self.visit(conversation.retry_after_s, conversation.may_be_turned_away)
            with _errors_into(attempt), visit, time_limit(self.timeout_ms) as limit:
                conversation.when_idle(place.end_chore)
                witness.connect(conversation.propagator)
                conversation.chat.open()
                place.begin(Chore.TYPING)
                self._talk(conversation.chat, visit, witness, limit, turns, attempt.turns)
            attempt.duration_s = round(time.monotonic() - started, 3)
            if any(turn.reply.outcome == "answered" for turn in attempt.turns):
                place.leave()  # else not before its verdict, which may be that the site is dead
            self._grade_turns(conversation.chat, turns, attempt.turns)
            self._look_backstage(attempt, turns, witness)
            attempt.warnings = conversation.warnings()
            place.begin(Chore.FINISHING)
            attempt.attachments = conversation.finish(passed=attempt.verdict == "passed")
        attempt.duration_s = attempt.duration_s or round(time.monotonic() - started, 3)
        witness.close()
        return Played(attempt, visit is not None and visit.was_turned_away, witness.has_asked)

    def visit(self, retry_after_s: Callable[[], float | None], may_be_turned_away: Callable[[], bool]) -> Visit:
        return Visit(self.pacer, self._visits, retry_after_s, may_be_turned_away, self.grader.chat.reply_timeout / 1000)

    def grade(
        self, reply: Reply, expectation: Expectation, follow_up: Reply | None, others: Sequence[Reply] = ()
    ) -> list[CheckResult]:
        return self.aside(partial(self.grader.grade, reply, expectation, follow_up, others))

    def aside(self, blocking: Callable[[], T]) -> T:
        return in_thread(self.playwright, blocking)

    def _talk(
        self,
        chat: Chat,
        visit: Visit,
        witness: TurnObserver,
        limit: TimeLimit,
        turns: list[Turn],
        results: list[TurnResult],
    ) -> None:
        """Stops at a turn without a finished reply, as its late text would be taken for the next one's."""
        for turn in turns:
            action = chat.choose if turn.choose else chat.ask
            results.append(result := witness.turn(partial(visit.turn, action, turn.prompt, limit.paused())))
            if turn.effect:
                with limit.paused():
                    result.checks += self.aside(partial(witness.check_effect, result, turn))
            if result.reply.outcome != "answered" and not needs_follow_up(result.reply, turn):
                return
        if results[-1].reply.outcome == "not_sent":
            results.append(witness.turn(partial(visit.turn, chat.ask, FOLLOW_UP, limit.paused())))

    def _grade_turns(self, chat: Chat, turns: Sequence[Turn], results: list[TurnResult]) -> None:
        """Grades again if text has come since a reply was read, or comes while it is graded."""

        def graded() -> list[list[CheckResult]]:
            return [
                self.grade(result.reply, turn, follow_up_in(results[index + 1 :]), [one.reply for one in results])
                for index, (turn, result) in enumerate(zip(turns, results, strict=False))
            ]

        checks, read = graded(), [one.reply for one in results]
        if (latest := with_late_text(chat, read)) != read:
            for result, reply in zip(results, latest, strict=True):
                result.reply = reply
            checks = graded()
        for result, own in zip(results, checks, strict=False):
            result.checks[:0] = own

    def _look_backstage(self, attempt: Attempt, turns: Sequence[Turn], witness: TurnObserver) -> None:
        for turn, result in zip(turns, attempt.turns, strict=False):
            if turn.needs_spans:
                result.checks += self.aside(partial(witness.check_trace, result, turn))
            if result.verdict == "failed" and not attempt.diagnosis:
                attempt.diagnosis = self.aside(partial(witness.explain, result, turn))


@contextmanager
def _errors_into(attempt: Attempt) -> Iterator[None]:
    try:
        yield
    except (Cancelled, KeyboardInterrupt, GreenletExit):
        raise
    except BaseException as error:  # pytest.fail() and sys.exit() in a hook raise no Exception
        attempt.error = str(error) if isinstance(error, BrokenError) else describe_crash(error)
