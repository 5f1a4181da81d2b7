"""Wrap pytest-playwright's fixtures, so that they follow the configuration."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, BrowserType, Error, Playwright

from chatproof.browser.session import launch
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.crashes import is_gone
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.screenshots import mask_screenshots
from chatproof.browser.session.site import Site
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import Suite
from chatproof.plugin.state import STATE
from chatproof.redaction.traces import scrub_trace

Options = dict[str, Any]
NewContext = Callable[..., BrowserContext]
_SNAPSHOT_S = 5
# Where its heap may pass 2 GB, Node.js lets garbage grow to three times what is in use, and a long run swells.
_LEAN_DRIVER = "--max-old-space-size=2000 --max-semi-space-size=4"


@pytest.fixture(scope="session")
def playwright(request: pytest.FixtureRequest) -> Any:
    with pytest.MonkeyPatch.context() as patch:  # only for Playwright's driver, not for a webServer
        patch.setenv("NODE_OPTIONS", f"{_LEAN_DRIVER} {os.environ.get('NODE_OPTIONS', '')}")
        return request.getfixturevalue("playwright")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args: Options, _chatproof_suite: Suite) -> Options:
    return launch.launch_options(_chatproof_suite.settings.use) | browser_type_launch_args


@pytest.fixture(scope="session")
def connect_options(connect_options: Options | None, _chatproof_suite: Suite) -> Options | None:
    return connect_options or launch.connect_options(_chatproof_suite.settings.use)


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args: Options, playwright: Playwright, _chatproof_suite: Suite) -> Options:
    suite = _chatproof_suite
    try:
        return configured_context(playwright, suite.settings, suite.storage_state) | browser_context_args
    except InputError as error:  # too late for a usage error: the tests have begun
        raise BrokenError(str(error)) from None


@pytest.fixture(scope="session")
def launch_browser(
    playwright: Playwright,
    browser_type: BrowserType,
    browser_type_launch_args: Options,
    connect_options: Options | None,
) -> Callable[..., Browser]:
    def launch_with(**options: Any) -> Browser:
        return launch.launch(playwright, browser_type, browser_type_launch_args | options, connect_options)

    return launch_with


@pytest.fixture
def new_context(new_context: NewContext, request: pytest.FixtureRequest) -> NewContext:
    if not request.config.stash[STATE].owns(request.node):
        return new_context
    site: Site = request.getfixturevalue("_chatproof_site")
    is_traced = request.config.option.tracing != "off"

    def prepared(**options: Any) -> BrowserContext:
        context = site.prepare(_closing_with_care(new_context(**options), is_traced=is_traced))
        context.on("page", lambda page: mask_screenshots(page, site.secrets))
        return context

    return prepared


@pytest.fixture
def _artifacts_recorder(_artifacts_recorder: Any, pytestconfig: pytest.Config) -> Any:
    """pytest-playwright keeps raw traces in a private folder until the test has ended. They are scrubbed there.

    It has no public hook for that moment. If its private one moves, test_killed.py fails.
    """
    recorder, move_in = _artifacts_recorder, _artifacts_recorder.did_finish_test
    secrets = pytestconfig.stash[STATE].suite.secrets

    def scrub_and_move_in(failed: bool) -> None:
        if failed or pytestconfig.option.tracing == "on":
            recorder._traces = [trace for trace in recorder._traces if scrub_trace(Path(trace), secrets)]
        move_in(failed)

    recorder.did_finish_test = scrub_and_move_in
    return recorder


def _closing_with_care(context: BrowserContext, *, is_traced: bool) -> BrowserContext:
    """pytest-playwright stops the trace as it closes a context, which fails once the browser has gone."""
    close = context.close

    def close_with_care(**options: Any) -> None:
        # One more step gives the trace a snapshot with the last reply, as the reader's own calls are not traced.
        with suppress(Error, BrokenError), TimeLimit(_SNAPSHOT_S, "the page stopped responding"):
            for page in context.pages if is_traced else []:
                page.wait_for_timeout(0)
        try:
            close(**options)
        except Error as error:
            if not is_gone(error):
                raise

    vars(context)["close"] = close_with_care
    return context
