"""What `chatproof sabotage` found, as text for the terminal."""

from collections.abc import Iterator

import pytest

from chatproof.features.sabotage.verdicts import survivor_name
from chatproof.loading.files import shown
from chatproof.model.result import Result, Run
from chatproof.model.sabotage import BREAKS, Score, Trial
from chatproof.plugin.rerun_command import quoted
from chatproof.plugin.state import State
from chatproof.plugin.summary import write_skipped
from chatproof.reports.overview import causes, name_of, names_of
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.terminal import labelled_text
from chatproof.reports.wording import SIGNS, question_of

_LONGEST_TEXT = 1500
_NAMES_SHOWN = 10


def write_sabotage_summary(terminal: pytest.TerminalReporter, run: Run, state: State, closing_lines: list[str]) -> None:
    """Writes the end of the terminal's output."""
    width = terminal.config.get_terminal_writer().fullwidth
    if survivors := list(_survivors_text(run, width)):
        terminal.section("SURVIVORS: breaks that went unnoticed", red=True)
        terminal.line("\n\n".join(survivors))
        terminal.line("\nTo live with one, give its name to --accept, or list it in chat.acceptedSurvivors.")
    if doubts := list(_broken_text(run)):
        terminal.section("BROKEN: no verdict could be had", yellow=True)
        terminal.line("\n".join(doubts))
    write_skipped(terminal, run)
    terminal.line("")
    for line in closing_lines:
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


def score_of(run: Run) -> Score:
    return Score.of(trial for result in run.probes for trial in result.sabotage)


def score_line(result: Result) -> str:
    score = Score.of(result.sabotage)
    told = str(score) if score.counted else one_line(result.reason, 200)
    return for_terminal(f"{SIGNS.get(result.verdict, '-')} {name_of(result)}: {told}")


def _survivors_text(run: Run, width: int | None) -> Iterator[str]:
    """Yields a paragraph for each survivor, after one for the reply that was broken."""
    for result in run.probes:
        survivors = [trial for trial in result.sabotage if trial.fate == "survived"]
        for turn in dict.fromkeys(trial.turn for trial in survivors):
            heading = name_of(result) + (f", turn {turn}" if turn > 1 else "")
            yield "\n".join(filter(None, [for_terminal(heading), labelled_text(exchange(result, turn), width)]))
            for trial in (trial for trial in survivors if trial.turn == turn):
                title = f"  {SIGNS['failed']} {BREAKS[trial.name]} ({survivor_name(result.id, trial)})"
                rows = [("Broken", shown_text(trial)), ("Add", trial.remedy)]
                yield f"{for_terminal(title)}\n{labelled_text(rows, width)}"


def _broken_text(run: Run) -> Iterator[str]:
    """Yields the reasons why tests were not tried, or not to the end."""
    for reason, results in causes(run, "broken").items():
        yield for_terminal(f"{reason}\n  in {names_of(results, _NAMES_SHOWN)}")


def exchange(result: Result, turn: int) -> list[tuple[str, str]]:
    """Returns the question and the right reply, each with its label."""
    replies = [one.reply for sample in result.samples[:1] for one in sample.turns[turn - 1 : turn]]
    return [row for reply in replies for row in [("Question", question_of(reply)), ("Reply", _clipped(reply.text))]]


def shown_text(trial: Trial) -> str:
    return _clipped(trial.text) or "(no text)"


def _clipped(text: str) -> str:
    """Cuts a long text in the middle, as a break is often at the end."""
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]} [...] {text[-half:]}"
