"""Fit the frames that answered one question to the same question, asked on another connection."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from chatproof.wire.events import name_words
from chatproof.wire.framing import events_in
from chatproof.wire.hints import names_a_kind

Frame = str | bytes

# One of this length is not in a frame by chance, so it is replaced wherever it stands.
_UNMISTAKABLE = 12
_NAMES_AN_ID = re.compile(r"\b(id|ref|seq|reply to)$")
_MEMBER = re.compile(r'"(?P<key>[\w.-]+)"\s*:\s*(?P<value>"[^"\\]*"|-?[0-9]+)(?=\s*[,}])')
_DEEPEST = 6


def shape_of(frame: Frame) -> frozenset[object]:
    """The same for two questions, and another for a ping or a note that the visitor is typing."""
    if not (values := _values_in(frame)) or set(values) == {("",)}:
        return frozenset([str(frame).lower() in ("ping", "pong") or frame.isdigit()])
    return frozenset(
        (path[:2], value if len(path) == 2 and names_a_kind(path[1], value) else None) for path, value in values.items()
    )


def readdressed(answer: Sequence[Frame], sent_then: Frame, sent_now: Frame) -> list[Frame]:
    """Where the answer repeats an id of the frame that was sent then, it gets that of the one sent now."""
    then, now = _values_in(sent_then), _values_in(sent_now)
    changes = [(path[-1], old, now[path]) for path, old in then.items() if now.get(path, old) != old]
    anywhere = [(old, new) for _, old, new in changes if isinstance(old, str) and len(old) >= _UNMISTAKABLE]

    def member(match: re.Match[str]) -> str:
        for key, old, new in changes:
            are_both_ids = all(_NAMES_AN_ID.search(name_words(name)) for name in (key, match["key"]))
            if match["value"] == json.dumps(old) and (key == match["key"] or are_both_ids):
                return f'"{match["key"]}":{json.dumps(new)}'
        return match[0]

    def fitted(frame: str) -> str:
        frame = _MEMBER.sub(member, frame)
        for old, new in anywhere:
            frame = frame.replace(old, str(new))
        return frame

    return [fitted(frame) if isinstance(frame, str) else frame for frame in answer]


def _values_in(frame: Frame) -> dict[tuple[str, ...], Any]:
    """By their path, which begins with the name of the event, if it has one."""
    events = events_in(frame) if isinstance(frame, str) else []
    leaves = (leaf for event in events for leaf in _leaves(event.data, (event.name,)))
    return {path: value for path, value in leaves if path[-1] != "traceparent"}  # only the real question has one


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif len(path) <= _DEEPEST:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, str(key)))
