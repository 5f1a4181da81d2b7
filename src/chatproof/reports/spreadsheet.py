"""results.csv. A row is a test, never a turn or a sample, so that counting verdicts gives the run's own figures."""

import csv
import io
from collections.abc import Iterator

from chatproof.model.result import Attempt, Result
from chatproof.model.run import Run
from chatproof.reports.gate import doubt_of, excuse_of
from chatproof.reports.overview import NOT_RUN, sample_to_show
from chatproof.reports.safe_text import for_spreadsheet
from chatproof.reports.wording import deed_of, form_of, label_of, no_text, question_behind, visitor_of

_COLUMNS = [
    *("id", "question", "reply", "verdict", "reason", "likely_cause", "warnings", "turn", "outcome", "samples"),
    *("retries", "project", "channel", "severity", "tags", "conversation", "test"),
    *("category", "tickets", "excused"),
]
# Excel's, in UTF-16 code units.
_LONGEST_CELL = 32_767
_CUT = "... (cut; results.json has all of it)"


def results_csv(run: Run) -> bytes:
    """Returns the file's content, with the byte-order mark by which Excel knows UTF-8."""
    output = io.StringIO()
    writer = csv.DictWriter(output, _COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({column: _cell(text) for column, text in row.items()} for row in _rows(run))
    return output.getvalue().encode("utf-8-sig")


def _rows(run: Run) -> Iterator[dict[str, str]]:
    if reason := doubt_of(run):
        yield {"id": "incomplete run", "verdict": "broken", "reason": reason}
    for result in run.probes:
        yield _test_cells(result) | _conversation_cells(result) | {"excused": excuse_of(result, run.gate.fail_on)}
    for test in run.not_run:
        yield {"id": test, "verdict": "skipped", "reason": NOT_RUN, "channel": run.channel, "test": test}


def _test_cells(result: Result) -> dict[str, str]:
    return {
        "id": result.id,
        "verdict": result.verdict,
        "reason": result.reason,
        "likely_cause": str(result.diagnosis or ""),
        "warnings": "\n".join(result.warnings),
        "samples": str(result.pass_rate or ""),
        "retries": str(len(result.attempts) - len(result.samples) or ""),
        "project": result.project or "",
        "channel": result.channel,
        "severity": result.severity,
        "tags": ", ".join(result.tags),
        "test": result.test,
        "category": result.category,
        "tickets": ", ".join(ticket.url or ticket.name for ticket in result.tickets),
    }


def _conversation_cells(result: Result) -> dict[str, str]:
    """Returns the cells of the turn that shows best why the test has its verdict."""
    sample = next(iter(sample_to_show(result)), Attempt())
    if not (turns := sample.turns):
        return {"question": result.question}
    red = (number for number, turn in enumerate(turns, 1) if turn.verdict == result.verdict != "passed")
    # After input was held back, chatproof sends a greeting that is not checked.
    has_extra = len(turns) > 1 and turns[-2].reply.outcome == "not_sent" and turns[-2].checks and not turns[-1].checks
    number = next(red, len(turns) - 1 if has_extra else len(turns))
    turn = turns[number - 1]
    question = question_behind(turn, turns) if turn.continues else turn.reply.question
    cells = {"question": question, "reply": turn.reply.text, "outcome": turn.reply.outcome}
    if len(turns) > 1:  # "1/2" would become a date
        cells["turn"] = f"{sum(not one.continues for one in turns[:number])} of {len(sample.by_probe_turn)}"
    if len(turns) > 1 or turn.goal or turn.reply.form:
        cells["conversation"] = "\n\n".join(_paragraphs(sample))
    return cells


def _paragraphs(sample: Attempt) -> Iterator[str]:
    has_a_visit = any(turn.continues for turn in sample.turns)  # else the turns can be counted
    for place, turn in zip(sample.places, sample.turns, strict=True):
        reply = turn.reply
        asked = {label_of(turn): reply.question if turn.action == "ask" else deed_of(turn)}
        rows = visitor_of(turn) | asked | {"Reply": reply.text or no_text(reply)}
        rows |= {"Form": form_of(reply)} if reply.form else {}
        yield "\n".join([*[place.capitalize()] * has_a_visit, *(f"{label}: {text}" for label, text in rows.items())])


def _cell(text: str) -> str:
    units = (cell := for_spreadsheet(text)).encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_CELL:
        return cell
    return units[: 2 * (_LONGEST_CELL - len(_CUT))].decode("utf-16-le", errors="ignore") + _CUT
