"""The fixtures of a suite."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, Playwright, StorageState, expect

from chatproof.browser.blocked.rate_limit import has_fresh_429, retry_after_s
from chatproof.browser.chat_page import ChatPage, reader_of, share_widget_cache
from chatproof.browser.session.fibers import sleep
from chatproof.browser.session.propagation import Propagation
from chatproof.browser.session.site import EvidenceFolder, Site, open_chat
from chatproof.channel import Channel
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.plugin.chat import checked_chat
from chatproof.plugin.probe_tests import ProbeTest
from chatproof.plugin.scripted import FAKE_BACKEND, is_scripted
from chatproof.plugin.state import STATE, WORKER_SHARE, State
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.traces import scrubbed_trace
from chatproof.runner.backend_checks import BackendChecks
from chatproof.runner.dialogue import Player
from chatproof.runner.pacing import Allowance, Pacer
from chatproof.runner.runner import Runner
from chatproof.runner.shared_state import SharedState
from chatproof.tracing.diagnosis.causes import diagnose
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
        request.getfixturevalue(FAKE_BACKEND)
    site, runner = _chatproof_site, _chatproof_runner
    paced = runner.player.paced_turns(partial(retry_after_s, page), partial(has_fresh_429, page))
    with checked_chat(request.node, runner, paced, Propagation(page, site.settings)) as conversation:
        opened = conversation.wrap(site.page_class)(page, site.settings)
        share_widget_cache(opened, site.cache)
        open_chat(opened)
        yield opened
    if reader := reader_of(opened):
        conversation.dialogue.attempt.warnings = reader.warnings()
        reader.outline()


@pytest.fixture(scope="session")
def _chatproof_state(pytestconfig: pytest.Config) -> State:
    return pytestconfig.stash[STATE]


@pytest.fixture(scope="session")
def _chatproof_project(request: pytest.FixtureRequest) -> str | None:
    return getattr(request, "param", None)


@pytest.fixture(scope="session")
def _chatproof_suite(_chatproof_state: State, _chatproof_project: str | None, pytestconfig: pytest.Config) -> Suite:
    """The suite as the test's project configures it."""
    suite, options = _chatproof_state.suite_named(_chatproof_project), pytestconfig.option
    use = suite.settings.use
    options.tracing, options.video, options.screenshot = use.trace, use.video, use.screenshot  # for pytest-playwright
    return suite


@pytest.fixture(scope="session")
def _chatproof_server(_chatproof_state: State) -> Iterator[None]:
    state = _chatproof_state
    if state.invocation.is_worker:  # the controller has started it, or failed to
        state.shared.once("webServer", lambda: None)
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
    _chatproof_state.results.add_browser(f"{browser.browser_type.name} {browser.version}")

    def once(log_in: Callable[[], StorageState]) -> StorageState:
        """Projects that differ only in their browser or device share a log-in."""
        account = [
            chat_page_class.__qualname__,
            use.base_url,
            use.storage_state,
            use.http_credentials,
            use.extra_http_headers,
        ]
        return _shared_log_in(log_in, repr(account), _chatproof_state.shared, suite.secrets)

    evidence = EvidenceFolder(Path(pytestconfig.option.output).absolute(), scrubbed_trace)
    site = Site(browser, browser_context_args, chat_page_class, suite.settings, suite.secrets, evidence, once)
    pytestconfig.hook.pytest_chatproof_site(site=site)
    return site


def _shared_log_in(
    log_in: Callable[[], StorageState], account: str, shared: SharedState, secrets: Secrets
) -> StorageState:
    """Logs in once. The other workers of pytest-xdist did not see what was typed, so they are told its secrets."""

    def with_its_secrets() -> tuple[StorageState, list[str]]:
        try:
            return log_in(), secrets.lasting
        except BrokenError as error:
            raise BrokenError(secrets.redact(str(error)), error.outcome) from None

    logged_in, learned = shared.once(account, with_its_secrets)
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


@contextmanager
def running(
    playwright: Playwright, channel: Channel, suite: Suite, state: State, config: pytest.Config
) -> Iterator[Runner]:
    """Yields the runner of a channel, and stops it at the end of the session."""
    settings, share = suite.settings, config.stash.get(WORKER_SHARE, None)
    allowance = Allowance.of(settings.chat, [one.address for one in state.suites], state.shard)
    pacer = Pacer(allowance, state.shared, partial(sleep, playwright))
    is_watched = config.option.headed or settings.use.headless is False or settings.use.video != "off"
    checks = BackendChecks(suite, state.spans, partial(diagnose, chat=settings.chat), state.prohibitions)
    runner = Runner(
        Player(playwright, channel, state.grader, pacer, checks, settings.timeout, is_watched),
        state.shared,
        workers=share.at_once if share else settings.workers,
        retries=settings.retries,
        max_failures=config.option.maxfail or 0,
        on_start=suite.secrets.keep_until_reported,
    )
    config.hook.pytest_chatproof_runner(runner=runner)
    yield runner
    state.results.unclaimed |= runner.unclaimed()
    runner.stop()
