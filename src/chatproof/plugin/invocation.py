"""What passes between `chatproof run`, the plugin and the workers of pytest-xdist."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

RunKind = Literal["run", "sabotage"]
"""The values that results.json allows for `kind`."""
FOR_WORKERS = "_CHATPROOF_INVOCATION"
_PATHS = ("config_file", "tests", "out", "shared")


@dataclass(eq=False)
class Invocation:
    """How the suite was called. As a pytest plugin, it tells the plugin that a command has started the run."""

    config_file: Path | None
    tests: Path
    url: str | None = None
    workers: int | None = None
    out: Path | None = None
    # `chatproof run` takes probe files where pytest takes test files, and names the tests first.
    names_probe_files: bool = False
    # The command that runs the tests. Any but "run" has an output folder of its own, and stays out of the history.
    kind: RunKind = "run"

    # Filled in by the plugin.
    shared: Path | None = None
    is_worker: bool = False
    failed: bool = False
    broken: bool = False
    was_interrupted: bool = False
    # The last results have been moved away, or must stay where they are.
    leaves_no_stale_results: bool = False

    def for_workers(self) -> str:
        return json.dumps(asdict(self) | {"is_worker": True}, default=str)

    @classmethod
    def of_this_worker(cls) -> "Invocation | None":
        """Takes the controller's invocation out of the environment, as a pytest that a test starts is no worker."""
        if "PYTEST_XDIST_WORKER" not in os.environ or not (text := os.environ.pop(FOR_WORKERS, None)):
            return None
        given = json.loads(text)
        return cls(**given | {name: Path(given[name]) for name in _PATHS if given[name]})
