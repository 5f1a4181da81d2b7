"""Tell whether a visitor with a phone sees the input and the latest reply."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Literal

from playwright.sync_api import Error, Page, Playwright
from pydantic import BaseModel, TypeAdapter

from chatproof.browser.accessibility.parts import BarrierError, call, describe, last_bubbles
from chatproof.browser.element import Element, frame_elements
from chatproof.browser.reader import WidgetReader
from chatproof.browser.scripts import evaluate
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError

_PHONES = {"chromium": "Pixel 5", "firefox": "Pixel 5", "webkit": "iPhone 13"}
_SMALLEST_SCALE = 0.7
_MEASURING_S = 3
_ANIMATIONS_MS = 2000
# A list that scrolls smoothly takes a moment to get to the reply.
_LOOKS, _LOOK_EVERY_MS = 6, 200
_SCROLL_TO = "scrollBy({ top: argument - visualViewport.offsetTop - visualViewport.height / 2, behavior: 'instant' })"
_MOVE_IT = "move that out of the way on small screens"
_MAKE_IT_FIT = "let the widget be no wider than the screen, as with max-width: 100vw, and let its text wrap"


class _Spot(BaseModel):
    """A point of the screen at which something should be seen."""

    y: float
    hidden_by: Literal["side", "edge", "cover"] | None
    """It is cut off at the left or right, cut off at the top or bottom, or under another element."""
    cover: str = ""


_Line = list[_Spot]
_LINES = TypeAdapter(list[_Line])


def phone_options(playwright: Playwright, browser_name: str, configured: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that make a browser context a phone's. A project that has a phone keeps its own."""
    if configured.get("is_mobile") and (configured.get("viewport") or {}).get("width", 0) < 600:
        return {}
    device: dict[str, Any] = dict(playwright.devices[_PHONES[browser_name]])
    del device["default_browser_type"]
    if configured.get("user_agent") not in (None, *(one["user_agent"] for one in playwright.devices.values())):
        del device["user_agent"]  # the site may let tests in by the one that the team has set
    can_be_mobile = browser_name != "firefox"
    return device | {"is_mobile": can_be_mobile, "no_viewport": None, "screen": device["viewport"]}


@contextmanager
def naming_a_wide_page(page: Page) -> Iterator[None]:
    """Add the likely cause to an error: a page that is wider than the phone pushes the widget off the screen."""
    try:
        yield
    except BrokenError as error:
        width, screen = 0, page.viewport_size
        with suppress(Error, BrokenError), TimeLimit(_MEASURING_S, "the page stopped responding"):
            width = page.evaluate("document.documentElement.scrollWidth")
        if not screen or width <= screen["width"]:
            raise
        cause = f"the page is {width} pixels wide on a phone of {screen['width']}, so make it fit the screen first"
        raise BrokenError(f"{cause}; {error}", error.outcome) from None


def verify_input(reader: WidgetReader) -> None:
    """Raise BarrierError unless the input is on the screen, and not covered."""
    widget = reader.widget
    field, page = widget.follow_field(), widget.page
    widget.finder.banners.uncover(field)
    if (scale := evaluate(page.main_frame, "visualViewport.scale")) < _SMALLEST_SCALE:
        raise BarrierError(
            f"on a phone, the page is shrunk to {scale:.0%}, which is too small to read; give it "
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
        )
    _verify(f"the input {describe(field)}", field, lambda: call(field, "inputSpots(it)"))


def verify_reply(reader: WidgetReader) -> None:
    """Raise BarrierError unless some of the reply is in view, no line is cut off at the side, and its end is free."""

    def spots() -> object:
        bubbles = last_bubbles(reader)
        return call(bubbles[0], "replySpots(argument.map(numbered))", [one.number for one in bubbles])

    _verify("the latest reply", last_bubbles(reader)[-1], spots)


def _verify(name: str, element: Element, spots: Callable[[], object]) -> None:
    frame, page = element.frame, element.frame.page
    for one in dict.fromkeys([frame, page.main_frame]):
        call(one, "animationsEnded(argument)", _ANIMATIONS_MS)
    for _ in range(_LOOKS):
        found = spots()
        for iframe in reversed(frame_elements(frame)):
            found = call(iframe, "spotsOutside(it, argument)", found)
        if not (lines := _LINES.validate_python(found)):
            raise BrokenError(f"{name} has no text whose place on the screen can be told")
        if not (fault := _fault(lines)):
            return
        # A visitor scrolls the page without thinking. What is fixed to the screen stays where it is.
        evaluate(page.main_frame, _SCROLL_TO, lines[-1][0].y)
        if any(map(_is_seen, lines)):
            call(element, "readOn(it)")
        pause(page, _LOOK_EVERY_MS)
    size = page.viewport_size or {"width": 0, "height": 0}
    raise BarrierError(f"on a phone's screen of {size['width']} x {size['height']} pixels, {name} {fault}")


def _is_seen(line: _Line) -> bool:
    """A button may well stand on one end of a line, as Send does in many inputs."""
    return sum(spot.hidden_by is None for spot in line) >= 2


def _fault(lines: list[_Line]) -> str | None:
    spots = [spot for line in lines for spot in line]
    if any(spot.hidden_by == "side" for spot in spots):
        return f"is cut off at the side; {_MAKE_IT_FIT}"
    if any(map(_is_seen, lines)):
        covers = [spot.cover for spot in lines[-1] if spot.cover]
        return f"ends under {covers[0]}; {_MOVE_IT}" if len(covers) >= 2 else None
    if cover := next((spot.cover for spot in spots if spot.cover), None):
        return f"is covered by {cover}; {_MOVE_IT}"
    return "is above or below what is in view; let the widget be no higher than the screen, and scroll to each reply"
