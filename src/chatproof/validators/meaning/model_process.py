"""The models in a process of their own. In a thread, loading them holds up every conversation for many seconds."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from chatproof.errors import BrokenError
from chatproof.validators.meaning.inference import as_broken

_MOST_STARTS = 3


class ModelProcess:
    """It starts at the first call, and takes one call at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._starts = 0
        atexit.register(self.close)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if not self._process or (self._process.poll() is not None and self._starts < _MOST_STARTS):
            self._stop()
            self._process = _start()
            self._starts += 1
        process = self._process
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(pickle.dumps((function, arguments)))
            process.stdin.flush()
            failure, result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            raise BrokenError(
                f"the process of the local models ended with status {process.returncode}; "
                "give the machine more memory, or lower `workers`"
            ) from None
        if failure:
            raise BrokenError(failure)
        return result

    def close(self) -> None:
        self._starts = _MOST_STARTS
        self._stop()

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # closes its pipes, and waits
                pass


MODEL_PROCESS = ModelProcess()


def _start() -> subprocess.Popen[bytes]:
    # Threads that wait for each other on cores that a browser keeps busy take half as much CPU time again.
    environment = {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // 2, 1))} | os.environ
    # -P: a file in the suite's folder must not stand in for a library.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library may print
    calls: SimpleQueue[tuple[Callable[..., Any], tuple[object, ...]]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the run has gone, though a download may be under way

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = calls.get()
        try:
            answer = pickle.dumps((None, function(*arguments)))
        except Exception as error:
            answer = pickle.dumps((str(as_broken(error)), None))
        answers.write(answer)
        answers.flush()
