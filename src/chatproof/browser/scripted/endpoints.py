"""Tell which of the page's traffic is for the bot's backend. Hosts are not compared, only paths."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted.encoding import as_hub_frame, method_of
from chatproof.browser.traffic.request_matching import carries, is_in_request
from chatproof.model.backends import PLACEHOLDER, Http
from chatproof.model.settings import Chat
from chatproof.wire.signalr import (
    Record,
)

# The steps to a value in a JSON body, or "?" and a name in the query.
FieldPath = tuple[str | int, ...]


@dataclass(frozen=True)
class _Address:
    """Where questions go. It may serve for other things too, as GraphQL's does: `fields` tell them apart."""

    method: str
    url: str
    fields: frozenset[FieldPath]

    @classmethod
    def of(cls, method: str, url: str, body: Any, is_the_question: Callable[[str], bool]) -> Self:
        fields = (field for field, value in _fields(url, body) if isinstance(value, str) and is_the_question(value))
        return cls(method.lower(), url, frozenset(fields))

    def fits(self, method: str, url: str, body: bytes) -> bool:
        if method.lower() != self.method or not _is_at(url, self.url):
            return False
        return not self.fields or any(field in self.fields for field, _ in _fields(url, _parsed(body)))


class Endpoints:
    """Knows the backend by the configuration, or by where a question went: the next may be asked without `chat`."""

    def __init__(self, chat: Chat) -> None:
        self._http, self._hub = chat.http, chat.signalr
        self._addresses = {_configured(chat.http, chat.http.url)} if chat.http.url else set()
        self._hub_methods = {chat.signalr.method.lower()}
        self._negotiated: set[str] = set()

    def takes_as_question(self, method: str, url: str, body: bytes, question: str) -> bool:
        may_be_the_bots = _is_at(url, self._http.url) if self._http.url else not (self._hub.url or is_tracker(url))
        if may_be_the_bots and is_in_request(question, url, body):
            self._addresses.add(_Address.of(method, url, _parsed(body), lambda value: carries(question, value)))
            return True
        return not self.is_start(method, url) and any(one.fits(method, url, body) for one in self._addresses)

    def takes_as_hub_question(self, record: Record, question: str) -> bool:
        if not (method := method_of(record)):
            return False
        if "method" not in self._hub.model_fields_set and carries(question, as_hub_frame(record)):
            self._hub_methods.add(method.lower())
        return method.lower() in self._hub_methods

    def is_start(self, method: str, url: str) -> bool:
        return any(method.lower() == call.method and _is_at(url, call.url) for call in self._http.start)

    def takes_as_negotiation(self, method: str, url: str) -> bool:
        """Tell whether this opens the bot's hub, and note that. Beside an HTTP bot, a hub is for something else."""
        parts = urlsplit(url)
        hub, _, last = parts.path.rpartition("/")
        is_any_hubs = "negotiateVersion=" in parts.query and not self._http.url
        is_ours = _is_at(hub, self._hub.url) if self._hub.url else is_any_hubs
        if is_taken := method == "POST" and last == "negotiate" and is_ours:
            self._negotiated.add(hub)
        return is_taken

    def is_hub(self, url: str) -> bool:
        return any(_is_at(url, hub) for hub in [*self._negotiated, self._hub.url] if hub is not None)


def _configured(http: Http, url: str) -> _Address:
    """Return the configured address. The default body is left out, as a wrong guess would let questions through."""
    body = http.body if "body" in http.model_fields_set else None
    return _Address.of(http.method, url, body, lambda value: "{question}" in value or "{messages}" in value)


def _fields(url: str, body: Any) -> Iterator[tuple[FieldPath, Any]]:
    for name, value in parse_qsl(urlsplit(url).query, keep_blank_values=True):
        yield ("?", name), value
    yield from _nodes(body, ())


def _nodes(value: Any, field: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    yield field, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _nodes(item, (*field, key))


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except ValueError:
        return None


def _is_at(url: str, template: str) -> bool:
    literal_parts = PLACEHOLDER.split(urlsplit(template).path.rstrip("/"))[::2]
    return bool(re.fullmatch("[^/]*".join(map(re.escape, literal_parts)), urlsplit(url).path.rstrip("/")))
