"""Run over a backend: replace the fixtures that would start a browser, and skip the tests that need the widget."""

from collections.abc import Generator, Iterator
from typing import NoReturn

import pytest
from playwright.sync_api import Playwright

from chatproof.channel import ChatSession
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import SkipReason
from chatproof.plugin.chat import checked_chat
from chatproof.plugin.state import CHANNEL, STATE, probe_of
from chatproof.runner.backend_channel import BackendChannel
from chatproof.runner.backends import WIDGET_TAG, why_not_chosen, why_not_played
from chatproof.runner.runner import Runner

__tracebackhide__ = True  # a skip is shown at the line of the test
_BROWSER_FIXTURES = ("scripted_bot", "page", "context", "new_context", "browser", "browser_type")


class PagelessChat:
    """What is left of the page object. A test that reaches for the rest is skipped."""

    def __init__(self, chat: ChatSession, suite: Suite) -> None:
        self.__chat = chat
        self.__suite = suite

    def ask(self, question: str) -> Reply:
        return self.__chat.ask(question)

    def choose(self, label: str) -> Reply:
        if reason := why_not_chosen(self.__suite):
            pytest.skip(reason)
        return self.__chat.choose(label)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        pytest.skip(SkipReason.of("needs_widget", f"it uses chat.{name}"))


@pytest.fixture
def chat(request: pytest.FixtureRequest, _chatproof_runner: Runner, _chatproof_suite: Suite) -> Iterator[PagelessChat]:
    """A conversation with the backend, with `ask`, `choose` and `check(reply, **probe_keys)`."""
    player = _chatproof_runner.player
    with player.channel.conversation(request.node.nodeid) as backend:
        paced = player.paced_turns(backend.retry_after_s, backend.may_be_turned_away)
        with checked_chat(request.node, _chatproof_runner, paced, backend.propagator) as conversation:
            backend.chat.open()
            yield conversation.wrap(PagelessChat)(backend.chat, _chatproof_suite)
        conversation.dialogue.attempt.warnings = backend.warnings()


@pytest.fixture(scope="session")
def browser_type() -> None:
    """Skips a test that asks for a page only as it runs."""
    pytest.skip(SkipReason.of("needs_widget", "it asks for a browser"))


@pytest.fixture(autouse=True)
def _chatproof_channel() -> None:
    """Does nothing. It is there to be a parameter of each test."""


@pytest.fixture(scope="session")
def _chatproof_site(_chatproof_server: None, playwright: Playwright, _chatproof_suite: Suite) -> BackendChannel:
    """The backend is the runner's channel, in the site's place."""
    return BackendChannel(playwright, _chatproof_suite)


@pytest.hookimpl(wrapper=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> Generator[None, None, None]:
    """Puts the channel in the browser's place in a test's name, which keeps its results apart in every report."""
    state = metafunc.config.stash[STATE]
    if not state.owns(metafunc.definition):
        return (yield)
    metafunc.parametrize(CHANNEL, [state.suite.channel], indirect=True)
    with pytest.MonkeyPatch.context() as patch:  # or pytest-playwright has a test skipped once for each browser
        unnamed = pytest.param(state.suite.settings.use.browser_name, id=pytest.HIDDEN_PARAM)
        patch.setattr(metafunc.config.option, "browser", [unnamed])
        return (yield)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    state = config.stash[STATE]
    for item in filter(state.owns, items):
        if reason := _why_skipped(item, state.suite_of(item)):
            item.add_marker(pytest.mark.skip(reason=reason))


def _why_skipped(item: pytest.Item, suite: Suite) -> str | None:
    if (probe := probe_of(item)) and (reason := why_not_played(probe, suite)):
        return reason
    if item.get_closest_marker(WIDGET_TAG):
        return SkipReason.of("needs_widget", f"it is marked {WIDGET_TAG}")
    taken = next((name for name in _BROWSER_FIXTURES if name in getattr(item, "fixturenames", ())), None)
    return taken and SkipReason.of("needs_widget", f"it takes the fixture `{taken}`")
