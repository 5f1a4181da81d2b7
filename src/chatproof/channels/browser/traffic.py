"""The requests and sockets that carry a question, and all else by which its reply could come."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Error, Page, Request, Response, WebSocket

from chatproof.channels.browser.carrying import DISTINCT_LENGTH, carries, is_in_request, text_of_body
from chatproof.channels.browser.denials import DENYING, Denial, Denials, is_tracker
from chatproof.channels.browser.limits import MOST_RESPONSE
from chatproof.channels.browser.payloads import Payload, decode
from chatproof.channels.browser.scripts import init_script
from chatproof.channels.browser.walls import is_sign_in_address

# What a page's own cancelling is called in Chromium, Firefox and WebKit. Many widgets cancel after the last event.
_CANCELLED = ("net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled")
# Both as in in_page/hooks.js; the second with room for the timer that tells of a pause.
_PAUSE_S, _LONGEST_BATCH_S = 0.1, 1.2
_OPENING_FRAMES = 5
_MOST_LOADED = 2000
_ID_IN_PATH = re.compile(r"[^/]*[0-9][^/]*|[^/]{20,}")
_LARGEST_BODY = 2_000_000
_STREAM = re.compile("event-stream|ndjson|jsonl")
_NOT_TEXT = re.compile("image/|font/|audio/|video/|javascript|css|wasm")
_KINDS = {"document": "frame", "script": "script", "fetch": "request", "xhr": "request", "eventsource": "request"}
_HANDSHAKE_STATUS = re.compile(r": (401|403|429)$")
_BLANK_FIELD = re.compile(rb'"(\w*(message|question|prompt|input)|query|content|text|q)":\s*"\s*"', re.IGNORECASE)


@dataclass(eq=False)
class Route:
    """A request or a socket. Its address is shown without the query, which may hold a token."""

    url: str
    question: str = ""
    carries_question: bool = False
    is_new: bool = False
    is_scripted: bool = False
    """A test has answered on it in the server's place, and the browser knows nothing of that."""
    ended_at: float | None = None
    heard: list[str | bytes] = field(default_factory=list)
    size: int = 0
    flows_until: float = 0
    """Until then, more is taken to be on its way."""
    _decoded: tuple[object, Payload] | None = None

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    def payload(self) -> Payload:
        if not self._decoded or self._decoded[0] != self.version:
            version, chunks = self.version, self._chunks()
            payload = decode([] if self.is_too_large else chunks, self.question)
            payload.is_opaque |= self.is_too_large
            self._decoded = version, payload
        return self._decoded[1]

    @property
    def version(self) -> object:
        return len(self.heard), self.is_too_large, self.ended_at

    @property
    def is_too_large(self) -> bool:
        return self.size > MOST_RESPONSE

    def hear(self, chunk: str | bytes) -> None:
        self.size += len(chunk)
        if self.is_too_large:
            self.heard.clear()
        else:
            self.heard.append(chunk)

    def start_turn(self, question: str) -> None:
        self.question, self.size = question, 0
        self.carries_question, self.is_new, self.heard, self._decoded = False, False, [], None

    def _chunks(self) -> list[str | bytes]:
        return list(self.heard)


@dataclass(eq=False)
class Socket(Route):
    is_broken: bool = False
    frames: int = 0


@dataclass(frozen=True)
class ScriptedResponse:
    status: int
    headers: dict[str, str]


@dataclass(eq=False)
class Call(Route):
    response: Response | ScriptedResponse | None = None
    failure: str | None = None
    was_cancelled: bool = False
    is_routine: bool = False
    was_redirected: bool = False
    tap: str | None = None
    is_heard_whole: bool = False
    pieces: int = 0

    def start_turn(self, question: str) -> None:
        super().start_turn(question)
        self.pieces = 0

    @property
    def status(self) -> int | None:
        return self.response.status if self.response else None

    @property
    def is_healthy(self) -> bool:
        return self.failure is None and (self.status or 0) < 400

    @property
    def is_stream(self) -> bool:
        is_typed = self.response and _STREAM.search(self.response.headers.get("content-type", ""))
        return bool(is_typed) or self.pieces > 2

    @property
    def is_html(self) -> bool:
        return self.response is not None and "html" in self.response.headers.get("content-type", "")

    @property
    def text(self) -> str:
        return self.payload().strands[-1].text

    @property
    def version(self) -> object:
        return super().version, self.status

    def _chunks(self) -> list[str | bytes]:
        heard = _joined(self.heard)
        is_complete = (
            self.ended_at and self.response and not (self.was_cancelled or self.failure or self.is_heard_whole)
        )
        return [(self._body or heard) if is_complete and (self.is_new or not heard) else heard]

    @cached_property
    def _body(self) -> str:
        headers = self.response.headers if self.response else {}
        size = headers.get("content-length", "")
        if not isinstance(self.response, Response) or _NOT_TEXT.search(headers.get("content-type", "")):
            return ""
        largest = MOST_RESPONSE if self.carries_question else _LARGEST_BODY
        if self.is_too_large or (size.isdecimal() and int(size) > largest):
            return ""
        try:
            content = self.response.body()
        except Error:  # the browser no longer has it, or it was too large to keep
            with suppress(Error):
                self.size = max(self.size, self.response.request.sizes()["responseBodySize"])
            return ""
        self.size = max(self.size, len(content))
        return "" if len(content) > largest else text_of_body(content)


@dataclass
class Exchange:
    """The traffic of one turn, with what was open when it began."""

    is_blank: bool = False
    routes: list[Route] = field(default_factory=list)
    has_sent_anything: bool = False
    scripted_failure: str | None = None
    """The test had the latest question fail, like this."""
    reply_route: Route | None = None
    """The one that brought the text on the screen."""

    @property
    def calls(self) -> list[Call]:
        """Those with the question. A blank one is in many a harmless request, so it counts only where it is refused."""
        asking = latest([call for call in self._requests if call.carries_question])
        return [call for call in asking if not self.is_blank or (call.status or 0) >= 400]

    @property
    def later_calls(self) -> list[Call]:
        return [call for call in self._requests if call.is_new and not (call.carries_question or call.is_routine)]

    @property
    def streams(self) -> list[Call]:
        """Those opened after the question, over which its reply may come."""
        return latest([call for call in self.later_calls if call.is_stream]) if self.calls else []

    @property
    def sockets(self) -> list[Socket]:
        return [route for route in self.routes if isinstance(route, Socket) and route.carries_question]

    @property
    def own_calls(self) -> list[Call]:
        """The requests that the question started, as against the page's other traffic."""
        return [*self.calls, *self.streams]

    @property
    def own_routes(self) -> list[Route]:
        return [*self.own_calls, *self.sockets]

    @property
    def has_question(self) -> bool:
        return bool(self.calls or self.sockets)

    @property
    def is_scripted(self) -> bool:
        return any(route.is_scripted and route.carries_question for route in self.routes)

    @property
    def version(self) -> object:
        return [route.version for route in self.routes]

    @property
    def _requests(self) -> list[Call]:
        return [route for route in self.routes if isinstance(route, Call)]


def latest(calls: list[Call]) -> list[Call]:
    """The last call to each address, as a widget may retry."""
    return list({call.path: call for call in calls}.values())


def _joined(chunks: list[str | bytes]) -> str:
    """A character may lie across two chunks of bytes."""
    if all(isinstance(chunk, str) for chunk in chunks):
        return "".join(map(str, chunks))
    parts = (chunk.encode(errors="replace") if isinstance(chunk, str) else chunk for chunk in chunks)
    return b"".join(parts).decode(errors="replace")


def _leads_to_sign_in(redirect: Response) -> bool:
    with suppress(ValueError):
        target = urljoin(redirect.url, redirect.headers.get("location", ""))
        return is_sign_in_address(target) and not is_sign_in_address(redirect.url)
    return False


class Traffic:
    @classmethod
    def on(cls, page: Page) -> "Traffic":
        """A page takes its hooks only once, however many page objects it gets."""
        if "_chatproof_traffic" not in vars(page):
            vars(page)["_chatproof_traffic"] = cls(page)
        return cast(Traffic, vars(page)["_chatproof_traffic"])

    @staticmethod
    def known_on(page: Page) -> "Traffic | None":
        return cast("Traffic | None", vars(page).get("_chatproof_traffic"))

    def __init__(self, page: Page) -> None:
        self.denials = Denials()
        self.loaded: set[str] = set()
        """The scripts, answers and first messages of sockets that the page has had, without the ids in their names."""
        self.has_page_crashed = False
        self.has_sent = False
        """In the last turn."""
        self.is_scripted = False
        """A test stands in for the bot's backend."""
        self.asked_past_the_script: list[str] = []
        """The paths of the real sockets that got a question all the same."""
        self.last_question = ""
        self.last_exchange = Exchange()
        self._question = ""
        self._exchange: Exchange | None = None
        self._open: dict[object, Route] = {}
        """By Playwright's request, or else by the route itself."""
        self._without_response: dict[Request, Call] = {}
        """Apart from the open ones, as Playwright may tell of a request's end before its response."""
        self._routine_paths: set[str] = set()
        page.expose_function("__chatproofTap", self._on_tap)
        page.add_init_script(init_script())
        page.on("crash", lambda _: setattr(self, "has_page_crashed", True))
        page.on("websocket", self._on_socket)
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)

    @contextmanager
    def of(self, question: str) -> Iterator[Exchange]:
        for route in self._open.values():
            route.start_turn(question.strip())
        self._question = self.last_question = question.strip()
        exchange = Exchange(is_blank=not self._question, routes=list(self._open.values()))
        self._exchange = self.last_exchange = exchange
        try:
            yield exchange
        finally:
            self.has_sent = exchange.has_sent_anything or exchange.has_question
            self._question, self._exchange = "", None

    # Playwright does not tell of what is answered in the server's place, so whoever answers does.

    def add_scripted_call(self, url: str) -> Call:
        call = Call(url, is_heard_whole=True)
        self._add(call, call)
        return call

    def note_scripted(self, route: Route, failure: str | None) -> None:
        """A question came by this route, and a test answers it."""
        route.is_scripted = route.carries_question = True
        if self._exchange:
            self._exchange.has_sent_anything, self._exchange.scripted_failure = True, failure

    def add_socket(self, url: str) -> Socket:
        socket = Socket(url, carries_question=carries(self._question, urlsplit(url).query))
        self._add(socket, socket)
        self._note_loaded(url, "socket")
        return socket

    def socket_at(self, url: str) -> Socket | None:
        """The newest that is open."""
        return next((one for one in reversed(self._open.values()) if isinstance(one, Socket) and one.url == url), None)

    def note_sent(self, socket: Socket, payload: str | bytes) -> None:
        self.denials.lift(socket.url)
        self._note_loaded(socket.url, "sent")
        socket.carries_question |= carries(self._question, payload)
        if self._exchange and len(payload) >= max(len(self._question), DISTINCT_LENGTH):
            self._exchange.has_sent_anything = True

    def note_received(self, route: Route, payload: str | bytes) -> None:
        if isinstance(route, Socket):
            route.frames += 1
            if route.frames <= _OPENING_FRAMES:
                self._note_loaded(route.url, f"frame {route.frames}")
        if self._exchange:
            route.hear(payload)
            route.flows_until = time.monotonic() + _PAUSE_S

    def note_end(self, route: Route) -> None:
        route.ended_at = time.monotonic()
        self._open.pop(route, None)

    def _add(self, source: object, route: Route) -> None:
        self._open[source] = route
        if self._exchange:
            route.is_new, route.question = True, self._question
            self._exchange.routes.append(route)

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

    def _on_response(self, response: Response) -> None:
        if response.request.resource_type in _KINDS:
            self._note_loaded(response.url, "start")
        if call := self._without_response.pop(response.request, None):
            call.response = response
            if call.carries_question and (size := response.headers.get("content-length", "")).isdecimal():
                call.size = int(size) if int(size) > MOST_RESPONSE else 0
        if response.status in DENYING or (300 <= response.status < 400 and _leads_to_sign_in(response)):
            self._note_denial(response, call)
        elif response.ok:
            self.denials.lift(response.url)

    def _note_denial(self, response: Response, route: Route | None) -> None:
        if kind := _KINDS.get(response.request.resource_type):
            kind = "page" if kind == "frame" and not response.frame.parent_frame else kind
            if kind == "page" and response.status not in DENYING:
                return  # single sign-on passes through such a page and comes back
            is_of_the_turn = isinstance(route, Call) and (
                route.carries_question or (route.is_new and not route.is_routine)
            )
            self.denials.note(Denial(response.url, response.status, kind, response.headers, is_of_the_turn))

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
            if status := _HANDSHAKE_STATUS.search(message):
                self.denials.note(Denial(source.url, int(status[1]), "socket", is_of_the_turn=socket.is_new))

        def on_sent(payload: str | bytes) -> None:
            self.note_sent(socket, payload)
            if self.is_scripted and carries(self.last_question, payload) and not is_tracker(socket.url):
                self.asked_past_the_script.append(socket.path)

        source.on("socketerror", on_error)
        source.on("framesent", on_sent)
        source.on("framereceived", lambda payload: self.note_received(socket, payload))
        source.on("close", lambda _: self.note_end(socket))

    def _on_tap(self, event: dict[str, Any]) -> None:
        """From in_page/hooks.js."""
        routes = [route for route in (self._exchange.routes if self._exchange else []) if route.url == event["url"]]
        for socket in (route for route in routes if isinstance(route, Socket) and event["kind"] == "broken"):
            socket.is_broken = True
        calls = [route for route in reversed(routes) if isinstance(route, Call) and not route.is_scripted]
        own = [call for call in calls if call.tap == event.get("id")] or [call for call in calls if not call.tap]
        if own:
            own[0].tap, own[0].is_heard_whole = event["id"], event["kind"] == "end"
            own[0].pieces += event["pieces"]
            own[0].flows_until = time.monotonic() + _LONGEST_BATCH_S * (event["kind"] == "flow")
            if event["text"] or event["kind"] == "end":
                own[0].hear(event["text"])

    def _note_loaded(self, url: str, step: str) -> None:
        if len(self.loaded) < _MOST_LOADED and not is_tracker(url):
            parts = urlsplit(url)
            self.loaded.add(f"{step} {parts.netloc}{_ID_IN_PATH.sub('', parts.path)}")
