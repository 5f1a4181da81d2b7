"""Turn a test red after pytest has reported it, if a forbidden call came in before the run ended."""

import json
from collections.abc import Sequence
from pathlib import Path

import pytest
from pydantic import BaseModel

from chatproof.model.result import Result
from chatproof.plugin.rerun import rerun_command
from chatproof.plugin.state import State
from chatproof.reports.safe_text import for_terminal
from chatproof.system.replacing import replacing
from chatproof.tracing.late_calls import Prohibition, add_late_calls


class _Share(BaseModel):
    """What one process knows. The controller of pytest-xdist has no tests from which to make a rerun command."""

    prohibitions: list[Prohibition]
    reruns: dict[str, str]


def hand_over_prohibitions(session: pytest.Session, state: State, path: Path) -> None:
    """A worker may end long before the run does, so the controller checks for it."""
    with replacing(path.with_suffix(".prohibitions")) as draft:
        draft.write_text(json.dumps(_share_of(session, state).model_dump(mode="json")), encoding="utf-8")


def check_late_calls(session: pytest.Session, state: State, results: Sequence[Result]) -> list[Result]:
    """Amends the results, the terminal's counts and the exit status. Returns the results that changed."""
    handed = state.invocation.shared.glob("*.prohibitions") if state.invocation.shared else []
    shares = [_share_of(session, state), *(_Share.model_validate(json.loads(path.read_bytes())) for path in handed)]
    prohibitions = [one for share in shares for one in share.prohibitions]
    if not (state.spans and prohibitions):
        return []
    reruns = {test: command for share in shares for test, command in share.reruns.items()}
    changed = add_late_calls(results, prohibitions, state.spans, state.suite.secrets)
    for result in changed:
        result.rerun = result.rerun or state.suite.secrets.redact(reruns.get(result.test, ""))
        _correct_the_terminal(session.config, result)
    if changed and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    return changed


def _share_of(session: pytest.Session, state: State) -> _Share:
    items = filter(state.owns, session.items) if state.prohibitions else []
    return _Share(prohibitions=state.prohibitions, reruns={item.nodeid: rerun_command(item, state) for item in items})


def _correct_the_terminal(config: pytest.Config, result: Result) -> None:
    """Its summary is made from the reports that it has filed under each verdict."""
    if not (terminal := config.pluginmanager.get_plugin("terminalreporter")):
        return
    for verdict in ("passed", "broken", "failed"):
        filed = terminal.stats.get(verdict, [])
        if report := next((one for one in filed if one.nodeid == result.test), None):
            if verdict == result.verdict:
                report.sections.append(("At the end of the run", for_terminal(result.reason)))
                return
            filed.remove(report)
            if not filed:
                del terminal.stats[verdict]
            report.outcome, report.longrepr = "failed", for_terminal(result.reason)
            report.is_broken, report.needs_traceback = result.verdict == "broken", False
            terminal._add_stats(result.verdict, [report])
            return
