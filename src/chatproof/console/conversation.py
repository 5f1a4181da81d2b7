"""Hold conversations outside pytest, through the suite's page object."""

import inspect
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from chatproof.browser.chat_page import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.fibers import interruptible
from chatproof.browser.session.launch import launch_configured
from chatproof.browser.session.site import Site
from chatproof.errors import InputError, describe_crash
from chatproof.loading.config import Suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probe_files.python_module import make_importable, run_module
from chatproof.redaction.configuration import note_environment
from chatproof.web_server import serving


@contextmanager
def visiting(suite: Suite, page_class: type[ChatPage]) -> Iterator[Site]:
    """Start the suite's web server and a browser, and yield the site."""
    note_environment(suite.secrets, os.environ)  # conftest.py may have loaded a .env file
    with (
        serving(suite.settings.web_server, suite.root),
        sync_playwright() as playwright,
        interruptible(),
        browsing(playwright, suite, page_class) as site,
    ):
        yield site


@contextmanager
def browsing(playwright: Playwright, suite: Suite, page_class: type[ChatPage]) -> Iterator[Site]:
    """Launch the suite's browser, and yield the site."""
    options = configured_context(playwright, suite.settings, suite.storage_state)
    with launch_configured(playwright, suite.settings.use) as browser:
        yield Site(browser, options, page_class, suite.settings, suite.secrets)


def page_class_of(suite: Suite) -> type[ChatPage]:
    """Return what the nearest conftest.py's `chat_page_class` fixture gives, without starting pytest."""
    if suite.channel != "browser" or not find_config(Path.cwd()):
        return ChatPage
    make_importable(suite.root)
    for conftest in (suite.test_dir / "conftest.py", suite.root / "conftest.py"):
        if conftest.is_file() and (fixture := run_module(conftest).get("chat_page_class")):
            function = inspect.unwrap(fixture)
            if inspect.signature(function).parameters:
                raise InputError(f"{shown(conftest)}: outside pytest, chat_page_class must take no other fixture")
            try:
                page_class: type[ChatPage] = next(function()) if inspect.isgeneratorfunction(function) else function()
            except Exception as error:
                raise InputError(f"{shown(conftest)}: chat_page_class failed: {describe_crash(error)}") from None
            return page_class
    return ChatPage
