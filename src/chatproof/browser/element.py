"""The elements and frames of a page."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.browser.scripts import evaluate, in_page
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.playwright_internals import untraced

_OWN_ELEMENT = "_chatproof_element"
_EXPOSE = "function () { Object.defineProperty(this.host, 'shadowRoot', {value: this, configurable: true}) }"


@dataclass(frozen=True)
class Element:
    """An element, known by its number in js/registry.js. A Playwright handle would load a large script."""

    frame: Frame
    number: int

    @classmethod
    def of(cls, handle: ElementHandle, frame: Frame) -> "Element":
        return cls(frame, untraced(lambda: handle.evaluate(in_page("numberOf(it)"))))

    def evaluate(self, call: str, argument: object = None) -> Any:
        """Evaluate a JavaScript expression in which the element is `it`."""
        return evaluate(self.frame, call, argument, it=self.number)

    def find(self, call: str) -> "Element | None":
        """Return the element that such an expression gives."""
        number = self.evaluate(f"numberOf({call})")
        return Element(self.frame, number) if number else None

    def handle(self) -> ElementHandle:
        found = untraced(lambda: self.frame.evaluate_handle(in_page("numbered(it)"), self.number))
        if element := found.as_element():
            return element
        raise Error("the frame was reloaded")

    def click(self, timeout_ms: int, *, force: bool = False) -> None:
        """Click with the mouse. Playwright takes over where it has to wait, scroll a frame or get past something."""
        if not (force or self.frame.parent_frame):
            with within(timeout_ms):
                if (point := self.evaluate("aimAt(it)")) and self._click_at(*point):
                    return
        self.handle().click(timeout=timeout_ms, force=force)

    def _click_at(self, x: float, y: float) -> bool:
        self.frame.page.mouse.click(x, y)
        with suppress(Error):  # the click led to another page
            return bool(evaluate(self.frame, "hasHit()"))
        return True


def within(timeout_ms: int) -> TimeLimit:
    """Give a block a timeout, as the mouse and the keyboard have none and wait for a busy page."""
    return TimeLimit(timeout_ms / 1000, f"Timeout {timeout_ms}ms exceeded.", PlaywrightTimeoutError)


def shown_frames(page: Page) -> list[Frame]:
    """Return the frames that a visitor can see, without those of a captcha."""
    return [frame for frame, _ in frames_with_surroundings(page)]


def frames_with_surroundings(page: Page) -> Iterator[tuple[Frame, dict[str, Any]]]:
    """Yield each shown frame, with whether it floats over the page and what the elements around it are called."""
    queue: list[tuple[Frame, dict[str, Any]]] = [(page.main_frame, {"isFloating": False, "names": ""})]
    for frame, outer in queue:
        yield frame, outer
        # A frame that loads lazily has no address yet, and a call into it would wait for ever.
        for child in (child for child in frame.child_frames if child.url and not child.is_detached()):
            with suppress(Error):
                if own := _frame_element(child).evaluate("surroundingsOf(it)"):
                    names = f"{own['names']} , {outer['names']}"
                    queue.append((child, {"isFloating": own["isFloating"] or outer["isFloating"], "names": names}))


def frame_elements(frame: Frame) -> list[Element]:
    """Return the iframes around a frame, from the outside in."""
    return [*frame_elements(frame.parent_frame), _frame_element(frame)] if frame.parent_frame else []


def expose_closed_roots(page: Page) -> None:
    """Open the closed shadow roots that are written in HTML, which get past js/hooks.js. Only Chromium can."""
    for frame in shown_frames(page):
        with suppress(Error), ExitStack() as undoing:  # another browser, or a frame that its parent's session covers
            session = page.context.new_cdp_session(frame)
            undoing.callback(session.detach)
            session.send("DOM.enable")
            # Flat, as the protocol refuses a tree that is as deep as some pages are.
            nodes = session.send("DOM.getFlattenedDocument", {"depth": -1, "pierce": True})["nodes"]
            roots = [root for node in nodes for root in node.get("shadowRoots", [])]
            for root in (root for root in roots if root["shadowRootType"] == "closed"):
                handle = session.send("DOM.resolveNode", {"backendNodeId": root["backendNodeId"]})["object"]
                session.send("Runtime.callFunctionOn", {"objectId": handle["objectId"], "functionDeclaration": _EXPOSE})


def _frame_element(frame: Frame) -> Element:
    """Return the frame's iframe. It is asked for once, as a frame lives no longer than the document around it."""
    if _OWN_ELEMENT not in vars(frame):
        vars(frame)[_OWN_ELEMENT] = Element.of(untraced(frame.frame_element), frame.parent_frame or frame)
    element: Element = vars(frame)[_OWN_ELEMENT]
    return element
