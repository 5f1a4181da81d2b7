"""Make one conversation's HTTP requests, with its cookies. These calls block."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.message import Message
from functools import partial
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import Request

import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from chatproof.backend.errors import BackendError, ConnectionLostError, connection_error, status_error
from chatproof.backend.network import Network, origin_of, without_login
from chatproof.errors import BrokenError
from chatproof.host_rules import is_loopback
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.wire.blocked import leads_to_sign_in
from chatproof.wire.limits import MOST_RESPONSE, OVER

NO_BODY = object()
_MOST_REDIRECTS = 5
_CHUNK = 65536
_START_OF_AN_ERROR = 20_000


class HttpClient:
    """Sends requests with the run's proxy and credentials, and follows redirects only to allowed hosts."""

    def __init__(self, network: Network, storage_state: Any, secrets: Secrets, timeout_s: float) -> None:
        self.network = network
        self.why_barred: Callable[[str], str | None] = lambda _: None
        """Tells why an address may not be reached. It is asked before each connection, also after a redirect."""
        self.has_connected = False
        """Whether any request has got a connection since this was last cleared."""
        self._cookies = _Cookies(storage_state)
        self._secrets = secrets
        self._timeout_s = timeout_s

    def headers_for(self, url: str, own: Mapping[str, str]) -> urllib3.HTTPHeaderDict:
        """Returns the headers for an address, cookies included. Raises BrokenError if it may not be reached."""
        self.network.check(url)
        if reason := self.why_barred(url):
            raise BrokenError(reason)
        headers = self.network.headers_for(url, own)
        if cookies := self._cookies.header_for(url):
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), cookies]))
        return headers

    @contextmanager
    def request(self, method: str, url: str, own: Mapping[str, str], body: Any) -> Iterator[BaseHTTPResponse]:
        """Yields a successful response with its body unread, or raises BackendError.

        The `own` headers go only to the origin of `url`.
        """
        origin, payload = origin_of(url), None if body is NO_BODY else json.dumps(body).encode()
        for _ in range(_MOST_REDIRECTS):
            with self._send(method, url, own if origin_of(url) == origin else {}, payload) as response:
                if not (location := response.get_redirect_location()):
                    if response.status >= 300:
                        raise status_error(url, response.status, response.headers, _start_of(response))
                    response.url = url
                    yield response
                    return
            asked, url = url, urljoin(url, location)
            if leads_to_sign_in(asked, url):
                raise status_error(asked, 401, {}, "", happened="leads to a page for signing in")
            if response.status == 303:
                method, payload = "GET", None
        raise BackendError("unreadable", f"{urlsplit(url).path} redirects without end; check the address")

    @contextmanager
    def _send(self, method: str, url: str, own: Mapping[str, str], payload: bytes | None) -> Iterator[BaseHTTPResponse]:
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
                raise BackendError("error", f"{urlsplit(url).path} closed the connection, with no response") from None
            except (exceptions.HTTPError, OSError, ValueError) as error:
                raise connection_error(url, error) from None
            try:
                self._cookies.store(url, lines := response.headers.getlist("set-cookie"))
                self._secrets.add_seen(credentials.in_header("set-cookie", "\n".join(lines)))
                yield response
            finally:
                response.close()


def chunks_of(response: BaseHTTPResponse) -> Iterator[bytes]:
    """Yields each chunk of a body as soon as it has come."""
    size = 0
    try:
        while chunk := response.read1(_CHUNK, decode_content=True):
            if (size := size + len(chunk)) > MOST_RESPONSE:
                raise BackendError("unfinished", OVER["response"])
            yield chunk
    except (exceptions.HTTPError, OSError):
        raise ConnectionLostError(
            "unfinished", f"the response from {urlsplit(response.url or '').path} broke off"
        ) from None


def _start_of(response: BaseHTTPResponse) -> str:
    try:
        return (response.read1(_START_OF_AN_ERROR, decode_content=True) or b"").decode(errors="replace")
    except (exceptions.HTTPError, OSError):
        return ""


class _Cookies:
    """One conversation's cookies, starting from those of a saved log-in."""

    def __init__(self, storage_state: Any) -> None:
        self._jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
        saved = storage_state.get("cookies") if isinstance(storage_state, dict) else None
        for one in saved if isinstance(saved, list) else []:
            if isinstance(one, dict) and all(isinstance(one.get(key), str) for key in ("name", "value", "domain")):
                self._jar.set_cookie(_cookie(one))

    def header_for(self, url: str) -> str | None:
        self._jar.add_cookie_header(request := _cookie_request(url))
        return request.get_header("Cookie")

    def store(self, url: str, set_cookies: list[str]) -> None:
        headers = Message()
        for line in set_cookies:
            headers["Set-Cookie"] = line
        self._jar.extract_cookies(_CookieResponse(headers), _cookie_request(url))  # type: ignore[arg-type]


class _CookieResponse:
    """The part of a urllib response that CookieJar reads."""

    def __init__(self, headers: Message) -> None:
        self.info = lambda: headers


def _cookie_request(url: str) -> Request:
    """Makes the request that CookieJar needs. As in a browser, localhost counts as secure."""
    parts = urlsplit(without_login(url))
    return Request(parts._replace(scheme="https" if is_loopback(url) else parts.scheme).geturl())


def _cookie(saved: dict[str, Any]) -> Cookie:
    domain, expires = saved["domain"], saved.get("expires")
    has_subdomains = domain.startswith(".")
    return Cookie(
        version=0,
        name=saved["name"],
        value=saved["value"],
        port=None,
        port_specified=False,
        domain=domain if "." in domain else f"{domain}.local",  # the jar's name for a host without a dot
        domain_specified=has_subdomains,
        domain_initial_dot=has_subdomains,
        path=str(saved.get("path") or "/"),
        path_specified=True,
        secure=bool(saved.get("secure")),
        expires=int(expires) if isinstance(expires, int | float) and 0 < expires < 1e12 else None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
