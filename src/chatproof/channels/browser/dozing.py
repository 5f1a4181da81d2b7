"""Leave the page alone while the wire shows that a reply is not over. The page notes its own times meanwhile."""

import time

from playwright.sync_api import Page

from chatproof.channels.browser.exchange import Exchange
from chatproof.channels.browser.fibers import sleep

_CHECK_EVERY_S = 0.05
_LONGEST_S = 1.0
# After news, the screen may take this long to catch up.
_CATCHING_UP_S = 1.0


def doze(page: Page, exchange: Exchange) -> bool:
    """True if it did. It lasts while the reply's routes are open, and have brought nothing yet or bring ever more."""
    started, has_dozed = time.monotonic(), False
    while time.monotonic() - started < _LONGEST_S and _is_under_way(exchange):
        sleep(page, _CHECK_EVERY_S)
        has_dozed = True
    return has_dozed


def _is_under_way(exchange: Exchange) -> bool:
    own = exchange.own_routes
    if not own or any(route.ended_at or route.is_too_large for route in own if route not in exchange.calls):
        return False
    if all(route.ended_at for route in own):
        return False
    now = time.monotonic()
    if any(route.flows_until > now for route in own):
        return True
    news = [max(route.flows_until, route.ended_at or 0) for route in exchange.routes]
    return now - max(news) > _CATCHING_UP_S and not any(route.size for route in own)
