"""Connect to an ASP.NET Core SignalR hub: negotiation, the handshake, records and pings."""

import json
import logging
import socket
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from chatproof.backend.background_reader import BackgroundReader
from chatproof.backend.errors import BackendError, connection_error, is_web_page, status_error, web_page_error
from chatproof.backend.http_client import HttpClient, chunks_of, origin_of, with_query, without_login
from chatproof.model.backends import SignalR, over_http
from chatproof.wire.events import quoted
from chatproof.wire.framing import parsed
from chatproof.wire.limits import MOST_RESPONSE, OVER
from chatproof.wire.signalr import END_OF_RECORD, PING, Record

_PING_EVERY_S = 15
_MOST_NEGOTIATIONS = 5
_TOO_BIG = 1009
# The library's log would show the address, with its tokens.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL)


class SignalRConnection:
    """One WebSocket to a hub. Nothing happens until records() is read."""

    def __init__(self, url: str, wire: SignalR, headers: Mapping[str, str], client: HttpClient) -> None:
        self.received_size = 0
        self._url = url
        self._headers = dict(headers)
        self._token = wire.access_token and wire.access_token.strip().removeprefix("Bearer ")
        self._skips_negotiation = wire.skip_negotiation
        self._client = client
        self._socket: ClientConnection | None = None

    def send(self, record: Record) -> None:
        """Sends a record. A closed socket is no error here, as records() then ends."""
        with suppress(ConnectionClosed):
            if self._socket:
                self._socket.send(json.dumps(record) + END_OF_RECORD)

    def records(self, reader: BackgroundReader[Record]) -> Generator[Record, None, None]:
        """Connects, and yields the answer to the handshake and then every record but pings."""
        query = {} if self._skips_negotiation else {"id": self._negotiate()}
        with ExitStack() as stack:
            connection = self._socket = self._connect(query, stack)
            reader.on_stop(partial(connection.socket.shutdown, socket.SHUT_RD))
            self.send({"protocol": "json", "version": 1})
            for text in self._texts(connection):
                if not isinstance(record := parsed(text), dict):
                    raise BackendError("unreadable", f"the hub sent a record that is no JSON object: {quoted(text)}")
                if record.get("type") != PING:
                    yield record

    def _negotiate(self) -> str:
        """Returns the connection's id, after any redirects such as Azure SignalR Service gives."""
        for _ in range(_MOST_NEGOTIATIONS):
            answer = self._post_negotiate()
            if "ProtocolVersion" in answer:
                raise BackendError("unreadable", "this is classic ASP.NET SignalR; only ASP.NET Core's is supported")
            if answer.get("error"):
                raise BackendError("unreadable", f"the hub refused to negotiate: {quoted(str(answer['error']))}")
            if not answer.get("url"):
                return _connection_id_in(answer)
            self._redirect_to(urljoin(self._url, over_http(str(answer["url"]))), answer.get("accessToken"))
        raise BackendError("unreadable", f"the hub still redirects after {_MOST_NEGOTIATIONS} negotiations")

    def _post_negotiate(self) -> Record:
        parts = urlsplit(self._url)
        url = parts._replace(path=f"{parts.path.rstrip('/')}/negotiate").geturl()
        url = url if "negotiateVersion=" in parts.query else with_query(url, {"negotiateVersion": "1"})
        with self._client.request("POST", url, self._own_headers()) as response:
            body = b"".join(chunks_of(response)).decode("utf-8-sig", "replace")
            answered_at = response.url or url
        if is_web_page(body):
            raise web_page_error(url, body)
        if not isinstance(answer := parsed(body), dict):
            raise BackendError("unreadable", f"{parts.path}/negotiate does not answer as a SignalR hub does")
        if origin_of(answered_at) != origin_of(url):  # as from http to https
            self._redirect_to(urlsplit(answered_at)._replace(path=parts.path, query=parts.query).geturl())
        return answer

    def _redirect_to(self, url: str, token: Any = None) -> None:
        """Moves on to another address. Another origin gets only the redirect's token, and none of our credentials."""
        self._client.check(url)
        if origin_of(url) != origin_of(self._url):
            self._headers, self._token = {}, None
        self._url, self._token = url, str(token) if token else self._token
        self._client.secrets.add_seen([str(token)] if token else [])

    def _own_headers(self) -> dict[str, str]:
        return self._headers | ({"Authorization": f"Bearer {self._token}"} if self._token else {})

    def _connect(self, query: dict[str, str], stack: ExitStack) -> ClientConnection:
        url, client = self._url, self._client
        headers = client.headers_for(url, self._own_headers())
        address = with_query(without_login(url), query | ({"access_token": self._token} if self._token else {}))
        try:
            connecting = _ConnectWithoutRedirects(
                "ws" + address[len("http") :],
                ssl=client.tls_for(url),
                user_agent_header=headers.pop("User-Agent"),
                additional_headers=list(headers.items()),
                proxy=client.proxy_for(url),
                compression=None,
                open_timeout=client.timeout_s,
                ping_interval=None,
                close_timeout=1,
                max_size=MOST_RESPONSE,
                logger=_UNLOGGED,
            )
            return stack.enter_context(connecting)
        except InvalidStatus as error:
            status, said = error.response.status_code, dict(error.response.headers.raw_items())
            hint = " (behind a load balancer, SignalR needs sticky sessions)" if status == 404 else ""
            raise status_error(url, status, said, "", f"answered the WebSocket with HTTP {status}{hint}") from None
        except (WebSocketException, OSError, ValueError) as error:
            raise connection_error(url, error) from None

    def _texts(self, connection: ClientConnection) -> Iterator[str]:
        """Yields the text of each record, and pings the hub meanwhile so that it keeps the connection."""
        parts: list[str] = []
        ping_due = time.monotonic() + _PING_EVERY_S
        while True:
            if time.monotonic() >= ping_due:
                ping_due = time.monotonic() + _PING_EVERY_S
                self.send({"type": PING})
            try:
                frame = connection.recv(ping_due - time.monotonic(), decode=True)
            except TimeoutError:
                continue
            except ConnectionClosed as closed:
                if closed.sent and closed.sent.code == _TOO_BIG and not closed.rcvd_then_sent:
                    raise BackendError("unfinished", OVER["response"]) from None
                return
            self.received_size += len(frame)
            if self.received_size > MOST_RESPONSE:
                raise BackendError("unfinished", OVER["response"])
            *whole, rest = frame.split(END_OF_RECORD)  # a frame may hold many records, or part of one
            for text in whole:
                yield "".join([*parts, text])
                parts = []
            parts.append(rest)


class _ConnectWithoutRedirects(reconnect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Refuses a redirect, as a browser's WebSocket does."""
        return exc


def _connection_id_in(answer: Record) -> str:
    if isinstance(transports := answer.get("availableTransports"), list):
        offered = [str(one.get("transport")) for one in transports if isinstance(one, dict)]
        if "WebSockets" not in offered:
            listed = quoted(", ".join(offered))
            raise BackendError("unreadable", f"the hub offers no WebSockets, only {listed}; turn them on in the server")
    if not (name := answer.get("connectionToken") or answer.get("connectionId")):
        raise BackendError("unreadable", "the answer to negotiate names no connection; is this a SignalR hub?")
    return str(name)
