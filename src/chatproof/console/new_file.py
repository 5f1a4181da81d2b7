"""Write a file that must not exist yet."""

from pathlib import Path


def write_new(path: Path, content: bytes) -> None:
    """Create the file or raise FileExistsError. No half of a file is left, which would later be kept as the user's."""
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()
        raise
