"""Decide what a page may send to each host: add the configured headers, block hosts, and guard the questions.

Playwright's routes see every frame and worker. But they miss redirects and carry a header along them, and they answer
every CORS preflight themselves, which would hide a chat that is broken for visitors. Chromium's own interception sees
every hop.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from playwright.sync_api import (
    Browser,
    BrowserContext,
    CDPSession,
    Error,
    Frame,
    Page,
    Request,
    Route,
    WebSocket,
    WebSocketRoute,
)

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.session.context_setup import marked_headers
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import is_in_request
from chatproof.errors import BrokenError
from chatproof.host_rules import HostRules
from chatproof.model.settings import Settings

CDPData = dict[str, Any]
_READING = ("GET", "HEAD", "OPTIONS")
_REFUSED = re.compile("handshake|authentication", re.IGNORECASE)
# The interception holds for a whole browser, which so serves one site at a time.
_sessions: WeakKeyDictionary[Browser, CDPSession] = WeakKeyDictionary()


def intercept(session: CDPSession, patterns: list[dict[str, str]], change: Callable[[CDPData], CDPData]) -> None:
    """Pause each request that fits a pattern, and let it go on with its changes. An "errorReason" fails it."""

    def on_paused(event: CDPData) -> None:
        changes = change(event) | {"requestId": event["requestId"]}
        with suppress(Error):  # its page has gone
            session.send("Fetch.failRequest" if "errorReason" in changes else "Fetch.continueRequest", changes)

    session.on("Fetch.requestPaused", on_paused)
    session.send("Fetch.enable", {"patterns": patterns})


def adding_headers(request: CDPData, added: dict[str, str]) -> CDPData:
    headers = [*request["headers"].items(), *added.items()]
    by_name = {name.lower(): {"name": name, "value": value} for name, value in headers}
    return {"headers": list(by_name.values())}


class Interception:
    """Applies use.extraHTTPHeaders and chat.blockHosts to a browser. With neither, it installs nothing."""

    def __init__(self, settings: Settings) -> None:
        self._rules = rules = HostRules.of(settings)
        # For every host, the context sends them itself.
        self._headers = {} if rules.is_every_host_own else marked_headers(settings.use.extra_http_headers or {})
        self._is_chromium = True

    def start(self, browser: Browser) -> None:
        """Begin to intercept. Call it before the browser has a page of the site."""
        if earlier := _sessions.pop(browser, None):
            earlier.detach()
        self._is_chromium = browser.browser_type.name == "chromium"
        if self._headers and not self._is_chromium:
            raise BrokenError(
                f"use.extraHTTPHeaders: {browser.browser_type.name} cannot keep them to the site's own hosts; "
                'use chromium, or set chat.siteHosts to "*" to send them to every host'
            )
        hosts = [*self._rules.blocked, *(self._rules.own if self._headers else [])]
        if hosts and self._is_chromium:
            _sessions[browser] = browser.new_browser_cdp_session()
            intercept(_sessions[browser], [{"urlPattern": f"*{host.name}*"} for host in hosts], self._on_request)

    def cover(self, context: BrowserContext) -> None:
        """Block in the context what the browser's interception does not see."""
        if not self._rules.blocked:
            return
        context.route_web_socket(self._is_blocked, lambda socket: socket.close())
        if not self._is_chromium:
            context.route(self._is_blocked, lambda route: route.abort("aborted"))

    def warnings_of(self, page: Page) -> list[str]:
        """Return a list of warnings that grows while the page is open."""
        warnings: list[str] = []

        def on_error(url: str, error: str) -> None:
            warning = (
                f"the WebSocket at {urlsplit(url).path} was refused, and use.extraHTTPHeaders do not reach its "
                'handshake; if it needs them, set chat.siteHosts to "*", which sends them to every host'
            )
            if self._rules.is_own(url) and _REFUSED.search(error) and warning not in warnings:
                warnings.append(warning)

        if self._headers:
            page.on("websocket", lambda socket: socket.on("socketerror", partial(on_error, socket.url)))
        return warnings

    def _is_blocked(self, url: str) -> bool:
        return self._rules.blocker_of(url) is not None

    def _on_request(self, event: CDPData) -> CDPData:
        request = event["request"]
        if self._is_blocked(request["url"]):
            # Analytics may carry the question, and one that is cancelled is not taken for a failed chat request.
            return {"errorReason": "BlockedByClient" if event["resourceType"] == "Document" else "Aborted"}
        return adding_headers(request, self._headers) if self._headers and self._rules.is_own(request["url"]) else {}


class PageGuard:
    """From the first question on, stops what a page sends to a barred address. Make it before the page loads."""

    def __init__(self, page: Page, why_barred: Callable[[str], str | None], marker: str) -> None:
        self._page, self._why_barred, self._marker = page, why_barred, marker
        self._has_begun = False
        self._intercepted: set[Frame] = set()
        self._requests: set[str] = set()
        self._of_the_conversation: str | None = None
        self._of_the_turn: str | None = None
        page.route_web_socket(self._is_barred, self._on_socket)
        page.on("websocket", self._watch_socket)

    def before_question(self) -> None:
        if reason := self._why_barred(self._page.url):
            raise BrokenError(reason)
        self._of_the_turn = None
        if not self._has_begun:
            self._has_begun = True
            self._page.context.route(self._is_barred, self._on_route)
            self._page.on("request", self._on_request)
        for frame in [frame for frame in self._page.frames if frame.url and frame not in self._intercepted]:
            self._intercepted.add(frame)
            with suppress(Error):  # its parent's session covers it, or the browser is no Chromium
                session = self._page.context.new_cdp_session(frame)
                intercept(session, [{"urlPattern": "*"}], self._on_hop)
                session.send("Network.enable")
                session.send("Network.setBypassServiceWorker", {"bypass": True})  # its redirects would go unseen

    def why_stopped(self, *, is_reply_missing: bool) -> str | None:
        """Say why something was stopped. Without our text it may be analytics, and counts only if no reply came."""
        return self._of_the_conversation or (self._of_the_turn if is_reply_missing else None)

    def _is_barred(self, url: str) -> bool:
        return self._why_barred(url) is not None

    def _stops(self, url: str, body: str | bytes, *, only_reads: bool) -> bool:
        """Decide on one request or message, and note why it is stopped."""
        if not (self._has_begun and (reason := self._why_barred(url))):
            return False
        has_text = self._has_our_text(url, body)
        if only_reads and not has_text:
            return False
        if has_text and not is_tracker(url):
            self._of_the_conversation = self._of_the_conversation or reason
        elif has_text or not is_tracker(url):
            self._of_the_turn = self._of_the_turn or reason
        return True

    def _has_our_text(self, url: str, body: str | bytes) -> bool:
        parts, body = urlsplit(url), body.encode(errors="replace") if isinstance(body, str) else body
        has_the_marker = self._marker.encode() in f"{parts.path}?{parts.query}".lower().encode() + body.lower()
        return has_the_marker or is_in_request(Traffic.on(self._page).last_question, url, body)

    def _stops_request(self, request: Request) -> bool:
        return self._stops(request.url, request.post_data_buffer or b"", only_reads=request.method in _READING)

    def _on_route(self, route: Route) -> None:
        with suppress(Error):  # its page has gone
            route.abort("blockedbyclient") if self._stops_request(route.request) else route.fallback()

    def _on_request(self, request: Request) -> None:
        """Note a redirect, so that the conversation ends even where that cannot be stopped."""
        if request.redirected_from:
            self._stops_request(request)

    def _on_hop(self, event: CDPData) -> CDPData:
        request = event["request"]
        body, only_reads = request.get("postData", ""), request["method"] in _READING
        # A first hop is left to the routes, as one of the test's own may answer it.
        is_redirected = event.get("networkId") in self._requests
        self._requests.add(event.get("networkId", ""))
        is_stopped = is_redirected and self._stops(request["url"], body, only_reads=only_reads)
        return {"errorReason": "BlockedByClient"} if is_stopped else {}

    def _watch_socket(self, socket: WebSocket) -> None:
        """Note what a socket sends, so that the conversation ends even for a worker's, which cannot be stopped."""

        def on_sent(message: str | bytes) -> None:
            self._stops(socket.url, message, only_reads=False)

        socket.on("framesent", on_sent)

    def _on_socket(self, socket: WebSocketRoute) -> None:
        if self._stops(socket.url, b"", only_reads=True):
            return socket.close()
        server = socket.connect_to_server()

        def on_message(message: str | bytes) -> None:
            if not self._stops(socket.url, message, only_reads=False):
                server.send(message)
            elif self._has_our_text(socket.url, message):  # or the widget would wait for a reply
                socket.close()

        return socket.on_message(on_message)
