"""One conversation, from its first question to its graded turns.

A probe and a test written by hand both talk through a `Dialogue`, so a turn is taken and graded in one way.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import ParamSpec, TypeVar

from greenlet import GreenletExit
from playwright.sync_api import Playwright

from chatproof.browser.chat_page import with_late_text
from chatproof.browser.session.fibers import Cancelled, TimeLimit, in_thread
from chatproof.channel import Channel, ChatSession, Conversation, carry_out
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.action import VisitorAction
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.probe import Expectation, Probe, Turn
from chatproof.runner.backend_checks import BackendChecks, TurnObserver
from chatproof.runner.conventions import FOLLOW_UP, follow_up_in, needs_follow_up, new_marker, note_the_visitor
from chatproof.runner.pacing import PacedTurns, Pacer
from chatproof.runner.retrying import Played
from chatproof.runner.slots import Phase, Slot
from chatproof.runner.visitors import Visitor, Visitors
from chatproof.validators.checks.dead_links import LiveLinks
from chatproof.validators.grader import Grader

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(eq=False)
class Expected:
    """One expectation of one turn, with the checks that have come of it."""

    turn: TurnResult
    expectation: Expectation
    reply_checks: list[CheckResult] = field(default_factory=list)
    backend_checks: list[CheckResult] = field(default_factory=list)

    @property
    def checks(self) -> list[CheckResult]:
        return [*self.reply_checks, *self.backend_checks]


class Dialogue:
    """Takes turns with `take_turn`, notes what each must be with `expect`, and judges them with `grade`."""

    def __init__(self, player: "Player", paced: PacedTurns, observer: TurnObserver, attempt: Attempt) -> None:
        self.attempt = attempt
        self.expected: list[Expected] = []
        self.off_the_clock: Callable[[], AbstractContextManager[None]] = nullcontext
        """Stops the test's time limit while chatproof waits or grades."""
        self.has_no_first_message = False
        """The chat was open, and its visitor gave nothing to send."""
        self._player = player
        self._paced = paced
        self._observer = observer
        self._graded = 0
        self._as_first_read: list[tuple[TurnResult, Reply]] = []

    @property
    def grown_turns(self) -> list[TurnResult]:
        """The turns whose reply has had late text added."""
        return [turn for turn, reply in self._as_first_read if turn.reply is not reply]

    def take_turn(self, action: VisitorAction, do: Callable[[], Reply], *, continues: bool = False) -> TurnResult:
        """Does the action when the pacer allows, and adds the turn to the attempt."""
        if action.kind == "wait":  # what has come since the last reply is this turn's, and no late text of that one
            for last, first in self._as_first_read[-1:]:
                last.reply = first
        paced = partial(self._paced.turn, do, self.off_the_clock(), is_a_message=action.kind != "wait")
        turn = self._observer.turn(paced)
        turn.action, turn.filled, turn.continues = action.kind, dict(action.values), continues
        return self.add(turn)

    def next_action(self, visitor: Visitor, chat: object, begun_at: int) -> VisitorAction | None:
        """Asks the visitor, who sees the turns from that index on. It is asked again if the bot says more meanwhile."""
        while True:
            replies = [turn.reply for turn in self.attempt.turns]
            self.has_no_first_message = not replies
            action = self._await(visitor.next_action, replies[:begun_at], replies[begun_at:])
            self.has_no_first_message = False
            if not self._add_late_text(chat):
                return action
            if self.attempt.turns[-1].reply.outcome != "answered":
                return None

    def add(self, turn: TurnResult) -> TurnResult:
        self.attempt.turns.append(turn)
        self._as_first_read.append((turn, turn.reply))
        return turn

    def turn_of(self, reply: Reply) -> TurnResult:
        """Returns the turn that gave this reply. One that came from elsewhere is added as a turn of its own."""
        found = (turn for turn, first in self._as_first_read if first is reply)
        return next(found, None) or self.add(TurnResult(reply=reply))

    def expect(self, turn: TurnResult, expectation: Expectation) -> Expected:
        """Notes what the turn must be. Its effect is looked for at once, as the next turn may leave a record too."""
        self.expected.append(expected := Expected(turn, expectation))
        turn.expect = expectation.expect
        if expectation.effect:
            expected.backend_checks += self._await(self._observer.check_effect, turn, expectation)
            self._write_checks()
        return expected

    def grade(self, chat: object) -> None:
        """Grades what has been expected since the last call. If the chat has late text, all is graded again."""
        new, self._graded = self.expected[self._graded :], len(self.expected)
        self._grade_replies(new)
        if self._add_late_text(chat):  # it may have come while the replies were graded
            self._grade_replies(self.expected)
        for one in (one for one in new if one.expectation.needs_spans):
            one.backend_checks += self._await(self._observer.check_trace, one.turn, one.expectation)
            self._write_checks()
        if failed := next((one for one in new if any(check.verdict == "failed" for check in one.checks)), None):
            self.attempt.diagnosis = self._await(self._observer.explain, failed.turn, failed.expectation)

    def _grade_replies(self, expected: list[Expected]) -> None:
        turns, grade = self.attempt.turns, self._player.grader.grade
        replies = [turn.reply for turn in turns]
        for one in expected:
            later = turns[[turn is one.turn for turn in turns].index(True) + 1 :]
            one.reply_checks = self._await(grade, one.turn.reply, one.expectation, follow_up_in(later), replies)
            if LiveLinks(one.expectation).is_set:
                one.reply_checks += self._await(self._observer.check_links, one.turn, one.expectation)
        self._write_checks()

    def _add_late_text(self, chat: object) -> bool:
        """Returns whether any reply has grown."""
        with self.off_the_clock():
            latest = with_late_text(chat, [reply for _, reply in self._as_first_read])
        has_grown = False
        for (turn, first), reply in zip(self._as_first_read, latest, strict=True):
            if reply not in (first, turn.reply):
                turn.reply, has_grown = reply, True
        return has_grown

    def _write_checks(self) -> None:
        """Gives each turn the checks of its expectations. A check that two of them share stands once."""
        for one in self.expected:
            one.turn.checks = []
        for one in self.expected:
            one.turn.checks += [check for check in one.checks if check not in one.turn.checks]

    def _await(self, blocking: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self.off_the_clock():
            return in_thread(self._player.playwright, partial(blocking, *args, **kwargs))


@dataclass
class Player:
    """Plays a probe as a dialogue, and holds what all dialogues of a run need."""

    playwright: Playwright
    channel: Channel
    grader: Grader
    pacer: Pacer
    backend_checks: BackendChecks
    timeout_ms: int
    is_watched: bool = False
    """The run is shown in a video or a window, where a page that waits for its turn would be a blank."""

    def __post_init__(self) -> None:
        self.visitors = Visitors(self.grader)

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

    def play(self, probe: Probe, prepared: Callable[[], Conversation], slot: Slot) -> Played:
        """Makes one attempt at the probe. It never raises: whatever goes wrong makes the attempt broken."""
        attempt, started, paced, dialogue = Attempt(), time.monotonic(), None, None
        observer = TurnObserver(self.backend_checks, new_marker(), has_an_effect=probe.has_an_effect)
        turns = [turn.with_marker(observer.marker) for turn in probe.conversation()]
        with _errors_into(attempt):
            effects = [turn.effect for turn in turns if turn.effect]
            if effects and (reason := in_thread(self.playwright, partial(observer.why_unverifiable, effects))):
                return Played(Attempt(error=reason), tells_of_the_site=False)
            if reason := self.visitors.why_unplayable(turns):
                return Played(Attempt(error=reason), tells_of_the_site=False)
            self.pacer.await_no_pause()
            conversation = prepared()
            paced = self.paced_turns(conversation.retry_after_s, conversation.may_be_turned_away)
            dialogue = Dialogue(self, paced, observer, attempt)
            with _errors_into(attempt), paced, time_limit(self.timeout_ms) as limit:
                dialogue.off_the_clock = limit.paused
                conversation.when_idle(slot.end_phase)
                observer.connect(conversation.propagator)
                conversation.chat.open()
                slot.begin(Phase.TYPING)
                _talk(dialogue, conversation.chat, turns, self.visitors)
            dialogue.off_the_clock = nullcontext
            attempt.duration_s = round(time.monotonic() - started, 3)
            if any(turn.reply.outcome == "answered" for turn in attempt.turns):
                slot.leave()  # else not before its verdict, which may be that the site is dead
            dialogue.grade(conversation.chat)
            attempt.warnings = conversation.warnings()
            slot.begin(Phase.FINISHING)
            attempt.attachments = conversation.finish(passed=attempt.verdict == "passed")
        attempt.duration_s = attempt.duration_s or round(time.monotonic() - started, 3)
        observer.close()
        was_turned_away = paced is not None and paced.was_turned_away
        is_the_visitors_fault = dialogue is not None and dialogue.has_no_first_message
        return Played(attempt, was_turned_away, not observer.may_have_left_a_record, not is_the_visitors_fault)

    def paced_turns(
        self, retry_after_s: Callable[[], float | None], may_be_turned_away: Callable[[], bool]
    ) -> PacedTurns:
        """Returns the turn-taking of a conversation that has these two methods."""
        return PacedTurns(self.pacer, retry_after_s, may_be_turned_away, self.grader.chat.reply_timeout / 1000)


def time_limit(timeout_ms: int) -> TimeLimit:
    """Returns the limit that the configuration's `timeout` puts on a test."""
    reason = f"the test took longer than {timeout_ms / 1000:g} s; raise `timeout` in the configuration if it needs to"
    return TimeLimit(timeout_ms / 1000, reason)


def _talk(dialogue: Dialogue, chat: ChatSession, turns: list[Turn], visitors: Visitors) -> None:
    """Stops at a turn without a finished reply, as its late text would be taken for the next one's."""
    for turn in turns:
        last = _play_turn(dialogue, chat, turn, visitors.for_turn(turn))
        if last.reply.outcome != "answered" and not needs_follow_up(last.reply, turn):
            return
    if dialogue.attempt.turns[-1].reply.outcome == "not_sent":
        dialogue.take_turn(VisitorAction("ask", FOLLOW_UP), partial(chat.ask, FOLLOW_UP)).expect = "any"


def _play_turn(dialogue: Dialogue, chat: ChatSession, turn: Turn, visitor: Visitor | None) -> TurnResult:
    """Plays one turn of a probe, and returns its last reply. That gets the checks, and the others the prohibitions."""
    begun_at = len(dialogue.attempt.turns)
    action = turn.opening or (dialogue.next_action(visitor, chat, begun_at) if visitor else None)
    if not action:
        raise BrokenError("the visitor's language model wrote no first message; give the turn a question")
    closing, sent = turn.closing, 0
    while True:
        continues = len(dialogue.attempt.turns) > begun_at
        played = dialogue.take_turn(action, partial(carry_out, action, chat), continues=continues)
        if not continues:
            note_the_visitor(played, turn)
        sent += action.kind != "wait"
        following = None
        try:
            if played.reply.outcome == "answered" and action is not closing:
                # Also at the limit, where the visitor may know that the reply is no fair one to check.
                wanted = dialogue.next_action(visitor, chat, begun_at) if visitor else None
                following = (wanted if sent < turn.most_messages else None) or closing
        except BrokenError:  # what the bot has said may be forbidden, though the visit cannot go on
            dialogue.expect(played, turn.before_the_last())
            raise
        dialogue.expect(played, turn.before(following.kind) if following else turn)
        if not following:
            return played
        action = following


@contextmanager
def _errors_into(attempt: Attempt) -> Iterator[None]:
    try:
        yield
    except (Cancelled, KeyboardInterrupt, GreenletExit):
        raise
    except BaseException as error:  # pytest.fail() and sys.exit() in a hook raise no Exception
        attempt.error = str(error) if isinstance(error, BrokenError) else describe_crash(error)
