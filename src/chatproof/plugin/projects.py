"""Run each test once for each project."""

import pytest

from chatproof.loading.config import Suite
from chatproof.plugin.state import PROJECT, State, parameter


class Projects:
    """Registered only where the configuration has projects, and late, so that its base_url wins."""

    def __init__(self, state: State, *, browsers_are_chosen: bool) -> None:
        self._state = state
        self._browsers_are_chosen = browsers_are_chosen

    @pytest.fixture(scope="session")
    @staticmethod
    def base_url(_chatproof_suite: Suite) -> str | None:
        return _chatproof_suite.settings.use.base_url

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if self._state.owns(metafunc.definition):
            metafunc.parametrize(
                PROJECT, [suite.project for suite in self._state.suites], indirect=True, scope="session"
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """pytest-playwright gives each test every browser that any project has."""
        if not self._browsers_are_chosen:
            items[:] = [item for item in items if self._is_in_its_browser(item)]

    def _is_in_its_browser(self, item: pytest.Item) -> bool:
        own = self._state.suite_of(item).settings.use.browser_name
        return not self._state.owns(item) or parameter(item, "browser_name") in (None, own)
