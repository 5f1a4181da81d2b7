"""A table's cells as text, from a CSV or TSV file or from a sheet of a workbook."""

import io
from dataclasses import dataclass, field
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.delimited import FIRST_ROWS, IsHeading, find_dialect, read_rows
from chatproof.loading.files import read_text, shown
from chatproof.loading.probe_files.entry import MAX_PROBES, TOO_MANY
from chatproof.loading.tree import MAX_VALUES

# Those of a spreadsheet, which may write out all of its empty rows and columns.
_MOST_ROWS, _MOST_COLUMNS = 2**20, 2**14
_MOST_CELLS = 10 * MAX_VALUES
_START = 2**18


@dataclass
class Row:
    number: int
    cells: list[str]
    place: str
    numbers: dict[int, float] = field(default_factory=dict)
    """The values of the cells that are numbers, whatever their format."""
    faults: dict[int, str] = field(default_factory=dict)
    """Why a cell's text cannot be trusted."""
    widths: dict[int, int] = field(default_factory=dict)
    """How many columns a merged cell spans."""
    continued: set[int] = field(default_factory=set)
    """The cells that are merged with the one above."""
    loose: set[int] = field(default_factory=set)
    """The cells that follow a delimiter and a space, as the rest of a sentence would."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def place_of(self, column: int | None) -> str:
        if column is None:
            return f"{self.place}, row {self.number}"
        letters, left = "", column + 1
        while left:
            left, letter = divmod(left - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.place}, cell {letters}{self.number}"


class Sheet:
    """The rows that are not empty."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.rows: list[Row] = []
        self._cells = 0

    def add(self, row: Row) -> None:
        self._cells += len(row.cells)
        if row.number > _MOST_ROWS or len(row.cells) > _MOST_COLUMNS or self._cells > _MOST_CELLS:
            raise InputError(
                f"{self.place}: larger than the limit of {_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns or "
                f"{_MOST_CELLS:,} cells, empty ones included; copy the probes into a new file"
            )
        if "".join(row.cells).strip():
            self.rows.append(row)
        if len(self.rows) > MAX_PROBES + FIRST_ROWS:
            raise InputError(f"{self.place}: {TOO_MANY}")


def read_delimited(path: Path, is_heading: IsHeading) -> Sheet:
    text, name = read_text(path), shown(path)
    sheet, lines = Sheet(name), text.split("\n", _MOST_ROWS)
    rows = read_rows(path, io.StringIO(text), find_dialect(text[:_START], is_heading))
    # A spreadsheet does not show the line that names the delimiter.
    for number, (line, cells) in enumerate(rows, start=0 if text.startswith("sep=") else 1):
        sheet.add(row := Row(number, cells, f"{name}:{line}"))
        if " " in (written := lines[min(line, _MOST_ROWS) - 1]):
            spaced = ((column, cell) for column, cell in enumerate(cells) if cell[:1] == " " and cell[-1] != " ")
            row.loose = {column for column, cell in spaced if cell in written and f'"{cell}' not in written}
    return sheet
