"""Writes a file that must not exist yet."""

from pathlib import Path


def write_new(path: Path, content: bytes) -> None:
    """Leaves no half of a file, which the next command would keep as the user's. Raises FileExistsError."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise
