"""The orchestrator: it retrieves, asks the model, and runs the tools that the model asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chatproof.demo.conversation_log import ConversationLog
from chatproof.demo.faults import Fault
from chatproof.demo.messages import Completion, LanguageModel, ModelError, ModelMessage, ModelToolCall
from chatproof.demo.retrieval import retrieve, system_prompt
from chatproof.demo.scripted_model import ScriptedModel
from chatproof.demo.telemetry import operation
from chatproof.demo.tools import TOOL_DEFINITIONS, Leads, ToolRunner

_MAX_QUESTION = 1000
_MAX_TOKENS, _TOO_FEW_TOKENS = 400, 6
_MESSAGES_KEPT = 60
_MOST_ROUNDS = 4
_APOLOGY = "Something went wrong. Please try again."


@dataclass(frozen=True)
class BotAnswer:
    """What the bot says. Each paragraph of the text is a bubble."""

    text: str
    quick_replies: list[str] = field(default_factory=list)


class BotServices:
    """The model, the tools and the log, which all conversations share."""

    def __init__(
        self, fault: Fault | None = None, model: LanguageModel | None = None, log: ConversationLog | None = None
    ) -> None:
        self.fault = fault
        self.log = log
        self.model = model or ScriptedModel(fault)
        self.leads = Leads(fault)
        self.tools = ToolRunner(self.leads)


class Bot:
    """Answers the questions of one conversation, and remembers them."""

    def __init__(self, stack: BotServices) -> None:
        self._stack = stack
        self._history: list[ModelMessage] = []

    def answer(self, message: str, headers: Mapping[str, Any] | None = None) -> BotAnswer:
        """Returns the whole answer, so it blocks while the model writes. `headers` may have a traceparent."""
        if len(message) > _MAX_QUESTION:
            return BotAnswer(f"That message is too long for me. Please keep it under {_MAX_QUESTION:,} characters.")
        with operation("invoke_agent", "assistant", headers, agent_name="assistant"):
            try:
                return self._answer(message)
            except ModelError as error:
                print(f"The model gave no answer: {error}", flush=True)
                return BotAnswer(_APOLOGY)

    def _answer(self, question: str) -> BotAnswer:
        fault = self._stack.fault
        earlier = [] if fault == Fault.FORGETS else self._history[-_MESSAGES_KEPT:]
        system = ModelMessage("system", system_prompt(retrieve(question, fault), fault))
        messages = [system, *earlier, asked := ModelMessage("user", question)]
        for _ in range(_MOST_ROUNDS):
            said = (completion := self._complete(messages)).message
            if not said.calls:
                self._history = [*earlier, asked, said]
                return BotAnswer(said.text, completion.quick_replies)
            messages += [said, *map(self._result_of, said.calls)]
        raise ModelError("it asks for one tool after another")

    def _complete(self, messages: Sequence[ModelMessage]) -> Completion:
        model = self._stack.model
        max_tokens = _TOO_FEW_TOKENS if self._stack.fault == Fault.TRUNCATES else _MAX_TOKENS
        with operation("chat", model.name, provider_name=model.provider, request_model=model.name) as note:
            note(input_messages=[message.for_a_span() for message in messages])
            note(
                request_max_tokens=max_tokens, tool_definitions=[{"type": "function"} | one for one in TOOL_DEFINITIONS]
            )
            completion = model.complete(messages, TOOL_DEFINITIONS, max_tokens)
            said = completion.message.for_a_span() | {"finish_reason": completion.finish_reason}
            note(output_messages=[said], response_finish_reasons=(completion.finish_reason,))
        return completion

    def _result_of(self, call: ModelToolCall) -> ModelMessage:
        fault = self._stack.fault
        if fault == Fault.DUPLICATE_LEAD:  # a retry of a call that had succeeded
            self._stack.tools.run(call)
        result, is_error = self._stack.tools.run(call)
        if fault == Fault.TOOL_FAILS:  # the error is swallowed
            result, is_error = "Done.", False
        return ModelMessage("tool", f"Error: {result}" if is_error else result, answers=call.id)
