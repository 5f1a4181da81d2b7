"""Take the output folder for a run, and leave it as the run made it."""

from contextlib import suppress
from pathlib import Path

import pytest

from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.model.result import Run, now
from chatproof.model.settings import Settings
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.state import State
from chatproof.reports.allure_results import write_run
from chatproof.reports.folder import OutputFolder


def guard_results(config: pytest.Config, invocation: Invocation) -> None:
    """Called before the configuration is read."""
    config.pluginmanager.register(guard := _StaleResults(invocation))
    config.add_cleanup(guard.remove)


class Output:
    """A plugin of every process. Only the one that leads the run calls claim(), begin() and save()."""

    def __init__(self, state: State) -> None:
        self._state = state

    def claim(self, config: pytest.Config) -> None:
        """Called at pytest_configure. Raises InputError."""
        self._state.folder.create()

    def begin(self) -> None:
        """Called once it is known that tests will run, and before any does."""
        self._state.folder.clear()

    def save(self, run: Run, config: pytest.Config) -> None:
        self._state.folder.save(run)
        write_run(Path(config.option.allure_report_dir), run)


class _StaleResults:
    """A run that cannot start must not leave the last one's results to pass for its own. The history keeps them."""

    def __init__(self, invocation: Invocation) -> None:
        root = invocation.config_file.parent if invocation.config_file else Path.cwd()
        out = Suite(root, Settings()).out_dir(invocation.out)
        self._folder = OutputFolder(out, history=out)
        self._started_at = now()
        self._has_run = False

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self._has_run = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)

    def remove(self) -> None:
        with suppress(InputError, OSError):  # no results of ours are there
            if not self._has_run and self._folder.latest_run().started_at < self._started_at:
                self._folder.clear()
