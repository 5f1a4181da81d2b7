"""Move the focus to an element with real keys, as a visitor without a mouse does."""

from collections import Counter
from contextlib import suppress
from functools import partial

from playwright.sync_api import Error, Page

from chatproof.browser.accessibility.parts import call, describe
from chatproof.browser.element import Element, frame_elements, shown_frames
from chatproof.browser.session.playwright_internals import untraced
from chatproof.errors import BrokenError

_MOST_STOPS = 1000
# The parts of a date field or a video player each take a Tab, while the same element has the focus.
_MOST_STOPS_IN_ONE = 12
_ITEMS_IN_A_GROUP = 12


def why_out_of_reach(target: Element) -> str | None:
    """Press Tab, and then Shift+Tab, until the element has the focus. Return None then, or else what happened."""
    page, stops = target.frame.page, list[Element | None]()
    for key in ("Tab", "Shift+Tab"):
        rounds, stays = Counter[Element | None](), 0
        while stays < _MOST_STOPS_IN_ONE and max(rounds.values(), default=0) < 3:
            if _has_focus(target):
                return None
            if len(stops) > _MOST_STOPS:
                raise BrokenError(f"{_MOST_STOPS} presses of Tab did not lead through the page; test a shorter one")
            stops.append(_focused(page))
            stays = stays + 1 if stops[-2:-1] == stops[-1:] else 0
            rounds[stops[-1]] += not stays
            untraced(partial(page.keyboard.press, key))
    if stays and (trap := stops[-1]) and len(set(stops[-2 * _MOST_STOPS_IN_ONE :])) == 1:
        return f"Tab never gets to {describe(target)}, as the focus is stuck in {describe(trap)}"
    return f"Tab never stops at {describe(target)}"


def _has_focus(target: Element) -> bool:
    """Tell whether the element has the focus. In its own group, such as a row of tabs, try the arrow keys first."""
    if any(call(iframe, "focusedElement() !== it") for iframe in frame_elements(target.frame)):
        return False
    for key in ["ArrowRight"] * _ITEMS_IN_A_GROUP + ["ArrowDown"] * _ITEMS_IN_A_GROUP:
        if (place := call(target, "focusSeenFrom(it)")) != "near":
            break
        untraced(partial(target.frame.page.keyboard.press, key))
    return bool(place == "on")


def _focused(page: Page) -> Element | None:
    """Return the element that has the focus, in the innermost frame that has it."""
    focused = None
    for frame in shown_frames(page) if len(page.frames) > 1 else page.frames:
        with suppress(Error):  # an advert's frame has gone
            is_entered = not frame.parent_frame or frame_elements(frame)[-1] == focused
            if is_entered and (number := call(frame, "numberOf(focusedElement())")):
                focused = Element(frame, number)
    return focused
