"""Keep a page from sending anything to a host that is not allowed, from the first question on.

Playwright's routes see every frame and worker, but no redirect. Chromium's own interception sees those.
"""

from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error, Frame, Page, Request, Route, WebSocket, WebSocketRoute

from chatproof.browser.blocked.refused_requests import is_tracker
from chatproof.browser.session.interception import CDPData, intercept
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import is_in_request
from chatproof.errors import BrokenError

_READING = ("GET", "HEAD", "OPTIONS")


class PageGuard:
    """Stops what a page sends to an address for which `why_barred` gives a reason. Make it before the page loads."""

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
