"""Play queued probes ahead of the tests that wait for them."""

import asyncio
import threading
from collections.abc import Mapping

from chatproof.channels.browser.fibers import Fiber, wait
from chatproof.model.probe import Probe
from chatproof.model.result import Attempt
from chatproof.runner.dialogue import Player

# Each probe would wait out its time-out to say the same thing.
GIVE_UP_AFTER = 3


class Runner:
    def __init__(self, player: Player, workers: int, max_failures: int = 0) -> None:
        self.player = player
        self._workers = workers
        self._max_failures = max_failures
        self._queue: dict[str, Probe] = {}
        self._attempts: dict[str, asyncio.Future[Attempt]] = {}
        self._fibers: list[Fiber] = []
        self._wanted: str | None = None
        self._failures = 0
        self._has_read_a_reply = False
        self._unreadable: list[str] = []

    @property
    def gave_up_because(self) -> str | None:
        """Set once the first conversations have all broken in the same way, and none has got a reply."""
        if self._has_read_a_reply:
            return None
        return next((reason for reason in self._unreadable if self._unreadable.count(reason) >= GIVE_UP_AFTER), None)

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

    def result(self, name: str) -> Attempt:
        self._wanted = name
        self._fibers = [fiber for fiber in self._fibers if not fiber.done.done()]
        self._fibers += [Fiber(self._work) for _ in range(min(self._workers - len(self._fibers), len(self._queue)))]
        attempt = wait(self.player.playwright, self._attempts[name])
        del self._attempts[name]
        return attempt

    def stop(self) -> None:
        """Send nothing more, and close the conversations in flight."""
        self._queue.clear()
        for fiber in self._fibers:
            fiber.cancel()
        for fiber in self._fibers:
            wait(self.player.playwright, fiber.done)

    def _work(self) -> None:
        while name := self._next():
            probe = self._queue.pop(name)
            reason = self.gave_up_because
            attempt = Attempt(error=reason) if reason else self.player.play(probe, name)
            self._failures += attempt.verdict != "passed"
            self._has_read_a_reply |= any(turn.reply.outcome == "answered" for turn in attempt.turns)
            if attempt.verdict == "broken" and not reason:
                self._unreadable.append(attempt.reason)
            self._attempts[name].set_result(attempt)

    def _next(self) -> str | None:
        # The run may still go on past the limit, as an expected failure does not count for pytest.
        if self._max_failures and self._failures >= self._max_failures:
            return self._wanted if self._wanted in self._queue else None
        return next(iter(self._queue), None)
