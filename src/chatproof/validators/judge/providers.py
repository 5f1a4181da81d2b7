"""The protocols: OpenAI's chat completions, which llama.cpp, Ollama and vLLM speak too, and Anthropic's messages."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, Protocol

from pydantic import BaseModel

from chatproof.errors import BrokenError
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.endpoint import JudgeEndpoint
from chatproof.validators.judge.prompt import SCHEMA, Prompt

_CUT_OFF = "the judge's answer was cut off; raise chat.judge.maxTokens, or the server's context size"
_REFUSED = "the judge refused to give a verdict; reword the criterion, or choose another chat.judge.model"
# A smaller count is a gateway's placeholder, not the size of a context.
_SMALLEST_CONTEXT = 250
# Ollama ignores the new name in silence. OpenAI's reasoning models reject the old one, and say so.
_OLD_LIMIT, _NEW_LIMIT = "max_tokens", "max_completion_tokens"
# Anthropic's API requires a limit, and thinking counts against it.
_MAX_TOKENS = 4096


class StreamedBody(Protocol):
    """A response whose body is still to be read."""

    def iter_bytes(self) -> Iterator[bytes]: ...


class Provider(Protocol):
    """What the client needs of a provider's protocol. `sdk` is the provider's package."""

    def __init__(self, sdk: Any, settings: JudgeSettings, endpoint: JudgeEndpoint) -> None: ...

    def post(self, prompt: Prompt, timeout_s: float) -> AbstractContextManager[StreamedBody]:
        """Makes one attempt. The body is left unread: the SDKs would neither validate it nor limit its total time."""

    def read(self, body: str, prompt: Prompt) -> tuple[str, str]:
        """Returns the text of the answer and the name of the model.

        Raises ValidationError for a body of another protocol, and BrokenError for an unfinished one.
        """


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice]
    model: str | None = None
    usage: _Usage | None = None


class OpenAiApi:
    """Asks for a ruling as a chat completion."""

    def __init__(self, sdk: Any, settings: JudgeSettings, endpoint: JudgeEndpoint) -> None:
        self._sdk, self._settings = sdk, settings
        self._headers = endpoint.headers(sdk.omit)
        http_client = None
        if endpoint.query and endpoint.key:
            # Azure's versioned API takes its key in a header of its own, which a redirect would carry to any host.
            self._headers["api-key"] = endpoint.key
            http_client = sdk.DefaultHttpxClient(follow_redirects=False)
        client = sdk.OpenAI(
            base_url=endpoint.sdk_url,
            default_query=endpoint.query,
            api_key=endpoint.sdk_key,
            max_retries=0,
            http_client=http_client,
        )
        self._completions = client.chat.completions.with_streaming_response
        self._limit_name = _NEW_LIMIT if endpoint.is_the_providers_own else _OLD_LIMIT

    @contextmanager
    def post(self, prompt: Prompt, timeout_s: float) -> Iterator[StreamedBody]:
        with ExitStack() as stack:
            limit_name = self._limit_name
            try:
                response = stack.enter_context(self._request(prompt, timeout_s, limit_name))
            except self._sdk.BadRequestError as error:
                if limit_name == _NEW_LIMIT or _OLD_LIMIT not in error.response.text:
                    raise
                response = stack.enter_context(self._request(prompt, timeout_s, _NEW_LIMIT))
                self._limit_name = _NEW_LIMIT
            yield response

    def _request(self, prompt: Prompt, timeout_s: float, limit_name: str) -> AbstractContextManager[StreamedBody]:
        settings = self._settings
        response: AbstractContextManager[StreamedBody] = self._completions.create(
            model=settings.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "ruling", "strict": True, "schema": SCHEMA},
            },
            extra_body={limit_name: settings.max_tokens} if settings.max_tokens else None,
            temperature=self._sdk.omit if settings.temperature is None else settings.temperature,
            extra_headers=self._headers,
            timeout=timeout_s,
        )
        return response

    def read(self, body: str, prompt: Prompt) -> tuple[str, str]:
        completion = _Completion.model_validate_json(body)
        if len(completion.choices) != 1:
            raise BrokenError(f"the judge gave {len(completion.choices)} answers instead of one; check its server")
        message, ending = completion.choices[0].message, completion.choices[0].finish_reason
        if message.refusal or ending == "content_filter":
            raise BrokenError(_REFUSED)
        if ending == "length":
            raise BrokenError(_CUT_OFF)
        if ending != "stop":
            raise BrokenError(f"the judge did not finish its answer (finish_reason: {ending}); check its server")
        if completion.usage:
            _check_all_was_read(prompt, completion.usage.prompt_tokens or 0)
        return (message.content or "", completion.model or "")


def _check_all_was_read(prompt: Prompt, tokens: int) -> None:
    """Ollama shortens a prompt to fit its context, and answers as usual. A word is at least one token."""
    words = len(prompt.system.split()) + len(prompt.data.split())
    if _SMALLEST_CONTEXT <= tokens < words:
        raise BrokenError(
            f"the judge read only {tokens} tokens of a prompt of {words} words; raise its server's context size"
        )


class _Block(BaseModel):
    type: str
    text: str = ""


class _AnthropicMessage(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    model: str | None = None


class AnthropicApi:
    """Asks for a ruling through Anthropic's messages."""

    def __init__(self, sdk: Any, settings: JudgeSettings, endpoint: JudgeEndpoint) -> None:
        self._settings = settings
        self._headers = endpoint.headers(sdk.omit)
        client = sdk.Anthropic(
            base_url=endpoint.sdk_url, default_query=endpoint.query, api_key=endpoint.sdk_key, max_retries=0
        )
        self._messages = client.messages.with_streaming_response

    def post(self, prompt: Prompt, timeout_s: float) -> AbstractContextManager[StreamedBody]:
        response: AbstractContextManager[StreamedBody] = self._messages.create(
            model=self._settings.model,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.data}],
            output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
            max_tokens=self._settings.max_tokens or _MAX_TOKENS,
            extra_headers=self._headers,
            timeout=timeout_s,
        )
        return response

    def read(self, body: str, prompt: Prompt) -> tuple[str, str]:
        message = _AnthropicMessage.model_validate_json(body)
        ending = message.stop_reason
        if ending == "refusal":
            raise BrokenError(_REFUSED)
        if ending in ("max_tokens", "model_context_window_exceeded"):
            raise BrokenError(_CUT_OFF)
        if ending != "end_turn":
            raise BrokenError(f"the judge did not finish its answer (stop_reason: {ending}); check its server")
        return ("".join(block.text for block in message.content if block.type == "text"), message.model or "")
