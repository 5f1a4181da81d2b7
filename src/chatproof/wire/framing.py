"""Cut what a server sends into events: server-sent ones, lines of JSON, one JSON value, or plain text."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from chatproof.wire.events import Event, quoted

_LINE_END = re.compile(r"\r\n|\r|\n")  # not splitlines(), which also cuts at characters that JSON may hold
_LIKE_EVENTS = re.compile(r"\s*((data|event|id|retry):|:.*[\r\n]|message:\s*[\r\n])")
_LIKE_JSON = re.compile(r'\s*(\{\s*"|\[\s*\{)')
_LIKE_A_FIELD = re.compile(r"\s*([\w-]*:|[\w-]*\Z|[{<])")
_SSE_FIELD = re.compile(r"(data|event|id|retry|message|):")
# The data stream of Vercel's AI SDK, which is labelled as plain text. React's own stream has 3:"$…".
_LIKE_PARTS = re.compile(r'[0g]:"|3:"(?!\$)|[28]:\[[{"]|[f9b]:\{"|[de]:\{"finishReason|[ac]:\{"toolCallId')
# Socket.IO, SockJS and React put a channel's number or letter before the JSON.
_PREFIX = re.compile(r'\d{1,3}(/[\w/-]*,)?\d*(?=[\[{])|\w{1,2}:(?=[\[{"])|a(?=\[)')
_VALUE_START = re.compile(r"[^\s\x1e]")
# What a server adds to a stream of plain text. The network may join it to the text before it.
_TRAILER = re.compile(r"\[DONE]\s*\Z|^\[ERROR[]:].*\s*\Z", re.MULTILINE)
_ENOUGH_TO_TELL = 16
_JSON = json.JSONDecoder(strict=False)


def decoded(chunks: Iterable[bytes], content_type: str) -> Iterator[str]:
    """Decodes a body's chunks by its declared charset, or else as UTF-8, which server-sent events always are."""
    named = re.search(r"charset=\"?([\w-]+)", content_type, re.IGNORECASE)
    charset = named[1] if named and "event-stream" not in content_type else "utf-8"
    try:
        b"a".decode(charset, "replace")
    except (LookupError, ValueError):
        charset = "utf-8"
    charset = "utf-8-sig" if codecs.lookup(charset).name == "utf-8" else charset
    decoder = codecs.getincrementaldecoder(charset)("replace")
    yield from map(decoder.decode, chunks)
    yield decoder.decode(b"", final=True)


def with_start(texts: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Reads enough of a response to tell its format. Returns that, and all of the response."""
    start = ""
    for text in texts:
        start += text
        if len(start.lstrip()) >= _ENOUGH_TO_TELL or _LIKE_EVENTS.match(start):
            break
    return start, chain([start], texts)


def events_in_stream(texts: Iterator[str], content_type: str) -> Iterator[Event]:
    """Yields each event of a response as soon as it has come."""
    kind, (start, texts) = content_type.partition(";")[0].strip().lower(), with_start(texts)
    is_labelled_so = kind == "text/event-stream"  # which servers also write on a stream of plain text
    if _LIKE_PARTS.match(start):
        yield from _parts(texts)
    elif _LIKE_EVENTS.match(start) or (is_labelled_so and _LIKE_A_FIELD.match(start)):
        yield from _server_sent(texts)
    elif "json" in kind or _LIKE_JSON.match(start):
        yield from _json(texts, is_a_stream=bool(re.search("ndjson|jsonl|json-seq|stream", kind)))
    elif kind.startswith("text/") or not kind:
        yield from _plain(texts)
    elif start:
        reason = f"the response is {quoted(kind)}, not JSON, server-sent events or text"
        yield Event(start, damage=("unreadable", reason))


def events_in(text: str) -> Iterator[Event]:
    """Yields the events of a socket's frame, or of a body so far. Most of its lines decide its format."""
    text = text.removeprefix("\ufeff")
    lines = [line for line in _LINE_END.split(text) if line.strip()]
    fields = [match[1] for line in lines if (match := _SSE_FIELD.match(line))]
    if "data" in fields and len(fields) >= len(lines) - 1:
        return _server_sent([text])
    if _LIKE_PARTS.match(text):
        return _parts([text])
    if _is_json(text):
        return _values(text, is_ended=False)
    if lines and 2 * sum(map(_is_json, lines)) >= len(lines):
        return _json([text], is_a_stream=True)
    return _plain([text])


def json_values(text: str) -> tuple[list[Any], str]:
    """Returns the JSON values at the start of a text, and what follows them."""
    values, position = list[Any](), 0
    while start := _VALUE_START.search(text, position):
        try:
            value, position = _JSON.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return values, text[start.start() :]
        values.append(value)
    return values, ""


def parsed(text: str) -> Any:
    """Returns the text's one JSON value, or else the text itself."""
    values, rest = json_values(text)
    return values[0] if len(values) == 1 and not rest else text


def _without_prefix(text: str) -> tuple[str, str]:
    text = text.strip()
    return (prefix[0], text[prefix.end() :]) if (prefix := _PREFIX.match(text)) else ("", text)


def _is_json(text: str) -> bool:
    text = _without_prefix(text)[1]
    values, rest = json_values(text) if text.startswith(("{", "[", '"')) else ([], "")
    return bool(values) and rest[:1] in ("", "{") and all(isinstance(one, dict | list | str) for one in values)


def _lines(texts: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Yields each line, with whether its line break came."""
    parts: list[str] = []
    follows_a_return = False
    for text in filter(None, texts):
        *whole, rest = _LINE_END.split(text.removeprefix("\n") if follows_a_return else text)
        follows_a_return = text.endswith("\r")
        for line in whole:
            yield "".join([*parts, line]), True
            parts = []
        parts.append(rest)
    if last := "".join(parts):
        yield last, False


def _plain(texts: Iterable[str]) -> Iterator[Event]:
    for text in filter(None, texts):
        at = last.start() if (last := _TRAILER.search(text)) else len(text)
        yield from (Event(one) for one in (text[:at], text[at:]) if one)


def _server_sent(texts: Iterable[str]) -> Iterator[Event]:
    """Yields server-sent events, and a damaged one if the stream breaks off or has none."""
    name, stray, is_ended, has_begun = "", "", True, False
    data: list[str] = []
    names_with_bare_words: set[str] = set()
    for line, is_ended in _lines(texts):
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            for one in _data_of(written := "\n".join(data)) if data or name else []:
                if one is written and written.strip() not in ("", "ping"):
                    names_with_bare_words.add(name)
                # Among bare words, "yes" keeps its quotes and {} is a word.
                is_a_word = name in names_with_bare_words and (isinstance(one, str) or not one)
                yield Event(written if is_a_word else one, name or "message")
                has_begun = True
            name, data = "", []
        elif line.startswith("{") and isinstance(bare := parsed(line), dict):  # such as a proxy's error
            yield Event(bare, "message")
            is_ended = has_begun = True
        elif is_ended and field not in ("", "id", "retry", "message"):
            stray = stray or line
    # Many servers leave out the last blank line.
    last = _data_of("\n".join(data))
    if data and (not isinstance(last[0], str) or last[0].strip() == "[DONE]"):
        yield from (Event(one, name or "message") for one in last)
    elif data or name or not is_ended:
        yield Event(last[0], name or "message", damage=("unfinished", "the response ends in the middle of an event"))
    elif stray and not has_begun:
        reason = f"the response is labelled as server-sent events, and has {quoted(stray)}"
        yield Event(stray, damage=("unreadable", reason))


def _data_of(text: str) -> list[Any]:
    """Returns the JSON values of an event's data, or its text: a word such as 42 or [1] is JSON only by chance."""
    values, rest = json_values(text)
    if rest or not values:
        return [text]
    first = values[0]
    is_json = isinstance(first, dict | str) or (isinstance(first, list) and '"' in text)
    return values if (is_json and len(values) == 1) or all(isinstance(one, dict) for one in values) else [text]


def _parts(texts: Iterable[str]) -> Iterator[Event]:
    """Yields the events of Vercel's data stream, where a line is a code and a JSON value."""
    for line, is_ended in _lines(texts):
        code, _, written = line.partition(":")
        if (value := parsed(written)) is not written:
            yield Event(value, f"part {code}")
        elif line.strip():
            yield _no_json(line, is_ended=is_ended)


def _json(texts: Iterable[str], *, is_a_stream: bool) -> Iterator[Event]:
    """Yields lines of JSON, which are often labelled as plain JSON, or one value that is spread over many lines."""
    lines, has_begun = _lines(texts), False
    for line, is_ended in lines:
        if not line.strip():
            continue
        events = list(_values(line, is_ended=is_ended, may_be_whole=not (is_a_stream or has_begun or is_ended)))
        if events[0].damage and not (has_begun or is_a_stream):
            events = list(_values("\n".join([line, *(more for more, _ in lines)]), is_ended=False, may_be_whole=True))
        yield from events
        has_begun = True


def _values(text: str, *, is_ended: bool, may_be_whole: bool = False) -> Iterator[Event]:
    prefix, text = _without_prefix(text)
    values, rest = json_values(text)
    for value in values:
        if prefix and isinstance(value, list) and value and isinstance(value[0], str):  # a name and its arguments
            yield Event(value[1:], value[0])
        else:
            yield Event(value, prefix, is_whole=may_be_whole and len(values) == 1)
    if rest:
        yield Event(rest) if rest == "[DONE]" else _no_json(rest, is_ended=is_ended)


def _no_json(line: str, *, is_ended: bool) -> Event:
    if is_ended:
        return Event(line, damage=("unreadable", f"a line of the response is not JSON: {quoted(line)}"))
    return Event(line, damage=("unfinished", "the response ends in the middle of its JSON"))
