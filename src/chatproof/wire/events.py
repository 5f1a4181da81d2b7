"""What a server sends, whichever way it came."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from chatproof.model.json_path import EVENT_NAME, steps_of, value_at
from chatproof.model.reply import Outcome

Fault = tuple[Outcome, str]
"""How a turn ended that has no whole reply, and why."""
_LONGEST_QUOTE = 200


@lru_cache(1000)
def name_words(name: str) -> str:
    """Spells a name in lower-case words, so that is_last, isLast and IsLast are one."""
    return " ".join(re.sub(r"[\W_]+", " ", re.sub(r"([a-z])([A-Z])", r"\1 \2", name)).lower().split())


def quoted(text: str) -> str:
    """Cuts between words, as half of a secret would not be known for one."""
    line = " ".join(text[: 10 * _LONGEST_QUOTE].split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE].rpartition(" ")[0]}…"'


@dataclass(frozen=True)
class Event:
    """`data` is parsed JSON, or a text that was none. `name` is a server-sent event's, or a hub's client method."""

    data: Any
    name: str = ""
    is_whole: bool = False
    """It is a message by itself, and no piece of a stream."""
    is_on_the_side: bool = False
    """It came by another client method than the reply's."""
    damage: Fault | None = None
    """It is set for an event that was cut off or cannot be parsed."""

    @cached_property
    def fields(self) -> dict[str, Any]:
        """By their names in lower-case words."""
        return {name_words(key): value for key, value in self.data.items()} if isinstance(self.data, dict) else {}

    def at(self, path: str) -> Any:
        return self.name if path == EVENT_NAME else value_at(self.data, steps_of(path))

    def fits(self, condition: dict[str, Any]) -> bool:
        """A wanted value may also be a list of values, a type, or None for any value that is set."""
        return all(_fits(self.at(path), wanted, path) for path, wanted in condition.items())


def _fits(value: Any, wanted: Any, path: str) -> bool:
    if isinstance(wanted, list):
        return any(_fits(value, one, path) for one in wanted)
    if isinstance(wanted, type):
        return isinstance(value, wanted)
    if wanted is None:
        return bool(value) and value != "false"
    if path == EVENT_NAME:  # as SignalR's clients do
        return str(value).lower() == str(wanted).lower()
    return bool(value == wanted)
