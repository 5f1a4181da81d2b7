"""The `scripted_bot` fixture."""

from collections.abc import Generator

import pytest
from playwright.sync_api import Page

from chatproof.browser.scripted.script import ScriptedBot
from chatproof.browser.scripted.stand_in import StandIn
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.plugin.scripted_turns import ScriptedTurns
from chatproof.plugin.state import record_of

STAND_IN = "_chatproof_stand_in"


def is_scripted(item: pytest.Item) -> bool:
    return STAND_IN in getattr(item, "fixturenames", ())


@pytest.fixture
def scripted_bot(_chatproof_stand_in: StandIn) -> ScriptedBot:
    """Stands in for the bot's backend on `page`: call `reply`, `drop`, `fail` or `raw` once for each question."""
    return ScriptedBot(_chatproof_stand_in.script)


@pytest.fixture
def _chatproof_stand_in(request: pytest.FixtureRequest, page: Page, _chatproof_suite: Suite) -> StandIn:
    record = record_of(request.node)
    if record.probe:
        raise BrokenError("a probe asks the real bot; take `probe` or `scripted_bot` in a test, not both")
    if page.url != "about:blank" or not is_scripted(request.node):
        raise BrokenError(
            "scripted_bot must be there before the page is loaded; take it as an argument of the test, "
            "ahead of any fixture of your own that loads the page"
        )
    stand_in = StandIn(page, _chatproof_suite.settings.chat)
    record.scripted = ScriptedTurns(stand_in)
    return stand_in


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    if not (scripted := record_of(item).scripted):
        return (yield)
    try:
        yield
    except Exception as error:
        if (cause := scripted.fault()) and str(cause) != str(error):
            error.add_note(str(cause))
        raise
    return scripted.verify()
