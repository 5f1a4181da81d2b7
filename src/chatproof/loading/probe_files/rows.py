"""Tell a table's rows of probes from its titles and headers, and notice a row that has slipped."""

from collections.abc import Iterator, Sequence

from chatproof.loading.probe_files.columns import heads_tests, is_heading, key_under, names_a_check
from chatproof.loading.probe_files.sheet import Row
from chatproof.loading.spelling import is_note

QUESTION_MARKS = ("?", "？", "؟")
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
    is_a_check = any(column == filled[0] and names_a_check(key) for key, column in columns.items()) and (
        columns.get("question") not in spanned
    )
    return is_comment or (is_wide and not is_a_check and not row.cell(filled[0]).rstrip().endswith(QUESTION_MARKS))


def slips(header: Row, above: Sequence[Row], rows: Sequence[Row], columns: dict[str, int]) -> Iterator[str]:
    question = columns.get("question")
    yield from _tests_in_the_title(header, above, columns)
    width = len(header.cells)
    always_has_more = len(rows) > 1 and all(len(row.cells) > width for row in rows)
    may_overflow = is_note(header.cells[-1]) and not always_has_more
    for row in rows:
        has_overflowed = len(row.cells) > width and row.cell(width - 1) and not "".join(row.cells[width:]).strip()
        if question in row.continued:
            yield f"{row.place_of(question)}: the question spans rows; give it one, with ; between a list's items"
        elif (may_overflow and has_overflowed) or any(_goes_on(row, column, header) for column in row.loose):
            yield f"{row.place_of(None)}: a cell seems to run into the next; put one that holds the delimiter in quotes"


def _tests_in_the_title(header: Row, above: Sequence[Row], columns: dict[str, int]) -> Iterator[str]:
    checks = [column for key, column in columns.items() if names_a_check(key)]
    for distance, row in enumerate(reversed(above), start=1):
        filled, question = [cell for cell in row.cells if cell.strip()], row.cell(columns.get("question")).strip()
        is_next_to_it = row.number == header.number - distance  # as sorting leaves it
        has_a_check = any(row.cell(column).strip() for column in checks)
        is_a_sentence = question.endswith((*QUESTION_MARKS, *_SENTENCE_ENDS))
        # A title of several words may have a date or a version beside it.
        has_words = len(question.split()) > 2 and any(
            row.cell(column).strip() and not any(map(str.isdigit, row.cell(column))) for column in checks
        )
        if distance > 1 and (heads_tests(filled) or any(key_under(cell) == "question" for cell in filled)):
            yield f"{row.place_of(None)}: a second header, with other columns; give that table its own file or sheet"
        elif len(filled) > 1 and key_under(filled[0]) and names_a_check(filled[0]):
            yield f"{row.place_of(None)}: this check stands above the header; give it a column, and fill in each row"
        elif (has_a_check and is_a_sentence) or (
            is_next_to_it and len(filled) > 1 and (question.endswith(QUESTION_MARKS) or has_words)
        ):
            yield f"{row.place_of(None)}: this question stands above the header; move it below"


def _goes_on(row: Row, column: int, header: Row) -> bool:
    """This cell is the rest of the one before it."""
    if not column or not row.cell(column - 1) or row.cell(column - 1).endswith(_SENTENCE_ENDS):
        return False
    ends_a_question = key_under(header.cell(column - 1)) == "question" and row.cell(column).endswith(_SENTENCE_ENDS)
    return is_note(header.cell(column)) or (ends_a_question and bool(header.cell(column)))


def _keys(row: Row) -> dict[int, str]:
    return {column: key for column, cell in enumerate(row.cells) if (key := key_under(cell))}
