"""An open widget: type into it and send, as a person does."""

import time
from contextlib import suppress

from playwright.sync_api import ElementHandle, Error, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.channels.browser.finder import Composer, Finder
from chatproof.channels.browser.gate import Gate
from chatproof.channels.browser.lookout import wall_at
from chatproof.channels.browser.pins import Pins
from chatproof.channels.browser.scripts import in_page
from chatproof.channels.browser.watcher import Watcher
from chatproof.errors import BrokenError

_ENABLING_MS = 2000
# A captcha may pass by itself.
_WALL_STANDING_S = 5
_FOCUS = "it => { it.focus(); return it.contains(it.getRootNode().activeElement) }"
_IF_THERE = "isReachable(it) && !isWallField(it) ? it : null"
_IS_READY = "isReachable(it) && !isDisabled(it) && !isWallField(it)"
_VALUE = "it => it.value ?? it.innerText"


class Widget:
    def __init__(self, page: Page, pins: Pins, gate: Gate, timeout_ms: int) -> None:
        self.page = page
        self.pins = pins
        self.finder = Finder(page, pins, gate, timeout_ms / 1000)
        self.composer = self.finder.find()
        self.opening = self.finder.clicks
        self.has_clicked = self._needs_button = False
        self._timeout_ms = timeout_ms

    def watch(self) -> Watcher:
        self._follow_composer()
        frame = self.composer.frame
        watched = [part for part in ("bot_message", "user_message", "typing") if part in self.pins]
        selectors = {part: one if isinstance(one := self.pins.selectors[part], str) else "" for part in watched}
        return Watcher(self.composer.field, selectors, {part: self.pins.locator(part, frame) for part in watched})

    def await_enabled(self) -> bool:
        started, limit_s = time.monotonic(), self._timeout_ms / 1000
        while self._follow_composer().evaluate(in_page("isDisabled(it)")):
            waited_s = time.monotonic() - started
            if waited_s > min(_WALL_STANDING_S, limit_s) and (
                wall := wall_at(self.composer.frame, self.composer.field)
            ):
                raise BrokenError(wall, "blocked")
            if waited_s > limit_s:
                return False
            self.page.wait_for_timeout(100)
        return True

    def _follow_composer(self) -> ElementHandle:
        """The page may have replaced the field, or closed the widget."""
        frame, field = self.composer.frame, None
        script = _IF_THERE if "input" in self.pins else f"({_IS_READY} ? it : successorOf(it)) ?? ({_IF_THERE})"
        with suppress(Error):
            field = self.composer.field.evaluate_handle(in_page(script)).as_element()
        self.composer = Composer(frame, field) if field else self.finder.find()
        return self.composer.field

    def type(self, question: str) -> str:
        """Returns what the field then holds."""
        field = self.composer.field
        self.finder.banners.uncover(self.composer.frame, field)
        # Keys go wherever the focus is, and a pop-up may hold it in a form of its own.
        if not field.evaluate(_FOCUS):
            raise BrokenError("the chat's input cannot be focused; dismiss what covers it in before_chat()")
        # Some widgets enable Send only after a real key.
        last = question[-1] if question[-1:].isascii() and question[-1:].strip() and question[-1].isprintable() else ""
        field.fill(question.removesuffix(last), timeout=self._timeout_ms)
        self.page.keyboard.press(last or "End")
        if not self._typed().rstrip().endswith(last):  # the widget swallowed the key, or the field is full
            field.fill(question, timeout=self._timeout_ms)
        return self._typed()

    def restore(self, question: str, typed: str) -> None:
        """Take back the line break that Enter made."""
        if self._typed() != typed:
            self.composer.field.press("Backspace", timeout=self._timeout_ms)
        if self._typed() != typed:
            self.type(question)

    def _typed(self) -> str:
        return str(self.composer.field.evaluate(_VALUE))

    def submit(self, watcher: Watcher, typed: str, *, is_second_try: bool = False) -> None:
        """By the send button where it is known for sure, and else by Enter. A second try takes the likeliest button."""
        button, is_sure = self._pinned_button(typed) if "send" in self.pins else watcher.send_button()
        self.has_clicked = False
        if button and (is_sure or is_second_try or self._needs_button):
            with suppress(PlaywrightTimeoutError):
                button.wait_for_element_state("enabled", timeout=_ENABLING_MS)
            if button.is_enabled():
                self.finder.banners.uncover(self.composer.frame, button)
                button.click(timeout=self._timeout_ms)
                self.has_clicked, self._needs_button = True, self._needs_button or is_second_try
        if not (self.has_clicked or is_second_try):
            self.composer.field.press("Enter", timeout=self._timeout_ms)

    def _pinned_button(self, typed: str) -> tuple[ElementHandle | None, bool]:
        frames = [self.composer.frame]
        with suppress(PlaywrightTimeoutError):
            self.pins.locator("send", frames[0]).filter(visible=True).first.wait_for(timeout=_ENABLING_MS)
        found = self.pins.find("send", frames)
        if not found and typed.strip():  # many widgets show the button only once there is text
            raise self.pins.not_found("send", frames)
        return found[1] if found else None, True
