"""Hold conversations outside pytest, through the suite's page object or with its backend."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Playwright, sync_playwright

from chatproof.browser.chat_page import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.fibers import interruptible
from chatproof.browser.session.launch import launch_configured
from chatproof.browser.session.site import Site
from chatproof.channel import Channel
from chatproof.errors import InputError, describe_crash
from chatproof.loading.config import Suite
from chatproof.loading.files import shown
from chatproof.loading.probe_files.python_module import make_importable, run_module
from chatproof.web_server import serving


@contextmanager
def visiting(suite: Suite, page_class: type[ChatPage]) -> Iterator[Site]:
    """Start the suite's web server and a browser, and yield the site."""
    with serving(suite.settings.web_server, suite.root), _browsing(suite, page_class) as (_, site):
        yield site


@contextmanager
def on_its_channel(suite: Suite, page_class: type[ChatPage]) -> Iterator[tuple[Playwright, Channel]]:
    """Yield the suite's channel: a browser, or its backend. The caller starts the web server."""
    if suite.channel == "browser":
        with _browsing(suite, page_class) as opened:
            yield opened
        return
    from chatproof.runner.backend_channel import BackendChannel  # a browser does without its libraries

    with sync_playwright() as playwright, interruptible():
        yield playwright, BackendChannel(playwright, suite)


def page_class_of(suite: Suite) -> type[ChatPage]:
    """Return what the nearest conftest.py's `chat_page_class` fixture gives, without starting pytest."""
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


@contextmanager
def _browsing(suite: Suite, page_class: type[ChatPage]) -> Iterator[tuple[Playwright, Site]]:
    settings = suite.settings
    with sync_playwright() as playwright, interruptible():
        options = configured_context(playwright, settings, suite.storage_state)
        with launch_configured(playwright, settings.use) as browser:
            yield playwright, Site(browser, options, page_class, settings, suite.secrets)
