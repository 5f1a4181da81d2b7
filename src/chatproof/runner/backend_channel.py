"""A backend's conversations for the runner. Their calls block, so each waits in a thread while the fibers go on."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Self, TypeVar

from playwright.sync_api import Playwright

from chatproof.backend.backend import Backend
from chatproof.browser.session.fibers import in_thread
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import Attachment
from chatproof.runner.backends import backend_of

T = TypeVar("T")


class BackendConversation:
    """A conversation with a backend, which is also its own `chat`."""

    def __init__(self, playwright: Playwright, backend: Backend) -> None:
        self._playwright = playwright
        self._chat = self.propagator = backend.chat()
        self._when_idle: Callable[[], None] = lambda: None

    @property
    def chat(self) -> Self:
        return self

    def open(self) -> None:
        self._await(self._chat.open)

    def ask(self, question: str) -> Reply:
        return self._await(partial(self._chat.ask, question))

    def choose(self, label: str) -> Reply:
        return self._await(partial(self._chat.choose, label))

    def close(self) -> None:
        """Closes the connection. This also frees the thread of a call that was given up, at a time-out or at Ctrl-C."""
        in_thread(self._playwright, self._chat.close)

    def is_lost(self) -> bool:
        return False

    def when_idle(self, listener: Callable[[], None]) -> None:
        self._when_idle = listener

    def warnings(self) -> list[str]:
        return list(self._chat.warnings)

    def retry_after_s(self) -> float | None:
        return self._chat.retry_after_s

    def may_be_turned_away(self) -> bool:
        return False

    def finish(self, *, passed: bool) -> list[Attachment]:
        return []

    def _await(self, call: Callable[[], T]) -> T:
        self._when_idle()
        return in_thread(self._playwright, call)


class BackendChannel:
    """Opens conversations with the suite's backend. Playwright lends its loop, and starts no browser."""

    def __init__(self, playwright: Playwright, suite: Suite) -> None:
        self._playwright = playwright
        self._backend = backend_of(suite)

    def conversation(self, name: str) -> closing[BackendConversation]:
        return closing(BackendConversation(self._playwright, self._backend))
