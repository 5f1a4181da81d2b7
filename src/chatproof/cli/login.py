"""`chatproof login` lets a person sign in, and saves the browser's state for runs to start from."""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, cast

from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright, StorageState, sync_playwright

from chatproof.browser.chat_page import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.fibers import interruptible
from chatproof.browser.session.launch import NoScreenError, is_headless_shell, launch_configured
from chatproof.browser.session.navigation import not_loaded
from chatproof.browser.session.site import Site
from chatproof.cli.detect import write_config
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import CONFIG_NAME, find_config
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_edit import set_values
from chatproof.loading.parsers.json_file import read_json
from chatproof.model.use import Use
from chatproof.redaction.terminal import guard_streams
from chatproof.redaction.tokens import without_secrets
from chatproof.system.writing import replacing
from chatproof.web_server import serving

_AUTH_FOLDER = ".auth"
_LOOK_EVERY_MS = 100


def save_log_in(url: str | None, project: str | None, file: Path | None) -> None:
    """Open the site, wait for the person, save the state, and name its file in the configuration."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project, will_log_in=True)
    guard_streams(suite.secrets, sys.stdout, sys.stderr)
    use = suite.settings.use
    configured = Path(use.storage_state) if isinstance(use.storage_state, str) else None
    name = re.sub(r"\W+", "-", suite.project or "state")
    target = StateFile((file or configured or suite.root / _AUTH_FOLDER / f"{name}.json").absolute())
    # `headless` is meant for the tests, and holds here only where no person is at the terminal.
    has_window = not use.headless or os.isatty(0)
    with _site(suite, has_window=has_window) as site, site.log_in_page() as page:
        state = sign_in(page, use.base_url or "", target.earlier, Keyboard(0), has_window=has_window)
        target.save(state)
    print(f"Saved the log-in in {shown(target.path)}.")
    if target.is_open_to_git():
        print(f"Warning: git does not ignore {shown(target.path)}; add it to .gitignore", file=sys.stderr)
    if not (configured and configured.resolve() == target.path.resolve()):
        print(_configure_storage_state(target.path, suite, config_file))


class Keyboard:
    """Collects presses of Enter in the background. The end of the input does not count as one."""

    def __init__(self, descriptor: int) -> None:
        self._presses: SimpleQueue[bool] = SimpleQueue()
        self.has_ended = False
        threading.Thread(target=self._listen, args=[descriptor], daemon=True).start()

    def was_pressed(self) -> bool:
        return not self._presses.empty() and self.await_press()

    def await_press(self) -> bool:
        self.has_ended = self.has_ended or not self._presses.get()
        return not self.has_ended

    def _listen(self, descriptor: int) -> None:
        # Not sys.stdin, whose lock would be held when Python exits.
        with suppress(OSError):
            while key := os.read(descriptor, 1):
                if key == b"\n":
                    self._presses.put(True)
        self._presses.put(False)


class StateFile:
    """The file of a saved log-in, which is as secret as a password. `earlier` is the log-in that it holds now."""

    def __init__(self, path: Path) -> None:
        """Refuse a place where it cannot be saved, before anyone takes the trouble to sign in."""
        self.path = path
        self.earlier = self._read()
        folder = next(folder for folder in path.resolve().parents if folder.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"{shown(path)}: cannot be written; name a file in a folder that you may write to")

    def save(self, state: StorageState) -> None:
        """Write the file for its owner alone. It is read again first, so that no other kind of file is overwritten."""
        self._read()
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.parent.name == _AUTH_FOLDER and not (ignore := target.with_name(".gitignore")).exists():
                ignore.write_text("*\n", encoding="utf-8")
            with replacing(target) as draft:
                draft.touch(0o600)
                draft.write_text(json.dumps(state, indent=2), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{shown(self.path)}: cannot be written: {error.strerror}; name another file") from None

    def is_open_to_git(self) -> bool:
        """Tell whether the file is in a repository that does not ignore it."""
        command = ["git", "check-ignore", "--quiet", "--", self.path.name]
        try:
            return subprocess.run(command, cwd=self.path.parent, capture_output=True, check=False).returncode == 1
        except OSError:
            return False

    def _read(self) -> StorageState | None:
        if not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size):
            return None
        try:
            state: Any = read_json(self.path).data if self.path.is_file() else None
            if isinstance(state, dict) and state and state.keys() <= {"cookies", "origins"}:
                return cast(StorageState, state) if _stored_names(state) else None
        except (InputError, AttributeError, KeyError, TypeError):
            pass
        raise InputError(f"{shown(self.path)}: is no storage state, and so is not overwritten; name another file")


def sign_in(
    page: Page, url: str, earlier: StorageState | None, keyboard: Keyboard, *, has_window: bool = True
) -> StorageState:
    """Wait while a person signs in, and return the state. A log-in that was given up does not replace `earlier`."""
    context = page.context
    _load(page, url)
    at_first = context.storage_state(indexed_db=True) if earlier else None
    print("Sign in, then press Enter here or close the window. Ctrl-C saves nothing.", flush=True)
    is_confirmed = _await_end(context, keyboard, has_window=has_window)
    state = context.storage_state(indexed_db=True)
    if not _stored_names(state):
        raise BrokenError("the site has set no cookie and no storage, so nothing was saved; sign in first")
    if earlier and (_stored_names(state) < _stored_names(earlier) or (state == at_first and not is_confirmed)):
        print("It seems that nobody signed in. Enter replaces the earlier log-in anyway; Ctrl-C keeps it.", flush=True)
        if not keyboard.await_press():
            raise BrokenError("nothing was saved, and the earlier log-in is kept")
    return state


def _load(page: Page, url: str) -> None:
    try:
        page.goto(url, wait_until="domcontentloaded")
    except Error as error:
        if page.is_closed():
            raise BrokenError("the window was closed before the site had loaded, so nothing was saved") from None
        # A script may send the page on to the sign-in at once, and the browser may ask for a password.
        if not re.search("interrupted by another navigation|ERR_INVALID_AUTH|ERR_ABORTED", error.message):
            raise not_loaded(without_secrets(url), error) from None


def _await_end(context: BrowserContext, keyboard: Keyboard, *, has_window: bool) -> bool:
    """Wait for Enter, and return True, or for the last page to close. A pop-up may outlive the page that opened it."""
    while pages := context.pages:
        if keyboard.was_pressed():
            return True
        if keyboard.has_ended and not has_window:
            raise BrokenError("with use.headless and no terminal, there is no window to sign in; run it in a terminal")
        with suppress(Error):  # that page was closed, or has crashed
            pages[0].wait_for_timeout(_LOOK_EVERY_MS)
    return False


def _stored_names(state: Any) -> set[tuple[str, str]]:
    """Return the owner and the name of each cookie, stored value and database."""
    stored = {
        (origin["origin"], entry["name"])
        for origin in state.get("origins", [])
        for entry in [*origin.get("localStorage", []), *origin.get("indexedDB", [])]
    }
    return stored | {(cookie.get("domain", ""), cookie["name"]) for cookie in state.get("cookies", [])}


@contextmanager
def _site(suite: Suite, *, has_window: bool) -> Iterator[Site]:
    settings = suite.settings
    with serving(settings.web_server, suite.root), sync_playwright() as playwright, interruptible():
        options = configured_context(playwright, settings, None)
        # The page then follows the window's size.
        if not {"viewport", "device_scale_factor"} & options.keys():
            options.setdefault("no_viewport", has_window)
        with _launch_local_browser(playwright, settings.use, has_window=has_window) as browser:
            try:
                yield Site(browser, options, ChatPage, settings, suite.secrets)
            except Error:
                raise BrokenError(
                    "the browser quit before the log-in was saved; try again, and press Enter while it is open"
                ) from None


def _launch_local_browser(playwright: Playwright, use: Use, *, has_window: bool) -> Browser:
    """Launch a browser on this machine. Neither a remote one nor the headless shell can show a window."""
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


def _configure_storage_state(path: Path, suite: Suite, config_file: Path | None) -> str:
    """Set use.storageState where that changes no other choice. Return what was done, or else what to set."""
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
