"""One conversation's cookies, starting from those of a saved log-in."""

from email.message import Message
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request

from chatproof.backend.network import without_login
from chatproof.model.address import is_loopback


class Cookies:
    def __init__(self, storage_state: Any) -> None:
        self._jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
        saved = storage_state.get("cookies") if isinstance(storage_state, dict) else None
        for one in saved if isinstance(saved, list) else []:
            if isinstance(one, dict) and all(isinstance(one.get(key), str) for key in ("name", "value", "domain")):
                self._jar.set_cookie(_cookie(one))

    def header_for(self, url: str) -> str | None:
        self._jar.add_cookie_header(request := _request(url))
        return request.get_header("Cookie")

    def take(self, url: str, set_cookies: list[str]) -> None:
        headers = Message()
        for line in set_cookies:
            headers["Set-Cookie"] = line
        self._jar.extract_cookies(_Response(headers), _request(url))  # type: ignore[arg-type]


class _Response:
    def __init__(self, headers: Message) -> None:
        self.info = lambda: headers


def _request(url: str) -> Request:
    """As in a browser, this machine counts as secure."""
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
