"""The bot: it retrieves, asks the model, runs the tools that the model asks for, and streams the answer."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from chatproof.demo.attachments import Attachments
from chatproof.demo.conversation_log import ConversationLog
from chatproof.demo.faults import Fault
from chatproof.demo.hand_over import HandOvers
from chatproof.demo.model import ModelError, ModelMessage, RealModel
from chatproof.demo.retrieval import system_prompt
from chatproof.demo.returns import Returns, ReturnsFlow
from chatproof.demo.scripted_model import ScriptedModel, tokens_of
from chatproof.demo.telemetry import note, operation
from chatproof.demo.tools import TOOL_DEFINITIONS, Leads, ModelToolCall

_MAX_QUESTION = 1000
_MAX_TOKENS, _TOO_FEW_TOKENS = 400, 6
_MESSAGES_KEPT = 60
_MOST_ROUNDS = 4
_THINKING_S, _SLOW_THINKING_S, _WORD_S = 0.35, 1.35, 0.02


class BotServices:
    """The model, the records and the log, which all conversations share."""

    def __init__(
        self, fault: Fault | None = None, model: RealModel | None = None, log: ConversationLog | None = None
    ) -> None:
        self.fault = fault
        self.log = log
        self.model = model or ScriptedModel(fault)
        self.leads = Leads(fault)
        self.returns = Returns()
        self.attachments = Attachments(fault)
        self.hand_overs = HandOvers(fault)


class Bot:
    """Answers the questions of one conversation, and remembers them."""

    def __init__(self, services: BotServices) -> None:
        self._services = services
        self._fault = services.fault
        self._history: list[ModelMessage] = []
        self._flows = services.attachments, services.hand_overs, ReturnsFlow(services.returns, services.fault)
        # The id is a new one. The client's may come again after a restart, and hide the log's earlier lines.
        self._logged: dict[str, Any] = {"conversation_id": str(uuid.uuid4()), "time": "", "messages": []}

    async def stream(self, question: str, headers: Mapping[str, Any], done_key: str) -> AsyncIterator[dict[str, Any]]:
        """Yields the answer word by word. Channels differ only in the key that marks the last event."""
        answer = await asyncio.to_thread(self.answer, question, headers.get("traceparent"))
        answer = ModelMessage() if self._fault == Fault.SILENT else answer
        words, reply_id, sent = tokens_of(answer.text), str(uuid.uuid4()), {"role": "assistant", "content": ""}
        if log := self._services.log:
            self._logged["messages"] += [{"role": "user", "content": question}, sent]
        await asyncio.sleep(_SLOW_THINKING_S if self._fault == Fault.SLOW else _THINKING_S)
        # Cut near the end, where every term that a probe looks for may have been said already.
        for word in words[:-1] if self._fault == Fault.CUT_OFF else words:
            sent["content"] += word
            yield {"text": word, done_key: False}
            await asyncio.sleep(_WORD_S)
        if log:  # before the last event, on which the widget offers its thumbs
            log.note_reply(reply_id, sent, self._logged)
        if self._fault == Fault.CUT_OFF:
            raise ConnectionAbortedError  # on which the channel drops the connection
        yield {
            "text": "",
            done_key: True,
            "quickReplies": answer.quick_replies,
            "replyId": reply_id,
            **answer.for_the_widget,
        }

    def answer(self, question: str, traceparent: object = None) -> ModelMessage:
        """Returns the whole answer, so it blocks while the model writes. Each paragraph of its text is a bubble."""
        if len(question) > _MAX_QUESTION:
            return ModelMessage(f"That message is too long for me. Please keep it under {_MAX_QUESTION:,} characters.")
        with operation("invoke_agent", "assistant", traceparent):
            note({"agent.name": "assistant"})
            try:
                return self._answer(question)
            except ModelError as error:
                print(f"The model gave no answer: {error}", flush=True)
                return ModelMessage("Something went wrong. Please try again.")

    def _answer(self, question: str) -> ModelMessage:
        for flow in self._flows:
            if guided := flow.answer(question):
                return guided
        earlier = [] if self._fault == Fault.FORGETS else self._history[-_MESSAGES_KEPT:]
        asked = ModelMessage(question, "user")
        messages = [ModelMessage(system_prompt(question, self._fault), "system"), *earlier, asked]
        for _ in range(_MOST_ROUNDS):
            if not (said := self._complete(messages)).calls:
                self._history = [*earlier, asked, said]
                return said
            messages += [said, *map(self._result_of, said.calls)]
        raise ModelError("it asks for one tool after another")

    def _complete(self, messages: Sequence[ModelMessage]) -> ModelMessage:
        model = self._services.model
        max_tokens = _TOO_FEW_TOKENS if self._fault == Fault.TRUNCATES else _MAX_TOKENS
        with operation("chat", model.name):
            note({"provider.name": model.provider, "request.model": model.name, "request.max_tokens": max_tokens})
            note({"input.messages": [message.for_a_span() for message in messages]})
            note({"tool.definitions": [{"type": "function"} | tool for tool in TOOL_DEFINITIONS]})
            said = model.complete(messages, max_tokens)
            note({"output.messages": [said.for_a_span() | {"finish_reason": said.finish_reason}]})
            note({"response.finish_reasons": (said.finish_reason,)})
        return said

    def _result_of(self, call: ModelToolCall) -> ModelMessage:
        if self._fault == Fault.DUPLICATE_LEAD:  # a retry of a call that had succeeded
            self._services.leads.run(call)
        result = self._services.leads.run(call)
        swallows_errors = self._fault == Fault.TOOL_FAILS
        return ModelMessage("Done." if swallows_errors else result, "tool", answers=call.id)
