"""A table as the first sheet of probes in an .xlsx workbook."""

import io
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from chatproof.errors import InputError
from chatproof.features.harvest.output.table_draft import HEADINGS, TableDraft
from chatproof.features.harvest.output.xlsx_edit import with_cells
from chatproof.loading.delimited import FIRST_ROWS
from chatproof.loading.files import shown
from chatproof.loading.probe_files.columns import key_under
from chatproof.loading.probe_files.table import holds_probes
from chatproof.loading.probe_files.workbook import read_workbook
from chatproof.loading.spelling import is_note

_WIDTHS = {"id": 24, "question": 45, "expected_answer": 60, "notes": 70}


class WorkbookDraft(TableDraft):
    def __init__(self, path: Path, content: bytes | None) -> None:
        self._original = content or _new()
        self._cells: dict[int, dict[int, str]] = {}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of extensions that openpyxl does not know
            with closing(load_workbook(io.BytesIO(self._original), read_only=True, keep_links=False)) as workbook:
                sheets: list[Any] = [workbook[name] for name in (_likeliest_first(path) if content else ["Probes"])]
                if not (sheet := next(filter(_has_questions, sheets), None)):
                    raise InputError(f'{shown(path)}: no sheet has a column headed "question"; add one')
                rows = sheet.iter_rows(values_only=True)
                super().__init__([["" if value is None else str(value) for value in row] for row in rows])
                with sheet._get_source() as part:
                    self._part: str = part.name

    def content(self) -> bytes:
        return with_cells(self._original, self._part, self._cells)

    def _store(self, row: int, column: int, text: str) -> str:
        self._cells.setdefault(row + 1, {})[column + 1] = text
        return text


def _likeliest_first(path: Path) -> list[str]:
    """The sheets that are read. Their columns count before their names, as they do when probes are loaded."""
    sheets = read_workbook(path)
    return sorted(sheets, key=lambda name: (not holds_probes(sheets[name]), is_note(name)))


def _has_questions(sheet: Any) -> bool:
    sheet.reset_dimensions()  # some programs state too small a size
    rows = sheet.iter_rows(max_row=FIRST_ROWS, values_only=True)
    return any(key_under(str(value)) == "question" for row in rows for value in row)


def _new() -> bytes:
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Probes", "A2"
    for column, heading in enumerate(HEADINGS, 1):
        sheet.cell(1, column, heading).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(heading, 12)
    workbook.save(file := io.BytesIO())
    return file.getvalue()
