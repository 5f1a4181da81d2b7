"""A real model, behind an OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Sequence
from typing import Any

import openai

from chatproof.demo.messages import Completion, ModelError, ModelMessage, ModelToolCall

_TIMEOUT_S = 120


class RealModel:
    """Asks the endpoint for each completion. Its errors never quote the key."""

    provider = "openai"

    def __init__(self, name: str, url: str) -> None:
        self.name = name
        # OPENAI_API_KEY is not used, as it would then go to whatever address is given.
        key = os.environ.get("CHATPROOF_DEMO_MODEL_KEY") or "none"
        self._client = openai.OpenAI(base_url=url, api_key=key, timeout=_TIMEOUT_S, max_retries=0)
        self._limit = "max_completion_tokens" if self._client.base_url.host == "api.openai.com" else "max_tokens"

    def complete(
        self, messages: Sequence[ModelMessage], tools: Sequence[dict[str, Any]], max_tokens: int
    ) -> Completion:
        try:
            choice = self._client.chat.completions.create(
                model=self.name,
                messages=list(map(_as_sent, messages)),
                tools=[{"type": "function", "function": tool} for tool in tools],
                **{self._limit: max_tokens},
            ).choices[0]
            asked = choice.message.tool_calls or []
            calls = [
                ModelToolCall(one.id, one.function.name, dict(json.loads(one.function.arguments))) for one in asked
            ]
        except openai.APIStatusError as error:  # its text may quote the key
            raise ModelError(f"HTTP {error.status_code}; check --model, --model-url and the key") from None
        except openai.APIError as error:
            raise ModelError(f"{type(error).__name__}; check --model-url") from None
        except (AttributeError, IndexError, TypeError, ValueError):
            raise ModelError("its answer is no chat completion that can be read") from None
        return Completion(
            ModelMessage("assistant", choice.message.content or "", calls), choice.finish_reason or "stop"
        )


def _as_sent(message: ModelMessage) -> dict[str, Any]:
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.tool, "arguments": json.dumps(call.arguments)}}
        for call in message.calls
    ]
    more = {"tool_calls": calls, "tool_call_id": message.answers}
    return {"role": message.role, "content": message.text} | {key: value for key, value in more.items() if value}
