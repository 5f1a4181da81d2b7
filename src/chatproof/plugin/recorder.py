"""Turn what pytest reports of a test into its Result."""

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Error as PlaywrightError

from chatproof.browser.session.restarting import is_gone
from chatproof.errors import BrokenError, describe_crash
from chatproof.loading.files import shown
from chatproof.model.result import Attachment, Attempt, Result, now
from chatproof.model.skips import SkipReason
from chatproof.plugin.allure_tests import allure_reporter, allure_test_of
from chatproof.plugin.by_hand import Ending, is_put_by, sampling_warnings
from chatproof.plugin.failures import Explanation, WrongReplyError, disarm
from chatproof.plugin.rerun import rerun_command
from chatproof.plugin.state import PROJECT, STATE, State, parameter, record_of
from chatproof.redaction.traces import scrub_trace
from chatproof.reports.allure_results import write_test
from chatproof.reports.digest import telling
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.runner.retrying import retry_warnings
from chatproof.runner.voting import vote
from chatproof.validators.weak_probes import cut_questions, weaknesses

_RESULT = pytest.StashKey[Result]()
_IS_EXPLAINED = pytest.StashKey[bool]()
_MAY_RETRY = pytest.StashKey[bool]()
_WAS_SET_UP = pytest.StashKey[bool]()
_PLAIN_MARKERS = {"skip", "xfail", "probes"}


class Recorder:
    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # the outermost, to see what xfail and pytest-playwright make of it
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._state.owns(item) and not (item.config.option.setuponly or self._state.is_in_a_trial):
            if call.when == "setup":
                item.stash[_RESULT], item.stash[_MAY_RETRY] = _new_result(item), True
                item.stash[_WAS_SET_UP] = report.passed
            _note_outcome(item, call, report)
            if call.when == "teardown":
                self._finish(item, report)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        return ("broken", "B", ("BROKEN", {"yellow": True})) if getattr(report, "is_broken", False) else None

    def record_unclaimed(self, session: pytest.Session) -> None:
        """The probes that were played ahead of their tests, when the run was interrupted."""
        for item in session.items if self._state.unclaimed else []:
            if (attempts := self._state.unclaimed.get(item.nodeid)) and not item.get_closest_marker("xfail"):
                result = item.stash[_RESULT] = _new_result(item)
                voted = vote(attempts, record_of(item).probe)
                result.verdict, result.reason, item.stash[_IS_EXPLAINED] = voted.verdict, voted.reason, True
                with allure_test_of(item):
                    self._record(item, attempts)

    def _finish(self, item: pytest.Item, report: pytest.TestReport) -> None:
        result, record = item.stash[_RESULT], record_of(item)
        attempt = record.attempt or Attempt(started_at=result.started_at)
        record.attempt = record.verify_chat = record.pause_before_retry_s = None  # the test may run again
        if not (record.probe and attempt.duration_s):
            attempt.started_at = result.started_at
            attempt.duration_s = round((now() - result.started_at).total_seconds(), 3)
        for name, path in report.user_properties:
            if name in ("playwright_screenshot", "playwright_trace", "playwright_video"):
                path = str(item.config.invocation_params.dir / str(path))
                attempt.attachments.append(Attachment.model_validate({"kind": name.partition("_")[2], "path": path}))
        if not record.probe:
            ending = Ending(result, attempt, item.stash[_WAS_SET_UP], item.stash[_MAY_RETRY])
            runs_again, record.scripted = is_put_by(record, ending), None
            if runs_again:
                return
            if record.samples_taken and result.verdict != "skipped":
                item.stash[_IS_EXPLAINED] = True
        attempts, record.earlier = [*record.earlier, attempt], []
        self._record(item, attempts)

    def _record(self, item: pytest.Item, attempts: list[Attempt]) -> None:
        result, record, out = item.stash[_RESULT], record_of(item), self._state.folder.path
        secrets, last = self._state.suite.secrets, attempts[-1]
        result.started_at = min(attempt.started_at for attempt in attempts)
        ends = ((one.started_at - result.started_at).total_seconds() + one.duration_s for one in attempts)
        result.duration_s = round(max(ends), 3)
        for attempt in attempts:
            files = attempt.attachments
            attempt.attachments = [one for one in files if one.kind != "trace" or scrub_trace(Path(one.path), secrets)]
            for attachment in attempt.attachments:
                attachment.path = Path(os.path.relpath(attachment.path, out)).as_posix()
        result.attempts = attempts if len(attempts) > 1 or last.turns or last.attachments or last.error else []
        voted = vote(attempts, record.probe)
        result.pass_rate, result.attack = voted.pass_rate, record.probe.is_attack if record.probe else record.is_attack
        voted.telling.decides = voted.verdict == result.verdict != "passed" and item.stash.get(_IS_EXPLAINED, False)
        result.note_failed_checks()
        result.skip_code = result.skip_code if result.verdict == "skipped" else None
        replies = [turn.reply for sample in result.samples for turn in sample.turns]
        weak = weaknesses(record.probe.conversation(), self._state.suite.settings.chat) if record.probe else []
        own = [warning for sample in attempts if not sample.retried for warning in sample.all_warnings]
        own += [] if record.probe else sampling_warnings(result, item.config.option.repeat or 1)
        result.warnings = list(dict.fromkeys(weak + retry_warnings(attempts) + own + cut_questions(replies)))
        result.warnings += self._state.file_warnings
        if result.verdict == "failed":
            result.diagnosis = next((sample.diagnosis for sample in telling(result)), None)
        if result.verdict in ("failed", "broken"):
            result.rerun = rerun_command(item, self._state)
        result = secrets.redact_result(result)
        self._state.results.add(result)
        is_explained = item.stash.get(_IS_EXPLAINED, False)
        details = "".join(map(conversation_text, telling(result))) if is_explained else None
        write_test(allure_reporter(item), result, out, is_probe=record.probe is not None, details=details)


def unredacted_result(item: pytest.Item) -> Result | None:
    return item.stash.get(_RESULT, None)


def _new_result(item: pytest.Item) -> Result:
    probe, channel = record_of(item).probe, item.config.stash[STATE].suite.channel
    markers = list(item.iter_markers())
    severities = [marker.args[0] for marker in markers if marker.kwargs.get("label_type") == "severity"]
    tags = [marker.name for marker in markers if not (marker.args or marker.kwargs or marker.name in _PLAIN_MARKERS)]
    return Result(
        id=probe.id if probe else item.nodeid,
        verdict="passed",
        test=item.nodeid,
        channel=channel,
        browser=parameter(item, "browser_name") if channel == "browser" else None,
        project=parameter(item, PROJECT),
        tags=list(dict.fromkeys(tags)),
        severity=probe.severity if probe else next((getattr(one, "value", one) for one in severities), "normal"),
        question=probe.conversation()[0].prompt if probe else "",
        probe_hash=probe.fingerprint() if probe else "",
        started_at=now(),
        duration_s=0,
    )


def _note_outcome(item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
    result, error = item.stash[_RESULT], call.excinfo and call.excinfo.value
    if report.skipped and result.verdict == "passed":
        expected = getattr(report, "wasxfail", None)
        why = getattr(error, "msg", error) if expected is None else SkipReason.of("expected_to_fail", expected)
        result.verdict, result.reason, result.skip_code = "skipped", str(why or ""), getattr(why, "code", None)
    if not report.failed:
        return
    is_wrong = _is_assertion(error) if error else call.when == "call"  # a strict xfail fails with no exception
    item.stash[_MAY_RETRY] &= _is_no_replys_fault(error, record_of(item).attempt)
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


def _is_no_replys_fault(error: BaseException | None, attempt: Attempt | None) -> bool:
    """An IndexError, or a click that finds nothing, may be what a wrong reply led to."""
    if isinstance(error, PlaywrightError):
        return not (attempt and attempt.turns) or is_gone(error)
    return isinstance(error, BrokenError)


def _is_assertion(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):  # Playwright's soft assertions
        return any(map(_is_assertion, error.exceptions))
    return isinstance(error, AssertionError | pytest.fail.Exception)


def _explanation(item: pytest.Item, report: pytest.TestReport, reason: str) -> Explanation:
    record, crash = record_of(item), getattr(report.longrepr, "reprcrash", None)
    attempt, tally = record.attempt or Attempt(), []
    if record.probe and record.attempt:
        voted = vote([*record.earlier, attempt], record.probe)
        attempt, tally = voted.telling, voted.reason.splitlines()[-1:] if voted.pass_rate else []
    shows_why = attempt.turns and attempt.verdict != "passed" and not hasattr(report, "is_broken")
    lines = [attempt.error or "", *tally] if shows_why else [reason]
    lines += [f"{file.kind}: {shown(Path(file.path))}" for file in attempt.attachments]
    if crash:
        crash.message = for_terminal(reason)
        if not record.probe and report.when == "call":
            lines.append(_place(item, Path(crash.path), crash.lineno))
    return Explanation(attempt, lines, crash)


def _place(item: pytest.Item, path: Path, line: int) -> str:
    """What is found after a test's body has returned has no frame of the test, and pytest names its own."""
    if path.parent.name in ("pluggy", "_pytest"):
        path, line = item.path, (item.location[1] or 0) + 1
    return f"{shown(path)}:{line}"
