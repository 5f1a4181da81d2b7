"""Where the judge is, which key may go there, and how a failure there is told without that key."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import parse_qsl, urlsplit

import regex

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import JudgeSettings, api_address
from chatproof.text.folding import quote

_OWN_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
Omit = TypeVar("Omit")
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


@dataclass(frozen=True)
class JudgeEndpoint:
    """An address with its key. `withheld` names headers that the SDK would fill from the environment, and must not."""

    url: str
    key: str | None = field(repr=False)
    withheld: list[str]

    @property
    def is_the_providers_own(self) -> bool:
        return self.url in _OWN_URLS.values()

    @property
    def query(self) -> dict[str, str]:
        """The address's query. Only Azure's has one, with its api-version."""
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def sdk_url(self) -> str:
        return self.url.partition("?")[0]

    @property
    def sdk_key(self) -> str:
        """The key, or a dummy: given none, the SDKs would look for one themselves."""
        return self.key or "unset"

    def without_key(self, text: str) -> str:
        """Masks the key, which a server may echo. A short one, such as "x", counts only as a whole word."""
        if not self.key:
            return text
        key = regex.escape(self.key)
        return regex.sub(key if len(self.key) >= 8 else rf"(?<!\w){key}(?!\w)", "***", text)

    def headers(self, omit: Omit) -> dict[str, str | Omit]:
        """Returns the headers to put over the SDK's own, where `omit` removes one."""
        chosen: dict[str, str | Omit] = {"authorization": f"Bearer {self.key}" if self.key else omit}
        return dict.fromkeys(self.withheld, omit) | chosen

    def timed_out(self, timeout_ms: int) -> OutageError:
        reason = f"the judge at {self.url} gave no answer in {timeout_ms} ms; check it, or raise chat.judge.timeout"
        return OutageError(reason, may_pass=False)

    def disconnected(self, error: BaseException) -> OutageError:
        cause = self.without_key(first_line(error)) or type(error).__name__
        reason = f"the connection to the judge at {self.url} failed ({cause}); start it, or correct chat.judge.baseURL"
        return OutageError(reason, may_pass=True)

    def rejected(self, status: int, headers: Mapping[str, str], body: str) -> BrokenError:
        """Returns the error for an HTTP status. Its class says whether another request is worth sending."""
        start = f"the judge at {self.url} answered HTTP {status}"
        if status == 401:  # its message is left out, as it quotes a part of the key
            fix = "correct the key" if self.key else 'it was sent no key, so set chat.judge.apiKey to "${NAME}"'
            return OutageError(f"{start}; {fix}", may_pass=False)
        start += f" {self._message_of(body)}" if body.strip() else ""
        if status in (408, 409, 429) or status >= 500:
            reason = f"{start}; {_FIXES.get(status, 'run again once it has recovered')}"
            # OpenAI answers 429 for an account without credit too.
            may_pass = headers.get("x-should-retry") != "false" and "insufficient_quota" not in body
            kind = RateLimitError if status == 429 and may_pass else OutageError
            return kind(reason, may_pass=may_pass, wait_s=_wait_s(headers))
        return BrokenError(f"{start}; {_FIXES.get(status, 'check the settings under chat.judge')}")

    def misunderstood(self, body: str) -> BrokenError:
        return BrokenError(
            f"the judge at {self.url} answered {self._message_of(body)}, which is no model's message; "
            "check chat.judge.provider and baseURL"
        )

    def _message_of(self, body: str) -> str:
        with suppress(ValueError, RecursionError):
            match json.loads(body):
                case {"error": {"message": str(message)}} | {"error": str(message)} | {"message": str(message)}:
                    body = message
        return quote(self.without_key(body))


def url_of(settings: JudgeSettings, environment: Mapping[str, str]) -> str:
    """Returns the address from the settings, or else from the environment, or else the provider's own."""
    variable = f"{settings.provider.upper()}_BASE_URL"
    try:
        return settings.base_url or api_address(environment.get(variable) or _OWN_URLS[settings.provider])
    except ValueError as error:
        raise BrokenError(f"the environment variable {variable} {error}") from None


def endpoint_of(settings: JudgeSettings, environment: Mapping[str, str]) -> JudgeEndpoint:
    """Chooses the key. The environment's key and headers go only to the provider, or to an address that it names."""
    prefix, url, own_url = settings.provider.upper(), url_of(settings, environment), _OWN_URLS[settings.provider]
    is_trusted = settings.base_url in (None, own_url)
    inherited = environment.get(f"{prefix}_API_KEY", "") if is_trusted else ""
    key = (settings.api_key.get_secret_value() if settings.api_key else inherited).strip()
    if not key and url == own_url:
        raise BrokenError(f"the judge has no key; set {prefix}_API_KEY, or chat.judge.apiKey")
    if not (key.isascii() and key.isprintable()):  # the HTTP client's own complaint would quote it
        place = "chat.judge.apiKey" if settings.api_key else f"{prefix}_API_KEY"
        raise BrokenError(f"{place} holds a line break or a character that no key has; copy the key again")
    withheld = []
    if not is_trusted:
        lines = environment.get(f"{prefix}_CUSTOM_HEADERS", "").split("\n")
        names = [line.partition(":")[0].strip().lower() for line in lines if ":" in line]
        withheld = ["openai-organization", "openai-project", *names]
    return JudgeEndpoint(url, key or None, withheld)


def _wait_s(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
