"""Find the text in what a server sent, whatever its format: JSON, JSON lines, server-sent events or plain text."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from chatproof.channels.browser.end_marks import REASON_KEY, Mark, is_error, mark_of, names_a_kind
from chatproof.channels.browser.wording import gist, without_markup
from chatproof.channels.identifiers import name_words

Closing = Literal["turn", "message"] | None

# A frame may start with a channel's number or letter.
_FRAME_PREFIX = re.compile(r'\d{1,3}(/[\w/-]*,)?\d*(?=[\[{])|\w{1,2}:(?=[\[{"])|a(?=\[)')
_SSE_FIELD = re.compile(r"(data|event|id|retry|message|):( ?)(.*)")
_NOT_SPEECH = re.compile(
    r"\b(ids?|uuid|name|author|sender|from|role|type|event|kind|status|state|time|timestamp|date|url|href|avatar|model"
    r"|options?|actions?|metadata|progress)$"
)
_HOLDS_NO_SPEECH = re.compile(
    r"\b(suggest|quick|related|follow ?up(s| q)|buttons|chips|sources|citation|references|reasoning|think|thought|tool)"
)
_SENTINEL = re.compile(
    r"\s*(?i:ping|pong|keep-?alive|heartbeat|[\[<_|]+/?(done|end|eo[fs]|stop)\w*[\]>_|]*)\s*|DONE|END"
)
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
        parts = [name_words(part) for part in re.split(r"[.=]", self.path) if part]
        return not any(map(_NOT_SPEECH.search, parts[-1:] if "=" not in self.path else parts[-2:])) and not any(
            map(_HOLDS_NO_SPEECH.search, parts)
        )


@dataclass
class Payload:
    """All that came over one request or socket during a turn."""

    strands: list[Strand] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    is_opaque: bool = False
    error: str | None = None
    finish_reason: str | None = None
    awaits_finish_reason: bool = False

    def closing(self, strand: Strand | None) -> Closing:
        """What the server last said has ended, if it said so with or after that text."""
        marks = [mark for mark in self.marks[strand.last_record if strand else 0 :] if mark]
        if not marks or marks[-1] == "more" or self.has_handed_over(strand):
            return None
        return "turn" if "turn" in marks[-2:] and "more" not in marks[-2:] else "message"

    def goes_on(self, strand: Strand) -> bool:
        """Whether the server announced more work after that text."""
        return [mark for mark in self.marks[strand.last_record + 1 :] if mark][-1:] == ["more"]

    def has_handed_over(self, strand: Strand | None) -> bool:
        marks = self.marks[strand.last_record if strand else 0 :]
        return "handed_over" in marks and "tool" in (self.finish_reason or "").replace("function", "tool")


def decode(chunks: Sequence[str | bytes], question: str) -> Payload:
    """Each chunk is a socket's frame, or a whole body."""
    texts = [chunk.decode(errors="replace") if isinstance(chunk, bytes) else chunk for chunk in chunks]
    payload = Payload(is_opaque=any(re.search(r"[\0-\x08\ufffd]|[\w+/=]{120}", text) for text in texts))
    fields: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for label, record in (record for text in texts for record in records_in(text)):
        if isinstance(record, str) and _SENTINEL.fullmatch(record):
            payload.marks += ["turn"] * bool(mark_of(record, None))
            continue
        for path, kind, value in _without_history(list(_strings(record, "", label)), question):
            for key in {path, f"{path}={kind}" if kind else path}:
                fields[key].append((len(payload.marks), value))
        payload.marks.append(mark_of(label, record))
        if is_error(label, record) and not payload.error:
            said = record.get("error") if isinstance(record, dict) and record.get("error") is not True else None
            payload.error = max((text for _, _, text in _strings(said or record, "", "")), key=len, default="error")
    reasons = sorted(one for path, found in fields.items() if REASON_KEY.search(path) for one in found if one[1])
    payload.finish_reason = reasons[-1][1].lower() if reasons else None
    payload.awaits_finish_reason = not reasons and any(re.search(r'finish.?reason": ?null', one, re.I) for one in texts)
    for path, found in fields.items():
        values = tuple(value for _, value in found if not _SENTINEL.fullmatch(value) or value.strip().islower())
        is_exact = not any(re.search(r"<div|&lt;/|[\0-\x08\ufffd]", value) for value in values)
        last = max((number for number, value in found if value.strip()), default=0)
        payload.strands += [Strand(path, one, is_exact, last) for one in {values, _latest_versions(values)} if one]
    whole = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), "\n".join(texts))
    payload.strands.append(Strand("", (re.sub(r"\\[nrt]", " ", whole),), is_exact=False))
    return payload


def records_in(text: str) -> Iterator[tuple[str, Any]]:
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
        own = [one for key, one in value.items() if names_a_kind(key, one)]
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
