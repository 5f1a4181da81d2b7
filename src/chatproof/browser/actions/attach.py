"""Give the widget files, through its own file input or attach button."""

import mimetypes
import time
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from playwright.sync_api import ElementHandle
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.browser.actions.turn import NotSentError, drawing_deadline
from chatproof.browser.element import Element
from chatproof.browser.finding.widget import Widget
from chatproof.browser.reader import WidgetReader
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError

_CHOOSER_MS = 1500
_NO_WAY = "the widget shows no way to attach a file; if it has one, set fileInput in chat.selectors"
_NAMELESS = (
    "no button beside the input is named for files, and one without a name may as well clear the chat; "
    "set fileInput in chat.selectors"
)
_CLEARED = "a click on what looked like the attach button cleared the chat; set fileInput in chat.selectors"


def file_input_for(reader: WidgetReader, files: Sequence[Path]) -> tuple[ElementHandle, Element]:
    """Return the widget's first input that takes these files, and what led to it. Raises NotSentError without one."""
    widget, watcher, objections = reader.widget, reader.widget.watch(), []
    for way in _ways(widget, watcher, drawing_deadline(reader)):
        if found := way.handle() if way.evaluate("it.matches('input[type=file]')") else _behind(way, widget, watcher):
            if not (objection := _objection(found, files)):
                return found, way
            objections.append(objection)
    if not objections and "file_input" not in widget.pins and watcher.call("waysToAttach")["nameless"]:
        raise BrokenError(_NAMELESS)
    raise NotSentError(objections[0] if objections else _NO_WAY)


def _ways(widget: Widget, watcher: Watcher, deadline: float) -> list[Element]:
    frame = widget.field.frame
    while True:
        if "file_input" in widget.pins:  # it may well be hidden
            ways = [Element.of(one, frame) for one in widget.pins.locator("file_input", frame).element_handles()[-1:]]
        else:
            ways = [Element(frame, number) for number in watcher.call("waysToAttach")["ways"]]
        if ways:
            return ways
        if time.monotonic() > deadline:
            if "file_input" in widget.pins:
                raise widget.pins.not_found("file_input", [frame])
            return []
        pause(widget.page, 100)


def _behind(button: Element, widget: Widget, watcher: Watcher) -> ElementHandle | None:
    """Return the input whose chooser the button opens, by itself or through a menu."""
    widget.finder.banners.uncover(button)
    watcher.call("noteShown")
    had_question = watcher.call("showsLastQuestion")
    if found := _chooser_of(button, widget):
        return found
    if had_question and not watcher.call("showsLastQuestion"):
        raise BrokenError(_CLEARED)
    if (item := watcher.find("attachItem")) and (found := _chooser_of(item, widget)):
        return found
    return None


def _chooser_of(button: Element, widget: Widget) -> ElementHandle | None:
    with suppress(PlaywrightTimeoutError):
        with widget.page.expect_file_chooser(timeout=_CHOOSER_MS) as opened:
            widget.click(button)
        return opened.value.element
    return None


def _objection(file_input: ElementHandle, files: Sequence[Path]) -> str | None:
    """Tell why a visitor's file chooser would not offer these files. Playwright hands in any."""
    accept, takes_several = file_input.evaluate("(input) => [input.accept, input.multiple]")
    if len(files) > 1 and not takes_several:
        return "the widget takes one file at a time"
    kinds = [kind for part in accept.lower().split(",") if (kind := part.strip()).startswith(".") or "/" in kind]
    refused = next((file for file in files if kinds and not any(_is_of(kind, file) for kind in kinds)), None)
    return f"the widget takes only {', '.join(kinds)[:200]}, and not {refused.name}" if refused else None


def _is_of(kind: str, file: Path) -> bool:
    if kind.startswith("."):
        return file.name.lower().endswith(kind)
    own = mimetypes.guess_type(file)[0]
    return own is None or fnmatchcase(own, kind)
