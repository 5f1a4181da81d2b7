"""The details that follow the verdict in the terminal. A cause that several tests share is told once."""

from collections.abc import Iterable
from pathlib import Path

import pytest

from chatproof.loading.files import shown
from chatproof.model.result import OPENINGS, Result, SkipCode
from chatproof.model.run import Run
from chatproof.plugin.rerun_command import quoted
from chatproof.plugin.state import State
from chatproof.reports.gate import tests_that
from chatproof.reports.overview import by_probe, causes, grouped, is_a_part, likely_causes, name_of, names_of
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.wording import SIGNS, counted

_NAMES_SHOWN = 3
_COMMANDS_SHOWN = 5


def write_summary(terminal: pytest.TerminalReporter, run: Run, state: State) -> None:
    diagnoses = [f"{_names(results)}: {diagnosis}" for diagnosis, results in likely_causes(run).items()]
    write_section(terminal, "likely causes", diagnoses)
    _write_tracebacks(terminal)
    _write_pass_rates(terminal, run)
    _write_close_calls(terminal, run)
    _write_warnings(terminal, run, state)
    write_skipped(terminal, run)
    _write_reruns(terminal, run)
    _write_failed_goals(terminal, run, state)
    if state.probes_are_bundled:
        terminal.line("There are no probes here, so only the bundled ones were played.", yellow=True)
    place = shown(state.folder.path)
    if run.shard and is_a_part(run):
        part = f"shard {run.shard.number}/{run.shard.total}"
        terminal.line(f"The results of {part} are in {place}; `chatproof report DIR...` merges the shards.")
    else:
        terminal.line(report_hint(state, state.folder.path))


def report_hint(state: State, out: Path) -> str:
    option = f" --out {quoted(shown(out))}" if state.invocation.out else ""
    return f"Results are in {shown(state.folder.path)}; `chatproof report{option}` makes the Allure report."


def write_section(terminal: pytest.TerminalReporter, title: str, lines: Iterable[str], **colours: bool) -> None:
    """Writes the lines under their title, if there are any."""
    for number, line in enumerate(lines):
        if not number:
            terminal.section(title, "=", **colours)
        terminal.line(for_terminal(line))


def write_skipped(terminal: pytest.TerminalReporter, run: Run) -> None:
    """Lists the tests that chatproof itself skipped, of which a green run says nothing."""
    titles: dict[SkipCode, str] = {
        "needs_widget": f"over {run.channel}, as they need the widget",
        "not_on_this_site": "on this site",
    }
    for code, title in titles.items():
        skipped = grouped((one for one in run.probes if one.skip_code == code), lambda result: [result.reason])
        lines = [f"{_names(results)}: {reason.removeprefix(OPENINGS[code])}" for reason, results in skipped.items()]
        write_section(terminal, f"skipped {title}", lines)


def _write_tracebacks(terminal: pytest.TerminalReporter) -> None:
    """Shows where broken tests crashed. The verdict has given their reasons."""
    crashes = [report for report in terminal.stats.get("broken", []) if report.needs_traceback]
    if crashes and terminal.config.option.tbstyle != "no":
        terminal.section("BROKEN", yellow=True)
        for report in {str(getattr(report.longrepr, "reprcrash", report)): report for report in crashes}.values():
            terminal.write_sep("_", report.head_line)
            report.toterminal(terminal.config.get_terminal_writer())


def _write_close_calls(terminal: pytest.TerminalReporter, run: Run) -> None:
    """Lists the close calls of tests that passed. A failure shows its own."""
    lines = [
        f"{name_of(result)}: {check.name}: {check.reason}"
        for result in run.probes
        for turn in result.turns
        for check in turn.checks
        if check.close and result.verdict == "passed"
    ]
    write_section(terminal, "passed, but as a close call", dict.fromkeys(lines), yellow=True)


def _write_pass_rates(terminal: pytest.TerminalReporter, run: Run) -> None:
    """Lists the pass rates. The tests that passed every time share a line."""
    repeated = [result for result in run.probes if result.pass_rate and result.verdict != "skipped"]
    if repeated:
        terminal.section("pass rates")
    steady = [result for result in repeated if set(result.sample_verdicts) == {"passed"}]
    for rate, results in grouped(steady, lambda result: [str(result.pass_rate)]).items():
        terminal.line(f"{SIGNS['passed']} {_names(results)}: {rate}")
    for result in repeated:
        if set(result.sample_verdicts) != {"passed"}:
            note = ", but its test went wrong outside them" * result.is_red_outside_its_samples
            line = f"{SIGNS[result.verdict]} {name_of(result)}: {result.pass_rate}{note}"
            terminal.line(for_terminal(line), red=result.verdict == "failed", yellow=result.verdict != "failed")


def _write_warnings(terminal: pytest.TerminalReporter, run: Run, state: State) -> None:
    warned = grouped(run.probes, lambda result: result.warnings)
    if warned:
        terminal.section("chatproof warnings", yellow=True)
    for warning, results in warned.items():
        terminal.line(for_terminal(f"Warning: {warning}"), yellow=True)
        if warning not in state.file_warnings:
            terminal.line(f"  in {_names(results, limit=20)}")


def _write_reruns(terminal: pytest.TerminalReporter, run: Run) -> None:
    """Lists a command for every probe that failed, but for one test for each cause that broke several."""
    failed = [first for first, *_ in by_probe(tests_that(run, "blocks"))]
    results = [*failed, *(results[0] for results in causes(run, "broken").values())]
    commands = [result.rerun for result in results if result.rerun][:_COMMANDS_SHOWN]
    write_section(terminal, "to run one again", commands)
    if commands and (more := sum(bool(result.rerun) for result in tests_that(run, "blocks", "broken")) - len(commands)):
        terminal.line(f"For {counted(more, 'more test')}, the command is in results.json and the Allure report.")


def _write_failed_goals(terminal: pytest.TerminalReporter, run: Run, state: State) -> None:
    """Tells how to keep a failed visit, as a language model will not write the same messages again."""
    failed = [one for one in run.probes if one.verdict == "failed" and any(turn.goal for turn in one.turns)]
    if failed:
        folder = f" {quoted(shown(state.folder.path))}" * bool(state.invocation.out or run.shard)
        advice = f"If its messages were fair, `chatproof save{folder}` keeps them as fixed turns that need no model."
        terminal.line(for_terminal(f"A language model played the visitor in {_names(failed)}. {advice}"))


def _names(results: list[Result], limit: int = _NAMES_SHOWN) -> str:
    return for_terminal(names_of(results, limit))
