"""The widget's parts on a page, found by selectors, and what to say when one is not there."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from playwright.sync_api import Error, FrameLocator, Locator, Page

from chatproof.channels.browser.scripts import in_page
from chatproof.channels.browser.watcher import Watcher
from chatproof.errors import BrokenError, first_line

Selector = str | Locator
_WATCHED = ("input", "bot_message", "user_message", "typing")
_BUTTONS = "button, [role=button], input[type=submit]"
_TAKES_TEXT = "it => it.isContentEditable || it.matches('textarea, input, label, [contenteditable]')"
_KINDS = {
    "launcher": _BUTTONS,
    "send": _BUTTONS,
    "input": "textarea, input:not([type]), input[type=text], [contenteditable], [role=textbox]",
    "frame": "iframe",
}


class Widget:
    def __init__(self, page: Page, selectors: Mapping[str, Selector], frames: Sequence[str], timeout_s: float) -> None:
        if missing := [part for part in ("input", "bot_message") if part not in selectors]:
            keys = " and ".join(missing)
            raise BrokenError(f"no selector is set for {keys}; add them to chat.selectors or to the page object")
        self._page = page
        self._selectors = selectors
        self._frames = frames
        self._timeout_s = timeout_s
        self._scope: Page | FrameLocator = page
        for frame in frames:
            self._scope = self._scope.locator(frame).first.content_frame
        self.names = {part: f'"{one}"' if isinstance(one, str) else "(a locator)" for part, one in selectors.items()}

    def reveal(self) -> None:
        """Click the launcher unless the widget is open already, and wait for its input."""
        self._check_syntax()
        if "launcher" in self._selectors and self._await("input", "launcher") == "launcher":
            try:
                self.shown("launcher").click(timeout=self._timeout_s * 1000)
            except Error as error:
                raise BrokenError(
                    f"the launcher {self.names['launcher']} cannot be clicked ({first_line(error)}); "
                    "if a banner covers it, dismiss that in the page object's before_chat()"
                ) from None
        if not self.input().evaluate(_TAKES_TEXT):
            raise BrokenError(f"the input selector {self.names['input']} matches no text field; correct it")

    def input(self) -> Locator:
        self._await("input")
        return self.shown("input")

    def shown(self, part: str) -> Locator:
        """The part's one visible element. With several, a click or a question could go to the wrong one."""
        locator = self._visible(part)
        if (count := locator.count()) > 1:
            raise BrokenError(f"the {part} selector {self.names[part]} matches {count} elements; make it match one")
        return locator

    def has(self, part: str) -> bool:
        return part in self._selectors and self._visible(part).count() > 0

    def watch(self) -> Watcher:
        parts = {part: selector for part, selector in self._selectors.items() if part in _WATCHED}
        selectors = {part: selector if isinstance(selector, str) else "" for part, selector in parts.items()}
        return Watcher(self.shown("input"), selectors, {part: self._locator(part) for part in parts})

    def not_found(self, part: str) -> BrokenError:
        if self._page.locator("input[type=password]").filter(visible=True).count():
            fix = "set use.storageState, or write the page object's log_in()"
            return BrokenError(f"the page asks for a password instead of showing the widget; {fix}", "blocked")
        scope: Page | FrameLocator = self._page
        name = self.names[part]
        for frame in self._frames if part != "launcher" else []:
            if not scope.locator(frame).count():
                part, name = "frame", f'"{frame}"'
                break
            scope = scope.locator(frame).first.content_frame
        seen: list[str] = []
        with suppress(Error):
            seen = scope.locator(":root").evaluate(in_page("candidates(argument)"), _KINDS[part], timeout=2000)
        hint = f"The page shows: {', '.join(seen[:8])}" if seen else "The page shows nothing of that kind"
        if part == "input" and "launcher" not in self._selectors:
            hint += ". If the widget must be opened first, set launcher"
        return BrokenError(f"the {part} selector {name} matches nothing visible; correct it. {hint}")

    def _await(self, *parts: str) -> str:
        """The first of these parts to be visible."""
        deadline = time.monotonic() + self._timeout_s
        while not (found := next(filter(self.has, parts), None)):
            if time.monotonic() > deadline:
                raise self.not_found(parts[-1])
            self._page.wait_for_timeout(100)
        return found

    def _check_syntax(self) -> None:
        written = [*self._selectors.items(), *(("frame", frame) for frame in self._frames)]
        for part, selector in written:
            try:
                (self._page.locator(selector) if isinstance(selector, str) else selector).count()
            except Error as error:
                if "selector" in error.message.lower():
                    raise BrokenError(f"the {part} selector is not valid: {first_line(error)}") from None

    def _visible(self, part: str) -> Locator:
        # A launcher is usually on the page itself, beside the frame that it opens.
        if part == "launcher" and self._frames and isinstance(selector := self._selectors[part], str):
            outside = self._page.locator(selector).filter(visible=True)
            if outside.count():
                return outside
        return self._locator(part).filter(visible=True)

    def _locator(self, part: str) -> Locator:
        selector = self._selectors[part]
        return self._scope.locator(selector) if isinstance(selector, str) else selector
