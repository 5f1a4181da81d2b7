"""Runs the models in a process of their own. In a thread, loading them holds up every conversation for seconds."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from typing import Any

from chatproof.errors import BrokenError
from chatproof.system.background import in_background
from chatproof.validators.models.inference import as_broken

_MOST_STARTS = 3
_REPORT_EVERY_S = 0.5
# Even a slow download takes this much CPU time within the patience. A process that only waits does not.
_PROGRESS_S = 0.1


class ModelProcess:
    """A process that starts at the first call and takes one at a time, for as long as it makes progress."""

    def __init__(self, patience_s: float = 180) -> None:
        self._patience_s = patience_s
        self._process: subprocess.Popen[bytes] | None = None
        self._starts = 0
        self._cpu_s = 0.0
        self._terminal: int | None = None
        atexit.register(self.close)

    def show_downloads(self) -> None:
        """Keeps hold of the terminal for the progress bars, as pytest is about to capture stderr."""
        if self._terminal is None and os.isatty(2):
            self._terminal = os.dup(2)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Runs the function in the process. Raises BrokenError if it fails, or if the process dies or stalls."""
        if not self._process or (self._process.poll() is not None and self._starts < _MOST_STARTS):
            self._stop()
            self._process, self._cpu_s = _start(self._terminal), 0
            self._starts += 1
        process = self._process
        try:
            failure, result = self._await(process, pickle.dumps((function, arguments)))
        except TimeoutError:
            self._stop()
            raise BrokenError(
                f"the process of the local models made no progress for {self._patience_s:g} s; run again, and if the "
                "models are not downloaded yet, check the access to huggingface.co"
            ) from None
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            raise BrokenError(
                f"the process of the local models ended with status {process.returncode}; "
                "give the machine more memory, or lower `workers`"
            ) from None
        if failure:
            raise BrokenError(failure)
        return result

    def _await(self, process: subprocess.Popen[bytes], request: bytes) -> Any:
        answer = in_background(lambda: self._exchange(process, request))
        # Counted in waits and not by the clock, which also runs while the whole machine stands still.
        cpu_s, idle_s = self._cpu_s, 0.0
        while not wait([answer], _REPORT_EVERY_S).done:
            if self._cpu_s >= cpu_s + _PROGRESS_S:
                cpu_s, idle_s = self._cpu_s, 0
            elif (idle_s := idle_s + _REPORT_EVERY_S) >= self._patience_s:
                raise TimeoutError
        return answer.result()

    def _exchange(self, process: subprocess.Popen[bytes], request: bytes) -> Any:
        assert process.stdin
        assert process.stdout
        process.stdin.write(request)
        process.stdin.flush()
        while isinstance(message := pickle.load(process.stdout), float):
            self._cpu_s = message
        return message

    def close(self) -> None:
        self._starts = _MOST_STARTS
        self._stop()

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError), self._process:  # closes its pipes, and waits
                pass


MODEL_PROCESS = ModelProcess()


def _start(stderr: int | None) -> subprocess.Popen[bytes]:
    # Threads that wait for each other on cores that a browser keeps busy take half as much CPU time again.
    environment = {"OMP_NUM_THREADS": str(max((os.cpu_count() or 1) // 2, 1))} | os.environ
    # -P: a file in the suite's folder must not stand in for a library.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=environment, start_new_session=True
    )


def serve() -> None:
    """Answers calls until stdin closes, and reports its CPU time while it works.

    Only this thread reads stdin: on Windows, importing numpy deadlocks while another thread waits for it.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers, lock, is_at_work = os.fdopen(os.dup(1), "wb"), threading.Lock(), threading.Event()
    os.dup2(2, 1)  # a library may print

    def send(message: bytes) -> None:
        try:
            with lock:
                answers.write(message)
                answers.flush()
        except OSError:
            os._exit(0)  # the run has gone, though a download may be under way

    def report() -> None:
        while is_at_work.wait():
            send(pickle.dumps(time.process_time()))
            time.sleep(_REPORT_EVERY_S)

    threading.Thread(target=report, daemon=True).start()
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)
        is_at_work.set()
        try:
            answer = pickle.dumps((None, function(*arguments)))
        except Exception as error:
            answer = pickle.dumps((str(as_broken(error)), None))
        is_at_work.clear()
        send(answer)
