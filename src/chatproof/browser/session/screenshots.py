"""Take screenshots on which each known secret reads [redacted]."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, Frame, Page

from chatproof.browser.session.credentials import collect_from_pages
from chatproof.browser.session.playwright_internals import untraced
from chatproof.browser.session.screen import Screen, call, read_screen
from chatproof.redaction.search import is_short
from chatproof.redaction.secrets import Secrets

_TRIES = 3


def mask_screenshots(page: Page, secrets: Secrets) -> None:
    """Make `page.screenshot()` mask the secrets, whether pytest-playwright calls it or the test does."""
    shoot = page.screenshot

    def screenshot(*, path: str | Path | None = None, **options: Any) -> bytes:
        if path and not options.get("type"):  # Playwright would tell it by the path
            options["type"] = Path(path).suffix[1:].lower().replace("jpg", "jpeg") or None
        screen = collect_from_pages(page.context, secrets).get(page)
        picture = masked_screenshot(page, partial(shoot, **options), secrets, screen, is_at_rest=False)
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(picture)
        return picture

    vars(page)["screenshot"] = screenshot


def masked_screenshot(
    page: Page, shoot: Callable[[], bytes], secrets: Secrets, screen: Screen | None, *, is_at_rest: bool
) -> bytes:
    """Take a safe picture, or raise Playwright's Error. `screen` is what the page showed just now."""
    screen = screen or read_screen(page)
    for _ in range(_TRIES):
        with ExitStack() as undoing:
            for frame, content in screen.items():
                if content is None:
                    _hide(frame, screen, undoing)
                elif found := _secrets_in(content.text, secrets):
                    undoing.callback(_quietly, partial(call, frame, "unmask"))
                    call(frame, "mask", found)
                    is_at_rest = False
            picture = shoot()
            # A reply that is still growing may have brought a secret since the page was read.
            if is_at_rest or not any(one and secrets.find(one.text) for one in read_screen(page).values()):
                return picture
        screen = read_screen(page)
    raise Error("no screenshot was taken, as secrets kept coming onto the page")


def _secrets_in(text: str, secrets: Secrets) -> list[tuple[str, bool]]:
    """Return each secret as it is shown, the longest first, and whether it counts only as a whole word."""
    found = set()
    for start, end in secrets.find(text):
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        found.add((text[start:end], is_short(text[start:end]) and not re.search(r"\w", neighbours)))
    return sorted(found, key=lambda one: -len(one[0]))


def _hide(frame: Frame, screen: Screen, undoing: ExitStack) -> None:
    """Leave a frame blank, as it could not be searched for secrets."""
    if frame.parent_frame is None:
        raise Error("no screenshot was taken, as the page could not be searched for secrets")
    if screen.get(frame.parent_frame) and not frame.is_detached():
        element = untraced(frame.frame_element)
        script = "(frame) => frame.animate({ opacity: [0, 0] }, { duration: 1, fill: 'both' })"
        hiding = untraced(lambda: element.evaluate_handle(script))
        undoing.callback(_quietly, partial(untraced, lambda: hiding.evaluate("(hiding) => hiding.cancel()")))


def _quietly(undo: Callable[[], object]) -> None:
    with suppress(Error):  # the frame has gone
        undo()
