"""One conversation's turns: each waits for the pacer, and none blames the bot for a test machine that stalled."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Self

from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.runner.pacing import Pacer
from chatproof.system.stalls import STALLS

# A stall of this length explains a time-out if it came in the turn's last seconds, or took this share of the turn.
_SHORT_STALL_S, _LAST_S, _SHARE = 1, 4, 0.25
# After this long, the widget or the server may have given up, which shows as any other fault.
_LONG_STALL_S = 5


class Visit:
    """`visits` are all that are going on. The two functions are the conversation's."""

    def __init__(
        self,
        pacer: Pacer,
        visits: set["Visit"],
        retry_after_s: Callable[[], float | None],
        may_be_turned_away: Callable[[], bool],
        reply_timeout_s: float,
    ) -> None:
        STALLS.watch()
        self.was_turned_away = False
        self._pacer = pacer
        self._visits = visits
        self._retry_after_s = retry_after_s
        self._may_be_turned_away = may_be_turned_away
        self._reply_timeout_s = reply_timeout_s
        self._tried_at = time.monotonic()

    def __enter__(self) -> Self:
        self._visits.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._visits.discard(self)
        self._heed()

    def turn(
        self, action: Callable[[str], Reply], text: str, off_the_clock: AbstractContextManager[object]
    ) -> TurnResult:
        with off_the_clock:
            self._pacer.await_turn(self._is_all_clear)
        self._tried_at, started_at = time.monotonic(), now()
        reply = self._allowing_for_stalls(action(text))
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
        """A conversation takes a moment to be sure that it was turned away; nothing may be sent meanwhile."""
        for visit in list(self._visits):
            visit._heed()
        return not any(visit._may_be_turned_away() for visit in self._visits if not visit.was_turned_away)

    def _heed(self) -> None:
        if not self.was_turned_away and (asked_s := self._retry_after_s()) is not None:
            self.was_turned_away = True
            self._pacer.hold_back(asked_s, self._tried_at)
