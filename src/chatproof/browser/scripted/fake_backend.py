"""A fake backend, which tells the page's questions from its other traffic and answers them from the test's script.

Playwright's routes can neither stream a response nor break one off, so the scripts beside this file take the place of
fetch, XMLHttpRequest, EventSource and WebSocket, and ask here what to do.
"""

import json
import re
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Error, Page
from playwright.sync_api import Route as PlaywrightRoute

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted import encoding
from chatproof.browser.scripted.encoding import Close, Playback, as_hub_frame, method_of
from chatproof.browser.scripted.script import Chunk, FailureAnswer, ScriptedAnswer, TextAnswer
from chatproof.browser.scripts import read_scripts
from chatproof.browser.traffic.exchange import Call, Route, ScriptedResponse, Socket
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import carries, is_in_request
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.backends import PLACEHOLDER
from chatproof.model.settings import Chat
from chatproof.wire.signalr import Record

_Message = dict[str, Any]
# The steps to a value in a JSON body, or "?" and a name in the query.
_FieldPath = tuple[str | int, ...]

_QUESTION = re.compile(r"\{(question|messages)\}")
_NO_ANSWER = FailureAnswer(503, "")
_NEGOTIATION = {
    "negotiateVersion": 1,
    "connectionId": "scripted",
    "connectionToken": "scripted",
    "availableTransports": [{"transport": "WebSockets", "transferFormats": ["Text", "Binary"]}],
}
_SCRIPTS = [f"scripted/{name}.js" for name in ("bridge", "requests", "streams")]


class FakeBackend:
    """Plays the script, and keeps account of what did not go by it. Make it before the page is loaded."""

    def __init__(self, page: Page, chat: Chat) -> None:
        self.script: deque[ScriptedAnswer] = deque()
        self.questions = 0
        self.unanswered: list[str] = []
        """Where the questions went for which the script had run out."""
        self.held_back: list[str] = []
        """The addresses of other requests that held a question."""
        self.last_shape: str | None = None
        """How the last answer began, if it was a whole text, whose shape was chosen here."""
        self.mishaps: list[str] = []
        self._chat = chat
        self._endpoints = Endpoints(chat)
        self._connections: list[_Connection] = []
        self._traffic = Traffic.on(page)
        self._traffic.is_scripted = True
        page.context.expose_function("__chatproofBackend", self._on_message)
        page.context.add_init_script(f"(() => {{\n{read_scripts(*_SCRIPTS)}\n}})();")
        page.context.route("**/*", self._on_route)

    @property
    def leaks(self) -> list[str]:
        """The paths of the real sockets that got a question."""
        return self._traffic.asked_past_the_script

    @property
    def other_source(self) -> str | None:
        """The path from which the last reply on the screen came, if that was not the script."""
        route = self._traffic.last_exchange.reply_route
        return route.path if route and not route.is_scripted else None

    def _on_message(self, text: str) -> str:
        """Answer a message from bridge.js, which has the types."""
        message = json.loads(text)
        handlers: dict[str, Callable[[_Message], object]] = {
            "request": self._on_request,
            "connect": self._on_connect,
            "frame": self._on_frame,
            "next": lambda _: self._connections[message["connection"]].next_step(),
            "hang up": lambda _: self._connections[message["connection"]].hang_up(),
        }
        return json.dumps(handlers[message["kind"]](message))

    def _on_request(self, message: _Message) -> _Message | None:
        url, body = message["url"], b64decode(message["bytes"])
        if not self._endpoints.takes_as_question(message["method"], url, body, self._traffic.last_question):
            return None
        call, sent = self._traffic.add_scripted_call(url), body.decode(errors="replace") or url
        encode = partial(encoding.http_response, wire=self._chat.http, accepted=message["accept"], sent=sent)
        playback = self._answer(call, call.path, encode)
        status, content_type = playback.status, playback.content_type
        call.response = ScriptedResponse(status, {"content-type": content_type})
        return {"connection": self._open(call, playback), "status": status, "contentType": content_type}

    def _on_connect(self, message: _Message) -> _Message:
        url = message["url"]
        socket, playback = self._traffic.add_socket(url), Playback()
        if is_asked := carries(self._traffic.last_question, urlsplit(url).query) and not is_tracker(url):
            playback = self._plain_answer(socket, url)
        return {"connection": self._open(socket, playback), "isOwn": is_asked or self._endpoints.is_hub(url)}

    def _on_frame(self, message: _Message) -> str | bool:
        """Take a socket's frame, and return what the real server may have of it: all, nothing, or these records."""
        connection = self._connections[message["connection"]]
        socket, question, hub = connection.route, self._traffic.last_question, self._chat.signalr
        frame: Chunk = message["text"] if "text" in message else b64decode(message["bytes"])
        if not (records := encoding.hub_records(frame)):
            if (has_it := carries(question, frame)) and not is_tracker(socket.url):
                connection.add(self._plain_answer(socket, frame))
            return not has_it
        passed_on = ""
        for record in records:
            if self._endpoints.takes_as_hub_question(record, question):
                place = f"{method_of(record)} at {socket.path}"
                connection.add(self._answer(socket, place, partial(encoding.hub_frames, call=record, hub=hub)))
            elif message["isAlone"] or carries(question, as_hub_frame(record)):
                connection.add(encoding.routine_frames(record, hub))
            else:
                passed_on += as_hub_frame(record)
        return passed_on or False

    def _on_route(self, route: PlaywrightRoute) -> None:
        """Handle what the scripts let through, or cannot see: a worker's requests, a beacon, a form."""
        request, question = route.request, self._traffic.last_question
        method, url, body = request.method, request.url, request.post_data_buffer or b""
        with suppress(Error):  # its page has gone
            if self._endpoints.takes_as_question(method, url, body, question):
                self.mishaps.append(
                    f"a question went to {urlsplit(url).path} from a worker, a form or a blocking request, where it "
                    "can be held back but not answered"
                )
                route.abort("aborted")
            elif is_in_request(question, url, body):
                self.held_back.append(url)
                route.abort("aborted")
            elif self._endpoints.takes_as_negotiation(method, url):
                route.fulfill(json=_NEGOTIATION)
            elif self._endpoints.is_start(method, url):
                route.fulfill(json=encoding.start_result(self._chat.http) or {})
            else:
                route.fallback()

    def _plain_answer(self, socket: Route, sent: Chunk) -> Playback:
        return self._answer(socket, socket.path, lambda one: encoding.plain_frames(one, sent, socket.path))

    def _answer(self, route: Route, place: str, play: Callable[[ScriptedAnswer], Playback]) -> Playback:
        self.questions += 1
        self.unanswered += [place] * (not self.script)
        answer = self.script.popleft() if self.script else _NO_ANSWER
        try:
            playback = play(answer)
        except Exception as error:  # raised here, it would end in the page
            self.mishaps.append(str(error) if isinstance(error, BrokenError) else describe_crash(error))
            playback = play(answer := _NO_ANSWER)
        is_whole_text = isinstance(answer, TextAnswer) and not answer.is_dropped
        self.last_shape, failure = "".join(map(str, playback.chunks[:2])) if is_whole_text else None, None
        if isinstance(answer, FailureAnswer):
            how = f"got HTTP {answer.status}" if isinstance(route, Call) else "failed"
            failure = f"the chat request to {place} {how}"
        self._traffic.note_scripted(route, failure)
        return playback

    def _open(self, route: Route, playback: Playback) -> int:
        self._connections.append(_Connection(self._traffic, route, deque(playback.chunks), playback.close))
        return len(self._connections) - 1


@dataclass
class _Connection:
    """A request or a socket that is being served. It tells the reader what it hands out, as Playwright sees none."""

    _traffic: Traffic
    route: Route
    _due: deque[Chunk]
    _close: Close | None

    def add(self, playback: Playback) -> None:
        if not self._close:
            self._due += playback.chunks
            self._close = playback.close

    def next_step(self) -> dict[str, Any] | None:
        """Return a Step of bridge.js, or None while nothing is due."""
        if self.route.ended_at:
            return None
        if self._due:
            self._traffic.note_received(self.route, chunk := self._due.popleft())
            step = {"text": chunk} if isinstance(chunk, str) else {"bytes": b64encode(chunk).decode()}
            return step | {"precedesADrop": not self._due and self._close == "dropped"}
        if not self._close:
            return None
        if isinstance(self.route, Socket):
            self.route.is_broken = self._close != "whole"
        elif isinstance(self.route, Call) and self._close == "dropped":
            self.route.failure = "the connection was dropped"
        self._traffic.note_end(self.route)
        return {"close": self._close}

    def hang_up(self) -> None:
        """End it, as the page or the real server of a socket has closed it."""
        if not self.route.ended_at:
            if isinstance(self.route, Call):
                self.route.was_cancelled = True
            self._traffic.note_end(self.route)


@dataclass(frozen=True)
class _Address:
    """Where questions go. It may serve for other things too, as GraphQL's does: `fields` tell them apart."""

    method: str
    url: str
    fields: frozenset[_FieldPath]

    @classmethod
    def of(cls, method: str, url: str, body: Any, is_the_question: Callable[[str], object]) -> Self:
        fields = (field for field, value in _fields(url, body) if isinstance(value, str) and is_the_question(value))
        return cls(method.lower(), url, frozenset(fields))

    def fits(self, method: str, url: str, body: bytes) -> bool:
        if method.lower() != self.method or not _is_at(url, self.url):
            return False
        return not self.fields or any(field in self.fields for field, _ in _fields(url, _parsed(body)))


class Endpoints:
    """Tells which traffic is for the bot's backend. Hosts are not compared, only paths.

    It knows the backend by the configuration, or by where a question went, as the next may be asked without `chat`.
    """

    def __init__(self, chat: Chat) -> None:
        self._http, self._hub = chat.http, chat.signalr
        # The default body is left out, as a wrong guess would let questions through.
        url, body = chat.http.url, chat.http.body if "body" in chat.http.model_fields_set else None
        self._addresses = {_Address.of(chat.http.method, url, body, _QUESTION.search)} if url else set()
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


def _fields(url: str, body: Any) -> Iterator[tuple[_FieldPath, Any]]:
    for name, value in parse_qsl(urlsplit(url).query, keep_blank_values=True):
        yield ("?", name), value
    yield from _nodes(body, ())


def _nodes(value: Any, field: _FieldPath) -> Iterator[tuple[_FieldPath, Any]]:
    yield field, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _nodes(item, (*field, key))


def _parsed(body: bytes) -> Any:
    with suppress(ValueError):
        return json.loads(body)
    return None


def _is_at(url: str, template: str) -> bool:
    literal_parts = PLACEHOLDER.split(urlsplit(template).path.rstrip("/"))[::2]
    return bool(re.fullmatch("[^/]*".join(map(re.escape, literal_parts)), urlsplit(url).path.rstrip("/")))
