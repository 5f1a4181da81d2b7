"""Wrap pytest-playwright's fixtures, so that they follow the configuration."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, Playwright

from chatproof.channels.browser.fibers import interruptible
from chatproof.channels.browser.launch import context_options, launch, launch_options
from chatproof.channels.browser.site import Site
from chatproof.loading.config import Suite
from chatproof.plugin.state import State

Options = dict[str, Any]


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args: Options, _chatproof_suite: Suite) -> Options:
    return launch_options(_chatproof_suite.settings.use) | browser_type_launch_args


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args: Options, _chatproof_suite: Suite) -> Options:
    suite = _chatproof_suite
    return context_options(suite.settings.use, suite.storage_state) | browser_context_args


@pytest.fixture(scope="session")
def launch_browser(
    launch_browser: Callable[..., Browser], browser_name: str, browser_type_launch_args: Options
) -> Callable[..., Browser]:
    def launch_with(**options: Any) -> Browser:
        return launch(partial(launch_browser, **options), browser_name, browser_type_launch_args | options)

    return launch_with


@pytest.fixture
def new_context(
    new_context: Callable[..., BrowserContext], request: pytest.FixtureRequest, _chatproof_state: State
) -> Callable[..., BrowserContext]:
    if not _chatproof_state.owns(request.node):
        return new_context
    site: Site = request.getfixturevalue("_chatproof_site")
    return lambda **options: site.prepare(new_context(**options))


@pytest.fixture(scope="session")
def playwright(playwright: Playwright) -> Iterator[Playwright]:
    with interruptible():
        yield playwright
