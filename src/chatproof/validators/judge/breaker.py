"""Stop waiting for an endpoint that keeps failing."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chatproof.errors import BrokenError
from chatproof.validators.judge.failures import OutageError

_FAILURES_IN_A_ROW = 3
_FIRST_PAUSE_S = 30.0


class Breaker:
    """After a few outages in a row, calls fail at once. One is let through after a pause, which doubles each time."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._failures = 0
        self._last_reason = ""
        self._last_failed_at = 0.0
        self._pause_s = _FIRST_PAUSE_S
        self._is_trying = False

    @contextmanager
    def guard(self) -> Iterator[None]:
        is_trial = self._admit()
        outage = None
        try:
            yield
        except OutageError as error:
            outage = str(error)
            raise
        finally:
            self._record(outage, is_trial)

    def _admit(self) -> bool:
        with self._lock:
            if self._failures < _FAILURES_IN_A_ROW:
                return False
            if self._is_trying or self._clock() < self._last_failed_at + self._pause_s:
                raise BrokenError(f"not asked, after {_FAILURES_IN_A_ROW} failures in a row: {self._last_reason}")
            self._is_trying = True
            return True

    def _record(self, outage: str | None, is_trial: bool) -> None:
        with self._lock:
            if is_trial:
                self._is_trying = False
                self._pause_s *= 2
            if outage:
                self._failures += 1
                self._last_reason, self._last_failed_at = outage, self._clock()
            else:
                self._failures, self._pause_s = 0, _FIRST_PAUSE_S
