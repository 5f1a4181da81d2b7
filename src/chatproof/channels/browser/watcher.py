"""The Python side of in_page/watcher.js."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from playwright.sync_api import ElementHandle, Error, Locator

from chatproof.channels.browser.scripts import in_page
from chatproof.channels.browser.sight import Findings, Glance, NewWall, Sight

_HAND_IN = "(elements, [watcher, part]) => void watcher.pins.handed.set(part, elements)"


class Watcher:
    """Follows CSS selectors inside the page. For any other locator, Playwright hands the elements in at each look."""

    def __init__(self, field: ElementHandle, selectors: Mapping[str, str], locators: Mapping[str, Locator]) -> None:
        self._handle = field.evaluate_handle(in_page("new Watcher(it, argument)"), selectors)
        handed = self._handle.evaluate("watcher => [...watcher.pins.handed.keys()]") if selectors else []
        self.is_abandoned = False
        self._handed = {part: locators[part] for part in handed}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # After a time limit, the page may never answer again.
        if not self.is_abandoned and (kind is None or issubclass(kind, Exception)):
            with suppress(Error):
                self._handle.evaluate("watcher => watcher.stop()")

    def glance(self) -> Glance:
        self._hand_in()
        return Glance.model_validate(self._handle.evaluate("watcher => watcher.glance()"))

    def begin(self, question: str) -> str:
        """Returns the text that the widget shows so far."""
        self._hand_in()
        return str(self._handle.evaluate("(watcher, question) => watcher.begin(question)", question))

    def restart_clock(self) -> None:
        self._handle.evaluate("watcher => watcher.restartClock()")

    def look(self, after_s: float) -> Sight:
        if self._handed:
            self._handle.evaluate("(_, ms) => new Promise(done => setTimeout(done, ms))", min(after_s * 1000, 50))
            self._hand_in()
            after_s = 0
        return Sight.model_validate_json(self._handle.evaluate("(watcher, ms) => watcher.report(ms)", after_s * 1000))

    def findings(self, kept: Sequence[int], in_cards: Sequence[int], *, is_first: bool) -> Findings:
        """About these lines of the last look."""
        given = json.dumps([kept, in_cards, is_first])  # Playwright is slow to pass a long list
        found = self._handle.evaluate("(watcher, given) => watcher.findings(...JSON.parse(given))", given)
        return Findings.model_validate(found)

    def wall(self) -> NewWall | None:
        found = self._handle.evaluate("watcher => watcher.wall()")
        return NewWall.model_validate(found) if found else None

    def send_button(self) -> tuple[ElementHandle | None, bool]:
        """The likeliest one, and whether it is sure."""
        found = self._handle.evaluate_handle("watcher => watcher.sendButton() ?? {}")
        return found.get_property("button").as_element(), bool(found.evaluate("it => it.isSure"))

    def quick_reply(self, label: str) -> ElementHandle | None:
        return self._handle.evaluate_handle("(watcher, label) => watcher.quickReply(label)", label).as_element()

    def bubble_selectors(self) -> dict[str, str | None]:
        return dict(self._handle.evaluate("watcher => watcher.bubbleSelectors()"))

    def outline(self) -> None:
        self._handle.evaluate("watcher => watcher.outline()")

    def _hand_in(self) -> None:
        for part, locator in self._handed.items():
            try:
                locator.evaluate_all(_HAND_IN, [self._handle, part])
            except Error as error:
                # With no match in a frame, Playwright evaluates in the page around it.
                if "only in the context they were created" not in error.message:
                    raise
                self._handle.evaluate(
                    "(watcher, [part, elements]) => void watcher.pins.handed.set(part, elements)",
                    [part, locator.element_handles()],
                )
