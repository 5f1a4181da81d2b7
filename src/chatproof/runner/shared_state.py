"""What all conversations of a run share, also where pytest-xdist spreads them over processes."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from chatproof.errors import BrokenError
from chatproof.system.writing import replacing

T = TypeVar("T")


@dataclass
class Counters:
    """The run's messages and failures so far. Times are of time.monotonic(), which all processes share."""

    messages: int = 0
    last_sent_at: float = -1e9
    next_turn_at: float = 0
    paused_at: float = -1e9
    paused_until: float = 0
    pauses_in_a_row: int = 0
    slowed_gap_s: float = 0
    # Probes are played ahead, so the first is known before the second.
    failures: int = 0
    failed_tests: int = 0
    stopped_because: str | None = None


class SharedState:
    """Counters and results of one-time work. With a `folder`, every process that is given it shares them."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._counters = Counters()
        self._done: dict[str, dict[str, Any]] = {}

    @contextmanager
    def open(self) -> Iterator[Counters]:
        """Locks the counters for a change. Nothing in the block may wait."""
        with self._locked("counters"):
            path = self._folder / "counters.json" if self._folder else None
            counters = Counters(**json.loads(path.read_bytes())) if path and path.exists() else self._counters
            yield counters
            if path:
                _write(path, asdict(counters))

    def once(self, key: str, work: Callable[[], T]) -> T:
        """Returns what `work` gave the first time. A failure is not tried again, as that might lock an account."""
        name = hashlib.sha256(key.encode()).hexdigest()
        path = self._folder / f"{name}.json" if self._folder else None
        with self._locked(name):
            if path and path.exists():
                self._done[name] = json.loads(path.read_bytes())
            elif name not in self._done:
                try:
                    self._done[name] = {"value": work()}
                except BrokenError as error:
                    self._done[name] = {"error": [str(error), error.outcome]}
                if path:
                    _write(path, self._done[name])
        if "error" in self._done[name]:
            raise BrokenError(*self._done[name]["error"])
        value: T = self._done[name]["value"]
        return value

    def _locked(self, name: str) -> AbstractContextManager[object]:
        if not self._folder:
            return nullcontext()
        from filelock import FileLock

        return FileLock(self._folder / f"{name}.lock", poll_interval=0.005)


def _write(path: Path, data: object) -> None:
    """Writes in one step, as a process may be interrupted at any point."""
    with replacing(path) as draft:
        draft.write_text(json.dumps(data), encoding="utf-8")
