"""Which of the page's traffic is the backend's, by the configuration. Hosts are not compared, only paths."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from chatproof.channels.browser.carrying import carries, is_in_request
from chatproof.channels.browser.denials import is_tracker
from chatproof.channels.browser.scripted.over_socket import Record, method_of, written
from chatproof.model.backends import PLACEHOLDER
from chatproof.model.json_path import value_at
from chatproof.model.settings import Chat


class Endpoints:
    def __init__(self, chat: Chat) -> None:
        self._http, self._hub = chat.http, chat.signalr
        self._negotiated: set[str] = set()

    def is_question(self, method: str, url: str, body: bytes, question: str) -> bool:
        """One address may serve for other things too, as GraphQL's does."""
        http, has_it = self._http, is_in_request(question, url, body)
        if not http.url:
            return has_it and not (self._hub.url or is_tracker(url))
        if not _is_at(url, http.url):
            return False
        return has_it or (method.lower() == http.method and self._has_a_place_for_it(url, body))

    def is_hub_question(self, record: Record, question: str) -> bool:
        if not (method := method_of(record)):
            return False
        is_named = "method" in self._hub.model_fields_set
        return method.lower() == self._hub.method.lower() or (not is_named and carries(question, written(record)))

    def is_start(self, method: str, url: str) -> bool:
        return any(method.lower() == call.method and _is_at(url, call.url) for call in self._http.start)

    def takes_as_negotiation(self, method: str, url: str) -> bool:
        """If it does, the socket that follows is a hub's."""
        parts = urlsplit(url)
        hub, _, last = parts.path.rpartition("/")
        is_ours = _is_at(hub, self._hub.url) if self._hub.url else "negotiateVersion=" in parts.query
        if is_taken := method == "POST" and last == "negotiate" and is_ours:
            self._negotiated.add(hub)
        return is_taken

    def is_hub(self, url: str) -> bool:
        return any(_is_at(url, hub) for hub in [*self._negotiated, self._hub.url] if hub is not None)

    def _has_a_place_for_it(self, url: str, body: bytes) -> bool:
        in_query = re.findall(r"[?&]([^=&]+)=\{(?:question|messages)}", self._http.url or "")
        if any(f"&{name}=" in f"&{urlsplit(url).query}" for name in in_query):
            return True
        try:
            sent = json.loads(body)
        except ValueError:
            return False
        return any(value_at(sent, steps) is not None for steps in _places_of_the_question(self._http.body, []))


def _places_of_the_question(template: Any, steps: list[str | int]) -> Iterator[list[str | int]]:
    if isinstance(template, str) and {"question", "messages"} & set(PLACEHOLDER.findall(template)):
        yield steps
    elif isinstance(template, dict | list):
        for key, item in template.items() if isinstance(template, dict) else enumerate(template):
            yield from _places_of_the_question(item, [*steps, key])


def _is_at(url: str, template: str) -> bool:
    literal_parts = PLACEHOLDER.split(urlsplit(template).path.rstrip("/"))[::2]
    return bool(re.fullmatch("[^/]*".join(map(re.escape, literal_parts)), urlsplit(url).path.rstrip("/")))
