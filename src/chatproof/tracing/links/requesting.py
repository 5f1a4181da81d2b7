"""Request the links of a reply as the visitor's browser would, and only from allowed hosts. These calls block."""

import re
import socket
import string
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import quote as percent_encoded
from urllib.parse import urljoin, urlsplit

from urllib3 import BaseHTTPResponse, HTTPHeaderDict

from chatproof.backend.errors import BackendError
from chatproof.backend.http_client import HttpClient, chunks_of
from chatproof.errors import BrokenError
from chatproof.host_rules import HostRules, is_loopback
from chatproof.loading.config import Suite
from chatproof.model.addresses import host_and_port
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Highlight
from chatproof.redaction.tokens import without_secrets
from chatproof.system.background import in_background, map_ahead
from chatproof.text.folding import quote
from chatproof.tracing.links import error_pages
from chatproof.validators.checks.dead_links import LinkState, SeenLink, check_live_links
from chatproof.validators.checks.links import is_on_hosts, links_of
from chatproof.wire.blocked import fix_for_status, leads_to_sign_in

TIMEOUT_S = 15
MOST_IN_A_REPLY, MOST_IN_A_RUN = 30, 1000
_AT_ONCE = 4
_MOST_REDIRECTS = 20  # as in a browser
_START_OF_A_PAGE = 65536
_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
_NO_SUCH_PATH = "/chatproof-no-such-page"
_SIGN_OUT = re.compile(r"(?i)(?<![a-z-])((log|sign)[-_]?(out|off)|abmelden|deconnexion)(?![a-z-])")
_NO_SUCH_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))
_LIVE = LinkState("live")


@dataclass(frozen=True)
class _Response:
    """The answer to one request. `page` is the start of the body, if that is HTML."""

    status: int
    location: str = ""
    page: str = ""
    cookies: Sequence[str] = ()


class LinkRequests:
    """Checks the links of one run's replies. It remembers each answer, so an address is requested once."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        # "*" in chat.siteHosts is about headers, and no leave to request whatever a bot links to.
        rules = replace(HostRules.of(suite.settings), is_every_host_own=False)
        self._rules = rules if suite.channel == "browser" else rules.with_own(suite.address)
        self._lock = threading.Lock()
        self._answers: dict[tuple[str, str], Future[_Response]] = {}

    def check(self, reply: Reply, further_hosts: Sequence[str]) -> CheckResult:
        try:
            links = self._addresses(reply)
        except TimeoutError:
            unread = LinkState("unclear", "it took too long to search for addresses; ask for a shorter one")
            return check_live_links([SeenLink("the reply", unread)], further_hosts)
        why_left = partial(self._why_left, further_hosts=further_hosts)
        states = {url: state for url in links if (state := why_left(url))}
        wanted = [url for url in links if url not in states]
        followed = map_ahead(partial(self._follow, why_left=why_left), wanted[:MOST_IN_A_REPLY], _AT_ONCE)
        states |= dict(zip(wanted, followed, strict=False))
        too_many = LinkState("unclear", f"only {MOST_IN_A_REPLY} links of a reply are requested")
        seen = [SeenLink(_shown(url), states.get(url, too_many), marks) for url, marks in links.items()]
        return check_live_links(seen, further_hosts)

    def _addresses(self, reply: Reply) -> dict[str, list[Highlight]]:
        """Returns each web address that the reply leads to, with its places in the text."""
        base = self._suite.settings.use.base_url or ""
        # A link may show a shortened address, and lead to the whole one.
        labels = [link.text for link in (*reply.links, *(one for card in reply.cards for one in card.links))]
        found: dict[str, list[Highlight]] = {}
        for link in links_of(reply):
            is_a_label = link.is_written and any(link.shown in label for label in labels)
            if is_a_label or link.url.startswith("#") or not (url := _whole(link.url, base)):
                continue
            if link.is_written and url.count("(") > url.count(")"):  # it was taken for the sentence's own
                url += ")"
            if link.is_sure or self._rules.is_own(url):
                found.setdefault(url.partition("#")[0], []).extend(link.highlights)
        return found

    def _why_left(self, url: str, further_hosts: Sequence[str]) -> LinkState | None:
        """Returns the state of an address that is not to be requested. Every redirect comes through here too."""
        if not url.startswith(("http://", "https://")):
            return LinkState("unclear", "it is relative; set use.baseURL to the site's address")
        if not _has_a_host(url):
            return LinkState("dead", "no valid address")
        if host := self._rules.blocker_of(url):
            return LinkState("not_requested", f"chat.blockHosts has {host}")
        if not (self._rules.is_own(url) or is_on_hosts(url, further_hosts)):
            return LinkState("not_requested", "another host; list it in live_links to have it requested")
        if _SIGN_OUT.search(url.split("/", 3)[-1]):
            return LinkState("not_requested", "it may end the saved log-in")
        return None

    def _follow(self, link: str, why_left: Callable[[str], LinkState | None]) -> LinkState:
        suite, url = self._suite, link
        client = HttpClient(suite.settings, suite.storage_state, suite.secrets, TIMEOUT_S)
        try:
            for _ in range(_MOST_REDIRECTS):
                if not (response := self._get(client, url)).location:
                    state = _by_status(response) or _by_address(link, url) or self._by_page(client, url, response.page)
                    return _after_a_redirect(state, url) if url != link else state
                url = _whole(response.location, url) or ""
                if not url:
                    return LinkState("not_requested", "it redirects to something that is no web page")
                if _has_a_host(url) and leads_to_sign_in(link, url):
                    return LinkState("unclear", "it redirects to a page for signing in; run `chatproof login`")
                if left := why_left(url):
                    return _after_a_redirect(left, url)
            return LinkState("dead", "it redirects without end")
        except BackendError as error:
            state = _by_connection(error, url, client)
        except BrokenError as error:
            state = LinkState("unclear", str(error))
        return _after_a_redirect(state, url) if url != link else state

    def _by_page(self, client: HttpClient, url: str, page: str) -> LinkState:
        if heading := error_pages.not_found_heading(page):
            return LinkState("dead", f"the page says {quote(heading, 80)}")
        may_be_any_page = error_pages.is_filled_by_a_script(page) and not error_pages.is_home_page(url)
        if may_be_any_page and self._get(client, urljoin(url, _NO_SUCH_PATH)).status < 300:
            cause = "the site answers any address with a page that a script fills, so only a browser could tell"
            return LinkState("unclear", cause)
        return _LIVE

    def _get(self, client: HttpClient, url: str) -> _Response:
        """Requests the address, unless that was done with the same cookies. A redirect may set one, and come back."""
        headers = client.headers_for(url, _HEADERS)
        cookie_names = sorted(re.findall(r"(?:^|; )([^=;]+)=", headers.get("Cookie", "")))
        key = percent_encoded(url.partition("#")[0], string.punctuation, errors="replace"), " ".join(cookie_names)
        with self._lock:
            if key not in self._answers:
                if len(self._answers) >= MOST_IN_A_RUN:
                    raise BrokenError(f"a run makes only {MOST_IN_A_RUN} requests for links")
                self._answers[key] = in_background(partial(_request, client, url, headers))
        try:
            response = self._answers[key].result(TIMEOUT_S)
        except TimeoutError:
            raise BrokenError(f"no answer in {TIMEOUT_S} s") from None
        client.keep_cookies(url, response.cookies)
        return response


def _request(client: HttpClient, url: str, headers: HTTPHeaderDict) -> _Response:
    with closing(client.send_once("GET", url, headers)) as response:
        is_a_page = response.status < 300 and "html" in response.headers.get("content-type", "").lower()
        cookies = response.headers.getlist("set-cookie")
        page = b"".join(_start_of(response)).decode(errors="replace") if is_a_page else ""
        # A header is read as Latin-1, and a browser sends its bytes back as they came.
        location = percent_encoded(response.get_redirect_location() or "", string.punctuation, "latin-1")
        return _Response(response.status, location, page, cookies)


def _start_of(response: BaseHTTPResponse) -> Iterator[bytes]:
    size = 0
    with suppress(BackendError):  # the status has come, and a browser shows what there is
        for chunk in chunks_of(response):
            yield chunk
            if (size := size + len(chunk)) >= _START_OF_A_PAGE:
                return


def _by_status(response: _Response) -> LinkState | None:
    status = response.status
    if status in (404, 410):
        return LinkState("dead", f"HTTP {status}")
    if status in (401, 403, 429):
        return LinkState("unclear", f"HTTP {status}; {fix_for_status(status)}")
    # One request does not show whether a server's error lasts.
    return None if status < 300 else LinkState("unclear", f"HTTP {status}")


def _by_address(link: str, reached: str) -> LinkState | None:
    """Judges where the redirects have led."""

    def has_become(test: Callable[[str], bool]) -> bool:
        return test(reached) and not test(link.partition("?")[0])

    if has_become(error_pages.is_not_found_address):
        return LinkState("dead", "an error page")
    if has_become(error_pages.is_error_address):
        return LinkState("unclear", "it may be an error page")
    if has_become(error_pages.is_home_page):
        return LinkState("unclear", "the home page, where many sites send a dead link")
    return None


def _by_connection(error: BackendError, url: str, client: HttpClient) -> LinkState:
    """Judges a request that got no response. Behind a proxy, the name and the connection are the proxy's."""
    cause, is_direct = error.cause, not client.proxy_for(url)
    if is_direct and isinstance(cause, ConnectionRefusedError):
        return LinkState("dead", "the connection was refused")
    is_unknown = isinstance(cause, socket.gaierror) and cause.errno in _NO_SUCH_NAME
    if is_direct and is_unknown and not is_loopback(url):  # a browser finds shop.localhost by itself
        return LinkState("dead", "no host has this name")
    return LinkState("unclear", f"no answer in {TIMEOUT_S} s" if isinstance(cause, TimeoutError) else str(error))


def _after_a_redirect(state: LinkState, url: str) -> LinkState:
    return replace(state, cause=f"it redirects to {_shown(url)}: {state.cause}")


def _whole(link: str, base: str) -> str | None:
    """Returns the address as a browser reads it on the page at `base`, or None for a mail address and the like."""
    start, *rest = re.split(r"([?#])", link.strip(), maxsplit=1)
    link = "".join([start.replace("\\", "/"), *rest])
    base = base if base.lower().startswith("http") else "https:" * link.startswith("//")
    try:
        url = urljoin(base, link)
    except ValueError:
        url = link if not link.startswith("//") else f"https:{link}"
    if scheme := re.match(r"(?i)(https?):/*", url):
        return f"{scheme[1].lower()}://{url[scheme.end() :]}"
    return None if re.match(r"(?i)[a-z][a-z\d+.-]*:", url) else url


def _has_a_host(url: str) -> bool:
    try:
        return bool(host_and_port(urlsplit(url).netloc.rpartition("@")[2]))
    except ValueError:
        return False


def _shown(url: str) -> str:
    """Returns the address without what may be secret in it."""
    return (without_secrets(url) + "?..." * ("?" in url) if _has_a_host(url) else url.partition("?")[0])[:200]
