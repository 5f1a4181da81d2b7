"""The requests and sockets that carry a question, and the other ways by which its reply could come."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote_plus, urlsplit

from playwright.sync_api import Error, Page, Request, Response, WebSocket

# What a page's own cancelling is called in Chromium, Firefox and WebKit. Many widgets cancel after the last event.
_CANCELLED = ("net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled")
_DISTINCT_LENGTH = 12
_STREAM = re.compile("event-stream|ndjson|jsonl")
_BLANK_FIELD = re.compile(rb'"(\w*(message|question|prompt|input)|query|content|text|q)":\s*"\s*"', re.IGNORECASE)


@dataclass
class Call:
    """One request. Its address is kept without the query, which may hold a token."""

    path: str
    response: Response | None = None
    failure: str | None = None
    ended_at: float | None = None
    was_cancelled: bool = False

    @property
    def status(self) -> int | None:
        return self.response.status if self.response else None

    @property
    def is_healthy(self) -> bool:
        return self.failure is None and (self.status or 0) < 400

    @property
    def is_stream(self) -> bool:
        return bool(self.response and _STREAM.search(self.response.headers.get("content-type", "")))

    def holds(self, text: str) -> bool:
        """Whether the finished response has most words of the text, and so is more than a receipt."""
        words = re.findall(r"\w{3,}", text) or text.split()
        return bool(words and self.ended_at) and sum(word in self._body for word in words) > len(words) / 2

    def is_shorter_than(self, text: str) -> bool:
        return bool(self.ended_at) and not self.was_cancelled and len(self._body) < len(text) / 2

    @cached_property
    def _body(self) -> str:
        if not self.response or self.was_cancelled or self.failure:
            return ""
        try:
            body = self.response.body().decode(errors="replace")
        except Error:  # the browser no longer has it
            return ""
        return re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), body)


@dataclass
class Exchange:
    """The traffic of one turn."""

    is_blank: bool = False
    requests: dict[Request, Call] = field(default_factory=dict)
    later_requests: dict[Request, Call] = field(default_factory=dict)
    sockets: list[WebSocket] = field(default_factory=list)
    has_lost_socket: bool = False
    has_other_traffic: bool = False

    @property
    def calls(self) -> list[Call]:
        """Those with the question. A blank one is in many a harmless request, so it counts only where it is refused."""
        return [call for call in _latest(self.requests) if not self.is_blank or (call.status or 0) >= 400]

    @property
    def streams(self) -> list[Call]:
        """Those opened after the question, over which its reply may come."""
        return [call for call in _latest(self.later_requests) if call.is_stream]

    def cannot_have_brought(self, text: str) -> bool:
        """The responses are too short for it, and the page had no other way to get it."""
        calls = self.calls
        return bool(calls) and not self.has_other_traffic and all(call.is_shorter_than(text) for call in calls)

    def call_of(self, request: Request) -> Call | None:
        return self.requests.get(request) or self.later_requests.get(request)


def _latest(requests: dict[Request, Call]) -> list[Call]:
    """The last call to each address, as a widget may retry."""
    return list({call.path: call for call in requests.values()}.values())


class Traffic:
    def __init__(self, page: Page) -> None:
        self._question = ""
        self._exchange = Exchange()
        self._sockets: list[WebSocket] = []
        self._sockets_before: list[WebSocket] = []
        self._open_requests: set[Request] = set()
        page.on("websocket", self._on_socket)
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)

    @contextmanager
    def of(self, question: str) -> Iterator[Exchange]:
        self._question, self._exchange = question.strip(), Exchange(is_blank=not question.strip())
        self._sockets_before = [socket for socket in self._sockets if not socket.is_closed()]
        self._exchange.has_other_traffic = bool(self._open_requests or self._sockets_before)
        try:
            yield self._exchange
        finally:
            self._question, self._exchange = "", Exchange()

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in ("fetch", "xhr", "eventsource"):
            return
        self._open_requests.add(request)
        address = urlsplit(request.url)
        is_redirect = request.redirected_from in self._exchange.requests
        body = request.post_data_buffer or b""
        is_blank_question = self._exchange.is_blank and _BLANK_FIELD.search(body)
        if is_redirect or is_blank_question or self._carries(body) or self._carries(address.query):
            self._exchange.requests[request] = Call(address.path)
            return
        self._exchange.has_other_traffic = True
        if self._exchange.calls:
            self._exchange.later_requests[request] = Call(address.path)

    def _on_response(self, response: Response) -> None:
        if call := self._exchange.call_of(response.request):
            call.response = response

    def _on_end(self, request: Request) -> None:
        self._open_requests.discard(request)
        if call := self._exchange.call_of(request):
            call.ended_at = time.monotonic()
            call.was_cancelled = any(word in (request.failure or "") for word in _CANCELLED)
            call.failure = None if call.was_cancelled else request.failure

    def _on_socket(self, socket: WebSocket) -> None:
        def on_sent(payload: str | bytes) -> None:
            if self._carries(payload):
                self._exchange.sockets.append(socket)

        def on_close(_: WebSocket) -> None:
            # A socket that was opened for this one question ends with its reply.
            if socket in self._exchange.sockets and socket in self._sockets_before:
                self._exchange.has_lost_socket = True

        self._exchange.has_other_traffic = True
        self._sockets.append(socket)
        socket.on("framesent", on_sent)
        socket.on("close", on_close)

    def _carries(self, payload: str | bytes) -> bool:
        if not (question := self._question):
            return False
        text = payload.decode(errors="replace") if isinstance(payload, bytes) else payload
        spellings = [question[:80], *(json.dumps(question[:80], ensure_ascii=only)[1:-1] for only in (False, True))]
        if len(question) < _DISTINCT_LENGTH:  # "hi" is in half of all requests: it must be a whole value
            spellings = [ends[0] + one + ends[1] for one in spellings for ends in ['""', "=&", "\n\r"]]
        return text == question or any(one in body for one in spellings for body in (text, f"{unquote_plus(text)}&"))
