"""Be a good guest: space the messages out, stop at the cap, and hold back when the site asks for it."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from chatproof.errors import BrokenError
from chatproof.model.address import is_loopback
from chatproof.model.result import Shard
from chatproof.model.settings import Chat
from chatproof.runner.shared_state import Entries, SharedState

_REMOTE_CAP = 500
_LONGEST_PAUSE_S = 300
MOST_PAUSES_IN_A_ROW = 4
# Typing and sending take a varying moment, which must not squeeze one more message into the site's minute.
_MINUTE_S = 62
_FIRST_GAP_S, _WIDEST_GAP_S = 0.5, 30
_RECOVERY = 0.98
_UNTOLD_PAUSE_S = 2
_LOOK_AGAIN_S = 0.1


@dataclass(frozen=True)
class Allowance:
    """What one machine may send."""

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
    """Each of its waits raises BrokenError once nothing more may be sent."""

    def __init__(self, allowance: Allowance, ledger: SharedState, sleep: Callable[[float], None]) -> None:
        self._allowance = allowance
        self._ledger = ledger
        self._sleep = sleep

    @property
    def stopped_because(self) -> str | None:
        with self._ledger.open() as entries:
            return self._stop(entries)

    def await_calm(self) -> None:
        """Before a page is loaded."""
        while True:
            with self._ledger.open() as entries:
                self._raise_if_stopped(entries)
                left_s = entries.paused_until - time.monotonic()
            if left_s <= 0:
                return
            self._sleep(left_s)

    def await_turn(self, is_all_clear: Callable[[], bool] = lambda: True) -> None:
        """Before a message, which it counts. `is_all_clear` may call hold_back() at the last moment."""
        with self._ledger.open() as entries:  # a place in the queue, so that none waits for ever
            self._raise_if_stopped(entries)
            due = max(time.monotonic(), entries.next_turn_at)
            entries.next_turn_at = due + self._gap_s(entries)
        while True:
            if (left_s := due - time.monotonic()) > 0:
                self._sleep(left_s)
            while not is_all_clear():
                self._sleep(_LOOK_AGAIN_S)
            with self._ledger.open() as entries:
                self._raise_if_stopped(entries)
                due = max(entries.paused_until, entries.last_sent_at + self._gap_s(entries))
                if due <= time.monotonic():
                    entries.messages, entries.last_sent_at = entries.messages + 1, time.monotonic()
                    return

    def hold_back(self, asked_s: float, tried_at: float) -> None:
        """The site turned away what was tried at that time. Pause the whole run, and go on more slowly."""
        with self._ledger.open() as entries:
            now = time.monotonic()
            if tried_at > entries.paused_at:  # the others that were in flight tell nothing new
                entries.paused_at, entries.pauses_in_a_row = now, entries.pauses_in_a_row + 1
                entries.slowed_gap_s = min(max(2 * self._gap_s(entries), _FIRST_GAP_S), _WIDEST_GAP_S)
            pause_s = asked_s or _UNTOLD_PAUSE_S**entries.pauses_in_a_row
            entries.paused_until = max(entries.paused_until, now + pause_s)
            fix = "run again later, with a lower chat.messagesPerMinute"
            if pause_s > _LONGEST_PAUSE_S:
                cause = f"asks for a pause of {pause_s:.0f} s, and the longest that is waited is {_LONGEST_PAUSE_S} s"
                entries.stopped_because = (
                    entries.stopped_because or f"the site answers with HTTP 429 and {cause}; {fix}"
                )
            elif entries.pauses_in_a_row > MOST_PAUSES_IN_A_ROW:
                entries.stopped_because = (
                    f"the site still answers with HTTP 429 after {MOST_PAUSES_IN_A_ROW} pauses; {fix}"
                )

    def note_answer(self, tried_at: float) -> None:
        with self._ledger.open() as entries:
            if tried_at > entries.paused_at:
                entries.pauses_in_a_row, entries.slowed_gap_s = 0, entries.slowed_gap_s * _RECOVERY

    def _gap_s(self, entries: Entries) -> float:
        return max(self._allowance.gap_s, entries.slowed_gap_s)

    def _stop(self, entries: Entries) -> str | None:
        is_spent = self._allowance.cap is not None and entries.messages >= self._allowance.cap
        return entries.stopped_because or (self._allowance.cap_reason if is_spent else None)

    def _raise_if_stopped(self, entries: Entries) -> None:
        if reason := self._stop(entries):
            raise BrokenError(reason)


def _share(whole: int, number: int, total: int) -> int:
    return whole // total + (number <= whole % total)
