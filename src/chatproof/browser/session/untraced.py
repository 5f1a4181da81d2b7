"""Keep the reader's own looks out of a trace, where each would cost two snapshots and bury the visitor's steps.

Playwright has no public way to do so. If its private one moves, the looks are traced again, and test_untraced.py fails.
"""

from collections.abc import Callable
from typing import TypeVar

from playwright.sync_api import Page

T = TypeVar("T")

try:
    from playwright._impl.channel_owner import ApiZone
    from playwright._impl.utils.zones import current_zone

    _INTERNAL = current_zone().with_("apiZone", ApiZone(api_name="", frames=[], title=None, internal=True))
except (ImportError, AttributeError, TypeError):
    _INTERNAL = None  # type: ignore[assignment]


def untraced(call: Callable[[], T]) -> T:
    return _INTERNAL.run(call) if _INTERNAL else call()


def pause(page: Page, milliseconds: float) -> None:
    """Raises if the page goes meanwhile."""
    untraced(lambda: page.wait_for_timeout(milliseconds))
