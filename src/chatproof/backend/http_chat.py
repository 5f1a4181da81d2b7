"""Talk to a backend over HTTP: each question is a request, and its response is the reply."""

import json
import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from chatproof.backend.background_reader import BackgroundReader, StreamEndedError
from chatproof.backend.chat import BackendChat, ReplyBuilder
from chatproof.backend.errors import BackendError, ConnectionLostError, connection_error, is_web_page, web_page_error
from chatproof.backend.http_client import chunks_of
from chatproof.backend.placeholders import fill, fill_address, fill_headers
from chatproof.model.backends import Http, HttpCall
from chatproof.wire.events import Event
from chatproof.wire.framing import decoded, events_in_stream, with_start


class HttpChat(BackendChat[Http]):
    """A conversation whose replies come as JSON, as server-sent events or as plain text."""

    _has_framed_end = False
    """Whether HTTP itself tells the last response's end from a connection that was lost."""
    _is_one_value = False

    def _open(self) -> None:
        for call in self._wire.start:
            self._make_start_call(call)

    def _make_start_call(self, call: HttpCall) -> None:
        url, deadline = urljoin(self._target.url, call.url), time.monotonic() + self._timeout_s
        reader, kept = self._start_reader(partial(self._events, call.method, url, call.body)), self._new_builder()
        try:
            while time.monotonic() < deadline:
                kept.collect_kept_values(reader.take(deadline))
        except StreamEndedError:
            return self._store_kept_values(kept)
        except TimeoutError:
            pass
        raise BackendError("unreadable", f"{urlsplit(url).path} had not answered after {self._timeout_s:g} s")

    def _send_and_read(self, builder: ReplyBuilder) -> str:
        self._client.has_connected = False
        source = partial(self._events, self._wire.method, self._target.url, self._wire.body)
        with closing(self._start_reader(source)) as reader:
            return self._read(reader, builder)

    def _read(self, reader: BackgroundReader[Event], builder: ReplyBuilder) -> str:
        deadline = builder.sent_at + self._timeout_s
        while reader.received_at < deadline:
            try:
                # A server may hold the stream open, or follow the mark with an error or a second message.
                event = reader.take(builder.wait_until(deadline, self._quiet_s))
            except TimeoutError:
                break
            except StreamEndedError:
                return self._on_response_end(builder, reader.received_at)
            except ConnectionLostError:
                if not builder.ended_at:
                    raise
                break
            builder.receive(event, reader.received_at)
        if builder.ended_at:
            return "the server marked its end"
        if not self._client.has_connected:
            raise connection_error(self._target.url, TimeoutError())
        raise self._timeout_error(builder)

    def _on_response_end(self, builder: ReplyBuilder, at: float) -> str:
        """Decides whether a response that has ended holds a whole reply. Raises BackendError if it does not."""
        if builder.ended_at:
            return "the server marked its end, and the response ended"
        builder.progress.note_end(at)
        fix = self._advice_on_done
        builder.is_whole |= builder.events == 1 and self._is_one_value
        if not builder.has_text:
            return "the response ended"
        if builder.needs_end_mark:
            hint = "" if self._wire.done else f"; if the reply is whole, {fix}"
            raise BackendError("unfinished", f"the response ended without the event that marks a reply's end{hint}")
        if not (builder.is_whole or self._has_framed_end):
            raise BackendError("unfinished", f"the connection closed, and nothing says that the reply was whole; {fix}")
        if not builder.is_whole:
            self._warn_of_an_unmarked_end("server")
        return "the response ended"

    def _events(
        self, method: str, url: str, body: Any, reader: BackgroundReader[Event]
    ) -> Generator[Event, None, None]:
        """Makes a request and yields the events of its response. It runs in the reader's thread."""
        values = dict(self._values)
        headers = {"Accept": "*/*"} | fill_headers(self._wire.headers, values) | self._trace_headers
        sent = b"" if method == "get" else json.dumps(fill(body, values)).encode()
        with self._client.request(method, fill_address(url, values), headers, sent) as response:
            reader.on_stop(response.shutdown)
            if response.status == 202 and url == self._target.url:
                raise BackendError("unreadable", "the question got HTTP 202, so its reply comes some other way")
            kind, is_sized = response.headers.get("content-type", ""), "content-length" in response.headers
            self._has_framed_end = is_sized or response.chunked
            self._is_one_value = not re.search("ndjson|jsonl|seq|stream", kind) and ("json" in kind or is_sized)
            yield from _events_in(chunks_of(response), kind, url)


def _events_in(chunks: Iterator[bytes], content_type: str, url: str) -> Iterator[Event]:
    """Yields a body's events. A lost connection is raised only after the events that came before it."""
    lost: list[ConnectionLostError] = []

    def until_lost() -> Iterator[bytes]:
        try:
            yield from chunks
        except ConnectionLostError as error:
            lost.append(error)

    start, texts = with_start(decoded(until_lost(), content_type))
    if is_web_page(start):
        raise web_page_error(url, "".join(texts))
    for event in events_in_stream(texts, content_type):
        if event.damage:  # if the connection was lost, more was on its way, even after a mark of the end
            raise BackendError("unfinished", str(lost[0])) if lost else BackendError(*event.damage)
        yield event
    if lost:
        raise lost[0]
