"""The answers that a test scripts with `scripted_bot`."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from chatproof.errors import BrokenError

__tracebackhide__ = True

Chunk = str | bytes
Data = Chunk | dict[str, Any] | list[Any]
GivenChunk = Data | Callable[[Chunk], Data]


@dataclass(frozen=True)
class TextAnswer:
    """A reply whose events the fake backend builds."""

    text: str
    content_type: str | None
    is_dropped: bool


@dataclass(frozen=True)
class FailureAnswer:
    """An error in place of a reply."""

    status: int
    body: Data


@dataclass(frozen=True)
class RawAnswer:
    """Frames, or pieces of a body, as the test gives them."""

    chunks: tuple[GivenChunk, ...]
    content_type: str | None
    is_dropped: bool

    def answering(self, sent: Chunk) -> list[Data]:
        return [_checked("raw", one(sent)) if callable(one) else one for one in self.chunks]


ScriptedAnswer = TextAnswer | FailureAnswer | RawAnswer


class ScriptedBot:
    """Each call adds the answer to one question, in order."""

    def __init__(self, script: deque[ScriptedAnswer]) -> None:
        self._script = script

    def reply(self, text: str, *, content_type: str | None = None) -> None:
        """Send this text, in pieces where the backend streams."""
        self._script.append(TextAnswer(_text("reply", text), content_type, is_dropped=False))

    def drop(self, text: str = "", *, content_type: str | None = None) -> None:
        """Send this beginning of a reply, and then break the connection."""
        self._script.append(TextAnswer(_text("drop", text), content_type, is_dropped=True))

    def fail(self, status: int = 500, *, body: Data = "") -> None:
        """Answer with this HTTP status. A socket has none, and fails in its own way."""
        if not isinstance(status, int) or not 400 <= status <= 599:
            raise BrokenError(f"scripted_bot.fail(): {status!r} is no error status; give a number from 400 to 599")
        self._script.append(FailureAnswer(status, _checked("fail", body)))

    def raw(self, *chunks: GivenChunk, content_type: str | None = None, drop: bool = False) -> None:
        """Send these frames, or pieces of a body. A dict or a list is an event; a function gets what the page sent."""
        for chunk in chunks:
            if not callable(chunk):
                _checked("raw", chunk)
        self._script.append(RawAnswer(chunks, content_type, drop))


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _text(method: str, text: object) -> str:
    if not isinstance(text, str):
        raise BrokenError(f"scripted_bot.{method}(): the text must be a str; give events or bytes to raw()")
    return text


def _checked(method: str, data: Data) -> Data:
    with suppress(TypeError, ValueError):
        if isinstance(data, str | bytes) or (isinstance(data, dict | list) and as_json(data)):
            return data
    raise BrokenError(
        f"scripted_bot.{method}(): {data!r:.80} cannot be sent; give a str, bytes, or a dict or list that fits JSON"
    )
