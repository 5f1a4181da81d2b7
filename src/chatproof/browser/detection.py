"""Turn what the reader has found of a widget into selectors that will last, for `chatproof detect`."""

from dataclasses import dataclass, field

from chatproof.browser.element import Element, frame_elements, shown_frames
from chatproof.browser.reader import WidgetReader


@dataclass
class Detection:
    """The selectors that were found, by the part of the widget."""

    selectors: dict[str, str | list[str]] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    """For each part, what it is, or why it has no selector."""


_UNSTABLE = "no selector for it is likely to last, so it is found anew each time"


def detect_composer(reader: WidgetReader) -> Detection:
    """Find selectors for the launcher, frame, input and send button. Call it before any question; it sends none."""
    widget, found = reader.widget, Detection()
    frame = widget.follow_field().frame
    if dismissed := widget.finder.banners.clicked:
        found.notes["banner"] = f"dismissed with {', then '.join(map(str, dismissed))}"
    launchers = [click for click in widget.opening if not click.is_entrance]
    found.notes["launcher"] = "none is needed: the input is visible already"
    if launchers:
        later = [click.name for click in widget.opening if click.is_entrance and click.at > launchers[-1].at]
        found.notes["launcher"] = ", then ".join([launchers[-1].name, *later])
        _pin(found, "launcher", launchers[-1].lasting_selector)
    if frames := [_selector(element) for element in frame_elements(frame)]:
        path = [selector for selector in frames if selector]
        _pin(found, "frame", None if len(path) < len(frames) else path[0] if len(path) == 1 else path)
    selector = _selector(widget.field)
    others = [one for one in shown_frames(widget.page) if one is not frame and "frame" not in found.selectors]
    is_elsewhere = selector and any(one.locator(selector).count() for one in others)
    _pin(found, "input", None if is_elsewhere else selector)
    button, is_sure = widget.watch().send_button()
    found.notes["send"] = "none is certain: Enter is tried first"
    if button and is_sure:
        del found.notes["send"]
        # A class that only this button has so far may come with every message.
        _pin(found, "send", _selector(button, "(selector) => /send|submit|#[^ ]*$/i.test(selector)"))
    return found


def detect_bubbles(reader: WidgetReader, found: Detection) -> None:
    """Add selectors for both sides' bubbles. Call it after a question that was answered."""
    selectors = reader.last_watcher.call("bubbleSelectors") if reader.last_watcher else {}
    frame = reader.widget.field.frame
    for part in ("user_message", "bot_message"):
        selector = selectors.get(part)
        _pin(found, part, selector if selector and frame.locator(selector).count() else None)


def _selector(element: Element, is_allowed: str = "undefined") -> str | None:
    """Return a selector if Playwright agrees on it: it cannot see into a closed shadow root written in HTML."""
    selector = element.evaluate(f"selectorFor([it], undefined, {is_allowed})")
    return selector if selector and element.frame.locator(selector).filter(visible=True).count() == 1 else None


def _pin(found: Detection, part: str, selector: str | list[str] | None) -> None:
    if selector:
        found.selectors[part] = selector
    else:
        found.notes[part] = "; ".join(filter(None, [found.notes.get(part), _UNSTABLE]))
