"""A request or a socket that the stand-in serves. The page fetches what is due on it step by step."""

from base64 import b64encode
from collections import deque
from typing import Any

from chatproof.browser.scripted.playback import Close, Playback
from chatproof.browser.traffic.exchange import Call, Route, Socket
from chatproof.browser.traffic.listener import Traffic


class Line:
    """It tells the reader all that it hands out, as Playwright sees none of it."""

    def __init__(self, traffic: Traffic, route: Route) -> None:
        self.route = route
        self._traffic = traffic
        self._due: deque[str | bytes] = deque()
        self._close: Close | None = None

    def add(self, playback: Playback) -> None:
        if not self._close:
            self._due += playback.chunks
            self._close = playback.close

    def next_step(self) -> dict[str, Any] | None:
        """A Step of bridge.js, or None while nothing is due."""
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
        """The page did, or the real server of a socket."""
        if not self.route.ended_at:
            if isinstance(self.route, Call):
                self.route.was_cancelled = True
            self._traffic.note_end(self.route)
