"""Gets one answer from the model within the timeout, with retries and waits for rate limits, or says why it cannot."""

import os
import threading
import time
from importlib import import_module

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import ModelSettings
from chatproof.validators.judge.messages import JUDGE, AnswerFormat, Prompt, Role, T
from chatproof.validators.judge.providers import (
    AnthropicApi,
    OpenAiApi,
    OutageError,
    Provider,
    RateLimitError,
    endpoint_of,
)

_RETRY_PAUSES_S = (0.5, 2.0)
_PROVIDERS: dict[str, type[Provider]] = {"openai": OpenAiApi, "anthropic": AnthropicApi}
_FAILURES_IN_A_ROW = 3
_FIRST_PAUSE_S = 30.0
# For a 429 that names no time. Their number is also the most pauses in a row.
_RATE_LIMIT_PAUSES_S = (1, 2, 4, 8, 16, 32, 60)
_LONGEST_RATE_LIMIT_S = 200


class JudgeClient:
    """The configured model, as threads share it: connected on first use, and left alone while it is down."""

    def __init__(self, settings: ModelSettings, role: Role = JUDGE) -> None:
        self._settings, self._role = settings, role
        self._breaker, self._rate_limit, self._lock = CircuitBreaker(), _RateLimit(), threading.Lock()
        self._provider: Provider | None = None

    def ask(self, prompt: Prompt, form: AnswerFormat[T]) -> T:
        """Returns the model's answer. Raises BrokenError, which is an AnswerError if only this prompt is concerned."""
        settings, role = self._settings, self._role
        name, endpoint, outage = settings.provider, endpoint_of(settings, os.environ, role), None
        self._breaker.admit()
        try:
            with self._lock:
                self._provider = self._provider or _PROVIDERS[name](import_module(name), settings, endpoint, role)
            return self._ask_with_retries(self._provider, prompt, form)
        except BrokenError as error:
            outage = str(error) if isinstance(error, OutageError) else None
            raise
        except ImportError as error:
            fix = 'run `pip install ".[judge]"` in a clone of chatproof'
            raise BrokenError(f"{role.name} needs the package {name} ({first_line(error)}); {fix}") from None
        except Exception as error:  # such as a proxy or certificate in the environment that the SDK cannot use
            cause = f"{type(error).__name__}: {endpoint.without_key(first_line(error))}"
            raise BrokenError(f"{role.name} at {endpoint.url} could not be asked ({cause})") from None
        finally:
            self._breaker.record(outage)

    def _ask_with_retries(self, provider: Provider, prompt: Prompt, form: AnswerFormat[T]) -> T:
        deadline, usual_pauses_s = time.monotonic() + self._settings.timeout / 1000, list(_RETRY_PAUSES_S)
        while True:
            deadline += self._rate_limit.wait()
            sent_at = time.monotonic()
            try:
                answer = provider.ask(prompt, form, deadline)
            except RateLimitError as refusal:
                if not self._rate_limit.pause(refusal.wait_s, sent_at):
                    raise
            except OutageError as outage:
                if not (outage.may_pass and usual_pauses_s):
                    raise
                usual_pause_s = usual_pauses_s.pop(0)
                if time.monotonic() + (pause_s := outage.wait_s or usual_pause_s) >= deadline:
                    raise
                time.sleep(pause_s)
            except BrokenError:  # an answer that is of no use still shows that the rate limit is over
                self._rate_limit.note_answer()
                raise
            else:
                self._rate_limit.note_answer()
                return answer


class CircuitBreaker:
    """After a few outages in a row, calls fail at once. One is let through after a pause, which doubles each time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._outages: list[str] = []
        self._pause_s, self._until = _FIRST_PAUSE_S, 0.0

    def admit(self) -> None:
        """Raises BrokenError if no call is to be made now."""
        with self._lock:
            if len(self._outages) < _FAILURES_IN_A_ROW:
                return
            if time.monotonic() < self._until:
                raise BrokenError(f"not asked, after {_FAILURES_IN_A_ROW} failures in a row: {self._outages[-1]}")
            self._pause_s *= 2
            self._until = time.monotonic() + self._pause_s

    def record(self, outage: str | None) -> None:
        """Takes note of how a call ended: with this outage, or with none."""
        with self._lock:
            if outage:
                self._outages.append(outage)
                self._until = time.monotonic() + self._pause_s
            else:
                self._outages, self._pause_s = [], _FIRST_PAUSE_S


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

    def pause(self, asked_s: float, sent_at: float) -> bool:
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
