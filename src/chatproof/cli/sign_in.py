"""Wait while a person signs in, and tell a log-in from one that was given up."""

import os
import re
import threading
from contextlib import suppress
from queue import SimpleQueue

from playwright.sync_api import BrowserContext, Error, Page, StorageState

from chatproof.browser.session.navigation import not_loaded
from chatproof.cli.state_file import names_in
from chatproof.errors import BrokenError
from chatproof.model.address import without_secrets

_LOOK_EVERY_MS = 100


class Keyboard:
    """Presses of Enter. The end of the input is none."""

    def __init__(self, descriptor: int) -> None:
        self._presses: SimpleQueue[bool] = SimpleQueue()
        self.has_ended = False
        threading.Thread(target=self._listen, args=[descriptor], daemon=True).start()

    def was_pressed(self) -> bool:
        return not self._presses.empty() and self.await_press()

    def await_press(self) -> bool:
        self.has_ended = self.has_ended or not self._presses.get()
        return not self.has_ended

    def _listen(self, descriptor: int) -> None:
        # Not sys.stdin, whose lock would be held when Python exits.
        with suppress(OSError):
            while key := os.read(descriptor, 1):
                if key == b"\n":
                    self._presses.put(True)
        self._presses.put(False)


def sign_in(
    page: Page, url: str, earlier: StorageState | None, keyboard: Keyboard, *, has_window: bool = True
) -> StorageState:
    """The state to save in place of `earlier`."""
    context = page.context
    _load(page, url)
    at_first = context.storage_state(indexed_db=True) if earlier else None
    print("Sign in, then press Enter here or close the window. Ctrl-C saves nothing.", flush=True)
    is_confirmed = _await_end(context, keyboard, has_window=has_window)
    state = context.storage_state(indexed_db=True)
    if not names_in(state):
        raise BrokenError("the site has set no cookie and no storage, so nothing was saved; sign in first")
    if earlier and (names_in(state) < names_in(earlier) or (state == at_first and not is_confirmed)):
        print("It seems that nobody signed in. Enter replaces the earlier log-in anyway; Ctrl-C keeps it.", flush=True)
        if not keyboard.await_press():
            raise BrokenError("nothing was saved, and the earlier log-in is kept")
    return state


def _load(page: Page, url: str) -> None:
    try:
        page.goto(url, wait_until="domcontentloaded")
    except Error as error:
        if page.is_closed():
            raise BrokenError("the window was closed before the site had loaded, so nothing was saved") from None
        # A script may send the page on to the sign-in at once, and the browser may ask for a password.
        if not re.search("interrupted by another navigation|ERR_INVALID_AUTH|ERR_ABORTED", error.message):
            raise not_loaded(without_secrets(url), error) from None


def _await_end(context: BrowserContext, keyboard: Keyboard, *, has_window: bool) -> bool:
    """Whether it was Enter that ended it. A pop-up may come and go, or outlive the page that opened it."""
    while pages := context.pages:
        if keyboard.was_pressed():
            return True
        if keyboard.has_ended and not has_window:
            raise BrokenError("with use.headless and no terminal, there is no window to sign in; run it in a terminal")
        with suppress(Error):  # that page was closed, or has crashed
            pages[0].wait_for_timeout(_LOOK_EVERY_MS)
    return False
