"""The pytest hooks by which a feature joins a run. It passes its plugin to `console.pytest_run.run_pytest`."""

from argparse import Namespace

import pytest

from chatproof.browser.session.site import Site
from chatproof.model.run import Run
from chatproof.plugin.state import State
from chatproof.reports.allure.files import AllureFiles
from chatproof.runner.runner import Runner


def pytest_chatproof_start(state: State, options: Namespace) -> None:
    """The configuration is loaded, and nothing has run. It may raise InputError, or narrow `state.suites`."""


def pytest_chatproof_site(site: Site) -> None:
    """The site has been set up in a browser, and no conversation has begun."""


def pytest_chatproof_runner(runner: Runner) -> None:
    """The runner of the probes has been made."""


def pytest_chatproof_finish(run: Run, allure: AllureFiles | None) -> None:
    """The run is about to be saved. A plugin may change it, and write Allure results of its own."""


@pytest.hookspec(firstresult=True)
def pytest_chatproof_summary(terminal: pytest.TerminalReporter, run: Run) -> bool | None:
    """Write the end of the terminal's output, and return True, to replace the usual summary."""
