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

_SAMPLE_EVERY_S = 1


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    """Of the whole machine, as a browser's processes come and go."""
    peak_mb: float
    """The sum of the processes' proportional set sizes, which counts a shared page once. Linux only."""

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s, {self.cpu_s:.0f} CPU s, {self.peak_mb:.0f} MB"


def measure(command: list[str], folder: Path) -> Cost:
    samples, ended = [0], threading.Event()
    with tempfile.TemporaryFile("w+") as log:
        started, busy = time.perf_counter(), _busy_s()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)

        def sample() -> None:
            while not ended.wait(_SAMPLE_EVERY_S):
                with suppress(psutil.Error):
                    root = psutil.Process(process.pid)
                    samples.append(sum(map(_memory, [root, *root.children(recursive=True)])))

        threading.Thread(target=sample, daemon=True).start()
        status = process.wait()
        cost = Cost(time.perf_counter() - started, _busy_s() - busy, max(samples) / 1e6)
        ended.set()
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} ended with status {status}:\n{log.read()[-3000:]}")
    return cost


def _memory(process: psutil.Process) -> int:
    try:
        return int(getattr(process.memory_full_info(), "pss", 0))
    except psutil.Error:
        return 0


def _busy_s() -> float:
    times = psutil.cpu_times()
    return times.user + times.system
