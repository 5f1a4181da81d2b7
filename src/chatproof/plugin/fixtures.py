"""The fixtures of a suite."""

from collections.abc import Callable, Iterator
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
from chatproof.plugin.state import STATE, WORKERS_CONVERSATIONS, Findings
from chatproof.redaction.traces import scrubbed_trace
from chatproof.runner.backend_checks import BackendChecks
from chatproof.runner.dialogue import Player
from chatproof.runner.pacing import Allowance, Pacer
from chatproof.runner.runner import Runner
from chatproof.tracing.diagnosis import diagnose
from chatproof.tracing.spans.waiting import serving_with_spans, spans_of_a_worker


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
def _chatproof_project(request: pytest.FixtureRequest) -> str | None:
    return getattr(request, "param", None)


@pytest.fixture(scope="session")
def _chatproof_suite(_chatproof_project: str | None, pytestconfig: pytest.Config) -> Suite:
    """The suite as the test's project configures it."""
    suite, options = pytestconfig.stash[STATE].suite_named(_chatproof_project), pytestconfig.option
    use = suite.settings.use
    options.tracing, options.video, options.screenshot = use.trace, use.video, use.screenshot  # for pytest-playwright
    return suite


@pytest.fixture(scope="session")
def _chatproof_server(pytestconfig: pytest.Config) -> Iterator[None]:
    state = pytestconfig.stash[STATE]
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
def _chatproof_test(request: pytest.FixtureRequest, _chatproof_suite: Suite) -> None:
    if request.config.stash[STATE].owns(request.node):
        request.getfixturevalue("_chatproof_server")
        settings = _chatproof_suite.settings
        expect.set_options(timeout=settings.limit_of(settings.expect.timeout))


@pytest.fixture(scope="session")
def _chatproof_site(
    _chatproof_server: None,
    _chatproof_suite: Suite,
    browser: Browser,
    browser_context_args: dict[str, Any],
    chat_page_class: type[ChatPage],
    pytestconfig: pytest.Config,
) -> Site:
    suite, use, state = _chatproof_suite, _chatproof_suite.settings.use, pytestconfig.stash[STATE]
    state.results.take(Findings(browsers={f"{browser.browser_type.name} {browser.version}"}))

    def once(log_in: Callable[[], StorageState]) -> StorageState:
        """Logs in once. The other workers of pytest-xdist did not see what was typed, so they are told its secrets."""

        def with_its_secrets() -> tuple[StorageState, list[str]]:
            try:
                return log_in(), suite.secrets.lasting
            except BrokenError as error:
                raise BrokenError(suite.secrets.redact(str(error)), error.outcome) from None

        # Projects that differ only in their browser or device share a log-in.
        account = use.base_url, use.storage_state, use.http_credentials, use.extra_http_headers
        logged_in, learned = state.shared.once(f"{chat_page_class.__qualname__}{account}", with_its_secrets)
        suite.secrets.add(*learned)
        return logged_in

    evidence = EvidenceFolder(Path(pytestconfig.option.output).absolute(), scrubbed_trace)
    site = Site(browser, browser_context_args, chat_page_class, suite.settings, suite.secrets, evidence, once)
    pytestconfig.hook.pytest_chatproof_site(site=site)
    return site


@pytest.fixture(scope="session")
def _chatproof_runner(
    playwright: Playwright, _chatproof_site: Channel, _chatproof_suite: Suite, pytestconfig: pytest.Config
) -> Iterator[Runner]:
    suite, config = _chatproof_suite, pytestconfig
    settings, state = suite.settings, config.stash[STATE]
    allowance = Allowance.of(settings.chat, [one.address for one in state.suites], state.shard)
    pacer = Pacer(allowance, state.shared, partial(sleep, playwright))
    is_watched = config.option.headed or settings.use.headless is False or settings.use.video != "off"
    checks = BackendChecks(suite, state.spans, partial(diagnose, chat=settings.chat), state.results.prohibitions)
    runner = Runner(
        Player(playwright, _chatproof_site, state.grader, pacer, checks, settings.timeout, is_watched),
        state.shared,
        workers=config.stash.get(WORKERS_CONVERSATIONS, settings.workers),
        retries=settings.retries,
        max_failures=config.option.maxfail or 0,
        on_start=suite.secrets.keep_until_reported,
    )
    config.hook.pytest_chatproof_runner(runner=runner)
    yield runner
    state.results.unclaimed |= runner.unclaimed()
    runner.stop()
