"""Start a browser: the configured one, Playwright's own, or one on PATH."""

import os
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from playwright.sync_api import Browser, Error, Playwright

from chatproof.errors import BrokenError, first_line
from chatproof.model.use import Use

BROWSER_VARIABLE = "CHATPROOF_BROWSER"
# It costs half the CPU of a full Chromium, but has no window.
_HEADLESS_SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
_FULL_BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"]


def launch_options(use: Use) -> dict[str, Any]:
    # Playwright would exit at Ctrl-C, before the contexts are closed and the results are written.
    options = use.launch_options.model_dump(exclude_none=True) | {"handle_sigint": False}
    return options | use.model_dump(include={"headless", "channel"}, exclude_none=True)


def context_options(use: Use, storage_state: Any) -> dict[str, Any]:
    keys = {"base_url", "viewport", "locale", "timezone_id", "user_agent"}
    keys |= {"http_credentials", "extra_http_headers", "ignore_https_errors"}
    return use.model_dump(include=keys, exclude_none=True) | ({"storage_state": storage_state} if storage_state else {})


def launch_configured(playwright: Playwright, use: Use) -> Browser:
    options = launch_options(use)
    return launch(partial(getattr(playwright, use.browser_name).launch, **options), use.browser_name, options)


def launch(start: Callable[..., Browser], browser_name: str, options: Mapping[str, Any]) -> Browser:
    """`start` launches with `options`, and takes further ones as keywords."""
    is_chosen = browser_name != "chromium" or "executable_path" in options or "channel" in options
    if is_chosen:
        candidates: list[str | None] = [None]
    elif configured := os.environ.get(BROWSER_VARIABLE):
        candidates = [shutil.which(configured) or configured]
    else:
        names = _HEADLESS_SHELLS + _FULL_BROWSERS if options.get("headless", True) else _FULL_BROWSERS
        candidates = [None, *filter(None, map(shutil.which, names))]
    failures = []
    for path in candidates:
        try:
            return start(executable_path=path) if path else start()
        except Error as error:
            if "headed browser without" in error.message or "Missing X server" in error.message:
                raise BrokenError("a headed browser needs a screen; run it headless, or under xvfb-run") from None
            if path or is_chosen or "Executable doesn't exist" not in error.message:
                failures.append(first_line(error))
    kind = "browser" if options.get("headless", True) else "browser with a window"
    cause = f"the browser did not start ({failures[-1]})" if failures else f"no {kind} was found"
    raise BrokenError(
        f"{cause}; run `playwright install --with-deps {browser_name}`, "
        f"or name one in {BROWSER_VARIABLE} or use.launchOptions.executablePath"
    )
