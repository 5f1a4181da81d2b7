"""Reach allure-pytest's record of a test."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from allure_commons.model2 import Label, Parameter, TestResult
from allure_commons.utils import md5, now, represent


def allure_reporter(item: pytest.Item) -> Any:
    listener: Any = item.config.pluginmanager.get_plugin("allure_listener")
    return listener.allure_logger


@contextmanager
def allure_test_of(item: Any) -> Iterator[None]:
    """Open one for a test that pytest never started, as allure-pytest would have."""
    from allure_pytest import utils  # not before pytest has loaded its plugins, or it warns

    reporter, name, given = allure_reporter(item), utils.allure_full_name(item), item.callspec.params
    parameters = [Parameter(key, represent(value)) for key, value in given.items()]
    test = TestResult(
        name=item.name,
        uuid=str(uuid.uuid4()),
        start=now(),
        stop=now(),
        fullName=name,
        titlePath=[*utils.allure_title_path(item)],
        testCaseId=md5(name),
        historyId=utils.get_history_id(name, parameters, original_values=given),
        parameters=parameters,
        labels=[Label(*label) for label in (*utils.allure_labels(item), *utils.allure_suite_labels(item))],
    )
    reporter.schedule_test(test.uuid, test)
    yield
    reporter.close_test(test.uuid)
