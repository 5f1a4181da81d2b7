"""Put a run together from the Results of its tests, and hand it to the reports."""

import json
import platform
from collections.abc import Generator, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

from chatproof.features.sabotage.report import score_of
from chatproof.features.sabotage.summary import write_sabotage_summary
from chatproof.model.address import without_secrets
from chatproof.model.result import Result, Run, Snapshot, now
from chatproof.plugin.late_calls import check_late_calls, hand_over_prohibitions
from chatproof.plugin.output import Output
from chatproof.plugin.recorder import Recorder
from chatproof.plugin.selection import selection_of, sites_of
from chatproof.plugin.state import State
from chatproof.plugin.summary import write_summary


class Tally:
    def __init__(self, state: State, output: Output, recorder: Recorder) -> None:
        self._state = state
        self._output = output
        self._recorder = recorder
        self._run = Run(kind="sabotage" if state.invocation.is_sabotage else "run", channel=state.suite.channel)
        self._selected: list[str] = []
        self._has_begun = False
        invocation = state.invocation
        if invocation.is_worker and invocation.shared:
            state.results.hand_over_in(invocation.shared)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        state = self._state
        self._selected = [item.nodeid for item in session.items if state.owns(item)]
        if state.invocation.is_worker:  # the controller collects nothing
            selection = {"tests": self._selected, "hash": state.shard and state.shard.selection}
            state.ledger.once("selection", lambda: selection)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        has_collection_errors = session.testsfailed and not session.config.option.continue_on_collection_errors
        if not (has_collection_errors or self._state.invocation.shared):
            self._begin(session.config)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        if not self._has_begun:
            selection: dict[str, Any] = self._state.ledger.once("selection", dict)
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
            if state.invocation.is_worker and state.invocation.shared:
                name = session.config.workerinput["workerid"]  # type: ignore[attr-defined]
                (state.invocation.shared / f"{name}.browsers").write_text(
                    json.dumps([*state.browsers]), encoding="utf-8"
                )
                hand_over_prohibitions(session, state, state.invocation.shared / name)
            elif self._has_begun:
                self._save(session)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter, exitstatus: int) -> None:
        if self._has_begun and self._run.kind == "sabotage":
            # In place of pytest's last lines, which count the tests as they are.
            terminalreporter.config.option.verbose, terminalreporter.reportchars = -2, ""
            write_sabotage_summary(terminalreporter, self._run, self._state)
        elif self._has_begun:
            if self._state.folder.results.exists() or self._state.invocation.failed:  # else the disk was full
                write_summary(terminalreporter, self._run, self._state)
        elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            terminalreporter.line("No probe or test was selected; `chatproof probes` lists the ids and tags.", red=True)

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
        if state.invocation.shared:
            _take_over(state, state.invocation.shared)
        results = state.results.by_test
        run.probes = [results[test] for test in self._selected if test in results]
        run.not_run = [test for test in self._selected if test not in results]
        amended = check_late_calls(session, state, run.probes) if run.kind == "run" else []
        run.duration_s = round((now() - run.started_at).total_seconds(), 3)
        run.environment, run.shard = _environment(state), state.shard
        run.sites, run.selection = sites_of(state), selection_of(session.config, state)
        run.snapshot = _snapshot(state, session.config.option.label)
        run.environment |= {f"Bot: {name}": value for name, value in run.snapshot.labels.items()}
        if run.kind == "sabotage":
            run.environment = {"Sabotage": str(score_of(run)), **run.environment}
        self._output.save(run, session.config, amended)
        state.invocation.failed, state.invocation.broken = run.count("failed"), run.count("broken")
        is_idle = run.count("skipped") == session.testscollected
        if is_idle and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.OK if self._is_part_of_a_run else pytest.ExitCode.NO_TESTS_COLLECTED


def _take_over(state: State, shared: Path) -> None:
    state.results.take_over_from(shared)
    for path in shared.glob("*.browsers"):
        state.browsers.update(json.loads(path.read_bytes() or b"[]"))


def _snapshot(state: State, given: list[dict[str, str]]) -> Snapshot:
    chat = state.suite.settings.chat
    tables: list[Mapping[str, object]] = [{"model": chat.bot_model} if chat.bot_model else {}, chat.labels, *given]
    graders = {"embedding": chat.models.embedding, "nli": chat.models.nli}
    return state.suite.secrets.redact_model(
        Snapshot(
            labels={name: str(value) for table in tables for name, value in table.items()},
            graders=graders | ({"judge": chat.judge.model} if chat.judge else {}),
        )
    )


def _environment(state: State) -> dict[str, str]:
    projects = [suite.project for suite in state.suites if suite.project]
    channel, browsers = state.suite.channel, _listed(sorted(state.browsers)) or "not started"
    facts = {
        "URL": _listed([without_secrets(suite.address) for suite in state.suites]),
        **({"Projects": _listed(projects)} if projects else {}),
        **({"Browser": browsers} if channel == "browser" else {"Channel": channel}),
        "Workers": str(state.suite.settings.workers),
        "chatproof": version("chatproof"),
        "Playwright": version("playwright"),
        "Python": platform.python_version(),
        "System": f"{platform.system()} {platform.machine()}",
    }
    return {name: state.suite.secrets.redact(text) for name, text in facts.items()}


def _listed(names: Sequence[str]) -> str:
    return ", ".join(dict.fromkeys(names))
