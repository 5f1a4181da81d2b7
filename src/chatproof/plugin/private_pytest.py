"""Every private interface of pytest that chatproof uses. Each has no public counterpart, and has a test."""

from pathlib import Path
from typing import Any

import pytest
from _pytest._code.code import ReprExceptionInfo, ReprTracebackNative
from _pytest.config.findpaths import locate_config
from _pytest.runner import runtestprotocol
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks


def settings_file(tests: Path) -> Path | None:
    """Returns the file, such as pytest.ini, from which pytest would take its settings for these tests."""
    return locate_config(Path.cwd(), [tests])[1]


def any_marker(name: str) -> Any:
    """Returns the marker unchecked. `pytest.mark` checks a name only up to a colon, and warns about "area:sales"."""
    return getattr(pytest.MarkGenerator(_ispytest=True), name)


def will_run(item: pytest.Item) -> bool:
    """Tells, ahead of its turn, whether a test's `skip` and `xfail` markers let it run."""
    try:
        expected_failure = evaluate_xfail_marks(item)
        return not evaluate_skip_marks(item) and (not expected_failure or expected_failure.run)
    except pytest.fail.Exception:  # a faulty condition, which that test will report
        return False


def is_expected_to_fail(item: pytest.Item) -> bool:
    """Tells whether the test has an `xfail` marker whose condition holds."""
    return evaluate_xfail_marks(item) is not None


def run_unreported(item: pytest.Item, following: pytest.Item | None) -> list[pytest.TestReport]:
    """Runs a test with its set-up and tear-down, and returns the reports without logging them."""
    return runtestprotocol(item, log=False, nextitem=following)


def portable_failure(text: str, crash: Any) -> Any:
    """Returns a `longrepr` of pytest's own kind, as only those leave an xdist worker with their summary line."""
    return ReprExceptionInfo(ReprTracebackNative([text]), crash)


def count_in_summary(terminal: Any, verdict: str, report: pytest.TestReport) -> None:
    """Files a report under a verdict, so that the terminal's last line counts it there."""
    terminal._add_stats(verdict, [report])
