"""Put a run together from the results of its tests, and hand it to the reports."""

import platform
from collections.abc import Generator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pytest

from chatproof.model.result import Result, now
from chatproof.model.run import Gate, Run, Snapshot
from chatproof.plugin.output import Output
from chatproof.plugin.private_pytest import count_in_summary
from chatproof.plugin.recorder import Recorder
from chatproof.plugin.rerun_command import rerun_command
from chatproof.plugin.selection import selection_of, site_of
from chatproof.plugin.state import Findings, State
from chatproof.plugin.summary import write_summary
from chatproof.plugin.terminal_verdict import repeat_verdict, write_verdict
from chatproof.redaction.tokens import without_secrets
from chatproof.reports.gate import Bearing, bearing, standing
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.verdict import ReleaseVerdict
from chatproof.tracing.late_calls import add_late_calls


class RunResults:
    """The plugin that begins the run once tests are selected, and saves and sums it up at the end."""

    def __init__(self, state: State, output: Output, recorder: Recorder) -> None:
        self._state = state
        self._output = output
        self._recorder = recorder
        self._run = Run(kind=state.invocation.kind, channel=state.suite.channel, gate=Gate(fail_on=state.fail_on))
        self._selected: list[str] = []
        self._has_begun = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        state = self._state
        self._selected = [item.nodeid for item in session.items if state.owns(item)]
        if state.invocation.is_worker:  # the controller collects nothing
            selection = {"tests": self._selected, "hash": state.shard and state.shard.selection}
            state.shared.once("selection", lambda: selection)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        has_collection_errors = session.testsfailed and not session.config.option.continue_on_collection_errors
        if not (has_collection_errors or self._state.invocation.shared):
            self._begin(session.config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        if not self._has_begun:
            selection: dict[str, Any] = self._state.shared.once("selection", dict)
            self._selected = selection["tests"]
            if self._state.shard:
                self._state.shard.selection = selection["hash"]
            self._begin(node.config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: Any) -> None:
        report.is_broken, report.needs_traceback = True, False
        reason = "the pytest-xdist worker that ran this test crashed"
        result = Result(id=crashitem, test=crashitem, verdict="broken", reason=reason, started_at=now(), duration_s=0)
        result.channel = self._run.channel
        self._state.results.add(result)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._state.invocation.was_interrupted = excinfo.type is KeyboardInterrupt

    # The innermost wrapper: after fixtures are torn down and workers have gone, and before the terminal's summary.
    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        state = self._state
        try:
            return (yield)
        finally:
            if state.invocation.was_interrupted:
                self._recorder.record_unclaimed(session)
            if state.results.prohibitions:
                # A worker may end long before the run does, so the controller checks them for it.
                handed = state.results.prohibitions if state.invocation.is_worker else []
                reruns = {item.nodeid: rerun_command(item, state) for item in filter(state.owns, session.items)}
                state.results.take(Findings(prohibitions=handed, reruns=reruns))
            if self._has_begun:
                self._save(session)

    @pytest.hookimpl(specname="pytest_terminal_summary", wrapper=True, tryfirst=True)  # before pytest's own failures
    def pytest_open_and_close_with_the_verdict(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, None, None]:
        if not (self._has_begun and self._run.kind == "run" and self._has_something_to_tell):
            return (yield)
        verdict = ReleaseVerdict.of(self._run)
        write_verdict(terminalreporter, verdict)
        yield
        if standing(self._run) != "passed":  # the details have pushed it off the screen
            repeat_verdict(terminalreporter, verdict)
        return None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter, exitstatus: int) -> None:
        if self._has_begun:
            hook = terminalreporter.config.hook
            is_replaced = hook.pytest_chatproof_summary(terminal=terminalreporter, run=self._run)
            if not is_replaced and self._has_something_to_tell:
                write_summary(terminalreporter, self._run, self._state)
        elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            terminalreporter.line("No probe or test was selected; `chatproof probes` lists the ids and tags.", red=True)

    @property
    def _has_something_to_tell(self) -> bool:
        """On a full disk, which leaves no results, only failures are told."""
        return self._state.folder.results.exists() or self._state.invocation.failed

    @property
    def _is_part_of_a_run(self) -> bool:
        """A shard may have nothing to do, where others have."""
        return bool(self._state.shard and self._state.shard.total > 1 and self._state.shard.selection)

    def _begin(self, config: pytest.Config) -> None:
        if (self._selected or self._is_part_of_a_run) and not (config.option.collectonly or config.option.setuponly):
            self._output.begin()
            self._has_begun = True

    def _save(self, session: pytest.Session) -> None:
        run, state = self._run, self._state
        state.results.take_over()
        results = state.results.by_test
        run.probes = [results[test] for test in self._selected if test in results]
        run.not_run = [test for test in self._selected if test not in results]
        amended = _check_late_calls(session, state, run.probes) if run.kind == "run" else []
        run.duration_s = round((now() - run.started_at).total_seconds(), 3)
        run.environment, run.shard = _environment(state), state.shard
        run.sites = {suite.project or "": site_of(suite) for suite in state.suites}
        run.selection = selection_of(session.config, state)
        run.snapshot = _snapshot(state, session.config.option.label)
        run.environment |= {f"Bot: {name}": value for name, value in run.snapshot.labels.items()}
        is_red = standing(run) in ("failed", "broken")
        if is_red and session.exitstatus == pytest.ExitCode.OK:  # by what pytest's reports did not show
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        self._output.save(run, session.config, amended)
        state.invocation.failed, state.invocation.broken = standing(run) == "failed", standing(run) == "broken"
        is_idle = run.count("skipped") == session.testscollected
        if is_idle and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.OK if self._is_part_of_a_run else pytest.ExitCode.NO_TESTS_COLLECTED


def _snapshot(state: State, given: list[dict[str, str]]) -> Snapshot:
    chat = state.suite.settings.chat
    tables: list[Mapping[str, object]] = [{"model": chat.bot_model} if chat.bot_model else {}, chat.labels, *given]
    graders = {"embedding": chat.models.embedding, "nli": chat.models.nli}
    graders |= {"judge": chat.judge.model} if chat.judge else {}
    labels = {name: str(value) for table in tables for name, value in table.items()}
    return state.suite.secrets.redact_model(Snapshot(labels=labels, graders=graders))


def _environment(state: State) -> dict[str, str]:
    projects = [suite.project for suite in state.suites if suite.project]
    channel, browsers = state.suite.channel, ", ".join(sorted(state.results.browsers)) or "not started"
    facts = {
        "URL": ", ".join(dict.fromkeys(without_secrets(suite.address) for suite in state.suites)),
        **({"Projects": ", ".join(projects)} if projects else {}),
        **({"Browser": browsers} if channel == "browser" else {"Channel": channel}),
        "Workers": str(state.suite.settings.workers),
        "chatproof": version("chatproof"),
        "Playwright": version("playwright"),
        "Python": platform.python_version(),
        "System": f"{platform.system()} {platform.machine()}",
    }
    return {name: state.suite.secrets.redact(text) for name, text in facts.items()}


def _check_late_calls(session: pytest.Session, state: State, results: Sequence[Result]) -> list[Result]:
    """Turns a test red after pytest has reported it, if a forbidden call came in since. Returns those results."""
    if not (state.spans and state.results.prohibitions):
        return []
    changed = add_late_calls(results, state.results.prohibitions, state.spans, state.suite.secrets)
    for result in changed:
        result.rerun = result.rerun or state.suite.secrets.redact(state.results.reruns.get(result.test, ""))
        _correct_the_terminal(session.config, result, bearing(result, state.fail_on))
    return changed


def _correct_the_terminal(config: pytest.Config, result: Result, now_is: Bearing) -> None:
    """Files the test under its new verdict, as the terminal's summary is made from what it has filed."""
    if not (terminal := config.pluginmanager.get_plugin("terminalreporter")):
        return
    new = now_is if now_is in ("known", "tolerated") else result.verdict
    for verdict in ("passed", "known", "tolerated", "broken", "failed"):
        filed = terminal.stats.get(verdict, [])
        if report := next((one for one in filed if one.nodeid == result.test), None):
            if verdict == new:
                report.sections.append(("At the end of the run", for_terminal(result.reason)))
                return
            filed.remove(report)
            if not filed:
                del terminal.stats[verdict]
            report.outcome, report.longrepr = "failed", for_terminal(result.reason)
            report.is_broken, report.needs_traceback = result.verdict == "broken", False
            count_in_summary(terminal, new, report)
            return
