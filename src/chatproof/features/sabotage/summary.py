"""The end of the terminal's output after `chatproof sabotage`."""

import pytest

from chatproof.features.sabotage.report import doubts_text, score_of, survivors_text
from chatproof.loading.files import shown
from chatproof.model.result import Run
from chatproof.plugin.rerun import quoted
from chatproof.plugin.state import State
from chatproof.plugin.summary import write_skipped
from chatproof.reports.safe_text import for_terminal


def write_sabotage_summary(terminal: pytest.TerminalReporter, run: Run, state: State) -> None:
    width = terminal.config.get_terminal_writer().fullwidth
    if survivors := list(survivors_text(run, width)):
        terminal.section("SURVIVORS: breaks that went unnoticed", red=True)
        terminal.line("\n\n".join(survivors))
        terminal.line("\nTo live with one, give its name to --accept, or list it in chat.acceptedSurvivors.")
    if doubts := list(doubts_text(run)):
        terminal.section("BROKEN: no verdict could be had", yellow=True)
        terminal.line("\n".join(doubts))
    write_skipped(terminal, run)
    terminal.line("")
    for line in state.closing_lines:
        terminal.line(for_terminal(line))
    if run.not_run:
        terminal.line(f"The run stopped before {len(run.not_run)} of its tests.", yellow=True)
    out = f" --out {quoted(shown(state.folder.path.parent))}" if state.invocation.out else ""
    terminal.line(f"Results are in {shown(state.folder.path)}; `chatproof report{out}` makes the Allure report.")
    score, is_red = score_of(run), bool(run.count("failed"))
    is_sound = bool(score.counted) and not (is_red or run.count("broken") or run.not_run)
    title = f"sabotage: {score}" if score.counted else "sabotage: no reply was put on trial"
    untried = sum(result.verdict == "broken" and not result.sabotage for result in run.probes)
    title += f"; {untried} {'test' if untried == 1 else 'tests'} not tried" if untried else ""
    terminal.write_sep("=", title, bold=True, green=is_sound, red=is_red, yellow=not (is_sound or is_red))
