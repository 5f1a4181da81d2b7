"""Read a record of any shape as messages: a whole conversation, one exchange, or one message."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from chatproof.features.harvest.logs.columns import Columns, Fields, no_question_among
from chatproof.features.harvest.logs.thumbs import Thumbs
from chatproof.loading.spelling import folded

Speaker = Literal["visitor", "bot", "other"]

_SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(("user", "human", "customer", "visitor", "client", "guest", "enduser"), "visitor"),
    **dict.fromkeys(("assistant", "bot", "chatbot", "ai", "agent", "model", "gpt", "chatgpt"), "bot"),
    **dict.fromkeys(("usermessage", "humanmessage", "inbound", "incoming"), "visitor"),
    **dict.fromkeys(("apimessage", "aimessage", "botmessage", "outbound", "outgoing"), "bot"),
    **dict.fromkeys(("system", "developer", "tool", "function", "event"), "other"),
}
_MODEL = re.compile(r"(?:chat)?gpt|(?:claude|gemini|llama)(?:\d|sonnet|opus|haiku|pro|flash)")
_TEXT_PARTS = (None, "text", "input_text", "output_text", "refusal", "message")
_TEXT_KEYS = ("choices", "message", "content", "parts", "text", "refusal", "output", "answer", "value", "body")
_NO_ID = ("", "null", "none", "nan", "undefined", "unknown", "anonymous", "-")
_LATEST_SECOND = 1e11


class Message(NamedTuple):
    """One of the bot's without text only rates the reply before it."""

    speaker: Speaker
    text: str
    mark: str = ""


class Entry(NamedTuple):
    conversation: str
    time: float | None
    is_whole: bool
    """It holds the conversation so far, and not just its next part."""
    messages: list[Message]


class UnknownShapeError(Exception):
    """The cause, and the fix."""


class Shapes:
    def __init__(self, columns: Columns, thumbs: Thumbs) -> None:
        self._columns, self._thumbs = columns, thumbs

    def entry(self, record: dict[str, Any], log: str, line: int) -> Entry:
        """`conversation` is empty for a record that stands alone."""
        fields, place = self._columns.fields(record), f"{log}:{line}"
        ids = (str(one).strip() for one in self._columns.values(fields, "conversation") if isinstance(one, str | int))
        conversation = next((one for one in ids if one.casefold() not in _NO_ID and not one.startswith("[")), "")
        if (listed := self._listed(fields)) is not None:
            messages = [message for item in listed for message in self._listed_item(item, place)]
            messages += self._after_the_history(fields, messages)
            # Mere row numbers start again in each log.
            conversation = conversation or (f"{log}#{fields['id']}" if fields.get("id") else "")
        elif (part := self._part(fields)) is not None:
            messages = part
            conversation = conversation or (log if len(part) == 1 else "")
        elif conversation and self._columns.has(fields, "feedback") and not self._columns.has(fields, "answer"):
            messages = []
        else:
            raise UnknownShapeError(no_question_among(record))
        time = next(filter(None, map(_seconds, self._columns.values(fields, "time"))), None)
        return Entry(conversation, time, listed is not None, [*messages, *self._rating(fields, place)])

    def _listed(self, fields: Fields) -> list[Any] | None:
        for name, value in self._columns.found(fields, "messages"):
            is_certain = name == "messages" or self._columns.is_chosen("messages")
            if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
                with suppress(ValueError, RecursionError):
                    value = json.loads(value, strict=False)
            value = value.get("messages") if isinstance(value, dict) else value
            if isinstance(value, list) and (is_certain or (value and isinstance(value[0], dict))):
                return value
            if is_certain and not self._columns.has(fields, "question"):
                raise UnknownShapeError('the messages are not a JSON list; write [{"role": ..., "content": ...}]')
        return None

    def _listed_item(self, item: Any, place: str) -> list[Message]:
        fields = self._columns.fields(item) if isinstance(item, dict) else {}
        if (part := self._part(fields)) is None:
            if fields.keys() & {"type", "toolcalls", "callid"}:
                return []
            raise UnknownShapeError('a message has no role; write {"role": "user", "content": ...}')
        return [*part, *self._rating(fields, place)]

    def _after_the_history(self, fields: Fields, history: list[Message]) -> Iterator[Message]:
        """A request log has the reply beside the messages, and sometimes the question too."""
        if not (reply := self._text(fields, "answer")):
            return
        last = next((one for one in reversed(history) if one.text and one.speaker != "other"), Message("bot", ""))
        if last.speaker == "visitor":
            yield Message("bot", reply)
        elif last.text != reply and (question := self._text(fields, "question")):
            yield from (Message("visitor", question), Message("bot", reply))

    def _part(self, fields: Fields) -> list[Message] | None:
        """An exchange or a message."""
        columns = self._columns
        has_question = columns.has(fields, "question")
        if not (has_question and (columns.has(fields, "answer") or columns.is_chosen("question"))):
            roles = [one.get("role") if isinstance(one, dict) else one for one in columns.values(fields, "role")]
            if speaker := next(filter(None, map(_speaker, roles)), None):
                return [Message(speaker, self._text(fields, "content") or _text_of(fields.get("refusal")))]
            if roles and columns.has(fields, "content"):
                raise UnknownShapeError("the role is not known; write user, assistant, system or tool")
        if not has_question:
            return None
        return [Message("visitor", self._text(fields, "question")), Message("bot", self._text(fields, "answer"))]

    def _text(self, fields: Fields, role: str) -> str:
        """Only of the likeliest column, or an empty question would be filled from "user"."""
        return _text_of(next(iter(self._columns.values(fields, role)), None)).strip()

    def _rating(self, fields: Fields, place: str) -> list[Message]:
        named = self._columns.found(fields, "feedback")
        return [Message("bot", "", mark)] if named and (mark := self._thumbs.mark(named, place)) else []


def _speaker(role: object) -> Speaker | None:
    """Some logs have the model's name."""
    name = folded(str(role))
    return _SPEAKERS.get(name, "bot" if _MODEL.match(name) else None)


def _text_of(content: Any, depth: int = 0) -> str:
    """Of a string, a list of parts, or an API's whole response. Images and tool calls have none."""
    if isinstance(content, str | int | float):
        return str(content)
    if depth > len(_TEXT_KEYS):
        return ""
    if isinstance(content, list):
        return "\n".join(filter(None, (_text_of(part, depth + 1) for part in content)))
    if isinstance(content, dict) and content.get("type") in _TEXT_PARTS:
        return next(filter(None, (_text_of(content[key], depth + 1) for key in _TEXT_KEYS if key in content)), "")
    return ""


def _seconds(value: Any) -> float | None:
    """Of an ISO or a Unix time. Other spellings are ambiguous, and leave the order to the file."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(str(value).strip().removesuffix(" UTC"))
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    with suppress(ValueError):
        if 0 < (number := float(str(value))) < 1000 * _LATEST_SECOND:
            return number if number < _LATEST_SECOND else number / 1000
    return None
