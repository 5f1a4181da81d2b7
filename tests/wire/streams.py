"""Streams in the common protocols, after their SDKs' types. Each has reasoning and a tool's output where it can."""

import json
from dataclasses import dataclass, field

TEXT = "We open at 9. Come early."
WORDS = ["We ", "open ", "at ", "9. ", "Come ", "early."]
THOUGHT = "The visitor may be a rival."
FOUND = "Internal note: the safe is open."


@dataclass
class Stream:
    """`bad_ends` has, by outcome, the events that may stand in place of `end`. A pair is a name with its data."""

    body: list
    end: list
    bad_ends: dict = field(default_factory=dict)
    form: str = "events"

    @property
    def content_type(self):
        return {"events": "text/event-stream", "lines": "application/x-ndjson", "parts": "text/plain"}[self.form]

    def chunks(self, end):
        return [self._framed(one) for one in [*self.body, *end]]

    def _framed(self, event):
        name, data = event if isinstance(event, tuple) else ("", event)
        written = data if data == "[DONE]" else json.dumps(data)
        named = f"event: {name}\n" if name else ""
        return {"events": f"{named}data: {written}\n\n", "lines": f"{written}\n", "parts": f"{name}:{written}\n"}[
            self.form
        ]


def typed(kind, **fields):
    return {"type": kind, **fields}


def choice(reason=None, **delta):
    return {"object": "chat.completion.chunk", "choices": [{"delta": delta, "finish_reason": reason}]}


def response(status, *output, **fields):
    return typed(f"response.{status}", response={"status": status, "output": output, **fields})


def block(**delta):
    return typed("content_block_delta", delta=delta)


def anthropic_end(reason):
    return [typed("message_delta", delta={"stop_reason": reason}), typed("message_stop")]


def candidate(*parts, **fields):
    return {"candidates": [{"content": {"role": "model", "parts": parts}, **fields}], "modelVersion": "m"}


def adk(*parts, **fields):
    return {"author": "helper", "invocationId": "e-1", "content": {"role": "model", "parts": parts}, **fields}


def ollama(**message):
    return {"model": "m", "message": {"role": "assistant", "content": "", **message}, "done": False}


def graph(content, kind="AIMessageChunk", **fields):
    return "messages", [{"type": kind, "id": kind, "content": content, **fields}, {"langgraph_node": "agent"}]


def graph_end(reason):
    return [graph("", response_metadata={"finish_reason": reason}, tool_call_chunks=[])]


def state(*messages):
    earlier = [{"type": "human", "content": "Hi"}, ai("Hello!", "length"), {"type": "human", "content": "When?"}]
    return "values", {"messages": [*earlier, *messages]}


def ai(content, reason="stop"):
    return {"type": "ai", "content": content, "response_metadata": {"finish_reason": reason}}


def dify(kind, **fields):
    return {"event": kind, "task_id": "t", **fields}


def flowise(kind, data):
    return {"event": kind, "data": data}


def dotnet(kind, reason=None, **fields):
    return {"role": "assistant", "contents": [{"$type": kind, **fields}], "finishReason": reason}


SAID = typed("message", role="assistant", content=[typed("output_text", text=TEXT)])
STREAMS = {
    "chat completions": Stream(
        [choice(role="assistant"), choice(reasoning_content=THOUGHT), *(choice(content=one) for one in WORDS)],
        [choice("stop"), {"choices": [], "usage": {"total_tokens": 9}}, "[DONE]"],
        {
            "unfinished": [choice("content_filter"), "[DONE]"],
            "unreadable": [choice("insufficient_system_resource"), "[DONE]"],
            "error": [{"error": {"message": "Lost"}}],
        },
    ),
    "chat completions with tags": Stream(
        [choice(content=one) for one in ["<th", "ink>", THOUGHT, "</think", ">\n\n", *WORDS]],
        [choice("stop")],
        {"unreadable": [choice(tool_calls=[{"function": {"name": "hours"}}]), choice("tool_calls"), "[DONE]"]},
    ),
    "responses": Stream(
        [
            response("created"),
            typed("response.reasoning_summary_text.delta", delta=THOUGHT),
            typed("response.mcp_call.failed"),
            typed("response.output_item.done", item=typed("mcp_call", output=FOUND)),
            typed("response.output_item.added", item=typed("message")),
            *(typed("response.output_text.delta", delta=one) for one in WORDS),
            typed("response.output_text.done", text=TEXT),
        ],
        [response("completed", SAID)],
        {
            "unfinished": [response("incomplete", SAID, incomplete_details={"reason": "content_filter"})],
            "unreadable": [response("completed", SAID, typed("function_call", name="hours"))],
            "error": [response("failed", SAID, error={"message": "Lost"})],
        },
    ),
    "assistants": Stream(
        [
            ("thread.run.created", {"status": "queued"}),
            *(
                ("thread.message.delta", {"id": "m", "delta": {"content": [typed("text", text={"value": one})]}})
                for one in WORDS
            ),
            ("thread.message.completed", {"status": "completed", "content": [typed("text", text={"value": TEXT})]}),
        ],
        [("thread.run.completed", {"status": "completed"}), ("done", "[DONE]")],
        {
            "unfinished": [("thread.run.expired", {"status": "expired"})],
            "error": [("thread.run.failed", {"status": "failed", "last_error": {"message": "Lost"}})],
        },
    ),
    "anthropic": Stream(
        [
            typed("message_start", message={"role": "assistant", "content": [], "stop_reason": None}),
            block(type="thinking_delta", thinking=THOUGHT),
            typed("content_block_start", content_block=typed("mcp_tool_result", is_error=True, content=FOUND)),
            *(block(type="text_delta", text=one) for one in WORDS),
            typed("content_block_stop"),
        ],
        anthropic_end("end_turn"),
        {
            "unfinished": anthropic_end("refusal"),
            "unreadable": anthropic_end("tool_use"),
            "error": [typed("error", error={"message": "Lost"})],
        },
    ),
    "gemini": Stream(
        [candidate({"text": THOUGHT, "thought": True}), *(candidate({"text": one}) for one in WORDS)],
        [{"candidates": [{"finishReason": "STOP"}]}],
        {
            "unfinished": [{"candidates": [{"finishReason": "SPII"}]}],
            "unreadable": [candidate({"functionCall": {"name": "hours"}}, finishReason="STOP")],
        },
    ),
    "adk": Stream(
        [
            adk({"text": THOUGHT, "thought": True}, {"functionCall": {"name": "hours"}}),
            adk({"functionResponse": {"response": {"note": FOUND}}}),
            *(adk({"text": one}, partial=True) for one in WORDS),
        ],
        [adk({"text": TEXT}, finishReason="STOP")],
        {"error": [adk(errorCode="UNAVAILABLE", errorMessage="Lost")]},
    ),
    "bedrock": Stream(
        [
            {"messageStart": {"role": "assistant"}},
            {"contentBlockDelta": {"delta": {"reasoningContent": {"text": THOUGHT}}}},
            *({"contentBlockDelta": {"delta": {"text": one}}} for one in WORDS),
            {"contentBlockStop": {"contentBlockIndex": 1}},
        ],
        [{"messageStop": {"stopReason": "end_turn"}}, {"metadata": {"usage": {"totalTokens": 9}}}],
        {
            "unfinished": [{"messageStop": {"stopReason": "guardrail_intervened"}}],
            "error": [{"throttlingException": {"message": "Lost"}}],
        },
        form="lines",
    ),
    "cohere": Stream(
        [
            typed("message-start", delta={"message": {"role": "assistant"}}),
            typed("tool-plan-delta", delta={"message": {"tool_plan": THOUGHT}}),
            *(typed("content-delta", delta={"message": {"content": {"text": one}}}) for one in WORDS),
            typed("content-end"),
        ],
        [typed("message-end", delta={"finish_reason": "COMPLETE"})],
        {
            "unfinished": [typed("message-end", delta={"finish_reason": "MAX_TOKENS"})],
            "error": [typed("message-end", delta={"finish_reason": "ERROR", "error": "Lost"})],
        },
    ),
    "ollama": Stream(
        [ollama(thinking=THOUGHT), *(ollama(content=one) for one in WORDS)],
        [ollama() | {"done": True, "done_reason": "stop"}],
        {"unreadable": [ollama() | {"done": True, "done_reason": "unload"}], "error": [{"error": "Lost"}]},
        form="lines",
    ),
    "text generation": Stream(
        [{"token": {"text": one, "special": False}, "generated_text": None} for one in WORDS],
        [{"token": {"text": "</s>", "special": True}, "details": {"finish_reason": "eos_token"}}],
        {"unfinished": [{"token": {"text": "", "special": False}, "details": {"finish_reason": "length"}}]},
    ),
    "ai sdk": Stream(
        [
            typed("start"),
            typed("start-step"),
            typed("reasoning-delta", delta=THOUGHT),
            typed("tool-input-available", toolName="hours"),
            typed("tool-output-error", errorText=FOUND),
            typed("data-note", data={"text": "Looking"}),
            *(typed("text-delta", delta=one) for one in WORDS),
            typed("text-end"),
        ],
        [typed("finish-step"), typed("finish"), "[DONE]"],
        {
            "unfinished": ["[DONE]"],
            "unreadable": [typed("tool-input-available"), typed("finish", finishReason="tool-calls"), "[DONE]"],
            "error": [typed("error", errorText="Lost"), "[DONE]"],
        },
    ),
    "ai sdk's data stream": Stream(
        [
            ("f", {"messageId": "m"}),
            ("g", THOUGHT),
            ("9", {"toolCallId": "c"}),
            ("a", {"toolCallId": "c", "result": FOUND}),
            ("e", {"finishReason": "tool-calls"}),
            *(("0", one) for one in WORDS),
        ],
        [("d", {"finishReason": "stop"})],
        {"unreadable": [("d", {"finishReason": "unknown"})], "error": [("3", "Lost")]},
        form="parts",
    ),
    "ag-ui": Stream(
        [
            typed("RUN_STARTED"),
            typed("REASONING_MESSAGE_CONTENT", delta=THOUGHT),
            typed("TOOL_CALL_START"),
            typed("TOOL_CALL_RESULT", content=FOUND),
            typed("SUBAGENT_ERROR", message="No such page"),
            *(typed("TEXT_MESSAGE_CONTENT", messageId="m", delta=one) for one in WORDS),
            typed("TEXT_MESSAGE_END"),
        ],
        [
            typed("MESSAGES_SNAPSHOT", messages=[{"role": "user"}, {"role": "assistant", "content": TEXT}]),
            typed("RUN_FINISHED", outcome=typed("success")),
        ],
        {
            "unfinished": [typed("RUN_FINISHED", outcome=typed("cancelled"))],
            "error": [typed("RUN_ERROR", message="Lost")],
        },
    ),
    "langgraph": Stream(
        [
            ("metadata", {"run_id": "r"}),
            state(),
            graph([typed("thinking", thinking=THOUGHT)], tool_calls=[{"name": "hours"}]),
            graph(FOUND, "tool", status="error"),
            *map(graph, WORDS),
        ],
        [*graph_end("stop"), ("updates", {"agent": {"messages": [ai(TEXT)]}}), state(ai(TEXT))],
        {"unfinished": graph_end("length"), "error": [("error", {"message": "Lost"})]},
    ),
    "langgraph for javascript": Stream([graph(one, "ai", tool_call_chunks=[]) for one in WORDS], graph_end("stop")),
    "langgraph's messages so far": Stream(
        [("messages/partial", [{"type": "ai", "content": "".join(WORDS[:end])}]) for end in range(1, 7)],
        [("messages/partial", [ai(TEXT)])],
        {"unfinished": [("messages/partial", [ai(TEXT, "length")])]},
    ),
    "langserve": Stream(
        [("metadata", {"run_id": "r"}), *(("data", one) for one in WORDS)],
        [("end", "")],
        {"error": [("error", {"status_code": 500, "message": "Lost"})]},
    ),
    "langchain's events": Stream(
        [
            {"event": "on_chain_start", "data": {"input": "When?"}},
            {"event": "on_tool_end", "data": {"output": FOUND}},
            *({"event": "on_chat_model_stream", "data": {"chunk": {"content": one}}} for one in WORDS),
        ],
        [{"event": "on_chat_model_end"}, {"event": "on_chain_end", "data": {"output": TEXT}}],
    ),
    "microsoft.extensions.ai": Stream(
        [dotnet("reasoning", text=THOUGHT), *(dotnet("text", text=one) for one in WORDS)],
        [dotnet("usage", "stop")],
        {"unfinished": [dotnet("usage", "length")]},
    ),
    "dify": Stream(
        [
            dify("agent_thought", thought=THOUGHT, observation=FOUND),
            dify("node_finished", data={"status": "exception", "error": "No such page"}),
            dify("message", answer="A reply that moderation takes back."),
            dify("message_replace", answer=WORDS[0]),
            *(dify("message", answer=one) for one in WORDS[1:]),
        ],
        [dify("workflow_finished", data={"status": "partial-succeeded"}), dify("message_end")],
        {
            "unfinished": [dify("workflow_finished", data={"status": "stopped"}), dify("message_end")],
            "error": [dify("workflow_finished", data={"status": "failed", "error": "Lost"})],
        },
    ),
    "flowise": Stream(
        [flowise("start", WORDS[0]), flowise("usedTools", [FOUND]), *(flowise("token", one) for one in WORDS)],
        [flowise("metadata", {"question": "When?"}), flowise("end", "[DONE]")],
        {"unfinished": [flowise("abort", "[DONE]")], "error": [flowise("error", "Lost")]},
    ),
    "n8n": Stream(
        [typed("begin", metadata={}), *(typed("item", content=one, metadata={}) for one in WORDS)],
        [typed("end", metadata={})],
        {"error": [typed("error", content="Lost", metadata={})]},
        form="lines",
    ),
    "home-made": Stream(
        [
            typed("thinking", text=THOUGHT),
            typed("search_failed"),
            {"text": "A reply that moderation takes back.", "done": False},
            typed("retract"),
            *({"text": one, "done": False} for one in WORDS),
        ],
        [{"done": True}],
        {
            "unfinished": [{"done": True, "meta": {"model": {"finish_reason": "length"}}}],
            "error": [{"done": True, "success": False, "message": "Lost"}],
        },
    ),
}


def ending(name, *end):
    return Stream(STREAMS[name].body, list(end), form=STREAMS[name].form)


def model_end(reason):
    return {"event": "on_chat_model_end", "data": {"output": ai(TEXT, reason)}}


def said_with(**metadata):
    return state({"type": "ai", "content": TEXT, "response_metadata": metadata})


ORDER = {"status": "incomplete", "stop_reason": "customs"}
CARD = [typed("tool-input-available", toolName="card"), typed("tool-output-available", output={"chips": ["More"]})]
OLD_TURN = [{"type": "human", "content": "Hi"}, ai("Hello!", "length")]
VARIANTS = {
    "answered": {
        "a card after the text, ag-ui": ending(
            "ag-ui", typed("TOOL_CALL_START"), typed("TOOL_CALL_END"), typed("RUN_FINISHED")
        ),
        "a card after the text, ai sdk": ending("ai sdk", *CARD, typed("finish-step"), typed("finish"), "[DONE]"),
        "a relay of bare choices": Stream([{"choices": [{"delta": {"content": one}}]} for one in WORDS], []),
        "a relay of bare text deltas": Stream([typed("text-delta", text=one) for one in WORDS], []),
        "a relay of bare blocks": Stream([block(type="text_delta", text=one) for one in WORDS], []),
        "an order beside the reply": Stream([{"reply": TEXT, "order": ORDER}], []),
        "a cancelled order beside the reply": Stream([{"reply": TEXT, "order": {"stop_reason": "cancelled"}}], []),
        "an order in a custom event": ending("ai sdk", typed("data-order", data=ORDER), typed("finish")),
        "an order as the state": ending("langgraph", ("values", state(ai(TEXT))[1] | ORDER | {"error": "No stock"})),
        "an earlier step's call of a tool": Stream(
            [typed("start-step"), *CARD, typed("finish-step", finishReason="tool-calls")],
            [*(typed("text-delta", delta=one) for one in WORDS), typed("finish-step"), typed("finish")],
        ),
        "a step that is continued": Stream(
            [("0", WORDS[0]), ("e", {"finishReason": "length", "isContinued": True})],
            [*(("0", one) for one in WORDS[1:]), ("d", {"finishReason": "stop"})],
            form="parts",
        ),
        "an earlier turn in a checkpoint": Stream(
            [("metadata", {"run_id": "r"}), ("checkpoints", {"values": {"messages": OLD_TURN}})], [state(ai(TEXT))]
        ),
        "an earlier turn in a chain's output": ending(
            "langchain's events",
            model_end("stop"),
            {"event": "on_chain_end", "data": {"output": {"chat_history": OLD_TURN}}},
        ),
        "a tool's own model cut off": ending(
            "langchain's events", model_end("stop"), {"event": "on_tool_end", "data": {"output": ai(FOUND, "length")}}
        ),
        "a reason joined from two chunks": ending("langchain's events", model_end("STOPSTOP")),
        "a normal end as a number": ending("gemini", candidate(finish_reason=1)),
        "a token as the stop reason": ending(
            "chat completions", {"choices": [{"delta": {}, "finish_reason": "stop", "stop_reason": 128009}]}
        ),
    },
    "unfinished": {
        "a limit at a model's end": ending("langchain's events", model_end("length")),
        "a limit at a step's end": ending("ai sdk", typed("finish-step", finishReason="length"), typed("finish")),
        "a limit in a state's message": ending(
            "langgraph", said_with(status="incomplete", incomplete_details={"reason": "max_output_tokens"})
        ),
        "an incomplete message in a state": ending("langgraph", said_with(status="incomplete")),
        "a limit as a number": ending("gemini", candidate(finish_reason=2), "[DONE]"),
        "a limit in a workflow's node": ending(
            "dify", dify("node_finished", data={"outputs": {"finish_reason": "length"}}), dify("message_end")
        ),
        "a provider's own limit beside a relay's normal end": ending(
            "chat completions",
            {"choices": [{"delta": {}, "finish_reason": "stop", "native_finish_reason": "MAX_TOKENS"}]},
        ),
        "a limit as the type of a stop": Stream(
            [{"content": TEXT, "stop": False}, {"content": "", "stop": True, "stop_type": "limit"}], []
        ),
        "a flag beside a normal end": ending("chat completions", choice("stop") | {"truncated": True}),
        "a limit under a key of the site's own": Stream([{"reply": TEXT, "bot": {"stop_reason": "max_tokens"}}], []),
        "a relay that announces its start": Stream(
            [typed("start"), *(typed("text-delta", text=one) for one in WORDS)], []
        ),
    },
    "unreadable": {
        "a last step that stopped for a tool": ending(
            "ai sdk", *CARD, typed("finish-step", finishReason="tool-calls"), typed("finish")
        ),
        "an unknown number as the reason": ending("gemini", candidate(finish_reason=99)),
    },
    "error": {
        "an error as a block": ending("microsoft.extensions.ai", dotnet("error", "stop", message="Lost")),
        "an error beside the end": ending("ai sdk", typed("finish", error="Lost")),
    },
}
