"""A conversation over HTTP: a request for each question, whose response is the reply."""

import re
import time
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from chatproof.backend.chat import BackendChat
from chatproof.backend.client import NO_BODY, chunks_of
from chatproof.backend.errors import LostError, TroubleError, is_a_page, page_instead, unreachable
from chatproof.backend.feed import EndedError, Feed, SilenceError
from chatproof.backend.reply_builder import Draft
from chatproof.backend.templates import filled, filled_address, filled_headers
from chatproof.model.backends import Http, HttpCall
from chatproof.wire.events import Event
from chatproof.wire.framing import decoded, events_in_stream, with_start


class HttpChat(BackendChat[Http]):
    _has_a_sure_end = False
    """Whether HTTP itself tells the last response's end from a connection that was lost."""
    _is_one_value = False

    def _open(self) -> None:
        for call in self._wire.start:
            self._start_with(call)

    def _start_with(self, call: HttpCall) -> None:
        url, deadline = urljoin(self._target.url, call.url), time.monotonic() + self._timeout_s
        feed, kept = self._follow(partial(self._events, call.method, url, call.body)), self._new_draft()
        try:
            while time.monotonic() < deadline:
                kept.keep_from(feed.take(deadline))
        except EndedError:
            return self._keep(kept)
        except SilenceError:
            pass
        raise TroubleError("unreadable", f"{urlsplit(url).path} had not answered after {self._timeout_s:g} s")

    def _converse(self, draft: Draft) -> str:
        self._client.has_connected = False
        feed = self._follow(partial(self._events, self._wire.method, self._target.url, self._wire.body))
        try:
            return self._read(feed, draft)
        finally:
            feed.stop()

    def _read(self, feed: Feed[Event], draft: Draft) -> str:
        deadline = draft.sent_at + self._timeout_s
        while feed.heard_at < deadline:
            try:
                # A server may hold the stream open, or follow the mark with an error or a second message.
                event = feed.take(draft.wait_until(deadline, self._quiet_s))
            except SilenceError:
                break
            except EndedError:
                return self._at_the_end(draft, feed.heard_at)
            except LostError:
                if not draft.ended_at:
                    raise
                break
            draft.hear(event, feed.heard_at)
        if draft.ended_at:
            return "the server marked its end"
        if not self._client.has_connected:
            raise unreachable(self._target.url, TimeoutError())
        raise self._out_of_time(draft)

    def _at_the_end(self, draft: Draft, at: float) -> str:
        if draft.ended_at:
            return "the server marked its end, and the response ended"
        draft.progress.note_end(at)
        fix = self._name_the_end
        draft.is_whole |= draft.events == 1 and self._is_one_value
        if not draft.has_text:
            return "the response ended"
        if draft.needs_a_mark:
            hint = "" if self._wire.done else f"; if the reply is whole, {fix}"
            raise TroubleError("unfinished", f"the response ended without the event that marks a reply's end{hint}")
        if not (draft.is_whole or self._has_a_sure_end):
            raise TroubleError("unfinished", f"the connection closed, and nothing says that the reply was whole; {fix}")
        if not draft.is_whole:
            self._warn_of_an_unmarked_end("server")
        return "the response ended"

    def _events(self, method: str, url: str, body: Any, feed: Feed[Event]) -> Generator[Event, None, None]:
        values = dict(self._values)
        headers = {"Accept": "*/*"} | filled_headers(self._wire.headers, values) | self._trace_headers
        sent = NO_BODY if method == "get" else filled(body, values)
        with self._client.request(method, filled_address(url, values), headers, sent) as response:
            feed.on_stop(response.shutdown)
            if response.status == 202 and url == self._target.url:
                raise TroubleError("unreadable", "the question got HTTP 202, so its reply comes some other way")
            kind, is_sized = response.headers.get("content-type", ""), "content-length" in response.headers
            self._has_a_sure_end = is_sized or response.chunked
            self._is_one_value = not re.search("ndjson|jsonl|seq|stream", kind) and ("json" in kind or is_sized)
            yield from _events_in(chunks_of(response), kind, url)


def _events_in(chunks: Iterator[bytes], content_type: str, url: str) -> Iterator[Event]:
    lost: list[LostError] = []

    def until_lost() -> Iterator[bytes]:
        try:
            yield from chunks
        except LostError as error:
            lost.append(error)

    start, texts = with_start(decoded(until_lost(), content_type))
    if is_a_page(start):
        raise page_instead(url, "".join(texts))
    for event in events_in_stream(texts, content_type):
        if event.damage:  # if the connection was lost, more was on its way, even after a mark of the end
            raise TroubleError("unfinished", str(lost[0])) if lost else TroubleError(*event.damage)
        yield event
    if lost:
        raise lost[0]
