"""Read the word lists in `data/`. A line that begins with # is a comment."""

from importlib.resources import files


def rows(name: str) -> list[list[str]]:
    """Returns the comma-separated entries of each line."""
    lines = files(__package__).joinpath("data", f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [[entry.strip() for entry in line.split(",")] for line in lines if line and not line.startswith("#")]


def word_set(name: str) -> frozenset[str]:
    """Returns the words of a list that has only spaces between them."""
    return frozenset(word for (line,) in rows(name) for word in line.split())


def keyed(name: str) -> dict[str, str]:
    """Maps each later entry of a line to the line's first."""
    return {entry: first for first, *entries in rows(name) for entry in entries}
