"""The table of the chat protocols that are read with nothing configured."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from chatproof.wire.events import Event

_ENVELOPE_KEYS = {"event", "type", "id", "data"}


@dataclass(frozen=True)
class Rule:
    """What one kind of event means. Each text below is one or more paths, of which the first that is there counts.

    `kind` is a regular expression. An event fits only if it also fits `only`, and has `text` if the rule names one.
    """

    kind: str
    only: dict[str, Any] = field(default_factory=dict)
    is_sign: bool = False
    """Such an event shows that the stream is in this protocol."""
    text: str = ""
    """A text, a message or its blocks. Reasoning, tool calls and tool output in them are told apart."""
    holds: Literal["piece", "message", "reply", "replacement"] = "piece"
    """Whether `text` is one more piece, one message so far, the whole reply again, or takes a withdrawn one's place."""
    message_id: str = ""
    reasoning: str = ""
    tool_output: str = ""
    reason: str = ""
    """Why the model stopped. A reason also ends the reply, unless it is to call a tool."""
    error: str = ""
    role: str = ""
    """Whose message it is, in a protocol that says so only with the message's first piece."""
    promise: str = ""
    """What shows that an end is due. A relay may copy only a protocol's pieces of text, and send no end."""
    is_state: bool = False
    """The event has an application's state, where a status or an error need not be the reply's."""
    mark: Literal["start", "message", "tool_call", "continued", "end", "abort", "error", "custom"] | None = None
    """After a "start", a bare [DONE] is no end: a server writes that also when the model has failed. A "custom" event
    has an application's own data, which is the reply only if the configuration says so. A "continued" step's
    reason for stopping does not count, as the next step takes its text up."""


@dataclass(frozen=True)
class Protocol:
    """An event that fits no rule is read by the conventions. One whose rule says nothing more is left out."""

    name: str
    kind: str
    """The paths to an event's kind."""
    rules: list[Rule]
    ends_the_run: bool = False
    """Its end is that of an agent's whole run with its tools, and not only that of a model's message."""
    marks_each_step: bool = False
    """Another step may follow a mark of the end, for as long as the stream is open."""


def _sign(kind: str, **meaning: Any) -> Rule:
    return Rule(kind, is_sign=True, **meaning)


_CHOICE = {"reason": "choices[0].finish_reason choices[0].finishReason", "error": "choices[0].error error"}
_RESPONSE: dict[str, Any] = {
    "reason": "response.incomplete_details.reason response.status_details.reason response.status",
    "error": "response.error response.status_details.error",
}
_CANDIDATE = {
    "reason": "candidates[0].finishReason candidates[0].finish_reason",
    "error": "error",
    "promise": "usageMetadata usage_metadata modelVersion model_version",
}
_OLLAMA = {"model": str, "done": bool}
_ADK = {"author": str, "invocationId": str}
_MESSAGES = r"messages(\|.*)?"
_CHUNK = {"text": "[0]", "message_id": "[0].id", "promise": "[1]"}

PROTOCOLS = [
    Protocol(
        "OpenAI chat completions",
        "",
        [
            _sign(
                "", only={"choices[0].delta": dict}, text="choices[0].delta", role="choices[0].delta.role", **_CHOICE
            ),
            _sign("", only={"choices[0].message": dict}, text="choices[0].message", **_CHOICE),
            _sign("", only={"object": "text_completion"}, text="choices[0].text", **_CHOICE),
        ],
    ),
    Protocol(
        "OpenAI Responses",
        "type object $event",
        [
            _sign(r"response\.created", only={"response.output": list}, mark="start"),
            _sign(r"response\.((output_)?(text|audio_transcript)|refusal)\.delta", text="delta"),
            _sign(r"response\.reasoning\w*\.delta", reasoning="delta"),
            _sign(r"response\.output_item\.added", only={"item.type": "message"}, mark="message", promise="$"),
            _sign(r"response\.output_item\.added", only={"item.type": "function_call"}, mark="tool_call"),
            Rule(r"response\.output_item\.done", only={"item.output": None}, tool_output="item.output"),
            _sign(
                r"response\.(completed|done|incomplete|failed)", text="response.output", holds="message", **_RESPONSE
            ),
            Rule(r"response\.(completed|done)", mark="end", **_RESPONSE),
            Rule(r"response\.(in_progress|queued|\w+\..+)"),
            _sign(
                "response",
                only={"object": "response", "output": list},
                text="output",
                reason="incomplete_details.reason status",
                error="error",
            ),
        ],
    ),
    Protocol(
        "OpenAI Assistants",
        "$event",
        [
            _sign(r"thread\.message\.delta", text="delta.content", message_id="id", promise="id"),
            _sign(r"thread\.run\.created", mark="start"),
            Rule(
                r"thread\.run\.(completed|incomplete|failed|cancelled|expired|requires_action)",
                reason="incomplete_details.reason status",
                error="last_error",
            ),
            Rule(r"thread\.message\.incomplete", reason="incomplete_details.reason status"),
            Rule(r"thread\..+"),
        ],
    ),
    Protocol(
        "Anthropic Messages",
        "type $event",
        [
            _sign("message_start", only={"message.content": list}, mark="start"),
            _sign("content_block_start", text="content_block", promise="$"),
            _sign("content_block_delta", text="delta"),
            Rule("message_delta", only={"delta": dict}, reason="delta.stop_reason"),
            Rule("message_stop", mark="end"),
            Rule("content_block_stop"),
            _sign("message", only={"content": list, "stop_reason": str}, text="content", reason="stop_reason"),
        ],
    ),
    Protocol(
        "Gemini",
        "",
        [
            _sign("", only={"candidates[0].content": dict}, text="candidates[0].content", **_CANDIDATE),
            _sign("", only={"candidates[0].finishReason": str}, **_CANDIDATE),
            _sign("", only={"promptFeedback.blockReason": str}, reason="promptFeedback.blockReason"),
        ],
    ),
    Protocol(
        "Google ADK",
        "",
        [
            _sign("", only=_ADK | {"errorCode": None}, error="errorMessage errorCode"),
            _sign("", only=_ADK | {"partial": True}, text="content", promise="partial"),
            _sign("", only=_ADK, text="content", holds="message", reason="finishReason", mark="end"),
        ],
        marks_each_step=True,
    ),
    Protocol(
        "Bedrock Converse",
        "$event",
        [
            _sign("messageStart", only={"role": "assistant"}, mark="start"),
            _sign("contentBlockStart", text="start"),
            _sign("contentBlockDelta", text="delta"),
            Rule("messageStop", reason="stopReason", mark="end"),
            Rule("contentBlockStop|metadata"),
            _sign(r"[a-z]\w+Exception", error="message", mark="error"),
            _sign(".*", only={"output.message.content": list}, text="output.message", reason="stopReason"),
        ],
    ),
    Protocol(
        "Cohere",
        "type event_type",
        [
            _sign("message-start|stream-start", only={"delta.message": dict}, mark="start"),
            _sign("content-(start|delta)", text="delta.message.content"),
            _sign("text-generation", text="text"),
            _sign("tool-plan-delta", reasoning="delta.message.tool_plan"),
            Rule("tool-call-start|tool-calls-generation", mark="tool_call"),
            Rule("message-end|stream-end", reason="delta.finish_reason finish_reason", error="delta.error", mark="end"),
            Rule("content-end|citation-.+|tool-calls?-.+|search-.+"),
        ],
    ),
    Protocol(
        "Ollama",
        "",
        [
            _sign(
                "",
                only=_OLLAMA | {"done": is_done},
                text="message response",
                reasoning="thinking",
                reason="done_reason",
                error="error",
                promise="done",
                mark="end" if is_done else None,
            )
            for is_done in (False, True)
        ],
    ),
    Protocol(
        "Hugging Face text generation",
        "",
        [
            _sign("", only={"token.special": False}, text="token.text", reason="details.finish_reason", promise="$"),
            _sign("", only={"token.special": True}, reason="details.finish_reason"),
        ],
    ),
    Protocol(
        "Vercel AI SDK",
        "type",
        [
            _sign("start-step", mark="start"),
            _sign("text-start", only={"id": str}, promise="$"),
            _sign("text-delta", text="delta textDelta text payload.text"),
            _sign("reasoning-delta", reasoning="delta text payload.text"),
            _sign("tool-input-(start|available)", mark="tool_call"),
            _sign("tool-output-(available|error)", tool_output="output errorText"),
            Rule("tool-call", mark="tool_call"),
            Rule("tool-result", tool_output="output result payload.result"),
            Rule("finish", reason="finishReason messageMetadata.finishReason payload.stepResult.reason", mark="end"),
            Rule("abort", mark="abort"),
            _sign("data-.+", only={"data": [dict, list, str]}, mark="custom"),
            Rule("(text|reasoning|tool|source|step|data)-.+|file|finish-step|message-metadata"),
        ],
        ends_the_run=True,
    ),
    Protocol(
        "Vercel AI SDK's data stream",
        "$event",
        [
            _sign("part f", mark="start"),
            _sign("part 0", text="$"),
            _sign("part g", reasoning="$"),
            _sign("part [9b]", mark="tool_call"),
            _sign("part a", tool_output="result"),
            _sign("part 3", error="$", mark="error"),
            _sign("part d", reason="finishReason", mark="end"),
            _sign("part e", only={"isContinued": True}, mark="continued"),
            _sign("part [28]", mark="custom"),
            _sign("part ."),
        ],
        ends_the_run=True,
    ),
    Protocol(
        "AG-UI",
        "type",
        [
            _sign("RUN_STARTED", mark="start"),
            _sign("TEXT_MESSAGE_START", promise="$"),
            _sign("TEXT_MESSAGE_(CONTENT|CHUNK)", text="delta", message_id="messageId"),
            _sign("(THINKING_TEXT|REASONING)_MESSAGE_(CONTENT|CHUNK)", reasoning="delta"),
            _sign("TOOL_CALL_(START|CHUNK)", mark="tool_call"),
            Rule("TOOL_CALL_RESULT", tool_output="content"),
            Rule("MESSAGES_SNAPSHOT", text="messages", holds="reply"),
            Rule("CUSTOM|STATE_SNAPSHOT", mark="custom"),
            Rule("RUN_FINISHED", reason="finishReason outcome.type outcome", mark="end"),
            Rule("RUN_ERROR", error="message error", mark="error"),
            Rule("(TEXT_MESSAGE|THINKING|REASONING|TOOL_CALL|STATE|STEP|ACTIVITY|SUBAGENT)_.+|RAW"),
        ],
        ends_the_run=True,
    ),
    Protocol(
        "LangGraph, LangServe and LangChain's events",
        "event $event",
        [
            _sign("metadata", only={"run_id": str}, promise="$"),
            _sign(_MESSAGES, only={"[0].chunk_position": "last"}, mark="end", **_CHUNK),
            _sign(_MESSAGES, only={"[0].tool_call_chunks": list}, **_CHUNK),
            _sign(_MESSAGES, only={"[0].type": "ai"}, mark="end", **_CHUNK),
            _sign(_MESSAGES, only={"[0].type": str, "[1]": dict}, **_CHUNK),
            _sign("messages/partial", text="$", holds="message", promise="$"),
            _sign("messages/complete", text="$", holds="message", mark="end"),
            _sign("values", text="messages", holds="reply", is_state=True, mark="end"),
            _sign("updates", text="*.messages", holds="message", is_state=True, mark="end"),
            _sign("data", only={"type": "AIMessageChunk"}, text="$"),
            Rule("data", only={"$": str}, text="$"),
            _sign("on_(chat_model|llm)_stream", text="data.chunk", message_id="run_id"),
            Rule("on_(chat_model|llm)_end", mark="end"),
            _sign("on_tool_end", tool_output="data.output"),
            Rule(r"(custom|values|updates)(\|.*)?|on_custom_event|on_chain_(stream|end)", mark="custom"),
            _sign("on_(chain|chat_model|llm)_start", promise="$"),
            _sign(r"on_(chain|chat_model|llm|tool|retriever|prompt|parser)_\w+"),
            Rule(r"(messages/metadata|debug|tasks|checkpoints|feedback)(\|.*)?", is_state=True),
        ],
        marks_each_step=True,
    ),
    Protocol(
        "Microsoft.Extensions.AI",
        "",
        [
            _sign(
                "",
                only={"contents[0].$type": str},
                text="contents",
                message_id="messageId",
                reason="finishReason",
                promise="responseId modelId",
            )
        ],
    ),
    Protocol(
        "Dify",
        "event",
        [
            _sign("(agent_)?message", only={"task_id": str}, text="answer", promise="task_id"),
            _sign("text_chunk", text="data.text", promise="task_id"),
            _sign("message_replace|text_replace", text="answer data.text", holds="replacement"),
            _sign("agent_thought", reasoning="thought", tool_output="observation"),
            _sign("workflow_started", only={"task_id": str}, promise="task_id"),
            Rule("workflow_finished", only={"data.status": "failed"}, error="data.error", mark="error"),
            Rule("workflow_(finished|paused)", reason="data.status", mark="end"),
            Rule("message_end", mark="end"),
            Rule("node_finished", mark="custom"),
            Rule("(node|iteration|loop|parallel_branch|tts)_.+|agent_log|message_file"),
        ],
    ),
    Protocol(
        "Flowise",
        "event",
        [
            _sign("token", only={"data": str}, text="data"),
            _sign("start", only={"data": str}, mark="start"),  # it brings the first token ahead
            _sign("agentFlowEvent", only={"data": "INPROGRESS"}, mark="start"),
            Rule("agentFlowEvent", only={"data": ["ERROR", "TIMEOUT"]}, error="data"),
            Rule("agentFlowEvent", only={"data": ["TERMINATED", "STOPPED"]}, mark="abort"),
            Rule("thinking", reasoning="data"),
            Rule("usedTools", tool_output="data"),
            Rule("end", only={"data": "[DONE]"}, mark="end"),
            Rule("abort", mark="abort"),
            _sign("agentFlow.+|nextAgent(Flow)?|agentReasoning|calledTools|sourceDocuments"),
            Rule("metadata|usageMetadata|artifacts|fileAnnotations|action|tts_.+"),
        ],
    ),
    Protocol(
        "n8n",
        "type",
        [
            _sign("begin", only={"metadata": dict}, mark="start"),
            _sign("item", only={"metadata": dict}, text="content", promise="metadata"),
            Rule("end", mark="end"),
            Rule("error", error="content", mark="error"),
        ],
        marks_each_step=True,
    ),
]


@dataclass(frozen=True)
class Known:
    """An event of a known protocol, taken out of any envelope, with the rule that it fits."""

    protocol: Protocol
    rule: Rule
    event: Event

    def at(self, paths: str) -> Any:
        return _first(self.event, paths)


def recognised(event: Event, protocol: Protocol | None) -> Known | None:
    """Finds the event's rule in the stream's protocol, or among the signs of all while that is not known."""
    for view in _views(event):
        for one in [protocol] if protocol else PROTOCOLS:
            kind = str(_first(view, one.kind) or "")
            for rule in one.rules:
                is_alike = (protocol or rule.is_sign) and re.fullmatch(rule.kind, kind) and view.fits(rule.only)
                if is_alike and (not rule.text or _first(view, rule.text) is not None):
                    return Known(one, rule, view)
    return None


def _first(event: Event, paths: str) -> Any:
    """A path that starts with * looks into each value of the event."""
    for path in paths.split():
        if path.startswith("*."):
            value = [one for holder in event.fields.values() if (one := Event(holder).at(path[2:]))] or None
        else:
            value = event.at(path)
        if value is not None:
            return value
    return None


def _views(event: Event) -> Iterator[Event]:
    """A server may pass an event on as {"event": NAME, "data": …}, or as {NAME: …} as the AWS SDKs do."""
    yield event
    for _ in range(2):
        data = event.data
        if not isinstance(data, dict):
            return
        if "data" in data and data.keys() <= _ENVELOPE_KEYS:
            event = replace(event, data=data["data"], name=str(data.get("event") or data.get("type") or event.name))
        elif len(data) == 1 and isinstance(inner := next(iter(data.values())), dict):
            event = replace(event, data=inner, name=next(iter(data)))
        else:
            return
        yield event
