"""The fixture `accessibility`, for the tests of the widget itself. browser/accessibility/ does the looking."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

import pytest
from playwright.sync_api import Page, StorageState

from chatproof.browser.accessibility import axe, phone
from chatproof.browser.accessibility.announcements import Listener
from chatproof.browser.accessibility.keyboard import CannotCloseError, KeyboardVisit
from chatproof.browser.accessibility.parts import BarrierError
from chatproof.browser.chat_page import ChatPage, reader_of
from chatproof.browser.session.fibers import in_thread
from chatproof.browser.session.navigation import load_page
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.use import ACTION_TIMEOUT
from chatproof.plugin.chat import CHAT
from chatproof.plugin.failures import WrongReplyError
from chatproof.plugin.state import STATE
from chatproof.probe import Expectation
from chatproof.validators.checks.outcome import outcome_for

__tracebackhide__ = True  # a failure is shown at the line of the test
_FIXTURE, _PHONE = "accessibility", "on_a_phone"
_NO_NODE = (
    "axe-core comes from npm, which is not on PATH; install Node.js from https://nodejs.org, "
    "or with `apt install npm`, `brew install node` or `winget install OpenJS.NodeJS.LTS`"
)
_NOT_CLOSED = (
    "the keyboard opened and used the widget, but neither Escape nor any control was seen to close it; "
    'give it a button with a name such as "Close"'
)


class Accessibility:
    """Each method asks the question once, and fails the test if the widget shuts some visitors out."""

    def __init__(self, item: pytest.Item, chat: ChatPage, first_storage: StorageState) -> None:
        if not (reader := reader_of(chat)):
            raise BrokenError("the page object's open() must call super().open() for the accessibility tests")
        self._item, self._chat, self._reader, self._first_storage = item, chat, reader, first_storage
        self._conversation = item.stash[CHAT]
        self._settings = item.config.stash[STATE].suite_of(item).settings

    def verify_wcag_rules(self, question: str) -> None:
        """axe-core finds no violation of WCAG A or AA in the open widget, with a reply in it."""
        if not (npm := axe.find_npm()):
            pytest.skip(_NO_NODE)
        with self._conversation.dialogue.off_the_clock():
            source = in_thread(self._conversation.runner.player.playwright, partial(axe.axe_source, npm))
        self._needs_an_answer(self._ask(question))
        violations = self._conversation.dialogue.attempt.violations = axe.violations_in(self._reader, source)
        if violations:
            raise WrongReplyError(axe.in_short(violations))

    def verify_keyboard(self, question: str) -> None:
        """The widget can be opened, used and closed by keyboard alone."""
        visit = KeyboardVisit(self._reader, (self._settings.use.action_timeout or ACTION_TIMEOUT) / 1000)
        with _barrier_as_failure():
            visit.open(self._first_storage, self._load)
            with visit.typing() as keys:
                reply = self._ask(question)
            if reply.outcome == "not_sent" and self._ask(question).outcome != "not_sent":
                fix = "let Enter send, or make the send button a <button>"
                raise BarrierError(f"the mouse sends a question, but the keyboard cannot: {keys.fault}; {fix}")
            self._needs_an_answer(reply)
            if not keys.has_typed:
                pytest.skip("the page object's ask() does its own typing, so the keyboard was not tried")
            try:
                visit.close()
            except CannotCloseError:
                pytest.skip(_NOT_CLOSED)

    def verify_announcement(self, question: str) -> None:
        """A screen reader is told the reply."""
        self._reader.await_greeting(may_hurry=False)
        listener = Listener(self._reader)
        self._needs_an_answer(reply := self._ask(question))
        with _barrier_as_failure():
            listener.verify(reply)

    def verify_on_screen(self, question: str) -> None:
        """The input and the reply are in view, and not covered. The test must be marked `on_a_phone`."""
        if not self._item.get_closest_marker(_PHONE):
            raise BrokenError(f"accessibility.verify_on_screen() needs a phone; mark the test @pytest.mark.{_PHONE}")
        with _barrier_as_failure(), phone.naming_a_wide_page(self._chat.page):
            phone.verify_input(self._reader)  # first, as nothing can be sent from an input that is out of reach
            self._needs_an_answer(self._ask(question))
            phone.verify_reply(self._reader)
            phone.verify_input(self._reader)

    def _load(self) -> None:
        load_page(self._chat.page, self._settings)
        self._chat.before_chat()

    def _ask(self, question: str) -> Reply:
        reply = self._chat.ask(question)
        self._conversation.turns[-1].expect = "any"  # so a test that passes is no proof that the bot answers well
        return reply

    def _needs_an_answer(self, reply: Reply) -> None:
        """A bot that is down is no fault of accessibility, and a minor severity must not excuse it."""
        if (outcome := outcome_for(reply, Expectation(), None)).verdict != "passed":
            raise BrokenError(f"the widget could not be checked without a reply: {outcome.reason}")


@contextmanager
def _barrier_as_failure() -> Iterator[None]:
    try:
        yield
    except BarrierError as error:
        raise WrongReplyError(str(error)) from None


@pytest.fixture
def accessibility(request: pytest.FixtureRequest, page: Page, _chatproof_site: object) -> Accessibility:
    """Tests the opened widget with axe-core, by keyboard, for a screen reader, and on a phone."""
    first_storage = page.context.storage_state(indexed_db=True)  # before the widget can note that it is open
    with phone.naming_a_wide_page(page) if request.node.get_closest_marker(_PHONE) else nullcontext():
        return Accessibility(request.node, request.getfixturevalue("chat"), first_storage)


@pytest.fixture(autouse=True)
def _chatproof_phone(request: pytest.FixtureRequest) -> None:
    """Makes the test's browser a phone, before any fixture opens a page. Many widgets choose their layout once."""
    if request.node.get_closest_marker(_PHONE):
        given = map(request.getfixturevalue, ("playwright", "browser_name", "browser_context_args"))
        own = request.node.get_closest_marker("browser_context_args")
        options = phone.phone_options(*given) | (own.kwargs if own else {})
        request.node.add_marker(pytest.mark.browser_context_args(**options), append=False)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_FIXTURE}: it tests the widget itself, and not what the bot says")
    config.addinivalue_line("markers", f"{_PHONE}: its browser is a phone")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    for item in items if config.stash[STATE].invocation.kind == "sabotage" else []:
        if item.get_closest_marker(_FIXTURE) and _FIXTURE in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.skip(reason="it tests the widget itself, and not what the reply says"))
