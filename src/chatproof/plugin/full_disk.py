"""Ends a run on a full disk with one line, in place of a traceback from whatever met it first."""

import sys
from collections.abc import Generator
from typing import Any

import pytest

from chatproof.plugin.state import State
from chatproof.reports.full_disk import full_disk_behind
from chatproof.reports.safe_text import for_terminal

_FROM_A_WORKER = "chatproof_full_disk"


class FullDisk:
    """A plugin of every process. `line` is set once the disk was found full."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.line: str | None = None

    def is_behind(self, error: BaseException) -> bool:
        found = full_disk_behind(error, self._state.folder.path)
        if found and not self.line:
            self.line = str(found)
        return found is not None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        """The error leaves the loop of tests, as those to come would fare no better."""
        error = call.excinfo and call.excinfo.value
        if isinstance(error, Exception) and not isinstance(error, AssertionError) and self.is_behind(error):
            raise error

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        try:
            return (yield)
        except (pytest.UsageError, session.Failed):
            raise
        except Exception as error:
            if not (self.line or self.is_behind(error)):
                raise
        if self._state.invocation.is_worker:
            session.shouldfail = "a worker cannot go on"
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        try:
            yield
        except Exception as error:
            if not (self.line or self.is_behind(error)):
                raise
        if self.line and self._state.invocation.is_worker:
            session.config.workeroutput[_FROM_A_WORKER] = self.line  # type: ignore[attr-defined]
        elif self.line:
            session.exitstatus = pytest.ExitCode.INTERNAL_ERROR
            session.config.option.verbose = -2  # pytest's last line would count only the tests that it saw, in green
            session.config.option.no_summary = not self._state.invocation.failed

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.line = self.line or getattr(node, "workeroutput", {}).get(_FROM_A_WORKER)

    def pytest_unconfigure(self) -> None:
        if self.line and not self._state.invocation.is_worker:
            print(for_terminal(f"ERROR: {self.line}"), file=sys.stderr)
