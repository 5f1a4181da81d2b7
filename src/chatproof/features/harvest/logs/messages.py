"""Read one record of a log as messages and their ratings. It may hold a conversation, a turn or a single message."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from chatproof.features.harvest.logs.columns import Columns, Fields, no_question_among
from chatproof.loading.spelling import folded

Speaker = Literal["visitor", "bot", "other"]
Rating = Literal["up", "down"]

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

_UP = "up thumbsup thumbup upvote upvoted like liked positive pos good helpful useful yes y true 👍 +"
_DOWN = """down thumbsdown thumbdown downvote downvoted dislike disliked negative neg bad unhelpful nothelpful
    notuseful no n false 👎"""
_NEITHER = "none null nil nan na neutral unrated notrated norating nofeedback -"
_WORDS = dict.fromkeys(_UP.split(), "up") | dict.fromkeys(_DOWN.split(), "down") | dict.fromkeys(_NEITHER.split(), "")
_INNER_KEYS = ("thumbs", "thumb", "rating", "value", "vote", "score", "type", "liked", "helpful", "feedback", "label")
# One column for each thumb, where false means only that it was not clicked.
_THUMB_COLUMNS = {"thumbsup": "up", "thumbsdown": "down"}
_NUMBER = re.compile(r"'?([+\-−]?\d{1,9}(?:[.,]\d+)?)")
_MAX_UNKNOWN_SHOWN = 3


class LogMessage(NamedTuple):
    """A message of a log. One from the bot without text only rates the reply before it."""

    speaker: Speaker
    text: str
    thumb: str = ""


class LogEntry(NamedTuple):
    """The messages of one record."""

    conversation: str  # empty for a record that stands alone
    time: float | None
    is_whole: bool  # it holds the conversation so far, and not just its next part
    messages: list[LogMessage]


class UnknownRecordError(Exception):
    """A record holds no messages that can be read. The text gives the cause and the fix."""


class ThumbReader:
    """Reads feedback as a thumb: "up", "down", a number as text, or empty.

    What a number means shows only once every log has been read: 1 is a like beside 0, but not on a scale of 1 to 5.
    """

    def __init__(self) -> None:
        self._first: dict[str, str] = {}  # where each thumb came first; "other" is any number but 1, 0 and -1
        self._unknown: dict[str, str] = {}
        self._unknown_count = 0

    def read(self, feedback: Sequence[tuple[str, Any]], place: str) -> str:
        """Pick the thumb from all of a record's feedback columns, as one may be a comment or a score."""
        thumbs = [_thumb(name, value) for name, value in feedback]
        words = [one for one in thumbs if one in ("up", "down")]
        if thumb := next(filter(None, [*words, *thumbs]), ""):
            kind = thumb if words or thumb in ("1", "0", "-1") else "other"
            self._first.setdefault(kind, f"{place}: a rating of {thumb}")
        elif None in thumbs:
            self._unknown_count += 1
            if len(self._unknown) < _MAX_UNKNOWN_SHOWN:
                # Only a word is shown, as a comment may hold personal data.
                _, value = feedback[thumbs.index(None)]
                is_word = isinstance(value, str) and re.fullmatch(r"[^\d\s@]{1,20}", value)
                self._unknown.setdefault(f'"{value}"' if is_word else "the feedback", place)
        return thumb

    def ratings(self) -> dict[str, Rating]:
        """Return the rating that each thumb stands for."""
        ratings: dict[str, Rating] = {"up": "up", "down": "down"}
        if "other" not in self._first:
            ratings |= {"1": "up", "-1" if "-1" in self._first else "0": "down"}
        return ratings

    def warnings(self) -> Iterator[str]:
        for what, place in self._unknown.items():
            ignored = f"so it is ignored ({self._unknown_count:,} such in all)"
            yield f"{place}: {what} is no thumb, {ignored}; write up or down"
        if other := self._first.get("other"):
            yield f"{other} is on a scale that is not known, so no number is taken as a thumb; write up or down"
        elif {"0", "-1"} <= self._first.keys():
            yield f"{self._first['0']}, beside -1, is taken as no rating; if it is a dislike, write -1"
        elif not (self._first or self._unknown):
            yield "no thumbs were found, so every probe is a draft; if there are some, add --column feedback=NAME"


class RecordReader:
    """Reads a record as a `LogEntry`, whichever of the known shapes it has."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self.thumbs = columns, ThumbReader()

    def read(self, record: dict[str, Any], log: str, line: int) -> LogEntry:
        fields, place = self._columns.fields(record), f"{log}:{line}"
        ids = (str(one).strip() for one in self._columns.values(fields, "conversation") if isinstance(one, str | int))
        conversation = next((one for one in ids if one.casefold() not in _NO_ID and not one.startswith("[")), "")
        if (listed := self._message_list(fields)) is not None:
            messages = [message for item in listed for message in self._list_item(item, place)]
            messages += self._beside_the_list(fields, messages)
            # Mere row numbers start again in each log.
            conversation = conversation or (f"{log}#{fields['id']}" if fields.get("id") else "")
        elif messages := self._turn_or_message(fields):
            conversation = conversation or (log if len(messages) == 1 else "")
        elif not (conversation and self._columns.has(fields, "feedback")) or self._columns.has(fields, "answer"):
            raise UnknownRecordError(no_question_among(record))
        time = next(filter(None, map(_seconds, self._columns.values(fields, "time"))), None)
        return LogEntry(conversation, time, listed is not None, [*messages, *self._rating(fields, place)])

    def _message_list(self, fields: Fields) -> list[Any] | None:
        for name, value in self._columns.found(fields, "messages"):
            is_certain = name == "messages" or "messages" in self._columns.chosen
            if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
                with suppress(ValueError, RecursionError):
                    value = json.loads(value, strict=False)
            value = value.get("messages") if isinstance(value, dict) else value
            if isinstance(value, list) and (is_certain or (value and isinstance(value[0], dict))):
                return value
            if is_certain and not self._columns.has(fields, "question"):
                raise UnknownRecordError('the messages are not a JSON list; write [{"role": ..., "content": ...}]')
        return None

    def _list_item(self, item: Any, place: str) -> list[LogMessage]:
        fields = self._columns.fields(item) if isinstance(item, dict) else {}
        if messages := self._turn_or_message(fields):
            return [*messages, *self._rating(fields, place)]
        if fields.keys() & {"type", "toolcalls", "callid"}:
            return []
        raise UnknownRecordError('a message has no role; write {"role": "user", "content": ...}')

    def _beside_the_list(self, fields: Fields, history: list[LogMessage]) -> Iterator[LogMessage]:
        """Yield the reply that a request log has beside the messages, and the question if that is there too."""
        if not (reply := self._text(fields, "answer")):
            return
        last = next((one for one in reversed(history) if one.text and one.speaker != "other"), LogMessage("bot", ""))
        if last.speaker == "visitor":
            yield LogMessage("bot", reply)
        elif last.text != reply and (question := self._text(fields, "question")):
            yield from (LogMessage("visitor", question), LogMessage("bot", reply))

    def _turn_or_message(self, fields: Fields) -> list[LogMessage]:
        """Return a question with its reply, a single message, or nothing if the record is neither."""
        columns = self._columns
        has_question = columns.has(fields, "question")
        if not (has_question and (columns.has(fields, "answer") or "question" in columns.chosen)):
            roles = [one.get("role") if isinstance(one, dict) else one for one in columns.values(fields, "role")]
            if speaker := next(filter(None, map(_speaker, roles)), None):
                return [LogMessage(speaker, self._text(fields, "content") or _text_of(fields.get("refusal")))]
            if roles and columns.has(fields, "content"):
                raise UnknownRecordError("the role is not known; write user, assistant, system or tool")
        if not has_question:
            return []
        return [LogMessage("visitor", self._text(fields, "question")), LogMessage("bot", self._text(fields, "answer"))]

    def _text(self, fields: Fields, role: str) -> str:
        """Read only the likeliest column, or an empty question would be filled from "user"."""
        return _text_of(next(iter(self._columns.values(fields, role)), None)).strip()

    def _rating(self, fields: Fields, place: str) -> list[LogMessage]:
        feedback = self._columns.found(fields, "feedback")
        return [LogMessage("bot", "", thumb)] if feedback and (thumb := self.thumbs.read(feedback, place)) else []


def _speaker(role: object) -> Speaker | None:
    """Tell who a role stands for. Some logs give the model's name as the role."""
    name = folded(str(role))
    return _SPEAKERS.get(name, "bot" if _MODEL.match(name) else None)


def _text_of(content: Any, depth: int = 0) -> str:
    """Return the text of a string, a list of parts or an API's whole response. Images and tool calls have none."""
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
    """Read an ISO or a Unix time. Other spellings are ambiguous, and leave the order to the file."""
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(str(value).strip().removesuffix(" UTC"))
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    with suppress(ValueError):
        if 0 < (number := float(str(value))) < 1000 * _LATEST_SECOND:
            return number if number < _LATEST_SECOND else number / 1000
    return None


def _thumb(name: str, value: Any) -> str | None:
    """Read the value under a name as a thumb, or return None if it is not understood."""
    if name in _THUMB_COLUMNS and (clicked := _thumb("", value)):
        return "" if clicked in ("down", "0") else _THUMB_COLUMNS[name]
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        value = value[-1] if value else None
    if isinstance(value, dict):
        inner = {folded(key): one for key, one in value.items() if not isinstance(one, dict | list)}
        thumbs = [_thumb(key, inner[key]) for key in (*_INNER_KEYS, *_THUMB_COLUMNS) if key in inner]
        return next(filter(None, thumbs), "" if "" in thumbs or not value else None)
    if value is None or not (text := str(value).strip()[:40]):
        return ""
    if number := _NUMBER.fullmatch(text):
        return f"{float(number[1].replace(',', '.').replace('−', '-')) + 0:g}"
    # An emoji may be followed by a skin tone, or by a word.
    return _WORDS.get(text[0] if text[0] in "👍👎" else folded(text) or text)
