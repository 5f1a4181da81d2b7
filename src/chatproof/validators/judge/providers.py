"""Makes one request to the language model, and tells what went wrong without showing the key.

There are two protocols: OpenAI's chat completions, which llama.cpp, Ollama and vLLM speak too, and Anthropic's.
"""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import regex

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import ModelSettings, api_address
from chatproof.text.folding import quote
from chatproof.validators.judge.messages import JUDGE, AnswerError, AnswerFormat, MalformedAnswerError, Prompt, Role, T
from chatproof.wire.headers import seconds_asked_for

_OWN_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_FIXES = {
    404: "check {section}.model and baseURL, which for openai usually ends in /v1, and on Azure in /openai/v1",
    429: "check the account's quota, or lower workers",
}
# A smaller count is a gateway's placeholder, not the size of a context.
_SMALLEST_CONTEXT = 250
# Ollama ignores the new name in silence. OpenAI's reasoning models reject the old one, and say so.
_OLD_LIMIT, _NEW_LIMIT = "max_tokens", "max_completion_tokens"


class OutageError(BrokenError):
    """A failure of the endpoint, which any other prompt would meet too. `wait_s` is the pause that it asks for."""

    def __init__(self, reason: str, *, may_pass: bool, wait_s: float = 0) -> None:
        super().__init__(reason)
        self.may_pass, self.wait_s = may_pass, wait_s


class RateLimitError(OutageError):
    """The endpoint works, and takes no more requests for now."""


@dataclass(frozen=True)
class JudgeEndpoint:
    """An address with its key. `withheld` names headers that the SDK would fill from the environment, and must not."""

    url: str
    key: str | None = field(repr=False)
    withheld: list[str]

    def without_key(self, text: str) -> str:
        """Masks the key, which a server may echo. A short one, such as "x", counts only as a whole word."""
        if not self.key:
            return text
        key = regex.escape(self.key)
        return regex.sub(key if len(self.key) >= 8 else rf"(?<!\w){key}(?!\w)", "***", text)


def url_of(settings: ModelSettings, environment: Mapping[str, str]) -> str:
    """Returns the address from the settings, or else from the environment, or else the provider's own."""
    variable = f"{settings.provider.upper()}_BASE_URL"
    try:
        return settings.base_url or api_address(environment.get(variable) or _OWN_URLS[settings.provider])
    except ValueError as error:
        raise BrokenError(f"the environment variable {variable} {error}") from None


def endpoint_of(settings: ModelSettings, environment: Mapping[str, str], role: Role = JUDGE) -> JudgeEndpoint:
    """Chooses the key. The environment's key and headers go only to the provider, or to an address that it names."""
    prefix, url, own_url = settings.provider.upper(), url_of(settings, environment), _OWN_URLS[settings.provider]
    is_trusted = settings.base_url in (None, own_url)
    inherited = environment.get(f"{prefix}_API_KEY", "") if is_trusted else ""
    key = (settings.api_key.get_secret_value() if settings.api_key else inherited).strip()
    if not key and url == own_url:
        raise BrokenError(f"{role.name} has no key; set {prefix}_API_KEY, or {role.section}.apiKey")
    if not (key.isascii() and key.isprintable()):  # the HTTP client's own complaint would quote it
        place = f"{role.section}.apiKey" if settings.api_key else f"{prefix}_API_KEY"
        raise BrokenError(f"{place} holds a line break or a character that no key has; copy the key again")
    lines = environment.get(f"{prefix}_CUSTOM_HEADERS", "").split("\n")
    custom = [line.partition(":")[0].strip().lower() for line in lines if ":" in line]
    return JudgeEndpoint(url, key or None, [] if is_trusted else ["openai-organization", "openai-project", *custom])


class Provider:
    """What the protocols share. `sdk` is the provider's package."""

    def __init__(self, sdk: Any, settings: ModelSettings, endpoint: JudgeEndpoint, role: Role) -> None:
        self._sdk, self._settings, self._endpoint, self._role = sdk, settings, endpoint, role
        self._cut_off = (
            f"{role.name}'s answer was cut off; raise {role.section}.maxTokens, or the server's context size"
        )
        self._refused = f"{role.name} {role.refusal}, or choose another {role.section}.model"
        self._headers = dict.fromkeys(endpoint.withheld, sdk.omit)
        self._headers["authorization"] = f"Bearer {endpoint.key}" if endpoint.key else sdk.omit
        address, _, query = endpoint.url.partition("?")
        self._options: dict[str, Any] = {
            "base_url": address,
            "default_query": dict(parse_qsl(query)),  # Azure's api-version
            "api_key": endpoint.key or "unset",  # given none, the SDKs would look for one themselves
            "max_retries": 0,  # theirs would multiply the timeout, and Anthropic's waits as long as a server asks
        }

    def ask(self, prompt: Prompt, form: AnswerFormat[T], deadline: float) -> T:
        """Makes one attempt. The class of a BrokenError says whether another is worth making."""
        import httpx2

        sdk, endpoint, limit = self._sdk, self._endpoint, self._settings.timeout
        where, section = f"{self._role.name} at {endpoint.url}", self._role.section
        try:
            body = self._post(prompt, form, deadline)
        except sdk.APIStatusError as error:
            raise self._rejection(error.status_code, error.response.headers, error.response.text) from None
        except (sdk.APITimeoutError, httpx2.TimeoutException, TimeoutError):
            reason = f"{where} gave no answer in {limit} ms; check it, or raise {section}.timeout"
            raise OutageError(reason, may_pass=False) from None
        except (sdk.APIConnectionError, httpx2.TransportError) as error:
            inner = error.__cause__ or error
            cause = endpoint.without_key(first_line(inner)) or type(inner).__name__
            reason = f"the connection to {where} failed ({cause})"
            raise OutageError(f"{reason}; start it, or correct {section}.baseURL", may_pass=True) from None
        answer = _parsed(body)
        if (text := self._text_of(answer, prompt)) is None:
            raise BrokenError(
                f"{where} answered {self._message_of(body)}, which is no model's message; "
                f"check {section}.provider and baseURL"
            )
        try:
            return form.read(text := endpoint.without_key(text), str(answer.get("model") or ""))
        except MalformedAnswerError as wanted:
            fix = "choose a model and server that support structured output"
            raise AnswerError(f"{self._role.name} answered {quote(text, 100)}, which is not {wanted}; {fix}") from None

    def _post(self, prompt: Prompt, form: AnswerFormat[Any], deadline: float) -> str:
        """Returns the body of the response."""
        raise NotImplementedError

    def _text_of(self, answer: Any, prompt: Prompt) -> str | None:
        """Returns what the model wrote, or None for another protocol's body. Raises BrokenError if it is unfinished."""
        raise NotImplementedError

    def _send(self, resource: Any, deadline: float, **request: Any) -> str:
        """Reads the body in pieces: the SDK's timeout starts anew with each, and gateways send blanks as they wait."""
        body, timeout_s = b"", max(deadline - time.monotonic(), 0.001)
        with resource.with_streaming_response.create(
            model=self._settings.model, extra_headers=self._headers, timeout=timeout_s, **request
        ) as response:
            for piece in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise TimeoutError
                body += piece
        return body.decode(errors="replace")

    def _rejection(self, status: int, headers: Mapping[str, str], body: str) -> BrokenError:
        start, section = f"{self._role.name} at {self._endpoint.url} answered HTTP {status}", self._role.section
        if status == 401:  # its message is left out, as it quotes a part of the key
            no_key = f'it was sent no key, so set {section}.apiKey to "${{NAME}}"'
            return OutageError(f"{start}; {'correct the key' if self._endpoint.key else no_key}", may_pass=False)
        start += f" {self._message_of(body)}" if body.strip() else ""
        if status not in (408, 409, 429) and status < 500:
            # A prompt that is too long, or that a content filter stops, gets one of these two.
            failure = AnswerError if status in (400, 413) else BrokenError
            fix = _FIXES.get(status, "check the settings under {section}").format(section=section)
            return failure(f"{start}; {fix}")
        wait_s = seconds_asked_for(headers)
        with suppress(KeyError, ValueError):
            wait_s = max(0, float(headers["retry-after-ms"]) / 1000)
        # OpenAI answers 429 for an account without credit too.
        may_pass = headers.get("x-should-retry") != "false" and "insufficient_quota" not in body
        kind = RateLimitError if status == 429 and may_pass else OutageError
        fix = _FIXES.get(status, "run again once it has recovered")
        return kind(f"{start}; {fix}", may_pass=may_pass, wait_s=wait_s)

    def _message_of(self, body: str) -> str:
        match _parsed(body):
            case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
                body = message
        return quote(self._endpoint.without_key(body))


class OpenAiApi(Provider):
    """Asks for an answer as a chat completion."""

    def __init__(self, sdk: Any, settings: ModelSettings, endpoint: JudgeEndpoint, role: Role) -> None:
        super().__init__(sdk, settings, endpoint, role)
        if self._options["default_query"] and endpoint.key:
            # Azure's versioned API takes its key in a header of its own, which a redirect would carry to any host.
            self._headers["api-key"] = endpoint.key
            self._options["http_client"] = sdk.DefaultHttpxClient(follow_redirects=False)
        self._completions = sdk.OpenAI(**self._options).chat.completions
        self._limit_name = _NEW_LIMIT if endpoint.url in _OWN_URLS.values() else _OLD_LIMIT

    def _post(self, prompt: Prompt, form: AnswerFormat[Any], deadline: float, limit_name: str | None = None) -> str:
        settings, limit_name = self._settings, limit_name or self._limit_name
        schema = {"name": form.name, "strict": True, "schema": form.schema}
        try:
            return self._send(
                self._completions,
                deadline,
                messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.data}],
                response_format={"type": "json_schema", "json_schema": schema},
                extra_body={limit_name: settings.max_tokens} if settings.max_tokens else None,
                temperature=self._sdk.omit if settings.temperature is None else settings.temperature,
            )
        except self._sdk.BadRequestError as error:
            if limit_name == _NEW_LIMIT or _OLD_LIMIT not in error.response.text:
                raise
        body = self._post(prompt, form, deadline, _NEW_LIMIT)
        self._limit_name = _NEW_LIMIT
        return body

    def _text_of(self, answer: Any, prompt: Prompt) -> str | None:
        match answer:
            case {"choices": [{"message": dict(message)} as choice]}:
                ending = choice.get("finish_reason")
            case {"choices": list(choices)} if len(choices) != 1:
                raise BrokenError(f"{self._role.name} gave {len(choices)} answers instead of one; check its server")
            case _:
                return None
        if message.get("refusal") or ending == "content_filter":
            raise AnswerError(self._refused)
        if ending == "length":
            raise AnswerError(self._cut_off)
        if ending != "stop":
            raise AnswerError(
                f"{self._role.name} did not finish its answer (finish_reason: {ending}); check its server"
            )
        # Ollama shortens a prompt to fit its context, and answers as usual. A word is at least one token.
        tokens = (answer.get("usage") or {}).get("prompt_tokens") or 0
        if _SMALLEST_CONTEXT <= tokens < (words := len(f"{prompt.system} {prompt.data}".split())):
            cause = f"{self._role.name} read only {tokens} tokens of a prompt of {words} words"
            raise AnswerError(f"{cause}; raise its server's context size")
        return str(message.get("content") or "")


class AnthropicApi(Provider):
    """Asks for an answer through Anthropic's messages."""

    def __init__(self, sdk: Any, settings: ModelSettings, endpoint: JudgeEndpoint, role: Role) -> None:
        super().__init__(sdk, settings, endpoint, role)
        self._messages = sdk.Anthropic(**self._options).messages

    def _post(self, prompt: Prompt, form: AnswerFormat[Any], deadline: float) -> str:
        return self._send(
            self._messages,
            deadline,
            system=prompt.system,
            messages=[{"role": "user", "content": prompt.data}],
            output_config={"format": {"type": "json_schema", "schema": form.schema}},
            max_tokens=self._settings.max_tokens or 4096,  # the API requires a limit, and thinking counts against it
        )

    def _text_of(self, answer: Any, prompt: Prompt) -> str | None:
        if not (isinstance(answer, dict) and isinstance(answer.get("content"), list)):
            return None
        if (ending := answer.get("stop_reason")) == "refusal":
            raise AnswerError(self._refused)
        if ending in ("max_tokens", "model_context_window_exceeded"):
            raise AnswerError(self._cut_off)
        if ending != "end_turn":
            raise AnswerError(f"{self._role.name} did not finish its answer (stop_reason: {ending}); check its server")
        return "".join(block.get("text", "") for block in answer["content"] if block["type"] == "text")


def _parsed(body: str) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
