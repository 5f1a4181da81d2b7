"""Locust's master and workers. The master hands out shares of the plan, and passes on what the workers tell."""

import json
import time
from collections.abc import Callable
from threading import Event as Flag

import gevent
from locust.env import Environment
from locust.exception import RPCError
from locust.rpc import Message

from chatproof.errors import BrokenError
from chatproof.features.load.locust.crowd import Crowd
from chatproof.features.load.locust.job import GATHERING_S, HALTING_S, SILENCE_S, Address, Job
from chatproof.features.load.locust.users import end_process_after, longest_s, play_share
from chatproof.features.load.plan import Began, Event, Notice, Plan, Pulse, Share, as_line, event_in
from chatproof.redaction.secrets import Secrets

_HELLO, _SHARE, _EVENTS, _HALT = "chatproof_hello", "chatproof_share", "chatproof_events", "chatproof_halt"
_LOOK_S = 0.05
_BATCH_S = 0.25


class Master:
    def __init__(self, job: Job, address: Address, tell: Callable[[Event], None], stop: Flag) -> None:
        self._job, self._address, self._tell, self._stop = job, address, tell, stop
        self._targets: dict[str, str] = {}
        self._heard_at: dict[str, float] = {}  # of the workers that have not ended
        try:
            self._runner = Environment().create_master_runner(address.host, address.port)
        except (RPCError, SystemExit):
            raise BrokenError(
                f"--listen {address}: the port is in use, or that is no IP address of this machine; choose another"
            ) from None
        self._runner.register_message(_HELLO, self._on_hello)
        self._runner.register_message(_EVENTS, self._on_events)

    def run(self, plan: Plan) -> None:
        try:
            self._gather()
            if not self._stop.is_set():
                self._lead(plan)
        finally:
            self._runner.send_message(_HALT, {"reason": "the master called the test off"})
            gevent.sleep(_BATCH_S)  # for the message to leave

    def _gather(self) -> None:
        deadline = time.monotonic() + GATHERING_S
        while len(self._targets) < self._job.workers and not self._stop.wait(_LOOK_S):
            if time.monotonic() > deadline:
                raise BrokenError(
                    f"{len(self._targets)} of {self._job.workers} workers came within {GATHERING_S} s; "
                    f"start each with `chatproof load --join {self._address}`"
                )
        for worker, target in self._targets.items():
            if target != self._job.target:
                reason = (
                    f"the worker on {_machine(worker)} would test {target}, and the master {self._job.target}; "
                    "give them the same --url, --channel and --project"
                )
                self._runner.send_message(_HALT, {"reason": reason})
                raise BrokenError(reason)

    def _lead(self, plan: Plan) -> None:
        shares = [Share(plan=plan, index=index, total=len(self._targets)) for index in range(len(self._targets))]
        most_s = longest_s(shares[0]) + SILENCE_S
        end_process_after(most_s + SILENCE_S)
        self._tell(Began(longest_s=most_s))
        self._heard_at = dict.fromkeys(self._targets, time.monotonic())
        for worker, share in zip(self._targets, shares, strict=True):
            self._runner.send_message(_SHARE, {"share": as_line(share)}, worker)
        self._await_workers(most_s, self._stop)
        if self._heard_at:
            self._runner.send_message(_HALT, {"reason": "the master stopped the test"})
            self._await_workers(HALTING_S + 1, Flag())

    def _await_workers(self, seconds: float, stop: Flag) -> None:
        deadline = time.monotonic() + seconds
        while self._heard_at and time.monotonic() < deadline and not stop.wait(_LOOK_S):
            for worker in [one for one, at in self._heard_at.items() if at < time.monotonic() - SILENCE_S]:
                del self._heard_at[worker]
                self._runner.send_message(_HALT, {"reason": "the master gave this worker up"}, worker)
                self._tell(Notice(kind="doubt", text=f"the worker on {_machine(worker)} fell silent"))

    def _on_hello(self, msg: Message, **_: object) -> None:
        if len(self._targets) < self._job.workers:
            self._targets[msg.node_id] = msg.data["target"]
        else:
            self._runner.send_message(_HALT, {"reason": "the master has all the workers that it expects"}, msg.node_id)

    def _on_events(self, msg: Message, **_: object) -> None:
        if msg.node_id not in self._heard_at:
            return
        self._heard_at[msg.node_id] = time.monotonic()
        for event in map(event_in, msg.data["lines"]):
            self._tell(event)
            if isinstance(event, Pulse) and event.is_last:
                del self._heard_at[msg.node_id]


class Worker:
    """It has its own configuration, secrets and confirmed hosts: a master chooses the questions, but not the host."""

    def __init__(self, job: Job, address: Address, tell: Callable[[Event], None], stop: Flag) -> None:
        self._job, self._address, self._tell, self._stop = job, address, tell, stop
        self._share: Share | None = None
        self._halted_because: str | None = None
        self._unsent: list[str] = []
        self._heard_at = self._sent_at = time.monotonic()

    def run(self, secrets: Secrets) -> None:
        if not (share := self._join()):
            return
        self._tell(Began(longest_s=longest_s(share)))
        crowd = Crowd(self._job, share, secrets, self._pass_on)

        def look_around() -> None:
            if self._stop.is_set():
                crowd.halt("a worker was interrupted")
            elif self._halted_because or self._is_deserted:
                crowd.halt()
            if time.monotonic() > self._sent_at + _BATCH_S:
                self._flush()

        play_share(self._runner, crowd, share, self._pass_on, look_around)
        self._flush()
        # Closing the link is what waits for the last records to leave.
        self._runner.greenlet.kill()
        context = self._runner.client.socket.context
        self._runner.client.close(linger=0 if self._is_deserted else 1000 * HALTING_S)
        context.term()
        if crowd.is_halted and (self._halted_because or self._is_deserted):
            raise BrokenError(self._halted_because or f"the master at {self._address} fell silent")

    @property
    def _is_deserted(self) -> bool:
        return time.monotonic() > self._heard_at + SILENCE_S

    def _join(self) -> Share | None:
        environment = Environment()
        environment.events.heartbeat_received.add_listener(self._on_heartbeat)
        connecting = gevent.spawn(environment.create_worker_runner, self._address.host, self._address.port)
        deadline = time.monotonic() + GATHERING_S
        while not connecting.ready() and time.monotonic() < deadline:
            if self._stop.wait(_LOOK_S):
                return None
        if not connecting.successful():
            raise BrokenError(
                f"no master answered at {self._address}; start one with `chatproof load --expect-workers N`, "
                "and with --listen if it is on another machine"
            )
        self._runner, self._heard_at = connecting.value, time.monotonic()
        end_process_after(GATHERING_S + 2 * SILENCE_S)
        self._runner.register_message(_SHARE, self._on_share)
        self._runner.register_message(_HALT, self._on_halt)
        self._runner.send_message(_HELLO, {"target": self._job.target})
        while not self._share and not self._stop.wait(_LOOK_S):
            if self._halted_because or self._is_deserted:
                raise BrokenError(self._halted_because or f"the master at {self._address} fell silent")
        return self._share

    def _pass_on(self, event: Event) -> None:
        self._unsent.append(as_line(event))
        if isinstance(event, Notice | Pulse):
            self._tell(event)

    def _flush(self) -> None:
        lines, self._unsent, self._sent_at = self._unsent, [], time.monotonic()
        self._runner.send_message(_EVENTS, {"lines": lines})

    def _on_heartbeat(self, **_: object) -> None:
        self._heard_at = time.monotonic()

    def _on_share(self, msg: Message, **_: object) -> None:
        self._share = Share.model_validate(json.loads(msg.data["share"]))

    def _on_halt(self, msg: Message, **_: object) -> None:
        self._halted_because = self._halted_because or msg.data["reason"]


def _machine(worker: str) -> str:
    """Locust's name for a worker is its machine's, and a random part."""
    return worker.rpartition("_")[0]
