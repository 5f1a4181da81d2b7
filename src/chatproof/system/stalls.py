"""Notices when the test machine stands still: it is paused, asleep, swapping or starved of CPU time."""

import threading
import time

_TICK_S = 0.05
# A machine that is only busy wakes a thread sooner than this.
_SHORTEST_S = 0.25
_LONG_S = 1


class Stalls:
    """A thread ticks, and each tick that comes late marks a stall. Times are those of time.monotonic()."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._periods: list[tuple[float, float]] = []
        """They are in order, and do not overlap."""
        self._ticked_at: tuple[float, float] | None = None

    def watch(self) -> None:
        """Starts the thread, unless it runs already. No stall is known from before that."""
        with self._lock:
            if not self._ticked_at:
                self._ticked_at = time.monotonic(), time.time()
                threading.Thread(target=self._keep_ticking, daemon=True).start()

    def note(self, start: float) -> None:
        """Records a stall that has lasted until now."""
        with self._lock:
            while self._periods and self._periods[-1][1] >= start:
                start = min(start, self._periods.pop()[0])
            self._periods.append((start, time.monotonic()))

    def seconds_since(self, moment: float) -> float:
        """Returns for how long the machine has stood still since then."""
        with self._lock:
            self._tick()  # after a stall, the caller may wake before the thread does
            return sum(end - max(start, moment) for start, end in self._periods if end > moment)

    def ended_within(self, seconds: float) -> bool:
        """Tells whether a long stall has just ended. Short ones do not count, as they may never stop coming."""
        with self._lock:
            self._tick()
            since = time.monotonic() - seconds
            return any(end > since and end - start >= _LONG_S for start, end in self._periods)

    def _keep_ticking(self) -> None:
        while True:
            time.sleep(_TICK_S)
            self._tick()

    def _tick(self) -> None:
        with self._lock:
            if before := self._ticked_at:
                now = self._ticked_at = time.monotonic(), time.time()
                # Only the wall clock goes on while a laptop sleeps.
                if (gap_s := max(now[0] - before[0], now[1] - before[1])) >= _SHORTEST_S:
                    self.note(now[0] - gap_s)


STALLS = Stalls()
