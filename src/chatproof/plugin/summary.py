"""The end of the terminal's output. A cause that several tests share is told once."""

from collections import defaultdict

import pytest

from chatproof.loading.json_file import shown
from chatproof.model.result import Result, Run
from chatproof.plugin.state import State
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text

_NAMES_SHOWN = 3


def write_summary(terminal: pytest.TerminalReporter, run: Run, state: State) -> None:
    _write_broken(terminal, run)
    _write_close_calls(terminal, run)
    _write_warnings(terminal, run)
    if state.plays_bundled_probes:
        terminal.line("There are no probes here, so only the bundled forced failures were played.", yellow=True)
    if run.not_run:
        terminal.line(f"The run stopped before {len(run.not_run)} of its tests.", yellow=True)
    elif run.count("skipped") == len(run.probes):
        terminal.line("Every test was skipped, so the bot was not tested.", red=True)
    out = f" --out {shown(state.folder.path)}" if state.invocation.out else ""
    terminal.line(f"Results are in {shown(state.folder.path)}; `chatproof report{out}` makes the Allure report.")


def _write_broken(terminal: pytest.TerminalReporter, run: Run) -> None:
    causes: dict[str, list[Result]] = defaultdict(list)
    for result in run.probes:
        if result.verdict == "broken":
            causes[result.reason].append(result)
    crashes = [report for report in terminal.stats.get("broken", []) if report.needs_traceback]
    if causes or crashes:
        terminal.section("BROKEN: no verdict could be had", yellow=True)
    for reason, results in causes.items():
        terminal.line(for_terminal(reason), yellow=True, bold=True)
        terminal.line(f"  in {_names(results)}")
        if len(results) == 1 and any(turn.reply.text for attempt in results[0].attempts for turn in attempt.turns):
            terminal.line(conversation_text(results[0].attempts[-1], colour=terminal.hasmarkup))
    if terminal.config.option.tbstyle != "no":
        for report in {str(getattr(report.longrepr, "reprcrash", report)): report for report in crashes}.values():
            terminal.write_sep("_", report.head_line)
            report.toterminal(terminal.config.get_terminal_writer())


def _write_close_calls(terminal: pytest.TerminalReporter, run: Run) -> None:
    """A failure shows its own; a pass would hide them."""
    lines = [
        f"{result.id}: {check.name}: {check.reason}"
        for result in run.probes
        for attempt in result.attempts
        for turn in attempt.turns
        for check in turn.checks
        if check.close and result.verdict == "passed"
    ]
    if lines:
        terminal.section("passed, but as a close call", yellow=True)
    for line in lines:
        terminal.line(for_terminal(line))


def _write_warnings(terminal: pytest.TerminalReporter, run: Run) -> None:
    warned: dict[str, list[Result]] = defaultdict(list)
    for result in run.probes:
        for warning in result.warnings:
            warned[warning].append(result)
    if warned:
        terminal.section("chatproof warnings", yellow=True)
    for warning, results in warned.items():
        terminal.line(for_terminal(f"Warning: {warning}"), yellow=True)
        terminal.line(f"  in {_names(results, limit=20)}")


def _names(results: list[Result], limit: int = _NAMES_SHOWN) -> str:
    more = f" and {len(results) - limit} more" if len(results) > limit else ""
    return for_terminal(", ".join(result.id for result in results[:limit]) + more)
