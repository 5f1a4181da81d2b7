"""Give a span in the OpenInference conventions the attributes that OpenTelemetry's GenAI conventions have for it."""

from collections import defaultdict
from typing import Any

from chatproof.wire.content import reasons_within
from chatproof.wire.framing import parsed

_OPERATIONS = {"LLM": "chat", "TOOL": "execute_tool", "RETRIEVER": "retrieval"}
_HIDDEN = "__REDACTED__"


def with_genai_attributes(attributes: dict[str, Any], span_name: str) -> dict[str, Any]:
    """Adds the GenAI attributes. Where the span has both conventions, its own GenAI value stays."""
    operation = _OPERATIONS.get(str(attributes.get("openinference.span.kind")).upper())
    if not operation:
        return attributes
    given = {key: value for key, value in attributes.items() if value != _HIDDEN}
    if operation == "chat":
        found = _of_a_model(given, is_input_hidden=_has_hidden(attributes, "llm.input_messages."))
    elif operation == "execute_tool":
        found = {
            "tool.name": given.get("tool.name") or span_name,
            "tool.call.arguments": given.get("input.value"),
            "tool.call.result": given.get("output.value"),
        }
    else:
        documents = list(map(_document, _items(given, "retrieval.documents")))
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


def _document(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.removeprefix("document."): value for key, value in fields.items()} | {
        "metadata": _json(fields.get("document.metadata"))
    }


def _items(attributes: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Rebuilds a list that was exported flat, as in llm.tools.0.tool.json_schema."""
    items: dict[int, dict[str, Any]] = defaultdict(dict)
    for key, value in attributes.items():
        number, _, rest = key.removeprefix(f"{name}.").partition(".")
        if key.startswith(f"{name}.") and number.isdecimal():
            items[int(number)][rest] = value
    return [items[number] for number in sorted(items)]


def _has_hidden(attributes: dict[str, Any], prefix: str) -> bool:
    return any(key.startswith(prefix) and value == _HIDDEN for key, value in attributes.items())


def _json(value: Any) -> Any:
    return parsed(value) if isinstance(value, str) else value
