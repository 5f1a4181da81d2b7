"""Why a request to the judge failed, and whether another one is worth sending."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from chatproof.errors import BrokenError, first_line
from chatproof.text.folding import quote
from chatproof.validators.judge.endpoint import Endpoint

_FIXES = {
    404: "check chat.judge.model and baseURL, which for openai usually ends in /v1, and on Azure in /openai/v1",
    429: "check the account's quota, or lower workers",
}


class OutageError(BrokenError):
    """A failure of the endpoint, which any other prompt would meet too. `wait_s` is the pause that it asks for."""

    def __init__(self, reason: str, *, may_pass: bool, wait_s: float | None = None) -> None:
        super().__init__(reason)
        self.may_pass = may_pass
        self.wait_s = wait_s


class RateLimitError(OutageError):
    """The endpoint works, and takes no more requests for now."""


def timed_out(endpoint: Endpoint, timeout_ms: int) -> OutageError:
    reason = f"the judge at {endpoint.url} gave no answer in {timeout_ms} ms; check it, or raise chat.judge.timeout"
    return OutageError(reason, may_pass=False)


def disconnected(endpoint: Endpoint, error: BaseException) -> OutageError:
    cause = endpoint.without_key(first_line(error)) or type(error).__name__
    reason = f"the connection to the judge at {endpoint.url} failed ({cause}); start it, or correct chat.judge.baseURL"
    return OutageError(reason, may_pass=True)


def rejected(endpoint: Endpoint, status: int, headers: Mapping[str, str], body: str) -> BrokenError:
    start = f"the judge at {endpoint.url} answered HTTP {status}"
    if status == 401:  # its message is left out, as it quotes a part of the key
        fix = "correct the key" if endpoint.key else 'it was sent no key, so set chat.judge.apiKey to "${NAME}"'
        return OutageError(f"{start}; {fix}", may_pass=False)
    start += f" {_message_of(body, endpoint)}" if body.strip() else ""
    if status in (408, 409, 429) or status >= 500:
        reason = f"{start}; {_FIXES.get(status, 'run again once it has recovered')}"
        # OpenAI answers 429 for an account without credit too.
        may_pass = headers.get("x-should-retry") != "false" and "insufficient_quota" not in body
        kind = RateLimitError if status == 429 and may_pass else OutageError
        return kind(reason, may_pass=may_pass, wait_s=_wait_s(headers))
    return BrokenError(f"{start}; {_FIXES.get(status, 'check the settings under chat.judge')}")


def foreign(endpoint: Endpoint, body: str) -> BrokenError:
    return BrokenError(
        f"the judge at {endpoint.url} answered {_message_of(body, endpoint)}, which is no model's message; "
        "check chat.judge.provider and baseURL"
    )


def _message_of(body: str, endpoint: Endpoint) -> str:
    with suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
                body = message
    return quote(endpoint.without_key(body))


def _wait_s(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
