"""Read spans from an OTLP export request, in JSON or in protobuf."""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from chatproof.tracing.spans.openinference import with_genai_attributes

_KEPT = (
    *("gen_ai.", "mcp.method.name", "error.type"),
    *("openinference.span.kind", "llm.", "tool.", "tool_call.", "retrieval.documents.", "input.value", "output.value"),
)
_ERROR = (2, "2", "STATUS_CODE_ERROR")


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
        return list(_spans(request))
    except (AttributeError, TypeError, KeyError, ValueError, OverflowError, RecursionError):
        raise ValueError("a span in it is not as OTLP has them") from None


def _spans(request: dict[str, Any]) -> Iterator[Span]:
    for resource in _get(request, "resourceSpans") or []:
        for scope in _get(resource, "scopeSpans") or []:
            yield from map(_span, scope.get("spans") or [])


def _span(span: dict[str, Any]) -> Span:
    kept = [one for one in span.get("attributes") or [] if one["key"].startswith(_KEPT)]
    attributes, status = with_genai_attributes(_table(kept), str(span.get("name", ""))), span.get("status") or {}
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
