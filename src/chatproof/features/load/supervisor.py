"""Start the Locust process, record its events, and end it in time whatever it does.

Locust needs a process of its own, as it patches the standard library for gevent.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from rich.progress import BarColumn, TextColumn, TimeElapsedColumn

from chatproof.console.terminal import progress_bar
from chatproof.features.load.protocol import (
    JOIN_TIMEOUT_S,
    SILENCE_TIMEOUT_S,
    STOP_TIMEOUT_S,
    Heartbeat,
    LoadAttempt,
    LoadJob,
    LoadNotice,
    Started,
    parse_event,
)
from chatproof.model.result import now

_POLL_S = 0.1
_STOPPING_S = 2 * STOP_TIMEOUT_S + 2
_LOG_TAIL_BYTES = 4000
# -P keeps the suite's modules from standing in for a library's.
_COMMAND = [sys.executable, "-P", "-m", "chatproof.features.load.locust_process"]


class EventLog:
    """The events of a load test. The attempts wait in the file `spool`, as an hour of them may not fit in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.started_at = now()
        self.began: float | None = None  # this and the deadline are on the monotonic clock
        self.deadline = time.monotonic() + 2 * (JOIN_TIMEOUT_S + SILENCE_TIMEOUT_S)
        self.heartbeats: list[Heartbeat] = []
        self.doubts: list[str] = []
        self.warnings: list[str] = []
        self.marker_owners: dict[str, tuple[str, int]] = {}  # the probe and the user that sent each marker
        self.finished = self.failed = 0
        self._spool = spool

    def add(self, line: bytes) -> None:
        match event := parse_event(line):
            case Started():
                self.started_at, self.began = now(), time.monotonic()
                self.deadline = self.began + event.longest_s + SILENCE_TIMEOUT_S
            case LoadAttempt():
                self._spool.write(line)
                self.finished += event.reply.outcome == "answered"
                self.failed += event.reply.outcome != "answered"
                if event.marker in event.reply.question:
                    self.marker_owners[event.marker] = event.probe, event.user
            case Heartbeat():
                self.heartbeats.append(event)
            case LoadNotice():
                (self.doubts if event.kind == "doubt" else self.warnings).append(event.text)

    def attempts(self) -> Iterator[LoadAttempt]:
        self._spool.seek(0)
        return (event for event in map(parse_event, self._spool) if isinstance(event, LoadAttempt))


def supervise(job: LoadJob, spool: IO[bytes], stop: threading.Event) -> EventLog:
    """Run the job until it ends, `stop` is set or its deadline has passed. Any bad end is recorded as a doubt."""
    events = EventLog(spool)
    # Locust's own variables could switch off the patch that lets the users run side by side.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOCUST_")}
    with tempfile.TemporaryFile() as log:
        # A session of its own keeps Ctrl-C for us.
        process = subprocess.Popen(
            _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment, start_new_session=True
        )
        assert process.stdin
        close_input = threading.Event()
        threading.Thread(target=_send_job, args=(process.stdin, job, close_input), daemon=True).start()
        reader = threading.Thread(target=_read_events, args=(process.stdout, events), daemon=True)
        try:
            reader.start()
            columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
            with progress_bar(*columns, is_wanted=job.plan is not None) as progress:
                task = progress.add_task("", total=job.plan.duration_s if job.plan else None, start=False)
                while (status := process.poll()) is None and time.monotonic() < events.deadline:
                    if stop.is_set():
                        close_input.set()
                        events.deadline = min(events.deadline, time.monotonic() + _STOPPING_S)
                    if events.began:
                        counts = f"{events.finished:,} replies, {events.failed:,} errors"
                        progress.start_task(task)
                        progress.update(task, description=counts, completed=time.monotonic() - events.began)
                    time.sleep(_POLL_S)
        finally:
            process.kill()
            process.wait()
            close_input.set()
        reader.join()
        log.seek(max(log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES, 0))
        cause = "".join(f": {line}" for line in log.read().decode(errors="replace").strip().splitlines()[-1:])
    if status is None:
        events.doubts.append("the Locust process did not end in time, and was killed")
    elif status < 0:  # its last line then tells nothing of the cause
        events.doubts.append(f"the Locust process was killed by signal {-status}")
    elif status:
        events.doubts.append(f"the Locust process ended with status {status}{cause}")
    return events


def _send_job(pipe: IO[bytes], job: LoadJob, close_input: threading.Event) -> None:
    """Send the job, and keep the pipe open. The test stops when it closes, and so also if this process is killed."""
    with suppress(OSError), pipe:
        pickle.dump(job, pipe)
        pipe.flush()
        close_input.wait()


def _read_events(pipe: IO[bytes], events: EventLog) -> None:
    with pipe:
        try:
            for line in pipe:
                if line.endswith(b"\n"):  # else the process was killed in the middle of it
                    events.add(line)
        except (OSError, ValueError) as error:
            events.doubts.append(f"the replies could not be taken down: {error}")
            events.deadline = 0
