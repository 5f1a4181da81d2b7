"""While the widget is being looked for: tell when a wall stands in its place for good."""

import time
from urllib.parse import urlsplit

from playwright.sync_api import Page

from chatproof.browser.blocked.on_screen import PageWall, wall_on
from chatproof.browser.blocked.refused_requests import RefusedRequests
from chatproof.errors import BrokenError
from chatproof.wire.blocked import leads_to_sign_in

_LOOK_EVERY_S = 1.0
# Single sign-on passes through its own pages, and a challenge may let the browser through by itself.
_STANDING_S = 2.0
_CHALLENGE_S = 6.0


class BlockCheck:
    def __init__(self, page: Page, refusals: RefusedRequests, wanted_url: str) -> None:
        self._page = page
        self._refusals = refusals
        self._wanted_url = wanted_url
        self._wall: PageWall | None = None
        self._looked_at = self._wall_since = time.monotonic()

    def is_sent_to_sign_in(self) -> bool:
        """A widget on that page is not the one under test."""
        return leads_to_sign_in(self._wanted_url, self._page.url) and wall_on(self._page) is not None

    def raise_if_certain(self, *, has_clicked: bool) -> None:
        """Call while no widget shows and nothing is left to click. A log-in form alone may yet get one beside it."""
        now = time.monotonic()
        if now - self._looked_at < _LOOK_EVERY_S:
            return
        self._looked_at = now
        if (wall := wall_on(self._page)) != self._wall:
            self._wall, self._wall_since = wall, now
        if now - self._wall_since < (_CHALLENGE_S if wall and wall.kind == "challenge" else _STANDING_S):
            return
        if not wall:
            if not has_clicked and (refusal := self._refusals.of_the_widgets_own()):
                raise BrokenError(str(refusal), "blocked")
        elif self._was_sent_on or (has_clicked if wall.floats else wall.kind in ("captcha", "challenge")):
            raise self._error(wall)

    def wall(self) -> BrokenError | None:
        """For when the time is up."""
        return self._error(wall) if (wall := wall_on(self._page)) else None

    @property
    def _was_sent_on(self) -> bool:
        now, wanted = urlsplit(self._page.url), urlsplit(self._wanted_url)
        is_elsewhere = now.netloc.removeprefix("www.") != wanted.netloc.rpartition("@")[2].removeprefix("www.")
        return is_elsewhere or leads_to_sign_in(self._wanted_url, self._page.url)

    def _error(self, wall: PageWall) -> BrokenError:
        return wall.error(self._page, " (the browser was sent on to that address)" * self._was_sent_on)
