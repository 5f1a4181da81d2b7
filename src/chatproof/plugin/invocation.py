"""What passes between `chatproof run`, the plugin and the workers of pytest-xdist."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

FOR_WORKERS = "_CHATPROOF_INVOCATION"
_PATHS = ("config_file", "tests", "out", "shared")


@dataclass(eq=False)
class Invocation:
    config_file: Path | None
    tests: Path
    url: str | None = None
    workers: int | None = None
    out: Path | None = None
    # `chatproof run` takes probe files where pytest takes test files, and names the tests first.
    names_probe_files: bool = False
    is_sabotage: bool = False
    may_reuse: bool = False
    accepted: list[str] = field(default_factory=list)

    # Filled in by the plugin.
    shared: Path | None = None
    is_worker: bool = False
    failed: int = 0
    broken: int = 0
    was_interrupted: bool = False

    def for_workers(self) -> str:
        return json.dumps(asdict(self) | {"is_worker": True}, default=str)

    @classmethod
    def of_this_worker(cls) -> "Invocation | None":
        """Taken out of the environment, as a pytest that a test starts is no worker."""
        if "PYTEST_XDIST_WORKER" not in os.environ or not (text := os.environ.pop(FOR_WORKERS, None)):
            return None
        given = json.loads(text)
        return cls(**given | {name: Path(given[name]) for name in _PATHS if given[name]})
