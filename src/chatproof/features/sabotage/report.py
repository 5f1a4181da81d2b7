"""What `chatproof sabotage` found, for the terminal and for Allure."""

from collections.abc import Iterator
from typing import Any

import pytest

from chatproof.features.sabotage.verdicts import survivor_name
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.model.sabotage import BREAKS, Score, Trial
from chatproof.plugin.state import State
from chatproof.plugin.summary import report_hint, write_section, write_skipped
from chatproof.reports.allure.files import AllureFiles
from chatproof.reports.allure.results import bare_result, milliseconds
from chatproof.reports.overview import causes, grouped, name_of, names_of, sample_to_show
from chatproof.reports.safe_text import for_html, for_terminal, one_line, visible
from chatproof.reports.terminal import labelled_text
from chatproof.reports.transcript import transcript_html
from chatproof.reports.wording import SIGNS, question_behind

_LONGEST_TEXT = 1500
_NAMES_SHOWN = 10
_STATUSES = {"caught": "passed", "survived": "failed", "undecided": "broken"}


def write_sabotage_summary(terminal: pytest.TerminalReporter, run: Run, state: State, closing_lines: list[str]) -> None:
    """Writes the end of the terminal's output."""
    width = terminal.config.get_terminal_writer().fullwidth
    if survivors := list(_survivors_text(run, width)):
        terminal.section("SURVIVORS: breaks that went unnoticed", red=True)
        terminal.line("\n\n".join(survivors))
        terminal.line("\nTo live with one, give its name to --accept, or list it in chat.acceptedSurvivors.")
    doubts = [f"{why}\n  in {names_of(results, _NAMES_SHOWN)}" for why, results in causes(run, "broken").items()]
    write_section(terminal, "BROKEN: no verdict could be had", doubts, yellow=True)
    write_skipped(terminal, run)
    left_out = (one for one in run.probes if one.verdict == "skipped" and not (one.skip_code or one.known_failure))
    reasons = grouped(left_out, lambda one: [one_line(one.reason, 300)]).items()
    write_section(terminal, "skipped", [f"{why}\n  in {names_of(results, _NAMES_SHOWN)}" for why, results in reasons])
    known = [f"{name_of(one)}: {one_line(one.reason, 300)}" for one in run.probes if one.known_failure]
    write_section(terminal, "skipped, as they are known to fail", known)
    terminal.line("")
    for line in closing_lines:
        terminal.line(for_terminal(line))
    if run.not_run:
        terminal.line(f"The run stopped before {len(run.not_run)} of its tests.", yellow=True)
    terminal.line(report_hint(state, state.folder.path.parent))
    score, is_red = score_of(run), bool(run.count("failed"))
    is_sound = bool(score.counted) and not (is_red or run.count("broken") or run.not_run)
    title = f"sabotage: {score}" if score.counted else "sabotage: no reply was put on trial"
    untried = sum(result.verdict == "broken" and not result.sabotage for result in run.probes)
    title += f"; {untried} {'test' if untried == 1 else 'tests'} not tried" if untried else ""
    terminal.write_sep("=", title, bold=True, green=is_sound, red=is_red, yellow=not (is_sound or is_red))


def write_trials(files: AllureFiles, run: Run) -> None:
    """Writes an Allure test for each result, with a step for each break. They replace the tests as they ran."""
    for result in run.probes:
        score = Score.of(result.sabotage)
        test = bare_result(result)
        test["labels"] += [{"name": "parentSuite", "value": "sabotage"}, {"name": "severity", "value": result.severity}]
        test["labels"] += [{"name": "tag", "value": tag} for tag in result.tags]
        test["stop"] += round(result.duration_s * 1000)
        test["steps"] = [_step(trial, milliseconds(result.started_at)) for trial in result.sabotage]
        test["descriptionHtml"] = _description(result, score)
        if score.counted:
            test["name"] += f": {score}"
        files.write_item("result", test)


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
            yield "\n".join(filter(None, [for_terminal(heading), labelled_text(_exchange(result, turn), width)]))
            for trial in (trial for trial in survivors if trial.turn == turn):
                title = f"  {SIGNS['failed']} {BREAKS[trial.name]} ({survivor_name(result.id, trial)})"
                rows = [("Broken", _clipped(trial.text)), ("Add", trial.remedy)]
                yield f"{for_terminal(title)}\n{labelled_text(rows, width)}"


def _step(trial: Trial, at: int) -> dict[str, Any]:
    turn = f"Turn {trial.turn}, " if trial.turn > 1 else ""
    details = {"Broken reply": "" if trial.fate == "not_counted" else _clipped(trial.text), "Add": trial.remedy}
    reason = f" ({one_line(trial.reason, 300)})" if trial.reason else ""
    return {
        "name": f"{turn}{BREAKS.get(trial.name, trial.name)}: {trial.fate.replace('_', ' ')}{reason}",
        "status": _STATUSES.get(trial.fate, "skipped"),
        "start": at,
        "stop": at,
        "parameters": [{"name": name, "value": visible(value)} for name, value in details.items() if value],
    }


def _description(result: Result, score: Score) -> str:
    if not result.sabotage:
        return "".join(transcript_html(attempt, []) for attempt in sample_to_show(result) if attempt.turns)
    parts = [f"<p><b>{score}</b></p>"]
    for turn in dict.fromkeys(trial.turn for trial in result.sabotage):
        parts.append(_rows(_exchange(result, turn)))
        for trial in result.sabotage:
            if trial.turn == turn and trial.fate in ("survived", "accepted"):
                title = f"{trial.fate.capitalize()}: {BREAKS[trial.name]}"
                parts.append(f"<p><b>{title}</b> <code>{for_html(survivor_name(result.id, trial))}</code></p>")
                parts.append(_rows([("Broken", _clipped(trial.text)), ("Add", trial.remedy)]))
    return "".join(parts)


def _rows(rows: list[tuple[str, str]]) -> str:
    lines = "<br>".join(f"<i>{label}:</i> {for_html(text)}" for label, text in rows)
    return f'<p style="white-space: pre-wrap; overflow-wrap: anywhere">{lines}</p>' if rows else ""


def _exchange(result: Result, turn: int) -> list[tuple[str, str]]:
    """Returns the question and the right reply, each with its label."""
    for group in (group for sample in result.samples[:1] for group in sample.by_probe_turn[turn - 1 : turn]):
        return [("Question", question_behind(group[-1], group)), ("Reply", _clipped(group[-1].reply.text))]
    return []


def _clipped(text: str) -> str:
    """Cuts a long text in the middle, as a break is often at the end."""
    half = _LONGEST_TEXT // 2
    return f"{text[:half]} [...] {text[-half:]}" if len(text) > _LONGEST_TEXT else text or "(no text)"
