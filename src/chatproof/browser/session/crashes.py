"""Tell that a page or the browser has crashed, and start a new browser in its place."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar

from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright

from chatproof.browser.session.context_setup import with_test_mark
from chatproof.browser.session.fibers import Fiber, wait
from chatproof.errors import BrokenError, first_line

T = TypeVar("T")
_GONE = re.compile(r"has been closed|(browser|connection|target|session) (closed|crashed)", re.IGNORECASE)


class RestartingBrowser(AbstractContextManager["RestartingBrowser"]):
    """Stands in for a Browser. Once that has gone, the next context or page is opened in a new one."""

    def __init__(self, playwright: Playwright, start: Callable[[], Browser]) -> None:
        self._playwright = playwright
        self._start = start
        self._browser = start()
        self._set_up: Callable[[Browser], None] = lambda _: None
        self._restart: Fiber | None = None
        self._failure: Exception | None = None
        self._is_closed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._browser, name)

    def __exit__(self, *_: object) -> None:
        self.close()

    def new_context(self, **options: Any) -> BrowserContext:
        return self._with_browser(lambda browser: browser.new_context(**with_test_mark(browser, options)))

    def new_page(self, **options: Any) -> Page:
        return self._with_browser(lambda browser: browser.new_page(**with_test_mark(browser, options)))

    def new_browser_cdp_session(self) -> Any:
        return self._with_browser(Browser.new_browser_cdp_session)

    def close(self, **options: Any) -> None:
        self._is_closed = True
        if self._restart:
            wait(self._playwright, self._restart.done)
        with suppress(Error):
            self._browser.close(**options)

    def _with_browser(self, action: Callable[[Browser], T]) -> T:
        # Not is_connected(): the news of a crash may still be on its way.
        browser = self._browser
        try:
            return action(browser)
        except Error as error:
            if self._is_closed or (browser.is_connected() and not is_gone(error)):
                raise
        if browser is self._browser:
            self._await_restart()
        return action(self._browser)

    def _await_restart(self) -> None:
        # A fiber of its own: many may wait for it, and any of them may be cancelled.
        if not self._restart or self._restart.done.done():
            self._restart = Fiber(self._replace)
        wait(self._playwright, self._restart.done)
        if self._failure:
            raise BrokenError(f"the browser was lost, and no new one could be had: {first_line(self._failure)}")

    def _replace(self) -> None:
        browser = None
        try:
            with suppress(Error):
                self._browser.close()
            browser = self._start()
            self._set_up(browser)
            self._browser, self._failure = browser, None
        except Exception as error:
            self._failure = error
            if browser:
                with suppress(Error):
                    browser.close()


def on_each_start(browser: Browser | RestartingBrowser, set_up: Callable[[Browser], None]) -> None:
    """Set up this browser now, and any that takes its place. This replaces an earlier `set_up`."""
    if isinstance(browser, RestartingBrowser):
        browser._with_browser(set_up)
        browser._set_up = set_up
    else:
        set_up(browser)


def is_gone(error: Error) -> bool:
    """Tell whether the error says that the page or the browser has gone."""
    return bool(_GONE.search(first_line(error)))


def crash_of(page: Page, *, has_crashed: bool, message: str) -> str | None:
    """Say what has crashed, if anything. Playwright's error, in `message`, can come before its event."""
    if has_crashed or any(words in message for words in ("Target crashed", "Page crashed")):
        return "the page crashed"
    if not page.is_closed() and "has been closed" not in message:
        return None
    try:
        page.context.cookies()  # pages are closed a moment before their browser counts as disconnected
    except Error:
        return "the browser crashed or was closed"
    return "the page was closed"
