"""Get one ruling through a provider's SDK within the time-out, or say why there is none."""

import sys
import time
from dataclasses import replace

from pydantic import ValidationError

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge import failures
from chatproof.validators.judge.api import Api
from chatproof.validators.judge.endpoint import Endpoint
from chatproof.validators.judge.prompt import Prompt
from chatproof.validators.judge.rate_limit import RateLimit
from chatproof.validators.judge.ruling import Ruling, read_ruling

_RETRY_PAUSES_S = (0.5, 2.0)


class Connection:
    def __init__(self, settings: JudgeSettings, endpoint: Endpoint) -> None:
        self._api = _load_api(settings, endpoint)
        self._sdk = sys.modules[settings.provider]
        self._endpoint = endpoint
        self._timeout_ms = settings.timeout
        self._rate_limit = RateLimit()

    def ask(self, prompt: Prompt) -> Ruling:
        body = self._post_with_retries(prompt)
        try:
            answer = self._api.read(body, prompt)
        except ValidationError:
            raise failures.foreign(self._endpoint, body) from None
        return read_ruling(replace(answer, text=self._endpoint.without_key(answer.text)))

    def _post_with_retries(self, prompt: Prompt) -> str:
        # The SDKs' own retries would multiply the time-out, and Anthropic's sleeps for as long as a server asks.
        deadline, usual_pauses_s = time.monotonic() + self._timeout_ms / 1000, list(_RETRY_PAUSES_S)
        while True:
            deadline += self._rate_limit.wait()
            sent_at = time.monotonic()
            try:
                body = self._post(prompt, deadline)
            except failures.RateLimitError as refusal:
                if not self._rate_limit.pause(refusal.wait_s, sent_at):
                    raise
            except failures.OutageError as outage:
                if not (outage.may_pass and usual_pauses_s):
                    raise
                usual_pause_s = usual_pauses_s.pop(0)
                pause_s = usual_pause_s if outage.wait_s is None else outage.wait_s
                if time.monotonic() + pause_s >= deadline:
                    raise
                time.sleep(pause_s)
            else:
                self._rate_limit.note_answer()
                return body

    def _post(self, prompt: Prompt, deadline: float) -> str:
        import httpx2

        body = b""
        try:
            with self._api.post(prompt, max(deadline - time.monotonic(), 0.001)) as response:
                for piece in response.iter_bytes():
                    # The SDK's time-out starts anew with each piece, and gateways send blanks while they wait.
                    if time.monotonic() > deadline:
                        raise failures.timed_out(self._endpoint, self._timeout_ms)
                    body += piece
        except self._sdk.APIStatusError as error:
            raise failures.rejected(
                self._endpoint, error.status_code, error.response.headers, error.response.text
            ) from None
        except (self._sdk.APITimeoutError, httpx2.TimeoutException):
            raise failures.timed_out(self._endpoint, self._timeout_ms) from None
        except (self._sdk.APIConnectionError, httpx2.TransportError) as error:
            raise failures.disconnected(self._endpoint, error.__cause__ or error) from None
        return body.decode(errors="replace")


def _load_api(settings: JudgeSettings, endpoint: Endpoint) -> Api:
    try:
        if settings.provider == "anthropic":
            from chatproof.validators.judge.anthropic_api import AnthropicApi

            return AnthropicApi(settings, endpoint)
        from chatproof.validators.judge.openai_api import OpenAiApi

        return OpenAiApi(settings, endpoint)
    except ImportError as error:
        raise BrokenError(
            f"the judge needs the package {settings.provider} ({first_line(error)}); "
            'run `pip install ".[judge]"` in a clone of chatproof'
        ) from None
