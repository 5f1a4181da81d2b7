"""Play queued probes ahead of the tests that wait for them."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Mapping

from chatproof.channels.browser.fibers import Fiber, sleep, wait
from chatproof.model.probe import Probe
from chatproof.model.result import Attempt
from chatproof.runner.dialogue import Player
from chatproof.runner.giving_up import NOT_TRIED, Pulse
from chatproof.runner.ledger import Ledger
from chatproof.runner.retrying import Retries


class Runner:
    def __init__(self, player: Player, ledger: Ledger, *, workers: int, retries: int, max_failures: int) -> None:
        self.player = player
        self.pulse = Pulse()
        self._ledger = ledger
        self._workers = workers
        self._retries = retries
        self._max_failures = max_failures
        self._queue: OrderedDict[str, Probe] = OrderedDict()
        self._attempts: dict[str, asyncio.Future[list[Attempt]]] = {}
        self._fibers: list[Fiber] = []
        self._wanted: str | None = None

    def has(self, name: str) -> bool:
        return name in self._attempts

    def queue(self, probes: Mapping[str, Probe]) -> None:
        """Add probes, by the names of their tests. They start when the first result is asked for."""
        for name, probe in probes.items():
            if name not in self._attempts:
                self._queue[name] = probe
                self._attempts[name] = asyncio.get_running_loop().create_future()
        if any(turn.needs_models for probe in probes.values() for turn in probe.conversation()):
            threading.Thread(target=self.player.grader.models.load, daemon=True).start()

    def result(self, name: str) -> list[Attempt]:
        """The last one decides."""
        self._wanted = name
        self._fibers = [fiber for fiber in self._fibers if not fiber.done.done()]
        self._fibers += [Fiber(self._work) for _ in range(min(self._workers - len(self._fibers), len(self._queue)))]
        attempts = wait(self.player.playwright, self._attempts[name])
        del self._attempts[name]
        return attempts

    def unclaimed(self) -> dict[str, list[Attempt]]:
        """What was played to the end, and no test has asked for."""
        return {name: future.result() for name, future in self._attempts.items() if future.done()}

    def stop(self) -> None:
        """Send nothing more, and close the conversations in flight."""
        self._queue.clear()
        for fiber in self._fibers:
            fiber.cancel()
        for fiber in self._fibers:
            wait(self.player.playwright, fiber.done)

    def _work(self) -> None:
        while name := self._next():
            attempts = self._play(self._queue.pop(name), name)
            if attempts[-1].verdict != "passed":
                with self._ledger.open() as entries:
                    entries.failures += 1
            self._attempts[name].set_result(attempts)

    def _play(self, probe: Probe, name: str) -> list[Attempt]:
        if reason := self.player.pacer.stopped_because:
            return [Attempt(error=reason)]
        if reason := self.pulse.gave_up_because:
            return [Attempt(error=reason, warnings=[NOT_TRIED])]
        attempts: list[Attempt] = []
        retries = Retries(self._retries)
        while True:
            attempt, was_turned_away = self.player.play(probe, f"{name} retry {len(attempts)}" if attempts else name)
            attempts.append(attempt)
            may_go_on = attempt.verdict == "broken" and not self.is_over
            if not may_go_on or (pause_s := retries.pause_before_next(was_turned_away=was_turned_away)) is None:
                break
            attempt.retried = True
            sleep(self.player.playwright, pause_s)
        self.pulse.note(attempts)
        return attempts

    @property
    def is_over(self) -> bool:
        return bool(self.player.pacer.stopped_because or self.pulse.gave_up_because)

    def _next(self) -> str | None:
        with self._ledger.open() as entries:
            is_past_the_limit = 0 < self._max_failures <= entries.failures
        # The run may still go on past the limit, as an expected failure does not count for pytest.
        if is_past_the_limit:
            return self._wanted if self._wanted in self._queue else None
        return next(iter(self._queue), None)
