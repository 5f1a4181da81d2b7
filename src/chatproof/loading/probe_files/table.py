"""Find the probes in a table: a row is a probe, and rows with one id are the turns of a conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import Any
from unicodedata import normalize

from chatproof.errors import InputError
from chatproof.loading.as_meant import keys_of
from chatproof.loading.delimited import FIRST_ROWS, find_header
from chatproof.loading.probe_files.cells import value_of
from chatproof.loading.probe_files.columns import ASKING, TURN_NUMBER, find_columns, is_heading, key_under
from chatproof.loading.probe_files.entry import Entry
from chatproof.loading.probe_files.sheet import Row, Sheet
from chatproof.loading.spelling import folded
from chatproof.loading.tree import KeyPath
from chatproof.model.probe import Probe, Turn

_OF_THE_WHOLE = [key for key in Probe.model_fields if key not in Turn.model_fields]
_NUMBERS = {key.name for key in keys_of(Probe).values() if key.holds_only(int, float)}
_NUMBERS |= {"effect.count", "effect.within_s"}


@dataclass
class _Line:
    row: Row
    values: dict[str, Any]


def has_a_header(sheet: Sheet) -> bool:
    position = _header_position(sheet)
    keys = set() if position is None else set(filter(None, map(key_under, sheet.rows[position].cells)))
    return len(keys) > 1 or bool(keys & set(ASKING))


def entries_in(sheet: Sheet, problems: list[str]) -> Iterator[Entry]:
    if (position := _header_position(sheet)) is None:
        cause = "no row names the columns" if sheet.rows else "the file is empty"
        raise InputError(f"{sheet.place}: {cause}; start with a row such as: id, question, must_have")
    header = sheet.rows[position]
    # Tables that were joined repeat their header.
    rows = [row for row in sheet.rows[position + 1 :] if _names(row) != _names(header)]
    columns = find_columns(header, rows, problems)
    if not any(key in columns for key in ASKING):
        raise InputError(f'{header.place_of(None)}: no column is headed "question"; rename the one that holds them')
    problems += (
        f"{row.place_of(None)}: this question stands above the header; move it below"
        for row in sheet.rows[:position]
        if row.cell(columns.get("question")).strip().endswith("?") and sum(map(bool, row.cells)) > 1
    )
    lines = list(filter(None, (_read(row, columns, problems) for row in rows)))
    _check_ids(lines, columns, problems)
    for _, together in groupby(lines, key=lambda line: line.values.get("id") or line.row.number):
        yield _entry(list(together), columns, problems)


def _header_position(sheet: Sheet) -> int | None:
    return find_header([row.cells for row in sheet.rows[:FIRST_ROWS]], is_heading)


def _names(row: Row) -> list[str]:
    """A table of one column has no second header, as its question may be "Question?"."""
    names = [cell.strip().casefold() for cell in row.cells if cell.strip()]
    return names if len(names) > 1 else [str(row.number)]


def _read(row: Row, columns: dict[str, int], problems: list[str]) -> _Line | None:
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
                values[key] = value_of(key, row.cell(column))
        except ValueError as error:
            problems.append(f"{row.place_of(column)}: {key}: {error}")
    question = row.cell(columns.get("question"))
    if not any(key in filled for key in ASKING):
        is_comment = filled == ["id"] and row.cell(columns["id"]).lstrip().startswith("#")
        if not filled or is_comment:
            return None
        if not question and set(filled) <= {*_OF_THE_WHOLE, *_NUMBERS, TURN_NUMBER}:  # a heading, or a row of totals
            fix = "remove the row, or for blank input fill in expect, as with not_sent"
            problems.append(f"{row.place_of(columns.get('question'))}: there is no question; {fix}")
            return None
    if "choose" not in values and "turns" not in values:
        values["question"] = question
    effect = {key.partition(".")[2]: values.pop(key) for key in list(values) if "." in key}
    if effect and values.setdefault("effect", effect) is not effect:
        problems.append(f"{row.place_of(columns['effect'])}: effect is also given in its parts; keep one of them")
    return _Line(row, values)


def _entry(lines: list[_Line], columns: dict[str, int], problems: list[str]) -> Entry:
    _check_order(lines, columns, problems)
    place = partial(_place, lines, columns)
    if len(lines) == 1 and "choose" not in lines[0].values:
        return Entry(lines[0].values, place)
    probe: dict[str, Any] = {}
    turns = [{key: value for key, value in line.values.items() if key not in _OF_THE_WHOLE} for line in lines]
    for line in lines:
        for key in (key for key in _OF_THE_WHOLE if key in line.values):
            value, place_of_it = line.values[key], line.row.place_of(columns[key])
            if key == "tags" and isinstance(value, list):
                probe[key] = [*probe.get(key, []), *(tag for tag in value if tag not in probe.get(key, []))]
            elif key == "turns":
                problems.append(f"{place_of_it}: turns: the rows with this id are its turns; give this one its own id")
            elif str(probe.setdefault(key, value)).casefold() != str(value).casefold():
                problems.append(f"{place_of_it}: {key}: differs from an earlier turn's; a conversation has only one")
    return Entry(probe | {"turns": turns}, place)


def _check_ids(lines: Sequence[_Line], columns: dict[str, int], problems: list[str]) -> None:
    for above, line in pairwise(lines):
        ids = {one.values.get("id", "") for one in (above, line)}
        if len(ids) > len({normalize("NFKC", one).casefold().rstrip(".") for one in ids}):
            problems.append(
                f"{line.row.place_of(columns['id'])}: id: is nearly that of the row above; for one conversation, "
                "spell them alike, or else make them differ more"
            )


def _check_order(lines: Sequence[_Line], columns: dict[str, int], problems: list[str]) -> None:
    for number, line in enumerate(lines, start=1):
        if (given := line.values.pop(TURN_NUMBER, None)) and folded(given).removeprefix("turn") != str(number):
            problems.append(
                f"{line.row.place_of(columns[TURN_NUMBER])}: turn: by its place, this is turn {number}; give the "
                "rows of a conversation one id, and keep them together and in order"
            )


def _place(lines: Sequence[_Line], columns: dict[str, int], keys: KeyPath) -> str:
    if len(keys) > 1 and keys[0] == "turns" and "turns" not in lines[0].values:
        lines, keys = [lines[int(keys[1])]], keys[2:]
    line = next((line for line in lines if keys and keys[0] in line.values), lines[0])
    names = (".".join(map(str, keys[:length])) for length in (2, 1))
    return line.row.place_of(next((columns[name] for name in names if name in columns), None))
