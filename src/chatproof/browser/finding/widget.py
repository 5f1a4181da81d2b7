"""An open widget: type into it and send, as a person does."""

import time
from contextlib import suppress

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.on_screen import wall_at
from chatproof.browser.blocked.while_finding import BlockCheck
from chatproof.browser.element import Element, within
from chatproof.browser.finding.finder import Finder
from chatproof.browser.finding.pins import Pins
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.untraced import pause, untraced
from chatproof.errors import BrokenError

_ENABLING_MS = 2000
_REPLACING_S = 3
_CLOSING_MS = 1000
_SELECT = "takeFocus(it) ? selectText(it) : null"
# A captcha may pass by itself.
_WALL_STANDING_S = 5
_NO_FOCUS = "the chat's input cannot be focused; dismiss what covers it in before_chat()"
_IS_OFF = "it.closest('button:disabled, input:disabled, [aria-disabled=true]') !== null"
_IF_THERE = "isReachable(it) && !isWallField(it) ? it : null"
_IS_READY = "isReachable(it) && takesText(it) && !isWallField(it)"


class Widget:
    def __init__(self, page: Page, pins: Pins, block_check: BlockCheck, cache: WidgetCache, timeout_ms: int) -> None:
        self.page = page
        self.pins = pins
        self.cache = cache
        self.finder = Finder(page, pins, block_check, cache, timeout_ms / 1000)
        self.field = self.finder.find()
        self.opening = self.finder.clicks
        self.has_clicked = False
        self._may_consent = True
        self._timeout_ms = timeout_ms

    def watch(self) -> Watcher:
        watched = [part for part in ("bot_message", "user_message", "typing") if part in self.pins]
        selectors = {part: one if isinstance(one := self.pins.selectors[part], str) else "" for part in watched}
        return Watcher(self.field, selectors, {part: self.pins.locator(part, self.field.frame) for part in watched})

    def await_enabled(self) -> bool:
        started, limit_s = time.monotonic(), self._timeout_ms / 1000
        with suppress(Error):
            if self.field.evaluate(_IS_READY):  # as it nearly always is, and this takes one call
                return True
        while self.follow_field().evaluate("!takesText(it)"):
            waited_s = time.monotonic() - started
            if waited_s > min(_WALL_STANDING_S, limit_s) and (wall := wall_at(self.field)):
                raise BrokenError(wall, "blocked")
            if waited_s > _ENABLING_MS / 1000:
                self._consent()
            if waited_s > limit_s:
                return False
            pause(self.page, 100)
        return True

    def follow_field(self) -> Element:
        """The page may have replaced the field, or closed the widget."""
        script = _IF_THERE if "input" in self.pins else f"({_IS_READY} ? it : successorOf(it)) ?? ({_IF_THERE})"
        field, deadline = None, time.monotonic() + _REPLACING_S
        with suppress(Error):
            # Some widgets draw a new input for each question, a moment after the reply.
            while not (field := self.field.find(script)) and not self.field.evaluate("it.isConnected"):
                if time.monotonic() > deadline or "input" in self.pins:
                    break
                pause(self.page, 100)
        self.field = field or self.finder.find()
        return self.field

    def type(self, question: str) -> str:
        """Returns what the field then holds."""
        self.finder.banners.uncover(self.field)
        # Some widgets enable Send only after a real key.
        last = question[-1] if question[-1:].isascii() and question[-1:].strip() and question[-1].isprintable() else ""
        self._fill(question.removesuffix(last))
        untraced(lambda: self.page.keyboard.press(last or "End"))
        if (typed := self._typed()).rstrip().endswith(last):
            return typed
        self._fill(question)  # the widget swallowed the key, or the field is full
        return self._typed()

    def restore(self, question: str, typed: str) -> None:
        """Take back the line break that Enter made."""
        if self._typed() != typed:
            self._press("Backspace")
        if self._typed() != typed:
            self.type(question)

    def submit(self, watcher: Watcher, typed: str, *, is_second_try: bool = False) -> None:
        """By the send button where it is known for sure, and else by Enter. A second try takes the likeliest
        button, or Ctrl+Enter where there is none.
        """
        button, is_sure = self._pinned_button(typed) if "send" in self.pins else watcher.send_button()
        self.has_clicked = False
        if button and (is_sure or is_second_try or self.cache.needs_button) and self._gets_enabled(button):
            self.finder.banners.uncover(button)
            self.click(button)
            self.has_clicked = True
        if not (self.has_clicked or (is_second_try and button)):
            self._press("ControlOrMeta+Enter" if is_second_try else "Enter")
        self._may_consent = False

    def click(self, element: Element) -> None:
        element.click(self._timeout_ms)

    def _fill(self, text: str) -> None:
        # Keys go wherever the focus is, and a pop-up may hold it in a form of its own.
        if (has_text := self.field.evaluate(_SELECT)) is None:
            self.page.keyboard.press("Escape")  # such as a dialog that a click in search of the widget has opened
            pause(self.page, _CLOSING_MS)
            if (has_text := self.field.evaluate(_SELECT)) is None:
                raise BrokenError(_NO_FOCUS)
        if text:
            self.page.keyboard.insert_text(text)
        elif has_text:
            self.page.keyboard.press("Delete")

    def _press(self, key: str) -> None:
        with within(self._timeout_ms):
            if not self.field.evaluate("takeFocus(it) || isDisabled(it)"):
                raise Error(_NO_FOCUS)
            self.page.keyboard.press(key)

    def _typed(self) -> str:
        return str(self.field.evaluate("valueOf(it)"))

    def _gets_enabled(self, button: Element) -> bool:
        deadline = time.monotonic() + _ENABLING_MS / 1000
        while button.evaluate(_IS_OFF):
            if time.monotonic() > deadline:
                return self._consent() and self._gets_enabled(button)
            pause(self.page, 50)
        return True

    def _consent(self) -> bool:
        """Before the first question, agree to the terms that keep the input locked. True if there was such a box."""
        if not self._may_consent or not (box := self.field.find("consentBoxOf(it)")):
            return False
        self._may_consent = False
        self.click(box)
        return True

    def _pinned_button(self, typed: str) -> tuple[Element | None, bool]:
        frames, deadline = [self.field.frame], time.monotonic() + _ENABLING_MS / 1000
        while not (found := self.pins.find("send", frames)) and time.monotonic() < deadline:
            pause(self.page, 50)
        if not found and typed.strip():  # many widgets show the button only once there is text
            raise self.pins.not_found("send", frames)
        return found, True
