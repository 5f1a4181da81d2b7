"""Keep a failure that stops no release from failing pytest, so that -x and the exit status pass over it too."""

import copy
from collections.abc import Generator
from typing import Any

import pytest

from chatproof.plugin.recorder import attempts_of, unredacted_result
from chatproof.plugin.state import State
from chatproof.plugin.tickets import KNOWN_FAILURE, marked_failure
from chatproof.reports.gate import bearing
from chatproof.reports.safe_text import terminal_line


class Excusing:
    """The plugin that reports such a failure to pytest as an expected one. Its result stays `failed`."""

    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", f"{KNOWN_FAILURE}(reason, link, until): its failure stops no release")

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in filter(self._state.owns, items):
            marked_failure(item)  # a faulty marker stops the run before anything is sent

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # registered after the recorder, and so around it
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not (report.failed and (result := unredacted_result(item))) or hasattr(report, "is_broken"):
            return report
        excuse = bearing(result.model_copy(update={"attempts": attempts_of(item)}), self._state.fail_on)
        if excuse not in ("known", "tolerated"):
            return report
        # A copy, as pytest-playwright keeps the evidence of a test only if its own report has failed.
        excused: Any = copy.copy(report)
        why = result.known_failure.reason if result.known_failure and excuse == "known" else result.severity
        excused.outcome, excused.excuse, excused.wasxfail = "skipped", excuse, terminal_line(why, 100)
        return excused  # type: ignore[no-any-return]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        excuse = getattr(report, "excuse", None)
        return (excuse, excuse[0], (excuse.upper(), {"yellow": True})) if excuse else None
