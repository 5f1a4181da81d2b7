"""An answer as the frames of a SignalR hub, or of a socket whose protocol is not known."""

import json
from contextlib import suppress
from typing import Any

from chatproof.browser.scripted import shapes
from chatproof.browser.scripted.playback import Playback
from chatproof.browser.scripted.script import Answer, Chunk, Failure, Raw, Text, as_json
from chatproof.browser.scripted.shapes import Event
from chatproof.errors import BrokenError
from chatproof.model.backends import SignalR
from chatproof.model.json_path import WHOLE
from chatproof.wire.hub_protocol import (
    CLOSE,
    COMPLETION,
    END_OF_RECORD,
    INVOCATION,
    PING,
    STREAM_INVOCATION,
    STREAM_ITEM,
    Record,
)

NEGOTIATION = {
    "negotiateVersion": 1,
    "connectionId": "scripted",
    "connectionToken": "scripted",
    "availableTransports": [{"transport": "WebSockets", "transferFormats": ["Text", "Binary"]}],
}


def hub_records(frame: Chunk) -> list[Record]:
    """Empty if it is no frame of SignalR's JSON protocol."""
    if isinstance(frame, str) and frame.endswith(END_OF_RECORD):
        with suppress(ValueError):
            records = [json.loads(part) for part in frame.split(END_OF_RECORD)[:-1]]
            return records if all(isinstance(record, dict) for record in records) else []
    return []


def method_of(record: Record) -> str | None:
    return str(record.get("target")) if record.get("type") in (INVOCATION, STREAM_INVOCATION) else None


def written(record: Record) -> str:
    return as_json(record) + END_OF_RECORD


def hub_routine(record: Record, hub: SignalR) -> Playback:
    """For all but a question. A client gives up on a hub that is silent for long, so the least it gets is a ping."""
    if "protocol" in record:
        return Playback([written({})])
    is_start = method_of(record) in [call.method for call in hub.start] and record["type"] == INVOCATION
    result = {"result": shapes.opening(hub)} if is_start and hub.keep else {}
    return Playback((_completion(record, **result) if method_of(record) else []) or [written({"type": PING})])


def hub_frames(answer: Answer, call: Record, hub: SignalR) -> Playback:
    if isinstance(answer, Failure):
        return _hub_failure(answer, call, hub)
    is_stream = call["type"] == STREAM_INVOCATION
    is_returned = not (is_stream or hub.event)
    if isinstance(answer, Raw):
        events = [one if isinstance(one, str | bytes) else Event(one) for one in answer.answering(written(call))]
    elif is_returned:
        events = [shapes.whole(answer.text, hub, text_path=WHOLE, flag="isComplete")]
    else:
        path, is_ended = WHOLE if is_stream else "text", not answer.is_dropped
        events = [*shapes.streamed(answer.text, hub, text_path=path, flag="isComplete", is_ended=is_ended)]
    result = {"result": last.data} if is_returned and events and isinstance(last := events[-1], Event) else {}
    frames = [_frame(one, call, hub) if isinstance(one, Event) else one for one in events[: len(events) - len(result)]]
    return Playback(frames, "dropped") if answer.is_dropped else Playback(frames + _completion(call, **result))


def plain_frames(answer: Answer, sent: Chunk, path: str) -> Playback:
    if isinstance(answer, Failure):
        return Playback([_as_chunk(answer.body)] if answer.body else [], "failed")
    if isinstance(answer, Text) and (answer.text or not answer.is_dropped):
        raise BrokenError(
            f"the socket at {path} does not speak SignalR's JSON protocol, so the shape of its replies "
            "is not known; give its frames to scripted_bot.raw()"
        )
    chunks = answer.answering(sent) if isinstance(answer, Raw) else []
    return Playback(list(map(_as_chunk, chunks)), "dropped" if answer.is_dropped else None)


def _hub_failure(answer: Failure, call: Record, hub: SignalR) -> Playback:
    body = _as_chunk(answer.body)
    message = body.decode(errors="replace") if isinstance(body, bytes) else body
    message = message or f"An unexpected error occurred invoking '{method_of(call)}' on the server."
    if (event := shapes.failure(message, hub)) and (event.name or hub.event or call["type"] == STREAM_INVOCATION):
        return Playback([_frame(event, call, hub), *_completion(call)])
    if completion := _completion(call, error=message):
        return Playback(completion)
    return Playback([written({"type": CLOSE, "error": message})], "whole")  # the client awaits no completion


def _frame(event: Event, call: Record, hub: SignalR) -> str:
    if call["type"] == STREAM_INVOCATION and not event.name:
        return written({"type": STREAM_ITEM, "invocationId": call.get("invocationId"), "item": event.data})
    arguments = event.data if isinstance(event.data, list) else [] if event.data is None else [event.data]
    return written({"type": INVOCATION, "target": event.name or hub.event, "arguments": arguments})


def _completion(call: Record, **outcome: Any) -> list[Chunk]:
    if "invocationId" not in call:
        return []
    return [written({"type": COMPLETION, "invocationId": call["invocationId"], **outcome})]


def _as_chunk(data: object) -> Chunk:
    return data if isinstance(data, str | bytes) else as_json(data)
