"""The right to talk to the site, which only `workers` conversations have at a time."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Playwright

from chatproof.channels.browser.fibers import sleep, wait

# Pages that open together all crawl, and then all wait together while the CPU has nothing to do.
_OPENING_CPU_S = 0.3


class Slots:
    def __init__(self, playwright: Playwright, count: int) -> None:
        self._playwright = playwright
        self._free = count
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._next_at = 0.0

    @contextmanager
    def taken(self) -> Iterator[Callable[[], None]]:
        """Gives a function that frees the slot before the block ends."""
        if self._free:
            self._free -= 1
        else:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            wait(self._playwright, turn)
        is_held = True

        def free() -> None:
            nonlocal is_held
            if is_held and self._waiting:
                self._waiting.popleft().set_result(None)
            elif is_held:
                self._free += 1
            is_held = False

        try:
            self._await_room()
            yield free
        finally:
            free()

    def _await_room(self) -> None:
        now = time.monotonic()
        due = max(now, self._next_at)
        self._next_at = due + _OPENING_CPU_S / (os.cpu_count() or 1)
        if due > now:
            sleep(self._playwright, due - now)
