"""Whose turn it is: on the site, which `workers` conversations may use at a time, and on the CPU."""

import asyncio
import heapq
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from itertools import count

from playwright.sync_api import Playwright

from chatproof.channels.browser.fibers import wait

# A chore that takes longer is waiting for the site, not for the CPU.
_LONGEST_CHORE_S = 0.5


class Chore(IntEnum):
    """What keeps the browser busy. First comes what gets a question to the bot soonest."""

    OPENING = 0
    PREPARING = 1
    FINISHING = 2


class _Pool:
    def __init__(self, playwright: Playwright, size: int) -> None:
        self._playwright = playwright
        self._free = size
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    def take(self, rank: int = 0) -> None:
        if self._free:
            self._free -= 1
        else:
            turn = asyncio.get_running_loop().create_future()
            heapq.heappush(self._waiting, (rank, next(self._arrivals), turn))
            wait(self._playwright, turn)

    def give_back(self) -> None:
        # Not at once: the giver's next chore may be more urgent than those that wait.
        asyncio.get_running_loop().call_soon(self._pass_on)

    def _pass_on(self) -> None:
        if self._waiting:
            heapq.heappop(self._waiting)[-1].set_result(None)
        else:
            self._free += 1


@dataclass
class Place:
    """One conversation's. It gets a blank page ready before it enters the site, and its evidence after it has left."""

    _site: _Pool
    _cores: _Pool
    _has_entered: bool = False
    _chore_timer: asyncio.TimerHandle | None = None

    def enter(self) -> None:
        self.end_chore()
        self._site.take()
        self._has_entered = True

    def leave(self) -> None:
        self.end_chore()
        if self._has_entered:
            self._site.give_back()
        self._has_entered = False

    def begin(self, chore: Chore) -> None:
        """Pages that share the cores all crawl, and then all wait for the bot while the cores have nothing to do."""
        self.end_chore()
        self._cores.take(chore)
        self._chore_timer = asyncio.get_running_loop().call_later(_LONGEST_CHORE_S, self.end_chore)

    def end_chore(self) -> None:
        if self._chore_timer:
            self._chore_timer.cancel()
            self._cores.give_back()
        self._chore_timer = None


class Slots:
    def __init__(self, playwright: Playwright, workers: int) -> None:
        self._site = _Pool(playwright, workers)
        self._cores = _Pool(playwright, (os.cpu_count() or 1) + 1)

    @contextmanager
    def place(self) -> Iterator[Place]:
        place = Place(self._site, self._cores)
        try:
            yield place
        finally:
            place.leave()
