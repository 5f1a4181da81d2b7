"""What a site that answers with HTTP 429 asks for."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from playwright.sync_api import Page

from chatproof.channels.browser.traffic import Traffic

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


def seconds_asked_for(headers: Mapping[str, str]) -> float:
    asked = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", asked):
        return float(asked)
    if not (until := _date(asked)):
        return 0
    # By the server's own clock, which may differ from this machine's.
    return max((until - (_date(headers.get("date", "")) or datetime.now(UTC))).total_seconds(), 0)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
