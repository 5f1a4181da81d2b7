"""An answer as an HTTP response: JSON, server-sent events, lines of JSON or plain text."""

import re
from dataclasses import replace

from chatproof.browser.scripted import shapes
from chatproof.browser.scripted.playback import Playback
from chatproof.browser.scripted.script import Answer, Chunk, Data, Failure, Raw, Text, as_json
from chatproof.browser.scripted.shapes import Event
from chatproof.model.backends import Http
from chatproof.model.json_path import EVENT_NAME, WHOLE

_JSON, _EVENTS, _LINES, _PLAIN = "application/json", "text/event-stream", "application/x-ndjson", "text/plain"


def response(answer: Answer, wire: Http, accepted: str, sent: Chunk) -> Playback:
    if isinstance(answer, Failure):
        body = answer.body if isinstance(answer.body, str | bytes) else as_json(answer.body)
        kind = _PLAIN if isinstance(answer.body, str | bytes) else _JSON
        return Playback([body] if body else [], "whole", answer.status, kind)
    chunks = answer.answering(sent) if isinstance(answer, Raw) else []
    content_type = answer.content_type or _likely_type(wire, accepted, chunks)
    kind = _kind_of(content_type) or _PLAIN
    if isinstance(answer, Raw):
        body_chunks = [one if isinstance(one, str | bytes) else _framed(Event(one), kind) for one in chunks]
    else:
        body_chunks = _body(answer, wire, kind)
    return Playback(body_chunks, "dropped" if answer.is_dropped else "whole", content_type=content_type)


def _likely_type(wire: Http, accepted: str, chunks: list[Data]) -> str:
    """Many a client accepts JSON and gets a stream, so that alone decides nothing."""
    if (asked_for := _kind_of(accepted)) in (_EVENTS, _LINES):
        return asked_for
    if chunks and isinstance(chunks[0], str) and re.match("(data|event|id|retry):", chunks[0]):
        return _EVENTS
    is_delta = shapes.is_in_choices(wire.text) and "delta" in (wire.text or "")
    if is_delta or WHOLE in (wire.done or {}) or EVENT_NAME in (wire.when or {}) | (wire.done or {}):
        return _EVENTS
    return _LINES if wire.done or wire.pieces != "auto" or len(chunks) > 1 else _JSON


def _kind_of(content_type: str) -> str | None:
    kinds = {_EVENTS: "event-stream", _LINES: "nd-?json|jsonl|json-lines", _JSON: "json"}
    return next((kind for kind, sign in kinds.items() if re.search(sign, content_type, re.IGNORECASE)), None)


def _body(answer: Text, wire: Http, kind: str) -> list[Chunk]:
    if kind == _JSON:
        body = as_json(shapes.whole(answer.text, wire, text_path="text", flag="done").data)
        return [body[: len(body) // 2], *[body[len(body) // 2 :]] * (not answer.is_dropped)]
    if kind == _PLAIN:
        return list(shapes.pieces_of(answer.text))
    events = shapes.streamed(answer.text, wire, text_path="text", flag="done", is_ended=not answer.is_dropped)
    if kind == _EVENTS and shapes.is_in_choices(wire.text) and not (answer.is_dropped or wire.done):
        events.append(Event("[DONE]"))
    return [_framed(replace(event, data={}) if event.data is None else event, kind) for event in events]


def _framed(event: Event, kind: str) -> str:
    if kind != _EVENTS:
        return f"{as_json(event.data)}\n"
    lines = re.split(r"\r\n|[\r\n]", event.data) if isinstance(event.data, str) else [as_json(event.data)]
    return (f"event: {event.name}\n" if event.name else "") + "".join(f"data: {line}\n" for line in lines) + "\n"
