"""Spans as OTLP/JSON has them."""

import json
import secrets

from chatproof.tracing.spans.genai import trace_of
from chatproof.tracing.spans.otlp import spans_in

TRACE = "ab" * 16
_NAMES = {
    "tool": "gen_ai.tool.name",
    "arguments": "gen_ai.tool.call.arguments",
    "result": "gen_ai.tool.call.result",
    "documents": "gen_ai.retrieval.documents",
    "query": "gen_ai.retrieval.query.text",
    "input": "gen_ai.input.messages",
    "instructions": "gen_ai.system_instructions",
    "output": "gen_ai.output.messages",
    "finish": "gen_ai.response.finish_reasons",
    "offered": "gen_ai.tool.definitions",
    "method": "mcp.method.name",
    "operation": "gen_ai.operation.name",
}


def span(operation=None, *, trace=TRACE, parent=None, at=(1, 2), error=None, name="any", links=(), **attributes):
    attributes |= {"operation": operation} if operation else {}
    texts = {_NAMES[key]: value if isinstance(value, str) else json.dumps(value) for key, value in attributes.items()}
    return {
        "traceId": parent["traceId"] if parent else trace,
        "spanId": secrets.token_hex(8),
        "parentSpanId": parent["spanId"] if parent else "",
        "name": name,
        "startTimeUnixNano": str(round(at[0] * 1e9)),
        "endTimeUnixNano": str(round(at[1] * 1e9)),
        "attributes": [{"key": key, "value": {"stringValue": text}} for key, text in texts.items()],
        "links": [{"traceId": linked, "spanId": "1" * 16} for linked in links],
        "status": {"code": 2, "message": error} if error else {},
    }


def said(text, role="user"):
    return [{"role": role, "parts": [{"type": "text", "content": text}]}]


def asks_for(name):
    return [{"role": "assistant", "parts": [{"type": "tool_call", "name": name}]}]


def model(finish="stop", **others):
    return span("chat", **({"finish": [finish]} if finish else {}), **others)


def tool(name, **others):
    return span("execute_tool", tool=name, **others)


def retrieval(*documents, **others):
    return span("retrieval", documents=documents, **others)


def request(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def parsed(*spans):
    return spans_in(request(*spans))


def trace(*spans):
    return trace_of(parsed(*spans))
