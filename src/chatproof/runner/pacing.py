"""Keep to the site's limits: space the messages out, stop at the cap, and pause when the site asks for it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Self

from chatproof.errors import BrokenError
from chatproof.host_rules import is_loopback
from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.model.run import Shard
from chatproof.model.settings import Chat
from chatproof.runner.shared_state import Counters, SharedState
from chatproof.system.stalls import STALLS

_REMOTE_CAP = 500
_LONGEST_PAUSE_S = 300
MOST_PAUSES_IN_A_ROW = 4
# Typing and sending take a varying moment, which must not squeeze one more message into the site's minute.
_MINUTE_S = 62
_FIRST_GAP_S, _WIDEST_GAP_S = 0.5, 30
_RECOVERY = 0.98
_UNTOLD_PAUSE_S = 2
_LOOK_AGAIN_S = 0.1
# A stall of this length explains a time-out if it came in the turn's last seconds, or took this share of the turn.
_SHORT_STALL_S, _LAST_S, _SHARE = 1, 4, 0.25
# After this long, the widget or the server may have given up, which shows as any other fault.
_LONG_STALL_S = 5


@dataclass(frozen=True)
class Allowance:
    """How many messages one machine may send, and how far apart."""

    gap_s: float = 0
    cap: int | None = None
    cap_reason: str = ""

    @classmethod
    def of(cls, chat: Chat, urls: Iterable[str], shard: Shard | None) -> "Allowance":
        number, total = (shard.number, shard.total) if shard else (1, 1)
        rate = chat.messages_per_minute
        # In whole messages where there are enough, as the shards' minutes do not begin together.
        own_rate = rate and (_share(int(rate), number, total) if rate >= total else rate / total)
        whole = _REMOTE_CAP * (not all(map(is_loopback, urls))) if chat.max_messages is None else chat.max_messages
        cap = _share(whole, number, total) if whole else None
        spent = f"this shard has sent its {cap} of the run's {whole}" if total > 1 else f"the run has sent its {whole}"
        reason = f"{spent} messages; raise chat.maxMessages, or set it to 0 for no cap"
        return cls(_MINUTE_S / own_rate if own_rate else 0, cap, reason)


class Pacer:
    """Decides when a message may be sent. Each of its waits raises BrokenError once nothing more may be sent."""

    def __init__(self, allowance: Allowance, shared: SharedState, sleep: Callable[[float], None]) -> None:
        self.conversations: set[PacedTurns] = set()
        self._allowance = allowance
        self._shared = shared
        self._sleep = sleep

    @property
    def stopped_because(self) -> str | None:
        with self._shared.open() as counters:
            return self._why_stopped(counters)

    def await_no_pause(self) -> None:
        """Waits out a pause that the site asked for. Call it before a page is loaded."""
        while True:
            with self._unless_stopped() as counters:
                left_s = counters.paused_until - time.monotonic()
            if left_s <= 0:
                return
            self._sleep(left_s)

    def await_turn(self, is_all_clear: Callable[[], bool] = lambda: True) -> None:
        """Waits until a message may be sent, and counts it. `is_all_clear` may call hold_back() at the last moment."""
        with self._unless_stopped() as counters:  # a place in the queue, so that none waits for ever
            due = max(time.monotonic(), counters.next_turn_at)
            counters.next_turn_at = due + self._gap_s(counters)
        while True:
            if (left_s := due - time.monotonic()) > 0:
                self._sleep(left_s)
            while not is_all_clear():
                self._sleep(_LOOK_AGAIN_S)
            with self._unless_stopped() as counters:
                due = max(counters.paused_until, counters.last_sent_at + self._gap_s(counters))
                if due <= time.monotonic():
                    counters.messages, counters.last_sent_at = counters.messages + 1, time.monotonic()
                    return

    def hold_back(self, asked_s: float, tried_at: float) -> None:
        """Pauses the whole run and slows it down, as the site turned away what was tried at that time."""
        with self._shared.open() as counters:
            now = time.monotonic()
            if tried_at > counters.paused_at:  # the others that were in flight tell nothing new
                counters.paused_at, counters.pauses_in_a_row = now, counters.pauses_in_a_row + 1
                counters.slowed_gap_s = min(max(2 * self._gap_s(counters), _FIRST_GAP_S), _WIDEST_GAP_S)
            pause_s = asked_s or _UNTOLD_PAUSE_S**counters.pauses_in_a_row
            counters.paused_until = max(counters.paused_until, now + pause_s)
            fix = "run again later, with a lower chat.messagesPerMinute"
            if pause_s > _LONGEST_PAUSE_S:
                cause = f"asks for a pause of {pause_s:.0f} s, and the longest that is waited is {_LONGEST_PAUSE_S} s"
                reason = f"the site answers with HTTP 429 and {cause}; {fix}"
                counters.stopped_because = counters.stopped_because or reason
            elif counters.pauses_in_a_row > MOST_PAUSES_IN_A_ROW:
                reason = f"the site still answers with HTTP 429 after {MOST_PAUSES_IN_A_ROW} pauses; {fix}"
                counters.stopped_because = reason

    def note_answer(self, tried_at: float) -> None:
        with self._shared.open() as counters:
            if tried_at > counters.paused_at:
                counters.pauses_in_a_row, counters.slowed_gap_s = 0, counters.slowed_gap_s * _RECOVERY

    def _gap_s(self, counters: Counters) -> float:
        return max(self._allowance.gap_s, counters.slowed_gap_s)

    def _why_stopped(self, counters: Counters) -> str | None:
        is_spent = self._allowance.cap is not None and counters.messages >= self._allowance.cap
        return counters.stopped_because or (self._allowance.cap_reason if is_spent else None)

    @contextmanager
    def _unless_stopped(self) -> Iterator[Counters]:
        with self._shared.open() as counters:
            if reason := self._why_stopped(counters):
                raise BrokenError(reason)
            yield counters


def _share(whole: int, number: int, total: int) -> int:
    return whole // total + (number <= whole % total)


@dataclass(eq=False)
class PacedTurns:
    """Takes one conversation's turns. Each waits for the pacer, and none blames the bot for a machine that stalled."""

    _pacer: Pacer
    _retry_after_s: Callable[[], float | None]
    _may_be_turned_away: Callable[[], bool]
    _reply_timeout_s: float
    _tried_at: float = field(default_factory=time.monotonic)
    was_turned_away: bool = False

    def __enter__(self) -> Self:
        STALLS.watch()
        self._pacer.conversations.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._pacer.conversations.discard(self)
        self._note_rate_limit()

    def turn(
        self,
        action: Callable[[], Reply],
        off_the_clock: AbstractContextManager[object],
        *,
        is_a_message: bool = True,
    ) -> TurnResult:
        """Takes a turn. One that only waits sends nothing, so it is not counted, and has a time limit of its own."""
        if is_a_message:
            with off_the_clock:
                self._pacer.await_turn(self._is_all_clear)
        self._tried_at, started_at = time.monotonic(), now()
        with nullcontext() if is_a_message else off_the_clock:
            reply = self._allowing_for_stalls(action())
        if reply.outcome == "answered":
            self._pacer.note_answer(self._tried_at)
        return TurnResult(reply=reply, started_at=started_at)

    def _allowing_for_stalls(self, reply: Reply) -> Reply:
        if not (stalled_s := round(STALLS.seconds_since(self._tried_at), 3)):
            return reply
        reply = reply.model_copy(update={"stalled_s": stalled_s})
        if reply.outcome in ("answered", "blocked") or not self._may_be_the_cause(stalled_s):
            return reply
        reason = (
            f"the test machine stood still for {stalled_s:.0f} s during this turn, so it says nothing about the bot "
            f"({reply.finished_because}); run the test again, or set `retries`"
        )
        return reply.model_copy(update={"outcome": "unreadable", "finished_because": reason})

    def _may_be_the_cause(self, stalled_s: float) -> bool:
        ended_at = time.monotonic()
        if (turn_s := ended_at - self._tried_at) < self._reply_timeout_s:
            return stalled_s >= _LONG_STALL_S
        is_late = STALLS.seconds_since(max(ended_at - _LAST_S, self._tried_at)) >= _SHORT_STALL_S
        return is_late or stalled_s >= max(_SHORT_STALL_S, _SHARE * turn_s)

    def _is_all_clear(self) -> bool:
        """Tells whether no conversation may have been turned away. Each takes a moment to be sure of that."""
        for one in list(self._pacer.conversations):
            one._note_rate_limit()
        return not any(one._may_be_turned_away() for one in self._pacer.conversations if not one.was_turned_away)

    def _note_rate_limit(self) -> None:
        if not self.was_turned_away and (asked_s := self._retry_after_s()) is not None:
            self.was_turned_away = True
            self._pacer.hold_back(asked_s, self._tried_at)
