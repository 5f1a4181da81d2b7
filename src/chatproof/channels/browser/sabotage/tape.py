"""Record the HTTP responses that bring a conversation's replies, and play them back in the bot's place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Request, Route

from chatproof.channels.browser.carrying import is_in_request, text_of_body
from chatproof.channels.browser.limits import MOST_RESPONSE
from chatproof.channels.browser.payloads import decode
from chatproof.channels.browser.wording import are_mostly_in, words_of
from chatproof.model.reply import Reply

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


class Tape:
    """One response for each question, in order."""

    def __init__(self, responses: Sequence[tuple[str, _Heard]]) -> None:
        self._responses = responses
        self.played = 0

    @property
    def was_played_to_its_end(self) -> bool:
        """If not, the bot was asked after all."""
        return self.played == len(self._responses)

    def cover(self, context: BrowserContext) -> None:
        context.route("**/*", self._answer)

    def _answer(self, route: Route) -> None:
        request = route.request
        for question, heard in self._responses[self.played : self.played + 1]:
            is_alike = request.method == heard.method and _place(request.url) == _place(heard.url)
            if is_alike and is_in_request(question, request.url, request.post_data_buffer or b""):
                self.played += 1
                return route.fulfill(status=heard.status, headers=heard.headers, body=heard.body)
        return route.fallback()


class Recording:
    def __init__(self) -> None:
        self._heard: list[_Heard] = []
        self._open: set[Request] = set()

    def is_under_way(self) -> bool:
        return bool(self._open)

    def cover(self, context: BrowserContext) -> None:
        context.on("request", self._on_request)
        context.on("requestfinished", self._on_end)
        context.on("requestfailed", lambda request: self._open.discard(request))

    def tape_of(self, replies: Sequence[Reply]) -> Tape | None:
        """None unless each of them came in the response to its question, and not over a socket or a later request."""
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


def _brought(heard: _Heard, reply: Reply) -> bool:
    question = reply.sent.strip()
    if not is_in_request(question, heard.url, heard.sent):
        return False
    return are_mostly_in(words_of(reply.text), [strand.gist for strand in decode([heard.body], question).strands])


def _place(url: str) -> tuple[str, list[str]]:
    """Without the id of a conversation."""
    parts = urlsplit(url)
    return parts.netloc, [step for step in parts.path.split("/") if step.replace("-", "").replace("_", "").isalpha()]
