"""A table as CSV or TSV, in the delimiter, encoding and line ends that it was last saved with."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from chatproof.features.harvest.data import Written
from chatproof.features.harvest.output.table_draft import HEADINGS, TableDraft
from chatproof.loading.delimited import find_dialect, read_rows
from chatproof.loading.files import decode, encode_like, encoding_of
from chatproof.loading.probe_files.columns import is_heading
from chatproof.reports.safe_text import for_spreadsheet

# Without the mark, Excel does not read UTF-8.
_FOR_EXCEL = "utf-8-sig"
ALTERED = "has an apostrophe added, lest it be a formula; for the visitor's very words, harvest into .xlsx or .json"


def is_altered(probe: Written) -> bool:
    """Whether it would ask another question than the visitor did."""
    return any(for_spreadsheet(turn["question"]) != turn["question"] for turn in probe.get("turns", [probe]))


class CsvDraft(TableDraft):
    def __init__(self, path: Path, content: bytes | None) -> None:
        if content is None:
            content = (("\t" if path.suffix.lower() == ".tsv" else ",").join(HEADINGS) + "\r\n").encode(_FOR_EXCEL)
        text = decode(path, content)
        self._dialect = find_dialect(text, is_heading)
        self._path, self._original = path, content
        self._newline = "\r\n" if b"\r" in content else "\n"
        lines = list(io.StringIO(text))
        starts, rows = zip(*read_rows(path, lines, self._dialect), strict=True)
        ends = [*starts[1:], len(lines) + 1]
        as_saved = list(io.StringIO(content.decode(encoding_of(path, io.BytesIO(content))), newline=""))
        self._untouched = {row: "".join(as_saved[start - 1 : ends[row] - 1]) for row, start in enumerate(starts)}
        super().__init__(list(rows))
        self._was_one_column = len(rows[self._header]) == 1

    def change(self, replaced: Sequence[Written], added: Sequence[Written]) -> None:
        super().change(list(map(_noted, replaced)), list(map(_noted, added)))

    def content(self) -> bytes:
        text = "".join(map(self._line, range(len(self._rows))))
        return encode_like(self._path, self._original, text, if_ascii=_FOR_EXCEL)

    def _store(self, row: int, column: int, text: str) -> str:
        self._untouched.pop(row, None)
        return for_spreadsheet(text)

    def _line(self, row: int) -> str:
        if row in self._untouched and not self._was_one_column:
            return self._untouched[row] + self._newline * (not self._untouched[row].endswith(("\r", "\n")))
        delimiter = "," if self._was_one_column else self._dialect.delimiter
        # All in quotes, as a spreadsheet may also split at a delimiter that is not the file's, and so start a formula.
        csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL).writerow(self._rows[row])
        return line.getvalue().removesuffix("\r\n") + self._newline


def _noted(probe: Written) -> Written:
    return probe | {"notes": f"The question {ALTERED}.\n{probe['notes']}"} if is_altered(probe) else probe
