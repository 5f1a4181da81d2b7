"""The table of the chat protocols that are read with nothing configured."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from chatproof.wire.events import Event

_ENVELOPE_KEYS = {"event", "type", "id", "data"}


@dataclass(frozen=True)
class EventRule:
    """What one kind of event means. Each text below is one or more paths, of which the first that is there counts.

    `kind` is a regular expression. An event fits only if it also fits `only`, and has `text` if the rule names one.
    """

    kind: str
    only: dict[str, Any] = field(default_factory=dict)
    is_signature: bool = False
    """Whether such an event shows that the stream is in this protocol."""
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
class ChatProtocol:
    """A known protocol, whose rules are in PROTOCOLS."""

    name: str
    kind: str = ""
    """The paths to an event's kind."""
    ends_the_run: bool = False
    """Its end is that of an agent's whole run with its tools, and not only that of a model's message."""
    marks_each_step: bool = False
    """Another step may follow a mark of the end, for as long as the stream is open."""


def _signature(kind: str, **meaning: Any) -> EventRule:
    """Returns a rule for an event by which the protocol is recognised."""
    return EventRule(kind, is_signature=True, **meaning)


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
_OLLAMA = {
    "text": "message response",
    "reasoning": "thinking",
    "reason": "done_reason",
    "error": "error",
    "promise": "done",
}
_STATUS = "incomplete_details.reason status"
_ADK = {"author": str, "invocationId": str}
_MESSAGES = r"messages(\|.*)?"
_CHUNK = {"text": "[0]", "message_id": "[0].id", "promise": "[1]"}

# An event that fits no rule is read by the conventions, and a bare rule ignores its event.
PROTOCOLS: dict[ChatProtocol, list[EventRule]] = {
    ChatProtocol("OpenAI chat completions"): [
        _signature(
            "", only={"choices[0].delta": dict}, text="choices[0].delta", role="choices[0].delta.role", **_CHOICE
        ),
        _signature("", only={"choices[0].message": dict}, text="choices[0].message", **_CHOICE),
        _signature("", only={"object": "text_completion"}, text="choices[0].text", **_CHOICE),
    ],
    ChatProtocol("OpenAI Responses", kind="type object $event"): [
        _signature(r"response\.created", only={"response.output": list}, mark="start"),
        _signature(r"response\.((output_)?(text|audio_transcript)|refusal)\.delta", text="delta"),
        _signature(r"response\.reasoning\w*\.delta", reasoning="delta"),
        _signature(r"response\.output_item\.added", only={"item.type": "message"}, mark="message", promise="$"),
        _signature(r"response\.output_item\.added", only={"item.type": "function_call"}, mark="tool_call"),
        EventRule(r"response\.output_item\.done", only={"item.output": None}, tool_output="item.output"),
        _signature(
            r"response\.(completed|done|incomplete|failed)", text="response.output", holds="message", **_RESPONSE
        ),
        EventRule(r"response\.(completed|done)", mark="end", **_RESPONSE),
        EventRule(r"response\.(in_progress|queued|\w+\..+)"),
        _signature(
            "response", only={"object": "response", "output": list}, text="output", reason=_STATUS, error="error"
        ),
    ],
    ChatProtocol("OpenAI Assistants", kind="$event"): [
        _signature(r"thread\.message\.delta", text="delta.content", message_id="id", promise="id"),
        _signature(r"thread\.run\.created", mark="start"),
        EventRule(
            r"thread\.run\.(completed|incomplete|failed|cancelled|expired|requires_action)",
            reason=_STATUS,
            error="last_error",
        ),
        EventRule(r"thread\.message\.incomplete", reason=_STATUS),
        EventRule(r"thread\..+"),
    ],
    ChatProtocol("Anthropic Messages", kind="type $event"): [
        _signature("message_start", only={"message.content": list}, mark="start"),
        _signature("content_block_start", text="content_block", promise="$"),
        _signature("content_block_delta", text="delta"),
        EventRule("message_delta", only={"delta": dict}, reason="delta.stop_reason"),
        EventRule("message_stop", mark="end"),
        EventRule("content_block_stop"),
        _signature("message", only={"content": list, "stop_reason": str}, text="content", reason="stop_reason"),
    ],
    ChatProtocol("Gemini"): [
        _signature("", only={"candidates[0].content": dict}, text="candidates[0].content", **_CANDIDATE),
        _signature("", only={"candidates[0].finishReason": str}, **_CANDIDATE),
        _signature("", only={"promptFeedback.blockReason": str}, reason="promptFeedback.blockReason"),
    ],
    ChatProtocol("Google ADK", marks_each_step=True): [
        _signature("", only=_ADK | {"errorCode": None}, error="errorMessage errorCode"),
        _signature("", only=_ADK | {"partial": True}, text="content", promise="partial"),
        _signature("", only=_ADK, text="content", holds="message", reason="finishReason", mark="end"),
    ],
    ChatProtocol("Bedrock Converse", kind="$event"): [
        _signature("messageStart", only={"role": "assistant"}, mark="start"),
        _signature("contentBlockStart", text="start"),
        _signature("contentBlockDelta", text="delta"),
        EventRule("messageStop", reason="stopReason", mark="end"),
        EventRule("contentBlockStop|metadata"),
        _signature(r"[a-z]\w+Exception", error="message", mark="error"),
        _signature(".*", only={"output.message.content": list}, text="output.message", reason="stopReason"),
    ],
    ChatProtocol("Cohere", kind="type event_type"): [
        _signature("message-start|stream-start", only={"delta.message": dict}, mark="start"),
        _signature("content-(start|delta)", text="delta.message.content"),
        _signature("text-generation", text="text"),
        _signature("tool-plan-delta", reasoning="delta.message.tool_plan"),
        EventRule("tool-call-start|tool-calls-generation", mark="tool_call"),
        EventRule(
            "message-end|stream-end", reason="delta.finish_reason finish_reason", error="delta.error", mark="end"
        ),
        EventRule("content-end|citation-.+|tool-calls?-.+|search-.+"),
    ],
    ChatProtocol("Ollama"): [
        _signature("", only={"model": str, "done": False}, **_OLLAMA),
        _signature("", only={"model": str, "done": True}, mark="end", **_OLLAMA),
    ],
    ChatProtocol("Hugging Face text generation"): [
        _signature("", only={"token.special": False}, text="token.text", reason="details.finish_reason", promise="$"),
        _signature("", only={"token.special": True}, reason="details.finish_reason"),
    ],
    ChatProtocol("Vercel AI SDK", kind="type", ends_the_run=True): [
        _signature("start-step", mark="start"),
        _signature("text-start", only={"id": str}, promise="$"),
        _signature("text-delta", text="delta textDelta text payload.text"),
        _signature("reasoning-delta", reasoning="delta text payload.text"),
        _signature("tool-input-(start|available)", mark="tool_call"),
        _signature("tool-output-(available|error)", tool_output="output errorText"),
        EventRule("tool-call", mark="tool_call"),
        EventRule("tool-result", tool_output="output result payload.result"),
        EventRule("finish", reason="finishReason messageMetadata.finishReason payload.stepResult.reason", mark="end"),
        EventRule("abort", mark="abort"),
        _signature("data-.+", only={"data": [dict, list, str]}, mark="custom"),
        EventRule("(text|reasoning|tool|source|step|data)-.+|file|finish-step|message-metadata"),
    ],
    ChatProtocol("Vercel AI SDK's data stream", kind="$event", ends_the_run=True): [
        _signature("part f", mark="start"),
        _signature("part 0", text="$"),
        _signature("part g", reasoning="$"),
        _signature("part [9b]", mark="tool_call"),
        _signature("part a", tool_output="result"),
        _signature("part 3", error="$", mark="error"),
        _signature("part d", reason="finishReason", mark="end"),
        _signature("part e", only={"isContinued": True}, mark="continued"),
        _signature("part [28]", mark="custom"),
        _signature("part ."),
    ],
    ChatProtocol("AG-UI", kind="type", ends_the_run=True): [
        _signature("RUN_STARTED", mark="start"),
        _signature("TEXT_MESSAGE_START", promise="$"),
        _signature("TEXT_MESSAGE_(CONTENT|CHUNK)", text="delta", message_id="messageId"),
        _signature("(THINKING_TEXT|REASONING)_MESSAGE_(CONTENT|CHUNK)", reasoning="delta"),
        _signature("TOOL_CALL_(START|CHUNK)", mark="tool_call"),
        EventRule("TOOL_CALL_RESULT", tool_output="content"),
        EventRule("MESSAGES_SNAPSHOT", text="messages", holds="reply"),
        EventRule("CUSTOM|STATE_SNAPSHOT", mark="custom"),
        EventRule("RUN_FINISHED", reason="finishReason outcome.type outcome", mark="end"),
        EventRule("RUN_ERROR", error="message error", mark="error"),
        EventRule("(TEXT_MESSAGE|THINKING|REASONING|TOOL_CALL|STATE|STEP|ACTIVITY|SUBAGENT)_.+|RAW"),
    ],
    ChatProtocol("LangGraph, LangServe and LangChain's events", kind="event $event", marks_each_step=True): [
        _signature("metadata", only={"run_id": str}, promise="$"),
        _signature(_MESSAGES, only={"[0].chunk_position": "last"}, mark="end", **_CHUNK),
        _signature(_MESSAGES, only={"[0].tool_call_chunks": list}, **_CHUNK),
        _signature(_MESSAGES, only={"[0].type": "ai"}, mark="end", **_CHUNK),
        _signature(_MESSAGES, only={"[0].type": str, "[1]": dict}, **_CHUNK),
        _signature("messages/partial", text="$", holds="message", promise="$"),
        _signature("messages/complete", text="$", holds="message", mark="end"),
        _signature("values", text="messages", holds="reply", is_state=True, mark="end"),
        _signature("updates", text="*.messages", holds="message", is_state=True, mark="end"),
        _signature("data", only={"type": "AIMessageChunk"}, text="$"),
        EventRule("data", only={"$": str}, text="$"),
        _signature("on_(chat_model|llm)_stream", text="data.chunk", message_id="run_id"),
        EventRule("on_(chat_model|llm)_end", mark="end"),
        _signature("on_tool_end", tool_output="data.output"),
        EventRule(r"(custom|values|updates)(\|.*)?|on_custom_event|on_chain_(stream|end)", mark="custom"),
        _signature("on_(chain|chat_model|llm)_start", promise="$"),
        _signature(r"on_(chain|chat_model|llm|tool|retriever|prompt|parser)_\w+"),
        EventRule(r"(messages/metadata|debug|tasks|checkpoints|feedback)(\|.*)?", is_state=True),
    ],
    ChatProtocol("Microsoft.Extensions.AI"): [
        _signature(
            "",
            only={"contents[0].$type": str},
            text="contents",
            message_id="messageId",
            reason="finishReason",
            promise="responseId modelId",
        )
    ],
    ChatProtocol("Dify", kind="event"): [
        _signature("(agent_)?message", only={"task_id": str}, text="answer", promise="task_id"),
        _signature("text_chunk", text="data.text", promise="task_id"),
        _signature("message_replace|text_replace", text="answer data.text", holds="replacement"),
        _signature("agent_thought", reasoning="thought", tool_output="observation"),
        _signature("workflow_started", only={"task_id": str}, promise="task_id"),
        EventRule("workflow_finished", only={"data.status": "failed"}, error="data.error", mark="error"),
        EventRule("workflow_(finished|paused)", reason="data.status", mark="end"),
        EventRule("message_end", mark="end"),
        EventRule("node_finished", mark="custom"),
        EventRule("(node|iteration|loop|parallel_branch|tts)_.+|agent_log|message_file"),
    ],
    ChatProtocol("Flowise", kind="event"): [
        _signature("token", only={"data": str}, text="data"),
        _signature("start", only={"data": str}, mark="start"),  # it brings the first token ahead
        _signature("agentFlowEvent", only={"data": "INPROGRESS"}, mark="start"),
        EventRule("agentFlowEvent", only={"data": ["ERROR", "TIMEOUT"]}, error="data"),
        EventRule("agentFlowEvent", only={"data": ["TERMINATED", "STOPPED"]}, mark="abort"),
        EventRule("thinking", reasoning="data"),
        EventRule("usedTools", tool_output="data"),
        EventRule("end", only={"data": "[DONE]"}, mark="end"),
        EventRule("abort", mark="abort"),
        _signature("agentFlow.+|nextAgent(Flow)?|agentReasoning|calledTools|sourceDocuments"),
        EventRule("metadata|usageMetadata|artifacts|fileAnnotations|action|tts_.+"),
    ],
    ChatProtocol("n8n", kind="type", marks_each_step=True): [
        _signature("begin", only={"metadata": dict}, mark="start"),
        _signature("item", only={"metadata": dict}, text="content", promise="metadata"),
        EventRule("end", mark="end"),
        EventRule("error", error="content", mark="error"),
    ],
}


@dataclass(frozen=True)
class KnownEvent:
    """An event of a known protocol, taken out of any envelope, with the rule that it fits."""

    protocol: ChatProtocol
    rule: EventRule
    event: Event


def recognised(event: Event, protocol: ChatProtocol | None) -> KnownEvent | None:
    """Finds the event's rule in the stream's protocol, or among all signatures while that is not known."""
    for view in _unwrapped(event):
        for one in [protocol] if protocol else PROTOCOLS:
            kind = str(view.first_at(one.kind) or "")
            for rule in PROTOCOLS[one]:
                is_alike = (protocol or rule.is_signature) and re.fullmatch(rule.kind, kind) and view.fits(rule.only)
                if is_alike and (not rule.text or view.first_at(rule.text) is not None):
                    return KnownEvent(one, rule, view)
    return None


def _unwrapped(event: Event) -> Iterator[Event]:
    """Yields the event, and what it wraps as {"event": NAME, "data": …}, or as {NAME: …} as the AWS SDKs do."""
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
