"""`chatproof login`: a person signs in, and the browser's state is saved for runs to start from."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from chatproof.browser.chat_page import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.fibers import interruptible
from chatproof.browser.session.launch import NoScreenError, is_headless_shell, launch_configured
from chatproof.browser.session.site import Site
from chatproof.cli.detect import write_config
from chatproof.cli.sign_in import Keyboard, sign_in
from chatproof.cli.state_file import AUTH_FOLDER, StateFile
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import CONFIG_NAME, find_config
from chatproof.loading.files import shown
from chatproof.loading.json_edit import set_values
from chatproof.model.use import Use
from chatproof.redaction.streams import guard_streams
from chatproof.runner.web_server import serving


def save_log_in(url: str | None, project: str | None, file: Path | None) -> None:
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project, will_log_in=True)
    guard_streams(suite.secrets, sys.stdout, sys.stderr)
    use = suite.settings.use
    configured = Path(use.storage_state) if use.storage_state else None
    target = StateFile((file or configured or _default_path(suite)).absolute())
    # `headless` is meant for the tests, and holds here only where no person is at the terminal.
    has_window = not use.headless or os.isatty(0)
    with _site(suite, has_window=has_window) as site, site.log_in_page() as page:
        state = sign_in(page, use.base_url or "", target.earlier, Keyboard(0), has_window=has_window)
        target.save(state)
    print(f"Saved the log-in in {shown(target.path)}.")
    if target.is_open_to_git():
        print(f"Warning: git does not ignore {shown(target.path)}; add it to .gitignore", file=sys.stderr)
    if not (configured and configured.resolve() == target.path.resolve()):
        print(_point_at(target.path, suite, config_file))


def _default_path(suite: Suite) -> Path:
    name = re.sub(r"\W+", "-", suite.project) if suite.project else "state"
    return suite.root / AUTH_FOLDER / f"{name}.json"


@contextmanager
def _site(suite: Suite, *, has_window: bool) -> Iterator[Site]:
    settings = suite.settings
    with serving(settings.web_server, suite.root), sync_playwright() as playwright, interruptible():
        options = configured_context(playwright, settings, None)
        # The page then follows the window's size.
        options |= {} if "viewport" in options or "device_scale_factor" in options else {"no_viewport": has_window}
        with _browser_here(playwright, settings.use, has_window=has_window) as browser:
            try:
                yield Site(browser, options, ChatPage, settings, suite.secrets)
            except Error:
                raise BrokenError(
                    "the browser quit before the log-in was saved; try again, and press Enter while it is open"
                ) from None


def _browser_here(playwright: Playwright, use: Use, *, has_window: bool) -> Browser:
    launch = use.launch_options
    if use.connect_options or (has_window and is_headless_shell(launch.executable_path or "")):
        launch = launch.model_copy(update={"executable_path": None})
    changes = {"headless": not has_window, "connect_options": None, "launch_options": launch}
    try:
        return launch_configured(playwright, use.model_copy(update=changes))
    except NoScreenError:
        raise BrokenError(
            "there is no screen to open a window on; sign in on a machine that has one and copy the file, "
            "or sign in with log_in() in the page object"
        ) from None


def _point_at(path: Path, suite: Suite, config_file: Path | None) -> str:
    """Sets use.storageState where that changes no other choice, and else says what to set."""
    value = (path.relative_to(suite.root) if path.is_relative_to(suite.root) else path).as_posix()
    target = config_file or Path(CONFIG_NAME)
    if not (suite.project or suite.settings.use.storage_state):
        with suppress(InputError, OSError):
            if not config_file:
                write_config(suite.settings.use.base_url or "")
            set_values(target, ["use"], {"storageState": value.replace("${", "$${")})
            return f"Runs start from it: use.storageState in {shown(target)} now names it."
    place = f'the "use" of the project {suite.project}' if suite.project else '"use"'
    return f'To start from it, set "storageState": {json.dumps(value)} in {place} in {shown(target)}.'
