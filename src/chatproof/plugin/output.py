"""Take the output folder for a run, and leave it as the run made it, also where the disk is full."""

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import allure_commons
import pytest
from allure_commons.logger import AllureFileLogger

from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.files import shown
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.model.settings import Settings
from chatproof.plugin.invocation import Invocation
from chatproof.plugin.state import State
from chatproof.reports.allure.files import AllureFiles, foreign_results
from chatproof.reports.allure.results import amend_test, write_run
from chatproof.reports.folder import OutputFolder
from chatproof.reports.full_disk import FullDiskError, check_for_room, full_disk_behind
from chatproof.reports.gate import INCOMPLETE, standing
from chatproof.reports.lock import InUseError, has_lock, locked
from chatproof.reports.markdown import add_to_job_page
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.written_files import new_run_name, remove

_RUN_NAME = "chatproof_run"
_DISK_WAS_FULL = "the disk was full"
_FROM_A_WORKER = "chatproof_full_disk"


def own_folder(out: Path, invocation: Invocation) -> Path:
    """Returns the folder to write to. Another command leaves the results of the last `run` as they are."""
    return out if invocation.kind == "run" else out / invocation.kind


class FullDisk:
    """The plugin that ends a run on a full disk with one `line`, in place of a traceback from whatever met it first."""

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


class Output:
    """A plugin of every process. Only the one that leads the run calls claim(), begin() and save()."""

    _session: pytest.Session

    def __init__(self, state: State) -> None:
        self._state = state
        self.full_disk = FullDisk(state)
        self._run_name = new_run_name()
        self._allure: AllureFiles | None = None
        self._kept: Path | None = None
        self._errors: list[str] = []
        self._warnings: list[str | None] = []

    def claim(self, config: pytest.Config) -> None:
        """Locks the folder, or raises InputError."""
        folder, here, held = self._state.folder, config.invocation_params.dir, ExitStack()
        config.add_cleanup(held.close)
        try:
            held.enter_context(locked(folder.path, "another run"))
        except InUseError:
            self._state.invocation.leaves_no_stale_results = True
            raise
        folder.create()
        allure_results = here / (config.option.allure_report_dir or folder.allure_results)
        folder.check_room(folder.run_files, [allure_results, here / config.option.output])
        junit = getattr(config.option, "xmlpath", None)
        if junit and os.path.realpath(here / junit) == os.path.realpath(folder.junit):
            raise InputError(f"--junitxml: chatproof writes {folder.junit} itself; leave the option out")

    def begin(self) -> None:
        """Moves the last run away. Call it once it is known that tests will run, and before any does."""
        folder, config = self._state.folder, self._session.config
        self._state.invocation.leaves_no_stale_results = True
        try:
            self._kept = folder.clear()
            check_for_room(folder.path)
        except (InputError, FullDiskError) as error:
            raise pytest.UsageError(for_terminal(str(error))) from None
        folder.written.open_evidence(Path(config.option.output))

    def save(self, run: Run, config: pytest.Config, amended: Sequence[Result]) -> None:
        """Writes the run's files. `amended` are the results that have changed since their tests ended."""
        folder = self._state.folder
        if reason := self._why_incomplete(run):
            run.environment[INCOMPLETE] = reason
        with self._noting_errors():
            config.hook.pytest_chatproof_finish(run=run, allure=self._allure)
        with self._noting_errors():
            folder.save(run, in_history=run.kind == "run")
        with self._noting_errors():
            folder.written.close_evidence(Path(config.option.output))
            if self._allure:
                for result in amended:
                    amend_test(self._allure, result)
                write_run(self._allure, run)
                self._warnings.append(foreign_results(self._allure.folder, folder.written.files()))
        if self.full_disk.line and INCOMPLETE not in run.environment:  # the files that did fit must not be green
            run.environment[INCOMPLETE] = _DISK_WAS_FULL
            with self._noting_errors():
                remove(folder.written.among(folder.run_files))
                folder.save(run, in_history=False)
        self._warnings.append(add_to_job_page(run))
        if self._errors and self._session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            self._session.exitstatus = pytest.ExitCode.USAGE_ERROR

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if not self.full_disk.is_behind(error):
                self._errors += error.args
        except OSError as error:
            if not self.full_disk.is_behind(error):
                place = error.filename or self._state.folder.path
                self._errors.append(f"{place}: could not be written: {error.strerror}")

    @pytest.fixture(scope="session")
    @staticmethod
    def delete_output_dir() -> None:
        """Replaces pytest-playwright's, which removes the folder of evidence with all that is in it."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.clean_alluredir = False  # the same, for Allure's folder

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_RUN_NAME] = self._run_name

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session, config = session, session.config
        self._run_name = getattr(config, "workerinput", {}).get(_RUN_NAME, self._run_name)
        # In a folder that is new, Playwright can overwrite nothing.
        config.option.output = str(config.invocation_params.dir / config.option.output / self._run_name)
        if name := config.option.allure_report_dir:
            self._allure = AllureFiles(config.invocation_params.dir / name, self._state.folder.written, self._run_name)
            _replace_allures_logger(config, self._allure)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if self._allure:
            self._allure.is_in_a_suites_test = self._state.owns(item)
        return (yield)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):  # such as --fixtures
            self._state.invocation.leaves_no_stale_results = True

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._kept:
            terminalreporter.line(_where_it_went(self._kept))
        for warning in filter(None, self._warnings):
            terminalreporter.line(for_terminal(f"Warning: {warning}"), yellow=True)
        for error in self._errors:
            terminalreporter.line(for_terminal(f"ERROR: {error}"), red=True)

    def _why_incomplete(self, run: Run) -> str | None:
        if self._state.invocation.was_interrupted:
            return "it was interrupted"
        if self.full_disk.line:
            return _DISK_WAS_FULL
        status = self._session.exitstatus
        is_calm = status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        if not is_calm and standing(run) in ("passed", "untested"):
            return f"pytest ended with status {int(status)}, for a reason outside these tests"
        return None


def _replace_allures_logger(config: pytest.Config, ours: AllureFiles) -> None:
    """Puts ours in the place of allure-pytest's logger, which does not tell which files it writes."""
    plugins = allure_commons.plugin_manager
    for theirs in plugins.get_plugins():
        if isinstance(theirs, AllureFileLogger):
            plugins.unregister(theirs)
            # allure-pytest's clean-up comes after ours, and expects it.
            config.add_cleanup(lambda logger=theirs: plugins.register(logger))  # type: ignore[misc]
    plugins.register(ours)
    config.add_cleanup(lambda: plugins.unregister(ours))


def move_stale_results(invocation: Invocation, started_at: float) -> None:
    """A run that cannot start must not leave the last one's results to pass for its own."""
    root = invocation.config_file.parent if invocation.config_file else Path.cwd()
    out = own_folder(Suite(root, Settings()).out_dir(invocation.out), invocation)
    folder = OutputFolder(out, history=out)
    with suppress(InputError, OSError):  # another run has the folder, or it is none
        if invocation.leaves_no_stale_results or not (has_lock(folder.path) or folder.own_files()):
            return
        with locked(folder.path, "another run"):
            # Newer results are those of a run that was under way when this one began.
            is_newer = folder.results.exists() and folder.results.stat().st_mtime >= started_at
            if not is_newer and (kept := folder.clear()):
                print(_where_it_went(kept), file=sys.stderr)


def _where_it_went(kept: Path) -> str:
    return for_terminal(f"The run before is now in {shown(kept)}.")
