"""Tell a table's rows of probes from its titles and headers, and notice a row that has slipped."""

from collections.abc import Iterator, Sequence

from chatproof.loading.probe_files.columns import is_heading, key_under
from chatproof.loading.probe_files.sheet import Row
from chatproof.loading.spelling import is_note

_ASKS_TOO = ("judge", "patterns", "bad_patterns")


def without_headers(header: Row, rows: Sequence[Row], problems: list[str]) -> Iterator[Row]:
    """Tables that were joined repeat theirs. One of a single column has none, as its question may be "Question?"."""
    for row in rows:
        filled = [cell for cell in row.cells if cell.strip()]
        headings = set(filter(is_heading, filled))
        if 2 * len(headings) <= max(len(filled), 2) or "question" not in map(key_under, headings):
            yield row
        elif _keys(row) != _keys(header):
            problems.append(
                f"{row.place_of(None)}: a second header, with other columns; give that table its own file or sheet"
            )
            return


def is_a_title(row: Row, columns: dict[str, int]) -> bool:
    """Of a section: a comment under id, or one cell that is merged over several keys."""
    if len(filled := [column for column, cell in enumerate(row.cells) if cell.strip()]) != 1:
        return False
    spanned = range(filled[0], filled[0] + row.widths.get(filled[0], 1))
    is_comment = row.cell(columns.get("id")).lstrip().startswith("#")
    return is_comment or sum(column in spanned for column in columns.values()) > 1


def slips(header: Row, above: Sequence[Row], rows: Sequence[Row], columns: dict[str, int]) -> Iterator[str]:
    question = columns.get("question")
    for row in above:
        if row.cell(question).strip().endswith("?") and sum(map(bool, row.cells)) > 1:
            yield f"{row.place_of(None)}: this question stands above the header; move it below"
    if question is None:
        return
    width, after = len(header.cells), question + 1
    may_overflow = is_note(header.cells[-1]) and any(len(row.cells) <= width for row in rows)
    may_go_on = bool(header.cell(after)) and key_under(header.cell(after)) not in _ASKS_TOO
    for row in rows:
        is_split = row.cell(after).startswith(" ") and row.cell(after).endswith("?") and "?" not in row.cell(question)
        has_overflowed = len(row.cells) > width and row.cell(width - 1) and not "".join(row.cells[width:]).strip()
        if question in row.continued:
            yield f"{row.place_of(question)}: the question spans rows; give it one, with ; between a list's items"
        elif (may_go_on and is_split) or (may_overflow and has_overflowed):
            yield f"{row.place_of(None)}: a cell seems to run into the next; put one that holds the delimiter in quotes"


def _keys(row: Row) -> dict[int, str]:
    return {column: key for column, cell in enumerate(row.cells) if (key := key_under(cell))}
