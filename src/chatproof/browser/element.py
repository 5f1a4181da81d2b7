"""An element of the page. Playwright's handles load a large script into it, so they are made only where needed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.browser.scripts import evaluate, in_page
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.untraced import untraced
from chatproof.errors import BrokenError


@dataclass(frozen=True)
class Element:
    frame: Frame
    number: int

    @classmethod
    def of(cls, handle: ElementHandle, frame: Frame) -> "Element":
        return cls(frame, untraced(lambda: handle.evaluate(in_page("numberOf(it)"))))

    def evaluate(self, call: str, argument: object = None) -> Any:
        return evaluate(self.frame, call, argument, it=self.number)

    def find(self, call: str) -> "Element | None":
        number = self.evaluate(f"numberOf({call})")
        return Element(self.frame, number) if number else None

    def handle(self) -> ElementHandle:
        found = untraced(lambda: self.frame.evaluate_handle(in_page("numbered(it)"), self.number))
        if element := found.as_element():
            return element
        raise Error("the frame was reloaded")

    def click(self, timeout_ms: int, *, force: bool = False) -> None:
        """Playwright takes over where it has to wait, to scroll a frame or to get past something."""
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


@contextmanager
def within(timeout_ms: int) -> Iterator[None]:
    """The mouse and the keyboard have no time-out of their own, and wait for a busy page."""
    try:
        with TimeLimit(timeout_ms / 1000, f"Timeout {timeout_ms}ms exceeded."):
            yield
    except BrokenError as error:
        raise PlaywrightTimeoutError(str(error)) from None
