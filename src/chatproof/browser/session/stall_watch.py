"""Notice a browser that stands still while this process does not, as one that is swapped out or far away may."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, Page

from chatproof.browser.session.fibers import Fiber
from chatproof.browser.session.untraced import untraced
from chatproof.browser.traffic.exchange import Exchange
from chatproof.system.stalls import STALLS
from chatproof.wire.limits import MOST_CHARACTERS

_SLOW_S = 1


@contextmanager
def watching_for_a_stall(page: Page, exchange: Exchange) -> Iterator[None]:
    """If the block is slow, the browser itself is asked something. It answers at once however busy the page is."""
    started = time.monotonic()

    def ask() -> None:
        if any(route.size > MOST_CHARACTERS for route in exchange.routes):  # a flood holds up the browser too
            return
        asked_at = time.monotonic()
        with suppress(Error):
            untraced(page.context.cookies)
            if time.monotonic() - asked_at >= _SLOW_S:
                STALLS.note(started)

    timer = asyncio.get_running_loop().call_later(_SLOW_S, Fiber, ask)
    try:
        yield
    finally:
        timer.cancel()
