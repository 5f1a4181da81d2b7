"""Build the events that bring a text, in the shape that the configuration describes for the backend."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from chatproof.model.backends import Wire, steps_of
from chatproof.wire.events import EVENT_NAME

# Each piece costs a round trip and a pause.
_MOST_PIECES = 30


@dataclass(frozen=True)
class ScriptedEvent:
    """An event before it is encoded for a response or a socket."""

    data: Any
    name: str | None = None


def streamed_events(text: str, wire: Wire, *, text_path: str, flag: str, is_ended: bool) -> list[ScriptedEvent]:
    """Build a stream of the text. `text_path` and `flag` serve where the configuration has no `text` and `done`."""
    path, pieces = wire.text or text_path, pieces_of(text)
    is_repeated = wire.pieces == "replace"
    end = _values(wire.done) if wire.done else _usual_end(path, flag)
    is_flag = bool(end) and all(value is True for value in end.values())
    common = _values(wire.when) | (dict.fromkeys(end, False) if is_flag else {})
    events = [_event(_kept(wire) | common | {path: one}) for one in (accumulate(pieces) if is_repeated else pieces)]
    last = common | {path: text * is_repeated} | end if is_flag and steps_of(path) else end
    return events + [_event(last)] * (is_ended and bool(end))


def single_event(text: str, wire: Wire, *, text_path: str, flag: str) -> ScriptedEvent:
    path = wire.text or text_path
    end = _values(wire.done) if wire.done else _usual_end(path, flag)
    return _event(_kept(wire) | end | _values(wire.when) | {path: text})


def error_event(message: str, wire: Wire) -> ScriptedEvent | None:
    return _event(_values(wire.error, unnamed=message)) if wire.error else None


def start_result(wire: Wire) -> Any:
    """Build the answer to a `start` call."""
    return _event(_kept(wire)).data


def is_chat_completion(path: str | None) -> bool:
    """Tell whether the text's path is in the style of OpenAI's chat completions."""
    return list(steps_of(path or "$")[:2]) == ["choices", 0]


def pieces_of(text: str) -> list[str]:
    words = re.findall(r"\s*\S{1,200}|\s+", text)
    size = len(words) // _MOST_PIECES + 1
    return ["".join(words[start : start + size]) for start in range(0, len(words), size)]


def _usual_end(path: str, flag: str) -> dict[str, Any]:
    if is_chat_completion(path):
        return {"choices[0].delta": {}, "choices[0].finish_reason": "stop"}
    return {flag: True} if any(isinstance(step, str) for step in steps_of(path)[:1]) else {}


def _kept(wire: Wire) -> dict[str, Any]:
    return {path: f"scripted-{name}" for name, path in wire.keep.items() if path != EVENT_NAME}


def _values(condition: Mapping[str, Any] | None, unnamed: object = True) -> dict[str, Any]:
    """Choose values that fit a condition of the configuration."""
    chosen = {path: next(iter(one), None) if isinstance(one, list) else one for path, one in (condition or {}).items()}
    return {path: unnamed if value is None else value for path, value in chosen.items()}


def _event(values: Mapping[str, Any]) -> ScriptedEvent:
    """Build an event with these values at their paths. Where two paths cannot both be, the later one wins."""
    data = None
    for path, value in values.items():
        data = data if path == EVENT_NAME else _put(data, steps_of(path), value)
    name = values.get(EVENT_NAME)
    return ScriptedEvent(data, name if isinstance(name, str) else None)


def _put(holder: Any, steps: Sequence[str | int], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(step, str):
        fields = holder if isinstance(holder, dict) else {}
        return fields | {step: _put(fields.get(step), rest, value)}
    items = list(holder) if isinstance(holder, list) else []
    items += [None] * ((step + 1 if step >= 0 else -step) - len(items))
    items[step] = _put(items[step], rest, value)
    return items
