"""Call js/watcher.js, which follows a turn inside the page."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from playwright.sync_api import Error, Locator

from chatproof.browser.element import Element, shown_frames
from chatproof.browser.reading.page_snapshot import IdleState, NewBlocker, PageSnapshot, ReplyDetails
from chatproof.browser.scripts import evaluate, in_page
from chatproof.browser.session.playwright_internals import pause, untraced

_NEW = "((watcher) => [numberOf(watcher), [...watcher.pins.handed.keys()]])(new Watcher(it, argument))"
# With no match in a frame, Playwright evaluates in the page around it.
_HAND_IN = in_page("it.length && numbered(argument[0]).pins.handed.set(argument[1], it).size")


class Watcher:
    """Follows CSS selectors inside the page. For any other locator, Playwright hands the elements in at each look."""

    def __init__(self, field: Element, selectors: Mapping[str, str], locators: Mapping[str, Locator]) -> None:
        self._selectors, self._locators = selectors, locators
        self._question, self._began_at = "", time.monotonic()
        self._before: list[str] = []
        self._attach(field)

    def _attach(self, field: Element) -> None:
        self._frame = field.frame
        self._number, handed = field.evaluate(_NEW, self._selectors)
        self.handed = {part: self._locators[part] for part in handed}
        """The locators that the page cannot follow by itself, so that it must be polled."""

    def move_to(self, field: Element) -> bool:
        """Go on in a document that was loaded during the turn. Return whether that shows the question as sent."""
        self._attach(field)
        self._hand_in()
        return bool(self.call("resumeAfterReload", self._question, self._before, time.monotonic() - self._began_at))

    def widen(self, words: Sequence[str]) -> bool:
        """Look for these words elsewhere than below the question, also in other frames.

        Return whether they were found. From then on, all new text is reported.
        """
        if self.call("widen", words):
            return True
        own = self._frame, self._number
        for frame in shown_frames(self._frame.page):
            with suppress(Error):  # it is loading, or has gone
                if frame is not own[0] and not self.handed and (body := evaluate(frame, "numberOf(document.body)")):
                    self._attach(Element(frame, body))
                    if self.call("resumeInThisFrame", words, time.monotonic() - self._began_at):
                        return True
        self._frame, self._number = own
        return False

    def idle_state(self) -> IdleState:
        self._hand_in()
        return IdleState.model_validate(self.call("idleState"))

    def begin(self, question: str | None, *, is_waiting: bool = False) -> str:
        """Start the turn's clock, and return the text that the widget shows so far. None says that nothing is typed.

        For a turn that waits, all that has come since the last reply was handed out is new.
        """
        self._hand_in()
        self._before = self.call("begin", question, is_waiting)
        self._question, self._began_at = question or "", time.monotonic()
        return " ".join(self._before)

    def look(self, after_s: float) -> PageSnapshot:
        if self.handed:
            pause(self._frame.page, min(after_s * 1000, 50))
            self._hand_in()
            after_s = 0
        return PageSnapshot.model_validate(self.call("report", after_s * 1000))

    def details(self, kept: Sequence[int], in_cards: Sequence[int], *, is_first: bool) -> ReplyDetails:
        """Fetch what else the reply holds, given the numbers of its lines in the last snapshot."""
        return ReplyDetails.model_validate(self.call("details", kept, in_cards, is_first))

    def blocker(self) -> NewBlocker | None:
        return NewBlocker.model_validate(found) if (found := self.call("blocker")) else None

    def bubbles(self) -> list[Element]:
        """Return the elements that show the reply."""
        return [Element(self._frame, number) for number in self.call("bubbles")]

    def send_button(self) -> tuple[Element | None, bool]:
        """Return the likeliest send button, and whether it is certain."""
        number, is_sure = self.call("sendButton")
        return Element(self._frame, number) if number else None, is_sure

    def quick_reply(self, label: str) -> Element | None:
        return self.find("quickReply", label)

    def find(self, method: str, *arguments: object) -> Element | None:
        """Return what a method of the Watcher in the page has found."""
        return Element(self._frame, number) if (number := self.call(method, *arguments)) else None

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method of the Watcher in the page."""
        return evaluate(self._frame, f"it.{method}(...argument)", arguments, it=self._number)

    def _hand_in(self) -> None:
        for part, locator in self.handed.items():
            if not untraced(partial(locator.evaluate_all, _HAND_IN, [self._number, part])):
                evaluate(self._frame, "void it.pins.handed.set(argument, [])", part, it=self._number)
