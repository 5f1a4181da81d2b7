"""Send a traceparent with what the page asks of its backend.

A header that the page or its context sets needs the consent of a chat API on another origin, and one of Playwright's
routes would answer the preflight itself. Chromium's own interception adds it after that question is settled.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from playwright.sync_api import Error, Frame, Page

from chatproof.browser.scripts import read_scripts
from chatproof.browser.session.host_guard import PageGuard
from chatproof.browser.session.interception import CDPData, adding_headers, intercept
from chatproof.browser.session.playwright_internals import untraced
from chatproof.browser.traffic.listener import Traffic
from chatproof.browser.traffic.request_matching import is_in_request
from chatproof.host_rules import HostRules
from chatproof.model.settings import Settings

_CALLS = [{"resourceType": kind} for kind in ("XHR", "Fetch", "EventSource")]


class Propagation:
    """The browser's side of channel.Propagator."""

    def __init__(self, page: Page, settings: Settings) -> None:
        self._page = page
        self._rules = HostRules.of(settings)
        self._reaches_handshakes = settings.chat.traces is not None and settings.chat.traces.propagate == "handshake"
        self._traceparent = ""
        self._intercepted: set[Frame] = set()

    def keep_from(self, why_barred: Callable[[str], str | None], marker: str) -> PageGuard:
        """Guard the page against barred hosts, but for those of chat.blockHosts, which get nothing as it is."""
        return PageGuard(self._page, lambda url: None if self._rules.blocker_of(url) else why_barred(url), marker)

    def of_the_connection(self, traceparent: str) -> None:
        """Set the traceparent for sockets' handshakes. Call it before the page is loaded."""
        if self._reaches_handshakes:
            self._page.set_extra_http_headers({"traceparent": traceparent})

    def of_the_turn(self, traceparent: str) -> None:
        self._traceparent = traceparent
        if Traffic.on(self._page).is_scripted:
            return
        script = f"(traceparent) => {{\n{read_scripts('session/propagation.js')}\npropagate(traceparent); }}"
        for frame in (frame for frame in self._page.frames if frame.url):  # one that never loaded would never answer
            with suppress(Error):  # it has gone
                untraced(partial(frame.evaluate, script, traceparent))
            if frame not in self._intercepted:
                self._intercepted.add(frame)
                with suppress(Error):  # its parent's session covers it, or the browser is no Chromium
                    intercept(self._page.context.new_cdp_session(frame), _CALLS, self._on_request)

    def _on_request(self, event: CDPData) -> CDPData:
        request, question = event["request"], Traffic.on(self._page).last_question
        url, body = request["url"], request.get("postData", "").encode(errors="replace")
        is_the_bots = self._rules.is_own(url) or is_in_request(question, url, body)
        return adding_headers(request, {"traceparent": self._traceparent}) if is_the_bots else {}
