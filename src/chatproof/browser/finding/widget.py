"""Use an open widget as a person does: wait for its greeting, type into it and send."""

import time
from contextlib import suppress

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.blockers import BlockCheck, blocker_at, blocker_over
from chatproof.browser.element import Element, within
from chatproof.browser.finding.finder import WidgetFinder
from chatproof.browser.finding.selectors import PinnedSelectors
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.fibers import sleep
from chatproof.browser.session.playwright_internals import pause, untraced
from chatproof.browser.traffic.listener import Traffic
from chatproof.errors import BrokenError, SelectorError
from chatproof.model.settings import Chat

_ENABLING_MS = 2000
_REPLACING_S = 3
_CLOSING_MS = 1000
_SELECT = "takeFocus(it) ? selectText(it) : null"
# A captcha may pass by itself.
_BLOCKER_STANDING_S = 5
_NO_FOCUS = "the chat's input cannot be focused; dismiss what covers it in before_chat()"
_IS_OFF = "it.closest('button:disabled, input:disabled, [aria-disabled=true]') !== null"
_IF_THERE = "isReachable(it) && !isBlockerField(it) ? it : null"
_IS_READY = "isReachable(it) && takesText(it) && !isBlockerField(it)"
_LOOK_EVERY_S = 0.1
_PATIENCE = 3
_RESTLESS_PATIENCE = 8


class Widget:
    """The open widget. Making one finds and opens it."""

    def __init__(
        self, page: Page, pins: PinnedSelectors, block_check: BlockCheck, cache: WidgetCache, timeout_ms: int
    ) -> None:
        self.page = page
        self.pins = pins
        self.cache = cache
        self.finder = WidgetFinder(page, pins, block_check, cache, timeout_ms / 1000)
        self.field = self.finder.find()
        self.opening = self.finder.clicks
        self.has_clicked = False
        self._may_consent = True
        self.timeout_ms = timeout_ms

    def watch(self) -> Watcher:
        watched = [part for part in ("bot_message", "user_message", "typing") if part in self.pins]
        selectors = {part: one if isinstance(one := self.pins.selectors[part], str) else "" for part in watched}
        return Watcher(self.field, selectors, {part: self.pins.locator(part, self.field.frame) for part in watched})

    def await_enabled(self) -> bool:
        """Wait until the input takes text, and return whether it does."""
        started, limit_s = time.monotonic(), self.timeout_ms / 1000
        with suppress(Error):
            if self.field.evaluate(_IS_READY):  # as it nearly always is, and this takes one call
                return True
        while self.follow_field().evaluate("!takesText(it)"):
            waited_s = time.monotonic() - started
            if waited_s > min(_BLOCKER_STANDING_S, limit_s) and (blocker := blocker_at(self.field)):
                raise BrokenError(blocker, "blocked")
            if waited_s > _ENABLING_MS / 1000:
                self._consent()
            if waited_s > limit_s:
                return False
            pause(self.page, 100)
        return True

    def follow_field(self) -> Element:
        """Return the input, found anew if the page has replaced it or closed the widget."""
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

    def follow_field_if_there(self) -> None:
        """Likewise for a turn that needs no input, which a form may have put away."""
        try:
            self.field = self.field.find("it.isConnected ? it : successorOf(it)") or self.field
        except Error:  # the page has been loaded anew
            self.follow_field()

    def type(self, question: str) -> str:
        """Type the question, and return what the field then holds."""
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
        """Send by the button if that is certain, or else by Enter. A second try takes any button, or Ctrl+Enter."""
        button, is_sure = self._pinned_button(typed) if "send" in self.pins else watcher.send_button()
        self.has_clicked = False
        if button and (is_sure or is_second_try or self.cache.needs_button) and self.gets_enabled(button):
            self.finder.banners.uncover(button)
            self.click(button)
            self.has_clicked = True
        if not (self.has_clicked or (is_second_try and button)):
            self._press("ControlOrMeta+Enter" if is_second_try else "Enter")
        self._may_consent = False

    def click(self, element: Element) -> None:
        element.click(self.timeout_ms)

    def blocker_over(self) -> str | None:
        with suppress(Error):  # the widget has gone
            return blocker_over(self.field)
        return None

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
        with within(self.timeout_ms):
            if not self.field.evaluate("takeFocus(it) || isDisabled(it)"):
                raise Error(_NO_FOCUS)
            self.page.keyboard.press(key)

    def _typed(self) -> str:
        return str(self.field.evaluate("valueOf(it)"))

    def gets_enabled(self, button: Element) -> bool:
        deadline = time.monotonic() + _ENABLING_MS / 1000
        while button.evaluate(_IS_OFF):
            if time.monotonic() > deadline:
                return self._consent() and self.gets_enabled(button)
            pause(self.page, 50)
        return True

    def _consent(self) -> bool:
        """Before the first question, tick the box for terms that keeps the input locked. Return whether one was."""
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


def await_greeting(widget: Widget, traffic: Traffic, chat: Chat, *, may_hurry: bool) -> bool:
    """Wait for the greeting, as one that came after the question could be read as its reply.

    Return True if the wait was cut short, as the widget is known to be ready.
    """
    quiet_s, limit_s, cache = chat.quiet_time / 1000, chat.reply_timeout / 1000, widget.cache
    may_hurry &= chat.quiet_time <= Chat.model_fields["quiet_time"].default  # it is raised for a slow widget
    watcher, last = widget.watch(), None
    started = changed = time.monotonic()
    while True:
        loaded = set(traffic.loaded)
        idle_state, now = watcher.idle_state(), time.monotonic()
        if last and idle_state != last:
            cache.note_passing(last)
        if idle_state != last or idle_state.is_busy or idle_state.is_typing:
            last, changed = idle_state, now
        if now - changed >= quiet_s * (1 if idle_state.has_text else _PATIENCE):
            cache.note_settled(idle_state, loaded)
            return False
        if may_hurry and cache.is_ready(idle_state, loaded):
            return True
        # What never stands still is no greeting, and the turn will take it as given.
        if not idle_state.is_typing and now - started > min(_RESTLESS_PATIENCE * quiet_s, limit_s):
            return False
        if now - started > limit_s:
            raise SelectorError(
                f"the typing selector {widget.pins.names['typing']} matches something that stays visible "
                "before any question; make it match only while the bot is at work"
            )
        sleep(widget.page, _LOOK_EVERY_S)
