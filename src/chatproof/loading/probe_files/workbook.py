"""Read the sheets of an .xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from chatproof.errors import InputError, first_line
from chatproof.loading.delimited import FIRST_ROWS
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.probe_files.cells import shows_an_error
from chatproof.loading.probe_files.entry import MAX_PROBES, TOO_MANY
from chatproof.loading.probe_files.number_formats import moment_as_shown, number_as_shown
from chatproof.loading.probe_files.sheet import Row, Sheet

MAX_UNPACKED_BYTES = 100 * 2**20
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")


def read_workbook(path: Path) -> dict[str, Sheet]:
    """By their names, without those that start with _."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{shown(path)}: has a password, or is in the old .xls format; save it as a plain .xlsx")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 2**20
                raise InputError(f"{shown(path)}: unpacks to more than the limit of {limit} MB; split it")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that would be lost in saving
            return dict(_sheets(shown(path), content))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        fix = "open it in a spreadsheet and save it as .xlsx, or if it is text, name it .csv"
        raise InputError(f"{shown(path)}: is no readable workbook ({first_line(error)}); {fix}") from None


def _sheets(name: str, content: bytes) -> Iterator[tuple[str, Sheet]]:
    def opened(*, data_only: bool) -> closing[Any]:
        return closing(load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False))

    with opened(data_only=True) as workbook:
        for source in workbook.worksheets:
            if source.title.startswith("_"):
                continue
            # A sheet that is streamed has no merged cells to ask for, and one that is not would fill in every range.
            with source._get_source() as file:
                markup = file.read()
            if markup.count(b"</v></c></row>") + markup.count(b"</is></c></row>") > MAX_PROBES + FIRST_ROWS:
                raise InputError(f"{name}: {TOO_MANY}")
            formulas: set[tuple[int, int]] = set()
            if _FORMULA.search(markup):
                with opened(data_only=False) as written:
                    formulas = _formulas(written[source.title])
            sheet = _sheet(f'{name}, sheet "{source.title}"', source, formulas)
            _fill_merged(sheet, [range_boundaries(found.decode()) for found in _MERGED.findall(markup)])
            yield source.title, sheet


def _rows(source: Any) -> Iterator[tuple[int, Any]]:
    source.reset_dimensions()  # some programs state too small a size
    return enumerate(source.iter_rows(), start=1)


def _formulas(source: Any) -> set[tuple[int, int]]:
    found, sheet = set(), Sheet(source.title)
    for number, cells in _rows(source):
        sheet.add(Row(number, [""] * len(cells), ""))  # for its limits
        found |= {(number, column) for column, cell in enumerate(cells) if cell.data_type == "f"}
    return found


def _sheet(place: str, source: Any, formulas: set[tuple[int, int]]) -> Sheet:
    sheet = Sheet(place)
    for number, cells in _rows(source):
        row = Row(number, [""] * len(cells), place)
        for column, cell in enumerate(cells):
            # A program that cannot calculate leaves no value, or 0.
            if not cell.value and cell.data_type == "n" and (number, column) in formulas:
                row.cells[column] = "="
                row.faults[column] = (
                    "is a formula whose value is not in the file; save it from a spreadsheet, or for text that "
                    "starts with =, format the cell as Text"
                )
            elif cell.value is not None:
                _read_cell(cell, row, column)
        sheet.add(row)
    return sheet


def _read_cell(cell: Any, row: Row, column: int) -> None:
    value = cell.value
    row.cells[column] = str(value)
    try:
        if cell.data_type == "e":
            raise shows_an_error(value)
        if isinstance(value, str):
            text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
            row.cells[column] = re.sub(r"\r\n?", "\n", text)
        elif isinstance(value, bool):
            row.cells[column] = str(value).upper()
        elif isinstance(value, date | time | timedelta):
            row.cells[column] = moment_as_shown(value, cell.number_format)
        else:
            row.numbers[column] = value
            row.cells[column] = number_as_shown(value, cell.number_format)
    except ValueError as error:
        row.faults[column] = str(error)


def _fill_merged(sheet: Sheet, ranges: list[Any]) -> None:
    """A cell that spans rows belongs to each of them. One that spans columns is a title, or a wide cell."""
    positions = {row.number: position for position, row in enumerate(sheet.rows)}
    for left, top, right, bottom in sorted(set(ranges)):
        if (position := positions.get(top)) is None:
            continue
        first, column = sheet.rows[position], left - 1
        first.widths[column] = right - column
        for row in sheet.rows[position + 1 : position + 1 + bottom - top]:
            if row.number <= bottom:
                row.cells += [""] * (left - len(row.cells))
                row.cells[column] = first.cell(column)
                row.continued.add(column)
                row.faults |= {column: first.faults[column]} if column in first.faults else {}
                row.numbers |= {column: first.numbers[column]} if column in first.numbers else {}
