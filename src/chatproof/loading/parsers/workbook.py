"""Read the sheets of an .xlsx workbook. A number or a date is taken as its cell shows it, as that is what was typed."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from chatproof.errors import InputError, first_line
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.parsers.hyperlinks import add_links, link_in_formula
from chatproof.loading.parsers.sheet import Sheet, SheetRow, error_in_cell

_MAX_UNPACKED_BYTES = 100 * 2**20
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")
_RETYPE = "format the cell as Text, and type it again"
_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|(?P<layout>\[[^\]]*\]|[_*].)'
    r"|(?P<code>[#0?][#0?,.]*|general|@|am/pm|y+|m+|d+|h+|s+)|(?P<other>.)",
    re.IGNORECASE,
)
# These stand for the reader's own way to write a date, which the file does not tell.
_BY_LOCALE = re.compile(r"(?:mm-dd-yy|mm/dd/yy|m/d/yy h:mm)$|\[\$-(?:F800|x-sysdate)\]", re.IGNORECASE)
# The code of each English locale ends in 09.
_FOREIGN_NAMES = re.compile(r"\[\$-(?![0-9A-F]*09\]|en|F800|x-sys)[^\]]+\].*(?:mmm|ddd)", re.IGNORECASE)
_NAMES_IN_DATES = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
_MOST_DIGITS = 15


def read_workbook(path: Path) -> dict[str, Sheet]:
    """Returns the sheets by their names, without those whose name starts with _."""
    content = read_bytes(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{shown(path)}: has a password, or is in the old .xls format; save it as a plain .xlsx")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                limit = _MAX_UNPACKED_BYTES // 2**20
                raise InputError(f"{shown(path)}: unpacks to more than the limit of {limit} MB; split it")
        with warnings.catch_warnings(action="ignore"):  # they are about styles that would be lost in saving
            values, formulas = (
                load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
                for data_only in (True, False)
            )
            names = [sheet.title for sheet in values.worksheets if not sheet.title.startswith("_")]
            return {name: _sheet(f'{shown(path)}, sheet "{name}"', values[name], formulas[name]) for name in names}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        fix = "open it in a spreadsheet and save it as .xlsx, or if it is text, name it .csv"
        raise InputError(f"{shown(path)}: is no readable workbook ({first_line(error)}); {fix}") from None


def _sheet(place: str, values: Any, formulas: Any) -> Sheet:
    """Reads a sheet. openpyxl gives either a cell's value or its formula, so it is opened in both ways."""
    sheet = Sheet(place)
    for source in (values, formulas):
        source.reset_dimensions()  # some programs state too small a size
    for number, (cells, written) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), start=1):
        row = SheetRow(number, [""] * len(cells), place)
        for column, cell in enumerate(cells):
            # A program that cannot calculate leaves no value, or 0.
            if not cell.value and cell.data_type == "n" and written[column].data_type == "f":
                row.cells[column] = "="
                row.faults[column] = (
                    "is a formula whose value is not in the file; save it from a spreadsheet, or for text that "
                    "starts with =, format the cell as Text"
                )
            elif cell.value is not None:
                _read_cell(cell, row, column)
        for column, cell in enumerate(written):
            if cell.data_type == "f" and (link := link_in_formula(str(cell.value), row)):
                row.links[column] = link.address
                if row.cells[column] == "=" and link.name:
                    row.cells[column] = link.name
                    row.faults.pop(column, None)
        sheet.add(row)
    # openpyxl has no public way to the merged cells and links of a streamed sheet, and without streaming it would
    # fill in every cell of every range. So they are read from the sheet's XML.
    with values._get_source() as file:
        markup = file.read()
    add_links(sheet, markup, values.parent._archive, values._worksheet_path)
    _fill_merged(sheet, [range_boundaries(found.decode()) for found in _MERGED.findall(markup)])
    return sheet


def _read_cell(cell: Any, row: SheetRow, column: int) -> None:
    value = cell.value
    row.cells[column] = str(value)
    try:
        if cell.data_type == "e":
            raise error_in_cell(value)
        if isinstance(value, str):
            text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
            row.cells[column] = re.sub(r"\r\n?", "\n", text)
        elif isinstance(value, bool):
            row.cells[column] = str(value).upper()
        elif isinstance(value, date | time | timedelta):
            row.days |= {column: value} if isinstance(value, date) else {}
            row.cells[column] = _date_as_shown(value, cell.number_format)
        else:
            row.numbers[column] = value
            row.cells[column] = _number_as_shown(value, cell.number_format)
    except ValueError as error:
        row.faults[column] = str(error)


def _fill_merged(sheet: Sheet, ranges: list[Any]) -> None:
    """Copies a cell that spans rows into each of them. One that spans columns is a title, or a wide cell."""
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
                row.days |= {column: first.days[column]} if column in first.days else {}
                row.links |= {column: first.links[column]} if column in first.links else {}


def _number_as_shown(number: float, number_format: str) -> str:
    """Writes a number in its cell's format, but never rounded. Raises ValueError if what was typed is lost."""
    if abs(number) >= 10**_MOST_DIGITS:
        raise ValueError(f"a spreadsheet keeps only {_MOST_DIGITS} digits of a number; {_RETYPE}")
    if re.search(r"[#?]/[?0-9]", number_format):
        raise ValueError(f"the spreadsheet has made this a fraction; {_RETYPE}")
    parts = _format_parts(number_format.partition("_)_(")[0])  # openpyxl's Accounting format has lost its semicolons
    value = Decimal(f"{abs(number):.{_MOST_DIGITS}g}") * (100 if ("%", False) in parts else 1)
    codes = [text for text, is_code in parts if is_code]
    if any(code.endswith(",") for code in codes):
        raise ValueError(f"its format shows it in thousands or millions; {_RETYPE}")
    sign = "-" * (number < 0)
    if len(codes) != 1:
        if len(codes) > 1 and "e" not in number_format.lower():  # as for a telephone number
            raise ValueError(f"its format adds signs between the digits; {_RETYPE}")
        return sign + _digits(value, "0")
    return sign + "".join(_digits(value, text) if is_code else text for text, is_code in parts).strip()


def _date_as_shown(moment: date | time | timedelta, number_format: str) -> str:
    """Writes a date or a time in its cell's format. Raises ValueError if what was typed is lost."""
    if isinstance(moment, timedelta):
        raise ValueError(f"the spreadsheet has made this a duration; {_RETYPE}")
    if number_format.lower().replace("\\", "") in ("d-mmm", "dd-mmm", "mmm-yy"):  # what becomes of 3-5, 1/2 or 24/7
        raise ValueError(f"the spreadsheet has made this a date; {_RETYPE}")
    if _FOREIGN_NAMES.match(number_format):
        raise ValueError(f"its format names the month or the day in another language than English; {_RETYPE}")
    if isinstance(moment, time):
        moment = datetime.combine(date(1900, 1, 1), moment)
    elif not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if _BY_LOCALE.match(number_format) or number_format.lower().startswith("yyyy-mm-dd h"):
        return moment.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
    parts = _format_parts(number_format)
    codes = [text.lower() for text, is_code in parts if is_code]
    written = iter(_date_part(moment, codes, index) for index in range(len(codes)))
    return "".join(next(written) if is_code else text for text, is_code in parts).strip()


def _format_parts(number_format: str) -> list[tuple[str, bool]]:
    """Returns the parts of the format's first section, each with whether it is a code or literal text."""
    parts = []
    for part in _FORMAT_PART.finditer(number_format):
        if part["other"] == ";":
            break
        if part.lastgroup != "layout":
            parts.append((part[part.lastgroup or 0], part.lastgroup == "code"))
    return parts


def _digits(value: Decimal, code: str) -> str:
    before, _, after = code.partition(".")
    whole, _, fraction = f"{value.normalize():f}".partition(".")
    whole = f"{int(whole):,}" if "," in before else whole.zfill(before.count("0"))
    return f"{whole}.{fraction.ljust(after.count('0'), '0')}".removesuffix(".")


def _date_part(moment: datetime, codes: list[str], index: int) -> str:
    code = codes[index]
    if name := _NAMES_IN_DATES.get(code) or _NAMES_IN_DATES.get(code[:4]):
        return moment.strftime(name)
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    around = "".join(other[0] for other in ["-", *codes, "-"][index : index + 3])
    numbers = {
        "m": moment.minute if around[0] == "h" or around[2] == "s" else moment.month,
        "d": moment.day,
        "h": (moment.hour - 1) % 12 + 1 if "am/pm" in codes else moment.hour,
        "s": moment.second,
    }
    return str(numbers.get(code[0], 0)).zfill(len(code))
