"""Get at the parts of an open widget, and call this folder's scripts on them."""

from functools import cache
from typing import Any

from playwright.sync_api import Frame

from chatproof.browser.element import Element
from chatproof.browser.reader import WidgetReader
from chatproof.browser.scripts import evaluate, read_scripts
from chatproof.errors import BrokenError

_SHARED = ("instanceof", "controls", "dom", "text", "words", "composer")
_OWN = ("parts", "focus", "announcements", "phone")
_EXPORTS = """animationsEnded, closersOf, describe, floats, focusSeenFrom, focusedElement, framesIn, heardSoFar,
    inputSpots, listen, readOn, replySpots, spotsOutside, widgetParts"""
_API = 'globalThis[Symbol.for("chatproof.accessibility")]'


class BarrierError(Exception):
    """The widget shuts some visitors out. The message says what was seen, and what to change."""


@cache
def _script() -> str:
    shared = read_scripts(*(f"js/{name}.js" for name in _SHARED))
    own = read_scripts(*(f"accessibility/{name}.js" for name in _OWN))
    # In a block, so that no name here can clash with one in js/.
    return f"void ({_API} = (() => {{\n{shared}\n{{\n{own}\nreturn {{ {_EXPORTS} }}; }} }})())"


def call(target: Element | Frame, expression: str, argument: object = None) -> Any:
    """Evaluate an expression that uses this folder's scripts. An element is `it`. They are sent when first needed."""
    frame, number = (target.frame, target.number) if isinstance(target, Element) else (target, None)
    script = f"{_API} && (async ({{ {_EXPORTS} }}) => [await ({expression})])({_API})"
    if not (result := evaluate(frame, script, argument, it=number)):
        evaluate(frame, _script())
        result = evaluate(frame, script, argument, it=number)
    return result[0]


def elements(target: Element, expression: str, argument: object = None) -> list[Element]:
    """Return the elements that such an expression lists."""
    return [Element(target.frame, number) for number in call(target, f"({expression}).map(numberOf)", argument)]


def describe(element: Element) -> str:
    """Name an element for a message, as in `<button id="close"> ("Close chat")`."""
    return str(call(element, "describe(it)"))


def last_bubbles(reader: WidgetReader) -> list[Element]:
    """Return the elements that show the latest reply."""
    if not (reader.last_watcher and (bubbles := reader.last_watcher.bubbles())):
        raise BrokenError("the reply is no longer in the page, so the widget could not be checked with it")
    return bubbles


def widget_parts(reader: WidgetReader) -> list[Element]:
    """Return the elements that hold the widget and no more of the page, in the frames of its input and its reply."""
    known = [reader.widget.follow_field(), *last_bubbles(reader)]
    parts = []
    for frame in dict.fromkeys(one.frame for one in known):
        first, *others = (one for one in known if one.frame is frame)
        parts += elements(first, "widgetParts(it, argument.map(numbered))", [one.number for one in others])
    return parts
