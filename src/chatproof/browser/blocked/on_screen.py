"""Look for a wall on the screen. Each look costs round trips, so it is for when something is amiss."""

from contextlib import suppress
from dataclasses import dataclass

from playwright.sync_api import Error, Page

from chatproof.browser.element import Element
from chatproof.browser.finding.frames import frame_elements, shown_frames
from chatproof.browser.scripts import evaluate
from chatproof.errors import BrokenError
from chatproof.model.address import without_secrets
from chatproof.wire.blocked import WallKind, demand_of, wall_reason


@dataclass(frozen=True)
class PageWall:
    kind: WallKind
    floats: bool
    """It is in a layer or a frame, as against being the page."""

    def error(self, page: Page, note: str = "") -> BrokenError:
        what = f"{without_secrets(page.url)} {demand_of(self.kind)} instead of showing the widget{note}"
        return BrokenError(wall_reason(self.kind, what), "blocked")


def wall_on(page: Page) -> PageWall | None:
    for frame in shown_frames(page):
        with suppress(Error):  # it is loading, or has gone
            if found := evaluate(frame, "wallOnPage()"):
                return PageWall(found["kind"], found["floats"] or frame.parent_frame is not None)
    return None


def wall_over(element: Element) -> str | None:
    """The reason, if a wall covers the element."""
    for one in [element, *frame_elements(element.frame)]:
        if kind := one.evaluate("wallOver(it)"):
            return wall_reason(kind, f"a layer over the widget {demand_of(kind)}")
    return None


def wall_at(field: Element) -> str | None:
    """The reason, if a wall in the widget or over it explains that it takes no question."""
    if kind := field.evaluate("wallBeside(it)"):
        return wall_reason(kind, f"the widget {demand_of(kind)} and takes no question")
    return wall_over(field)
