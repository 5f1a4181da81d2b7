"""The requests and sockets that carry a question, and all else by which its reply could come."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from playwright.sync_api import Error, Response

from chatproof.browser.traffic.request_matching import text_of_body
from chatproof.browser.traffic.text_fields import Payload, TextField, decode
from chatproof.wire.limits import MOST_RESPONSE

_LARGEST_BODY = 2_000_000
_STREAM = re.compile("event-stream|ndjson|jsonl")
_NOT_TEXT = re.compile("image/|font/|audio/|video/|javascript|css|wasm")
# As Chromium, Firefox and WebKit word it. A reset is not among them, as the request may have arrived before it.
_NO_CONNECTION = re.compile(
    r"CONNECTION_(REFUSED|TIMED_OUT|FAILED)|NAME_(NOT_RESOLVED|RESOLUTION)|ERR_(DNS|ADDRESS|CERT|PROXY|SOCKS)_"
    r"|INTERNET_DISCONNECTED|SSL_(PROTOCOL|VERSION)|UNKNOWN_(PROXY_)?HOST|NS_ERROR_OFFLINE|SEC_ERROR_|SSL_ERROR_BAD_CERT"
    r"|(?i:could(n.t| not) (connect|resolve)|connection refused|error resolving|hostname could not be found)"
)


@dataclass(eq=False)
class Route:
    """A request or a socket by which a reply may come. Show only its `path`, as the query may hold a token."""

    url: str
    question: str = ""
    carries_question: bool = False
    is_new: bool = False
    is_scripted: bool = False
    """A test has answered on it in the server's place, and the browser knows nothing of that."""
    ended_at: float | None = None
    failure: str | None = None
    heard: list[str | bytes] = field(default_factory=list)
    is_heard_whole: bool = False
    heard_at: float | None = None
    size: int = 0
    flows_until: float = 0
    """Until then, more is taken to be on its way."""
    _decoded: tuple[object, object, Payload] | None = None

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def is_stream(self) -> bool:
        return True

    @property
    def never_connected(self) -> bool:
        """Whether it failed before the site could have got any of it."""
        return _NO_CONNECTION.search(self.failure or "") is not None

    def payload(self) -> Payload:
        """Return what has come so far, decoded. It is decoded again only when more has come."""
        if not self._decoded or self._decoded[0] != self.version:
            version, chunks = self.version, self._chunks()
            source = [] if self.is_too_large else chunks, self.is_stream
            # The end of a request makes a new version, and mostly brings nothing new.
            same = self._decoded[2] if self._decoded and self._decoded[1] == source else None
            payload = same or decode(source[0], self.question, is_stream=source[1])
            payload.is_opaque |= self.is_too_large
            self._decoded = version, source, payload
        return self._decoded[2]

    @property
    def version(self) -> object:
        return len(self.heard), self.is_too_large, self.ended_at

    @property
    def is_too_large(self) -> bool:
        return self.size > MOST_RESPONSE

    def hear(self, chunk: str | bytes) -> None:
        self.size, self.heard_at = self.size + len(chunk), time.monotonic()
        if self.is_too_large:
            self.heard.clear()
        else:
            self.heard.append(chunk)

    def start_turn(self, question: str, heard_from: int | None = None) -> None:
        """Forget what has been heard, or only the chunks before that one."""
        self.heard = [] if heard_from is None else self.heard[heard_from:]
        self.question, self.size, self.heard_at = question, sum(map(len, self.heard)), None
        self.carries_question, self.is_new, self._decoded = False, False, None

    def _chunks(self) -> list[str | bytes]:
        return list(self.heard)


@dataclass(eq=False)
class Socket(Route):
    """A WebSocket."""

    is_broken: bool = False
    frames: int = 0


@dataclass(frozen=True)
class ScriptedResponse:
    """What the reader needs of a Playwright Response, for one that the browser never saw."""

    status: int
    headers: dict[str, str]


@dataclass(eq=False)
class Call(Route):
    """An HTTP request, with its response once that has begun."""

    response: Response | ScriptedResponse | None = None
    was_cancelled: bool = False
    is_body_lost: bool = False
    is_routine: bool = False
    was_redirected: bool = False
    tap: str | None = None
    pieces: int = 0

    def start_turn(self, question: str, heard_from: int | None = None) -> None:
        super().start_turn(question, heard_from)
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
        return self.payload().text_fields[-1].text

    @property
    def version(self) -> object:
        return super().version, self.status

    def _chunks(self) -> list[str | bytes]:
        heard = _joined(self.heard)
        is_broken_off = self.was_cancelled or self.failure
        is_complete = self.ended_at and self.response and not (is_broken_off or self.is_heard_whole)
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
            self.is_body_lost = True
            with suppress(Error):
                self.size = max(self.size, self.response.request.sizes()["responseBodySize"])
            return ""
        self.size = max(self.size, len(content))
        return "" if len(content) > largest else text_of_body(content)


@dataclass
class NetworkExchange:
    """The traffic of one turn, with what was open when it began."""

    is_blank: bool = False
    routes: list[Route] = field(default_factory=list)
    has_sent_anything: bool = False
    scripted_failure: str | None = None
    """How the test had the latest question fail, if it did."""
    ended_because: str = ""
    """The cause of the turn's end, without any advice."""
    was_cut_by_a_reload: bool = False
    reply_route: Route | None = None
    """The route that brought the text on the screen."""
    seen: dict[Route, int | None] = field(default_factory=dict)
    """How many chunks each route had brought before the last look at the screen, or None if it had ended."""

    def note_a_look(self) -> None:
        self.seen = {one: None if one.ended_at else len(one.heard) for one in self.routes}

    @property
    def calls(self) -> list[Call]:
        """The requests with the question. A blank one is in many a harmless request, so it counts only if refused."""
        asking = latest([call for call in self._requests if call.carries_question])
        return [call for call in asking if not self.is_blank or (call.status or 0) >= 400]

    @property
    def later_calls(self) -> list[Call]:
        return [call for call in self._requests if call.is_new and not (call.carries_question or call.is_routine)]

    @property
    def streams(self) -> list[Call]:
        """The streams that were opened after the question, over which its reply may come."""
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
    def question(self) -> str:
        return next((route.question for route in self.routes), "")

    @property
    def has_question(self) -> bool:
        return bool(self.calls or self.sockets)

    @property
    def is_opaque(self) -> bool:
        """Whether any of what came cannot be read as text."""
        return any(route.payload().is_opaque for route in self.routes)

    @property
    def is_too_large(self) -> bool:
        return any(route.is_too_large for route in self.own_routes)

    @property
    def is_readable(self) -> bool:
        """Whether the question and all that came back went as plain text."""
        return self.has_question and not self.is_opaque

    @property
    def is_scripted(self) -> bool:
        return any(route.is_scripted and route.carries_question for route in self.routes)

    @property
    def version(self) -> object:
        return [route.version for route in self.routes]

    def text_fields(self) -> Iterator[TextField]:
        return (one for route in self.routes for one in route.payload().text_fields)

    def speech_gists(self) -> list[str]:
        return [one for route in self.routes for one in route.payload().speech_gists]

    def working_gists(self) -> list[str]:
        return [one for route in self.routes for one in route.payload().working_gists]

    @property
    def _requests(self) -> list[Call]:
        return [route for route in self.routes if isinstance(route, Call)]


def latest(calls: list[Call]) -> list[Call]:
    """Return the last call to each address, as a widget may retry."""
    return list({call.path: call for call in calls}.values())


def _joined(chunks: list[str | bytes]) -> str:
    """Join the chunks before they are decoded, as a character may lie across two of them."""
    if all(isinstance(chunk, str) for chunk in chunks):
        return "".join(map(str, chunks))
    parts = (chunk.encode(errors="replace") if isinstance(chunk, str) else chunk for chunk in chunks)
    return b"".join(parts).decode(errors="replace")
