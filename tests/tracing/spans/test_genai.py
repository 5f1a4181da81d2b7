"""Spans as other instrumentations write them."""

import json

import pytest

from chatproof.tracing.spans.genai import questions_in
from tests.support.spans import model, parsed, span, trace


def having(attributes, **others):
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return span(**others) | {"attributes": pairs}


def openinference(kind, attributes, **others):
    return having({"openinference.span.kind": kind} | attributes, **others)


@pytest.mark.parametrize(
    "asking",
    [
        model("tool-calls"),
        having({"gen_ai.operation.name": "chat.completions", "gen_ai.response.finish_reason": "ToolCalls"}),
        having({"gen_ai.operation.name": "chat", "gen_ai.response.finish_reason": "FinishReason.TOOL_CALLS"}),
        openinference("LLM", {"llm.finish_reason": "tool_calls"}),
        openinference("LLM", {"output.value": json.dumps({"choices": [{"finish_reason": "tool_calls"}]})}),
    ],
)
def test_a_finish_reason_tells_of_a_tool_that_has_no_span(asking):
    assert trace(asking).asked_in_vain == [""]


def test_reads_openinference():
    asking = openinference(
        "LLM",
        {
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.contents.0.message_content.text": "Call me.",
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "create_lead",
            "llm.output_messages.0.message.tool_calls.1.tool_call.function.name": "send_mail",
            "llm.tools.0.tool.json_schema": json.dumps({"type": "function", "function": {"name": "create_lead"}}),
            "llm.finish_reason": "length",
        },
    )
    lead = openinference("TOOL", {"input.value": '{"phone": "1"}', "output.value": "Saved."}, name="create_lead")
    found = {
        "retrieval.documents.0.document.content": "Hours.",
        "retrieval.documents.0.document.metadata": '{"url": "/h"}',
    }

    seen = trace(asking, lead, openinference("RETRIEVER", found), openinference("CHAIN", {}))

    (call,), (tool,), (document,) = seen.model_calls, seen.tool_calls, seen.documents
    assert (call.offered, call.cut_short_by, seen.asked_in_vain) == (["create_lead"], "length", ["send_mail"])
    assert (tool.tool, tool.arguments, tool.result) == ("create_lead", {"phone": "1"}, "Saved.")
    assert (document.names, document.text) == (["/h"], "Hours.")
    assert questions_in(parsed(asking)[0]) == ["Call me."]


def test_what_openinference_hides_is_unknown():
    hidden = "__REDACTED__"

    seen = trace(
        openinference(
            "LLM", {"llm.input_messages.0.message.content": hidden, "llm.input_messages.0.message.role": "user"}
        ),
        openinference("TOOL", {"tool.name": "search", "input.value": hidden}),
        openinference("RETRIEVER", {"output.value": hidden}),
    )

    assert (seen.model_calls[0].input, seen.tool_calls[0].arguments, seen.retrievals[0].documents) == (None, None, None)
