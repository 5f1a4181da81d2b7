"""A table as the first sheet of probes in an .xlsx workbook."""

import io
import warnings
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from chatproof.errors import InputError
from chatproof.loading.delimited import FIRST_ROWS
from chatproof.loading.files import shown
from chatproof.loading.probe_files.columns import key_under
from chatproof.loading.probe_files.table import holds_probes
from chatproof.loading.probe_files.workbook import read_workbook
from chatproof.loading.spelling import is_note
from chatproof.reports.harvest.table_draft import HEADINGS, TableDraft
from chatproof.reports.safe_text import for_spreadsheet

_WIDTHS = {"id": 24, "question": 45, "expected_answer": 60, "notes": 70}


class WorkbookDraft(TableDraft):
    def __init__(self, path: Path, content: bytes | None) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of extensions that openpyxl does not know
            self._workbook = _new() if content is None else load_workbook(io.BytesIO(content), rich_text=True)
        names = self._workbook.sheetnames if content is None else _likeliest_first(path)
        sheets = [self._workbook[name] for name in names if _has_questions(self._workbook[name])]
        if not sheets:
            raise InputError(f'{shown(path)}: no sheet has a column headed "question"; add one')
        self._sheet = sheets[0]
        rows = self._sheet.iter_rows(values_only=True)
        super().__init__([["" if value is None else str(value) for value in row] for row in rows])

    def content(self) -> bytes:
        self._workbook.save(file := io.BytesIO())
        return file.getvalue()

    def _store(self, row: int, column: int, text: str) -> str:
        cell = self._sheet.cell(row + 1, column + 1)
        cell.value, cell.alignment = text or None, Alignment(wrap_text=True, vertical="top")
        if text:
            # Text, and still text after an edit, however it starts.
            cell.data_type, cell.quotePrefix = "s", for_spreadsheet(text) != text
        return text


def _likeliest_first(path: Path) -> list[str]:
    """The sheets that are read. Their columns count before their names, as they do when probes are loaded."""
    sheets = read_workbook(path)
    return sorted(sheets, key=lambda name: (not holds_probes(sheets[name]), is_note(name)))


def _has_questions(sheet: Worksheet) -> bool:
    rows = sheet.iter_rows(max_row=min(FIRST_ROWS, sheet.max_row), values_only=True)
    return any(key_under(str(value)) == "question" for row in rows for value in row)


def _new() -> Workbook:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Probes", "A2"
    for column, heading in enumerate(HEADINGS, 1):
        sheet.cell(1, column, heading).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(heading, 12)
    return workbook
