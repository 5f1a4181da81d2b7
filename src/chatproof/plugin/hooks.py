"""The pytest hooks by which a feature joins a run. It passes its plugin to `console.pytest_run.run_pytest`."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass

import pytest

from chatproof.browser.session.site import Site
from chatproof.model.reply import Reply
from chatproof.model.result import Run
from chatproof.plugin.state import State
from chatproof.reports.allure.files import AllureFiles
from chatproof.runner.runner import Runner


@dataclass(frozen=True)
class Replay:
    """A further run of a test written by hand. Its replies may be played back, so nothing is asked of the backend."""

    marker: str
    """The `{marker}` of the first run."""
    change: Callable[[Reply], Reply]
    """Returns what the test gets in place of a reply."""


def pytest_chatproof_start(state: State, options: Namespace) -> None:
    """The configuration is loaded, and nothing has run. It may raise InputError, or narrow `state.suites`."""


def pytest_chatproof_site(site: Site) -> None:
    """The site has been set up in a browser, and no conversation has begun."""


def pytest_chatproof_runner(runner: Runner) -> None:
    """The runner of the probes has been made."""


@pytest.hookspec(firstresult=True)
def pytest_chatproof_replay() -> Replay | None:
    """A test written by hand is about to open its `chat`. Return a Replay if this run of it is one."""


def pytest_chatproof_finish(run: Run, allure: AllureFiles | None) -> None:
    """The run is about to be saved. A plugin may change it, and write Allure results of its own."""


@pytest.hookspec(firstresult=True)
def pytest_chatproof_summary(terminal: pytest.TerminalReporter, run: Run) -> bool | None:
    """Write the end of the terminal's output, and return True, to replace the usual summary."""
