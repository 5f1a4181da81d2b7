"""Start a browser: the configured one, Playwright's own, one on PATH, or a remote one."""

import os
import re
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, cast

from playwright.sync_api import Browser, BrowserType, Error, Playwright

from chatproof.browser.session.remote import connect
from chatproof.browser.session.restarting import RestartingBrowser
from chatproof.errors import BrokenError, first_line
from chatproof.model.use import Use

_BROWSER_VARIABLE = "CHATPROOF_BROWSER"
# It costs half the CPU of a full Chromium, but has no window.
_HEADLESS_SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
_FULL_BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"]


class NoScreenError(BrokenError):
    pass


def launch_options(use: Use) -> dict[str, Any]:
    # Playwright would exit at Ctrl-C, before the contexts are closed and the results are written.
    options = use.launch_options.model_dump(exclude_none=True) | {"handle_sigint": False}
    return options | use.model_dump(include={"headless", "channel"}, exclude_none=True)


def connect_options(use: Use) -> dict[str, Any] | None:
    if not (remote := use.connect_options):
        return None
    return {"endpoint": remote.ws_endpoint} | remote.model_dump(exclude={"ws_endpoint"}, exclude_none=True)


def launch_configured(playwright: Playwright, use: Use) -> Browser:
    return launch(playwright, getattr(playwright, use.browser_name), launch_options(use), connect_options(use))


def launch(
    playwright: Playwright, browser_type: BrowserType, options: Mapping[str, Any], remote: Mapping[str, Any] | None
) -> Browser:
    """The browser starts again after a crash."""
    if remote:
        guesses = [] if _is_chosen(browser_type.name, options) else _guesses_for_a_server(options)
        start = partial(connect, browser_type, remote, options, guesses)
    else:
        start = partial(_launch_here, browser_type, options)
    return cast(Browser, RestartingBrowser(playwright, start))


def is_headless_shell(program: str) -> bool:
    return bool(re.search("headless.shell", Path(program).name))


def _is_chosen(browser_name: str, options: Mapping[str, Any]) -> bool:
    return browser_name != "chromium" or "executable_path" in options or "channel" in options


def _names(options: Mapping[str, Any]) -> list[str]:
    return _HEADLESS_SHELLS + _FULL_BROWSERS if options.get("headless", True) else _FULL_BROWSERS


def _guesses_for_a_server(options: Mapping[str, Any]) -> list[str]:
    """Its PATH cannot be searched from here, but it may be set up like this machine, or like most."""
    configured = os.environ.get(_BROWSER_VARIABLE, "")
    here = [shutil.which(configured) or configured, *map(shutil.which, _names(options))]
    return list(dict.fromkeys([*filter(None, here), *(f"/usr/bin/{name}" for name in _names(options))]))


def _launch_here(browser_type: BrowserType, options: Mapping[str, Any]) -> Browser:
    browser_name, is_headless = browser_type.name, options.get("headless", True)
    is_chosen = _is_chosen(browser_name, options)
    configured = os.environ.get(_BROWSER_VARIABLE)
    if is_chosen:
        candidates: list[str | None] = [None]
    elif configured and (is_headless or not is_headless_shell(configured)):
        candidates = [shutil.which(configured) or configured]
    else:
        candidates = [None, *filter(None, map(shutil.which, _names(options)))]
    failures = []
    for path in candidates:
        try:
            return browser_type.launch(**{**options, **({"executable_path": path} if path else {})})
        except Error as error:
            if "headed browser without" in error.message or "Missing X server" in error.message:
                raise NoScreenError("a headed browser needs a screen; run it headless, or under xvfb-run") from None
            if path or is_chosen or "Executable doesn't exist" not in error.message:
                failures.append(first_line(error))
    kind = "browser" if is_headless else "browser with a window"
    cause = f"the browser did not start ({failures[-1]})" if failures else f"no {kind} was found"
    raise BrokenError(
        f"{cause}; run `playwright install --with-deps {browser_name}`, "
        f"or name one in {_BROWSER_VARIABLE} or use.launchOptions.executablePath"
    )
