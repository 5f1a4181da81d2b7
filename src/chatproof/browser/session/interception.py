"""Add the configured headers for the site's own hosts, and keep the page from the blocked ones.

Playwright's routes cannot: they miss redirects and carry a header along them, and they answer every CORS preflight
themselves, which would hide a chat that is broken for visitors. Chromium's own interception sees every hop.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser, BrowserContext, CDPSession, Error, Page

from chatproof.browser.session.context_setup import marked_headers
from chatproof.errors import BrokenError
from chatproof.host_rules import HostRules
from chatproof.model.settings import Settings

CDPData = dict[str, Any]
_REFUSED = re.compile("handshake|authentication", re.IGNORECASE)
# The interception holds for a whole browser, which so serves one site at a time.
_sessions: WeakKeyDictionary[Browser, CDPSession] = WeakKeyDictionary()


def intercept(session: CDPSession, patterns: list[dict[str, str]], change: Callable[[CDPData], CDPData]) -> None:
    """Pause each request that fits a pattern, and let it go on with its changes. An "errorReason" fails it."""

    def on_paused(event: CDPData) -> None:
        with suppress(Error):  # its page has gone
            changes = change(event) | {"requestId": event["requestId"]}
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
