"""Learn the secrets that a browser context is given and gets."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from playwright.sync_api import BrowserContext, Error, Page, Request, Response, WebSocket

from chatproof.browser.scripts import read_scripts
from chatproof.browser.session.playwright_internals import untraced
from chatproof.browser.session.screen import Screen, read_screen
from chatproof.redaction import credentials, page_tokens
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.tokens import tokens_in_path

_CALLS = ("document", "fetch", "xhr", "eventsource")
# A longer message is an upload, and holds no token that a shorter one does not.
_LONGEST_MESSAGE = 100_000
_OPEN: dict[BrowserContext, "CredentialWatch"] = {}


def collect_credentials(context: BrowserContext, secrets: Secrets) -> dict[Page, Screen]:
    """Collect before the context is closed. Only the first call does anything, and returns what the pages showed."""
    if not (watch := _OPEN.pop(context, None)):
        return {}
    if watch.is_log_in:
        secrets.add(*chain.from_iterable(watch.passwords.values()))
        secrets.add(*credentials.in_storage_state(context.storage_state(indexed_db=True)))
        return {}
    return collect_from_pages(context, secrets)


def collect_from_pages(context: BrowserContext, secrets: Secrets) -> dict[Page, Screen]:
    """Learn the cookies and the tokens that the pages hold, and return what they show, which the same call tells."""
    secrets.add_seen(credentials.in_storage_state({"cookies": untraced(context.cookies)}))
    screens = {page: read_screen(page) for page in context.pages}
    for content in (content for screen in screens.values() for content in screen.values() if content):
        secrets.add_seen(token for name, value in content.storage for token in page_tokens.in_storage(name, value))
        secrets.add_seen(token for script in content.scripts for token in page_tokens.in_script(script))
    return screens


def collect_open_contexts(secrets: Secrets) -> None:
    """Collect before a conversation that goes on is shown, as no request has a cookie that was only just set."""
    for context, watch in list(_OPEN.items()):
        if watch.secrets is secrets:
            with suppress(Error):
                collect_from_pages(context, secrets)


def follow_open_contexts(secrets: Secrets) -> None:
    """Collect from each response too, at a round trip each, as a test written by hand may print a reply at once."""
    for context, watch in _OPEN.items():
        if watch.secrets is secrets:
            context.on("response", watch.on_response)


def _forget(context: BrowserContext) -> None:
    _OPEN.pop(context, None)


class CredentialWatch:
    """Collects the secrets of a context until that is closed. Make it before the context has a page."""

    def __init__(self, context: BrowserContext, secrets: Secrets, *, is_log_in: bool) -> None:
        self.secrets = secrets
        self.is_log_in = is_log_in
        self.passwords: dict[str, list[str]] = {}
        self._headers: set[tuple[str, str]] = set()
        _OPEN[context] = self
        # These events come with their headers, and the reader asks for them anyway: nothing here costs a round trip.
        context.on("request", self._on_request)
        context.on("page", lambda page: page.on("websocket", self._on_socket))
        context.on("close", _forget)
        if is_log_in:
            context.expose_function("__chatproofPasswordTyped", self._on_password)
            context.add_init_script(read_scripts("session/password_fields.js"))
        close = context.close

        def collect_and_close(**options: Any) -> None:
            """Collect first, as a test or the saving of a video may close the context before its owner does."""
            with suppress(Error):
                collect_credentials(context, secrets)
            close(**options)

        context.close = collect_and_close  # type: ignore[method-assign]

    def _on_password(self, field: str, value: str) -> None:
        """Note what a password field holds. Typed key by key, each value replaces the one that it begins with."""
        entries = self.passwords.setdefault(field, [])
        if entries and value.startswith(entries[-1]):
            entries.pop()
        entries.append(value)

    def _on_request(self, request: Request) -> None:
        new = request.headers.items() - self._headers
        self._headers |= new
        self._note(value for name, text in new for value in credentials.in_header(name, text))
        if request.url.startswith("http"):
            self._note(credentials.in_address(request.url))
            if request.resource_type in _CALLS:
                self._note(page_tokens.in_query(request.url))
                self.secrets.add_seen_in_a_path(tokens_in_path(request.url))
                self._note(page_tokens.named_in(_as_text(request.post_data_buffer or b"")))

    def on_response(self, response: Response) -> None:
        if response.request.resource_type in _CALLS:
            with suppress(Error):
                self.secrets.add_seen(credentials.in_header("set-cookie", response.header_value("set-cookie") or ""))

    def _on_socket(self, socket: WebSocket) -> None:
        self._note([*credentials.in_address(socket.url), *page_tokens.in_socket_address(socket.url)])
        socket.on("framesent", lambda frame: self._note(page_tokens.in_frame(_as_text(frame))))

    def _note(self, values: Iterable[str]) -> None:
        if self.is_log_in:
            self.secrets.add(*values)
        else:
            self.secrets.add_seen(values)


def _as_text(message: str | bytes) -> str:
    start = message[:_LONGEST_MESSAGE]
    return start if isinstance(start, str) else start.decode(errors="replace")
