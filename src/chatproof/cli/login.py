"""`chatproof login`."""

from pathlib import Path


def save_log_in(url: str | None, project: str | None, file: Path | None) -> None:
    raise NotImplementedError
