"""Everything that chatproof takes from Playwright's private interfaces, as no public one does the same.

After an upgrade, tests/browser/session/test_playwright_internals.py tells whether they still hold.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from playwright.sync_api import BrowserContext, Page, Playwright

T = TypeVar("T")

try:
    from playwright._impl.channel_owner import ApiZone
    from playwright._impl.utils.zones import current_zone

    _INTERNAL = current_zone().with_("apiZone", ApiZone(api_name="", frames=[], title=None, internal=True))
except (ImportError, AttributeError, TypeError):  # all still works, with larger traces
    _INTERNAL = None  # type: ignore[assignment]


def run_loop_until(playwright: Playwright | BrowserContext | Page, awaitable: Awaitable[T]) -> T:
    """Let Playwright's event loop run until there is a result, as each call of its sync API does."""
    result: T = playwright._sync(awaitable)
    return result


def untraced(call: Callable[[], T]) -> T:
    """Keep a call out of the trace, where it would cost two snapshots and bury the visitor's steps."""
    return _INTERNAL.run(call) if _INTERNAL else call()


def pause(page: Page, milliseconds: float) -> None:
    """Wait without a step in the trace. Unlike fibers.sleep(), this raises if the page goes meanwhile."""
    untraced(lambda: page.wait_for_timeout(milliseconds))
