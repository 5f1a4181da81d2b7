"""A load test's outcome, for the terminal."""

from collections.abc import Iterator

from chatproof.features.load.data import LoadReport
from chatproof.features.load.report.tables import Table, findings, overview, rulings, times
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.turns import SIGNS

_MOST_ROWS = 5
_LONGEST_CELL = 200
_LONGEST_LINE = 600


def load_text(report: LoadReport) -> str:
    paragraphs = [
        [f"{label:>8}  {one_line(text, _LONGEST_LINE)}" for label, text in overview(report)],
        list(_columns(times(report))),
        *(list(_listed(table)) for table in findings(report)),
        [f"Warning: {one_line(warning, _LONGEST_LINE)}" for warning in report.warnings],
        [f"{SIGNS[verdict]} {one_line(text, _LONGEST_LINE)}" for verdict, text in rulings(report)],
        [f"The load test {'is broken' if report.verdict == 'broken' else report.verdict}."],
    ]
    return for_terminal("\n\n".join("\n".join(lines) for lines in paragraphs if lines))


def _columns(table: Table) -> Iterator[str]:
    for name, *cells in [table.heads, *table.rows]:
        yield f"  {name:<14}{''.join(f'{cell:>10}' for cell in cells)}"


def _listed(table: Table) -> Iterator[str]:
    yield table.title
    for first, *cells, last in table.rows[:_MOST_ROWS]:
        yield f"{first:>8}  {'; '.join(one_line(cell, _LONGEST_CELL) for cell in cells)}"
        yield f"{'':>8}  │ {one_line(last, _LONGEST_CELL)}"
    if len(table.rows) > _MOST_ROWS:
        yield f"{'':>8}  and {len(table.rows) - _MOST_ROWS} more on the page"
