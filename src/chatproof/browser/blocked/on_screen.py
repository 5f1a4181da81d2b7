"""Look for a captcha or a log-in on the screen. Each look costs round trips, so it is for when something is amiss."""

import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.reasons import BlockReason
from chatproof.browser.blocked.refused_requests import RefusedRequests
from chatproof.browser.element import Element, frame_elements, shown_frames
from chatproof.browser.scripts import evaluate
from chatproof.errors import BrokenError
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.blocked import WallKind, demand_of, leads_to_sign_in

_LOOK_EVERY_S = 1.0
# Single sign-on passes through its own pages, and a challenge may let the browser through by itself.
_STANDING_S = 2.0
_CHALLENGE_S = 6.0


@dataclass(frozen=True)
class PageBlocker:
    """A captcha or a log-in that a page shows instead of the widget."""

    kind: WallKind
    floats: bool
    """It is in a layer or a frame, as against being the page."""

    def error(self, page: Page, note: str = "") -> BrokenError:
        what = f"{without_secrets(page.url)} {demand_of(self.kind)} instead of showing the widget{note}"
        return BrokenError(BlockReason.of_blocker(self.kind, what), "blocked")


def blocker_on(page: Page) -> PageBlocker | None:
    for frame in shown_frames(page):
        with suppress(Error):  # it is loading, or has gone
            if found := evaluate(frame, "blockerOnPage()"):
                return PageBlocker(found["kind"], found["floats"] or frame.parent_frame is not None)
    return None


def blocker_over(element: Element) -> str | None:
    """Return the reason if a blocker covers the element."""
    for one in [element, *frame_elements(element.frame)]:
        if kind := one.evaluate("blockerOver(it)"):
            return BlockReason.of_blocker(kind, f"a layer over the widget {demand_of(kind)}")
    return None


def blocker_at(field: Element) -> str | None:
    """Return the reason if a blocker in the widget, or over it, explains that it takes no question."""
    if kind := field.evaluate("blockerBeside(it)"):
        return BlockReason.of_blocker(kind, f"the widget {demand_of(kind)} and takes no question")
    return blocker_over(field)


class BlockCheck:
    """Tells, during the search for the widget, when a blocker stands in its place for good."""

    def __init__(self, page: Page, refusals: RefusedRequests, wanted_url: str) -> None:
        self._page = page
        self._refusals = refusals
        self._wanted_url = wanted_url
        self._blocker: PageBlocker | None = None
        self._looked_at = self._blocker_since = time.monotonic()

    def is_sent_to_sign_in(self) -> bool:
        """Tell whether the site has led to a sign-in page. A widget there is not the one under test."""
        return leads_to_sign_in(self._wanted_url, self._page.url) and blocker_on(self._page) is not None

    def raise_if_certain(self, *, has_clicked: bool) -> None:
        """Call while no widget shows and nothing is left to click. A log-in form alone may yet get one beside it."""
        now = time.monotonic()
        if now - self._looked_at < _LOOK_EVERY_S:
            return
        self._looked_at = now
        if (blocker := blocker_on(self._page)) != self._blocker:
            self._blocker, self._blocker_since = blocker, now
        if now - self._blocker_since < (_CHALLENGE_S if blocker and blocker.kind == "challenge" else _STANDING_S):
            return
        if not blocker:
            if not has_clicked and (refusal := self._refusals.of_the_widgets_own()):
                raise BrokenError(str(refusal), "blocked")
        elif self._was_sent_on or (has_clicked if blocker.floats else blocker.kind in ("captcha", "challenge")):
            raise self._error(blocker)

    def blocker(self) -> BrokenError | None:
        """Return the error for any blocker on the page, as the time is up."""
        return self._error(blocker) if (blocker := blocker_on(self._page)) else None

    @property
    def _was_sent_on(self) -> bool:
        now, wanted = urlsplit(self._page.url), urlsplit(self._wanted_url)
        is_elsewhere = now.netloc.removeprefix("www.") != wanted.netloc.rpartition("@")[2].removeprefix("www.")
        return is_elsewhere or leads_to_sign_in(self._wanted_url, self._page.url)

    def _error(self, blocker: PageBlocker) -> BrokenError:
        return blocker.error(self._page, " (the browser was sent on to that address)" * self._was_sent_on)
