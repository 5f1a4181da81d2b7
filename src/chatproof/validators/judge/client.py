"""Gets one ruling from the judge within the timeout, with retries and waits for rate limits, or says why it cannot."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from pydantic import ValidationError

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.endpoint import JudgeEndpoint, OutageError, RateLimitError, endpoint_of, url_of
from chatproof.validators.judge.prompt import SCHEMA, Prompt, Ruling, read_ruling
from chatproof.validators.judge.providers import AnthropicApi, OpenAiApi, Provider

_RETRY_PAUSES_S = (0.5, 2.0)
_PROVIDERS: dict[str, type[Provider]] = {"openai": OpenAiApi, "anthropic": AnthropicApi}
_FAILURES_IN_A_ROW = 3
_FIRST_PAUSE_S = 30.0
# For a 429 that names no time. Their number is also the most pauses in a row.
_RATE_LIMIT_PAUSES_S = (1, 2, 4, 8, 16, 32, 60)
_LONGEST_RATE_LIMIT_S = 200


class _Connection(NamedTuple):
    sdk: Any
    api: Provider
    endpoint: JudgeEndpoint


class JudgeClient:
    """The configured model, as threads share it: connected on first use, and left alone while it is down."""

    def __init__(self, settings: JudgeSettings) -> None:
        self.settings = settings
        self._breaker = CircuitBreaker()
        self._rate_limit = _RateLimit()
        self._lock = threading.Lock()
        self._connection: _Connection | None = None

    def fingerprint(self, prompt: Prompt) -> str:
        """Returns a digest of all that a ruling depends on."""
        chosen = self.settings.model_dump(include={"provider", "model", "temperature", "max_tokens"})
        return hashlib.sha256(ascii([url_of(self.settings, os.environ), chosen, SCHEMA, prompt]).encode()).hexdigest()

    def ask(self, prompt: Prompt) -> Ruling:
        """Returns the judge's ruling, or raises BrokenError."""
        endpoint = endpoint_of(self.settings, os.environ)
        try:
            with self._lock:
                connection = self._connection = self._connection or self._connect(endpoint)
            with self._breaker.guard():
                return self._ask(connection, prompt)
        except BrokenError:
            raise
        except Exception as error:  # such as a proxy or certificate in the environment that the SDK cannot use
            cause = f"{type(error).__name__}: {endpoint.without_key(first_line(error))}"
            raise BrokenError(f"the judge at {endpoint.url} could not be asked ({cause})") from None

    def _connect(self, endpoint: JudgeEndpoint) -> _Connection:
        provider = self.settings.provider
        try:
            sdk = import_module(provider)
            return _Connection(sdk, _PROVIDERS[provider](sdk, self.settings, endpoint), endpoint)
        except ImportError as error:
            raise BrokenError(
                f"the judge needs the package {provider} ({first_line(error)}); "
                'run `pip install ".[judge]"` in a clone of chatproof'
            ) from None

    def _ask(self, connection: _Connection, prompt: Prompt) -> Ruling:
        body = self._post_with_retries(connection, prompt)
        try:
            text, model = connection.api.read(body, prompt)
        except ValidationError:
            raise connection.endpoint.misunderstood(body) from None
        return read_ruling(connection.endpoint.without_key(text), model)

    def _post_with_retries(self, connection: _Connection, prompt: Prompt) -> str:
        # The SDKs' own retries would multiply the time-out, and Anthropic's sleeps for as long as a server asks.
        deadline, usual_pauses_s = time.monotonic() + self.settings.timeout / 1000, list(_RETRY_PAUSES_S)
        while True:
            deadline += self._rate_limit.wait()
            sent_at = time.monotonic()
            try:
                body = self._post(connection, prompt, deadline)
            except RateLimitError as refusal:
                if not self._rate_limit.pause(refusal.wait_s, sent_at):
                    raise
            except OutageError as outage:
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

    def _post(self, connection: _Connection, prompt: Prompt, deadline: float) -> str:
        import httpx2

        sdk, api, endpoint = connection
        body = b""
        try:
            with api.post(prompt, max(deadline - time.monotonic(), 0.001)) as response:
                for piece in response.iter_bytes():
                    # The SDK's time-out starts anew with each piece, and gateways send blanks while they wait.
                    if time.monotonic() > deadline:
                        raise endpoint.timed_out(self.settings.timeout)
                    body += piece
        except sdk.APIStatusError as error:
            raise endpoint.rejected(error.status_code, error.response.headers, error.response.text) from None
        except (sdk.APITimeoutError, httpx2.TimeoutException):
            raise endpoint.timed_out(self.settings.timeout) from None
        except (sdk.APIConnectionError, httpx2.TransportError) as error:
            raise endpoint.disconnected(error.__cause__ or error) from None
        return body.decode(errors="replace")


class CircuitBreaker:
    """After a few outages in a row, calls fail at once. One is let through after a pause, which doubles each time."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._failures = 0
        self._last_reason = ""
        self._last_failed_at = 0.0
        self._pause_s = _FIRST_PAUSE_S
        self._is_trying = False

    @contextmanager
    def guard(self) -> Iterator[None]:
        is_trial = self._admit()
        outage = None
        try:
            yield
        except OutageError as error:
            outage = str(error)
            raise
        finally:
            self._record(outage, is_trial)

    def _admit(self) -> bool:
        with self._lock:
            if self._failures < _FAILURES_IN_A_ROW:
                return False
            if self._is_trying or self._clock() < self._last_failed_at + self._pause_s:
                raise BrokenError(f"not asked, after {_FAILURES_IN_A_ROW} failures in a row: {self._last_reason}")
            self._is_trying = True
            return True

    def _record(self, outage: str | None, is_trial: bool) -> None:
        with self._lock:
            if is_trial:
                self._is_trying = False
                self._pause_s *= 2
            if outage:
                self._failures += 1
                self._last_reason, self._last_failed_at = outage, self._clock()
            else:
                self._failures, self._pause_s = 0, _FIRST_PAUSE_S


class _RateLimit:
    """Pauses all threads together, as quotas are mostly by the minute, and a request that is turned away counts too.

    They give up only when pause after pause brings no answer to any of them.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paused_at = self._until = float("-inf")
        self._pauses_s: list[float] = []

    def wait(self) -> float:
        """Sleeps until the pause is over, and returns how long that took."""
        started = time.monotonic()
        while (left_s := self._until - time.monotonic()) > 0:
            time.sleep(left_s)
        return time.monotonic() - started

    def pause(self, asked_s: float | None, sent_at: float) -> bool:
        """Takes note of a request that was turned away, and returns whether to send it again."""
        with self._lock:
            if sent_at < self._paused_at:  # it was already on its way when the last pause began
                return True
            if len(self._pauses_s) == len(_RATE_LIMIT_PAUSES_S):
                return False
            pause_s = asked_s or _RATE_LIMIT_PAUSES_S[len(self._pauses_s)]
            if sum(self._pauses_s) + pause_s > _LONGEST_RATE_LIMIT_S:
                return False
            self._pauses_s.append(pause_s)
            self._paused_at = time.monotonic()
            self._until = self._paused_at + pause_s
            return True

    def note_answer(self) -> None:
        with self._lock:
            self._pauses_s.clear()
