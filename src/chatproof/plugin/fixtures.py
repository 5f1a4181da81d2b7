"""The fixtures of a suite."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, Playwright, expect

from chatproof.channels.browser.chat_page import ChatPage, reader_of
from chatproof.channels.browser.site import Site, open_chat
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.plugin.checked_chat import checked
from chatproof.plugin.probe_tests import ProbeTest
from chatproof.plugin.state import STATE, State, record_of
from chatproof.runner.dialogue import Player, time_limit
from chatproof.runner.runner import Runner
from chatproof.runner.web_server import serving
from chatproof.validators.grader import Grader

Options = dict[str, Any]


@pytest.fixture(scope="session")
def chat_page_class() -> type[ChatPage]:
    """The page object's class. Override this fixture in conftest.py."""
    return ChatPage


@pytest.fixture
def probe(request: pytest.FixtureRequest, _chatproof_runner: Runner) -> ProbeTest:
    """Runs the test once for each probe. `probe.verify()` fails the test unless the probe passes."""
    return ProbeTest(request.node, _chatproof_runner)


@pytest.fixture
def chat(
    request: pytest.FixtureRequest, page: Page, _chatproof_site: Site, _chatproof_runner: Runner
) -> Iterator[ChatPage]:
    """The opened page object, on `page`, with `chat.check(reply, **probe_keys)`."""
    record = record_of(request.node)
    if record.probe:
        raise BrokenError("a probe has a conversation of its own; take `probe` or `chat` in a test, not both")
    if reason := _chatproof_runner.gave_up_because:
        raise BrokenError(reason)
    opened = checked(_chatproof_site.page_class, _chatproof_runner.player, record)(page, _chatproof_site.settings)
    open_chat(opened)
    yield opened
    if record.attempt and (reader := reader_of(opened)):
        record.attempt.warnings = reader.warnings()
        reader.outline()


@pytest.fixture(scope="session")
def _chatproof_state(pytestconfig: pytest.Config) -> State:
    return pytestconfig.stash[STATE]


@pytest.fixture(scope="session")
def _chatproof_suite(_chatproof_state: State) -> Suite:
    """As the test's project has it."""
    return _chatproof_state.suite


@pytest.fixture(scope="session")
def _chatproof_server(_chatproof_state: State) -> Iterator[None]:
    with serving(_chatproof_state.suite.settings.web_server, _chatproof_state.suite.root):
        yield


@pytest.fixture(autouse=True)
def _chatproof_test(request: pytest.FixtureRequest, _chatproof_state: State) -> None:
    if _chatproof_state.owns(request.node):
        request.getfixturevalue("_chatproof_server")
        expect.set_options(timeout=_chatproof_state.suite.settings.expect.timeout)


@pytest.fixture(scope="session")
def _chatproof_site(
    _chatproof_server: None,
    _chatproof_state: State,
    browser: Browser,
    browser_context_args: Options,
    chat_page_class: type[ChatPage],
    pytestconfig: pytest.Config,
) -> Site:
    _chatproof_state.browsers.add(f"{browser.browser_type.name} {browser.version}")
    evidence = Path(pytestconfig.option.output).absolute()
    suite = _chatproof_state.suite
    return Site(browser, browser_context_args, chat_page_class, suite.settings, suite.secrets, evidence)


@pytest.fixture(scope="session")
def _chatproof_runner(
    playwright: Playwright, _chatproof_site: Site, _chatproof_state: State, pytestconfig: pytest.Config
) -> Iterator[Runner]:
    settings = _chatproof_site.settings
    player = Player(playwright, _chatproof_site, Grader(settings.chat, _chatproof_state.suite.root), settings.timeout)
    runner = Runner(player, settings.workers, pytestconfig.option.maxfail or 0)
    yield runner
    runner.stop()


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    """Holds a test written by hand to `timeout`. A probe's clock runs in its conversation, not in the queue."""
    __tracebackhide__ = True
    state = pyfuncitem.config.stash[STATE]
    if not state.owns(pyfuncitem) or record_of(pyfuncitem).probe:
        return (yield)
    record = record_of(pyfuncitem)
    try:
        with time_limit(state.suite.settings.timeout) as record.time_limit:
            return (yield)
    finally:
        record.time_limit = None
