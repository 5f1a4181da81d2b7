"""Read spans from an OTLP export request, in JSON or in protobuf, by the GenAI or the OpenInference conventions."""

import re
from base64 import b64decode
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from chatproof.wire.content import reasons_within
from chatproof.wire.framing import parsed

_KEPT = (
    *("gen_ai.", "mcp.method.name", "error.type"),
    *("openinference.span.kind", "llm.", "tool.", "tool_call.", "retrieval.documents.", "input.value", "output.value"),
)
_ERROR = (2, "2", "STATUS_CODE_ERROR")
_OPERATIONS = {"LLM": "chat", "TOOL": "execute_tool", "RETRIEVER": "retrieval"}
_HIDDEN = "__REDACTED__"


@dataclass(frozen=True)
class Span:
    """One span, with ids in hex and Unix times. `error` is None unless it failed."""

    trace_id: str
    id: str
    parent_id: str
    name: str
    start: float
    end: float
    attributes: dict[str, Any]
    error: str | None = None
    linked_traces: frozenset[str] = frozenset()


def from_protobuf(body: bytes) -> Any:
    """Decodes a request to what its JSON would be, but with ids in base64. Raises ValueError."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    try:
        return MessageToDict(TracesData.FromString(body))
    except DecodeError:
        raise ValueError("it is no OTLP protobuf") from None


def spans_in(request: Any) -> list[Span]:
    """Returns the spans of an export request; one for metrics or logs has none. Raises ValueError."""
    if not isinstance(request, dict) or (request and not any(key.startswith("resource") for key in request)):
        raise ValueError('it is no OTLP, as it has no "resourceSpans"')
    try:
        scopes = [scope for one in _get(request, "resourceSpans") or [] for scope in _get(one, "scopeSpans") or []]
        return [_span(span) for scope in scopes for span in scope.get("spans") or []]
    except (AttributeError, TypeError, KeyError, ValueError, OverflowError, RecursionError):
        raise ValueError("a span in it is not as OTLP has them") from None


def _span(span: dict[str, Any]) -> Span:
    kept = [one for one in span.get("attributes") or [] if one["key"].startswith(_KEPT)]
    attributes, status = _with_genai_attributes(_table(kept), str(span.get("name", ""))), span.get("status") or {}
    has_failed = status.get("code") in _ERROR or attributes.get("error.type")
    return Span(
        trace_id=_hex(_get(span, "traceId")),
        id=_hex(_get(span, "spanId")),
        parent_id=_hex(_get(span, "parentSpanId") or ""),
        name=str(span.get("name", "")),
        start=int(_get(span, "startTimeUnixNano") or 0) / 1e9,
        end=int(_get(span, "endTimeUnixNano") or 0) / 1e9,
        attributes=attributes,
        error=str(status.get("message") or attributes.get("error.type") or "error") if has_failed else None,
        linked_traces=frozenset(_hex(_get(link, "traceId") or "") for link in span.get("links") or []),
    )


def _get(holder: dict[str, Any], key: str) -> Any:
    """Reads a camelCase key, or protobuf's own spelling of it, such as trace_id, which some writers keep."""
    return holder[key] if key in holder else holder.get(re.sub("[A-Z]", r"_\g<0>", key).lower())


def _hex(written: str) -> str:
    return written.lower() if re.fullmatch("([0-9a-fA-F]{16}){0,2}", written) else b64decode(written).hex()


def _table(pairs: list[dict[str, Any]]) -> dict[str, Any]:
    return {pair["key"]: _value(pair.get("value") or {}) for pair in pairs}


def _value(value: dict[str, Any]) -> Any:
    if (items := _get(value, "arrayValue")) is not None:
        return list(map(_value, items.get("values") or []))
    if (pairs := _get(value, "kvlistValue")) is not None:
        return _table(pairs.get("values") or [])
    if (number := _get(value, "intValue")) is not None:
        return int(number)
    return next(iter(value.values()), None)


def _with_genai_attributes(attributes: dict[str, Any], span_name: str) -> dict[str, Any]:
    """Translates OpenInference's attributes to those of GenAI. Where a span has both, its own GenAI value stays."""
    operation = _OPERATIONS.get(str(attributes.get("openinference.span.kind")).upper())
    if not operation:
        return attributes
    given = {key: value for key, value in attributes.items() if value != _HIDDEN}
    if operation == "chat":
        is_input_hidden = any(key.startswith("llm.input_messages.") for key in attributes.keys() - given.keys())
        found = _of_a_model(given, is_input_hidden=is_input_hidden)
    elif operation == "execute_tool":
        found = {
            "tool.name": given.get("tool.name") or span_name,
            "tool.call.arguments": given.get("input.value"),
            "tool.call.result": given.get("output.value"),
        }
    else:
        documents = [one | {"metadata": _json(one.get("metadata"))} for one in _items(given, "retrieval.documents")]
        # An empty list has no attributes, so only the span's output tells it from one that is not exported.
        is_empty = _json(given.get("output.value")) in ([], {"documents": []})
        found = {
            "retrieval.documents": documents if documents or is_empty else None,
            "retrieval.query.text": given.get("input.value"),
        }
    named = {f"gen_ai.{key}": value for key, value in found.items() if value is not None}
    return {"gen_ai.operation.name": operation} | named | attributes


def _of_a_model(given: dict[str, Any], *, is_input_hidden: bool) -> dict[str, Any]:
    tools = [_json(tool.get("tool.json_schema")) for tool in _items(given, "llm.tools")]
    reasons = [given.get("llm.finish_reason"), *reasons_within(_json(given.get("output.value")))]
    return {
        "request.model": given.get("llm.model_name"),
        "input.messages": None if is_input_hidden else list(map(_message, _items(given, "llm.input_messages"))) or None,
        "output.messages": list(map(_message, _items(given, "llm.output_messages"))) or None,
        "tool.definitions": tools or None,
        "response.finish_reasons": [reason for reason in reasons if reason][:1] or None,
    }


def _message(fields: dict[str, Any]) -> dict[str, Any]:
    blocks = [one for one in _items(fields, "message.contents") if one.get("message_content.type") != "reasoning"]
    texts = [fields.get("message.content"), *(block.get("message_content.text") for block in blocks)]
    tools = [call.get("tool_call.function.name") or "" for call in _items(fields, "message.tool_calls")]
    tools += filter(None, [fields.get("message.function_call_name")])
    parts = [{"type": "text", "content": text} for text in texts if text]
    return {"role": fields.get("message.role"), "parts": parts + [{"type": "tool_call", "name": one} for one in tools]}


def _items(attributes: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Rebuilds a list that was exported flat, as in llm.tools.0.tool.json_schema or ….0.document.id."""
    items: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in attributes.items():
        number, _, rest = key.removeprefix(f"{name}.").partition(".")
        if key.startswith(f"{name}.") and number.isdecimal():
            items[int(number)][rest.removeprefix("document.")] = value
    return [items[number] for number in sorted(items)]


def _json(value: Any) -> Any:
    return parsed(value) if isinstance(value, str) else value
