"""The process that runs the users on Locust: alone, as the master of some workers, or as one of those.

It reads a LoadJob from its input, writes events as lines, and stops when its input closes. No other imports Locust.
"""

import locust  # first: it patches the standard library for gevent, which breaks what was imported before

# isort: split
import faulthandler
import json
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import gevent
from locust.env import Environment
from locust.exception import RPCError, StopUser
from locust.rpc import Message
from locust.runners import Runner

from chatproof.errors import BrokenError, describe_crash
from chatproof.features.load.protocol import (
    JOIN_TIMEOUT_S,
    SILENCE_TIMEOUT_S,
    STOP_TIMEOUT_S,
    Heartbeat,
    LoadEvent,
    LoadJob,
    LoadNotice,
    LoadPlan,
    MasterAddress,
    Started,
    as_line,
    parse_event,
)
from chatproof.features.load.users import SimulatedUsers
from chatproof.redaction.secrets import Secrets

# The messages between a master and its workers.
_HELLO, _PLAN, _EVENTS, _HALT = "chatproof_hello", "chatproof_plan", "chatproof_events", "chatproof_halt"
_POLL_S = 0.05
_BATCH_S = 0.25
_HEARTBEAT_S = 1
_OPEN_FILES = 65_536

_Emit = Callable[[LoadEvent], None]
_STOP = threading.Event()  # set when the input closes


def main() -> None:
    _end_process_after(JOIN_TIMEOUT_S + SILENCE_TIMEOUT_S)
    events = os.fdopen(os.dup(1), "w", buffering=1, encoding="ascii")
    os.dup2(2, 1)  # what a library prints is no event
    job: LoadJob = pickle.load(sys.stdin.buffer)
    secrets = Secrets()
    secrets.add(*job.secrets)
    _allow_many_sockets()
    gevent.get_hub().threadpool.spawn(os.read, 0, 1).rawlink(lambda _: _STOP.set())

    def emit(event: LoadEvent) -> None:
        with suppress(OSError):  # the command is gone, which _STOP deals with
            events.write(f"{as_line(event)}\n")

    try:
        if job.master and job.plan:
            _Master(job.master, job.plan, emit).run(job.target)
        elif job.master:
            _LoadWorker(job.master, emit).run(job, secrets)
        elif job.plan:
            runner, users = Environment().create_local_runner(), SimulatedUsers(job, job.plan, secrets, emit)
            emit(Started(longest_s=job.plan.longest_s))
            _play(runner, users, lambda: users.halt() if _STOP.is_set() else None)
    except BrokenError as error:
        emit(LoadNotice(kind="doubt", text=str(error)))
    except Exception as error:  # redacted here, as the command does not know the conversations' own secrets
        emit(LoadNotice(kind="doubt", text=secrets.redact(f"the Locust process crashed: {describe_crash(error)}")))


class _Master:
    """Gives each worker its share of the plan, and passes their events on."""

    def __init__(self, address: MasterAddress, plan: LoadPlan, emit: _Emit) -> None:
        self._address, self._plan, self._emit = address, plan, emit
        self._targets: dict[str, str] = {}  # by worker
        self._heard_at: dict[str, float] = {}  # of the workers that have not ended
        try:
            self._runner = Environment().create_master_runner(address.host, address.port)
        except (RPCError, SystemExit):
            raise BrokenError(
                f"--listen {address}: the port is in use, or that is no IP address of this machine; choose another"
            ) from None
        self._runner.register_message(_HELLO, self._on_hello)
        self._runner.register_message(_EVENTS, self._on_events)

    def run(self, target: str) -> None:
        try:
            _wait(JOIN_TIMEOUT_S, lambda: len(self._targets) == self._plan.workers or _STOP.is_set())
            if not _STOP.is_set():
                self._check_workers(target)
                self._run_plan()
        finally:
            self._halt("the master called the test off")
            gevent.sleep(_BATCH_S)  # for the message to leave

    def _check_workers(self, target: str) -> None:
        if len(self._targets) < self._plan.workers:
            raise BrokenError(
                f"{len(self._targets)} of {self._plan.workers} workers came within {JOIN_TIMEOUT_S} s; "
                f"start each with `chatproof load --join {self._address}`"
            )
        for worker, its_target in self._targets.items():
            if its_target != target:
                reason = (
                    f"the worker on {_machine(worker)} would test {its_target}, and the master {target}; "
                    "give them the same --url, --channel and --project"
                )
                self._halt(reason)
                raise BrokenError(reason)

    def _run_plan(self) -> None:
        longest_s = self._plan.longest_s + SILENCE_TIMEOUT_S
        _end_process_after(longest_s + SILENCE_TIMEOUT_S)
        self._emit(Started(longest_s=longest_s))
        self._heard_at = dict.fromkeys(self._targets, time.monotonic())
        for index, worker in enumerate(self._targets):
            self._runner.send_message(_PLAN, {"plan": as_line(self._plan.model_copy(update={"worker": index}))}, worker)
        _wait(longest_s, lambda: self._have_all_ended() or _STOP.is_set())
        self._halt("the master stopped the test")
        _wait(STOP_TIMEOUT_S + 1, self._have_all_ended)

    def _have_all_ended(self) -> bool:
        """Give up the workers that have fallen silent, and tell whether none is left."""
        for worker in [one for one, at in self._heard_at.items() if at < time.monotonic() - SILENCE_TIMEOUT_S]:
            del self._heard_at[worker]
            self._halt("the master gave this worker up", worker)
            self._emit(LoadNotice(kind="doubt", text=f"the worker on {_machine(worker)} fell silent"))
        return not self._heard_at

    def _halt(self, reason: str, worker: str | None = None) -> None:
        self._runner.send_message(_HALT, {"reason": reason}, worker)

    def _on_hello(self, msg: Message, **_: object) -> None:
        if len(self._targets) < self._plan.workers:
            self._targets[msg.node_id] = msg.data["target"]
        else:
            self._halt("the master has all the workers that it expects", msg.node_id)

    def _on_events(self, msg: Message, **_: object) -> None:
        if msg.node_id not in self._heard_at:
            return
        self._heard_at[msg.node_id] = time.monotonic()
        for event in map(parse_event, msg.data["lines"]):
            self._emit(event)
            if isinstance(event, Heartbeat) and event.is_last:
                del self._heard_at[msg.node_id]


class _LoadWorker:
    """Plays its share with its own configuration and secrets: a master chooses the questions, but not the host."""

    def __init__(self, address: MasterAddress, emit: _Emit) -> None:
        self._address, self._emit = address, emit
        self._plan: LoadPlan | None = None
        self._halted_because: str | None = None
        self._unsent: list[str] = []
        self._heard_at = self._sent_at = time.monotonic()

    def run(self, job: LoadJob, secrets: Secrets) -> None:
        if not (plan := self._join(job.target)):
            return
        self._emit(Started(longest_s=plan.longest_s))
        users = SimulatedUsers(job, plan, secrets, self._pass_on)

        def on_poll() -> None:
            if _STOP.is_set():
                users.halt("a worker was interrupted")
            elif self._reason_to_end():
                users.halt()
            if time.monotonic() > self._sent_at + _BATCH_S:
                self._flush()

        _play(self._runner, users, on_poll)
        self._flush()
        # Closing the link is what waits for the last records to leave.
        self._runner.greenlet.kill()
        context = self._runner.client.socket.context
        self._runner.client.close(linger=0 if self._is_master_silent() else 1000 * STOP_TIMEOUT_S)
        context.term()
        if users.is_halted and (reason := self._reason_to_end()):
            raise BrokenError(reason)

    def _join(self, target: str) -> LoadPlan | None:
        """Connect to the master and wait for its plan. Return None if this process is stopped first."""
        environment = Environment()
        environment.events.heartbeat_received.add_listener(self._on_heartbeat)
        connecting = gevent.spawn(environment.create_worker_runner, self._address.host, self._address.port)
        _wait(JOIN_TIMEOUT_S, lambda: connecting.ready() or _STOP.is_set())
        if _STOP.is_set():
            return None
        if not connecting.successful():
            raise BrokenError(
                f"no master answered at {self._address}; start one with `chatproof load --expect-workers N`, "
                "and with --listen if it is on another machine"
            )
        self._runner, self._heard_at = connecting.value, time.monotonic()
        _end_process_after(JOIN_TIMEOUT_S + 2 * SILENCE_TIMEOUT_S)
        self._runner.register_message(_PLAN, self._on_plan)
        self._runner.register_message(_HALT, self._on_halt)
        self._runner.send_message(_HELLO, {"target": target})
        while not self._plan and not _STOP.wait(_POLL_S):
            if reason := self._reason_to_end():
                raise BrokenError(reason)
        return self._plan

    def _is_master_silent(self) -> bool:
        return time.monotonic() > self._heard_at + SILENCE_TIMEOUT_S

    def _reason_to_end(self) -> str | None:
        silence = f"the master at {self._address} fell silent" if self._is_master_silent() else None
        return self._halted_because or silence

    def _pass_on(self, event: LoadEvent) -> None:
        self._unsent.append(as_line(event))
        if isinstance(event, LoadNotice | Heartbeat):
            self._emit(event)

    def _flush(self) -> None:
        lines, self._unsent, self._sent_at = self._unsent, [], time.monotonic()
        self._runner.send_message(_EVENTS, {"lines": lines})

    def _on_heartbeat(self, **_: object) -> None:
        self._heard_at = time.monotonic()

    def _on_plan(self, msg: Message, **_: object) -> None:
        self._plan = LoadPlan.model_validate(json.loads(msg.data["plan"]))

    def _on_halt(self, msg: Message, **_: object) -> None:
        self._halted_because = self._halted_because or msg.data["reason"]


def _play(runner: Runner, users: SimulatedUsers, on_poll: Callable[[], None]) -> None:
    """Run the users as Locust's own, and see to it that they end. `on_poll` is called often, and may halt them."""
    plan = users.plan
    _end_process_after(plan.longest_s + SILENCE_TIMEOUT_S)
    numbers = iter(share := plan.share_of(plan.users))

    class Visitor(locust.User):
        @locust.task
        def visit(self) -> None:
            users.play(next(numbers))
            raise StopUser

    # Not by runner.start(), which moves users between workers when one comes or goes, and so breaks off their replies.
    runner.environment.user_classes = [Visitor]
    runner.spawn_users({Visitor.__name__: len(share)})

    def is_running() -> bool:
        return bool(runner.user_count) and not users.is_halted and users.now_s < plan.duration_s + plan.drain_s

    # Each round measures how hard the process works. Locust's own figure comes every 10 s, and misses a busy machine.
    is_last = False
    while not is_last:
        since_s, cpu_s, lag_s, active = users.now_s, time.process_time(), 0.0, 0
        while is_running() and (asleep_s := users.now_s) < since_s + _HEARTBEAT_S:
            gevent.sleep(_POLL_S)
            lag_s, active = max(lag_s, users.now_s - asleep_s - _POLL_S), max(active, users.active)
            on_poll()
        if is_last := not is_running():
            for close in users.cut_off():
                gevent.spawn(close)
            runner.user_greenlets.join(timeout=STOP_TIMEOUT_S)
            runner.user_greenlets.kill(block=False)
        cpu = (time.process_time() - cpu_s) / max(users.now_s - since_s, _HEARTBEAT_S)
        heartbeat = Heartbeat(
            worker=plan.worker, at_s=users.now_s, users=active, begun=users.begun, cpu=cpu, lag_s=lag_s, is_last=is_last
        )
        users.emit(heartbeat)


def _wait(seconds: float, is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not is_done() and time.monotonic() < deadline:
        gevent.sleep(_POLL_S)


def _end_process_after(seconds: float) -> None:
    """Set a deadline that holds whatever hangs, as a thread outside Python keeps it. A later call replaces it."""
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)


def _machine(worker: str) -> str:
    """Return the name of a worker's machine. Locust's name for a worker is that and a random part."""
    return worker.rpartition("_")[0]


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


if __name__ == "__main__":
    main()
    os._exit(0)  # no thread or socket may hold the end up
