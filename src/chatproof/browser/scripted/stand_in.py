"""Take the page's questions in the backend's place, and keep account of the script.

Playwright's routes can neither stream a response nor break one off, so the scripts beside this file take the place of
fetch, XMLHttpRequest, EventSource and WebSocket, and ask here what to do.
"""

import json
from base64 import b64decode
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page, Route

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.scripted import over_socket, shapes
from chatproof.browser.scripted.endpoints import Endpoints
from chatproof.browser.scripted.lines import Line
from chatproof.browser.scripted.over_http import response
from chatproof.browser.scripted.playback import Playback
from chatproof.browser.scripted.script import Answer, Chunk, Failure, Text
from chatproof.browser.scripts import as_plain_script
from chatproof.browser.traffic.exchange import Call, ScriptedResponse, Socket
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import carries, is_in_request
from chatproof.errors import BrokenError, describe_crash
from chatproof.model.settings import Chat

Message = dict[str, Any]

_NO_ANSWER = Failure(503, "")


class StandIn:
    """Make it before the page is loaded."""

    def __init__(self, page: Page, chat: Chat) -> None:
        self.script: deque[Answer] = deque()
        self.questions = 0
        self.unanswered: list[str] = []
        """Where the questions went for which the script had run out."""
        self.held_back: list[str] = []
        """The addresses of other requests that held a question."""
        self.last_shape: str | None = None
        """How the last answer began, if it was a whole text, whose shape the stand-in chose."""
        self.mishaps: list[str] = []
        self._chat = chat
        self._endpoints = Endpoints(chat)
        self._lines: list[Line] = []
        self._traffic = Traffic.on(page)
        self._traffic.is_scripted = True
        page.context.expose_function("__chatproofStandIn", self._on_message)
        page.context.add_init_script(_init_script())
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
        """From bridge.js, which has the types."""
        message = json.loads(text)
        handlers: dict[str, Callable[[Message], object]] = {
            "request": self._on_request,
            "connect": self._on_connect,
            "frame": self._on_frame,
            "next": lambda _: self._lines[message["line"]].next_step(),
            "hang up": lambda _: self._lines[message["line"]].hang_up(),
        }
        return json.dumps(handlers[message["kind"]](message))

    def _on_request(self, message: Message) -> Message | None:
        url, body = message["url"], b64decode(message["bytes"])
        if not self._endpoints.takes_as_question(message["method"], url, body, self._traffic.last_question):
            return None
        call, sent = self._traffic.add_scripted_call(url), body.decode(errors="replace") or url
        playback = self._answer(call, call.path, lambda one: response(one, self._chat.http, message["accept"], sent))
        call.response = ScriptedResponse(playback.status, {"content-type": playback.content_type})
        return {"line": self._open(call, playback), "status": playback.status, "contentType": playback.content_type}

    def _on_connect(self, message: Message) -> Message:
        url = message["url"]
        socket, playback = self._traffic.add_socket(url), Playback()
        if is_asked := carries(self._traffic.last_question, urlsplit(url).query) and not is_tracker(url):
            playback = self._answer(socket, socket.path, lambda one: over_socket.plain_frames(one, url, socket.path))
        return {"line": self._open(socket, playback), "isOwn": is_asked or self._endpoints.is_hub(url)}

    def _on_frame(self, message: Message) -> str | bool:
        """What the real server may have of it: all, nothing, or these records."""
        line, question, hub = self._lines[message["line"]], self._traffic.last_question, self._chat.signalr
        frame: Chunk = message["text"] if "text" in message else b64decode(message["bytes"])
        socket = line.route
        assert isinstance(socket, Socket)
        if not (records := over_socket.hub_records(frame)):
            if (has_it := carries(question, frame)) and not is_tracker(socket.url):
                line.add(
                    self._answer(socket, socket.path, lambda one: over_socket.plain_frames(one, frame, socket.path))
                )
            return not has_it
        passed_on = ""
        for record in records:
            if self._endpoints.takes_as_hub_question(record, question):
                place = f"{over_socket.method_of(record)} at {socket.path}"
                line.add(self._answer(socket, place, partial(over_socket.hub_frames, call=record, hub=hub)))
            elif message["isAlone"] or carries(question, over_socket.written(record)):
                line.add(over_socket.hub_routine(record, hub))
            else:
                passed_on += over_socket.written(record)
        return passed_on or False

    def _on_route(self, route: Route) -> None:
        """What the scripts let through, or cannot see: a worker's requests, a beacon, a form."""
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
                route.fulfill(json=over_socket.NEGOTIATION)
            elif self._endpoints.is_start(method, url):
                route.fulfill(json=shapes.opening(self._chat.http) or {})
            else:
                route.fallback()

    def _answer(self, route: Call | Socket, place: str, play: Callable[[Answer], Playback]) -> Playback:
        self.questions += 1
        self.unanswered += [place] * (not self.script)
        answer = self.script.popleft() if self.script else _NO_ANSWER
        try:
            playback = play(answer)
        except Exception as error:  # raised here, it would end in the page
            reason = str(error) if isinstance(error, BrokenError) else describe_crash(error)
            self.mishaps.append(reason)
            playback = play(answer := _NO_ANSWER)
        is_whole_text = isinstance(answer, Text) and not answer.is_dropped
        self.last_shape, failure = "".join(map(str, playback.chunks[:2])) if is_whole_text else None, None
        if isinstance(answer, Failure):
            how = f"got HTTP {answer.status}" if isinstance(route, Call) else "failed"
            failure = f"the chat request to {place} {how}"
        self._traffic.note_scripted(route, failure)
        return playback

    def _open(self, route: Call | Socket, playback: Playback) -> int:
        self._lines.append(line := Line(self._traffic, route))
        line.add(playback)
        return len(self._lines) - 1


@cache
def _init_script() -> str:
    sources = (files(__package__) / f"{name}.js" for name in ("bridge", "fetch", "xhr", "event_source", "socket"))
    return "\n".join(["(() => {", *map(as_plain_script, sources), "})();"])
