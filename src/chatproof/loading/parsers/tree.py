"""What a JSON or YAML file holds: lists and objects, with the line of each part and the spelling of each number."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.spelling import folded

MAX_DEPTH = 64
MAX_VALUES = 2_000_000
_MAX_CHARACTERS = 100_000_000
TOO_DEEP = f"lists or objects are nested too deeply, past the limit of {MAX_DEPTH} levels; flatten them"

KeyPath = tuple[str | int, ...]

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})")
_FRACTION = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?")


class SpelledFloat(float):
    """A number in JSON that remembers its spelling, as 1.10 may stand where text is meant."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number


class Unquoted(str):
    """A YAML value without quotes. Only its key shows whether it is meant as text."""

    def as_data(self) -> object:
        """Returns the value with its type in YAML 1.2, in which `no` is a word."""
        if self.lower() in _WORDS:
            return _WORDS[self.lower()]
        return int(self) if _WHOLE.fullmatch(self) else float(self) if _FRACTION.fullmatch(self) else str(self)


@dataclass(frozen=True)
class Tree:
    """The parsed content of a file, or of one value in it. Lines are looked up only when an error needs one."""

    path: Path
    data: Any
    find_lines: Callable[[], Iterable[tuple[KeyPath, int]]]
    first_line: int = 1
    reused: frozenset[str] = frozenset()
    """The keys at the top that hold what an alias uses elsewhere."""

    def place(self, keys: Sequence[str | int], below: KeyPath = ()) -> str:
        """Returns the file and line of a value, or of the nearest one around it. The keys start `below` these."""
        path = _in_one_spelling([*below, *keys])
        known = (self._lines.get(path[:length]) for length in range(len(path), 0, -1))
        return f"{shown(self.path)}:{self.first_line - 1 + next(filter(None, known), 1)}"

    def check_limits(self) -> None:
        if cause := past_a_limit(self.data):
            raise InputError(f"{self.place(())}: {cause}")

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return {_in_one_spelling(keys): line for keys, line in self.find_lines()}


def past_a_limit(data: object) -> str | None:
    """Returns why the data is too deep or too large, or None. What YAML's aliases repeat counts each time."""
    level, values, characters = [data], 0, 0
    for _ in range(MAX_DEPTH + 1):
        parts = [one for one in level if isinstance(one, dict | list)]
        values += sum(map(len, parts))
        characters += sum(len(one) for one in level if isinstance(one, str))
        if values > MAX_VALUES or characters > _MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {_MAX_CHARACTERS:,} characters"
            return f"holds more than the limit of {limit}, in YAML with each alias written out; split it"
        if not parts:
            return None
        level = [inner for part in parts for inner in (part.values() if isinstance(part, dict) else part)]
    return TOO_DEEP


def dotted(keys: KeyPath) -> str:
    """Writes keys for a message, as in `turns[0].must_have`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def _in_one_spelling(keys: Sequence[str | int]) -> KeyPath:
    return tuple(folded(key) if isinstance(key, str) else key for key in keys)
