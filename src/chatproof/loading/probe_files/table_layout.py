"""Work out a table's layout: which key each column holds, and which rows are titles, headers or out of place."""

import re
from collections.abc import Iterator, Sequence

from chatproof.loading.parsers.csv_file import find_header
from chatproof.loading.parsers.sheet import SheetRow
from chatproof.loading.probe_files.column_names import BOOKKEEPING, EXPECTED_OR_ACTUAL, meaning_of
from chatproof.loading.spelling import (
    EVERYDAY_KEYS,
    NEAR_EVERYDAY_WORDS,
    folded,
    is_note,
    nearest,
    sounds_like_a_check,
    sounds_like_a_question,
)
from chatproof.loading.validation import DETAIL_KEYS, OF_ANOTHER_TOOL, ModelKey, keys_of, probe_keys
from chatproof.probe import Expectation

TURN_NUMBER = "turn"
QUESTION_KEYS = ("question", "choose", "turns")
QUESTION_MARKS = ("?", "？", "؟")
# Each column that a table may have. An object may be given in parts, such as effect.get and effect.count.
COLUMNS = {key.name: key for key in probe_keys().values()}
COLUMNS |= {
    f"{key.name}.{part.name}": part
    for key in COLUMNS.values()
    if key.model and not key.is_list
    for part in keys_of(key.model).values()
}
COLUMNS[TURN_NUMBER] = ModelKey(TURN_NUMBER)
_BY_FOLDED_NAME = {folded(name): name for name in COLUMNS}
# A detail may have a column of its own: "knows: order number", "knows.order number" or "fill (Name)".
_DETAIL = re.compile(rf"(?i)({'|'.join(DETAIL_KEYS)})(?: ?[:.] ?(.+)| [-–] (.+)| ?\((.+)\)| ?\[(.+)\])")
# These keys check nothing by themselves, and a title may well say "Source".
_CHECKS = set(Expectation.model_fields) - {"source", "synonyms", "attack", *EVERYDAY_KEYS}
_SECOND_HEADER = "a second header, with other columns; give that table its own file or sheet"
_WHOSE_GOAL = (
    "may be what the test is for, or the goal of a visitor that a language model plays; name the column "
    '"Objective" for the first, or "goal", in small letters, for the second'
)
# The headings of a first column that only numbers the rows, as pandas writes one.
_ROW_NUMBERS = ("", "unnamed0", "index", "no", "nr", "row")
_SENTENCE_ENDS = ("?", ".", "!")
_TAKE_ANY_TEXT = ("category", "ticket", "known_failure", "known_failure.reason", "skip")


def is_heading(cell: str) -> int:
    """Scores a cell as a heading. The question counts most, as a title such as "Source: FAQ" has a key too."""
    if (key := key_meant_by(cell)) == "question":
        return 100 if key_under(cell) else 50
    return 2 if key else int(_is_for_people(cell) and cell.strip()[:1].isalpha())


def header_in(rows: Sequence[Sequence[str]]) -> int | None:
    """Returns the position of the header. Below a tester's, a row may well have "Question" as its category."""
    best = find_header(rows, is_heading)
    return next((position for position, cells in enumerate(rows[: best or 0]) if is_a_testers_header(cells)), best)


def is_a_testers_header(cells: Sequence[str]) -> bool:
    """Tells whether a row has another name for the question, and one more key."""
    keys = set(filter(None, map(key_meant_by, cells))) - EVERYDAY_KEYS
    return "question" in keys and len(keys) > 1 and "question" not in map(key_under, cells)


def key_under(heading: str) -> str | None:
    """Returns the key that a heading names, in any spelling, or None. That of one detail is "knows.its name"."""
    if detail := _DETAIL.fullmatch(" ".join(heading.split())):
        return f"{detail[1].lower()}.{detail[detail.lastindex or 0]}"
    return None if is_note(heading) else _BY_FOLDED_NAME.get(folded(heading))


def column_key(name: str) -> ModelKey:
    """Returns what a column holds. That of one detail holds plain text."""
    return COLUMNS.get(name) or ModelKey(name)


def key_meant_by(heading: str) -> str | None:
    """Returns the key that a heading names, by its own name or by a tester's, or None."""
    return key_under(heading) or (meaning if (meaning := meaning_of(heading)) in COLUMNS else None)


def names_a_check(heading: str) -> bool:
    """Tells whether it heads a check, as a key or in the words of another tool."""
    is_short = len(heading.split()) <= 4 and not is_note(heading)
    return key_under(heading) in _CHECKS or (is_short and sounds_like_a_check(heading))


def heads_tests(cells: Sequence[str]) -> bool:
    """Tells whether a row is the header of a table of tests, in whichever tool's format."""
    return any(map(sounds_like_a_question, cells)) and any(map(names_a_check, cells))


def find_columns(header: SheetRow, rows: Sequence[SheetRow], problems: list[str]) -> dict[str, int]:
    """Returns the position of each key. Any other column is a problem, unless it is empty or for notes."""
    columns: dict[str, int] = {}
    first_filled = {column: row for row in reversed(rows) for column, cell in enumerate(row.cells) if cell.strip()}
    is_numbered = all(row.cell(0).strip().isdigit() or not row.cell(0) for row in rows)
    empty = {column: cell for column, cell in enumerate(header.cells) if column not in first_filled}
    unused = {column for column, cell in empty.items() if key_under(cell) in (None, *EVERYDAY_KEYS)}
    is_a_testers = any(meaning_of(cell) and not key_under(cell) for cell in header.cells)
    says_what_is_expected = any(key_meant_by(header.cell(column)) == "expected_answer" for column in first_filled)
    # An empty column gives way to another one for its key.
    for column in sorted({*range(len(header.cells)), *first_filled}, key=lambda one: (one in unused, one)):
        heading, place = " ".join(header.cell(column).split()), header.place_of(column)
        if key_under(heading) == "goal" != heading and is_a_testers and column in first_filled:
            problems.append(f"{place}: {heading}: {_WHOSE_GOAL}")
        if key := key_meant_by(heading):
            if (other := columns.setdefault(key, column)) == column or column in unused:
                continue
            if key_under(heading) and key_under(header.cell(other)):
                problems.append(f"{place}: {heading}: there are two such columns; keep one, with ; between the items")
            else:
                both = f'this column and "{" ".join(header.cell(other).split())}" both give the {key}'
                problems.append(f"{place}: {heading}: {both}; start the name of one with _, to keep it as a note")
        elif meaning_of(heading) == EXPECTED_OR_ACTUAL and column in first_filled and not says_what_is_expected:
            fix = 'name it "Expected Result" or "Actual Result"'
            problems.append(f"{place}: {heading}: may be what the bot should say, or what it said; {fix}")
        elif _is_for_people(heading):
            continue
        elif heading.startswith("__"):
            if column in first_filled:
                problems.append(f"{place}: {heading}: {OF_ANOTHER_TOOL}")
        elif meant := nearest(
            heading, [key for key in COLUMNS if column not in empty or key not in NEAR_EVERYDAY_WORDS]
        ):
            problems.append(f"{place}: {heading}: did you mean {meant}? If it is for notes, start its name with _")
        elif column not in first_filled or (column == 0 and is_numbered and folded(heading) in _ROW_NUMBERS):
            continue
        elif heading:
            known = ", ".join(key for key in COLUMNS if "." not in key)
            problems.append(
                f"{place}: {heading}: unknown column; if it is for notes, start its name with _. The keys are: {known}"
            )
        else:
            problems.append(
                f"{first_filled[column].place_of(column)}: its column has no heading; give it one, such as notes, or "
                "put a cell that holds the file's delimiter in double quotes"
            )
    return columns


def without_headers(header: SheetRow, rows: Sequence[SheetRow], problems: list[str]) -> Iterator[SheetRow]:
    """Yields the rows without the header, which tables that were joined repeat.

    In a table of one column no row counts as a header, as its question may be "Question?".
    """
    for row in rows:
        filled = [cell for cell in row.cells if cell.strip()]
        headings = set(filter(is_heading, filled))
        names_the_question = "question" in map(key_under, headings) or is_a_testers_header(filled)
        if 2 * len(headings) <= max(len(filled), 2) or not names_the_question:
            yield row
        elif _keys(row) != _keys(header):
            problems.append(f"{row.place_of(None)}: {_SECOND_HEADER}")
            return


def is_a_title(row: SheetRow, columns: dict[str, int]) -> bool:
    """Tells whether a row heads a section: it is a comment under id, or one cell merged over several keys."""
    if len(filled := [column for column, cell in enumerate(row.cells) if cell.strip()]) != 1:
        return False
    spanned = range(filled[0], filled[0] + row.widths.get(filled[0], 1))
    is_comment = row.cell(columns.get("id")).lstrip().startswith("#")
    is_wide = sum(column in spanned for column in columns.values()) > 1
    key = next((key for key, column in columns.items() if column == filled[0]), "")
    is_a_check = (names_a_check(key) or key in EVERYDAY_KEYS) and columns.get("question") not in spanned
    return is_comment or (is_wide and not is_a_check and not row.cell(filled[0]).rstrip().endswith(QUESTION_MARKS))


def misplaced_cells(
    header: SheetRow, above: Sequence[SheetRow], rows: Sequence[SheetRow], columns: dict[str, int]
) -> Iterator[str]:
    """Yields a problem for each test above the header, and each cell that has run into another row or column."""
    question = columns.get("question")
    yield from _tests_in_the_title(header, above, columns)
    width = len(header.cells)
    always_has_more = len(rows) > 1 and all(len(row.cells) > width for row in rows)
    may_overflow = _takes_any_text(header.cells[-1]) and not always_has_more
    for row in rows:
        has_overflowed = len(row.cells) > width and row.cell(width - 1) and not "".join(row.cells[width:]).strip()
        if question in row.continued:
            yield f"{row.place_of(question)}: the question spans rows; give it one, with ; between a list's items"
        elif (may_overflow and has_overflowed) or any(
            _continues_the_cell_before(row, column, header) for column in row.loose
        ):
            yield f"{row.place_of(None)}: a cell seems to run into the next; put one that holds the delimiter in quotes"


def _tests_in_the_title(header: SheetRow, above: Sequence[SheetRow], columns: dict[str, int]) -> Iterator[str]:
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
            yield f"{row.place_of(None)}: {_SECOND_HEADER}"
        elif len(filled) > 1 and key_under(filled[0]) and names_a_check(filled[0]):
            yield f"{row.place_of(None)}: this check stands above the header; give it a column, and fill in each row"
        elif (has_a_check and is_a_sentence) or (
            is_next_to_it and len(filled) > 1 and (question.endswith(QUESTION_MARKS) or has_words)
        ):
            yield f"{row.place_of(None)}: this question stands above the header; move it below"


def _continues_the_cell_before(row: SheetRow, column: int, header: SheetRow) -> bool:
    """Tells whether a delimiter without quotes has cut one text into this cell and the one before it."""
    if not column or not row.cell(column - 1) or row.cell(column - 1).endswith(_SENTENCE_ENDS):
        return False
    is_after_a_question = key_meant_by(header.cell(column - 1)) == "question"
    ends_a_question = is_after_a_question and row.cell(column).endswith(_SENTENCE_ENDS)
    return _takes_any_text(header.cell(column)) or (ends_a_question and bool(header.cell(column)))


def _is_for_people(heading: str) -> bool:
    return is_note(heading) or meaning_of(heading) in (BOOKKEEPING, EXPECTED_OR_ACTUAL)


def _takes_any_text(heading: str) -> bool:
    """Tells whether the rest of another cell would go unnoticed in this column."""
    return _is_for_people(heading) or key_meant_by(heading) in _TAKE_ANY_TEXT


def _keys(row: SheetRow) -> dict[int, str]:
    return {column: key for column, cell in enumerate(row.cells) if (key := key_meant_by(cell))}
