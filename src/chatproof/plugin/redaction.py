"""Keep secrets out of what pytest and Allure write."""

import os
import sys
import warnings
from collections.abc import Generator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import allure_commons
import pytest

from chatproof.browser.session.credentials import collect_open_contexts, follow_open_contexts
from chatproof.model.result import Attempt
from chatproof.plugin.state import State
from chatproof.redaction.allure import AllureSecrecy
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.secrets import EVERYWHERE, Secrets
from chatproof.redaction.terminal import guard_streams


class Redaction:
    """A plugin of every process. A report is clean before anything reads it, so also before it leaves a worker."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._secrets = state.suite.secrets
        self._allure: AllureSecrecy | None = None
        guard_streams(self._secrets, sys.__stdout__, sys.__stderr__)

    @pytest.hookimpl(trylast=True)  # after the folder for Allure is chosen
    def pytest_configure(self, config: pytest.Config) -> None:
        note_environment(self._secrets, os.environ)
        guard_streams(self._secrets, sys.stdout, sys.stderr)
        if folder := config.option.allure_report_dir:
            plugin = self._allure = AllureSecrecy(Path(folder).absolute(), self._state.folder.written, self._secrets)
            allure_commons.plugin_manager.register(plugin)
            config.add_cleanup(lambda: allure_commons.plugin_manager.unregister(plugin))

    def pytest_make_parametrize_id(self, val: object) -> str | None:
        is_secret = isinstance(val, str) and self._secrets.find(val, EVERYWHERE)
        return "redacted" if is_secret else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        note_environment(self._secrets, os.environ)
        self._redact(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if {"new_context", "chat"} & set(getattr(item, "fixturenames", ())) and call.when != "teardown":
            note_environment(self._secrets, os.environ)
            collect_open_contexts(self._secrets)
            if call.when == "setup":
                follow_open_contexts(self._secrets)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        self._redact(report)
        report.user_properties = [(name, self._property(name, value)) for name, value in report.user_properties]
        if reason := getattr(report, "wasxfail", None):
            report.wasxfail = self._secrets.redact(reason)
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        if self._secrets.find(text := str(warning_message.message)):
            warning_message.message = self._secrets.redact(text)

    @pytest.hookimpl(wrapper=True)  # ends after the fixtures of an interrupted test are torn down
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        try:
            return (yield)
        finally:
            if self._allure:
                self._allure.write_attachments()

    def _redact(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        report.longrepr = _redacted_failure(report.longrepr, self._secrets)
        report.sections = [(title, self._secrets.redact(text)) for title, text in report.sections]

    def _property(self, name: str, value: object) -> object:
        sparing = EVERYWHERE if str(name).startswith("playwright_") else None
        return self._secrets.redact(str(value), sparing) if self._secrets.find(str(value), sparing) else value


def _redacted_failure(failure: Any, secrets: Secrets) -> Any:
    """Redacts whatever a report has as `longrepr`, before it is wrapped, coloured or cut to fit."""
    if failure is None or isinstance(failure, str | tuple) or is_dataclass(failure):
        return _redacted(failure, secrets)
    text = str(failure)
    return secrets.redact(text) if secrets.find(text) else failure


def _redacted(part: Any, secrets: Secrets) -> Any:
    if isinstance(part, str):
        return secrets.redact(part)
    if isinstance(part, list | tuple):
        return (list if isinstance(part, list) else tuple)(_redacted(item, secrets) for item in part)
    if isinstance(part, Attempt):
        return secrets.redact_model(part)
    if is_dataclass(part):
        for field in fields(part):
            if field.name not in ("style", "path") and hasattr(part, field.name):
                setattr(part, field.name, _redacted(getattr(part, field.name), secrets))
    return part
