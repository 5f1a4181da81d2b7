"""Read a turn's spans by OpenTelemetry's conventions for generative AI."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from chatproof.model.trace import Document, ModelCall, Retrieval, ToolCall, Trace, bare_name
from chatproof.tracing.spans.otlp import Span
from chatproof.wire.framing import parsed
from chatproof.wire.stop_reasons import meaning_of

_KINDS = {
    **dict.fromkeys(("chat", "text_completion", "generate_content"), "model"),
    # These are Semantic Kernel's names.
    **{f"{kind}.{way}completions": "model" for kind in ("chat", "text") for way in ("", "streaming_")},
    "execute_tool": "tool",
    "retrieval": "retrieval",
}
_NAMES_OF_A_DOCUMENT = ("id", "title", "name", "source", "url", "uri", "path", "file_name", "filename")
_TEXTS_OF_A_DOCUMENT = ("content", "text", "page_content")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|[nrt"/]))+')
_MOST_WORDS_IN_A_NAME = 8
_DEEPEST = 50


def kind_of(span: Span) -> str | None:
    """Returns "model", "tool", "retrieval" or None. A span's name is no guide, as it differs between versions."""
    if span.attributes.get("mcp.method.name") == "tools/call":
        return "tool"
    return _KINDS.get(str(span.attributes.get("gen_ai.operation.name")))


def trace_of(spans: Sequence[Span]) -> Trace:
    """Sums spans up as the retrievals, tool calls and model calls that the checks read."""
    spans = sorted(spans, key=lambda span: span.start)
    models = sorted((span for span in spans if kind_of(span) == "model"), key=lambda span: span.end)
    asked_for = [str(part.get("name")) for span in models for part in _parts(span, "tool_call")]
    # The calls that the model's provider ran itself have no spans.
    by_provider = [str(part.get("name") or "") for span in models for part in _parts(span, "server_tool_call")]
    return Trace(
        retrievals=[_retrieval(span) for span in spans if kind_of(span) == "retrieval"],
        tool_calls=[*_tool_calls(spans, asked_for), *(ToolCall(tool=name) for name in by_provider)],
        model_calls=list(map(_model_call, models)),
    )


def questions_in(span: Span) -> list[str]:
    """Returns what the span has of the visitor's latest message."""
    messages = _objects(_content(span, "input.messages"))
    latest = [message for message in messages if message.get("role") == "user"][-1:]
    return list(filter(None, [_text_of_messages(latest), _text_in(span.attributes.get("gen_ai.retrieval.query.text"))]))


def ancestors_of(span: Span, by_id: dict[str, Span]) -> Iterator[Span]:
    seen = {span.id}
    while (parent := by_id.get(span.parent_id)) and parent.id not in seen:
        seen.add(parent.id)
        yield (span := parent)


def _content(span: Span, name: str) -> Any:
    """Returns a gen_ai attribute, parsing JSON in a string. JSON that was cut short counts as absent."""
    value = span.attributes.get(f"gen_ai.{name}")
    if not isinstance(value, str) or not re.match(r'\s*(\{\s*["}]|\[\s*[\[{"\]\d])', value):
        return value
    return None if (data := parsed(value)) is value else data


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text_in(value: Any) -> str | None:
    return None if value is None else "\n".join(_texts(value, 0))


def _texts(value: Any, depth: int) -> Iterator[str]:
    """Yields the strings of a value with their escapes undone, as a prompt may hold JSON."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        yield from (text for item in items if depth < _DEEPEST for text in _texts(item, depth + 1))
    elif value is not None:
        yield _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), str(value))


def _text_of_messages(messages: Any) -> str | None:
    """Returns what the messages say, without their roles and the kinds of their parts."""
    parts = [part for one in _objects(messages) for part in _objects(one.get("parts")) or [one]]
    said = [item for part in parts for key, item in part.items() if key not in ("role", "type", "id")]
    return _text_in(said or messages)


def _retrieval(span: Span) -> Retrieval:
    found = _content(span, "retrieval.documents")
    return Retrieval(documents=list(map(_document, found)) if isinstance(found, list) else None, error=span.error)


def _document(found: Any) -> Document:
    is_json = isinstance(found, str) and found.startswith("{")  # an attribute can list strings, but not objects
    if is_json and not isinstance(found := parsed(found), dict):
        return Document()
    if not isinstance(found, dict):
        is_a_text = len(str(found).split()) > _MOST_WORDS_IN_A_NAME
        return Document(text=str(found)) if is_a_text else Document(names=[str(found)])
    tables = [found, *_objects([found.get("metadata")])]
    names = [str(table[key]) for table in tables for key in _NAMES_OF_A_DOCUMENT if type(table.get(key)) in (str, int)]
    text = next((found[key] for key in _TEXTS_OF_A_DOCUMENT if isinstance(found.get(key), str)), None)
    return Document(names=list(dict.fromkeys(filter(None, names))), text=_text_in(text))


def _tool_calls(spans: Sequence[Span], asked_for: Sequence[str]) -> Iterator[ToolCall]:
    """Yields each call by its innermost span: the orchestrator, an MCP client and its server may each have one."""
    by_id = {span.id: span for span in spans}
    chains = [
        [span, *(one for one in ancestors_of(span, by_id) if kind_of(one) == "tool" and _are_one_tool(one, span))]
        for span in spans
        if kind_of(span) == "tool"
    ]
    outer = {span.id for chain in chains for span in chain[1:]}
    for chain in (chain for chain in chains if chain[0].id not in outer):
        arguments = next((one for span in chain if (one := _content(span, "tool.call.arguments")) is not None), None)
        result = next((one for span in chain if (one := _content(span, "tool.call.result")) is not None), None)
        errors = [span.error for span in chain if span.error]
        if isinstance(result, dict) and True in (result.get("isError"), result.get("is_error")):
            errors.append("tool_error")
        name, *others = [*filter(None, map(_tool_of, chain))] or [""]
        others += [one for one in asked_for if bare_name(one) == name.casefold()]
        yield ToolCall(
            tool=name,
            aliases=sorted(set(others) - {name}),
            arguments=_storable(arguments, 0),
            result=_text_in(result),
            error=max(errors, key=len, default=None),
        )


def _tool_of(span: Span) -> str:
    """Returns the tool's name, which an MCP client's span has only in its own name."""
    return str(span.attributes.get("gen_ai.tool.name") or span.name.partition("tools/call ")[2])


def _are_one_tool(span: Span, other: Span) -> bool:
    names = {bare_name(_tool_of(span)), bare_name(_tool_of(other))}
    return len(names) == 1 or "" in names


def _storable(value: Any, depth: int) -> Any:
    """Limits a value's depth and mends its strings, so that it survives the way to results.json and back."""
    if depth > _DEEPEST:
        return "..."
    if isinstance(value, dict):
        return {_storable(key, depth): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _parts(span: Span, kind: str) -> list[dict[str, Any]]:
    messages = _objects(_content(span, "output.messages"))
    return [part for message in messages for part in _objects(message.get("parts")) if part.get("type") == kind]


def _model_call(span: Span) -> ModelCall:
    given = _content(span, "response.finish_reasons") or _content(span, "response.finish_reason")
    reasons = given or [message.get("finish_reason") for message in _objects(_content(span, "output.messages"))]
    # Semantic Kernel joins the reasons with commas, and for Python writes each as FinishReason.TOOL_CALLS.
    reasons = reasons if isinstance(reasons, list) else str(reasons).split(",")
    reasons = [str(reason).strip().removeprefix("FinishReason.") for reason in reasons if reason]
    asked_for = [str(part.get("name") or "") for part in _parts(span, "tool_call")]
    tools = _content(span, "tool.definitions")
    names = ["system_instructions"] * ("gen_ai.system_instructions" in span.attributes) + ["input.messages"]
    given_to_it = [_text_of_messages(_content(span, name)) for name in names]
    functions = [*_objects(tools), *_objects([tool.get("function") for tool in _objects(tools)])]
    return ModelCall(
        model=str(span.attributes.get("gen_ai.response.model") or span.attributes.get("gen_ai.request.model") or ""),
        duration_s=round(span.end - span.start, 3),
        finish_reasons=reasons,
        cut_short_by=next((reason for reason in reasons if meaning_of(reason) == "limit"), None),
        error=span.error,
        asked_for=asked_for or [""] * any(meaning_of(reason) == "tool" for reason in reasons if reason != "pause_turn"),
        offered=None if tools is None else [str(one["name"]) for one in functions if "name" in one],
        input=None if None in given_to_it else _text_in(given_to_it),
        output="\n".join(str(part.get("content", "")) for part in _parts(span, "text")) or None,
    )
