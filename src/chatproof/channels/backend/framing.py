"""Cut an HTTP response into events: server-sent ones, lines of JSON, one JSON value, or plain text."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from chatproof.channels.backend.events import Event
from chatproof.channels.backend.trouble import LostError, TroubleError, is_a_page, page_instead, quoted

_NO_JSON = object()
_LINE_END = re.compile(r"\r\n|\r|\n")  # not splitlines(), which also cuts at characters that JSON may hold
_LIKE_EVENTS = re.compile(r"\s*((data|event|id|retry):|:.*\n)")
_LIKE_JSON = re.compile(r'\s*(\{\s*"|\[\s*\{)')
_LIKE_A_FIELD = re.compile(r"\s*([\w-]*:|[\w-]*\Z|[{<])")
# The data stream of Vercel's AI SDK, which is labelled as plain text.
_LIKE_PARTS = re.compile(r'0:"|3:"|[28]:\[[{"]|[f9b]:\{"')
# What a server adds to a stream of plain text. The network may join it to the text before it.
_LAST_WORD = re.compile(r"\[DONE]\s*\Z|^\[ERROR[]:].*\s*\Z", re.MULTILINE)
_ENOUGH_TO_TELL = 16
_BROKE_OFF = "the response ends in the middle of an event"


def events_in(chunks: Iterable[bytes], content_type: str, url: str) -> Iterator[Event]:
    texts, kind, start = decoded(chunks, content_type), content_type.partition(";")[0].strip().lower(), ""
    is_labelled_so = kind == "text/event-stream"  # which servers also write on a stream of plain text
    for text in texts:
        start += text
        if len(start.lstrip()) >= _ENOUGH_TO_TELL or _LIKE_EVENTS.match(start):
            break
    texts = chain([start], texts)
    if is_a_page(start):
        raise page_instead(url, "".join(texts))
    if _LIKE_PARTS.match(start):
        yield from _parts(texts)
    elif _LIKE_EVENTS.match(start) or (is_labelled_so and _LIKE_A_FIELD.match(start)):
        yield from _server_sent(texts)
    elif "json" in kind or _LIKE_JSON.match(start):
        yield from _json(texts, is_a_stream=bool(re.search("ndjson|jsonl|json-seq|stream", kind)))
    elif kind.startswith("text/") or not kind:
        yield from _plain(texts)
    elif start:
        raise TroubleError("unreadable", f"the response is {quoted(kind)}, not JSON, server-sent events or text")


def parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return _NO_JSON


def decoded(chunks: Iterable[bytes], content_type: str) -> Iterator[str]:
    named = re.search(r"charset=\"?([\w-]+)", content_type, re.IGNORECASE)
    charset = named[1] if named and "event-stream" not in content_type else "utf-8"
    try:
        b"a".decode(charset, "replace")
    except (LookupError, ValueError):
        charset = "utf-8"
    decoder = codecs.getincrementaldecoder("utf-8-sig" if codecs.lookup(charset).name == "utf-8" else charset)(
        "replace"
    )
    yield from map(decoder.decode, chunks)
    yield decoder.decode(b"", final=True)


def _lines(texts: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each with whether its end came."""
    parts: list[str] = []
    follows_a_return = False
    try:
        for text in filter(None, texts):
            *whole, rest = _LINE_END.split(text.removeprefix("\n") if follows_a_return else text)
            follows_a_return = text.endswith("\r")
            for line in whole:
                yield "".join([*parts, line]), True
                parts = []
            parts.append(rest)
    except LostError as error:
        if "".join(parts).strip():  # then more was on its way, even after a mark of the end
            raise TroubleError("unfinished", str(error)) from None
        raise
    if last := "".join(parts):
        yield last, False


def _plain(texts: Iterable[str]) -> Iterator[Event]:
    for text in filter(None, texts):
        at = last.start() if (last := _LAST_WORD.search(text)) else len(text)
        yield from (Event(one) for one in (text[:at], text[at:]) if one)


def _server_sent(texts: Iterable[str]) -> Iterator[Event]:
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
            if data or name:
                value = _data_of(written := "\n".join(data))
                if value is written and written.strip() not in ("", "ping"):
                    names_with_bare_words.add(name)
                # Among bare words, "yes" keeps its quotes and {} is a word.
                is_a_word = name in names_with_bare_words and (isinstance(value, str) or not value)
                yield Event(written if is_a_word else value, name or "message")
                has_begun = True
            name, data = "", []
        elif line.startswith("{") and isinstance(bare := parsed(line), dict):  # such as a proxy's error
            yield Event(bare, "message")
            is_ended = has_begun = True
        elif is_ended and field not in ("", "id", "retry", "message"):
            stray = stray or line
    # Many servers leave out the last blank line.
    last = _data_of("\n".join(data))
    if data and (not isinstance(last, str) or last.strip() == "[DONE]"):
        yield Event(last, name or "message")
    elif data or name or not is_ended:
        raise TroubleError("unfinished", _BROKE_OFF)
    elif stray and not has_begun:
        raise TroubleError("unreadable", f"the response is labelled as server-sent events, and has {quoted(stray)}")


def _parts(texts: Iterable[str]) -> Iterator[Event]:
    """A line is a code and a JSON value. The codes left out are for tools, reasoning and the like."""
    for line, is_ended in _lines(texts):
        code, _, written = line.partition(":")
        if (value := parsed(written)) is _NO_JSON and line.strip():
            raise _no_json(line, is_ended=is_ended)
        if code == "0":
            yield Event({"text": value})
        elif code == "3":
            yield Event(value, "error")
        elif code in ("f", "d"):
            yield Event(value, "start" if code == "f" else "finish")


def _no_json(line: str, *, is_ended: bool) -> TroubleError:
    if is_ended:
        return TroubleError("unreadable", f"a line of the response is not JSON: {quoted(line)}")
    return TroubleError("unfinished", "the response ends in the middle of its JSON")


def _data_of(text: str) -> Any:
    """A bare word of a reply may be JSON by chance, as 42 and [1] are."""
    value = parsed(text)
    is_json = isinstance(value, dict | str) or (isinstance(value, list) and _LIKE_JSON.match(text))
    return value if is_json else text


def _json(texts: Iterable[str], *, is_a_stream: bool) -> Iterator[Event]:
    """Lines of JSON are often labelled as plain JSON, and one value may be spread over many lines."""
    lines, has_begun = _lines(texts), False
    for line, is_ended in lines:
        if not (line := line.strip(" \t\x1e")):
            continue
        value = line if line == "[DONE]" else parsed(line)
        if value is _NO_JSON and not (has_begun or is_a_stream):
            value, is_ended = parsed("\n".join([line, *(more for more, _ in lines)])), False
        if value is _NO_JSON:
            raise _no_json(line, is_ended=is_ended)
        yield Event(value, is_whole=not (is_a_stream or has_begun or is_ended))
        has_begun = True
