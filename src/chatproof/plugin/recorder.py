"""Turn what pytest reports into Results, and hand them to the reports."""

import os
import platform
from collections.abc import Generator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

from chatproof.errors import BrokenError, describe_crash
from chatproof.loading.json_file import shown
from chatproof.model.address import without_secrets
from chatproof.model.result import Attachment, Attempt, Result, Run, now
from chatproof.plugin.failures import Explanation, WrongReplyError, disarm
from chatproof.plugin.output import Output
from chatproof.plugin.state import State, parameter, record_of
from chatproof.plugin.summary import write_summary
from chatproof.reports.allure_results import write_test
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.reports.traces import scrub_trace
from chatproof.validators.weak_probes import cut_questions

_RESULT = pytest.StashKey[Result]()
_IS_EXPLAINED = pytest.StashKey[bool]()
_PLAIN_MARKERS = {"skip", "xfail", "probes"}


class Recorder:
    def __init__(self, state: State, output: Output) -> None:
        self._state = state
        self._output = output
        self._run = Run()
        self._selected: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        options = session.config.option
        has_collection_errors = session.testsfailed and not options.continue_on_collection_errors
        if not (options.collectonly or options.setuponly or has_collection_errors):
            self._selected = [item.nodeid for item in session.items if self._state.owns(item)]
        if self._selected:
            self._output.begin()

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # the outermost, to see what xfail and pytest-playwright make of it
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._selected and self._state.owns(item):
            if call.when == "setup":
                item.stash[_RESULT] = _new_result(item)
            _note_outcome(item, call, report)
            if call.when == "teardown":
                self._finish(item, report)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        return ("broken", "B", ("BROKEN", {"yellow": True})) if getattr(report, "is_broken", False) else None

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._state.invocation.was_interrupted = excinfo.type is KeyboardInterrupt

    @pytest.hookimpl(trylast=True)  # after the fixtures of an interrupted test are torn down
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._selected:
            return
        run, state = self._run, self._state
        done = {result.test for result in run.probes}
        run.not_run = [test for test in self._selected if test not in done]
        run.duration_s = round((now() - run.started_at).total_seconds(), 3)
        run.environment = _environment(state)
        self._output.save(run, session.config)
        state.invocation.failed, state.invocation.broken = run.count("failed"), run.count("broken")
        if session.exitstatus == pytest.ExitCode.OK and run.count("skipped") == len(session.items):
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter, exitstatus: int) -> None:
        if self._selected:
            write_summary(terminalreporter, self._run, self._state)
        elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            terminalreporter.line("No probe or test was selected; `chatproof probes` lists the ids and tags.", red=True)

    def _finish(self, item: pytest.Item, report: pytest.TestReport) -> None:
        result, record, out = item.stash[_RESULT], record_of(item), self._state.folder.path
        attempt = record.attempt or Attempt()
        record.attempt = None  # a plugin may run the test again
        if record.probe and attempt.duration_s:
            result.started_at = attempt.started_at
        else:
            attempt.duration_s = round((now() - result.started_at).total_seconds(), 3)
        result.duration_s = attempt.duration_s
        for name, path in report.user_properties:
            if name in ("playwright_screenshot", "playwright_trace", "playwright_video"):
                path = str(item.config.invocation_params.dir / str(path))
                attempt.attachments.append(Attachment.model_validate({"kind": name.partition("_")[2], "path": path}))
        secrets = self._state.suite.secrets
        attempt.attachments = [
            one for one in attempt.attachments if one.kind != "trace" or scrub_trace(Path(one.path), secrets)
        ]
        for attachment in attempt.attachments:
            attachment.path = Path(os.path.relpath(attachment.path, out)).as_posix()
        result.attempts = [attempt] if attempt.turns or attempt.attachments or attempt.error else []
        result.warnings = record.warnings + attempt.all_warnings + cut_questions([turn.reply for turn in attempt.turns])
        result = secrets.redact_result(result)
        if self._run.probes and self._run.probes[-1].test == result.test:
            self._run.probes.pop()
        self._run.probes.append(result)
        is_explained = item.stash.get(_IS_EXPLAINED, False)
        details = "".join(map(conversation_text, result.attempts[-1:])) if is_explained else None
        listener: Any = item.config.pluginmanager.get_plugin("allure_listener")
        write_test(listener.allure_logger, result, out, is_probe=record.probe is not None, details=details)


def _new_result(item: pytest.Item) -> Result:
    probe = record_of(item).probe
    markers = list(item.iter_markers())
    severities = [marker.args[0] for marker in markers if marker.kwargs.get("label_type") == "severity"]
    tags = [marker.name for marker in markers if not (marker.args or marker.kwargs or marker.name in _PLAIN_MARKERS)]
    return Result(
        id=probe.id if probe else item.nodeid,
        verdict="passed",
        test=item.nodeid,
        browser=parameter(item, "browser_name"),
        tags=list(dict.fromkeys(tags)),
        severity=probe.severity if probe else next((getattr(one, "value", one) for one in severities), "normal"),
        started_at=now(),
        duration_s=0,
    )


def _note_outcome(item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
    result, error = item.stash[_RESULT], call.excinfo and call.excinfo.value
    if report.skipped and result.verdict == "passed":
        expected = getattr(report, "wasxfail", None)
        result.verdict, result.reason = "skipped", str(error) if expected is None else f"expected to fail: {expected}"
    if not report.failed:
        return
    is_wrong = _is_assertion(error) if error else call.when == "call"  # a strict xfail fails with no exception
    is_explained = isinstance(error, WrongReplyError | BrokenError)
    reason = str(error or report.longrepr) if is_wrong or is_explained or not error else describe_crash(error)
    if result.verdict in ("passed", "skipped"):
        result.verdict, result.reason = "failed" if is_wrong else "broken", reason
        item.stash[_IS_EXPLAINED] = is_explained
    if not is_wrong:
        report.is_broken, report.needs_traceback = True, not is_explained  # type: ignore[attr-defined]
    if is_explained:
        report.longrepr = _explanation(item, report, reason)  # type: ignore[assignment]
    else:
        disarm(report.longrepr)
        if (attempt := record_of(item).attempt) and attempt.turns:
            report.sections.append(("Conversation", conversation_text(attempt)))


def _is_assertion(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):  # Playwright's soft assertions
        return any(map(_is_assertion, error.exceptions))
    return isinstance(error, AssertionError | pytest.fail.Exception)


def _explanation(item: pytest.Item, report: pytest.TestReport, reason: str) -> Explanation:
    record, crash = record_of(item), getattr(report.longrepr, "reprcrash", None)
    attempt = record.attempt or Attempt()
    lines = [attempt.error or ""] if attempt.turns and not hasattr(report, "is_broken") else [reason]
    lines += [f"{file.kind}: {shown(Path(file.path))}" for file in attempt.attachments]
    if crash:
        crash.message = for_terminal(reason)
        if not record.probe and report.when == "call":
            lines.append(f"{shown(Path(crash.path))}:{crash.lineno}")
    return Explanation(attempt, lines, crash)


def _environment(state: State) -> dict[str, str]:
    settings = state.suite.settings
    return {
        "URL": without_secrets(settings.use.base_url or ""),
        "Browser": ", ".join(sorted(state.browsers)) or "not started",
        "Workers": str(settings.workers),
        "chatproof": version("chatproof"),
        "Playwright": version("playwright"),
        "Python": platform.python_version(),
        "System": f"{platform.system()} {platform.machine()}",
    }
