"""Start the Locust process, take down what it tells, and end it in time whatever it does."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import IO

from chatproof.errors import InputError
from chatproof.features.load.locust.job import GATHERING_S, HALTING_S, SILENCE_S, Job
from chatproof.features.load.plan import Began, Exchange, Notice, Pulse, event_in
from chatproof.model.result import now

_LOOK_S = 0.1
_STOPPING_S = 2 * HALTING_S + 2
_END_OF_THE_LOG = 4000


class Recording:
    """The replies wait in a file without a name, as an hour of them may not fit in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.started_at = now()
        self.began: float | None = None
        self.deadline = time.monotonic() + 2 * (GATHERING_S + SILENCE_S)
        self.pulses: list[Pulse] = []
        self.notices: list[Notice] = []
        self.finished = self.failed = 0
        self._spool = spool

    def take(self, line: bytes) -> None:
        match event := event_in(line):
            case Began():
                self.started_at, self.began = now(), time.monotonic()
                self.deadline = self.began + event.longest_s + SILENCE_S
            case Exchange():
                self._spool.write(line)
                self.finished += event.reply.outcome == "answered"
                self.failed += event.reply.outcome != "answered"
            case Pulse():
                self.pulses.append(event)
            case Notice():
                self.notices.append(event)

    def exchanges(self) -> Iterator[Exchange]:
        self._spool.seek(0)
        return (event for event in map(event_in, self._spool) if isinstance(event, Exchange))

    def doubt(self, text: str) -> None:
        self.notices.append(Notice(kind="doubt", text=text))


def require_locust() -> None:
    if not find_spec("locust"):
        raise InputError('a load test needs Locust; run `pip install ".[load]"` in a clone of chatproof')


@contextmanager
def recording() -> Iterator[Recording]:
    with tempfile.TemporaryFile() as spool:
        yield Recording(spool)


def supervise(job: Job, record: Recording, stop: threading.Event, on_progress: Callable[[], None]) -> None:
    # Locust's own variables could switch off the patch that lets the users run side by side.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LOCUST_")}
    with tempfile.TemporaryFile() as log:
        # -P keeps the suite's modules from standing in for a library's; a session of its own keeps Ctrl-C for us.
        command = [sys.executable, "-P", "-m", "chatproof.features.load.locust.swarm"]
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=environment, start_new_session=True
        )
        assert process.stdin
        halt = threading.Event()
        threads = [
            threading.Thread(target=_feed, args=(process.stdin, job, halt), daemon=True),
            threading.Thread(target=_take_down, args=(process.stdout, record), daemon=True),
        ]
        try:
            for thread in threads:
                thread.start()
            while process.poll() is None and time.monotonic() < record.deadline:
                if stop.is_set() and not halt.is_set():
                    halt.set()
                    record.deadline = min(record.deadline, time.monotonic() + _STOPPING_S)
                on_progress()
                time.sleep(_LOOK_S)
            status = process.poll()
        finally:
            process.kill()
            process.wait()
            halt.set()
        for thread in threads:
            thread.join()
        log.seek(max(log.seek(0, os.SEEK_END) - _END_OF_THE_LOG, 0))
        last_lines = log.read().decode(errors="replace").strip().splitlines()[-1:]
    if status is None:
        record.doubt("the Locust process did not end in time, and was killed")
    elif status < 0:  # its last line then tells nothing of the cause
        record.doubt(f"the Locust process was killed by signal {-status}")
    elif status:
        last_words = "".join(f": {line}" for line in last_lines)
        record.doubt(f"the Locust process ended with status {status}{last_words}")


def _feed(pipe: IO[bytes], job: Job, halt: threading.Event) -> None:
    """The pipe stays open for as long as the test may go on, so it also stops if this process is killed."""
    with suppress(OSError), pipe:
        pickle.dump(job, pipe)
        pipe.flush()
        halt.wait()


def _take_down(pipe: IO[bytes], record: Recording) -> None:
    with pipe:
        try:
            for line in pipe:
                if line.endswith(b"\n"):  # else the process was killed in the middle of it
                    record.take(line)
        except (OSError, ValueError) as error:
            record.doubt(f"the replies could not be taken down: {error}")
            record.deadline = 0
