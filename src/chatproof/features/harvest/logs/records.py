"""Stream the records of a log: the objects of JSON Lines, or the rows of a table."""

import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.features.harvest.logs.columns import Columns, no_question_among
from chatproof.features.harvest.logs.lines import MAX_LINE, NOT_TEXT, TOO_LONG, Damage, Line, is_garbled
from chatproof.loading.delimited import FIRST_ROWS, Dialect, find_dialect, find_header, read_rows
from chatproof.loading.files import MAX_BYTES, shown
from chatproof.loading.json_file import bare
from chatproof.loading.json_lines import parse_values
from chatproof.loading.spelling import folded

_ONE_TO_A_LINE = "write one conversation to a line, as `jq -c '.[]'` does"
# The first line may be cut, as by `tail -c`.
_OPENS_AS_JSON = re.compile(r'\s*[{[]|.*\n\{"')
_START_SIZE = 2**16

Record = tuple[int, dict[str, Any]]


def read_records(path: Path, lines: Iterator[Line], columns: Columns, damage: Damage) -> Iterator[Record]:
    """Each with the line on which it starts."""
    start: list[Line] = []
    size = 0
    for number, line in lines:
        start += [(number, line)] if start or line.strip() else []
        if (size := size + len(line)) > _START_SIZE and start:
            break
    text, lines = "".join(line for _, line in start), chain(start, lines)
    suffixes = {suffix.lower() for suffix in path.suffixes}
    is_json = _OPENS_AS_JSON.match(text) or suffixes & {".json", ".jsonl", ".ndjson"}
    if not start:
        return
    if suffixes & {".csv", ".tsv"} or not is_json:
        yield from _table(path, text[:_START_SIZE], lines, columns, damage)
        return
    is_indented = start[0][1].rstrip().endswith(("{", "["))
    for number, value in _document(path, lines) if is_indented else _json_lines(path, lines, damage):
        for record in _unwrapped(value, columns):
            if isinstance(record, dict):
                yield number, record
            else:
                damage.add(path, number, 'not an object; write {"messages": [...]} or {"question": ..., "answer": ...}')


def _json_lines(path: Path, lines: Iterator[Line], damage: Damage) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        if len(line) > MAX_LINE:
            damage.add(path, number, f"{TOO_LONG}; {_ONE_TO_A_LINE}")
        elif is_garbled(line):
            damage.add(path, number, NOT_TEXT)
        elif (text := line.strip().removesuffix(",")) and not text.startswith(("//", "#", "```")):
            try:
                yield number, _parsed(text)
            except (ValueError, RecursionError):
                damage.add(path, number, "not valid JSON; complete the line or remove it")


def _parsed(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except ValueError:  # only now, as looking for comments and trailing commas is slow
        return json.loads(bare(line), strict=False)


def _document(path: Path, lines: Iterator[Line]) -> Iterator[tuple[int, Any]]:
    """Indented JSON has no lines to stream, so only a small file is taken."""
    pieces: list[str] = []
    size = 0
    for number, line in lines:
        if (size := size + len(line)) > MAX_BYTES:
            raise InputError(f"{shown(path)}: indented JSON is read up to {MAX_BYTES // 2**20} MB; {_ONE_TO_A_LINE}")
        pieces.append(line if pieces else "\n" * (number - 1) + line)
    problems: list[str] = []
    for tree in parse_values(path, "".join(pieces), problems):
        yield tree.first_line, tree.data
    if problems:
        raise InputError(problems[0])


def _unwrapped(value: Any, columns: Columns) -> list[Any]:
    """The records of an array, which may be inside an object. An array of bare messages is one conversation."""
    if isinstance(value, dict) and not any(key.lower() == "messages" for key in value):
        lists = [one for one in value.values() if isinstance(one, list) and one and isinstance(one[0], dict)]
        if len(lists) == 1 and _is_a_record(lists[0][0], columns) and not _is_a_message(lists[0][0], columns):
            return [value | {"messages": lists[0]}] if columns.has(columns.fields(value), "conversation") else lists[0]
    if not isinstance(value, list):
        return [value]
    if value and _is_a_message(value[0], columns) and not columns.has(columns.fields(value[0]), "conversation"):
        return [{"messages": value}]
    return [{"messages": one} if isinstance(one, list) else one for one in value]


def _is_a_record(value: dict[str, Any], columns: Columns) -> bool:
    fields = columns.fields(value)
    has_an_exchange = columns.has(fields, "question") and columns.has(fields, "answer")
    return has_an_exchange or any(isinstance(one, list) for one in columns.values(fields, "messages"))


def _is_a_message(value: Any, columns: Columns) -> bool:
    fields = columns.fields(value) if isinstance(value, dict) else {}
    return columns.has(fields, "role") and columns.has(fields, "content") and not columns.has(fields, "answer")


def _table(path: Path, start: str, lines: Iterator[Line], columns: Columns, damage: Damage) -> Iterator[Record]:
    rows = _rows(path, lines, find_dialect(start, columns.is_heading), damage)
    first = list(islice(rows, FIRST_ROWS))
    position = _header_position([cells for _, cells in first], columns)
    number, header = first[position] if first else (1, [])
    fields = columns.fields(dict.fromkeys(header))
    if not any(columns.has(fields, role) for role in ("question", "messages", "content")):
        raise InputError(f"{shown(path)}:{number}: {no_question_among(header)}")
    names = [folded(name) for name in header]
    if twice := next((name for name in header if columns.is_heading(name) and names.count(folded(name)) > 1), None):
        raise InputError(f'{shown(path)}:{number}: two columns are named "{twice}"; rename one')
    # Some programs leave out the empty cells at the end of a row.
    optional = {name for role in ("feedback", "time") for name, _ in columns.found(fields, role)}
    least = max(at for at, name in enumerate(names, 1) if columns.is_heading(name) and name not in optional)
    for number, cells in chain(first[position + 1 :], rows):
        if any(map(is_garbled, cells)):
            damage.add(path, number, NOT_TEXT)
        elif len(cells) < least or any(map(str.strip, cells[len(header) :])):
            damage.add(path, number, f"{len(cells)} cells under {len(header)} headings; check its quotes")
        elif cells != header:
            yield number, dict(zip(header, cells + [""] * len(header), strict=False))


def _header_position(rows: list[list[str]], columns: Columns) -> int:
    """One known word may be a value, such as the role "user", under a header in another language."""
    position = find_header(rows, columns.is_heading)
    if position is not None and sum(map(columns.is_heading, rows[position])) > 1:
        return position
    widths = [sum(map(bool, cells)) for cells in rows]
    return widths.index(max(widths)) if max(widths, default=0) > 1 else position or 0


def _rows(path: Path, lines: Iterator[Line], dialect: Dialect, damage: Damage) -> Iterator[tuple[int, list[str]]]:
    """A quote that is never closed would swallow the rows below, so after an error they are read again."""
    taken: list[Line] = []
    again: deque[Line] = deque()

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, None):
            size = size + len(line[1]) if taken else len(line[1])
            taken.append(line)
            if size > MAX_LINE:
                raise OverflowError
            yield line[1]

    while True:
        try:
            for _, cells in read_rows(path, feed(), dialect):
                if any(map(str.strip, cells)):
                    yield taken[0][0], cells
                taken.clear()
            return
        except (InputError, OverflowError) as error:
            if not taken:
                raise
            cause = "a cell's quote is not closed; put the cell in quotes, and double each quote inside it"
            damage.add(path, taken[0][0], cause if isinstance(error, InputError) else f"{TOO_LONG}; check its quotes")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
