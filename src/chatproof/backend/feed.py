"""Wait for a socket with a deadline. Its own time-outs start anew with each byte, and miss a name that hangs."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from queue import Empty, Full, Queue
from typing import Generic, TypeVar

from chatproof.system.stalls import STALLS

T = TypeVar("T")
_MOST_UNREAD = 1000
_CATCHING_UP_S = 1


class SilenceError(Exception):
    """Nothing came in time."""


class EndedError(Exception):
    """Nothing more will come."""


class StoppedError(Exception):
    """The conversation was closed on this side."""


@dataclass(frozen=True)
class _Item(Generic[T]):
    value: T
    at: float


class Feed(Generic[T]):
    """What a generator yields in a thread of its own. `heard_at` is when the last that was taken had come."""

    def __init__(self, source: Callable[["Feed[T]"], Generator[T, None, None]]) -> None:
        self.heard_at = time.monotonic()
        self._queue: Queue[_Item[T] | Exception] = Queue(_MOST_UNREAD)
        self._end: Exception | None = None
        self._is_stopped = False
        self._interrupt: Callable[[], None] = lambda: None
        threading.Thread(target=self._pump, args=[source], daemon=True).start()

    def take(self, until: float) -> T:
        """Raises what the source raised, or one of the errors above."""
        if self._end:
            raise self._end
        try:
            item = self._queue.get(timeout=max(until - time.monotonic(), 0))
        except Empty:
            if STALLS.ended_within(_CATCHING_UP_S):  # what came meanwhile may not have been read yet
                return self.take(time.monotonic() + _CATCHING_UP_S)
            raise SilenceError from None
        if isinstance(item, Exception):
            self._end, self.heard_at = item, time.monotonic()
            raise item
        self.heard_at = item.at
        return item.value

    def on_stop(self, interrupt: Callable[[], None]) -> None:
        """For the source: how to wake it from a blocked read."""
        self._interrupt = interrupt
        if self._is_stopped:
            raise StoppedError

    def stop(self) -> None:
        """From any thread."""
        self._is_stopped, self._end = True, StoppedError()
        with suppress(Full):
            self._queue.put_nowait(StoppedError())
        with suppress(OSError, RuntimeError, ValueError):  # it has closed by itself
            self._interrupt()

    def _pump(self, source: Callable[["Feed[T]"], Generator[T, None, None]]) -> None:
        try:
            with closing(source(self)) as values:
                for value in values:
                    if not self._put(_Item(value, time.monotonic())):
                        return
            self._put(EndedError())
        except Exception as error:
            self._put(error)

    def _put(self, item: _Item[T] | Exception) -> bool:
        while not self._is_stopped:
            with suppress(Full):
                self._queue.put(item, timeout=0.5)
                return True
        return False
