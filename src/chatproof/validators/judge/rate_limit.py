"""Wait out a judge's rate limit. Quotas are mostly by the minute, and a request that is turned away counts too."""

import threading
import time

# For a 429 that names no time. Their number is also the most pauses in a row.
_PAUSES_S = (1, 2, 4, 8, 16, 32, 60)
_MOST_S = 200


class RateLimit:
    """All threads pause together. They give up only when pause after pause brings no answer to any of them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paused_at = self._until = float("-inf")
        self._pauses_s: list[float] = []

    def wait(self) -> float:
        """Sleeps until the pause is over, and returns how long that took."""
        started = time.monotonic()
        while (left_s := self._until - time.monotonic()) > 0:
            time.sleep(left_s)
        return time.monotonic() - started

    def pause(self, asked_s: float | None, sent_at: float) -> bool:
        """Takes note of a request that was turned away, and returns whether to send it again."""
        with self._lock:
            if sent_at < self._paused_at:  # it was already on its way when the last pause began
                return True
            if len(self._pauses_s) == len(_PAUSES_S):
                return False
            pause_s = asked_s or _PAUSES_S[len(self._pauses_s)]
            if sum(self._pauses_s) + pause_s > _MOST_S:
                return False
            self._pauses_s.append(pause_s)
            self._paused_at = time.monotonic()
            self._until = self._paused_at + pause_s
            return True

    def note_answer(self) -> None:
        with self._lock:
            self._pauses_s.clear()
