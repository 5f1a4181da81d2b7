"""Tell a table's rows of probes from its titles and headers, and notice a row that has slipped."""

from collections.abc import Iterator, Sequence

from chatproof.loading.probe_files.columns import is_heading, key_under
from chatproof.loading.probe_files.sheet import Row
from chatproof.loading.spelling import is_note

_SENTENCE_ENDS = ("?", ".", "!")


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
    is_wide = sum(column in spanned for column in columns.values()) > 1
    return is_comment or (is_wide and not row.cell(filled[0]).rstrip().endswith("?"))


def slips(header: Row, above: Sequence[Row], rows: Sequence[Row], columns: dict[str, int]) -> Iterator[str]:
    question = columns.get("question")
    for distance, row in enumerate(reversed(above), start=1):  # sorting leaves no empty row between them
        asks = row.cell(question).strip().endswith("?") and sum(map(bool, row.cells)) > 1
        if asks and row.number == header.number - distance:
            yield f"{row.place_of(None)}: this question stands above the header; move it below"
    width = len(header.cells)
    always_has_more = len(rows) > 1 and all(len(row.cells) > width for row in rows)
    may_overflow = is_note(header.cells[-1]) and not always_has_more
    for row in rows:
        has_overflowed = len(row.cells) > width and row.cell(width - 1) and not "".join(row.cells[width:]).strip()
        if question in row.continued:
            yield f"{row.place_of(question)}: the question spans rows; give it one, with ; between a list's items"
        elif (may_overflow and has_overflowed) or any(_goes_on(row, column, header) for column in row.loose):
            yield f"{row.place_of(None)}: a cell seems to run into the next; put one that holds the delimiter in quotes"


def _goes_on(row: Row, column: int, header: Row) -> bool:
    """This cell is the rest of the one before it."""
    if not column or not row.cell(column - 1) or row.cell(column - 1).endswith(_SENTENCE_ENDS):
        return False
    ends_a_question = key_under(header.cell(column - 1)) == "question" and row.cell(column).endswith(_SENTENCE_ENDS)
    return is_note(header.cell(column)) or (ends_a_question and bool(header.cell(column)))


def _keys(row: Row) -> dict[int, str]:
    return {column: key for column, cell in enumerate(row.cells) if (key := key_under(cell))}
