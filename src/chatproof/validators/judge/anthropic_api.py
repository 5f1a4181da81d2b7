"""Anthropic's messages."""

from contextlib import AbstractContextManager

import anthropic
from pydantic import BaseModel

from chatproof.errors import BrokenError
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.api import Response
from chatproof.validators.judge.endpoint import Endpoint
from chatproof.validators.judge.prompt import Prompt
from chatproof.validators.judge.ruling import CUT_OFF, REFUSED, SCHEMA, Answer

# The API requires a limit, and thinking counts against it.
_MAX_TOKENS = 4096


class _Block(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    model: str | None = None


class AnthropicApi:
    def __init__(self, settings: JudgeSettings, endpoint: Endpoint) -> None:
        self._settings = settings
        self._headers = endpoint.headers(anthropic.omit)
        sdk = anthropic.Anthropic(
            base_url=endpoint.sdk_url, default_query=endpoint.query, api_key=endpoint.sdk_key, max_retries=0
        )
        self._messages = sdk.messages.with_streaming_response

    def post(self, prompt: Prompt, timeout_s: float) -> AbstractContextManager[Response]:
        response: AbstractContextManager[Response] = self._messages.create(
            model=self._settings.model,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.data}],
            output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
            max_tokens=self._settings.max_tokens or _MAX_TOKENS,
            extra_headers=self._headers,
            timeout=timeout_s,
        )
        return response

    def read(self, body: str, prompt: Prompt) -> Answer:
        message = _Message.model_validate_json(body)
        ending = message.stop_reason
        if ending == "refusal":
            raise BrokenError(REFUSED)
        if ending in ("max_tokens", "model_context_window_exceeded"):
            raise BrokenError(CUT_OFF)
        if ending != "end_turn":
            raise BrokenError(f"the judge did not finish its answer (stop_reason: {ending}); check its server")
        return Answer("".join(block.text for block in message.content if block.type == "text"), message.model or "")
