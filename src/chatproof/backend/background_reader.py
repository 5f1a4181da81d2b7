"""Read from a socket in a thread, so that the caller can wait with a deadline.

A socket's own timeout starts anew with each byte, and does not cover a DNS look-up that hangs.
"""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from queue import Empty, Full, Queue
from typing import Generic, TypeVar

from chatproof.errors import BrokenError
from chatproof.system.stalls import STALLS

T = TypeVar("T")
CLOSED = "the conversation was closed"
_MOST_UNREAD = 1000
_CATCHING_UP_S = 1


class StreamEndedError(Exception):
    """The source has ended, so nothing more will come."""


class BackgroundReader(Generic[T]):
    """Runs a generator in a thread and queues its values. `received_at` is when the last one taken had arrived."""

    def __init__(self, source: Callable[["BackgroundReader[T]"], Generator[T, None, None]]) -> None:
        self.received_at = time.monotonic()
        self._queue: Queue[tuple[T, float] | Exception] = Queue(_MOST_UNREAD)
        self._end: Exception | None = None
        self._is_stopped = False
        self._interrupt: Callable[[], None] = lambda: None
        threading.Thread(target=self._read_all, args=[source], daemon=True).start()

    def take(self, until: float) -> T:
        """Returns the next value, waiting until that time. Raises TimeoutError, or what ended the source."""
        if self._end:
            raise self._end
        try:
            item = self._queue.get(timeout=max(until - time.monotonic(), 0))
        except Empty:
            if STALLS.ended_within(_CATCHING_UP_S):  # what came meanwhile may not have been read yet
                return self.take(time.monotonic() + _CATCHING_UP_S)
            raise TimeoutError from None
        if isinstance(item, Exception):
            self._end, self.received_at = item, time.monotonic()
            raise item
        value, self.received_at = item
        return value

    def on_stop(self, interrupt: Callable[[], None]) -> None:
        """Lets the source say how to wake it from a blocked read."""
        self._interrupt = interrupt
        if self._is_stopped:
            raise BrokenError(CLOSED)

    def close(self) -> None:
        """Stops the source and wakes a waiting take(). It may be called from any thread."""
        self._is_stopped, self._end = True, BrokenError(CLOSED)
        with suppress(Full):
            self._queue.put_nowait(self._end)
        with suppress(OSError, RuntimeError, ValueError):  # it has closed by itself
            self._interrupt()

    def _read_all(self, source: Callable[["BackgroundReader[T]"], Generator[T, None, None]]) -> None:
        try:
            with closing(source(self)) as values:
                for value in values:
                    if not self._put((value, time.monotonic())):
                        return
            self._put(StreamEndedError())
        except Exception as error:
            self._put(error)

    def _put(self, item: tuple[T, float] | Exception) -> bool:
        """Waits for room in the queue. Returns False if the reader was stopped first."""
        while not self._is_stopped:
            with suppress(Full):
                self._queue.put(item, timeout=0.5)
                return True
        return False
