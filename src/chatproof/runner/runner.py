"""Play queued probes ahead of the tests that wait for them."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice

from chatproof.browser.session.fibers import Fiber, sleep, wait
from chatproof.errors import describe_crash
from chatproof.model.result import Attempt
from chatproof.probe import Probe
from chatproof.runner.dialogue import Player
from chatproof.runner.retrying import NOT_TRIED, DeadSiteDetector, Played, Retries
from chatproof.runner.shared_state import SharedState
from chatproof.runner.slots import Phase, Slots
from chatproof.runner.voting import vote


@dataclass(eq=False)
class Runner:
    """Plays up to `workers` probes at once, each with its samples and retries, on Playwright's one thread."""

    player: Player
    shared: SharedState
    workers: int
    retries: int
    max_failures: int
    on_start: Callable[[str], None]

    def __post_init__(self) -> None:
        self.dead_site = DeadSiteDetector()
        self._slots = Slots(self.player.playwright, self.workers)
        # Others get their pages ready, or are graded, while `workers` talk. Not if a verdict may stop the run, or the
        # site is to see one page at a time.
        self._most_fibers = self.workers if self.max_failures or self.workers == 1 else 2 * self.workers
        self._queue: OrderedDict[str, Probe] = OrderedDict()
        self._attempts: dict[str, asyncio.Future[list[Attempt]]] = {}
        self._samples: dict[str, list[list[Attempt]]] = {}
        """The samples of the probes that have begun. One that is still being played is empty."""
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
        """Waits for a probe, and returns the attempts of all its samples in the order in which those began."""
        self._wanted = name
        self._fibers = [fiber for fiber in self._fibers if not fiber.done.done()]
        waiting = sum(probe.repeat for probe in islice(self._queue.values(), self._most_fibers))
        self._fibers += [Fiber(self._work) for _ in range(min(self._most_fibers - len(self._fibers), waiting))]
        attempts = wait(self.player.playwright, self._attempts[name])
        del self._attempts[name]
        return attempts

    def unclaimed(self) -> dict[str, list[Attempt]]:
        """Returns the probes that were played to the end, and that no test has asked for."""
        return {name: future.result() for name, future in self._attempts.items() if future.done()}

    def stop(self) -> None:
        """Send nothing more, and close the conversations in flight."""
        self._queue.clear()
        for fiber in self._fibers:
            fiber.cancel()
        for fiber in self._fibers:
            wait(self.player.playwright, fiber.done)

    def _work(self) -> None:
        try:
            while name := self._next():
                self._take_a_sample(name)
        except Exception as error:  # on a full disk, for example; the tests would wait for ever
            self._queue.clear()
            for name in self._attempts:
                self._hand_over(name, [Attempt(error=describe_crash(error))])

    def _hand_over(self, name: str, attempts: list[Attempt]) -> None:
        if (future := self._attempts.get(name)) and not future.done():
            future.set_result(attempts)

    def _take_a_sample(self, name: str) -> None:
        probe, samples = self._queue[name], self._samples.setdefault(name, [])
        if not samples:
            self.on_start(name)
        samples.append(sample := [])
        if len(samples) == probe.repeat:
            del self._queue[name]
        title = f"{name} sample {len(samples)}" if probe.repeat > 1 else name
        sample += self._play(probe, title, is_first=len(samples) == 1)
        if len(samples) == probe.repeat and all(samples):
            attempts = [attempt for sample in self._samples.pop(name) for attempt in sample]
            with self.shared.open() as counters:
                counters.failures += vote(attempts, probe).verdict != "passed"
            self._hand_over(name, attempts)

    def _play(self, probe: Probe, name: str, *, is_first: bool) -> list[Attempt]:
        attempts: list[Attempt] = []
        retries = Retries(self.retries, is_first)
        while played := self._attempt(probe, f"{name} retry {len(attempts)}" if attempts else name):
            if attempts:
                attempts[-1].retried = True
            attempts.append(played.attempt)
            if (pause_s := retries.pause_after(played, self.dead_site)) is None:
                break
            sleep(self.player.playwright, pause_s)
        if attempts:
            return attempts
        if reason := self.player.pacer.stopped_because:
            return [Attempt(error=reason)]
        return [Attempt(error=self.dead_site.gave_up_because, warnings=[NOT_TRIED])]

    def _attempt(self, probe: Probe, name: str) -> Played | None:
        """Returns None once nothing more may be sent."""
        if self.is_over:
            return None
        with self._slots.slot() as slot:
            slot.begin(Phase.PREPARING)
            with self.player.prepared(name) as conversation:
                slot.enter()
                slot.begin(Phase.OPENING)
                return None if self.is_over else self.player.play(probe, conversation, slot)

    @property
    def is_over(self) -> bool:
        return bool(self.player.pacer.stopped_because or self.dead_site.gave_up_because)

    def _next(self) -> str | None:
        with self.shared.open() as counters:
            is_past_the_limit = 0 < self.max_failures <= counters.failures
        # The run may still go on past the limit, as an expected failure does not count for pytest.
        if is_past_the_limit:
            return self._wanted if self._wanted in self._queue else None
        return next(iter(self._queue), None)
