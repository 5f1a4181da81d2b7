"""Send a traceparent with what the page asks of its backend.

A header that the page or its context sets needs the consent of a chat API on another origin, and one of Playwright's
routes would answer the preflight itself. Chromium's own interception adds it after that question is settled.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from playwright.sync_api import CDPSession, Error, Frame, Page

from chatproof.browser.scripts import read_scripts
from chatproof.browser.session.host_guard import PageGuard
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
                    session = self._page.context.new_cdp_session(frame)
                    session.on("Fetch.requestPaused", partial(self._on_request, session))
                    session.send("Fetch.enable", {"patterns": _CALLS})

    def _on_request(self, session: CDPSession, event: dict[str, Any]) -> None:
        request, changes = event["request"], {"requestId": event["requestId"]}
        question, body = Traffic.on(self._page).last_question, request.get("postData", "").encode(errors="replace")
        if self._rules.is_own(request["url"]) or is_in_request(question, request["url"], body):
            others = {name: value for name, value in request["headers"].items() if name.lower() != "traceparent"}
            headers = others | {"traceparent": self._traceparent}
            changes["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        with suppress(Error):  # its page has gone
            session.send("Fetch.continueRequest", changes)
