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

from chatproof.browser.session.fibers import wait

# A chore that takes longer is waiting for the site, not for the CPU.
_LONGEST_CHORE_S = 0.5
_TYPING_S = 0.15


class Chore(IntEnum):
    """What keeps the browser busy. First comes what gets a question to the bot soonest."""

    TYPING = 0
    OPENING = 1
    PREPARING = 2
    FINISHING = 3


class _Door:
    """Lets conversations in as they were queued, whichever page is ready first."""

    def __init__(self, playwright: Playwright, size: int) -> None:
        self._playwright = playwright
        self._size = size
        self._tickets: list[asyncio.Future[None]] = []
        self.waiting = 0

    def queue_up(self) -> "asyncio.Future[None]":
        self._tickets.append(ticket := asyncio.get_running_loop().create_future())
        self._admit()
        return ticket

    def enter(self, ticket: "asyncio.Future[None]") -> None:
        if not ticket.done():
            self.waiting += 1
            try:
                wait(self._playwright, ticket)
            finally:
                self.waiting -= 1

    def leave(self, ticket: "asyncio.Future[None]") -> None:
        if ticket in self._tickets:
            self._tickets.remove(ticket)
            self._admit()

    def _admit(self) -> None:
        for ticket in self._tickets[: self._size]:
            if not ticket.done():
                ticket.set_result(None)


class _Cores:
    """Pages that share the cores all crawl, and then all wait for the bot while the cores have nothing to do."""

    def __init__(self, playwright: Playwright, size: int, door: _Door) -> None:
        self._playwright = playwright
        self._size = size
        self._door = door
        self._running: list[Chore] = []
        self._waiting: list[tuple[Chore, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    def take(self, chore: Chore) -> None:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (chore, next(self._arrivals), turn))
        self._pass_on()
        if not turn.done():
            wait(self._playwright, turn)

    def give_back(self, chore: Chore) -> None:
        self._running.remove(chore)
        # Not at once: the giver's next chore may be more urgent than those that wait.
        asyncio.get_running_loop().call_soon(self._pass_on)

    def _pass_on(self) -> None:
        while self._waiting and self._may_start(self._waiting[0][0]):
            chore, _, turn = heapq.heappop(self._waiting)
            self._running.append(chore)
            turn.set_result(None)

    def _may_start(self, chore: Chore) -> bool:
        can_wait = chore > Chore.OPENING and self._door.waiting > 0  # there are blank pages to spare
        if can_wait and any(other <= Chore.OPENING for other in self._running):
            return False
        return chore is Chore.TYPING or len(self._running) < self._size


@dataclass
class Place:
    """One conversation's. It gets a blank page ready before it enters the site, and its evidence after it has left."""

    _door: _Door
    _cores: _Cores
    _ticket: "asyncio.Future[None]"
    _chore: tuple[Chore, asyncio.TimerHandle] | None = None

    def enter(self) -> None:
        self.end_chore()
        self._door.enter(self._ticket)

    def leave(self) -> None:
        self.end_chore()
        self._door.leave(self._ticket)

    def begin(self, chore: Chore) -> None:
        self.end_chore()
        self._cores.take(chore)
        seconds = _TYPING_S if chore is Chore.TYPING else _LONGEST_CHORE_S
        self._chore = chore, asyncio.get_running_loop().call_later(seconds, self.end_chore)

    def end_chore(self) -> None:
        if self._chore:
            chore, timer = self._chore
            timer.cancel()
            self._cores.give_back(chore)
        self._chore = None


class Slots:
    def __init__(self, playwright: Playwright, workers: int) -> None:
        self._door = _Door(playwright, workers)
        self._cores = _Cores(playwright, os.cpu_count() or 1, self._door)

    @contextmanager
    def place(self) -> Iterator[Place]:
        place = Place(self._door, self._cores, self._door.queue_up())
        try:
            yield place
        finally:
            place.leave()
