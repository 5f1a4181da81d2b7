"""A failed turn, and what its spans say that the model had before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from chatproof.model.diagnosis import NO_SPANS
from chatproof.model.result import CheckResult, TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import ModelCall, Trace
from chatproof.probe import Expectation
from chatproof.text.folding import quote


@dataclass(frozen=True)
class Source:
    """A retrieved document, or the result of a tool."""

    name: str
    text: str
    is_a_document: bool = False


@dataclass(frozen=True)
class Case:
    """`turns` end with the one that failed, which has a model call."""

    turns: Sequence[TurnResult]
    expectation: Expectation
    chat: Chat

    @property
    def reply(self) -> str:
        return self.turns[-1].reply.text

    @property
    def trace(self) -> Trace:
        return self.turns[-1].trace or Trace()

    @property
    def traces(self) -> list[Trace]:
        """Of every turn that was sent."""
        return [turn.trace or Trace(doubt=NO_SPANS) for turn in self.turns if turn.reply.outcome != "not_sent"]

    @cached_property
    def writers(self) -> list[ModelCall]:
        """The calls that may have written the reply. Another may have rewritten the query, or made a title."""
        calls, opening = self.trace.model_calls, _letters(self.reply)[:40]
        known = [call for call in calls if opening and opening in _letters(call.output)]
        return known[-1:] or [call for call in calls if not call.asked_for] or calls[-1:]

    @property
    def writer(self) -> ModelCall:
        """The likeliest, which was given the most."""
        return max(reversed(self.writers), key=lambda call: len(call.input or ""))

    @cached_property
    def sources(self) -> list[Source]:
        return [
            *(Source(f"the document {quote(str(one))}", one.text, True) for one in self.trace.documents if one.text),
            *(Source(f"the result of {call.tool}", call.result) for call in self.trace.tool_calls if call.result),
        ]

    @property
    def are_all_sources_known(self) -> bool:
        trace = self.trace
        return (
            all(retrieval.documents is not None or retrieval.error for retrieval in trace.retrievals)
            and all(document.text is not None for document in trace.documents)
            and all(call.result is not None or call.error for call in trace.tool_calls)
        )

    @property
    def earlier_talk(self) -> str:
        return "\n".join(turn.reply.sent for turn in self.turns[:-1])

    @property
    def context(self) -> str | None:
        """All that the model was given, if the spans tell."""
        if self.writer.input is not None:
            return self.writer.input
        if not (self.trace.retrievals and self.are_all_sources_known):
            return None
        return "\n".join([*(source.text for source in self.sources), *(turn.reply.sent for turn in self.turns)])

    def failed(self, *names: str) -> list[CheckResult]:
        return [check for check in self.turns[-1].checks if check.verdict == "failed" and check.name in names]


def _letters(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or ""))
