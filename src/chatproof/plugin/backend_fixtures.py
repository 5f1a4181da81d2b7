"""Over a backend, these take the place of the fixtures that would start a browser."""

from collections.abc import Iterator
from typing import NoReturn

import pytest
from playwright.sync_api import Playwright

from chatproof.channel import Chat
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.skips import SkipReason
from chatproof.plugin.checked_chat import checked
from chatproof.plugin.playing import ready_to_chat, running
from chatproof.plugin.state import State
from chatproof.probe import Expectation
from chatproof.runner.backend_channel import BackendChannel
from chatproof.runner.backends import why_not_chosen, why_not_expected
from chatproof.runner.runner import Runner


class BackendChat:
    """What is left of the page object. A test that reaches for the rest is skipped."""

    def __init__(self, chat: Chat, suite: Suite) -> None:
        self.__chat = chat
        self.__suite = suite

    def ask(self, question: str) -> Reply:
        return self.__chat.ask(question)

    def choose(self, label: str) -> Reply:
        __tracebackhide__ = True
        if reason := why_not_chosen(self.__suite):
            pytest.skip(reason)
        return self.__chat.choose(label)

    def __getattr__(self, name: str) -> NoReturn:
        __tracebackhide__ = True
        if name.startswith("__"):
            raise AttributeError(name)
        pytest.skip(SkipReason.of("needs_widget", f"it uses chat.{name}"))


@pytest.fixture
def chat(request: pytest.FixtureRequest, _chatproof_runner: Runner, _chatproof_suite: Suite) -> Iterator[BackendChat]:
    """A conversation with the backend, with `ask`, `choose` and `check(reply, **probe_keys)`."""
    (record, witness), player = ready_to_chat(request, _chatproof_runner), _chatproof_runner.player
    with player.channel.conversation(request.node.nodeid) as conversation:
        visit = player.visit(conversation.retry_after_s, conversation.may_be_turned_away)
        try:
            with visit:
                chat_class = checked(BackendChat, player, visit, witness, record, _skip_unless_expectable)
                witness.connect(conversation.propagator)
                conversation.chat.open()
                yield chat_class(conversation.chat, _chatproof_suite)
        finally:
            record.was_turned_away = visit.was_turned_away
        if record.attempt:
            record.attempt.warnings = conversation.warnings()


@pytest.fixture(scope="session")
def browser_type() -> None:
    """For a test that asks for a page only as it runs."""
    pytest.skip(SkipReason.of("needs_widget", "it asks for a browser"))


@pytest.fixture(autouse=True)
def _chatproof_channel() -> None:
    """Only there to be a parameter of each test."""


@pytest.fixture(scope="session")
def _chatproof_runner(
    _chatproof_server: None,
    playwright: Playwright,
    _chatproof_state: State,
    _chatproof_suite: Suite,
    pytestconfig: pytest.Config,
) -> Iterator[Runner]:
    channel = BackendChannel(playwright, _chatproof_suite)
    with running(playwright, channel, _chatproof_suite, _chatproof_state, pytestconfig) as runner:
        yield runner


def _skip_unless_expectable(expectation: Expectation) -> None:
    __tracebackhide__ = True
    if reason := why_not_expected(expectation):
        pytest.skip(reason)
