"""One conversation's HTTP requests. These calls block, so they are made inside a Feed."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from chatproof.backend.cookies import Cookies
from chatproof.backend.errors import LostError, TroubleError, refusal, unreachable
from chatproof.backend.network import Network, origin_of, without_login
from chatproof.errors import BrokenError
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.wire.blocked import leads_to_sign_in
from chatproof.wire.limits import MOST_RESPONSE, OVER

NO_BODY = object()
_MOST_REDIRECTS = 5
_CHUNK = 65536
_START_OF_AN_ERROR = 20_000


class Client:
    def __init__(self, network: Network, storage_state: Any, secrets: Secrets, timeout_s: float) -> None:
        self.network = network
        self.why_barred: Callable[[str], str | None] = lambda _: None
        """It is asked before each request and socket, also after a redirect."""
        self.has_connected = False
        """Whether any request has got a connection since this was last cleared."""
        self._cookies = Cookies(storage_state)
        self._secrets = secrets
        self._timeout_s = timeout_s

    def headers_for(self, url: str, own: Mapping[str, str]) -> urllib3.HTTPHeaderDict:
        self.network.check(url)
        if reason := self.why_barred(url):
            raise BrokenError(reason)
        headers = self.network.headers_for(url, own)
        if cookies := self._cookies.header_for(url):
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), cookies]))
        return headers

    @contextmanager
    def request(self, method: str, url: str, own: Mapping[str, str], body: Any) -> Iterator[BaseHTTPResponse]:
        """A response with a status of success, whose body is yet to be read. `own` headers go to that origin only."""
        origin, payload = origin_of(url), None if body is NO_BODY else json.dumps(body).encode()
        for _ in range(_MOST_REDIRECTS):
            with self._once(method, url, own if origin_of(url) == origin else {}, payload) as response:
                if not (location := response.get_redirect_location()):
                    if response.status >= 300:
                        raise refusal(url, response.status, response.headers, _start_of(response))
                    response.url = url
                    yield response
                    return
            asked, url = url, urljoin(url, location)
            if leads_to_sign_in(asked, url):
                raise refusal(asked, 401, {}, "", happened="leads to a page for signing in")
            if response.status == 303:
                method, payload = "GET", None
        raise TroubleError("unreadable", f"{urlsplit(url).path} redirects without end; check the address")

    @contextmanager
    def _once(self, method: str, url: str, own: Mapping[str, str], payload: bytes | None) -> Iterator[BaseHTTPResponse]:
        headers = self.headers_for(url, own)
        if payload is not None:
            headers.setdefault("Content-Type", "application/json")
        with self.network.pool_for(url, partial(setattr, self, "has_connected", True)) as pool:
            try:
                response = pool.urlopen(
                    method.upper(),
                    without_login(url),
                    body=payload,
                    headers=headers,
                    redirect=False,
                    retries=False,
                    preload_content=False,
                    timeout=self._timeout_s,
                )
            except exceptions.ProtocolError:
                raise TroubleError("error", f"{urlsplit(url).path} closed the connection, with no response") from None
            except (exceptions.HTTPError, OSError, ValueError) as error:
                raise unreachable(url, error) from None
            try:
                self._cookies.take(url, lines := response.headers.getlist("set-cookie"))
                self._secrets.add_seen(credentials.in_header("set-cookie", "\n".join(lines)))
                yield response
            finally:
                response.close()


def chunks_of(response: BaseHTTPResponse) -> Iterator[bytes]:
    """Each as soon as it has come."""
    size = 0
    try:
        while chunk := response.read1(_CHUNK, decode_content=True):
            if (size := size + len(chunk)) > MOST_RESPONSE:
                raise TroubleError("unfinished", OVER["response"])
            yield chunk
    except (exceptions.HTTPError, OSError):
        raise LostError("unfinished", f"the response from {urlsplit(response.url or '').path} broke off") from None


def _start_of(response: BaseHTTPResponse) -> str:
    try:
        return (response.read1(_START_OF_AN_ERROR, decode_content=True) or b"").decode(errors="replace")
    except (exceptions.HTTPError, OSError):
        return ""
