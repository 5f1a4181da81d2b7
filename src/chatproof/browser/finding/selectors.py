"""Find the parts for which a suite has set a selector, and say what is wrong when one does not match."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from playwright.sync_api import Error, Frame, Locator, Page

from chatproof.browser.element import Element, shown_frames
from chatproof.browser.scripts import evaluate
from chatproof.browser.session.playwright_internals import untraced
from chatproof.errors import SelectorError, first_line

Selector = str | Locator
_BUTTONS = "button, [role=button], input[type=submit]"
_KINDS = {
    "launcher": _BUTTONS,
    "send": _BUTTONS,
    "file_input": f"input[type=file], {_BUTTONS}",
    "input": "textarea, input:not([type]), input[type=text], [contenteditable], [role=textbox]",
    "frame": "iframe",
}


class PinnedSelectors:
    """The selectors of the page object and the configuration, by the part of the widget."""

    def __init__(self, page: Page, selectors: Mapping[str, Selector], frames: Sequence[str]) -> None:
        self._page = page
        self.selectors = selectors
        self.frames = frames
        self.names = {part: f'"{one}"' if isinstance(one, str) else "(a locator)" for part, one in selectors.items()}

    def __contains__(self, part: str) -> bool:
        return part in self.selectors

    def widget_frames(self) -> list[Frame]:
        """Return the frames in which the widget may be: the one that is named, or else all."""
        if not self.frames:
            return shown_frames(self._page)
        frame, missing = self._descend()
        return [] if missing else [frame]

    def locator(self, part: str, frame: Frame) -> Locator:
        selector = self.selectors[part]
        return frame.locator(selector) if isinstance(selector, str) else selector

    def find(self, part: str, frames: Sequence[Frame]) -> Element | None:
        """Return the part's one visible element. With several, a click or a question could go to the wrong one."""
        for frame in frames:
            with suppress(Error):  # the frame is loading
                if len(found := self._visible(part, frame)) > 1:
                    name = self.names[part]
                    raise SelectorError(f"the {part} selector {name} matches {len(found)} elements; make it match one")
                if found:
                    return found[0]
        return None

    def _visible(self, part: str, frame: Frame) -> list[Element]:
        if isinstance(selector := self.selectors[part], str):
            numbers = evaluate(frame, "visibleMatches(argument)?.map(numberOf)", selector)
            if numbers is not None:
                return [Element(frame, number) for number in numbers]
        handles = untraced(self.locator(part, frame).filter(visible=True).element_handles)
        return [Element.of(handle, untraced(handle.owner_frame) or frame) for handle in handles]

    def not_found(self, part: str, frames: Sequence[Frame], likely: Sequence[object] = ()) -> SelectorError:
        """Make the error for a selector without a match. It lists what the page shows of that kind."""
        name = self.names.get(part)
        frame, missing = self._descend()
        if missing and part != "launcher":
            part, name, frames, likely = "frame", f'"{missing}"', [frame], []
        seen = [str(one) for one in likely]
        for frame in [] if seen else frames:
            with suppress(Error):
                seen += evaluate(frame, "describeMatches(argument)", _KINDS[part])
        hint = f"The page shows: {', '.join(seen[:8])}" if seen else "The page shows nothing of that kind"
        return SelectorError(
            f"the {part} selector {name} matches nothing visible; correct it. {hint}. "
            "`chatproof detect` finds the widget anew"
        )

    def _descend(self) -> tuple[Frame, str | None]:
        """Return the innermost frame that the selectors reach, and the first selector that matches none."""
        frame = self._page.main_frame
        for selector in self.frames:
            inner = None
            with suppress(Error):
                matches = untraced(frame.locator(selector).filter(visible=True).element_handles)
                inner = untraced(matches[0].content_frame) if matches else None
            if not inner or not inner.url:
                return frame, selector
            frame = inner
        return frame, None

    def check_syntax(self) -> None:
        for part, selector in [*self.selectors.items(), *(("frame", frame) for frame in self.frames)]:
            try:
                untraced((self._page.locator(selector) if isinstance(selector, str) else selector).count)
            except Error as error:
                if "selector" in error.message.lower():
                    raise SelectorError(f"the {part} selector is not valid: {first_line(error)}") from None
