"""Run a broken test that was written by hand again. The runner does that for a probe."""

import time
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from chatproof.plugin.allure_tests import allure_reporter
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
        record.retries = Retries(self._state.suite_of(item).settings.retries)
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        while record.pause_before_retry_s is not None:
            time.sleep(record.pause_before_retry_s)
            _start_over(item, len(record.earlier) + 1)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True


def _start_over(item: Any, number: int) -> None:
    item.execution_count = number  # pytest-playwright then keeps each attempt's evidence apart
    test = allure_reporter(item).get_test(None)
    test.labels, test.links, test.steps, test.attachments = [], [], [], []
