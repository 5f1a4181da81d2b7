"""A probe as its file has it, before validation."""

from collections.abc import Callable
from dataclasses import dataclass

from chatproof.loading.tree import KeyPath

MAX_PROBES = 100_000
TOO_MANY = f"has more than the limit of {MAX_PROBES:,} questions; split it"


@dataclass(frozen=True)
class Entry:
    value: object
    place: Callable[[KeyPath], str]
    """Names the file and the line or cell of a key."""
