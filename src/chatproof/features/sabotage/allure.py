"""The Allure results of `chatproof sabotage`: a test for each probe, and a step for each break."""

from typing import Any

from chatproof.features.sabotage.report import exchange, shown_text
from chatproof.features.sabotage.verdicts import survivor_name
from chatproof.model.result import Result, Run
from chatproof.model.sabotage import BREAKS, Score, Trial
from chatproof.reports.allure.files import AllureFiles
from chatproof.reports.allure.results import bare_result, milliseconds
from chatproof.reports.overview import sample_to_show
from chatproof.reports.safe_text import for_html, one_line, visible
from chatproof.reports.transcript import transcript_html

_STATUSES = {"caught": "passed", "survived": "failed", "undecided": "broken"}


def write_trials(files: AllureFiles, run: Run) -> None:
    """Writes a result for each test. They replace the results that the tests had as they are."""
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


def _step(trial: Trial, at: int) -> dict[str, Any]:
    turn = f"Turn {trial.turn}, " if trial.turn > 1 else ""
    details = {"Broken reply": "" if trial.fate == "not_counted" else shown_text(trial), "Add": trial.remedy}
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
        parts.append(_rows(exchange(result, turn)))
        for trial in result.sabotage:
            if trial.turn == turn and trial.fate in ("survived", "accepted"):
                title = f"{trial.fate.capitalize()}: {BREAKS[trial.name]}"
                parts.append(f"<p><b>{title}</b> <code>{for_html(survivor_name(result.id, trial))}</code></p>")
                parts.append(_rows([("Broken", shown_text(trial)), ("Add", trial.remedy)]))
    return "".join(parts)


def _rows(rows: list[tuple[str, str]]) -> str:
    lines = "<br>".join(f"<i>{label}:</i> {for_html(text)}" for label, text in rows)
    return f'<p style="white-space: pre-wrap; overflow-wrap: anywhere">{lines}</p>' if rows else ""
