"""Where the judge is, and which key may go there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import parse_qsl, urlsplit

import regex

from chatproof.errors import BrokenError
from chatproof.model.judging import JudgeSettings, api_address

_OWN_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
Omit = TypeVar("Omit")


@dataclass(frozen=True)
class Endpoint:
    """`withheld` names the headers that the SDK would fill from the environment, and must not."""

    url: str
    key: str | None = field(repr=False)
    withheld: list[str]

    @property
    def is_the_providers_own(self) -> bool:
        return self.url in _OWN_URLS.values()

    @property
    def query(self) -> dict[str, str]:
        """Only Azure's address has one, with its api-version."""
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def sdk_url(self) -> str:
        return self.url.partition("?")[0]

    @property
    def sdk_key(self) -> str:
        """Given no key, the SDKs would look for one themselves."""
        return self.key or "unset"

    def without_key(self, text: str) -> str:
        """A server may echo the key. A short one, such as "x" for a local server, counts only as a word."""
        if not self.key:
            return text
        key = regex.escape(self.key)
        return regex.sub(key if len(self.key) >= 8 else rf"(?<!\w){key}(?!\w)", "***", text)

    def headers(self, omit: Omit) -> dict[str, str | Omit]:
        """To put over the SDK's own, where `omit` removes one."""
        chosen: dict[str, str | Omit] = {"authorization": f"Bearer {self.key}" if self.key else omit}
        return dict.fromkeys(self.withheld, omit) | chosen


def url_of(settings: JudgeSettings, environment: Mapping[str, str]) -> str:
    variable = f"{settings.provider.upper()}_BASE_URL"
    try:
        return settings.base_url or api_address(environment.get(variable) or _OWN_URLS[settings.provider])
    except ValueError as error:
        raise BrokenError(f"the environment variable {variable} {error}") from None


def endpoint_of(settings: JudgeSettings, environment: Mapping[str, str]) -> Endpoint:
    """The environment's key and headers go only to the provider, or to the address that the environment names."""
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
    return Endpoint(url, key or None, withheld)
