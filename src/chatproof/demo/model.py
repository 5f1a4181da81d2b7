"""What the bot and a model say to each other, and a real model behind an OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from chatproof.demo.tools import TOOL_DEFINITIONS, ModelToolCall

_TIMEOUT_S = 120


@dataclass(frozen=True)
class ModelMessage:
    """One message of a conversation. A tool's message is the result of the call that `answers` names."""

    text: str = ""
    role: Literal["system", "user", "assistant", "tool"] = "assistant"
    calls: Sequence[ModelToolCall] = ()
    answers: str = ""
    finish_reason: str = "stop"
    quick_replies: Sequence[str] = ()
    for_the_widget: Mapping[str, object] = field(default_factory=dict)
    """What else the last event of the reply carries: a `form` or a `ticket`."""

    def for_a_span(self) -> dict[str, Any]:
        parts: list[dict[str, Any]] = [{"type": "text", "content": self.text}] if self.text else []
        parts += [{"type": "tool_call", **call._asdict()} for call in self.calls]
        if self.role == "tool":
            parts = [{"type": "tool_call_response", "id": self.answers, "response": self.text}]
        return {"role": self.role, "parts": parts}

    def for_openai(self) -> dict[str, Any]:
        calls = [
            {"id": one.id, "type": "function", "function": {"name": one.name, "arguments": json.dumps(one.arguments)}}
            for one in self.calls
        ]
        more = {"tool_calls": calls, "tool_call_id": self.answers}
        return {"role": self.role, "content": self.text} | {key: value for key, value in more.items() if value}


class ModelError(Exception):
    """The model gave no completion."""


class RealModel:
    """Asks the endpoint for each completion. Its errors never quote the key."""

    provider = "openai"

    def __init__(self, name: str, url: str) -> None:
        import openai  # here, as it is an extra

        self.name = name
        # OPENAI_API_KEY is not used, as it would then go to whatever address is given.
        key = os.environ.get("CHATPROOF_DEMO_MODEL_KEY") or "none"
        self._client = openai.OpenAI(base_url=url, api_key=key, timeout=_TIMEOUT_S, max_retries=0)
        self._limit = "max_completion_tokens" if self._client.base_url.host == "api.openai.com" else "max_tokens"

    def complete(self, messages: Sequence[ModelMessage], max_tokens: int) -> ModelMessage:
        import openai

        try:
            choice = self._client.chat.completions.create(
                model=self.name,
                messages=[message.for_openai() for message in messages],
                tools=[{"type": "function", "function": tool} for tool in TOOL_DEFINITIONS],
                **{self._limit: max_tokens},
            ).choices[0]
            asked = [(call.id, call.function) for call in choice.message.tool_calls or []]
            calls = [ModelToolCall(call_id, tool.name, dict(json.loads(tool.arguments))) for call_id, tool in asked]
        except openai.APIStatusError as error:  # its text may quote the key
            raise ModelError(f"HTTP {error.status_code}; check --model, --model-url and the key") from None
        except openai.APIError as error:
            raise ModelError(f"{type(error).__name__}; check --model-url") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ModelError("its answer is no chat completion that can be read") from None
        return ModelMessage(choice.message.content or "", calls=calls, finish_reason=choice.finish_reason or "stop")
