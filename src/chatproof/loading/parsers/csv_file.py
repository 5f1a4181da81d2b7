"""Read the rows of a CSV or TSV file, whatever its delimiter, and find the header among them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import MAX_BYTES, read_text, shown
from chatproof.loading.parsers.sheet import MOST_ROWS, Sheet, SheetRow
from chatproof.loading.spelling import folded

# A header is sought among this many rows.
FIRST_ROWS = 50
_DIALECT_SAMPLE = 2**18
_DELIMITERS = ",;\t|"
# A table of one column has no delimiter, and its commas are text. No file holds this non-character.
_NO_DELIMITER = "\ufdd0"
_EXCEL_HINT = re.compile(r'"?sep=(.)')

IsHeading = Callable[[str], int]
"""How surely a cell is a heading: 0 for not at all."""


@dataclass(frozen=True)
class Dialect:
    """How the cells of a row are separated."""

    delimiter: str = ","
    is_spaced: bool = False
    """A space follows each delimiter, as in a file that was typed."""


def read_delimited(path: Path, is_heading: IsHeading) -> Sheet:
    """Reads a whole CSV or TSV file."""
    text, name = read_text(path), shown(path)
    sheet, lines = Sheet(name), text.split("\n", MOST_ROWS)
    rows = read_rows(path, io.StringIO(text), find_dialect(text[:_DIALECT_SAMPLE], is_heading))
    # A spreadsheet does not show the line that names the delimiter.
    for number, (line, cells) in enumerate(rows, start=0 if text.startswith("sep=") else 1):
        sheet.add(row := SheetRow(number, cells, f"{name}:{line}"))
        if " " in (written := lines[min(line, MOST_ROWS) - 1]):
            spaced = ((column, cell) for column, cell in enumerate(cells) if cell[:1] == " " and cell[-1] != " ")
            row.loose = {column for column, cell in spaced if cell in written and f'"{cell}' not in written}
    return sheet


def find_dialect(start: str, is_heading: IsHeading) -> Dialect:
    """Returns the dialect in which a row near the start is most like a header."""
    hint = _EXCEL_HINT.match(start)
    headers, likeness = {}, {}
    for delimiter in hint[1] if hint else _DELIMITERS:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # which `read_rows` reports
            rows.extend(islice(csv.reader(io.StringIO(start), delimiter=delimiter), FIRST_ROWS))
        position = find_header(rows, is_heading)
        header = headers[delimiter] = [] if position is None else rows[position]
        weights = [weight for cell in header if (weight := is_heading(cell))]
        # Further down, a list in a cell may look like a header with another delimiter.
        likeness[delimiter] = max(weights, default=0), len(weights) > 1, -(position or 0), sum(weights), len(header)
    delimiter = max(likeness, key=lambda one: likeness[one])
    if len(header := headers[delimiter]) == 1:
        return Dialect(_NO_DELIMITER)
    later = [cell for cell in header[1:] if cell]
    return Dialect(delimiter, is_spaced=bool(later) and all(cell.startswith(" ") for cell in later))


def find_header(rows: Sequence[Sequence[str]], is_heading: IsHeading) -> int | None:
    """Returns the position of the first row that has the most known headings. Any above it are a title."""
    counts = [sum({folded(cell): is_heading(cell) for cell in row}.values()) for row in rows[:FIRST_ROWS]]
    return counts.index(max(counts)) if any(counts) else None


def read_rows(path: Path, lines: Iterable[str], dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Yields each row with the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    reader = csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=dialect.is_spaced, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{shown(path)}:{line}: a cell starts with a quote (") and does not end with one; put the whole cell in '
            'quotes and double each quote inside it, as in """Hi"" she said"'
        ) from None
