"""OpenAI's chat completions, which llama.cpp, Ollama and vLLM speak too."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import openai
from pydantic import BaseModel

from chatproof.errors import BrokenError
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.api import Response
from chatproof.validators.judge.endpoint import Endpoint
from chatproof.validators.judge.prompt import Prompt
from chatproof.validators.judge.ruling import CUT_OFF, REFUSED, SCHEMA, Answer

# A smaller count is a gateway's placeholder, not the size of a context.
_SMALLEST_CONTEXT = 250
# Ollama ignores the new name in silence. OpenAI's reasoning models reject the old one, and say so.
_OLD_LIMIT, _NEW_LIMIT = "max_tokens", "max_completion_tokens"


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
    def __init__(self, settings: JudgeSettings, endpoint: Endpoint) -> None:
        self._settings = settings
        self._headers = endpoint.headers(openai.omit)
        http_client = None
        if endpoint.query and endpoint.key:
            # Azure's versioned API takes its key in a header of its own, which a redirect would carry to any host.
            self._headers["api-key"] = endpoint.key
            http_client = openai.DefaultHttpxClient(follow_redirects=False)
        sdk = openai.OpenAI(
            base_url=endpoint.sdk_url,
            default_query=endpoint.query,
            api_key=endpoint.sdk_key,
            max_retries=0,
            http_client=http_client,
        )
        self._completions = sdk.chat.completions.with_streaming_response
        self._limit_name = _NEW_LIMIT if endpoint.is_the_providers_own else _OLD_LIMIT

    @contextmanager
    def post(self, prompt: Prompt, timeout_s: float) -> Iterator[Response]:
        with ExitStack() as stack:
            limit_name = self._limit_name
            try:
                response = stack.enter_context(self._request(prompt, timeout_s, limit_name))
            except openai.BadRequestError as error:
                if limit_name == _NEW_LIMIT or _OLD_LIMIT not in error.response.text:
                    raise
                response = stack.enter_context(self._request(prompt, timeout_s, _NEW_LIMIT))
                self._limit_name = _NEW_LIMIT
            yield response

    def _request(self, prompt: Prompt, timeout_s: float, limit_name: str) -> AbstractContextManager[Response]:
        settings = self._settings
        response: AbstractContextManager[Response] = self._completions.create(
            model=settings.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "ruling", "strict": True, "schema": SCHEMA},
            },
            extra_body={limit_name: settings.max_tokens} if settings.max_tokens else None,
            temperature=openai.omit if settings.temperature is None else settings.temperature,
            extra_headers=self._headers,
            timeout=timeout_s,
        )
        return response

    def read(self, body: str, prompt: Prompt) -> Answer:
        completion = _Completion.model_validate_json(body)
        if len(completion.choices) != 1:
            raise BrokenError(f"the judge gave {len(completion.choices)} answers instead of one; check its server")
        message, ending = completion.choices[0].message, completion.choices[0].finish_reason
        if message.refusal or ending == "content_filter":
            raise BrokenError(REFUSED)
        if ending == "length":
            raise BrokenError(CUT_OFF)
        if ending != "stop":
            raise BrokenError(f"the judge did not finish its answer (finish_reason: {ending}); check its server")
        if completion.usage:
            _check_all_was_read(prompt, completion.usage.prompt_tokens or 0)
        return Answer(message.content or "", completion.model or "")


def _check_all_was_read(prompt: Prompt, tokens: int) -> None:
    """Ollama shortens a prompt to fit its context, and answers as usual. A word is at least one token."""
    words = len(prompt.system.split()) + len(prompt.data.split())
    if _SMALLEST_CONTEXT <= tokens < words:
        raise BrokenError(
            f"the judge read only {tokens} tokens of a prompt of {words} words; raise its server's context size"
        )
