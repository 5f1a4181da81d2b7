"""Make one conversation's HTTP requests, with the run's proxy, certificates and credentials. These calls block."""

import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from email.utils import formatdate
from fnmatch import fnmatch
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import quote, unquote, urlencode, urljoin, urlsplit
from urllib.request import Request, getproxies, proxy_bypass

import certifi
import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from chatproof.backend.errors import BackendError, ConnectionLostError, connection_error, status_error
from chatproof.errors import BrokenError
from chatproof.host_rules import HostRules, is_loopback
from chatproof.model.settings import Settings
from chatproof.model.use import ClientCertificate
from chatproof.redaction import credentials
from chatproof.redaction.secrets import Secrets
from chatproof.wire.blocked import leads_to_sign_in
from chatproof.wire.headers import marked_user_agent
from chatproof.wire.limits import MOST_RESPONSE, OVER

_MOST_REDIRECTS = 5
_CHUNK = 65536
_START_OF_AN_ERROR = 20_000


class HttpClient:
    """Sends requests, keeps their cookies, and follows redirects only to allowed hosts."""

    def __init__(self, settings: Settings, storage_state: Any, secrets: Secrets, timeout_s: float) -> None:
        self.secrets = secrets
        self.timeout_s = timeout_s
        self.may_reach: Callable[[str], bool] = lambda _: True
        self.why_barred: Callable[[str], str | None] = lambda _: None
        """This and `may_reach` are asked about the address before each connection, also after a redirect."""
        self.has_connected = False
        """Whether any request has got a connection, which tells a slow host from one that cannot be reached."""
        self._use = settings.use
        self._rules = HostRules.of(settings)
        self._cookies = _saved_cookies(storage_state)

    @contextmanager
    def request(self, method: str, url: str, own: Mapping[str, str], body: bytes = b"") -> Iterator[BaseHTTPResponse]:
        """Yields a successful response with its body unread, or raises BackendError.

        The `own` headers go only to the origin of `url`. `body` is JSON, already encoded.
        """
        origin = origin_of(url)
        for _ in range(_MOST_REDIRECTS):
            headers = self.headers_for(url, own if origin_of(url) == origin else {})
            with closing(self.send_once(method, url, headers, body)) as response:
                self.keep_cookies(url, response.headers.getlist("set-cookie"))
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
                method, body = "GET", b""
        raise BackendError("unreadable", f"{urlsplit(url).path} redirects without end; check the address")

    def keep_cookies(self, url: str, lines: Sequence[str]) -> None:
        """Takes in the Set-Cookie lines of a response from this address."""
        response = urllib3.HTTPResponse(headers=urllib3.HTTPHeaderDict([("Set-Cookie", line) for line in lines]))
        self._cookies.extract_cookies(response, _cookie_request(url))  # type: ignore[arg-type]
        self.secrets.add_seen(credentials.in_header("set-cookie", "\n".join(lines)))

    def check(self, url: str) -> None:
        """Raises BrokenError for an address that is not HTTP, is blocked, or has not been confirmed."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise BrokenError("the backend leads to something that is no http:// or https:// address")
        if host := self._rules.blocker_of(url):
            raise BrokenError(f"the backend is at {parts.hostname}, and chat.blockHosts has {host}; remove it there")
        if not self.may_reach(url):
            raise BrokenError(f"the backend leads to {parts.hostname}, which has not been confirmed")
        if reason := self.why_barred(url):
            raise BrokenError(reason)

    def headers_for(self, url: str, own: Mapping[str, str]) -> urllib3.HTTPHeaderDict:
        """Returns the headers for an address, cookies included. Raises BrokenError if it may not be reached."""
        self.check(url)
        use = self._use
        headers = urllib3.HTTPHeaderDict({"Accept-Language": use.locale} if use.locale else {})
        if login := next((one for one in use.http_credentials or [] if self._takes_the_login(url, one.origin)), None):
            headers["Authorization"] = _basic(login.username, login.password)
        if in_address := _login_in(url):
            headers["Authorization"] = in_address
        headers.update((self._rules.is_own(url) and use.extra_http_headers) or {})
        headers.update(own)
        headers["User-Agent"] = marked_user_agent(headers.get("User-Agent") or use.user_agent or "").strip()
        self._cookies.add_cookie_header(request := _cookie_request(url))
        if cookies := request.get_header("Cookie"):
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), cookies]))
        return headers

    def tls_for(self, url: str) -> ssl.SSLContext | None:
        if urlsplit(url).scheme != "https":
            return None
        own = (one for one in self._use.client_certificates or [] if origin_of(one.origin) == origin_of(url))
        return _tls(next(own, None), is_checked=not self._use.ignore_https_errors)

    def proxy_for(self, url: str) -> str | None:
        """Returns the proxy's address with its log-in: that of use.proxy, or else that of the environment."""
        parts, proxy = urlsplit(url), self._use.proxy
        host = parts.hostname or ""
        if proxy is None:
            server = None if is_loopback(url) or proxy_bypass(host) else getproxies().get(parts.scheme)
            server = server and (server if "://" in server else f"http://{server}")
        else:
            bypassed = (proxy.bypass or "").lower().replace(",", " ").split()
            if any(fnmatch(host, f"*{one}" if one[0] == "." else one) for one in bypassed):
                return None
            server = proxy.server
            if proxy.username:
                login = f"{quote(proxy.username, safe='')}:{quote(proxy.password or '', safe='')}"
                server = without_login(server).replace("://", f"://{login}@", 1)
        if server and not server.startswith("http"):
            raise BrokenError("only the browser can use a SOCKS proxy; name an HTTP one in use.proxy")
        return server

    def send_once(self, method: str, url: str, headers: urllib3.HTTPHeaderDict, body: bytes = b"") -> BaseHTTPResponse:
        """Returns the response, whatever its status, with its body unread. `headers` are those of `headers_for`."""
        if body:
            headers.setdefault("Content-Type", "application/json")
        options: dict[str, Any] = {"redirect": False, "retries": False, "preload_content": False}
        options |= {"timeout": self.timeout_s, "headers": headers, "body": body or None}
        try:
            return self._new_pool(url).urlopen(method.upper(), without_login(url), **options)
        except exceptions.ProtocolError:
            raise BackendError("error", f"{urlsplit(url).path} closed the connection, with no response") from None
        except (exceptions.HTTPError, OSError, ValueError) as error:
            raise connection_error(url, error) from None

    def _new_pool(self, url: str) -> urllib3.PoolManager:
        """Returns a pool for one request, as a server may close a kept connection just as a question goes out."""
        client, tls = self, self.tls_for(url)
        options: dict[str, Any] = {"ssl_context": tls, "cert_reqs": tls.verify_mode} if tls else {}
        manager = urllib3.PoolManager(**options)
        if proxy := self.proxy_for(url):
            headers = {"Proxy-Authorization": login} if (login := _login_in(proxy)) else {}
            manager = urllib3.ProxyManager(without_login(proxy), proxy_headers=headers, **options)
        pool = manager.connection_from_url(without_login(url))

        class Connection(pool.ConnectionCls):  # type: ignore[name-defined, misc]
            def connect(self) -> None:
                super().connect()
                client.has_connected = True
                self.is_verified = True  # or urllib3 warns of use.ignoreHTTPSErrors with every request

        pool.ConnectionCls = Connection
        return manager

    def _takes_the_login(self, url: str, origin: str | None) -> bool:
        """Tells whether use.httpCredentials may go to this address."""
        if origin:
            return origin_of(url) == origin_of(origin)
        is_downgraded = (self._use.base_url or "").lower().startswith("https:") and urlsplit(url).scheme == "http"
        return self._rules.is_own(url) and not is_downgraded


def chunks_of(response: BaseHTTPResponse) -> Iterator[bytes]:
    """Yields each chunk of a body as soon as it has come."""
    size, path = 0, urlsplit(response.url or "").path
    try:
        while chunk := response.read1(_CHUNK, decode_content=True):
            if (size := size + len(chunk)) > MOST_RESPONSE:
                raise BackendError("unfinished", OVER["response"])
            yield chunk
    except (exceptions.HTTPError, OSError):
        raise ConnectionLostError("unfinished", f"the response from {path} broke off") from None


def origin_of(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def with_query(url: str, more: Mapping[str, Any]) -> str:
    """Sets these values in an address's query, and leaves the others as they are written."""
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if unquote(pair.partition("=")[0]) not in more]
    return parts._replace(query="&".join(filter(None, [*kept, urlencode(more, quote_via=quote)]))).geturl()


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()


def _start_of(response: BaseHTTPResponse) -> str:
    try:
        return (response.read1(_START_OF_AN_ERROR, decode_content=True) or b"").decode(errors="replace")
    except (exceptions.HTTPError, OSError):
        return ""


@cache
def _tls(certificate: ClientCertificate | None, *, is_checked: bool) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # on macOS, Python does not find the system's
    if not is_checked:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if certificate:
        if not certificate.cert_path:
            raise BrokenError("use.clientCertificates: only the browser can use pfxPath; give certPath and keyPath")
        try:  # with no passphrase at all, OpenSSL would ask for one at the terminal
            context.load_cert_chain(certificate.cert_path, certificate.key_path, certificate.passphrase or "")
        except OSError:
            fix = "check certPath, keyPath and passphrase"
            raise BrokenError(f"use.clientCertificates: that of {certificate.origin} cannot be read; {fix}") from None
    return context


def _login_in(url: str) -> str | None:
    parts = urlsplit(url)
    return _basic(unquote(parts.username), unquote(parts.password or "")) if parts.username else None


def _basic(username: str, password: str) -> str:
    return "Basic " + b64encode(f"{username}:{password}".encode(errors="replace")).decode()


def _saved_cookies(storage_state: Any) -> CookieJar:
    """Returns a jar with the cookies of a saved log-in, each as if its host had just set it."""
    jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
    saved = storage_state.get("cookies") if isinstance(storage_state, dict) else None
    for one in saved if isinstance(saved, list) else []:
        if isinstance(one, dict) and all(isinstance(one.get(key), str) for key in ("name", "value", "domain")):
            line = f"{one['name']}={one['value']}; Path={one.get('path') or '/'}"
            line += f"; Domain={one['domain']}" if one["domain"].startswith(".") else ""
            line += "; Secure" if one.get("secure") else ""
            if isinstance(expires := one.get("expires"), int | float) and 0 < expires < 1e11:
                line += f"; Expires={formatdate(expires, usegmt=True)}"
            response = urllib3.HTTPResponse(headers={"Set-Cookie": line})
            jar.extract_cookies(response, Request(f"https://{one['domain'].lstrip('.')}"))  # type: ignore[arg-type]
    return jar


def _cookie_request(url: str) -> Request:
    """Makes the request that CookieJar needs. As in a browser, localhost counts as secure."""
    parts = urlsplit(without_login(url))
    return Request(parts._replace(scheme="https" if is_loopback(url) else parts.scheme).geturl())
