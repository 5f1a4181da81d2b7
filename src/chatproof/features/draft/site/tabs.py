"""Load one address in a tab of its own, in a browser that sends nothing but GET.

Chromium's interception for the whole browser sees each hop of a redirect, and what a page sends as it closes.
"""

import base64
import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from playwright.sync_api import BrowserContext, CDPSession, Error, Page, Request
from pydantic import ValidationError

from chatproof.browser.scripts import read_scripts
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.interception import CDPData
from chatproof.browser.session.navigation import cause_and_fix
from chatproof.browser.session.site import Site
from chatproof.features.draft.site.addresses import Address
from chatproof.features.draft.site.links import acts
from chatproof.features.draft.site.loads import Drawn, File, Moved, Unread
from chatproof.wire.blocked import ALLOW_LIST, fix_for_status

PAGE_S = 30.0
_MOST_BYTES = 30_000_000
_MOST_HTML = 5_000_000
_RESTING_S = 8.0
# A request that stays open for longer is taken for a long poll, which never ends.
_LONGEST_REQUEST_S = 5.0
_API = 'globalThis[Symbol.for("chatproof.draft")]'
_DRAWING = ("Script", "Stylesheet", "XHR", "Fetch")
_WEB_PAGES = ("text/html", "application/xhtml+xml", "")
_DOCUMENTS = {
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
_SAVE_IT = "save the page and give the file instead"


@contextmanager
def guarded_tabs(site: Site) -> Iterator["Tabs"]:
    """Yield the tabs of a context that is logged in. From here on, the site's browser sends only GET."""
    with site.unrecorded_context(service_workers="block", accept_downloads=False, java_script_enabled=True) as context:
        context.add_init_script(_init_script())
        assert context.browser
        yield Tabs(context, context.browser.new_browser_cdp_session())


@cache
def _init_script() -> str:
    modules = (f"js/{name}.js" for name in ("hooks", "tree", "copy", "rest", "disclose", "page"))
    script = read_scripts(*modules, package="chatproof.features.draft.site")
    return f"(() => {{\n{script}\n{_API} = {{ settle, read }};\n}})();"


class Tabs:
    """Opens the tabs, and decides on every request of the browser. `may_frame` says what an iframe may load."""

    def __init__(self, context: BrowserContext, session: CDPSession) -> None:
        self.context = context
        self.may_frame: Callable[[Address], bool] = lambda _: False
        self._session = session
        self._by_frame: dict[str, _Tab] = {}
        session.on("Fetch.requestPaused", self._on_paused)
        responses = {"urlPattern": "*", "resourceType": "Document", "requestStage": "Response"}
        session.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}, responses]})

    @property
    def is_lost(self) -> bool:
        return not (self.context.browser and self.context.browser.is_connected())

    def load(self, address: Address, seconds: float, raw_bytes: int = 0) -> Drawn | File | Moved:
        """Load the address, or raise Unread. With `raw_bytes`, it is a file of at most that size, whatever its type."""
        tab = None
        try:
            tab = _Tab(self.context.new_page(), address, raw_bytes)
            self._by_frame[tab.frame_id] = tab
            with TimeLimit(seconds, "", TimeoutError):
                return tab.load()
        except TimeoutError:
            raise Unread(f"it did not load within {seconds:.0f} s", "check that the site is up") from None
        except Error as error:
            cause, fix = cause_and_fix(error)
            raise Unread(f"it did not load ({cause})", fix) from None
        finally:
            if tab:
                tab.close()
                del self._by_frame[tab.frame_id]

    def _on_paused(self, event: CDPData) -> None:
        tab, request = self._by_frame.get(event.get("frameId", "")), {"requestId": event["requestId"]}
        with suppress(Error):  # its page has gone
            if "responseStatusCode" in event:
                goes_on = not tab or tab.takes_response(event, self._session)
            else:
                goes_on = "responseErrorReason" in event or self._may_send(event, tab)
            if goes_on:
                self._session.send("Fetch.continueRequest", request)
            else:  # with this reason, a page that wanted to leave stays as it is
                self._session.send("Fetch.failRequest", request | {"errorReason": "Aborted"})

    def _may_send(self, event: CDPData, tab: "_Tab | None") -> bool:
        request, kind = event["request"], event["resourceType"]
        headers = _by_name(request["headers"].items())
        address = Address.of(request["url"])
        # The browser asks another host with OPTIONS whether it may send a GET.
        is_preflight = request["method"] == "OPTIONS" and headers.get("access-control-request-method") == "GET"
        if request["method"] != "GET" and not is_preflight:
            if tab and kind in _DRAWING:
                tab.has_stopped_a_call = True
            return False
        if "prefetch" in headers.get("sec-purpose", ""):
            return False
        if kind == "Document":
            if tab:
                return tab.may_navigate(request["url"] + request.get("urlFragment", ""))
            return bool(address and not acts(address) and self.may_frame(address))
        if headers.get("accept") == "text/event-stream" or (address and kind in ("XHR", "Fetch") and acts(address)):
            return False
        return kind in _DRAWING or is_preflight


class _Tab:
    """One page, which may make one navigation. A second is a redirect, and is left to the caller."""

    def __init__(self, page: Page, address: Address, raw_bytes: int) -> None:
        self._page, self._address, self._raw_bytes = page, address, raw_bytes
        self.has_stopped_a_call = False
        self._has_navigated = self._is_reading = False
        self._outcome: File | Moved | Unread | None = None
        self._open_requests: dict[Request, float] = {}
        self._requests_finished = self._bytes = 0
        session = page.context.new_cdp_session(page)
        self.frame_id: str = session.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
        session.on("Network.dataReceived", self._on_data)
        session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
        page.on("request", lambda request: self._open_requests.update({request: time.monotonic()}))
        page.on("requestfinished", self._on_finished)
        page.on("requestfailed", self._on_ended)
        page.on("popup", _close)

    def close(self) -> None:
        _close(self._page)

    def load(self) -> Drawn | File | Moved:
        try:
            self._page.goto(str(self._address), wait_until="commit", timeout=0)
            self._settle()
            if not self._outcome:
                return self._read()
        except Error:
            if not self._outcome:
                raise
        if isinstance(self._outcome, Unread):
            raise self._outcome
        return self._outcome

    def may_navigate(self, url: str) -> bool:
        if self._has_navigated and not self._is_reading:
            self._outcome = self._outcome or Moved(url)
        is_first, self._has_navigated = not self._has_navigated, True
        return is_first

    def takes_response(self, event: CDPData, session: CDPSession) -> bool:
        """Tell whether the browser gets the response to the navigation. If not, it is the outcome."""
        status = event["responseStatusCode"]
        headers = _by_name((one["name"], one["value"]) for one in event.get("responseHeaders", []))
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        is_download = headers.get("content-disposition", "").lower().startswith("attachment")
        if status in (301, 302, 303, 307, 308) and "location" in headers:
            return True
        if status >= 300 or status in (204, 205):
            self._outcome = _refusal(status)
        elif kind in _WEB_PAGES and not is_download and not self._raw_bytes:
            return True
        elif self._raw_bytes or kind in _DOCUMENTS or self._address.suffix in _DOCUMENTS.values():
            content, is_whole = _body(session, event["requestId"], self._raw_bytes or _MOST_BYTES)
            self._outcome = File(content, _DOCUMENTS.get(kind, self._address.suffix), is_whole)
        else:
            self._outcome = Unread("it is no web page, PDF or Word file", "give the address of a page")
        return False

    def _settle(self) -> None:
        """Wait until the page is at rest, and no request of it is open or has just ended."""
        until = None
        while not self._outcome:
            finished = self._requests_finished
            is_at_rest = self._call("settle()")
            now = time.monotonic()
            until = until or now + _RESTING_S
            is_waiting = any(now - since < _LONGEST_REQUEST_S for since in self._open_requests.values())
            if now > until or (is_at_rest and not is_waiting and finished == self._requests_finished):
                return

    def _read(self) -> Drawn:
        self._is_reading = True
        if not (told := self._call(f"read({_MOST_HTML})")):
            raise Unread(f"it has more than {_MOST_HTML // 10**6} MB of HTML", "give the address of a smaller page")
        try:
            drawn = Drawn.model_validate(told)
        except ValidationError:
            raise Unread("its scripts have changed how JavaScript writes JSON", _SAVE_IT) from None
        if not drawn.text and self.has_stopped_a_call:
            raise Unread("it shows no text, perhaps because its scripts may send only GET", _SAVE_IT)
        return drawn

    def _call(self, call: str) -> Any:
        # JSON is quicker than Playwright's own format.
        return json.loads(self._page.evaluate(f"async () => JSON.stringify(await {_API}.{call})"))

    def _on_ended(self, request: Request) -> None:
        self._open_requests.pop(request, None)

    def _on_finished(self, request: Request) -> None:
        self._on_ended(request)
        self._requests_finished += not request.is_navigation_request() or request.frame != self._page.main_frame

    def _on_data(self, event: CDPData) -> None:
        self._bytes += event["dataLength"]
        if self._bytes > _MOST_BYTES and not self._outcome:
            self._outcome = too_large()
            self.close()


def too_large() -> Unread:
    return Unread(f"it is larger than {_MOST_BYTES // 10**6} MB", _SAVE_IT)


def _refusal(status: int) -> Unread:
    fixes = {401: fix_for_status(401), 403: fix_for_status(403), 429: f"that is a rate limit: wait, or {ALLOW_LIST}"}
    fix = fixes.get(status, "check that the site is up" if status >= 500 else "check the address")
    return Unread(f"it answered with HTTP {status}", fix, status=status, is_blocked=status in fixes)


def _body(session: CDPSession, request_id: str, most: int) -> tuple[bytes, bool]:
    """Return the start of a paused response, and whether that is all of it."""
    stream = {"handle": session.send("Fetch.takeResponseBodyAsStream", {"requestId": request_id})["stream"]}
    content, is_whole = bytearray(), False
    while not is_whole and len(content) <= most:
        chunk = session.send("IO.read", stream | {"size": 256 * 1024})
        content += base64.b64decode(chunk["data"]) if chunk.get("base64Encoded") else chunk["data"].encode()
        is_whole = chunk["eof"]
    session.send("IO.close", stream)
    return bytes(content[:most]), len(content) <= most


def _by_name(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers}


def _close(page: Page) -> None:
    with suppress(Error):
        page.close()
