"""Start a browser: the configured one, Playwright's own, one on PATH, or one on another machine."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from playwright.sync_api import Browser, BrowserType, Error, Playwright
from pydantic.alias_generators import to_camel

from chatproof.browser.session.crashes import RestartingBrowser
from chatproof.errors import BrokenError, first_line
from chatproof.model.use import Use

_BROWSER_VARIABLE = "CHATPROOF_BROWSER"
# It costs half the CPU of a full Chromium, but has no window.
_HEADLESS_SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
_FULL_BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"]
_NO_EXECUTABLE = re.compile("executable doesn't exist|is not found at", re.IGNORECASE)


class NoScreenError(BrokenError):
    """A browser with a window was asked for, on a machine without a display."""


def launch_options(use: Use) -> dict[str, Any]:
    # Playwright would exit at Ctrl-C, before the contexts are closed and the results are written.
    options = use.launch_options.model_dump(exclude=set(Use.model_fields), exclude_none=True)
    return options | {"handle_sigint": False} | use.model_dump(include={"headless", "channel"}, exclude_none=True)


def connect_options(use: Use) -> dict[str, Any] | None:
    if not (remote := use.connect_options):
        return None
    return {"endpoint": remote.ws_endpoint} | remote.model_dump(exclude={"ws_endpoint"}, exclude_none=True)


def launch_configured(playwright: Playwright, use: Use) -> Browser:
    return launch(playwright, getattr(playwright, use.browser_name), launch_options(use), connect_options(use))


def launch(
    playwright: Playwright, browser_type: BrowserType, options: Mapping[str, Any], remote: Mapping[str, Any] | None
) -> Browser:
    """Start or connect to a browser, which starts again after a crash."""
    if remote:
        guesses = [] if _is_chosen(browser_type.name, options) else _guesses_for_a_server(options)
        start = partial(_connect, browser_type, remote, options, guesses)
    else:
        start = partial(_launch_here, browser_type, options)
    return cast(Browser, RestartingBrowser(playwright, start))


def is_headless_shell(program: str) -> bool:
    return bool(re.search("headless.shell", Path(program).name))


def _is_chosen(browser_name: str, options: Mapping[str, Any]) -> bool:
    return browser_name != "chromium" or "executable_path" in options or "channel" in options


def _program_names(options: Mapping[str, Any]) -> list[str]:
    return _HEADLESS_SHELLS + _FULL_BROWSERS if options.get("headless", True) else _FULL_BROWSERS


def _guesses_for_a_server(options: Mapping[str, Any]) -> list[str]:
    """Guess where a server has its browser. It may be set up like this machine, or like most."""
    configured = os.environ.get(_BROWSER_VARIABLE, "")
    here = [shutil.which(configured) or configured, *map(shutil.which, _program_names(options))]
    return list(dict.fromkeys([*filter(None, here), *(f"/usr/bin/{name}" for name in _program_names(options))]))


def _launch_here(browser_type: BrowserType, options: Mapping[str, Any]) -> Browser:
    is_headless, is_chosen = options.get("headless", True), _is_chosen(browser_type.name, options)
    configured = os.environ.get(_BROWSER_VARIABLE)
    if is_chosen:
        candidates: list[str | None] = [None]
    elif configured and (is_headless or not is_headless_shell(configured)):
        candidates = [shutil.which(configured) or configured]
    else:
        candidates = [None, *filter(None, map(shutil.which, _program_names(options)))]
    failures = []
    for path in candidates:
        try:
            return browser_type.launch(**{**options, **({"executable_path": path} if path else {})})
        except Error as error:
            if "headed browser without" in error.message or "Missing X server" in error.message:
                raise NoScreenError("a headed browser needs a screen; run it headless, or under xvfb-run") from None
            is_missing = "Executable doesn't exist" in error.message
            if is_missing and browser_type.name != "chromium" and "executable_path" not in options:
                raise BrokenError(
                    f"{browser_type.name} is not installed; run `playwright install --with-deps {browser_type.name}`, "
                    "or choose a project in another browser with --project"
                ) from None
            if path or is_chosen or not is_missing:
                failures.append(first_line(error))
    kind = "browser" if is_headless else "browser with a window"
    cause = f"the browser did not start ({failures[-1]})" if failures else f"no {kind} was found"
    raise BrokenError(
        f"{cause}; run `playwright install --with-deps {browser_type.name}`, "
        f"or name one in {_BROWSER_VARIABLE} or use.launchOptions.executablePath"
    )


def _connect(
    browser_type: BrowserType, connection: Mapping[str, Any], options: Mapping[str, Any], guesses: Sequence[str]
) -> Browser:
    """Connect to `playwright run-server` or the like. `guesses` are paths to try if it lacks Playwright's browser."""
    parts = urlsplit(connection["endpoint"])
    # Even the path may be a secret.
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    launch = {to_camel(key): value for key, value in options.items() if not key.startswith(("handle_", "env"))}
    for path in [None, *guesses]:
        chosen = cast(Any, launch | ({"executablePath": path} if path else {}))
        try:
            return browser_type.connect(**{"launch_options": chosen, **connection})
        except Error as error:
            if not _NO_EXECUTABLE.search(error.message):
                raise BrokenError(f"the remote browser at {name} {_why_not_connected(error)}") from None
    raise BrokenError(
        f"the server at {name} found no {browser_type.name}; run `playwright install --with-deps {browser_type.name}` "
        "there, or start it with --unsafe and name one of its browsers in use.launchOptions.executablePath"
    )


def _why_not_connected(error: Error) -> str:
    if "version mismatch" in error.message:
        return "runs another version of Playwright; install the same one on both machines"
    cause = re.sub(r"^BrowserType\.connect: (WebSocket error: )?|\w+://\S* ?", "", first_line(error))
    return f"could not be reached ({cause}); check use.connectOptions, and that its server is up"
