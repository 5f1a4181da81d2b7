"""Open, use and close a widget by keyboard alone.

The mouse has opened it once already. So the way in is known, and what then fails is the keyboard's fault.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from playwright.sync_api import Error, StorageState

from chatproof.browser.accessibility.focus import why_out_of_reach
from chatproof.browser.accessibility.parts import BarrierError, call, describe, elements, widget_parts
from chatproof.browser.element import Element, expose_closed_roots, frame_elements, shown_frames
from chatproof.browser.finding.candidates import find_candidates
from chatproof.browser.finding.finder import Banners, OpeningClick
from chatproof.browser.finding.widget import Widget
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError

T = TypeVar("T")

_LOOK_EVERY_MS = 100
# How long a key gets to show an effect, before the next is tried.
_REACTING_S = 2.0
_FADING_S = 0.3
_MAKE_IT_A_BUTTON = "make it a <button> that acts on `click`, without a negative tabindex"
_IS_NATIVE = "it.matches('button, summary, input[type=button], input[type=submit]')"


class CannotCloseError(Exception):
    """Neither a key nor the mouse closed the widget, so it is not known whether it can be closed at all."""


class KeyboardVisit:
    """A visit by keyboard to a widget that the reader has opened."""

    def __init__(self, reader: WidgetReader, timeout_s: float) -> None:
        self._reader, self._widget, self._page = reader, reader.widget, reader.widget.page
        self._timeout_s = timeout_s
        clicks = self._widget.opening  # those before the last launcher led nowhere
        self._way_in = clicks[max((index for index, one in enumerate(clicks) if not one.is_entrance), default=0) :]
        self._launcher: Element | None = None

    def open(self, first_storage: StorageState, load: Callable[[], object]) -> None:
        """Load the page as a new visitor gets it, and open the widget. One that needs no opening is left as it is."""
        if not self._way_in:
            return
        field = Element(self._widget.field.frame, self._widget.field.number)
        known = [one for one in find_candidates(self._page).fields if Element(one.frame, one.number) == field]
        self._forget_the_visit(first_storage)
        load()
        self._widget.finder.banners = Banners(self._page)
        steps = [partial(self._control, click) for click in self._way_in]
        find_input = partial(self._input, known[0].selector if known else None)
        control = self._launcher = self._await(steps[0], self._timeout_s)
        if not control:
            raise BrokenError(f"the launcher {self._way_in[0].name} did not come up again when the page was reloaded")
        for following in [*steps[1:], find_input]:
            control = self._pass_through(control, following)
        self._widget.field = control
        self._reader.await_greeting(may_hurry=False)

    @contextmanager
    def typing(self) -> Iterator["Keys"]:
        """Move to the input. Within the block, the reader types and sends with keys."""
        self._widget.await_enabled()
        self._widget.finder.banners.uncover(self._widget.field)
        if reason := why_out_of_reach(self._widget.field):
            raise BarrierError(f"the input cannot be reached by keyboard: {reason}; put it into the page's tab order")
        self._reader.widget = keys = Keys(self._widget)
        try:
            yield keys
        finally:
            self._reader.widget, self._widget.field = self._widget, keys.field

    def close(self) -> None:
        """Close the widget with Escape or with one of its controls. One that is part of the page need not close."""
        parts, field = widget_parts(self._reader), self._widget.field
        floats = any(call(one, "floats(it)") for one in [field, *frame_elements(field.frame)])
        if not (self._way_in or floats):
            return
        closers = [closer for part in parts for closer in elements(part, "closersOf(it)")]
        if self._way_in and (launcher := self._control(self._way_in[0]) or self._launcher) and _is_shown(launcher):
            closers.append(launcher)
        if self._is_closed_after(partial(self._page.keyboard.press, "Escape"), _FADING_S if closers else None):
            return
        faults = {}
        for closer in closers:
            if not self._is_open():  # Escape was slow
                return
            reason = why_out_of_reach(closer)
            if not reason and any(self._is_closed_after(press) for press in self._presses(closer)):
                return
            faults[closer] = reason or f"Enter and Space do nothing on {describe(closer)}"
        if self._is_closed_after(lambda: None):  # it may be slow to close
            return
        for closer, fault in faults.items():
            if self._is_closed_after(partial(self._widget.click, closer)):
                raise BarrierError(
                    f"the mouse closes the widget, but the keyboard cannot: Escape does nothing, and {fault}; "
                    f"{_MAKE_IT_A_BUTTON}"
                )
        if self._way_in and floats:
            raise CannotCloseError

    def _forget_the_visit(self, first_storage: StorageState) -> None:
        """Many widgets remember that they were open."""
        for frame in shown_frames(self._page):
            with suppress(Error):  # a sandbox has no storage
                frame.evaluate("sessionStorage.clear()")
        self._page.goto("about:blank")
        self._page.context.set_storage_state(first_storage)

    def _pass_through(self, control: Element, following: Callable[[], Element | None]) -> Element:
        """Press a control on the way in, and return what it brings up."""
        if following():
            raise BrokenError("the widget opened by itself when the page was reloaded, so the keyboard could not try")
        self._widget.finder.banners.uncover(control)
        name = describe(control)
        if not (reason := why_out_of_reach(control)):
            # Twice, as the first press may have come before the widget listened.
            for press in [*self._presses(control), *self._presses(control)]:
                before = find_candidates(self._page)
                press()
                if found := self._await(following, _REACTING_S):
                    return found
                if find_candidates(self._page) != before and (found := self._await(following, self._timeout_s)):
                    return found
        raise BarrierError(
            "the mouse opens the widget, but the keyboard cannot: "
            f"{reason or f'Enter and Space do nothing on {name}'}; {_MAKE_IT_A_BUTTON}"
        )

    def _presses(self, control: Element) -> list[Callable[[], None]]:
        """Return the keys that may work the focused control. On a real button, they are one and the same."""
        keys = ["Enter"] if control.evaluate(_IS_NATIVE) else ["Enter", "Space"]
        return [partial(self._page.keyboard.press, key) for key in keys]

    def _control(self, click: OpeningClick) -> Element | None:
        """Return the control that the mouse clicked, as the page shows it now."""
        if not click.candidate:
            return self._widget.pins.find("launcher", shown_frames(self._page))
        launchers = find_candidates(self._page).launchers
        alike = [one for one in launchers if one.selector == click.candidate.selector]
        return next((one for one in alike if len(alike) == 1 or str(one) == click.name), None)

    def _input(self, selector: str | None) -> Element | None:
        pins = self._widget.pins
        if "input" not in pins:
            return next((one for one in find_candidates(self._page).fields if one.selector == selector), None)
        found = pins.find("input", pins.widget_frames())
        field = found and found.find("it.control ?? it")
        return field if field and _is_shown(field) else None

    def _await(self, find: Callable[[], T | None], limit_s: float) -> T | None:
        started = exposed = time.monotonic()
        while not (found := find()) and time.monotonic() - started < limit_s:
            self._widget.finder.banners.decline(find_candidates(self._page))
            if time.monotonic() - exposed > 1:
                exposed = time.monotonic()
                expose_closed_roots(self._page)
                self._page.mouse.move(2, 2 + int(exposed - started))  # many sites load the widget at the first move
            pause(self._page, _LOOK_EVERY_MS)
        return found

    def _is_open(self) -> bool:
        field = self._widget.field
        with suppress(Error):  # its frame has gone
            return _is_shown(field if field.evaluate("it.isConnected") else field.find("successorOf(it)") or field)
        return False

    def _is_closed_after(self, act: Callable[[], None], limit_s: float | None = None) -> bool:
        with suppress(Error):  # the control has gone, or is covered
            act()
        deadline = time.monotonic() + (_REACTING_S if limit_s is None else limit_s)
        while (is_open := self._is_open()) and time.monotonic() < deadline:
            pause(self._page, _LOOK_EVERY_MS)
        return not is_open


class Keys(Widget):
    """The open widget, used with keys alone. The focus must be in its input."""

    def __init__(self, opened: Widget) -> None:
        vars(self).update(vars(opened))
        self.has_typed = False
        self.fault = "Enter does not send it, and it has no send button that takes a key"
        """Why the question was not sent, in case it was not."""

    def type(self, question: str) -> str:
        self.has_typed = True
        if not why_out_of_reach(self.field) and self._typed().strip():
            self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.type(question)
        return self._typed()

    def submit(self, watcher: Watcher, typed: str, *, is_second_try: bool = False) -> None:
        """Send by Enter. A second try takes the send button, or Ctrl+Enter."""
        if not is_second_try:
            self.page.keyboard.press("Enter")
            return
        button, _ = self._pinned_button(typed) if "send" in self.pins else watcher.send_button()
        reason = button and why_out_of_reach(button)
        if button and not reason:
            self.fault = f"Enter does not send it, neither in the input nor on {describe(button)}"
            self.page.keyboard.press("Enter")
        elif not why_out_of_reach(self.field):
            self.fault = f"Enter does not send it, and {reason}" if reason else self.fault
            self.page.keyboard.press("ControlOrMeta+Enter")


def _is_shown(element: Element) -> bool:
    with suppress(Error):  # its frame has gone
        return all(one.evaluate("isReachable(it)") for one in [element, *frame_elements(element.frame)])
    return False
