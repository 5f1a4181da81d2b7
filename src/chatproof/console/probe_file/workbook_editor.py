"""Add probes to an .xlsx workbook by editing the XML of their sheet, and copy every other byte of it.

openpyxl would save only what it understands, without charts, pictures, slicers or the values of formulas.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import Font
from openpyxl.utils import column_index_from_string, get_column_letter

from chatproof.console.probe_file.table_editor import TableEditor
from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.parsers.csv_file import FIRST_ROWS
from chatproof.loading.parsers.workbook import read_workbook
from chatproof.loading.probe_files import sheets_of_probes
from chatproof.loading.probe_files.table import holds_probes
from chatproof.loading.probe_files.table_layout import key_meant_by
from chatproof.loading.spelling import is_note
from chatproof.reports.safe_text import for_spreadsheet

_WIDTHS = {"id": 24, "question": 45, "expected_answer": 60, "expect": 12, "tags": 12, "notes": 70}
_LONGEST_CELL = 32_767  # Excel calls a workbook with a longer one damaged
_STYLES = "xl/styles.xml"


class WorkbookEditor(TableEditor):
    """Edits the first sheet of a workbook that holds probes."""

    def __init__(self, path: Path, content: bytes | None, headings: Sequence[str]) -> None:
        self._path, self._original = path, content or _new_workbook(headings)
        # In the order in which probes are loaded: a sheet's columns count before its name.
        known = sheets_of_probes(read_workbook(path)) if content else {}
        names = sorted(known, key=lambda name: (not holds_probes(known[name]), is_note(name)))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of extensions that openpyxl does not know
            reader = ExcelReader(io.BytesIO(self._original), read_only=True, keep_links=False)
            reader.read()
            with closing(reader.wb) as workbook:
                sheets: list[Any] = [workbook[name] for name in (names if content else ["Probes"])]
                if not (sheet := next(filter(_has_questions, sheets), None)):
                    raise InputError(f'{shown(path)}: no sheet has a column headed "question"; add one')
                rows = sheet.iter_rows(values_only=True)
                super().__init__([["" if value is None else str(value) for value in row] for row in rows])
                self._part = next(link.target for one, link in reader.parser.find_sheets() if one.name == sheet.title)

    def content(self) -> bytes:
        if any(len(text) > _LONGEST_CELL for row in self._changed.values() for text in row.values()):
            cause = f"a cell holds at most {_LONGEST_CELL:,} characters"
            raise InputError(f"{shown(self._path)} is left as it is, as {cause}; write to a .json or .yaml file")
        with (
            zipfile.ZipFile(io.BytesIO(self._original)) as source,
            zipfile.ZipFile(file := io.BytesIO(), "w") as target,
        ):
            changed: dict[str, str] = {}
            styles = (0, 0)
            if _STYLES in source.namelist():
                changed[_STYLES], styles = _with_styles(source.read(_STYLES).decode())
            sheet = _with_rows(source.read(self._part).decode(), self._changed, styles)
            # The size that a sheet states is optional, and some programs would read no further than the old one.
            changed[self._part] = _element("dimension").sub("", sheet, count=1)
            for part in source.infolist():
                target.writestr(part, changed.get(part.filename) or source.read(part))
        return file.getvalue()


def _has_questions(sheet: Any) -> bool:
    sheet.reset_dimensions()  # some programs state too small a size
    rows = sheet.iter_rows(max_row=FIRST_ROWS, values_only=True)
    return any(key_meant_by(str(value)) == "question" for row in rows for value in row)


def _new_workbook(headings: Sequence[str]) -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Probes", "A2"
    for column, heading in enumerate(headings, 1):
        sheet.cell(1, column, heading).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(heading, 30)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _element(name: str) -> re.Pattern[str]:
    """Make a pattern for an XML element that cannot hold another of its name."""
    return re.compile(
        rf"<(?P<ns>(?:\w+:)?){name}(?P<attributes>\s[^>]*?)?(?:/>|>(?P<body>.*?)</(?P=ns){name}>)", re.DOTALL
    )


def _attribute(element: re.Match[str] | None, name: str) -> str:
    found = element and re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", element["attributes"] or "")
    return found[1] if found else ""


def _with_styles(markup: str) -> tuple[str, tuple[int, int]]:
    """Add a style for wrapped text, and one that also keeps it text after an edit. Return their numbers too."""
    if not (table := _element("cellXfs").search(markup)) or not table["body"]:
        return markup, (0, 0)
    ns, styles = table["ns"], [one[0] for one in _element("xf").finditer(table["body"])]
    plain, quoted = (
        f'<{ns}xf numFmtId="0" fontId="0" fillId="0" borderId="0" applyAlignment="1"{quote}>'
        f'<{ns}alignment vertical="top" wrapText="1"/></{ns}xf>'
        for quote in ("", ' quotePrefix="1"')
    )
    styles += [one for one in (plain, quoted) if one not in styles]
    new = f'<{ns}cellXfs count="{len(styles)}">{"".join(styles)}</{ns}cellXfs>'
    return markup[: table.start()] + new + markup[table.end() :], (styles.index(plain), styles.index(quoted))


def _with_rows(markup: str, cells: dict[int, dict[int, str]], styles: tuple[int, int]) -> str:
    data = _element("sheetData").search(markup)
    assert data, "a sheet of probes has cells"
    ns, rows = data["ns"], _numbered("row", data["body"], int)
    written = {number: row[0] for number, row in rows.items()}
    for number, texts in cells.items():
        row = rows.get(number)
        old = _numbered("c", row and row["body"], lambda place: column_index_from_string(place.rstrip("0123456789")))
        new = {column: cell[0] for column, cell in old.items()}
        for column, text in texts.items():
            style = styles[1] if for_spreadsheet(text) != text else _attribute(old.get(column), "s") or styles[0]
            start = f'<{ns}c r="{get_column_letter(column)}{number}" s="{style}"'
            value = f'<{ns}is><{ns}t xml:space="preserve">{_as_xml(text)}</{ns}t></{ns}is>'
            new[column] = f'{start} t="inlineStr">{value}</{ns}c>' if text else f"{start}/>"
        attributes = re.sub(r"""\s(?:r|spans)\s*=\s*["'][^"']*.""", "", (row and row["attributes"]) or "")
        written[number] = f'<{ns}row r="{number}"{attributes}>{_in_order(new)}</{ns}row>'
    return markup[: data.start("body")] + _in_order(written) + markup[data.end("body") :]


def _as_xml(text: str) -> str:
    """Escape the text. XML has no control characters, so a workbook has a code of its own for them."""
    return re.sub(r"[\0-\x08\x0b-\x1f]", lambda found: f"_x{ord(found[0]):04X}_", escape(text))


def _numbered(name: str, markup: str | None, number_of: Callable[[str], int]) -> dict[int, re.Match[str]]:
    """Find the rows or cells by number. One that does not state its place follows the one before it."""
    found, number = {}, 0
    for element in _element(name).finditer(markup or ""):
        number = number_of(place) if (place := _attribute(element, "r")) else number + 1
        found[number] = element
    return found


def _in_order(elements: Mapping[int, str]) -> str:
    return "".join(elements[number] for number in sorted(elements))
