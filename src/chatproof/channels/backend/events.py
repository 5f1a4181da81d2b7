"""What a backend sends, whichever way it came."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from chatproof.channels.identifiers import name_words
from chatproof.model.json_path import EVENT_NAME, steps_of, value_at

words_of = lru_cache(1000)(name_words)


@dataclass(frozen=True)
class Event:
    """`data` is parsed JSON, or a text that was none. `name` is a server-sent event's, or a hub's client method."""

    data: Any
    name: str = ""
    is_whole: bool = False
    """It is a message by itself, and no piece of a stream."""
    is_on_the_side: bool = False
    """It came by another client method than the reply's."""

    @cached_property
    def fields(self) -> dict[str, Any]:
        """By their names in lower-case words."""
        return {words_of(key): value for key, value in self.data.items()} if isinstance(self.data, dict) else {}

    def at(self, path: str) -> Any:
        return self.name if path == EVENT_NAME else value_at(self.data, steps_of(path))

    def fits(self, condition: dict[str, Any]) -> bool:
        return all(_fits(self.at(path), wanted, path) for path, wanted in condition.items())


def _fits(value: Any, wanted: Any, path: str) -> bool:
    if isinstance(wanted, list):
        return any(_fits(value, one, path) for one in wanted)
    if wanted is None:
        return bool(value) and value != "false"
    if path == EVENT_NAME:  # as SignalR's clients do
        return str(value).lower() == str(wanted).lower()
    return bool(value == wanted)
