"""Add probes to a table under whatever columns it has, and write it as CSV or TSV."""

import csv
import io
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from chatproof.console.probe_file.cells import Row, as_rows, with_line_feeds
from chatproof.console.probe_file.data import ProbeData, turns_of
from chatproof.loading.descriptions import with_description_as_a_check
from chatproof.loading.files import decode, encode_like, encoding_of
from chatproof.loading.parsers.csv_file import find_dialect, read_rows
from chatproof.loading.probe_files.table_layout import header_in, is_heading, key_meant_by, key_under
from chatproof.loading.spelling import folded
from chatproof.reports.safe_text import for_spreadsheet, visible

ALTERED = "has an apostrophe added, lest it be a formula; for its very words, write to .xlsx or .json"
# An apostrophe in these does little harm. In any other key it would change what is checked, and the file is not saved.
_PROSE = ("question", "expected_answer", "source", "goal", "persona", "skip", "known_failure")
_FOR_EXCEL = "utf-8-sig"  # without the byte-order mark, Excel does not read UTF-8


class TableEditor:
    """Edits rows of probes, one for each turn, and adds the columns that are missing. A subclass writes the file."""

    def __init__(self, rows: list[list[str]], as_stored: Callable[[str], str] = str) -> None:
        self._rows, self._as_stored = rows, as_stored
        self._header = header_in(rows) or 0
        self._changed: dict[int, dict[int, str]] = {}  # texts by row and column, both counted from 1

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe's rows."""
        return {
            name: [sorted(filter(None, map(str.strip, self._rows[row]))) for row in rows]
            for name, rows in self._rows_by_id().items()
            if name
        }

    def change(self, replaced: Sequence[ProbeData], added: Sequence[ProbeData]) -> None:
        """No row is inserted, as formulas and merged cells name rows. A probe that needs more moves to the end."""
        rows_by_id, at_the_end = self._rows_by_id(), []
        for probe in replaced:
            old, new = rows_by_id.get(probe["id"], []), self._as_rows(probe)
            for row in old:
                self._clear(row)
            if len(new) > len(old):
                at_the_end += new
            else:
                for row, cells in zip(old, new, strict=False):
                    self._write(row, cells)
        end = max(row for row, cells in enumerate(self._rows, 1) if "".join(cells).strip())
        for row, cells in enumerate([*at_the_end, *(cells for probe in added for cells in self._as_rows(probe))], end):
            self._write(row, cells)

    def _as_rows(self, probe: ProbeData) -> list[Row]:
        return as_rows(probe)

    def _rows_by_id(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        if (column := self._column("id")) is not None:
            for row, cells in enumerate(self._rows[self._header + 1 :], self._header + 1):
                found.setdefault("".join(cells[column : column + 1]).strip(), []).append(row)
        return found

    def _column(self, key: str) -> int | None:
        """Find a key's column as the loader does: an empty one under a tester's name gives way to any other."""
        headings = dict(enumerate(self._rows[self._header]))
        found = [
            at
            for at, name in headings.items()
            if name == key or (is_heading(name) and key in (key_meant_by(name), folded(name)))
        ]
        return min(found, key=lambda at: not (key_under(headings[at]) or self._is_filled(at)), default=None)

    def _is_filled(self, column: int) -> bool:
        return any("".join(cells[column : column + 1]).strip() for cells in self._rows[self._header + 1 :])

    def _clear(self, row: int) -> None:
        """Empty the cells of a probe's keys and notes. A tester's own columns, such as a result, stay."""
        notes = self._column("notes")
        for column, (heading, cell) in enumerate(zip(self._rows[self._header], self._rows[row], strict=False)):
            if cell and (key_meant_by(heading) or column == notes):
                self._set(row, column, "")

    def _write(self, row: int, cells: Row) -> None:
        if with_description_as_a_check(cells) != cells and self._has_a_testers_heading("expected_answer"):
            cells = cells | {"allow_additions": "false"}  # with this, the answer is not taken for a description of one
        for key, text in cells.items():
            if (column := self._column(key)) is None:
                self._set(self._header, column := max(map(len, self._rows)), key)
            self._set(row, column, text)

    def _has_a_testers_heading(self, key: str) -> bool:
        return (column := self._column(key)) is not None and not key_under(self._rows[self._header][column])

    def _set(self, row: int, column: int, text: str) -> None:
        self._rows += [[] for _ in range(row + 1 - len(self._rows))]
        cells = self._rows[row]
        cells += [""] * (max(column + 1, len(self._rows[self._header])) - len(cells))
        cells[column] = self._changed.setdefault(row + 1, {})[column + 1] = self._as_stored(text)


class CsvEditor(TableEditor):
    """Edits a CSV or TSV file in the delimiter, encoding and line ends that it was last saved with."""

    def __init__(self, path: Path, content: bytes | None, headings: Sequence[str]) -> None:
        if content is None:
            content = (("\t" if path.suffix.lower() == ".tsv" else ",").join(headings) + "\r\n").encode(_FOR_EXCEL)
        text = decode(path, content)
        self._dialect = find_dialect(text, is_heading)
        self._path, self._original = path, content
        self._newline = "\r\n" if b"\r" in content else "\n"
        lines = list(io.StringIO(text))
        starts, rows = zip(*read_rows(path, lines, self._dialect), strict=True)
        as_saved = list(io.StringIO(content.decode(encoding_of(path, io.BytesIO(content))), newline=""))
        self._saved = ["".join(as_saved[start - 1 : end - 1]) for start, end in pairwise([*starts, len(lines) + 1])]
        super().__init__(list(rows), for_spreadsheet)
        self._was_one_column = len(rows[self._header]) == 1

    def _as_rows(self, probe: ProbeData) -> list[Row]:
        rows = as_rows(probe)
        if "question" in altered_keys(probe):
            rows[-1]["notes"] = f"The question {ALTERED}.\n{rows[-1].get('notes', '')}".strip()
        return rows

    def content(self) -> bytes:
        text = "".join(map(self._line, range(len(self._rows))))
        return encode_like(self._path, self._original, text, if_ascii=_FOR_EXCEL)

    def _line(self, row: int) -> str:
        if row < len(self._saved) and row + 1 not in self._changed and not self._was_one_column:
            return self._saved[row] + self._newline * (not self._saved[row].endswith(("\r", "\n")))
        if not any(self._rows[row]):  # that of a turn which is gone
            return ""
        delimiter = "," if self._was_one_column else self._dialect.delimiter
        # All in quotes, as a spreadsheet may also split at a delimiter that is not the file's, and so start a formula.
        csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_ALL).writerow(self._rows[row])
        return line.getvalue().removesuffix("\r\n") + self._newline


def altered_keys(probe: ProbeData) -> list[str]:
    """Return the keys whose words CSV's guard against formulas changes."""
    rows = as_rows(probe)
    return [key for key in _PROSE if any(for_spreadsheet(row[key]) != row[key] for row in rows if key in row)]


def as_guarded(probe: ProbeData) -> ProbeData:
    """Return the probe with the apostrophes that it gets in a CSV file."""
    texts = {key: with_line_feeds(text) for key in _PROSE if isinstance(text := probe.get(key), str)}
    guarded = {key: for_spreadsheet(text) for key, text in texts.items() if visible(text) == text}
    turns = turns_of(probe)
    return probe | guarded | ({"turns": list(map(as_guarded, turns))} if len(turns) > 1 else {})
