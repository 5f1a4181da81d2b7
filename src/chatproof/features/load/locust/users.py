"""Run a crowd as Locust's users, and see to it that they end."""

import faulthandler
import time
from collections.abc import Callable

import gevent
from locust import User, task
from locust.exception import StopUser
from locust.runners import Runner

from chatproof.features.load.locust.crowd import Crowd
from chatproof.features.load.locust.job import HALTING_S, SILENCE_S
from chatproof.features.load.plan import Event, Pulse, Share

_TICK_S = 0.05
_PULSE_S = 1


def longest_s(share: Share) -> float:
    return share.plan.duration_s + share.plan.drain_s + HALTING_S


def end_process_after(seconds: float) -> None:
    """From a thread outside Python, so that it works whatever hangs. A later call replaces it."""
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)


def play_share(
    runner: Runner, crowd: Crowd, share: Share, tell: Callable[[Event], None], look_around: Callable[[], None]
) -> None:
    """`look_around` is called often, and may halt the crowd."""
    end_process_after(longest_s(share) + SILENCE_S)
    numbers = iter(share.users)

    class Visitor(User):
        @task
        def visit(self) -> None:
            crowd.play(next(numbers))
            raise StopUser

    # Not by runner.start(), which moves users between workers when one comes or goes, and so breaks off their replies.
    runner.environment.user_classes = [Visitor]
    runner.spawn_users({Visitor.__name__: len(share.users)})
    meter = _Meter(crowd, share.index)
    while runner.user_count and not crowd.is_halted and crowd.now_s < share.plan.duration_s + share.plan.drain_s:
        meter.sleep()
        if meter.is_due:
            tell(meter.pulse())
        look_around()
    for close in crowd.cut_off():
        gevent.spawn(close)
    runner.user_greenlets.join(timeout=HALTING_S)
    runner.user_greenlets.kill(block=False)
    tell(meter.pulse(is_last=True))


class _Meter:
    """How hard the process works. Locust's own figure comes every 10 s, and misses a machine that is busy otherwise."""

    def __init__(self, crowd: Crowd, worker: int) -> None:
        self._crowd, self._worker = crowd, worker
        self._since_s, self._cpu_s, self._lag_s, self._users = 0.0, time.process_time(), 0.0, 0

    @property
    def is_due(self) -> bool:
        return self._crowd.now_s >= self._since_s + _PULSE_S

    def sleep(self) -> None:
        before = time.monotonic()
        gevent.sleep(_TICK_S)
        self._lag_s = max(self._lag_s, time.monotonic() - before - _TICK_S)
        self._users = max(self._users, self._crowd.active)

    def pulse(self, *, is_last: bool = False) -> Pulse:
        now_s, cpu_s = self._crowd.now_s, time.process_time()
        pulse = Pulse(
            worker=self._worker,
            at_s=now_s,
            users=self._users,
            begun=self._crowd.begun,
            cpu=(cpu_s - self._cpu_s) / max(now_s - self._since_s, _PULSE_S),
            lag_s=self._lag_s,
            is_last=is_last,
        )
        self._since_s, self._cpu_s, self._lag_s, self._users = now_s, cpu_s, 0, 0
        return pulse
