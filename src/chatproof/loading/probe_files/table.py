"""Find the probes in a table: a row is a probe, and rows with one id are the turns of a conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import Any
from unicodedata import normalize

from chatproof.errors import InputError
from chatproof.loading.keys import probe_keys
from chatproof.loading.parsers.csv_file import FIRST_ROWS, find_header
from chatproof.loading.parsers.sheet import Sheet, SheetRow
from chatproof.loading.parsers.tree import KeyPath
from chatproof.loading.probe_files.table_cells import value_of
from chatproof.loading.probe_files.table_layout import (
    COLUMNS,
    QUESTION_KEYS,
    QUESTION_MARKS,
    TURN_NUMBER,
    find_columns,
    heads_tests,
    is_a_title,
    is_heading,
    key_under,
    layout_problems,
    names_a_check,
    without_headers,
)
from chatproof.loading.spelling import folded, nearest, sounds_like_a_question
from chatproof.loading.validation import ProbeEntry, as_flag
from chatproof.probe import Probe, Turn

_CONVERSATION_KEYS = [key for key in Probe.model_fields if key not in Turn.model_fields]
_NUMBERS = {name for name, key in COLUMNS.items() if key.takes_only(int, float)}
_FLAGS = {key.name for key in probe_keys().values() if key.takes_only(bool)}


@dataclass
class _ReadRow:
    row: SheetRow
    values: dict[str, Any]


def holds_probes(sheet: Sheet) -> bool:
    """Tells whether a sheet surely is a table of probes. One that explains the keys has them one below the other."""
    if any(heads_tests(row.cells) for row in sheet.rows[:-1]):
        return True
    keys = set(filter(None, map(key_under, _headings(sheet))))
    if keys.isdisjoint(QUESTION_KEYS):
        return False
    return len(keys) > 1 or sum(any(map(key_under, row.cells)) for row in sheet.rows) == 1 < len(sheet.rows)


def may_hold_probes(sheet: Sheet) -> bool:
    """Tells whether a sheet looks enough like tests that passing over it might drop some in silence."""
    headings = _headings(sheet)
    keys = set(filter(None, map(key_under, headings)))
    has_a_check = len(headings) > 1 and not keys.isdisjoint(set(Turn.model_fields) - {"expect", "source"})
    if has_a_check or not keys.isdisjoint(QUESTION_KEYS):
        return True
    names_questions = any(nearest(cell, ["question"]) for row in sheet.rows[:1] for cell in row.cells)
    # The header of another tool's table is the first row that has several cells.
    first = next((row.cells for row in sheet.rows[:-1] if sum(map(bool, row.cells)) > 1), [])
    is_a_test = any(map(sounds_like_a_question, first)) or (
        any(map(names_a_check, first)) and any(len(cell.split()) > 2 for cell in sheet.rows[-1].cells)
    )
    asks = any(cell.rstrip().endswith(QUESTION_MARKS) for row in sheet.rows for cell in row.cells)
    return names_questions or is_a_test or asks or holds_probes(sheet)


def entries_in(sheet: Sheet, problems: list[str]) -> Iterator[ProbeEntry]:
    """Yields the probes of a table. Raises InputError if it has no header, or no column of questions."""
    if (position := _header_position(sheet)) is None:
        cause = "no row names the columns" if sheet.rows else "the file is empty"
        raise InputError(f"{sheet.place}: {cause}; start with a row such as: id, question, must_have")
    header = sheet.rows[position]
    rows = list(without_headers(header, sheet.rows[position + 1 :], problems))
    columns = find_columns(header, rows, problems)
    if not any(key in columns for key in QUESTION_KEYS):
        raise InputError(f'{header.place_of(None)}: no column is headed "question"; rename the one that holds them')
    rows = [row for row in rows if not is_a_title(row, columns)]
    problems += layout_problems(header, sheet.rows[:position], rows, columns)
    lines = list(filter(None, (_read_row(row, before, columns, problems) for before, row in pairwise([header, *rows]))))
    _check_ids(lines, columns, problems)
    for _, together in groupby(lines, key=lambda line: line.values.get("id") or line.row.number):
        yield _entry(list(together), columns, problems)


def _header_position(sheet: Sheet) -> int | None:
    return find_header([row.cells for row in sheet.rows[:FIRST_ROWS]], is_heading)


def _headings(sheet: Sheet) -> list[str]:
    position = _header_position(sheet)
    return [] if position is None else [cell for cell in sheet.rows[position].cells if cell.strip()]


def _read_row(row: SheetRow, above: SheetRow, columns: dict[str, int], problems: list[str]) -> _ReadRow | None:
    """Returns the row's values by key, or None if it holds no question."""
    values: dict[str, Any] = {}
    filled = [key for key, column in columns.items() if row.cell(column).strip()]
    for key in filled:
        column = columns[key]
        try:
            if key in _NUMBERS and column in row.numbers:
                values[key] = row.numbers[column]
            elif column in row.faults:
                raise ValueError(row.faults[column])
            else:
                values[key] = value_of(COLUMNS[key], row.cell(column))
        except ValueError as error:
            problems.append(f"{row.place_of(column)}: {key}: {error}")
    question = row.cell(columns.get("question"))
    if not question and all(key in _FLAGS and as_flag(row.cell(columns[key])) is False for key in filled):
        return None  # a note, or boxes that are not ticked
    if not (question and filled) and not any(key in filled for key in (*QUESTION_KEYS, "expect")):
        # A heading, a row of totals, or more terms for the row above.
        has_its_own_id = row.cell(columns.get("id")).strip() not in ("", above.cell(columns.get("id")).strip())
        if not has_its_own_id or set(filled) <= {*_CONVERSATION_KEYS, *_NUMBERS, TURN_NUMBER}:
            fix = "keep a question's checks in its own row, or for blank input fill in expect, as with not_sent"
            problems.append(f"{row.place_of(columns.get('question'))}: there is no question; {fix}")
            return None
    if "choose" not in values and "turns" not in values:
        values["question"] = question
    objects: dict[str, dict[str, Any]] = {}
    for dotted in [key for key in values if "." in key]:
        key, part = dotted.split(".")
        objects.setdefault(key, {})[part] = values.pop(dotted)
    for key, parts in objects.items():
        if values.setdefault(key, parts) is not parts:
            problems.append(f"{row.place_of(columns[key])}: {key} is also given in its parts; keep one of them")
    return _ReadRow(row, values)


def _entry(lines: list[_ReadRow], columns: dict[str, int], problems: list[str]) -> ProbeEntry:
    """Joins the rows that have one id into one probe."""
    _check_order(lines, columns, problems)
    place = partial(_place, lines, columns)
    if len(lines) == 1 and "choose" not in lines[0].values:
        return ProbeEntry(lines[0].values, place)
    probe: dict[str, Any] = {}
    turns = [{key: value for key, value in line.values.items() if key not in _CONVERSATION_KEYS} for line in lines]
    for line in lines:
        for key in (key for key in _CONVERSATION_KEYS if key in line.values):
            value, place_of_it = line.values[key], line.row.place_of(columns[key])
            if key == "tags" and isinstance(value, list):
                probe[key] = [*probe.get(key, []), *(tag for tag in value if tag not in probe.get(key, []))]
            elif key == "turns":
                problems.append(f"{place_of_it}: turns: the rows with this id are its turns; give this one its own id")
            elif str(probe.setdefault(key, value)).casefold() != str(value).casefold():
                problems.append(f"{place_of_it}: {key}: differs from an earlier turn's; a conversation has only one")
    return ProbeEntry(probe | {"turns": turns}, place)


def _check_ids(lines: Sequence[_ReadRow], columns: dict[str, int], problems: list[str]) -> None:
    """Notices neighbouring ids that differ only by a typing slip, which would split a conversation."""
    for above, line in pairwise(lines):
        ids = {one.values.get("id", "") for one in (above, line)}
        if len(ids) > len({normalize("NFKC", one).casefold().rstrip(".") for one in ids}):
            problems.append(
                f"{line.row.place_of(columns['id'])}: id: is nearly that of the row above; for one conversation, "
                "spell them alike, or else make them differ more"
            )


def _check_order(lines: Sequence[_ReadRow], columns: dict[str, int], problems: list[str]) -> None:
    """Takes the turn numbers out of the rows, and notices any that does not match its place."""
    for number, line in enumerate(lines, start=1):
        if (given := line.values.pop(TURN_NUMBER, None)) and folded(given).removeprefix("turn") != str(number):
            problems.append(
                f"{line.row.place_of(columns[TURN_NUMBER])}: turn: by its place, this is turn {number}; give the "
                "rows of a conversation one id, and keep them together and in order"
            )


def _place(lines: Sequence[_ReadRow], columns: dict[str, int], keys: KeyPath) -> str:
    """Names the cell that holds a key of the probe."""
    if len(keys) > 1 and keys[0] == "turns" and "turns" not in lines[0].values:
        lines, keys = [lines[int(keys[1])]], keys[2:]
    line = next((line for line in lines if keys and keys[0] in line.values), lines[0])
    names = (".".join(map(str, keys[:length])) for length in (2, 1))
    return line.row.place_of(next((columns[name] for name in names if name in columns), None))
