"""Encode a scripted answer as an HTTP response, as the frames of a SignalR hub, or for another kind of socket."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chatproof.browser.scripted.events import (
    ScriptedEvent,
    error_event,
    is_chat_completion,
    pieces_of,
    single_event,
    start_result,
    streamed_events,
)
from chatproof.browser.scripted.script import (
    Chunk,
    Data,
    FailureAnswer,
    Playback,
    RawAnswer,
    ScriptedAnswer,
    TextAnswer,
    as_json,
)
from chatproof.errors import BrokenError
from chatproof.model.backends import Http, SignalR
from chatproof.wire.events import EVENT_NAME, WHOLE
from chatproof.wire.signalr import (
    CLOSE,
    COMPLETION,
    END_OF_RECORD,
    INVOCATION,
    PING,
    STREAM_INVOCATION,
    STREAM_ITEM,
    Record,
)

_JSON, _EVENTS, _LINES, _PLAIN = "application/json", "text/event-stream", "application/x-ndjson", "text/plain"
NEGOTIATION = {
    "negotiateVersion": 1,
    "connectionId": "scripted",
    "connectionToken": "scripted",
    "availableTransports": [{"transport": "WebSockets", "transferFormats": ["Text", "Binary"]}],
}


def http_response(answer: ScriptedAnswer, wire: Http, accepted: str, sent: Chunk) -> Playback:
    """Encode the answer as JSON, server-sent events, lines of JSON or plain text."""
    if isinstance(answer, FailureAnswer):
        body = answer.body if isinstance(answer.body, str | bytes) else as_json(answer.body)
        kind = _PLAIN if isinstance(answer.body, str | bytes) else _JSON
        return Playback([body] if body else [], "whole", answer.status, kind)
    chunks = answer.answering(sent) if isinstance(answer, RawAnswer) else []
    content_type = answer.content_type or _likely_type(wire, accepted, chunks)
    kind = _kind_of(content_type) or _PLAIN
    if isinstance(answer, RawAnswer):
        body_chunks = [one if isinstance(one, str | bytes) else _framed(ScriptedEvent(one), kind) for one in chunks]
    else:
        body_chunks = _body(answer, wire, kind)
    return Playback(body_chunks, "dropped" if answer.is_dropped else "whole", content_type=content_type)


def hub_records(frame: Chunk) -> list[Record]:
    """Return the frame's records, or none if it is no frame of SignalR's JSON protocol."""
    if isinstance(frame, str) and frame.endswith(END_OF_RECORD):
        with suppress(ValueError):
            records = [json.loads(part) for part in frame.split(END_OF_RECORD)[:-1]]
            return records if all(isinstance(record, dict) for record in records) else []
    return []


def method_of(record: Record) -> str | None:
    return str(record.get("target")) if record.get("type") in (INVOCATION, STREAM_INVOCATION) else None


def as_hub_frame(record: Record) -> str:
    return as_json(record) + END_OF_RECORD


def routine_frames(record: Record, hub: SignalR) -> Playback:
    """Answer a record that is no question: at least with a ping, as a client gives up on a silent hub."""
    if "protocol" in record:
        return Playback([as_hub_frame({})])
    is_start = method_of(record) in [call.method for call in hub.start] and record["type"] == INVOCATION
    result = {"result": start_result(hub)} if is_start and hub.keep else {}
    return Playback((_completion(record, **result) if method_of(record) else []) or [as_hub_frame({"type": PING})])


def hub_frames(answer: ScriptedAnswer, call: Record, hub: SignalR) -> Playback:
    """Encode the answer to a call of a hub's method."""
    if isinstance(answer, FailureAnswer):
        return _hub_failure(answer, call, hub)
    is_stream = call["type"] == STREAM_INVOCATION
    is_returned = not (is_stream or hub.event)
    if isinstance(answer, RawAnswer):
        events = [
            one if isinstance(one, str | bytes) else ScriptedEvent(one) for one in answer.answering(as_hub_frame(call))
        ]
    elif is_returned:
        events = [single_event(answer.text, hub, text_path=WHOLE, flag="isComplete")]
    else:
        path, is_ended = WHOLE if is_stream else "text", not answer.is_dropped
        events = [*streamed_events(answer.text, hub, text_path=path, flag="isComplete", is_ended=is_ended)]
    result = {"result": last.data} if is_returned and events and isinstance(last := events[-1], ScriptedEvent) else {}
    frames = [
        _frame(one, call, hub) if isinstance(one, ScriptedEvent) else one for one in events[: len(events) - len(result)]
    ]
    return Playback(frames, "dropped") if answer.is_dropped else Playback(frames + _completion(call, **result))


def plain_frames(answer: ScriptedAnswer, sent: Chunk, path: str) -> Playback:
    """Encode the answer for a socket whose protocol is not known."""
    if isinstance(answer, FailureAnswer):
        return Playback([_as_chunk(answer.body)] if answer.body else [], "failed")
    if isinstance(answer, TextAnswer) and (answer.text or not answer.is_dropped):
        raise BrokenError(
            f"the socket at {path} does not speak SignalR's JSON protocol, so the shape of its replies "
            "is not known; give its frames to scripted_bot.raw()"
        )
    chunks = answer.answering(sent) if isinstance(answer, RawAnswer) else []
    return Playback(list(map(_as_chunk, chunks)), "dropped" if answer.is_dropped else None)


def _likely_type(wire: Http, accepted: str, chunks: list[Data]) -> str:
    """Choose the content type. Many a client accepts JSON and gets a stream, so that alone decides nothing."""
    if (asked_for := _kind_of(accepted)) in (_EVENTS, _LINES):
        return asked_for
    if chunks and isinstance(chunks[0], str) and re.match("(data|event|id|retry):", chunks[0]):
        return _EVENTS
    is_delta = is_chat_completion(wire.text) and "delta" in (wire.text or "")
    if is_delta or WHOLE in (wire.done or {}) or EVENT_NAME in (wire.when or {}) | (wire.done or {}):
        return _EVENTS
    return _LINES if wire.done or wire.pieces != "auto" or len(chunks) > 1 else _JSON


def _kind_of(content_type: str) -> str | None:
    kinds = {_EVENTS: "event-stream", _LINES: "nd-?json|jsonl|json-lines", _JSON: "json"}
    return next((kind for kind, sign in kinds.items() if re.search(sign, content_type, re.IGNORECASE)), None)


def _body(answer: TextAnswer, wire: Http, kind: str) -> list[Chunk]:
    if kind == _JSON:
        body = as_json(single_event(answer.text, wire, text_path="text", flag="done").data)
        return [body[: len(body) // 2], *[body[len(body) // 2 :]] * (not answer.is_dropped)]
    if kind == _PLAIN:
        return list(pieces_of(answer.text))
    events = streamed_events(answer.text, wire, text_path="text", flag="done", is_ended=not answer.is_dropped)
    if kind == _EVENTS and is_chat_completion(wire.text) and not (answer.is_dropped or wire.done):
        events.append(ScriptedEvent("[DONE]"))
    return [_framed(replace(event, data={}) if event.data is None else event, kind) for event in events]


def _framed(event: ScriptedEvent, kind: str) -> str:
    if kind != _EVENTS:
        return f"{as_json(event.data)}\n"
    lines = re.split(r"\r\n|[\r\n]", event.data) if isinstance(event.data, str) else [as_json(event.data)]
    return (f"event: {event.name}\n" if event.name else "") + "".join(f"data: {line}\n" for line in lines) + "\n"


def _hub_failure(answer: FailureAnswer, call: Record, hub: SignalR) -> Playback:
    body = _as_chunk(answer.body)
    message = body.decode(errors="replace") if isinstance(body, bytes) else body
    message = message or f"An unexpected error occurred invoking '{method_of(call)}' on the server."
    if (event := error_event(message, hub)) and (event.name or hub.event or call["type"] == STREAM_INVOCATION):
        return Playback([_frame(event, call, hub), *_completion(call)])
    if completion := _completion(call, error=message):
        return Playback(completion)
    return Playback([as_hub_frame({"type": CLOSE, "error": message})], "whole")  # the client awaits no completion


def _frame(event: ScriptedEvent, call: Record, hub: SignalR) -> str:
    if call["type"] == STREAM_INVOCATION and not event.name:
        return as_hub_frame({"type": STREAM_ITEM, "invocationId": call.get("invocationId"), "item": event.data})
    arguments = event.data if isinstance(event.data, list) else [] if event.data is None else [event.data]
    return as_hub_frame({"type": INVOCATION, "target": event.name or hub.event, "arguments": arguments})


def _completion(call: Record, **outcome: Any) -> list[Chunk]:
    if "invocationId" not in call:
        return []
    return [as_hub_frame({"type": COMPLETION, "invocationId": call["invocationId"], **outcome})]


def _as_chunk(data: object) -> Chunk:
    return data if isinstance(data, str | bytes) else as_json(data)
