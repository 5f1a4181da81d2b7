"""Over a backend: name each test for its channel, and skip those that need the widget."""

from collections.abc import Generator

import pytest

from chatproof.model.skips import SkipReason
from chatproof.plugin.state import CHANNEL, State, record_of
from chatproof.runner.backends import WIDGET_TAG, why_not_played

_BROWSER_FIXTURES = ("scripted_bot", "page", "context", "new_context", "browser", "browser_type")


class BackendTests:
    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(wrapper=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> Generator[None, None, None]:
        """The channel takes the browser's place in a test's name, which keeps its results apart in every report."""
        if not self._state.owns(metafunc.definition):
            return (yield)
        metafunc.parametrize(CHANNEL, [self._state.suite.channel], indirect=True)
        with pytest.MonkeyPatch.context() as patch:  # or pytest-playwright has a test skipped once for each browser
            unnamed = pytest.param(self._state.suite.settings.use.browser_name, id=pytest.HIDDEN_PARAM)
            patch.setattr(metafunc.config.option, "browser", [unnamed])
            return (yield)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in filter(self._state.owns, items):
            if reason := self._why_skipped(item):
                item.add_marker(pytest.mark.skip(reason=reason))

    def _why_skipped(self, item: pytest.Item) -> str | None:
        if (probe := record_of(item).probe) and (reason := why_not_played(probe, self._state.suite_of(item))):
            return reason
        if item.get_closest_marker(WIDGET_TAG):
            return SkipReason.of("needs_widget", f"it is marked {WIDGET_TAG}")
        taken = next((name for name in _BROWSER_FIXTURES if name in getattr(item, "fixturenames", ())), None)
        return taken and SkipReason.of("needs_widget", f"it takes the fixture `{taken}`")
