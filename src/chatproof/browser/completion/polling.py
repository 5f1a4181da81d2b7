"""Leave the page alone while the wire shows that a reply is not over. The page notes its own times meanwhile."""

import time

from playwright.sync_api import Page

from chatproof.browser.session.fibers import sleep
from chatproof.browser.traffic.exchange import Exchange

_CHECK_EVERY_S = 0.05
_LONGEST_S = 1.0
# After news, the screen may take this long to catch up.
_CATCHING_UP_S = 1.0


def wait_for_the_wire(page: Page, exchange: Exchange) -> bool:
    """True if it did. It lasts while the reply's routes are open, and have brought nothing yet or bring ever more."""
    started, has_waited = time.monotonic(), False
    while time.monotonic() - started < _LONGEST_S and _is_under_way(exchange):
        sleep(page, _CHECK_EVERY_S)
        has_waited = True
    return has_waited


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
