"""What passes between `chatproof run` and the plugin."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(eq=False)
class Invocation:
    config_file: Path | None
    tests: Path
    url: str | None = None
    workers: int | None = None
    out: Path | None = None
    # `chatproof run` takes probe files where pytest takes test files, and names the tests first.
    names_probe_files: bool = False

    # Filled in by the plugin.
    failed: int = 0
    broken: int = 0
    was_interrupted: bool = False
