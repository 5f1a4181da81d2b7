"""A table's cells as text, from a CSV or TSV file or from a sheet of a workbook."""

from dataclasses import dataclass, field
from datetime import date

from chatproof.errors import InputError
from chatproof.loading.parsers.tree import MAX_VALUES

# These are the limits of a spreadsheet, which may write out all of its empty rows and columns.
MOST_ROWS, _MOST_COLUMNS = 2**20, 2**14
_MOST_CELLS = 10 * MAX_VALUES


@dataclass
class SheetRow:
    """One row's cells as text, and what else the file says about them, by column."""

    number: int
    cells: list[str]
    place: str
    numbers: dict[int, float] = field(default_factory=dict)
    """The values of the cells that are numbers, whatever their format."""
    days: dict[int, date] = field(default_factory=dict)
    """The values of the cells that are dates, whatever their format."""
    links: dict[int, str] = field(default_factory=dict)
    """The addresses of the cells that are hyperlinks."""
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
        """Names a cell for a message, as in "cell C4", or without a column the whole row."""
        if column is None:
            return f"{self.place}, row {self.number}"
        letters, left = "", column + 1
        while left:
            left, letter = divmod(left - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.place}, cell {letters}{self.number}"


class Sheet:
    """The rows of a table that are not empty. `place` names it for a message."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.rows: list[SheetRow] = []
        self._cells = 0

    def add(self, row: SheetRow) -> None:
        self._cells += len(row.cells)
        if row.number > MOST_ROWS or len(row.cells) > _MOST_COLUMNS or self._cells > _MOST_CELLS:
            raise InputError(
                f"{self.place}: larger than the limit of {MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns or "
                f"{_MOST_CELLS:,} cells, empty ones included; copy the probes into a new file"
            )
        if "".join(row.cells).strip():
            self.rows.append(row)


def error_in_cell(error: str) -> ValueError:
    """Returns the problem of a cell that shows a spreadsheet's error, such as #NAME?."""
    return ValueError(f"shows {error}; correct the formula, or for text, format the cell as Text and retype it")
