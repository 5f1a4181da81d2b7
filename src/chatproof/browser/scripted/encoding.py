"""Encode a scripted answer, in the configured shape, for HTTP, for a SignalR hub or for another kind of socket."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from chatproof.browser.scripted.script import Chunk, Data, FailureAnswer, RawAnswer, ScriptedAnswer, TextAnswer, as_json
from chatproof.errors import BrokenError
from chatproof.model.backends import Http, SignalR, Wire, steps_of
from chatproof.wire import signalr
from chatproof.wire.events import EVENT_NAME, WHOLE
from chatproof.wire.signalr import END_OF_RECORD, INVOCATION, STREAM_INVOCATION, Record

Close = Literal["whole", "failed", "dropped"]

_JSON, _EVENTS, _LINES, _PLAIN = "application/json", "text/event-stream", "application/x-ndjson", "text/plain"
# Each piece costs a round trip and a pause.
_MOST_PIECES = 30


@dataclass(frozen=True)
class Playback:
    """An answer as it goes over the wire. Without a `close`, the socket stays open."""

    chunks: list[Chunk] = field(default_factory=list)
    close: Close | None = None
    status: int = 200
    content_type: str = "text/plain"


class _Event(NamedTuple):
    data: Any
    name: str | None = None


def http_response(answer: ScriptedAnswer, wire: Http, accepted: str, sent: Chunk) -> Playback:
    """Encode the answer as JSON, server-sent events, lines of JSON or plain text."""
    if isinstance(answer, FailureAnswer):
        body = _as_chunk(answer.body)
        kind = _PLAIN if isinstance(answer.body, str | bytes) else _JSON
        return Playback([body] if body else [], "whole", answer.status, kind)
    chunks = answer.answering(sent) if isinstance(answer, RawAnswer) else []
    content_type = answer.content_type or _likely_type(wire, accepted, chunks)
    kind = _kind_of(content_type) or _PLAIN
    raw = [one if isinstance(one, str | bytes) else _framed(_Event(one), kind) for one in chunks]
    pieces = _body(answer, wire, kind) if isinstance(answer, TextAnswer) else raw
    return Playback(pieces, "dropped" if answer.is_dropped else "whole", content_type=content_type)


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
    completion = _completion(record, **result) if method_of(record) else []
    return Playback(completion or [as_hub_frame({"type": signalr.PING})])


def hub_frames(answer: ScriptedAnswer, call: Record, hub: SignalR) -> Playback:
    """Encode the answer to a call of a hub's method."""
    if isinstance(answer, FailureAnswer):
        return _hub_failure(answer, call, hub)
    is_stream = call["type"] == STREAM_INVOCATION
    is_returned = not (is_stream or hub.event)
    events: list[Chunk | _Event]
    if isinstance(answer, RawAnswer):
        events = [one if isinstance(one, str | bytes) else _Event(one) for one in answer.answering(as_hub_frame(call))]
    elif is_returned:
        events = [_single_event(answer.text, hub, WHOLE)]
    else:
        events = [*_streamed_events(answer, hub, WHOLE if is_stream else "text")]
    result = {"result": last.data} if is_returned and events and isinstance(last := events[-1], _Event) else {}
    frames = [_frame(one, call, hub) if isinstance(one, _Event) else one for one in events[: len(events) - len(result)]]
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


def start_result(wire: Wire) -> Any:
    """Build the answer to a `start` call."""
    return _event(_kept(wire)).data


def _likely_type(wire: Http, accepted: str, chunks: list[Data]) -> str:
    """Choose the content type. Many a client accepts JSON and gets a stream, so that alone decides nothing."""
    if (asked_for := _kind_of(accepted)) in (_EVENTS, _LINES):
        return asked_for
    if chunks and isinstance(chunks[0], str) and re.match("(data|event|id|retry):", chunks[0]):
        return _EVENTS
    is_delta = _is_chat_completion(wire.text) and "delta" in (wire.text or "")
    if is_delta or WHOLE in (wire.done or {}) or EVENT_NAME in (wire.when or {}) | (wire.done or {}):
        return _EVENTS
    return _LINES if wire.done or wire.pieces != "auto" or len(chunks) > 1 else _JSON


def _kind_of(content_type: str) -> str | None:
    kinds = {_EVENTS: "event-stream", _LINES: "nd-?json|jsonl|json-lines", _JSON: "json"}
    return next((kind for kind, sign in kinds.items() if re.search(sign, content_type, re.IGNORECASE)), None)


def _body(answer: TextAnswer, wire: Http, kind: str) -> list[Chunk]:
    if kind == _JSON:
        body = as_json(_single_event(answer.text, wire, "text").data)
        return [body[: len(body) // 2], *[body[len(body) // 2 :]] * (not answer.is_dropped)]
    if kind == _PLAIN:
        return list(_pieces_of(answer.text))
    events = _streamed_events(answer, wire, "text")
    if kind == _EVENTS and _is_chat_completion(wire.text) and not (answer.is_dropped or wire.done):
        events.append(_Event("[DONE]"))
    return [_framed(event._replace(data={}) if event.data is None else event, kind) for event in events]


def _framed(event: _Event, kind: str) -> str:
    if kind != _EVENTS:
        return f"{as_json(event.data)}\n"
    lines = re.split(r"\r\n|[\r\n]", event.data) if isinstance(event.data, str) else [as_json(event.data)]
    return (f"event: {event.name}\n" if event.name else "") + "".join(f"data: {line}\n" for line in lines) + "\n"


def _hub_failure(answer: FailureAnswer, call: Record, hub: SignalR) -> Playback:
    body = _as_chunk(answer.body)
    message = body.decode(errors="replace") if isinstance(body, bytes) else body
    message = message or f"An unexpected error occurred invoking '{method_of(call)}' on the server."
    event = _event(_values(hub.error, unnamed=message))
    if hub.error and (event.name or hub.event or call["type"] == STREAM_INVOCATION):
        return Playback([_frame(event, call, hub), *_completion(call)])
    if completion := _completion(call, error=message):
        return Playback(completion)
    return Playback([as_hub_frame({"type": signalr.CLOSE, "error": message})], "whole")  # no completion is awaited


def _frame(event: _Event, call: Record, hub: SignalR) -> str:
    if call["type"] == STREAM_INVOCATION and not event.name:
        return as_hub_frame({"type": signalr.STREAM_ITEM, "invocationId": call.get("invocationId"), "item": event.data})
    arguments = event.data if isinstance(event.data, list) else [] if event.data is None else [event.data]
    return as_hub_frame({"type": INVOCATION, "target": event.name or hub.event, "arguments": arguments})


def _completion(call: Record, **outcome: Any) -> list[Chunk]:
    if "invocationId" not in call:
        return []
    return [as_hub_frame({"type": signalr.COMPLETION, "invocationId": call["invocationId"], **outcome})]


def _as_chunk(data: object) -> Chunk:
    return data if isinstance(data, str | bytes) else as_json(data)


def _streamed_events(answer: TextAnswer, wire: Wire, usual_path: str) -> list[_Event]:
    """Build a stream of the text. `usual_path` serves where the configuration has no `text`."""
    path, pieces = wire.text or usual_path, _pieces_of(answer.text)
    is_repeated, end = wire.pieces == "replace", _end(wire, path)
    is_flag = bool(end) and all(value is True for value in end.values())
    common = _values(wire.when) | (dict.fromkeys(end, False) if is_flag else {})
    events = [_event(_kept(wire) | common | {path: one}) for one in (accumulate(pieces) if is_repeated else pieces)]
    last = common | {path: answer.text * is_repeated} | end if is_flag and steps_of(path) else end
    return [*events, _event(last)] if end and not answer.is_dropped else events


def _single_event(text: str, wire: Wire, usual_path: str) -> _Event:
    path = wire.text or usual_path
    return _event(_kept(wire) | _end(wire, path) | _values(wire.when) | {path: text})


def _end(wire: Wire, text_path: str) -> dict[str, Any]:
    """Return the values that mark a reply's end: as configured, or else as is usual."""
    if wire.done:
        return _values(wire.done)
    if _is_chat_completion(text_path):
        return {"choices[0].delta": {}, "choices[0].finish_reason": "stop"}
    flag = "isComplete" if isinstance(wire, SignalR) else "done"
    return {flag: True} if any(isinstance(step, str) for step in steps_of(text_path)[:1]) else {}


def _is_chat_completion(path: str | None) -> bool:
    """Tell whether the text's path is in the style of OpenAI's chat completions."""
    return steps_of(path or "$")[:2] == ["choices", 0]


def _pieces_of(text: str) -> list[str]:
    words = re.findall(r"\s*\S{1,200}|\s+", text)
    size = len(words) // _MOST_PIECES + 1
    return ["".join(words[start : start + size]) for start in range(0, len(words), size)]


def _kept(wire: Wire) -> dict[str, Any]:
    return {path: f"scripted-{name}" for name, path in wire.keep.items() if path != EVENT_NAME}


def _values(condition: Mapping[str, Any] | None, unnamed: object = True) -> dict[str, Any]:
    """Choose values that fit a condition of the configuration."""
    chosen = {path: next(iter(one), None) if isinstance(one, list) else one for path, one in (condition or {}).items()}
    return {path: unnamed if value is None else value for path, value in chosen.items()}


def _event(values: Mapping[str, Any]) -> _Event:
    """Build an event with these values at their paths. Where two paths cannot both be, the later one wins."""
    data = None
    for path, value in values.items():
        data = data if path == EVENT_NAME else _put(data, steps_of(path), value)
    name = values.get(EVENT_NAME)
    return _Event(data, name if isinstance(name, str) else None)


def _put(holder: Any, steps: Sequence[str | int], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(step, str):
        fields = holder if isinstance(holder, dict) else {}
        return fields | {step: _put(fields.get(step), rest, value)}
    items = list(holder) if isinstance(holder, list) else []
    items += [None] * ((step + 1 if step >= 0 else -step) - len(items))
    items[step] = _put(items[step], rest, value)
    return items
