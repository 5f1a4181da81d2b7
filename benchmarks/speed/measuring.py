"""The wall time, CPU time and memory of a command, with all that it starts."""

import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SAMPLE_EVERY_S = 0.5


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    """Of the whole machine, as a browser's processes come and go."""


def cost_of(command: list[str], folder: Path) -> Cost:
    started, busy = time.perf_counter(), _busy_s()
    _run(command, folder)
    return Cost(time.perf_counter() - started, _busy_s() - busy)


def peak_mb(command: list[str], folder: Path) -> float:
    """The sum of proportional set sizes, which counts a shared page once. Linux only. Sampling it slows the run."""
    samples, ended = [0], threading.Event()

    def sample() -> None:
        while not ended.wait(_SAMPLE_EVERY_S):
            samples.append(sum(map(_memory, psutil.Process().children(recursive=True))))

    threading.Thread(target=sample, daemon=True).start()
    _run(command, folder)
    ended.set()
    return max(samples) / 1e6


def _run(command: list[str], folder: Path) -> None:
    with tempfile.TemporaryFile("w+") as log:
        if status := subprocess.call(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT):
            log.seek(0)
            sys.exit(f"{' '.join(command)} ended with status {status}:\n{log.read()[-3000:]}")


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(getattr(process.memory_full_info(), "pss", 0))
    return 0


def _busy_s() -> float:
    times = psutil.cpu_times()
    return times.user + times.system
