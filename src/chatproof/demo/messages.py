"""What the orchestrator and a model say to each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class ModelToolCall:
    """A model's request to run a tool."""

    id: str
    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class ModelMessage:
    """One message of a prompt. A tool's message is the result of the call that `answers` names."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: Sequence[ModelToolCall] = ()
    answers: str = ""

    def for_a_span(self) -> dict[str, Any]:
        parts: list[dict[str, Any]] = [{"type": "text", "content": self.text}] * bool(self.text)
        parts += [
            {"type": "tool_call", "id": one.id, "name": one.tool, "arguments": one.arguments} for one in self.calls
        ]
        if self.role == "tool":
            parts = [{"type": "tool_call_response", "id": self.answers, "response": self.text}]
        return {"role": self.role, "parts": parts}


@dataclass(frozen=True)
class Completion:
    """A model's next message, and why it ended."""

    message: ModelMessage
    finish_reason: str = "stop"
    quick_replies: list[str] = field(default_factory=list)


def tokens_of(text: str) -> list[str]:
    """Splits a text into the demo's tokens: each word, with the space after it."""
    return re.findall(r"\S+\s*", text)


class ModelError(Exception):
    """The model gave no completion."""


class LanguageModel(Protocol):
    """What the bot needs of a model, scripted or real."""

    name: str
    provider: str

    def complete(
        self, messages: Sequence[ModelMessage], tools: Sequence[dict[str, Any]], max_tokens: int
    ) -> Completion: ...
