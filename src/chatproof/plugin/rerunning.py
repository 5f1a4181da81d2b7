"""Run a test that was written by hand again: for each sample, and if it broke. The runner does that for a probe."""

import time
from typing import Any, cast

import pytest
from _pytest.runner import runtestprotocol

from chatproof.plugin.allure_tests import allure_reporter
from chatproof.plugin.by_hand import STRICT_XPASS
from chatproof.plugin.state import State, record_of
from chatproof.runner.retrying import Retries


class Rerunning:
    def __init__(self, state: State) -> None:
        self._state = state

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        record = record_of(item)
        is_another_plugins = item.get_closest_marker("flaky") or item.config.getoption("reruns", None)
        if not self._state.owns(item) or record.probe or is_another_plugins:
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        record.samples_left, samples = item.config.option.repeat or 1, []
        while record.samples_left:
            record.samples_left -= 1
            samples.append(self._sample(item, nextitem or (in_session(item) if record.samples_left else None)))
        for report in max(samples, key=gravity):
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def _sample(self, item: pytest.Item, nextitem: pytest.Item | None) -> list[pytest.TestReport]:
        record = record_of(item)
        record.retries = Retries(self._state.suite_of(item).settings.retries)
        while True:
            if record.earlier:
                _start_over(item, len(record.earlier) + 1)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
            if record.pause_before_retry_s is None:
                return reports
            time.sleep(record.pause_before_retry_s)


def in_session(item: pytest.Item) -> pytest.Item:
    """As the next test, it keeps the browser, the server and the session's other fixtures from being torn down."""
    return cast(pytest.Item, item.session)


def gravity(reports: list[pytest.TestReport]) -> tuple[bool, ...]:
    """A strict xfail fails only if no sample failed as expected."""
    failed = [report for report in reports if report.failed]
    red = [one for one in failed if not (isinstance(one.longrepr, str) and one.longrepr.startswith(STRICT_XPASS))]
    is_wrong = any(not hasattr(report, "is_broken") for report in red)
    return is_wrong, bool(red), any(report.skipped for report in reports), bool(failed)


def _start_over(item: Any, number: int) -> None:
    item.execution_count = number  # pytest-playwright then keeps each attempt's evidence apart
    test = allure_reporter(item).get_test(None)
    test.labels, test.links, test.steps, test.attachments = [], [], [], []
