"""results.csv. A row is a test, never a turn or a sample, so that counting verdicts gives the run's own figures."""

import csv
import io
from collections.abc import Iterator

from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.reports.gate import doubt_of, excuse_of
from chatproof.reports.overview import NOT_RUN, sample_to_show
from chatproof.reports.safe_text import for_spreadsheet
from chatproof.reports.wording import no_text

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
    if not (turns := [turn for sample in sample_to_show(result) for turn in sample.turns]):
        return {"question": result.question}
    red = (number for number, turn in enumerate(turns, 1) if turn.verdict == result.verdict != "passed")
    # After input was held back, chatproof sends a greeting that is not checked.
    has_extra = len(turns) > 1 and turns[-2].reply.outcome == "not_sent" and turns[-2].checks and not turns[-1].checks
    number = next(red, len(turns) - 1 if has_extra else len(turns))
    reply = turns[number - 1].reply
    cells = {"question": reply.question, "reply": reply.text, "outcome": reply.outcome}
    if len(turns) > 1:  # "1/2" would become a date
        texts = [f"Question: {one.reply.question}\nReply: {one.reply.text or no_text(one.reply)}" for one in turns]
        cells |= {"turn": f"{number} of {len(turns)}", "conversation": "\n\n".join(texts)}
    return cells


def _cell(text: str) -> str:
    units = (cell := for_spreadsheet(text)).encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_CELL:
        return cell
    return units[: 2 * (_LONGEST_CELL - len(_CUT))].decode("utf-16-le", errors="ignore") + _CUT
