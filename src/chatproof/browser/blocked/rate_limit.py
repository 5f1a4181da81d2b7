"""Tell whether a conversation has met HTTP 429, and how long the site asks to be left alone."""

import time

from playwright.sync_api import Page

from chatproof.browser.traffic.listener import Traffic
from chatproof.wire.headers import seconds_asked_for

_FRESH_S = 5


def retry_after_s(page: Page) -> float | None:
    """Return how long to wait if a 429 has refused the page, its widget or a question; 0 if it named no time."""
    traffic = Traffic.known_on(page)
    refusal = traffic.refusals.blamed if traffic else None
    return seconds_asked_for(refusal.headers) if refusal and refusal.status == 429 else None


def has_fresh_429(page: Page) -> bool:
    """Tell whether the turn has just had a 429. It is not known yet whether the reply comes all the same."""
    refusal = traffic.refusals.of_the_turn() if (traffic := Traffic.known_on(page)) else None
    return refusal is not None and refusal.status == 429 and time.monotonic() - refusal.at < _FRESH_S
