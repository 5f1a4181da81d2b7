"""One conversation's dealings with the pacer."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Self

from chatproof.model.reply import Reply
from chatproof.model.result import TurnResult, now
from chatproof.runner.pacing import Pacer


class Visit:
    """`visits` are all that are going on. The two functions are the conversation's."""

    def __init__(
        self,
        pacer: Pacer,
        visits: set["Visit"],
        retry_after_s: Callable[[], float | None],
        may_be_turned_away: Callable[[], bool],
    ) -> None:
        self.was_turned_away = False
        self._pacer = pacer
        self._visits = visits
        self._retry_after_s = retry_after_s
        self._may_be_turned_away = may_be_turned_away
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
        reply = action(text)
        if reply.outcome == "answered":
            self._pacer.note_answer(self._tried_at)
        return TurnResult(reply=reply, started_at=started_at)

    def _is_all_clear(self) -> bool:
        """A conversation takes a moment to be sure that it was turned away; nothing may be sent meanwhile."""
        for visit in list(self._visits):
            visit._heed()
        return not any(visit._may_be_turned_away() for visit in self._visits if not visit.was_turned_away)

    def _heed(self) -> None:
        if not self.was_turned_away and (asked_s := self._retry_after_s()) is not None:
            self.was_turned_away = True
            self._pacer.hold_back(asked_s, self._tried_at)
