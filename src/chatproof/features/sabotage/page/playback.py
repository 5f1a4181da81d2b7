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
from chatproof.wire.end_hints import names_a_kind
from chatproof.wire.events import name_words
from chatproof.wire.framing import events_in
from chatproof.wire.limits import MOST_RESPONSE

Frame = str | bytes

# One of this length is not in a frame by chance, so it is replaced wherever it stands.
_UNMISTAKABLE = 12
_NAMES_AN_ID = re.compile(r"\b(id|ref|seq|reply to)$")
_MEMBER = re.compile(r'"(?P<key>[\w.-]+)"\s*:\s*(?P<value>"[^"\\]*"|-?[0-9]+)(?=\s*[,}])')
_DEEPEST = 6
_MOST_REQUESTS = 200
# These describe the body as it travelled, or a session that is over.
_STALE_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "set-cookie")


@dataclass(frozen=True)
class _HttpResponse:
    method: str
    url: str
    sent: bytes
    status: int
    headers: dict[str, str]
    body: str


@dataclass
class _SocketResponse:
    """A frame that the page sent, and all that came until it sent the next of that shape."""

    url: str
    sent: Frame
    frames: list[Frame] = field(default_factory=list)
    size: int = 0


class TrafficPlayback:
    """Answers each question with its recorded response, in order."""

    def __init__(self, responses: Sequence[tuple[str, _HttpResponse | _SocketResponse]]) -> None:
        self._responses = responses
        self.played = 0

    @property
    def was_played_to_its_end(self) -> bool:
        """Tells whether every response was used. If not, the bot was asked after all."""
        return self.played == len(self._responses)

    def attach(self, context: BrowserContext) -> None:
        if any(isinstance(recorded, _HttpResponse) for _, recorded in self._responses):
            context.route("**/*", self._answer)
        if sockets := [
            _place(recorded.url) for _, recorded in self._responses if isinstance(recorded, _SocketResponse)
        ]:
            context.route_web_socket(lambda url: _place(url) in sockets, lambda route: self._relay(context, route))

    def _answer(self, route: Route) -> None:
        request = route.request
        for question, recorded in self._responses[self.played : self.played + 1]:
            if not isinstance(recorded, _HttpResponse) or (request.method, _place(request.url)) != (
                recorded.method,
                _place(recorded.url),
            ):
                continue
            if is_in_request(question, request.url, request.post_data_buffer or b""):
                self.played += 1
                return route.fulfill(status=recorded.status, headers=recorded.headers, body=recorded.body)
        return route.fallback()

    def _relay(self, context: BrowserContext, route: WebSocketRoute) -> None:
        """The real server gets all but the questions: the handshake, pings, a request for the history."""
        server = route.connect_to_server()

        def on_sent(frame: Frame) -> None:
            if (answer := self._frames_for(route.url, frame)) is None:
                server.send(frame)
                return
            for traffic in filter(None, map(Traffic.known_on, context.pages)):
                if socket := traffic.socket_at(route.url):
                    traffic.note_sent(socket, frame)
                    for one in answer:
                        traffic.note_received(socket, one)
            for one in answer:
                route.send(one)

        route.on_message(on_sent)

    def _frames_for(self, url: str, sent: Frame) -> list[Frame] | None:
        for question, recorded in self._responses[self.played : self.played + 1]:
            if not isinstance(recorded, _SocketResponse) or _place(url) != _place(recorded.url):
                continue
            if shape_of(sent) == shape_of(recorded.sent) and carries(question, sent):
                self.played += 1
                return readdressed(recorded.frames, recorded.sent, sent)
        return None


class TrafficRecording:
    """Records the traffic that may bring a reply."""

    def __init__(self) -> None:
        self._recorded: list[_HttpResponse | _SocketResponse] = []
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
        return TrafficPlayback(responses)

    def _on_request(self, request: Request) -> None:
        has_content = request.post_data_buffer or urlsplit(request.url).query
        if request.resource_type in ("fetch", "xhr") and has_content and len(self._recorded) < _MOST_REQUESTS:
            self._open.add(request)

    def _on_end(self, request: Request) -> None:
        with suppress(Error):  # the page has closed, or the browser no longer has the body
            response = request.response() if request in self._open else None
            if response and response.ok and len(body := response.body()) <= MOST_RESPONSE:
                headers = {name: value for name, value in response.headers.items() if name not in _STALE_HEADERS}
                sent = request.post_data_buffer or b""
                self._recorded.append(
                    _HttpResponse(request.method, request.url, sent, response.status, headers, text_of_body(body))
                )
        self._open.discard(request)

    def _on_socket(self, socket: WebSocket) -> None:
        listening: dict[object, _SocketResponse] = {}

        def on_sent(frame: Frame) -> None:
            listening.pop(shape := shape_of(frame), None)
            if len(self._recorded) < _MOST_REQUESTS:
                recorded = listening[shape] = _SocketResponse(socket.url, frame)
                self._recorded.append(recorded)

        def on_received(frame: Frame) -> None:
            for recorded in listening.values():
                recorded.size += len(frame)
                if recorded.size > MOST_RESPONSE:
                    recorded.frames.clear()
                else:
                    recorded.frames.append(frame)

        socket.on("framesent", on_sent)
        socket.on("framereceived", on_received)


def _brought(recorded: _HttpResponse | _SocketResponse, reply: Reply) -> bool:
    question = reply.sent.strip()
    if isinstance(recorded, _HttpResponse):
        chunks: Sequence[Frame] = [recorded.body] * is_in_request(question, recorded.url, recorded.sent)
    else:
        chunks = recorded.frames * carries(question, recorded.sent)
    return bool(chunks) and are_mostly_in(
        words_of(reply.text), [one.gist for one in decode(chunks, question).text_fields]
    )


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
