"""Queue the conversations for the site, which `workers` of them may use at a time, and for the CPU."""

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

# A phase that takes longer is waiting for the site, not for the CPU.
_LONGEST_PHASE_S = 0.5
_TYPING_S = 0.15


class Phase(IntEnum):
    """A part of a conversation that keeps the browser busy. First comes what gets a question to the bot soonest."""

    TYPING = 0
    OPENING = 1
    PREPARING = 2
    FINISHING = 3


class _SiteQueue:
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


class _CpuQueue:
    """Gives a core to one page at a time. Pages that share it all crawl, and then all wait while it is idle."""

    def __init__(self, playwright: Playwright, size: int, site: _SiteQueue) -> None:
        self._playwright = playwright
        self._size = size
        self._site = site
        self._running: list[Phase] = []
        self._waiting: list[tuple[Phase, int, asyncio.Future[None]]] = []
        self._arrivals = count()

    def take(self, phase: Phase) -> None:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (phase, next(self._arrivals), turn))
        self._pass_on()
        if not turn.done():
            wait(self._playwright, turn)

    def give_back(self, phase: Phase) -> None:
        self._running.remove(phase)
        # Not at once: the giver's next phase may be more urgent than those that wait.
        asyncio.get_running_loop().call_soon(self._pass_on)

    def _pass_on(self) -> None:
        while self._waiting and self._may_start(self._waiting[0][0]):
            phase, _, turn = heapq.heappop(self._waiting)
            self._running.append(phase)
            turn.set_result(None)

    def _may_start(self, phase: Phase) -> bool:
        can_wait = phase > Phase.OPENING and self._site.waiting > 0  # there are blank pages to spare
        if can_wait and any(other <= Phase.OPENING for other in self._running):
            return False
        return phase is Phase.TYPING or len(self._running) < self._size


@dataclass
class Slot:
    """One conversation's place in both queues. It prepares its page before it enters, and saves evidence after."""

    _site: _SiteQueue
    _cores: _CpuQueue
    _ticket: "asyncio.Future[None]"
    _phase: tuple[Phase, asyncio.TimerHandle] | None = None

    def enter(self) -> None:
        self.end_phase()
        self._site.enter(self._ticket)

    def leave(self) -> None:
        self.end_phase()
        self._site.leave(self._ticket)

    def begin(self, phase: Phase) -> None:
        self.end_phase()
        self._cores.take(phase)
        seconds = _TYPING_S if phase is Phase.TYPING else _LONGEST_PHASE_S
        self._phase = phase, asyncio.get_running_loop().call_later(seconds, self.end_phase)

    def end_phase(self) -> None:
        if self._phase:
            phase, timer = self._phase
            timer.cancel()
            self._cores.give_back(phase)
        self._phase = None


class Slots:
    def __init__(self, playwright: Playwright, workers: int) -> None:
        self._site = _SiteQueue(playwright, workers)
        self._cores = _CpuQueue(playwright, os.cpu_count() or 1, self._site)

    @contextmanager
    def slot(self) -> Iterator[Slot]:
        slot = Slot(self._site, self._cores, self._site.queue_up())
        try:
            yield slot
        finally:
            slot.leave()
