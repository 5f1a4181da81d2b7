"""Find the text in what a server sent, whatever its format: JSON, JSON lines, server-sent events or plain text."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from chatproof.channels.browser.wording import gist, without_markup

Closing = Literal["turn", "message"] | None

# A frame may start with a channel's number or letter.
_FRAME_PREFIX = re.compile(r'\d{1,3}(/[\w/-]*,)?\d*(?=[\[{])|\w{1,2}:(?=[\[{"])|a(?=\[)')
_SSE_FIELD = re.compile(r"(data|event|id|retry|message|):( ?)(.*)")
_KIND_KEY = re.compile(
    r"(type|event|kind|role|target|op|msg|action|channel)([_-]?(name|type))?|\w+(_t|T)ype", re.IGNORECASE
)
_REASON_KEY = re.compile(r"(finish|stop).?reason$", re.IGNORECASE)
_KIND = re.compile(r"[\w.:-]{1,40}")
_NOT_SPEECH = re.compile(
    r"\b(ids?|uuid|name|author|sender|from|role|type|event|kind|status|state|time|timestamp|date|url|href|avatar|model"
    r"|suggest\w*|quick\w*|options?|buttons?|chips?|follow\w*|actions?|sources?|citations?|references?|reasoning"
    r"|think\w*|thoughts?|tools?|metadata|progress)$"
)
_SENTINEL = re.compile(
    r"\s*(?i:ping|pong|keep-?alive|heartbeat|[\[<_|]+/?(done|end|eo[fs]|stop)\w*[\]>_|]*)\s*|DONE|END"
)
_ENDS = re.compile(
    r"\b(done|completed?|finish(ed)?|end(ed)?|final|last|stop(ped)?|eo[fs]|idle|not typing|typing off)\b"
)
_OF_A_TURN = re.compile(r"^(is )?(done|completed?|finish(ed)?|idle)$|\b(turn|response|run|task|process|answer)\b")
_GOES_ON = re.compile(r"\b(tool|function|begin|start(ed|s)?|running|typing|thinking|searching|busy)\b")
_DEEPEST = 12


@dataclass(frozen=True)
class Strand:
    """The strings that came in one field, in order. One that is not exact has other data mixed into it."""

    path: str
    values: tuple[str, ...]
    is_exact: bool = True
    last_record: int = 0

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
        return not any(_NOT_SPEECH.search(_words(part)) for part in re.split(r"[.=,]", self.path)[-2:] if part)


@dataclass
class Payload:
    """All that came over one request or socket during a turn."""

    strands: list[Strand] = field(default_factory=list)
    marks: list[Closing | Literal["more"]] = field(default_factory=list)
    is_opaque: bool = False
    error: str | None = None
    hit_limit: bool = False

    def closing(self, strand: Strand | None) -> Closing:
        """What the server last said has ended, if it said so with or after that text."""
        marks = [mark for mark in self.marks[strand.last_record if strand else 0 :] if mark]
        if not marks or marks[-1] == "more":
            return None
        return "turn" if "turn" in marks[-2:] and "more" not in marks[-2:] else marks[-1]

    def goes_on(self, strand: Strand) -> bool:
        """Whether the server announced more work after that text, such as a tool call."""
        return [mark for mark in self.marks[strand.last_record + 1 :] if mark][-1:] == ["more"]


def decode(chunks: Sequence[str | bytes], question: str) -> Payload:
    """Each chunk is a socket's frame, or a whole body."""
    texts = [chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk for chunk in chunks]
    payload = Payload(is_opaque=any(re.search(r"[\0-\x08\ufffd]|[\w+/=]{120}", text) for text in texts))
    fields: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for label, record in (record for text in texts for record in _records(text)):
        if isinstance(record, str) and _SENTINEL.fullmatch(record):
            payload.marks += ["turn"] * bool(_ENDS.search(_words(record)))
            continue
        for path, kind, value in _without_history(list(_strings(record, "", label)), question):
            for key in {path, f"{path}={kind}" if kind else path}:
                fields[key].append((len(payload.marks), value))
        payload.marks.append(_mark(label, record))
        payload.error = payload.error or _error(label, record)
    reasons = [found[-1][1].lower() for path, found in fields.items() if _REASON_KEY.search(path)]
    payload.hit_limit = any(reason in ("length", "max_tokens") for reason in reasons)
    for path, found in fields.items():
        values = tuple(value for _, value in found if not _SENTINEL.fullmatch(value) or value.strip().islower())
        is_exact = not any(re.search(r"<div|[\0-\x08\ufffd]", value) for value in values)
        last = max((number for number, value in found if value.strip()), default=0)
        payload.strands += [Strand(path, one, is_exact, last) for one in {values, _latest_versions(values)} if one]
    whole = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), "\n".join(texts))
    payload.strands.append(Strand("", (re.sub(r"\\[nrt]", " ", whole),), is_exact=False))
    return payload


def _records(text: str) -> Iterator[tuple[str, Any]]:
    """Each event's name, if it has one, and its data."""
    lines = [line for line in re.split(r"\r?\n|\x1e", text) if line.strip()]
    events = [match for line in lines if (match := _SSE_FIELD.fullmatch(line))]
    if len(events) >= max(len(lines) - 1, 1) and any(match[1] == "data" for match in events):
        for event in re.split(r"\r?\n\r?\n", text):
            parts = [match for line in event.splitlines() if (match := _SSE_FIELD.fullmatch(line))]
            label = next((match[3] for match in parts if match[1] == "event"), "")
            data = "\n".join(match[3] for match in parts if match[1] == "data")
            yield from ((label, value) for value in _json_values(data) or [data] * bool(data or label))
        return
    parsed = [values] if (values := _json_values(text)) else [_json_values(line) for line in lines]
    if sum(map(bool, parsed)) * 2 < len(parsed) or not parsed:
        yield "", text
        return
    for line, values in zip(lines, parsed, strict=False):
        prefix = _FRAME_PREFIX.match(line)
        for value in values:
            is_named = isinstance(value, list) and bool(value) and isinstance(value[0], str)
            if prefix and is_named:
                yield value[0], value[1:]
            else:
                yield prefix[0] if prefix else "", value


def _json_values(text: str) -> list[Any]:
    """One after another, with or without anything between them."""
    text, values = text.strip(), []
    position = prefix.end() if (prefix := _FRAME_PREFIX.match(text)) else 0
    while position < len(text) and text[position] in '{["':
        try:
            value, position = json.JSONDecoder().raw_decode(text, position)
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values if position == len(text) or (values and text[position] == "{") else []


def _strings(value: Any, path: str, kind: str) -> Iterator[tuple[str, str, str]]:
    if path.count(".") > _DEEPEST:
        return
    if isinstance(value, str):
        yield path, kind, value
        for inner in _json_values(value) if value[:1] in ("{", "[") else []:
            yield from _strings(inner, f"{path}.", kind)
    elif isinstance(value, list):
        # In a tuple each place has a meaning of its own; in a list all are alike.
        is_row = path.endswith(".") and len(value) <= 6 and all(isinstance(item, str) for item in value)
        is_tuple = is_row or len({type(item) for item in value}) > 1
        for index, item in enumerate(value):
            yield from _strings(item, f"{path}.{index if is_tuple else ''}", kind)
    elif isinstance(value, dict):
        own = [one for key, one in value.items() if _names_a_kind(key, one)]
        for key, item in value.items():
            yield from _strings(item, f"{path}.{key}", own[0].replace(".", " ") if own else kind)


def _without_history(strings: list[tuple[str, str, str]], question: str) -> list[tuple[str, str, str]]:
    """In a list of messages that has the question, an earlier reply could pass for the new one."""
    counts = Counter(path for path, _, _ in strings)
    asked_at = {
        path: at for at, (path, _, value) in enumerate(strings) if value.strip() == question and counts[path] > 1
    }
    return [one for at, one in enumerate(strings) if at > asked_at.get(one[0], -1)] if question else strings


def _latest_versions(values: Sequence[str]) -> tuple[str, ...]:
    """For a server that sends the whole text so far, or the whole conversation, again and again."""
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


def _mark(label: str, record: Any) -> Closing | Literal["more"]:
    if isinstance(record, list) and not label:  # a batch of events
        return next(
            (mark for one in reversed(record[-20:]) if isinstance(one, dict) and (mark := _mark("", one))), None
        )
    terms = [_words(term) for term in [label, *_flags(record, 0)]]
    ends = [term for term in terms if _ENDS.search(term)]
    if any(_GOES_ON.search(term) and (not ends or re.search("tool|function", term)) for term in terms):
        is_switched_off = isinstance(record, dict) and len(record) <= 3 and any(one is False for one in record.values())
        return "message" if is_switched_off else "more"
    return None if not ends else "turn" if any(map(_OF_A_TURN.search, ends)) else "message"


def _error(label: str, record: Any) -> str | None:
    """An event that is nothing but an error. One inside a tool's result is the bot's to deal with."""
    fields = record if isinstance(record, dict) else {}
    is_error = "error" in (label, fields.get("type"), fields.get("event")) or (fields.get("error") and len(fields) <= 2)
    texts = [text for _, _, text in _strings(record, "", "")] if is_error else []
    return max(texts, key=len, default="error") if is_error else None


def _flags(value: Any, depth: int) -> Iterator[str]:
    """The names of the switches that are on, and the values that say what kind of event this is."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        if item is True:
            yield str(key)
        elif isinstance(item, str) and item and _REASON_KEY.search(str(key)):
            yield item if "tool" in item or "function" in item else "finished"
        elif _names_a_kind("type" if key in ("status", "state") else str(key), item):
            yield item
        elif depth < 2:
            yield from _flags(item, depth + 1)


def _names_a_kind(key: str, value: Any) -> bool:
    return isinstance(value, str) and bool(_KIND_KEY.fullmatch(key) and _KIND.fullmatch(value))


def _words(name: str) -> str:
    return " ".join(re.sub(r"[\W_]+", " ", re.sub(r"([a-z])([A-Z])", r"\1 \2", name)).lower().split())
