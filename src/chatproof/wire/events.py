"""Define the event: one message from a server, whichever way it came."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from chatproof.model.backends import steps_of
from chatproof.model.reply import Outcome

WHOLE = "$"
EVENT_NAME = "$event"
"""This path is not in the data. It names a server-sent event, or the client method that a hub calls."""

Fault = tuple[Outcome, str]
"""How a turn ended that has no whole reply, and why."""
_LONGEST_QUOTE = 200


@lru_cache(1000)
def name_words(name: str) -> str:
    """Spells a name in lower-case words, so that is_last, isLast and IsLast are one."""
    return " ".join(re.sub(r"[\W_]+", " ", re.sub(r"([a-z])([A-Z])", r"\1 \2", name)).lower().split())


def quoted(text: str) -> str:
    """Quotes a text on one line. It is cut between words, as half of a secret would not be redacted."""
    line = " ".join(text[: 10 * _LONGEST_QUOTE].split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE].rpartition(" ")[0]}…"'


@dataclass(frozen=True)
class Event:
    """One message. `data` is JSON or plain text, and `name` a server-sent event's name or a hub's client method."""

    data: Any
    name: str = ""
    is_whole: bool = False
    """Whether it is a message by itself, and no piece of a stream."""
    is_of_another_method: bool = False
    """Whether a hub sent it by another client method than the reply's."""
    damage: Fault | None = None
    """What is wrong with an event that was cut off or cannot be parsed."""

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The values of a JSON object, by their keys in lower-case words."""
        return {name_words(key): value for key, value in self.data.items()} if isinstance(self.data, dict) else {}

    def at(self, path: str) -> Any:
        """Returns the value at a path such as choices[0].delta, or None."""
        return self.name if path == EVENT_NAME else value_at(self.data, steps_of(path))

    def first_at(self, paths: str) -> Any:
        """Returns the value at the first of the paths that has one. A path that starts with * looks into each value."""
        for path in paths.split():
            if path.startswith("*."):
                value = [one for holder in self.fields.values() if (one := Event(holder).at(path[2:]))] or None
            else:
                value = self.at(path)
            if value is not None:
                return value
        return None

    def fits(self, condition: dict[str, Any]) -> bool:
        """Tells whether each path has its wanted value: that, one of a list, one of a type, or any if it is None."""
        return all(_fits(self.at(path), wanted, path) for path, wanted in condition.items())


def value_at(data: Any, steps: list[str | int]) -> Any:
    """Returns the value at the end of these steps, or None if the data has none."""
    for step in steps:
        if isinstance(data, dict):
            data = data.get(str(step))
        elif isinstance(data, list) and re.fullmatch("-?[0-9]{1,9}", str(step)) and -len(data) <= int(step) < len(data):
            data = data[int(step)]
        else:
            return None
    return data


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
