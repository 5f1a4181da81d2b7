"""Record what brings a conversation's replies, over HTTP or a socket, and play it back in the bot's place."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Request, Route, WebSocket, WebSocketRoute

from chatproof.browser.reading.comparison import are_mostly_in, words_of
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import carries, is_in_request, text_of_body
from chatproof.browser.traffic.text_fields import decode
from chatproof.model.reply import Reply
from chatproof.wire.conventions import names_a_kind
from chatproof.wire.events import name_words
from chatproof.wire.framing import events_in
from chatproof.wire.limits import MOST_RESPONSE

Frame = str | bytes

# One of this length is not in a frame by chance, so it is replaced wherever it stands.
_UNMISTAKABLE = 12
_NAMES_AN_ID = re.compile(r"\b(id|ref|seq|reply to)$")
_MEMBER = re.compile(r'"(?P<key>[\w.-]+)"\s*:\s*(?P<value>"[^"\\]*"|-?[0-9]+)(?=\s*[,}])')
_SOCKET = "socket"
_DEEPEST = 6
_MOST_REQUESTS = 200
# These describe the body as it travelled, or a session that is over.
_STALE_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "set-cookie")


@dataclass
class _Recorded:
    """A request with its response, or a frame that the page sent with all that came until it sent the next like it."""

    url: str
    sent: Frame
    received: list[Frame] = field(default_factory=list)
    method: str = _SOCKET
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    size: int = 0


@dataclass
class TrafficPlayback:
    """Answers each question with its recorded response, in order. `longest_s` is the time that the slowest took."""

    responses: Sequence[tuple[str, _Recorded]]
    longest_s: float
    played: int = 0

    @property
    def was_played_to_its_end(self) -> bool:
        """Tells whether every response was used. If not, the bot was asked after all."""
        return self.played == len(self.responses)

    def attach(self, context: BrowserContext) -> None:
        if any(recorded.method != _SOCKET for _, recorded in self.responses):
            context.route("**/*", self._answer)
        if sockets := [_place(recorded.url) for _, recorded in self.responses if recorded.method == _SOCKET]:
            context.route_web_socket(lambda url: _place(url) in sockets, lambda route: self._relay(context, route))

    def _answer(self, route: Route) -> None:
        request = route.request
        if recorded := self._take(request.method, request.url, request.post_data_buffer or b""):
            return route.fulfill(status=recorded.status, headers=recorded.headers, body=recorded.received[0])
        return route.fallback()

    def _relay(self, context: BrowserContext, route: WebSocketRoute) -> None:
        """The real server gets all but the questions: the handshake, pings, a request for the history."""
        server = route.connect_to_server()

        def on_sent(frame: Frame) -> None:
            if not (recorded := self._take(_SOCKET, route.url, frame)):
                server.send(frame)
                return
            answer = readdressed(recorded.received, recorded.sent, frame)
            for traffic in filter(None, map(Traffic.known_on, context.pages)):
                if socket := traffic.socket_at(route.url):
                    traffic.note_sent(socket, frame)
                    for one in answer:
                        traffic.note_received(socket, one)
            for one in answer:
                route.send(one)

        route.on_message(on_sent)

    def _take(self, method: str, url: str, sent: Frame) -> _Recorded | None:
        """Returns the next response, if this is its question."""
        for question, recorded in self.responses[self.played : self.played + 1]:
            is_alike = (method, _place(url)) == (recorded.method, _place(recorded.url))
            is_alike = is_alike and (method != _SOCKET or shape_of(sent) == shape_of(recorded.sent))
            if is_alike and _asks(question, _Recorded(url, sent, method=method)):
                self.played += 1
                return recorded
        return None


class TrafficRecording:
    """Records the traffic that may bring a reply."""

    def __init__(self) -> None:
        self._recorded: list[_Recorded] = []
        self._open: set[Request] = set()

    def is_under_way(self) -> bool:
        return bool(self._open)

    def attach(self, context: BrowserContext) -> None:
        context.on("request", self._on_request)
        context.on("requestfinished", self._on_end)
        context.on("requestfailed", lambda request: self._open.discard(request))
        context.on("page", lambda page: page.on("websocket", self._on_socket))

    def playback_of(self, replies: Sequence[Reply]) -> TrafficPlayback | None:
        """Returns the playback of these replies, if each came by the request or the socket that took its question."""
        unused, responses = iter(self._recorded), []
        for reply in (reply for reply in replies if reply.outcome != "not_sent"):
            if not (recorded := next((one for one in unused if _brought(one, reply)), None)):
                return None
            responses.append((reply.sent.strip(), recorded))
        return TrafficPlayback(responses, max((reply.total_s or 0 for reply in replies), default=0))

    def _on_request(self, request: Request) -> None:
        has_content = request.post_data_buffer or urlsplit(request.url).query
        if request.resource_type in ("fetch", "xhr") and has_content and len(self._recorded) < _MOST_REQUESTS:
            self._open.add(request)

    def _on_end(self, request: Request) -> None:
        with suppress(Error):  # the page has closed, or the browser no longer has the body
            response = request.response() if request in self._open else None
            if response and response.ok and len(body := response.body()) <= MOST_RESPONSE:
                headers = {name: value for name, value in response.headers.items() if name not in _STALE_HEADERS}
                sent, text = request.post_data_buffer or b"", text_of_body(body)
                self._recorded.append(_Recorded(request.url, sent, [text], request.method, response.status, headers))
        self._open.discard(request)

    def _on_socket(self, socket: WebSocket) -> None:
        listening: dict[object, _Recorded] = {}

        def on_sent(frame: Frame) -> None:
            listening.pop(shape := shape_of(frame), None)
            if len(self._recorded) < _MOST_REQUESTS:
                recorded = listening[shape] = _Recorded(socket.url, frame)
                self._recorded.append(recorded)

        def on_received(frame: Frame) -> None:
            for recorded in listening.values():
                recorded.size += len(frame)
                if recorded.size > MOST_RESPONSE:
                    recorded.received.clear()
                else:
                    recorded.received.append(frame)

        socket.on("framesent", on_sent)
        socket.on("framereceived", on_received)


def _asks(question: str, recorded: _Recorded) -> bool:
    if recorded.method != _SOCKET and isinstance(recorded.sent, bytes):
        return is_in_request(question, recorded.url, recorded.sent)
    return carries(question, recorded.sent)


def _brought(recorded: _Recorded, reply: Reply) -> bool:
    if not (recorded.received and _asks(question := reply.sent.strip(), recorded)):
        return False
    fields = decode(recorded.received, question).text_fields
    if words := words_of(reply.text):
        return are_mostly_in(words, [one.gist for one in fields])
    return bool(reply.text) and any(reply.text in one.text for one in fields)  # such as [], or an emoji


def _place(url: str) -> tuple[str, list[str]]:
    """Returns an address without the id of a conversation."""
    parts = urlsplit(url)
    return parts.netloc, [step for step in parts.path.split("/") if step.replace("-", "").replace("_", "").isalpha()]


def shape_of(frame: Frame) -> frozenset[object]:
    """Returns what two questions have in common, and a ping or a note that the visitor is typing has not."""
    if not (values := _values_in(frame)) or set(values) == {("",)}:
        return frozenset([str(frame).lower() in ("ping", "pong") or frame.isdigit()])
    return frozenset(
        (path[:2], value if len(path) == 2 and names_a_kind(path[1], value) else None) for path, value in values.items()
    )


def readdressed(answer: Sequence[Frame], sent_then: Frame, sent_now: Frame) -> list[Frame]:
    """Where the answer repeats an id of the frame that was sent then, it gets that of the one sent now."""
    then, now = _values_in(sent_then), _values_in(sent_now)
    changes = [(path[-1], old, now[path]) for path, old in then.items() if now.get(path, old) != old]
    anywhere = [(old, new) for _, old, new in changes if isinstance(old, str) and len(old) >= _UNMISTAKABLE]

    def member(match: re.Match[str]) -> str:
        for key, old, new in changes:
            are_both_ids = all(_NAMES_AN_ID.search(name_words(name)) for name in (key, match["key"]))
            if match["value"] == json.dumps(old) and (key == match["key"] or are_both_ids):
                return f'"{match["key"]}":{json.dumps(new)}'
        return match[0]

    def fitted(frame: str) -> str:
        frame = _MEMBER.sub(member, frame)
        for old, new in anywhere:
            frame = frame.replace(old, str(new))
        return frame

    return [fitted(frame) if isinstance(frame, str) else frame for frame in answer]


def _values_in(frame: Frame) -> dict[tuple[str, ...], Any]:
    """Returns a frame's values by their path, which begins with the name of the event, if it has one."""
    events = events_in(frame) if isinstance(frame, str) else []
    leaves = (leaf for event in events for leaf in _leaves(event.data, (event.name,)))
    return {path: value for path, value in leaves if path[-1] != "traceparent"}  # only the real question has one


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif len(path) <= _DEEPEST:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, str(key)))
