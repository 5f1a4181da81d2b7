"""Listen to a page's requests and sockets, and gather those of each turn."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Page, Request, Response, WebSocket

from chatproof.browser.blocked.refused_requests import REFUSING, RefusedRequest, RefusedRequests, is_tracker
from chatproof.browser.scripts import LONGEST_BATCH_S, STREAM_PAUSE_S, init_script
from chatproof.browser.session.playwright_internals import untraced
from chatproof.browser.traffic.exchange import Call, NetworkExchange, Route, Socket
from chatproof.browser.traffic.request_matching import DISTINCT_LENGTH, carries, is_in_request
from chatproof.wire.blocked import leads_to_sign_in
from chatproof.wire.limits import MOST_RESPONSE

# What a page's own cancelling is called in Chromium, Firefox and WebKit. Many widgets cancel after the last event.
_CANCELLED = ("net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled")
# With room for the timer that tells of a pause.
_NEXT_BATCH_S = LONGEST_BATCH_S + 2 * STREAM_PAUSE_S
_OPENING_FRAMES = 5
_MOST_LOADED = 2000
_ID_IN_PATH = re.compile(r"[^/]*[0-9][^/]*|[^/]{20,}")
_KINDS = {"document": "frame", "script": "script", "fetch": "request", "xhr": "request", "eventsource": "request"}
_HANDSHAKE_STATUS = re.compile(r": (401|403|429)$")
_BLANK_FIELD = re.compile(rb'"(\w*(message|question|prompt|input)|query|content|text|q)":\s*"\s*"', re.IGNORECASE)


class Traffic:
    """The network traffic of one page. Get it with Traffic.on(page)."""

    @classmethod
    def on(cls, page: Page) -> "Traffic":
        """Return the page's one instance: it takes its hooks only once, however many page objects it gets."""
        return cls.known_on(page) or cls(page)

    @staticmethod
    def known_on(page: Page) -> "Traffic | None":
        return cast("Traffic | None", vars(page).get("_chatproof_traffic"))

    def __init__(self, page: Page) -> None:
        self.refusals = RefusedRequests()
        self.loaded: set[str] = set()
        """The scripts, answers and first messages of sockets that the page has had, without the ids in their names."""
        self.has_page_crashed = False
        self.has_sent = False
        """Whether the page sent anything in the last turn."""
        self.is_scripted = False
        """A test stands in for the bot's backend."""
        self.asked_past_the_script: list[str] = []
        """The paths of the real sockets that got a question all the same."""
        self.last_question = ""
        self.last_exchange = NetworkExchange()
        self._question = ""
        self._exchange: NetworkExchange | None = None
        self._listening: NetworkExchange | None = None
        self._listeners: list[Callable[[Route, bytes | None, Request | None], None]] = []
        self._heard_in_turn: dict[Route, int | None] = {}
        """What the last turn had seen when it ended. A message may come between its last look and its end."""
        self._open: dict[object, Route] = {}
        """The open routes, by Playwright's request, or else by the route itself."""
        self._without_response: dict[Request, Call] = {}
        """These are kept apart from the open routes, as Playwright may tell of a request's end before its response."""
        self._routine_paths: set[str] = set()
        self._failed_sockets: dict[str, Socket] = {}
        """The sockets that never connected and have not been opened anew, by their paths."""
        untraced(lambda: self._listen_to(page))
        vars(page)["_chatproof_traffic"] = self

    def _listen_to(self, page: Page) -> None:
        page.expose_function("__chatproofTap", self._on_tap)
        page.add_init_script(init_script())
        page.on("crash", lambda _: setattr(self, "has_page_crashed", True))
        page.on("websocket", self._on_socket)
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)

    @contextmanager
    def of(self, question: str, *, is_waiting: bool = False) -> Iterator[NetworkExchange]:
        """Gather a turn's traffic. The exchange listens on until the next one, as more of the reply may come.

        A turn that waits takes over what has come since the last one ended.
        """
        self._question = self.last_question = question.strip()
        earlier = self._listening.routes if self._listening and is_waiting else []
        since = {one: start for one in earlier if (start := self._heard_in_turn.get(one, 0)) is not None}
        routes = dict.fromkeys([*since, *self._open.values(), *self._failed_sockets.values()])
        exchange = NetworkExchange(not self._question, list(routes))
        for route in exchange.routes:
            route.start_turn(self._question, since.get(route))
        self._exchange = self._listening = self.last_exchange = exchange
        try:
            yield exchange
        finally:
            self.has_sent = exchange.has_sent_anything or exchange.has_question
            self._question, self._exchange = "", None
            self._heard_in_turn = exchange.seen

    @contextmanager
    def telling(self, listener: Callable[[Route, bytes | None, Request | None], None]) -> Iterator[None]:
        """Tell the listener of each request with its body, and of each frame that a socket sends."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    # Playwright does not tell of what is answered in the server's place, so whoever answers does.

    def add_scripted_call(self, url: str) -> Call:
        call = Call(url, is_heard_whole=True)
        self._add(call, call)
        return call

    def note_scripted(self, route: Route, failure: str | None) -> None:
        """Note that a question came by this route, and that a test answers it."""
        route.is_scripted = route.carries_question = True
        if self._exchange:
            self._exchange.has_sent_anything, self._exchange.scripted_failure = True, failure

    def add_socket(self, url: str) -> Socket:
        socket = Socket(url, carries_question=carries(self._question, urlsplit(url).query))
        self._add(socket, socket)
        self._failed_sockets.pop(socket.path, None)
        self._note_loaded(url, "socket")
        return socket

    def socket_at(self, url: str) -> Socket | None:
        """Return the newest socket that is open to this address."""
        return next((one for one in reversed(self._open.values()) if isinstance(one, Socket) and one.url == url), None)

    def note_sent(self, socket: Socket, payload: str | bytes) -> None:
        self.refusals.lift(socket.url)
        self._note_loaded(socket.url, "sent")
        socket.carries_question |= carries(self._question, payload)
        for listener in self._listeners:
            listener(socket, payload.encode(errors="replace") if isinstance(payload, str) else payload, None)
        if self._exchange and len(payload) >= max(len(self._question), DISTINCT_LENGTH):
            self._exchange.has_sent_anything = True

    def note_received(self, route: Route, payload: str | bytes) -> None:
        if isinstance(route, Socket):
            route.frames += 1
            if route.frames <= _OPENING_FRAMES:
                self._note_loaded(route.url, f"frame {route.frames}")
        if self._listening:
            route.hear(payload)
            route.flows_until = time.monotonic() + STREAM_PAUSE_S

    def note_end(self, route: Route) -> None:
        route.ended_at = time.monotonic()
        self._open.pop(route, None)

    def _add(self, source: object, route: Route) -> None:
        self._open[source] = route
        if self._listening:
            route.is_new, route.question = self._exchange is not None, self.last_question
            self._listening.routes.append(route)

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in ("fetch", "xhr", "eventsource"):
            return
        self._add(request, call := Call(request.url))
        self._without_response[request] = call
        if not self._exchange:
            self._routine_paths.add(call.path)
            return
        body = request.post_data_buffer or b""
        origin = request.redirected_from
        is_redirect = origin and any(one.url == origin.url for one in self._exchange.calls)
        is_blank_question = self._exchange.is_blank and _BLANK_FIELD.search(body)
        is_in_it = is_in_request(self._question, request.url, body)
        call.carries_question = bool(is_redirect or is_blank_question or is_in_it)
        call.was_redirected = origin is not None
        call.is_routine = call.path in self._routine_paths
        self._exchange.has_sent_anything |= not call.is_routine
        for listener in self._listeners:
            listener(call, request.post_data_buffer, request)

    def _on_response(self, response: Response) -> None:
        if response.request.resource_type in _KINDS:
            self._note_loaded(response.url, "start")
        if call := self._without_response.pop(response.request, None):
            call.response = response
            if call.carries_question and (size := response.headers.get("content-length", "")).isdecimal():
                call.size = int(size) if int(size) > MOST_RESPONSE else 0
        if response.status in REFUSING or (300 <= response.status < 400 and _is_to_sign_in(response)):
            self._note_refusal(response, call)
        elif response.ok:
            self.refusals.lift(response.url)

    def _note_refusal(self, response: Response, call: Call | None) -> None:
        if kind := _KINDS.get(response.request.resource_type):
            kind = "page" if kind == "frame" and not response.frame.parent_frame else kind
            if kind == "page" and response.status not in REFUSING:
                return  # single sign-on passes through such a page and comes back
            is_of_the_turn = call is not None and (call.carries_question or (call.is_new and not call.is_routine))
            self.refusals.note(RefusedRequest(response.url, response.status, kind, response.headers, is_of_the_turn))

    def _on_end(self, request: Request) -> None:
        if request.resource_type in _KINDS:
            self._note_loaded(request.url, "end")
        if isinstance(call := self._open.pop(request, None), Call):
            call.ended_at = time.monotonic()
            call.was_cancelled = any(word in (request.failure or "") for word in _CANCELLED)
            call.failure = None if call.was_cancelled else request.failure

    def _on_socket(self, source: WebSocket) -> None:
        socket = self.add_socket(source.url)

        def on_error(message: str) -> None:
            socket.failure = message
            if socket.never_connected:
                self.note_end(socket)
                self._failed_sockets[socket.path] = socket
            if status := _HANDSHAKE_STATUS.search(message):
                self.refusals.note(RefusedRequest(source.url, int(status[1]), "socket", is_of_the_turn=socket.is_new))

        def on_sent(payload: str | bytes) -> None:
            self.note_sent(socket, payload)
            if self.is_scripted and carries(self.last_question, payload) and not is_tracker(socket.url):
                self.asked_past_the_script.append(socket.path)

        source.on("socketerror", on_error)
        source.on("framesent", on_sent)
        source.on("framereceived", lambda payload: self.note_received(socket, payload))
        source.on("close", lambda _: self.note_end(socket))

    def _on_tap(self, event: dict[str, Any]) -> None:
        """Take a batch of a streamed response from js/hooks.js, or the news that a socket broke."""
        routes = [route for route in (self._listening.routes if self._listening else []) if route.url == event["url"]]
        for socket in (route for route in routes if isinstance(route, Socket) and event["kind"] == "broken"):
            socket.is_broken = True
        calls = [route for route in reversed(routes) if isinstance(route, Call) and not route.is_scripted]
        own = [call for call in calls if call.tap == event.get("id")] or [call for call in calls if not call.tap]
        if own:
            own[0].tap, own[0].is_heard_whole = event["id"], event["kind"] == "end"
            own[0].pieces += event["pieces"]
            own[0].flows_until = time.monotonic() + _NEXT_BATCH_S * (event["kind"] == "flow")
            if event["text"] or event["kind"] == "end":
                own[0].hear(event["text"])

    def _note_loaded(self, url: str, step: str) -> None:
        if len(self.loaded) < _MOST_LOADED and not is_tracker(url):
            parts = urlsplit(url)
            self.loaded.add(f"{step} {parts.netloc}{_ID_IN_PATH.sub('', parts.path)}")


def _is_to_sign_in(redirect: Response) -> bool:
    with suppress(ValueError):
        return leads_to_sign_in(redirect.url, urljoin(redirect.url, redirect.headers.get("location", "")))
    return False
