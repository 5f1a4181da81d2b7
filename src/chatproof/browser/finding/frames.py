"""The frames that a visitor can see, and what each of them offers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.sync_api import CDPSession, Error, Frame, Page

from chatproof.browser.element import Element
from chatproof.browser.scripts import evaluate
from chatproof.browser.session.untraced import untraced

_OWN_ELEMENT = "_chatproof_element"
_EXPOSE = "function () { Object.defineProperty(this.host, 'shadowRoot', {value: this, configurable: true}) }"


@dataclass(frozen=True)
class Candidate:
    """An element that may be the composer, the launcher or the way out of a banner."""

    frame: Frame
    number: int
    selector: str = field(compare=False)
    label: str = field(compare=False)
    evidence: list[str] = field(compare=False)
    veto: str | None = field(default=None, compare=False)

    def has(self, *evidence: str) -> bool:
        return all(one in self.evidence for one in evidence)

    def element(self) -> Element:
        return Element(self.frame, self.number)

    def __str__(self) -> str:
        return self.selector + (f' ("{self.label}")' if self.label else "")


@dataclass
class Survey:
    fields: list[Candidate] = field(default_factory=list)
    launchers: list[Candidate] = field(default_factory=list)
    ways_out: list[Candidate] = field(default_factory=list)
    floating_area: int = 0


def survey(page: Page) -> Survey:
    found = Survey()
    for frame, surroundings in _with_surroundings(page):
        with suppress(Error):  # it is loading, or has gone
            seen = evaluate(frame, "survey(argument)", surroundings)
            found.floating_area += seen.pop("floating_area")
            for kind, entries in seen.items():
                getattr(found, kind).extend(Candidate(frame, **entry) for entry in entries)
    return found


def shown_frames(page: Page) -> list[Frame]:
    return [frame for frame, _ in _with_surroundings(page)]


def _with_surroundings(page: Page) -> Iterator[tuple[Frame, dict[str, Any]]]:
    queue: list[tuple[Frame, dict[str, Any]]] = [(page.main_frame, {"isFloating": False, "names": ""})]
    for frame, outer in queue:
        yield frame, outer
        # A frame that loads lazily has no address yet, and a call into it would wait for ever.
        for child in (child for child in frame.child_frames if child.url and not child.is_detached()):
            with suppress(Error):
                if own := _frame_element(child).evaluate("surroundingsOf(it)"):
                    names = f"{own['names']} , {outer['names']}"
                    queue.append((child, {"isFloating": own["isFloating"] or outer["isFloating"], "names": names}))


def frame_elements(frame: Frame) -> list[Element]:
    """The iframes around a frame, from the outside in."""
    return [*frame_elements(frame.parent_frame), _frame_element(frame)] if frame.parent_frame else []


def _frame_element(frame: Frame) -> Element:
    """A frame lives no longer than the document around it, so its element is asked for once."""
    if _OWN_ELEMENT not in vars(frame):
        vars(frame)[_OWN_ELEMENT] = Element.of(untraced(frame.frame_element), frame.parent_frame or frame)
    element: Element = vars(frame)[_OWN_ELEMENT]
    return element


def is_covered(element: Element) -> bool:
    # In a frame's own document the element is checked, and around it only what lies over the frame's middle.
    return any(one.evaluate("isCovered(it)") for one in [element, *frame_elements(element.frame)])


def expose_closed_roots(page: Page) -> None:
    """A closed shadow root that is written in HTML gets past the hooks. Only Chromium's protocol reaches it."""
    for frame in shown_frames(page):
        with suppress(Error):  # another browser, or a frame that its parent's session covers
            session = page.context.new_cdp_session(frame)
            try:
                _expose_in(session)
            finally:
                session.detach()


def _expose_in(session: CDPSession) -> None:
    session.send("DOM.enable")
    # Flat, as the protocol refuses a tree that is as deep as some pages are.
    for node in session.send("DOM.getFlattenedDocument", {"depth": -1, "pierce": True})["nodes"]:
        for root in node.get("shadowRoots", []):
            if root["shadowRootType"] == "closed":
                handle = session.send("DOM.resolveNode", {"backendNodeId": root["backendNodeId"]})["object"]
                session.send("Runtime.callFunctionOn", {"objectId": handle["objectId"], "functionDeclaration": _EXPOSE})
