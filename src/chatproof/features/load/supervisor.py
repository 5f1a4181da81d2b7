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
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import IO

from chatproof.errors import InputError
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


class EventLog:
    """The events of a load test. The attempts wait in the file `spool`, as an hour of them may not fit in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.started_at = now()
        self.began: float | None = None  # this and the deadline are on the monotonic clock
        self.deadline = time.monotonic() + 2 * (JOIN_TIMEOUT_S + SILENCE_TIMEOUT_S)
        self.heartbeats: list[Heartbeat] = []
        self.notices: list[LoadNotice] = []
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
            case Heartbeat():
                self.heartbeats.append(event)
            case LoadNotice():
                self.notices.append(event)

    def attempts(self) -> Iterator[LoadAttempt]:
        self._spool.seek(0)
        return (event for event in map(parse_event, self._spool) if isinstance(event, LoadAttempt))

    def doubt(self, text: str) -> None:
        self.notices.append(LoadNotice(kind="doubt", text=text))


def require_locust() -> None:
    if not find_spec("locust"):
        raise InputError('a load test needs Locust; run `pip install ".[load]"` in a clone of chatproof')


def supervise(job: LoadJob, events: EventLog, stop: threading.Event, on_progress: Callable[[], None]) -> None:
    """Run the job until it ends, `stop` is set or its deadline has passed. Any bad end is recorded as a doubt."""
    # Locust's own variables could switch off the patch that lets the users run side by side.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOCUST_")}
    with tempfile.TemporaryFile() as log:
        # -P keeps the suite's modules from standing in for a library's; a session of its own keeps Ctrl-C for us.
        command = [sys.executable, "-P", "-m", "chatproof.features.load.locust_process"]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment, start_new_session=True
        )
        assert process.stdin
        close_input = threading.Event()
        threads = [
            threading.Thread(target=_send_job, args=(process.stdin, job, close_input), daemon=True),
            threading.Thread(target=_read_events, args=(process.stdout, events), daemon=True),
        ]
        try:
            for thread in threads:
                thread.start()
            while process.poll() is None and time.monotonic() < events.deadline:
                if stop.is_set() and not close_input.is_set():
                    close_input.set()
                    events.deadline = min(events.deadline, time.monotonic() + _STOPPING_S)
                on_progress()
                time.sleep(_POLL_S)
            status = process.poll()
        finally:
            process.kill()
            process.wait()
            close_input.set()
        for thread in threads:
            thread.join()
        log.seek(max(log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES, 0))
        last_lines = log.read().decode(errors="replace").strip().splitlines()[-1:]
    if status is None:
        events.doubt("the Locust process did not end in time, and was killed")
    elif status < 0:  # its last line then tells nothing of the cause
        events.doubt(f"the Locust process was killed by signal {-status}")
    elif status:
        cause = "".join(f": {line}" for line in last_lines)
        events.doubt(f"the Locust process ended with status {status}{cause}")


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
            events.doubt(f"the replies could not be taken down: {error}")
            events.deadline = 0
