"""The fixtures of a suite."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, Playwright, StorageState, expect

from chatproof.browser.blocked.rate_limit import has_fresh_429, retry_after_s
from chatproof.browser.chat_page import ChatPage, reader_of, share_widget_cache
from chatproof.browser.session.propagation import Propagation
from chatproof.browser.session.site import Evidence, Site, open_chat
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.plugin.checked_chat import checked
from chatproof.plugin.playing import ready_to_chat, running
from chatproof.plugin.probe_tests import ProbeTest
from chatproof.plugin.scripted import STAND_IN, is_scripted
from chatproof.plugin.state import STATE, State, record_of
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.traces import scrubbed_trace
from chatproof.runner.dialogue import time_limit
from chatproof.runner.runner import Runner
from chatproof.runner.shared_state import SharedState
from chatproof.tracing.spans.waiting import serving_with_spans, spans_of_a_worker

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
    if is_scripted(request.node):  # before the page is loaded, whichever the test names first
        request.getfixturevalue(STAND_IN)
    (record, witness), player = ready_to_chat(request, _chatproof_runner), _chatproof_runner.player
    visit = player.visit(partial(retry_after_s, page), partial(has_fresh_429, page))
    try:
        with visit:
            opened = checked(_chatproof_site.page_class, player, visit, witness, record)(page, _chatproof_site.settings)
            share_widget_cache(opened, _chatproof_site.cache)
            witness.connect(Propagation(page, _chatproof_site.settings))
            open_chat(opened)
            yield opened
    finally:
        record.was_turned_away = visit.was_turned_away
    if record.attempt and (reader := reader_of(opened)):
        record.attempt.warnings = reader.warnings()
        reader.outline()


@pytest.fixture(scope="session")
def _chatproof_state(pytestconfig: pytest.Config) -> State:
    return pytestconfig.stash[STATE]


@pytest.fixture(scope="session")
def _chatproof_project(request: pytest.FixtureRequest) -> str | None:
    return getattr(request, "param", None)


@pytest.fixture(scope="session")
def _chatproof_suite(_chatproof_state: State, _chatproof_project: str | None, pytestconfig: pytest.Config) -> Suite:
    """As the test's project has it."""
    suite, options = _chatproof_state.suite_named(_chatproof_project), pytestconfig.option
    use = suite.settings.use
    options.tracing, options.video, options.screenshot = use.trace, use.video, use.screenshot  # for pytest-playwright
    return suite


@pytest.fixture(scope="session")
def _chatproof_server(_chatproof_state: State) -> Iterator[None]:
    state = _chatproof_state
    if state.invocation.is_worker:  # the controller has started it, or failed to
        state.ledger.once("webServer", lambda: None)
        state.spans = spans_of_a_worker(state.suite, state.invocation.shared)
        yield
        return
    try:
        with serving_with_spans(state.suite) as state.spans:
            yield
    except BrokenError as error:  # only at the end may it turn out that the server was not the suite's
        state.results.void(str(error))
        raise


@pytest.fixture(autouse=True)
def _chatproof_test(request: pytest.FixtureRequest, _chatproof_state: State, _chatproof_suite: Suite) -> None:
    if _chatproof_state.owns(request.node):
        request.getfixturevalue("_chatproof_server")
        expect.set_options(timeout=_chatproof_suite.settings.expect.timeout)


@pytest.fixture(scope="session")
def _chatproof_site(
    _chatproof_server: None,
    _chatproof_state: State,
    _chatproof_suite: Suite,
    browser: Browser,
    browser_context_args: Options,
    chat_page_class: type[ChatPage],
    pytestconfig: pytest.Config,
) -> Site:
    suite, use = _chatproof_suite, _chatproof_suite.settings.use
    _chatproof_state.browsers.add(f"{browser.browser_type.name} {browser.version}")

    def once(log_in: Callable[[], StorageState]) -> StorageState:
        """Projects that differ only in their browser or device share a log-in."""
        account = [
            chat_page_class.__qualname__,
            use.base_url,
            use.storage_state,
            use.http_credentials,
            use.extra_http_headers,
        ]
        return _shared_log_in(log_in, repr(account), _chatproof_state.ledger, suite.secrets)

    evidence = Evidence(Path(pytestconfig.option.output).absolute(), scrubbed_trace)
    site = Site(browser, browser_context_args, chat_page_class, suite.settings, suite.secrets, evidence, once)
    _chatproof_state.on_site(site)
    return site


def _shared_log_in(
    log_in: Callable[[], StorageState], account: str, ledger: SharedState, secrets: Secrets
) -> StorageState:
    """The other workers of pytest-xdist did not see what was typed, so they are told."""

    def with_its_secrets() -> tuple[StorageState, list[str]]:
        try:
            return log_in(), secrets.lasting
        except BrokenError as error:
            raise BrokenError(secrets.redact(str(error)), error.outcome) from None

    logged_in, learned = ledger.once(account, with_its_secrets)
    secrets.add(*learned)
    return logged_in


@pytest.fixture(scope="session")
def _chatproof_runner(
    playwright: Playwright,
    _chatproof_site: Site,
    _chatproof_state: State,
    _chatproof_suite: Suite,
    pytestconfig: pytest.Config,
) -> Iterator[Runner]:
    with running(playwright, _chatproof_site, _chatproof_suite, _chatproof_state, pytestconfig) as runner:
        yield runner


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    """Holds a test written by hand to `timeout`. A probe's clock runs in its conversation, not in the queue."""
    __tracebackhide__ = True
    state = pyfuncitem.config.stash[STATE]
    if not state.owns(pyfuncitem) or record_of(pyfuncitem).probe:
        return (yield)
    record = record_of(pyfuncitem)
    try:
        with time_limit(state.suite_of(pyfuncitem).settings.timeout) as record.time_limit:
            return (yield)
    finally:
        record.time_limit = None
