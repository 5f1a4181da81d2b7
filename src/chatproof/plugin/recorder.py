"""Turn what pytest reports of a test into its Result, and write that into the test's Allure record."""

import os
import uuid
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from allure_commons.model2 import Label, Parameter, TestResult
from allure_commons.utils import md5, represent
from allure_commons.utils import now as now_in_ms
from playwright.sync_api import Error as PlaywrightError

from chatproof.browser.session.crashes import is_gone
from chatproof.errors import BrokenError, describe_crash
from chatproof.loading.files import shown
from chatproof.loading.weak_probes import cut_questions, weaknesses
from chatproof.model.result import Attachment, Attempt, Result, SkipReason, now
from chatproof.model.review import REVIEW_FILE
from chatproof.plugin.chat import CHAT
from chatproof.plugin.failures import Explanation, WrongReplyError, make_printable
from chatproof.plugin.repeating import SAMPLES, Samples, sampling_warnings
from chatproof.plugin.rerun_command import rerun_command
from chatproof.plugin.scripted import is_scripted
from chatproof.plugin.state import PROBE_ATTEMPTS, PROJECT, STATE, State, allure_reporter, parameter, probe_of
from chatproof.plugin.tickets import known_failure_of, ticket_of
from chatproof.probe import Probe
from chatproof.redaction.traces import scrub_trace
from chatproof.reports.allure.results import write_test
from chatproof.reports.overview import sample_to_show
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.runner.retrying import Played, retry_warnings
from chatproof.runner.voting import vote

RECORDER = "chatproof_recorder"
"""The plugin's name, by which a feature can unregister it while it runs tests that are not to be recorded."""
_TEST_RUN = pytest.StashKey["_TestRun"]()
_CATEGORIES = {"in_scope": "In scope", "forced_failures": "Safety", "conversations": "Conversations"}
_LAPSED = f"its reviews have lapsed, as the probe has changed; review it again, or delete them from {REVIEW_FILE}"
_FEW_TYPOS = "has fewer variants with typos than were asked for, as too little of its question may be changed"
_PLAIN_MARKERS = {"skip", "xfail", "probes"}


@dataclass
class _TestRun:
    """What pytest has reported so far of one run of a test."""

    result: Result
    was_set_up: bool = True
    is_explained: bool = False
    """chatproof itself gave the reason, so the conversation stands in the traceback's place."""
    is_no_replys_fault: bool = True
    is_xpass: bool = False


class Recorder:
    """The plugin that follows each test through set-up, call and tear-down."""

    def __init__(self, state: State) -> None:
        self._state = state

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # the outermost, to see what xfail and pytest-playwright make of it
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if self._state.owns(item) and not item.config.option.setuponly:
            if call.when == "setup":
                item.stash[_TEST_RUN] = _TestRun(_new_result(item), report.passed)
            _note_outcome(item, call, report)
            if call.when == "teardown":
                self._finish(item, report)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        return ("broken", "B", ("BROKEN", {"yellow": True})) if getattr(report, "is_broken", False) else None

    def record_unclaimed(self, session: pytest.Session) -> None:
        """Records the probes that had been played ahead of their tests when the run was interrupted."""
        unclaimed = self._state.results.unclaimed
        for item in session.items if unclaimed else []:
            if (attempts := unclaimed.get(item.nodeid)) and not item.get_closest_marker("xfail"):
                run = item.stash[_TEST_RUN] = _TestRun(_new_result(item), is_explained=True)
                voted = vote(attempts, probe_of(item))
                run.result.verdict, run.result.reason = voted.verdict, voted.reason
                with _allure_test_of(item):
                    self._record(item, attempts)

    def _finish(self, item: pytest.Item, report: pytest.TestReport) -> None:
        run, attempts = item.stash[_TEST_RUN], attempts_of(item)
        attempt = attempts[-1]
        if not (probe_of(item) and attempt.duration_s):
            attempt.started_at = run.result.started_at
            attempt.duration_s = round((now() - attempt.started_at).total_seconds(), 3)
        for name, path in report.user_properties:
            if name in ("playwright_screenshot", "playwright_trace", "playwright_video"):
                path = str(item.config.invocation_params.dir / str(path))
                attempt.attachments.append(Attachment.model_validate({"kind": name.partition("_")[2], "path": path}))
        if PROBE_ATTEMPTS in item.stash:
            del item.stash[PROBE_ATTEMPTS]  # another plugin may run the test again
        elif not probe_of(item):
            samples, chat = item.stash.get(SAMPLES, Samples()), item.stash.get(CHAT, None)
            played = _as_played(item, attempt, is_first_sample=not samples.taken)
            samples.is_attack |= bool(chat and any(one.expectation.attack for one in chat.dialogue.expected))
            samples.add(run.result, played, chat.runner.dead_site if chat else None, is_xpass=run.is_xpass)
            if samples.pause_s is not None:
                return
            run.is_explained |= samples.taken > 1 and run.result.verdict != "skipped"
            attempts, run.result.attack = samples.attempts, samples.is_attack
        self._record(item, attempts)

    def _record(self, item: pytest.Item, attempts: list[Attempt]) -> None:
        run, probe, out = item.stash[_TEST_RUN], probe_of(item), self._state.folder.path
        result = run.result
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
        voted = vote(attempts, probe)
        result.pass_rate = voted.pass_rate
        voted.telling.decides = voted.verdict == result.verdict != "passed" and run.is_explained
        result.note_failed_checks()
        result.skip_code = result.skip_code if result.verdict == "skipped" else None
        replies = [turn.reply for turn in result.turns]
        weak = weaknesses(probe.conversation(), self._state.suite.settings.chat) if probe and not probe.skip else []
        own = [warning for sample in attempts if not sample.retried for warning in sample.all_warnings]
        own += [] if probe else sampling_warnings(result, self._state.suite_of(item).settings.repeat_each)
        own += [_LAPSED] if probe and probe.reviews_have_lapsed else []
        own += [_FEW_TYPOS] if result.id in self._state.short_of_typos else []
        result.warnings = list(dict.fromkeys(weak + retry_warnings(attempts) + own + cut_questions(replies)))
        result.warnings += self._state.file_warnings
        if result.verdict == "failed":
            result.diagnosis = next((sample.diagnosis for sample in sample_to_show(result)), None)
        if result.verdict in ("failed", "broken"):
            result.rerun = rerun_command(item, self._state)
        result = secrets.redact_result(result)
        self._state.results.add(result)
        details = "".join(map(conversation_text, sample_to_show(result))) if run.is_explained else None
        write_test(allure_reporter(item), result, out, is_probe=probe is not None, details=details)


def unredacted_result(item: pytest.Item) -> Result | None:
    """Returns a test's result as it was before its secrets were taken out."""
    return item.stash[_TEST_RUN].result if _TEST_RUN in item.stash else None


def attempts_of(item: pytest.Item) -> list[Attempt]:
    """Returns all attempts at the test's probe, or else the one of its running conversation."""
    chat = item.stash.get(CHAT, None)
    return item.stash.get(PROBE_ATTEMPTS, None) or [chat.dialogue.attempt if chat else Attempt()]


def _as_played(item: pytest.Item, attempt: Attempt, *, is_first_sample: bool) -> Played:
    """Describes a run of a test written by hand to the retry policy."""
    run, chat = item.stash[_TEST_RUN], item.stash.get(CHAT, None)
    must_stop = chat and (chat.observer.may_have_left_a_record or chat.runner.is_over)
    # A faulty fixture does not show a dead site, nor does a widget that opens only with the real backend.
    tells_of_the_site = bool(attempt.turns) or (is_first_sample and not run.was_set_up)
    return Played(
        attempt,
        was_turned_away=bool(chat and chat.paced.was_turned_away),
        may_repeat=run.is_no_replys_fault and not must_stop,
        tells_of_the_site=tells_of_the_site and not is_scripted(item),
    )


def _new_result(item: pytest.Item) -> Result:
    probe, channel = probe_of(item), item.config.stash[STATE].suite.channel
    markers, chat = list(item.iter_markers()), item.config.stash[STATE].suite.settings.chat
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
        category=_category_of(probe) if probe else "",
        tickets=[ticket_of(name, chat) for name in probe.ticket] if probe else [],
        known_failure=known_failure_of(item),
        question=probe.conversation()[0].prompt if probe else "",
        wording=probe.wording if probe else None,
        probe_hash=probe.fingerprint() if probe else "",
        attack=bool(probe and probe.is_attack),
        started_at=now(),
        duration_s=0,
    )


def _category_of(probe: Probe) -> str:
    return probe.category or _CATEGORIES["forced_failures" if probe.is_attack else probe.group]


def _note_outcome(item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport) -> None:
    run, attempt = item.stash[_TEST_RUN], attempts_of(item)[-1]
    result, error = run.result, call.excinfo and call.excinfo.value
    if report.skipped and result.verdict == "passed":
        expected = getattr(report, "wasxfail", None)
        why = getattr(error, "msg", error) if expected is None else SkipReason.of("expected_to_fail", expected)
        result.verdict, result.reason, result.skip_code = "skipped", str(why or ""), getattr(why, "code", None)
    if not report.failed:
        return
    if not error and call.when == "call":  # only a strict xfail that passed fails with no exception
        run.is_xpass = report.is_xpass = True  # type: ignore[attr-defined]
    is_wrong = _is_assertion(error) if error else call.when == "call"
    run.is_no_replys_fault &= _is_no_replys_fault(error, attempt)
    is_explained = isinstance(error, WrongReplyError | BrokenError)
    reason = str(error or report.longrepr) if is_wrong or is_explained or not error else describe_crash(error)
    if result.verdict in ("passed", "skipped"):
        result.verdict, result.reason = "failed" if is_wrong else "broken", reason
        run.is_explained = is_explained
    if report.when != "call" and result.verdict == "failed":
        result.fixture_error = result.fixture_error or f"its {report.when} failed: {reason}"
    if not is_wrong:
        report.is_broken, report.needs_traceback = True, not is_explained  # type: ignore[attr-defined]
    if is_explained:
        report.longrepr = _explanation(item, report, reason)  # type: ignore[assignment]
    else:
        make_printable(report.longrepr)
        if attempt.turns:
            report.sections.append(("Conversation", conversation_text(attempt)))


def _is_no_replys_fault(error: BaseException | None, attempt: Attempt) -> bool:
    """An IndexError, or a click that finds nothing, may be what a wrong reply led to."""
    if isinstance(error, PlaywrightError):
        return not attempt.turns or is_gone(error)
    return isinstance(error, BrokenError)


def _is_assertion(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):  # Playwright's soft assertions
        return any(map(_is_assertion, error.exceptions))
    return isinstance(error, AssertionError | pytest.fail.Exception)


def _explanation(item: pytest.Item, report: pytest.TestReport, reason: str) -> Explanation:
    crash, attempts = getattr(report.longrepr, "reprcrash", None), attempts_of(item)
    attempt, tally = attempts[-1], []
    if PROBE_ATTEMPTS in item.stash:
        voted = vote(attempts, probe_of(item))
        attempt, tally = voted.telling, voted.reason.splitlines()[-1:] if voted.pass_rate else []
    shows_why = attempt.turns and attempt.verdict != "passed" and not hasattr(report, "is_broken")
    lines = [attempt.error or "", *tally] if shows_why else [reason]
    lines += [f"{file.kind}: {shown(Path(file.path))}" for file in attempt.attachments]
    if crash:
        crash.message = for_terminal(reason)
        if not probe_of(item) and report.when == "call":
            path, line = Path(crash.path), crash.lineno
            # What is found after a test's body has returned has no frame of the test, and pytest names its own.
            if path.parent.name in ("pluggy", "_pytest"):
                path, line = item.path, (item.location[1] or 0) + 1
            lines.append(f"{shown(path)}:{line}")
    return Explanation(attempt, lines, crash)


@contextmanager
def _allure_test_of(item: Any) -> Iterator[None]:
    """Opens the Allure record of a test that pytest never started, as allure-pytest would have."""
    from allure_pytest import utils  # not before pytest has loaded its plugins, or it warns

    reporter, name, given = allure_reporter(item), utils.allure_full_name(item), item.callspec.params
    parameters = [Parameter(key, represent(value)) for key, value in given.items()]
    test = TestResult(
        name=item.name,
        uuid=str(uuid.uuid4()),
        start=now_in_ms(),
        stop=now_in_ms(),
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
