"""Record what brings a conversation's replies, over HTTP or a socket, and play it back in the bot's place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Request, Route, WebSocket, WebSocketRoute

from chatproof.browser.reading.comparison import are_mostly_in, words_of
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import carries, is_in_request, text_of_body
from chatproof.browser.traffic.text_fields import decode
from chatproof.features.sabotage.page.socket_frames import Frame, readdressed, shape_of
from chatproof.model.reply import Reply
from chatproof.wire.limits import MOST_RESPONSE

_MOST_REQUESTS = 200
# These describe the body as it travelled, or a session that is over.
_STALE_HEADERS = ("content-length", "content-encoding", "transfer-encoding", "set-cookie")


@dataclass(frozen=True)
class _Heard:
    method: str
    url: str
    sent: bytes
    status: int
    headers: dict[str, str]
    body: str


@dataclass
class _HeardOnSocket:
    """A frame that the page sent, and all that came until it sent the next of that shape."""

    url: str
    sent: Frame
    frames: list[Frame] = field(default_factory=list)
    size: int = 0


class Tape:
    """One response for each question, in order."""

    def __init__(self, responses: Sequence[tuple[str, _Heard | _HeardOnSocket]]) -> None:
        self._responses = responses
        self.played = 0

    @property
    def was_played_to_its_end(self) -> bool:
        """If not, the bot was asked after all."""
        return self.played == len(self._responses)

    def cover(self, context: BrowserContext) -> None:
        if any(isinstance(heard, _Heard) for _, heard in self._responses):
            context.route("**/*", self._answer)
        if sockets := [_place(heard.url) for _, heard in self._responses if isinstance(heard, _HeardOnSocket)]:
            context.route_web_socket(lambda url: _place(url) in sockets, lambda route: self._relay(context, route))

    def _answer(self, route: Route) -> None:
        request = route.request
        for question, heard in self._responses[self.played : self.played + 1]:
            if not isinstance(heard, _Heard) or (request.method, _place(request.url)) != (
                heard.method,
                _place(heard.url),
            ):
                continue
            if is_in_request(question, request.url, request.post_data_buffer or b""):
                self.played += 1
                return route.fulfill(status=heard.status, headers=heard.headers, body=heard.body)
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
        for question, heard in self._responses[self.played : self.played + 1]:
            if not isinstance(heard, _HeardOnSocket) or _place(url) != _place(heard.url):
                continue
            if shape_of(sent) == shape_of(heard.sent) and carries(question, sent):
                self.played += 1
                return readdressed(heard.frames, heard.sent, sent)
        return None


class Recording:
    def __init__(self) -> None:
        self._heard: list[_Heard | _HeardOnSocket] = []
        self._open: set[Request] = set()

    def is_under_way(self) -> bool:
        return bool(self._open)

    def cover(self, context: BrowserContext) -> None:
        context.on("request", self._on_request)
        context.on("requestfinished", self._on_end)
        context.on("requestfailed", lambda request: self._open.discard(request))
        context.on("page", lambda page: page.on("websocket", self._on_socket))

    def tape_of(self, replies: Sequence[Reply]) -> Tape | None:
        """None unless each of them came by the request or the socket that took its question, and not by a later one."""
        unused, responses = iter(self._heard), []
        for reply in (reply for reply in replies if reply.outcome != "not_sent"):
            if not (heard := next((one for one in unused if _brought(one, reply)), None)):
                return None
            responses.append((reply.sent.strip(), heard))
        return Tape(responses)

    def _on_request(self, request: Request) -> None:
        has_content = request.post_data_buffer or urlsplit(request.url).query
        if request.resource_type in ("fetch", "xhr") and has_content and len(self._heard) < _MOST_REQUESTS:
            self._open.add(request)

    def _on_end(self, request: Request) -> None:
        with suppress(Error):  # the page has closed, or the browser no longer has the body
            response = request.response() if request in self._open else None
            if response and response.ok and len(body := response.body()) <= MOST_RESPONSE:
                headers = {name: value for name, value in response.headers.items() if name not in _STALE_HEADERS}
                sent = request.post_data_buffer or b""
                self._heard.append(
                    _Heard(request.method, request.url, sent, response.status, headers, text_of_body(body))
                )
        self._open.discard(request)

    def _on_socket(self, socket: WebSocket) -> None:
        listening: dict[object, _HeardOnSocket] = {}

        def on_sent(frame: Frame) -> None:
            listening.pop(shape := shape_of(frame), None)
            if len(self._heard) < _MOST_REQUESTS:
                heard = listening[shape] = _HeardOnSocket(socket.url, frame)
                self._heard.append(heard)

        def on_received(frame: Frame) -> None:
            for heard in listening.values():
                heard.size += len(frame)
                if heard.size > MOST_RESPONSE:
                    heard.frames.clear()
                else:
                    heard.frames.append(frame)

        socket.on("framesent", on_sent)
        socket.on("framereceived", on_received)


def _brought(heard: _Heard | _HeardOnSocket, reply: Reply) -> bool:
    question = reply.sent.strip()
    if isinstance(heard, _Heard):
        chunks: Sequence[Frame] = [heard.body] * is_in_request(question, heard.url, heard.sent)
    else:
        chunks = heard.frames * carries(question, heard.sent)
    return bool(chunks) and are_mostly_in(
        words_of(reply.text), [one.gist for one in decode(chunks, question).text_fields]
    )


def _place(url: str) -> tuple[str, list[str]]:
    """Without the id of a conversation."""
    parts = urlsplit(url)
    return parts.netloc, [step for step in parts.path.split("/") if step.replace("-", "").replace("_", "").isalpha()]
