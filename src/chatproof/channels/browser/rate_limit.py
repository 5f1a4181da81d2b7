"""What a site that answers with HTTP 429 asks for."""

import time

from playwright.sync_api import Page

from chatproof.channels.browser.traffic import Traffic
from chatproof.channels.retry_after import seconds_asked_for

_FRESH_S = 5


def retry_after_s(page: Page) -> float | None:
    """How long to wait, if a 429 has turned away the page, its widget or a question; 0 if it named no time."""
    traffic = Traffic.known_on(page)
    denial = traffic.denials.blamed if traffic else None
    return seconds_asked_for(denial.headers) if denial and denial.status == 429 else None


def has_fresh_429(page: Page) -> bool:
    """It is not known yet whether the reply comes all the same."""
    denial = traffic.denials.of_the_turn() if (traffic := Traffic.known_on(page)) else None
    return denial is not None and denial.status == 429 and time.monotonic() - denial.at < _FRESH_S
