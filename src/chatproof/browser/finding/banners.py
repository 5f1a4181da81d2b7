"""Get consent banners and pop-ups out of the way."""

from contextlib import suppress

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.on_screen import wall_over
from chatproof.browser.element import Element
from chatproof.browser.finding.frames import Candidate, Survey, is_covered, survey
from chatproof.browser.session.untraced import pause
from chatproof.errors import BrokenError

_CLICK_MS = 1500
_FADING_MS = 250
_MOST_STEPS = 5


class Banners:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._tried: list[Candidate] = []
        self.clicked: list[Candidate] = []

    def decline(self, seen: Survey) -> bool:
        """Only a banner about cookies: a notice about privacy may be the chat's own."""
        return self._click([way for way in seen.ways_out if way.has("decline", "consent")])

    def dismiss(self, seen: Survey) -> bool:
        """For a banner that is in the way. Accepting is the last resort."""
        return self._click(sorted(seen.ways_out, key=lambda way: not way.has("decline")))

    def uncover(self, element: Element) -> None:
        for _ in range(_MOST_STEPS):
            if not is_covered(element):
                return
            if not self.dismiss(survey(self._page)):
                break
        # Keys would reach the field behind it.
        if reason := wall_over(element):
            raise BrokenError(reason, "blocked")

    def _click(self, ways: list[Candidate]) -> bool:
        for way in (way for way in ways if self._tried.count(way) < 1 + way.has("decline")):
            self._tried.append(way)
            with suppress(Error):  # it has gone, or lies under another banner
                way.element().click(_CLICK_MS)
                self.clicked += [way] * (way not in self.clicked)
                pause(self._page, _FADING_MS)
                return True
        return False
