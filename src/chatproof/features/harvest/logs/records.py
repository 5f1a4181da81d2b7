"""Stream the records of one log file: the objects of JSON Lines, or the rows of a table.

`loading/` reads a small file whole and stops at a fault. A log is large, so here a damaged line is counted and skipped.
"""

import gzip
import io
import json
import re
import shutil
import tempfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.features.harvest.logs.columns import Columns, no_question_among
from chatproof.loading.files import MAX_BYTES, encoding_of, shown
from chatproof.loading.parsers.csv_file import FIRST_ROWS, Dialect, find_dialect, find_header, read_rows
from chatproof.loading.parsers.json_file import bare
from chatproof.loading.parsers.json_lines import parse_values
from chatproof.loading.spelling import folded

MAX_LINE = 8 * 2**20
MAX_SKIPPED_SHOWN = 5
_TOO_LONG = f"longer than the limit of {MAX_LINE // 2**20} MB"
_NOT_TEXT = "not readable as text; save the log as UTF-8"
_ONE_TO_A_LINE = "write one conversation to a line, as `jq -c '.[]'` does"
# The first line may be cut, as by `tail -c`.
_OPENS_AS_JSON = re.compile(r'\s*[{[]|.*\n\{"')
_START_SIZE = 2**16
_UNDECODED = re.compile("[\udc80-\udcff]")
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_INSIDE_A_CHARACTER = bytes(range(0x80, 0xC0))
_WIDE = ("utf-16", "utf-32")

# Each has the number of the line on which it starts.
_Lines = Iterator[tuple[int, str]]
_Records = Iterator[tuple[int, dict[str, Any]]]


class LogFile:
    """Reads a log in any common encoding, gzipped or not, and keeps count of the lines that it skips."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.name = shown(path)
        self.skipped_count = 0
        self.first_skipped: list[str] = []
        self._path, self._columns = path, columns

    def skip(self, line: int, cause: str) -> None:
        self.skipped_count += 1
        if len(self.first_skipped) < MAX_SKIPPED_SHOWN:
            self.first_skipped.append(f"{self.name}:{line}: {cause}")

    def records(self, advance: Callable[[int], None]) -> _Records:
        """Yield each record with its line number. `advance` is told how many more bytes have been read."""
        start: list[tuple[int, str]] = []  # enough lines to tell the format
        lines, size = self._lines(advance), 0
        for number, line in lines:
            if line.strip() or start:
                start.append((number, line))
            if (size := size + len(line)) > _START_SIZE and start:
                break
        if not start:
            return
        text, lines = "".join(line for _, line in start), chain(start, lines)
        suffixes = {suffix.lower() for suffix in self._path.suffixes}
        is_json = _OPENS_AS_JSON.match(text) or suffixes & {".json", ".jsonl", ".ndjson"}
        if suffixes & {".csv", ".tsv"} or not is_json:
            yield from self._table(lines, find_dialect(text[:_START_SIZE], self._columns.is_heading))
            return
        is_indented = start[0][1].rstrip().endswith(("{", "["))
        for number, value in self._indented_json(lines) if is_indented else self._json_lines(lines):
            for record in _records_in(value, self._columns):
                if isinstance(record, dict):
                    yield number, record
                else:
                    self.skip(number, 'not an object; write {"messages": [...]} or {"question": ..., "answer": ...}')

    def _lines(self, advance: Callable[[int], None]) -> _Lines:
        """Yield the lines. One that is too long is cut to one character over the limit."""
        number = done = 0
        try:
            with _opened(self._path) as file, _decoded(self._path, file) as text:
                while line := text.readline(MAX_LINE + 1):
                    number += 1
                    rest = line
                    while len(rest) > MAX_LINE and not rest.endswith("\n"):
                        rest = text.readline(MAX_LINE + 1)
                    yield number, line if len(line) > MAX_LINE else line.lstrip("\ufeff")
                    if (position := file.tell()) > done:
                        advance(position - done)
                        done = position
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.skip(number + 1, "the compressed file breaks off, so the rest is missing; copy it again")
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}") from None

    def _json_lines(self, lines: _Lines) -> Iterator[tuple[int, Any]]:
        for number, line in lines:
            if len(line) > MAX_LINE:
                self.skip(number, f"{_TOO_LONG}; {_ONE_TO_A_LINE}")
            elif _UNDECODED.search(line):
                self.skip(number, _NOT_TEXT)
            elif (text := line.strip().removesuffix(",")) and not text.startswith(("//", "#", "```")):
                try:
                    yield number, _parse_line(text)
                except (ValueError, RecursionError):
                    self.skip(number, "not valid JSON; complete the line or remove it")

    def _indented_json(self, lines: _Lines) -> Iterator[tuple[int, Any]]:
        """Read the file whole, as it has no lines to stream. So only a small one is accepted."""
        pieces: list[str] = []
        size = 0
        for number, line in lines:
            if (size := size + len(line)) > MAX_BYTES:
                raise InputError(f"{self.name}: indented JSON is read up to {MAX_BYTES // 2**20} MB; {_ONE_TO_A_LINE}")
            pieces.append(line if pieces else "\n" * (number - 1) + line)
        problems: list[str] = []
        for tree in parse_values(self._path, "".join(pieces), problems):
            yield tree.first_line, tree.data
        if problems:
            raise InputError(problems[0])

    def _table(self, lines: _Lines, dialect: Dialect) -> _Records:
        columns, rows = self._columns, self._rows(lines, dialect)
        first = list(islice(rows, FIRST_ROWS))
        position = _header_position([cells for _, cells in first], columns)
        number, header = first[position] if first else (1, [])
        fields = columns.fields(dict.fromkeys(header))
        if not any(columns.has(fields, role) for role in ("question", "messages", "content")):
            raise InputError(f"{self.name}:{number}: {no_question_among(header)}")
        names = [folded(name) for name in header]
        if twice := next((name for name in header if columns.is_heading(name) and names.count(folded(name)) > 1), None):
            raise InputError(f'{self.name}:{number}: two columns are named "{twice}"; rename one')
        # Some programs leave out the empty cells at the end of a row.
        optional = {name for role in ("feedback", "time") for name, _ in columns.found(fields, role)}
        min_cells = max(at for at, name in enumerate(names, 1) if columns.is_heading(name) and name not in optional)
        for number, cells in chain(first[position + 1 :], rows):
            if any(map(_UNDECODED.search, cells)):
                self.skip(number, _NOT_TEXT)
            elif len(cells) < min_cells or any(map(str.strip, cells[len(header) :])):
                self.skip(number, f"{len(cells)} cells under {len(header)} headings; check its quotes")
            elif cells != header:
                yield number, dict(zip(header, cells + [""] * len(header), strict=False))

    def _rows(self, lines: _Lines, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
        """Yield the rows. A quote that is never closed swallows the lines below it, so those are then read again."""
        in_row: list[tuple[int, str]] = []
        again: deque[tuple[int, str]] = deque()

        def feed() -> Iterator[str]:
            size = 0
            while line := again.popleft() if again else next(lines, None):
                size = size + len(line[1]) if in_row else len(line[1])
                in_row.append(line)
                if size > MAX_LINE:
                    raise OverflowError
                yield line[1]

        while True:
            try:
                for _, cells in read_rows(self._path, feed(), dialect):
                    if any(map(str.strip, cells)):
                        yield in_row[0][0], cells
                    in_row.clear()
                return
            except (InputError, OverflowError) as error:
                if not in_row:
                    raise
                cause = "a cell's quote is not closed; put the cell in quotes, and double each quote inside it"
                self.skip(in_row[0][0], cause if isinstance(error, InputError) else f"{_TOO_LONG}; check its quotes")
                again.extendleft(reversed(in_row[1:]))
                in_row.clear()


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader | io.BufferedRandom]:
    """Open the file. A pipe is copied, as a log is read twice: its encoding may show only in its last line."""
    with path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def _decoded(path: Path, file: io.BufferedReader | io.BufferedRandom) -> io.TextIOWrapper:
    stream = gzip.GzipFile(fileobj=file, mode="rb") if file.peek(2).startswith(_GZIP) else file
    if (start := stream.peek(4)[:4]) == _ZIP:
        raise InputError(f"{shown(path)}: a workbook or a zip archive; save the log as CSV or JSON Lines")
    # `tail -c` may cut a log inside a character.
    stream.seek(len(start) - len(start.lstrip(_INSIDE_A_CHARACTER)))
    encoding = encoding_of(path, stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, "replace" if encoding.startswith(_WIDE) else "surrogateescape")


def _parse_line(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except ValueError:  # only now, as looking for comments and trailing commas is slow
        return json.loads(bare(line), strict=False)


def _records_in(value: Any, columns: Columns) -> list[Any]:
    """Unpack an array of records, which may be inside an object. An array of bare messages is one conversation."""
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


def _header_position(rows: list[list[str]], columns: Columns) -> int:
    """Find the header. One known word is too few: it may be a value, such as "user", under foreign headings."""
    position = find_header(rows, columns.is_heading)
    if position is not None and sum(map(columns.is_heading, rows[position])) > 1:
        return position
    widths = [sum(map(bool, cells)) for cells in rows]
    return widths.index(max(widths)) if max(widths, default=0) > 1 else position or 0
