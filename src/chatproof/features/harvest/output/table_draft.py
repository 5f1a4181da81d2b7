"""Add probes to a table, under whatever columns it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from chatproof.features.harvest.data import Written
from chatproof.loading.delimited import find_header
from chatproof.loading.probe_files.columns import is_heading
from chatproof.loading.spelling import folded

HEADINGS = ["id", "question", "expected_answer", "expect", "tags", "notes"]


class TableDraft(ABC):
    def __init__(self, rows: list[list[str]]) -> None:
        self._rows = rows
        self._header = find_header(rows, is_heading) or 0

    @abstractmethod
    def _store(self, row: int, column: int, text: str) -> str:
        """Returns the cell's text as it is stored."""

    @abstractmethod
    def content(self) -> bytes: ...

    def entries(self) -> dict[str, object]:
        """By id, all that stands in each probe's rows."""
        return {
            name: [sorted(filter(None, map(str.strip, self._rows[row]))) for row in rows]
            for name, rows in self._rows_by_id().items()
        }

    def change(self, replaced: Sequence[Written], added: Sequence[Written]) -> None:
        rows_by_id = self._rows_by_id()
        for probe in replaced:
            if len(rows := rows_by_id[probe["id"]]) == len(turns := list(_as_rows(probe))):
                for row, cells in zip(rows, turns, strict=True):
                    self._write(row, cells)
        end = max(row for row, cells in enumerate(self._rows, 1) if "".join(cells).strip())
        for row, cells in enumerate((cells for probe in added for cells in _as_rows(probe)), end):
            self._write(row, cells)

    def _rows_by_id(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        if (column := self._column("id")) is not None:
            for row, cells in enumerate(self._rows[self._header + 1 :], self._header + 1):
                found.setdefault("".join(cells[column : column + 1]).strip(), []).append(row)
        return found

    def _column(self, key: str) -> int | None:
        headings = enumerate(self._rows[self._header])
        return next((at for at, name in headings if is_heading(name) and folded(name) == folded(key)), None)

    def _write(self, row: int, cells: dict[str, str]) -> None:
        for key, text in cells.items():
            if (column := self._column(key)) is None and text:
                self._set(self._header, column := max(map(len, self._rows)), key)
            if column is not None:
                self._set(row, column, text)

    def _set(self, row: int, column: int, text: str) -> None:
        self._rows += [[] for _ in range(row + 1 - len(self._rows))]
        cells = self._rows[row]
        cells += [""] * (max(column + 1, len(self._rows[self._header])) - len(cells))
        cells[column] = self._store(row, column, text)


def _as_rows(probe: Written) -> Iterator[dict[str, str]]:
    """The notes stand beside the turn that is checked."""
    turns = probe.get("turns", [probe])
    for turn in turns:
        keys = dict.fromkeys(HEADINGS, "") | {"id": probe["id"]} | (probe if turn is turns[-1] else {}) | turn
        yield {key: _as_cell(value) for key, value in keys.items() if key != "turns"}


def _as_cell(value: object) -> str:
    return "; ".join(value) if isinstance(value, list) else "true" if value is True else str(value)
