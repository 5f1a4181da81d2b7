"""Sort all the strings that a server sent by their fields, so that the text on the screen can be looked up in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from chatproof.browser.reading.comparison import gist, without_markup
from chatproof.model.backends import Wire
from chatproof.wire.content import DEEPEST, is_reasoning_or_tool, names_reasoning_or_tool
from chatproof.wire.conventions import Hint, hint_of, names_a_kind
from chatproof.wire.decoder import Decoder
from chatproof.wire.events import Event, Fault, name_words
from chatproof.wire.framing import events_in, json_values
from chatproof.wire.reasoning import split_reasoning
from chatproof.wire.signalr import INVOCATION, STREAM_ITEM

Closing = Literal["turn", "message"] | None
# "working" is reasoning or a tool's data. "other" is the rest of an event whose protocol has said where its text is.
Role = Literal["speech", "working", "other"]

_NOT_SPEECH = re.compile(
    r"\b(ids?|uuid|name|author|sender|from|role|type|event|kind|status|state|time|timestamp|date|url|href|avatar|model"
    r"|options?|actions?|metadata|progress)$"
)
_HOLDS_NO_SPEECH = re.compile(r"\b(suggest|quick|related|follow ?up(s| q)|buttons|chips|sources|citation|references)")
_SENTINEL = re.compile(
    r"\s*(?i:ping|pong|keep-?alive|heartbeat|[\[<_|]+/?(done|end|eo[fs]|stop)\w*[\]>_|]*)\s*|DONE|END"
)
_NOTHING_CONFIGURED = Wire()


@dataclass(frozen=True)
class TextField:
    """The strings that came in one field, in order. One that is not exact has other data mixed into it."""

    path: str
    values: tuple[str, ...]
    is_exact: bool = True
    last_record: int = 0
    role: Role = "speech"

    @cached_property
    def text(self) -> str:
        return "".join(self.values)

    @cached_property
    def gist(self) -> str:
        return gist(self.text)

    @cached_property
    def rendered_gist(self) -> str:
        return gist(without_markup(self.text)) if self.is_exact else self.gist

    @property
    def may_be_speech(self) -> bool:
        parts = [name_words(part) for part in re.split(r"[.=]", self.path) if part]
        is_a_label = any(map(_NOT_SPEECH.search, parts[-1:] if "=" not in self.path else parts[-2:]))
        return self.role == "speech" and not is_a_label and not any(map(_HOLDS_NO_SPEECH.search, parts))


@dataclass
class Payload:
    """All that came over one request or socket during a turn. `marks` has one for each event."""

    decoder: Decoder
    text_fields: list[TextField] = field(default_factory=list)
    marks: list[Hint] = field(default_factory=list)
    is_opaque: bool = False
    damage: Fault | None = None
    """It is set if the last event is cut off."""

    def closing(self, text_field: TextField | None) -> Closing:
        """Return what the server last said has ended, if it said so with or after that text."""
        marks = [mark for mark in self.marks[text_field.last_record if text_field else 0 :] if mark]
        if not marks or marks[-1] == "more" or self.has_handed_over(text_field):
            return None
        return "turn" if "turn" in marks[-2:] and "more" not in marks[-2:] else "message"

    def goes_on(self, text_field: TextField) -> bool:
        """Tell whether the server announced more work after that text."""
        return [mark for mark in self.marks[text_field.last_record + 1 :] if mark][-1:] == ["more"]

    def has_handed_over(self, text_field: TextField | None) -> bool:
        return self.decoder.awaits_a_tool and "handed_over" in self.marks[text_field.last_record if text_field else 0 :]

    def lacks_its_end(self, text_field: TextField, *, had_one_before: bool) -> bool:
        """Tell whether an end mark is due and has not come. For a home-made protocol, any hint of one will do."""
        decoder = self.decoder
        is_due = decoder.is_end_due or (had_one_before and decoder.is_a_known_stream)
        is_open = is_due and decoder.progress.ended_at is None
        return is_open and (decoder.progress.is_started or not self.closing(text_field))

    @property
    def exact_speech(self) -> list[TextField]:
        """The fields that may hold the reply, and nothing else."""
        return [one for one in self.text_fields if one.is_exact and one.may_be_speech]

    @cached_property
    def working_gists(self) -> list[str]:
        """The reasoning and the tools' data, each as it was sent and as it may be drawn."""
        texts = ["".join(self.decoder.reasoning), *self.decoder.tool_outputs]
        texts += [one.text if one.role == "working" else split_reasoning(one.text)[1] for one in self.text_fields[:-1]]
        return [gist(version) for text in texts if text for version in {text, without_markup(text)}]

    @cached_property
    def speech_gists(self) -> list[str]:
        spoken = [one for one in self.text_fields[:-1] if one.may_be_speech]
        return [version for one in spoken for version in (gist(split_reasoning(one.text)[0]), one.rendered_gist)]


class _String(NamedTuple):
    path: str
    kind: str
    role: Role
    value: str = ""


def decode(chunks: Sequence[str | bytes], question: str, *, is_stream: bool = True) -> Payload:
    """Sort what a server sent by its fields. Each chunk is a socket's frame, or a whole body."""
    texts = [chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk for chunk in chunks]
    is_opaque = any(re.search(r"[\0-\x08\ufffd]|[\w+/=]{120}", text) for text in texts)
    payload = Payload(decoder := Decoder(question, _NOTHING_CONFIGURED), is_opaque=is_opaque)
    fields: dict[tuple[str, Role], list[tuple[int, str]]] = defaultdict(list)
    last_with_answer = 0
    for event in (event for text in texts for event in events_in(text)):
        label, record = "" if event.name == "message" else event.name, event.data
        if event.damage and (not event.name or record.startswith("{")):  # but a bare word may lack its blank line
            payload.damage = event.damage if event.damage[0] == "unfinished" and record.startswith("{") else None
            continue
        payload.damage, pieces = None, decoder.progress.pieces
        is_known = _add(decoder, event)
        if isinstance(record, str) and _SENTINEL.fullmatch(record) and not is_known:
            payload.marks += ["turn"] * bool(hint_of(record, None))
            continue
        role: Role = "other" if is_known else "working" if names_reasoning_or_tool(label) else "speech"
        for one in _without_history(list(_strings(record, _String("", label, role))), question):
            for key in {one.path, f"{one.path}={one.kind}" if one.kind else one.path}:
                fields[key, one.role].append((len(payload.marks), one.value))
        if is_known and decoder.progress.pieces != pieces:
            last_with_answer = len(payload.marks)
        payload.marks.append(_mark_of(decoder) if is_known else hint_of(label, record))
    decoder.is_whole = decoder.events == 1 and not is_stream
    for message in decoder.answer.messages:
        fields["", "speech"] += [(last_with_answer, piece) for piece in message]
        inner = _strings(value, _String(".", "", "speech")) if (value := _json_in("".join(message))) else ()
        for one in inner:  # a widget may draw a field of a model's JSON
            fields[one.path, one.role].append((last_with_answer, one.value))
    for (path, role), found in fields.items():
        values = tuple(value for _, value in found if not _SENTINEL.fullmatch(value) or value.strip().islower())
        is_exact = not any(re.search(r"<div|&lt;/|[\0-\x08\ufffd]", value) for value in values)
        last = max((number for number, value in found if value.strip()), default=0)
        readings = {values, _latest_versions(values)}
        payload.text_fields += [TextField(path, one, is_exact, last, role) for one in readings if one]
    whole = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), "\n".join(texts))
    payload.text_fields.append(TextField("", (re.sub(r"\\[nrt]", " ", whole),), is_exact=False))
    return payload


def _add(decoder: Decoder, event: Event) -> bool:
    """Take the event out of a record of SignalR or Socket.IO. Return whether it is of a known protocol."""
    if event.fits({"type": INVOCATION, "target": str, "arguments": list}):
        event = Event(event.data["arguments"], event.data["target"])
    elif event.fits({"type": STREAM_ITEM, "invocationId": str}):
        event = Event(event.data.get("item"), "message")
    if event.name and isinstance(event.data, list) and len(event.data) == 1 and "/" not in event.name:
        event = replace(event, data=event.data[0])
    try:
        return decoder.add(event)
    except RecursionError:
        return False


def _mark_of(decoder: Decoder) -> Hint:
    if decoder.awaits_a_tool:
        return "handed_over"
    if decoder.progress.ended_at is None:
        return None
    return "message" if decoder.protocol and decoder.protocol.marks_each_step else "turn"


def _json_in(text: str) -> list[Any]:
    values, rest = json_values(text) if text[:1] in ("{", "[") else ([], "")
    return values if rest[:1] in ("", "{") else []


def _strings(value: Any, place: _String) -> Iterator[_String]:
    path, kind, role, _ = place
    if path.count(".") > DEEPEST:
        return
    if isinstance(value, str):
        yield _String(path, kind, role, value)
        for inner in _json_in(value):
            yield from _strings(inner, _String(f"{path}.", kind, role))
    elif isinstance(value, list):
        # In a tuple each place has a meaning of its own; in a list all are alike.
        is_row = path.endswith(".") and len(value) <= 6 and all(isinstance(item, str) for item in value)
        is_tuple = is_row or len({type(item) for item in value}) > 1
        for index, item in enumerate(value):
            yield from _strings(item, _String(f"{path}.{index if is_tuple else ''}", kind, role))
    elif isinstance(value, dict):
        own = [one.replace(".", " ") for key, one in value.items() if names_a_kind(key, one)]
        role = "working" if is_reasoning_or_tool(value) else role
        for key, item in value.items():
            inner_role = "working" if names_reasoning_or_tool(key) else role
            yield from _strings(item, _String(f"{path}.{key}", own[0] if own else kind, inner_role))


def _without_history(strings: list[_String], question: str) -> list[_String]:
    """Drop what precedes the question in a list of messages, as an earlier reply could pass for the new one."""
    counts = Counter(one.path for one in strings)
    asked_at = {
        one.path: at for at, one in enumerate(strings) if one.value.strip() == question and counts[one.path] > 1
    }
    return [one for at, one in enumerate(strings) if at > asked_at.get(one.path, -1)] if question else strings


def _latest_versions(values: Sequence[str]) -> tuple[str, ...]:
    """Keep the last version of each text, for a server that sends all of it so far again and again."""
    kept: list[str] = []
    for value in filter(None, values):
        recent = range(len(kept) - 1, max(len(kept) - 60, -1), -1)
        index = next((at for at in recent if value.startswith(kept[at]) or kept[at].startswith(value)), None)
        if index is None:
            kept.append(value)
        else:
            kept[index] = max(kept[index], value, key=len)
    is_repetitive = sum(map(len, kept)) < 0.6 * sum(map(len, values)) and max(map(len, kept), default=0) > 12
    return tuple(kept) if is_repetitive or len(kept) == 1 else tuple(values)
