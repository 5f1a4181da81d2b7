"""Decide how a backend is reached: the proxy, the certificates, and which host gets which credentials."""

import ssl
from base64 import b64encode
from collections.abc import Callable, Mapping
from fnmatch import fnmatch
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from chatproof.errors import BrokenError
from chatproof.host_rules import HostRules, is_loopback
from chatproof.model.settings import Settings
from chatproof.wire.headers import marked_user_agent


class Network:
    """The network settings that a run's conversations share. `may_reach` is asked before each connection."""

    def __init__(self, settings: Settings, may_reach: Callable[[str], bool]) -> None:
        self._use = settings.use
        self._rules = HostRules.of(settings)
        self._may_reach = may_reach

    @cached_property
    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.load_verify_locations(certifi.where())  # on macOS, Python does not find the system's
        if self._use.ignore_https_errors:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context

    def check(self, url: str) -> None:
        """Raises BrokenError for an address that is not HTTP, is blocked, or has not been confirmed."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise BrokenError("the backend leads to something that is no http:// or https:// address")
        if host := self._rules.blocker_of(url):
            raise BrokenError(f"the backend is at {parts.hostname}, and chat.blockHosts has {host}; remove it there")
        if not self._may_reach(url):
            raise BrokenError(f"the backend leads to {parts.hostname}, which has not been confirmed")

    def headers_for(self, url: str, own: Mapping[str, str]) -> urllib3.HTTPHeaderDict:
        use = self._use
        headers = urllib3.HTTPHeaderDict({"Accept-Language": use.locale} if use.locale else {})
        if (login := use.http_credentials) and self._is_for(url, login.origin):
            headers["Authorization"] = _basic(login.username, login.password)
        if in_address := _login_in(url):
            headers["Authorization"] = in_address
        headers.update((self._rules.is_own(url) and use.extra_http_headers) or {})
        headers.update(own)
        headers["User-Agent"] = marked_user_agent(headers.get("User-Agent") or use.user_agent or "").strip()
        return headers

    def proxy_for(self, url: str) -> str | None:
        """Returns the proxy's address with its log-in: that of use.proxy, or else that of the environment."""
        parts, proxy = urlsplit(url), self._use.proxy
        host = parts.hostname or ""
        if proxy is None:
            server = None if is_loopback(url) or proxy_bypass(host) else getproxies().get(parts.scheme)
            server = server and (server if "://" in server else f"http://{server}")
        elif any(fnmatch(host, f"*{one}" if one[0] == "." else one) for one in _listed(proxy.bypass)):
            server = None
        else:
            login = (
                f"{quote(proxy.username, safe='')}:{quote(proxy.password or '', safe='')}@" if proxy.username else ""
            )
            scheme, _, rest = proxy.server.partition("://")
            server = f"{scheme}://{login}{rest.rpartition('@')[2] if login else rest}"
        if server and not server.startswith("http"):
            raise BrokenError("only the browser can use a SOCKS proxy; name an HTTP one in use.proxy")
        return server

    def pool_for(self, url: str, on_connect: Callable[[], None]) -> urllib3.PoolManager:
        """Returns a new pool for each request: a server may close a kept connection just as a question goes out."""
        is_secure = urlsplit(url).scheme == "https"
        tls: dict[str, Any] = {"ssl_context": self.tls, "cert_reqs": self.tls.verify_mode} if is_secure else {}
        if proxy := self.proxy_for(url):
            login = _login_in(proxy)
            headers = {"Proxy-Authorization": login} if login else {}
            pool: urllib3.PoolManager = urllib3.ProxyManager(without_login(proxy), proxy_headers=headers, **tls)
        else:
            pool = urllib3.PoolManager(**tls)
        pool.pool_classes_by_scheme = _pool_classes(on_connect)
        return pool

    def _is_for(self, url: str, origin: str | None) -> bool:
        """Tells whether use.httpCredentials may go to this address."""
        if origin:
            return origin_of(url) == origin_of(origin)
        is_downgraded = (self._use.base_url or "").lower().startswith("https:") and urlsplit(url).scheme == "http"
        return self._rules.is_own(url) and not is_downgraded


def origin_of(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()


def _pool_classes(on_connect: Callable[[], None]) -> dict[str, Any]:
    """Returns pools that call `on_connect`, which tells a host that cannot be reached from one that is slow."""

    class Plain(HTTPConnection):
        def connect(self) -> None:
            super().connect()
            on_connect()

    class Secure(Plain, HTTPSConnection):
        def connect(self) -> None:
            super().connect()
            self.is_verified = True  # or urllib3 warns of use.ignoreHTTPSErrors with every request

    class PlainPool(urllib3.HTTPConnectionPool):
        ConnectionCls = Plain

    class SecurePool(urllib3.HTTPSConnectionPool):
        ConnectionCls = Secure

    return {"http": PlainPool, "https": SecurePool}


def _listed(hosts: str | None) -> list[str]:
    return (hosts or "").lower().replace(",", " ").split()


def _login_in(url: str) -> str | None:
    parts = urlsplit(url)
    return _basic(unquote(parts.username), unquote(parts.password or "")) if parts.username else None


def _basic(username: str, password: str) -> str:
    return "Basic " + b64encode(f"{username}:{password}".encode(errors="replace")).decode()
