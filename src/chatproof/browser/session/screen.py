"""Call screen.js, which reads what a page's frames hold and show. It needs no init script, so it works on any page."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.sync_api import Error, Frame, Page

from chatproof.browser.scripts import read_scripts
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.playwright_internals import untraced

_ANSWER_S = 5


class FrameContent(NamedTuple):
    """A frame's visible text, its local and session storage, and its inline scripts."""

    text: str
    storage: list[tuple[str, str]]
    scripts: list[str]


# A frame that did not answer has None.
Screen = dict[Frame, FrameContent | None]


def read_screen(page: Page) -> Screen:
    screen: Screen = {}
    # A frame without an address has not begun to load, and a call to it would wait until it does.
    for frame in [frame for frame in page.frames if frame.url]:
        screen[frame] = None
        if frame.parent_frame is None or screen.get(frame.parent_frame, True):
            with suppress(Error):
                screen[frame] = FrameContent(*call(frame, "read"))
    return screen


def call(frame: Frame, function: str, argument: object = None) -> Any:
    """Call a function of screen.js. This raises Playwright's Error also if the frame does not answer."""
    source = read_scripts("session/screen.js")
    script = (
        f"(given) => {{ {source}\nreturn JSON.stringify({function}(JSON.parse(given)) ?? null, "
        "(_, value) => typeof value === 'string' ? value.toWellFormed() : value); }"
    )
    with TimeLimit(_ANSWER_S, "the page stopped responding", Error):
        return json.loads(untraced(lambda: frame.evaluate(script, json.dumps(argument))))
