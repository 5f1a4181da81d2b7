"""Join the lines of a table's cells into rows, each of which knows the names of its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from chatproof.features.draft.reading.lines import Element, Line
from chatproof.text.facts import firm_facts

_MOST_WORDS_IN_A_CELL = 60
# A longer question is one of an FAQ, and "How long?" heads a column.
_MOST_WORDS_IN_A_HEADER = 3
_WIDEST_SPAN = 50
_BEFORE_A_VALUE = len("from ")


def with_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """Yields the lines, with one for each row of a table of data. A table that lays out the page is left as it is."""
    for table, group in groupby(lines, lambda line: _cell_of(line) and _around(line.element, "table", "grid")):
        its_lines = list(group)
        cells = {cell: [*of_cell] for cell, of_cell in groupby(its_lines, _cell_of) if cell}
        texts = {cell: "\n".join(line.text for line in of_cell) for cell, of_cell in cells.items()}
        is_layout = any(
            text.count(" ") >= (_MOST_WORDS_IN_A_HEADER if text.endswith("?") else _MOST_WORDS_IN_A_CELL)
            for text in texts.values()
        )
        if table and not is_layout and len(texts) > 1:
            yield from _with_headers(list(_rows(texts)))
        else:
            yield from its_lines


def _with_headers(rows: Sequence[Line]) -> Iterator[Line]:
    """Yields the rows of data. A table of one row has no header."""
    header: list[tuple[str, ...]] = []
    section, has_data = "", False
    for at, row in enumerate(rows):
        is_marked = all(
            cell.tag == "th" or cell.role == "columnheader" for cell in row.element.children if _is_cell(cell)
        )
        is_last = at == len(rows) - 1
        if len({*row.cells}) == 1 and len(row.cells) > 1 and not is_last:
            section = row.cells[0]
        elif not is_last and (is_marked or not (header or has_data or _has_values(row.cells[1:]))):
            header, has_data = [*([] if has_data else header), row.cells], False
        else:
            has_data = True
            yield replace(row, header=tuple(one for one in header if len(one) == len(row.cells)), section=section)


def _has_values(cells: Sequence[str]) -> bool:
    """Where there are several columns, a period may head each, as "12 months" does."""
    facts = (fact for cell in cells for fact in firm_facts(cell) if fact.span[0] <= _BEFORE_A_VALUE)
    return any(len(cells) == 1 or fact.kind in ("amount", "clock") for fact in facts)


def _rows(texts: dict[Element, str]) -> Iterator[Line]:
    """A cell that spans several rows or columns is repeated in each."""
    from_above: dict[int, tuple[str, int]] = {}
    for row in dict.fromkeys(filter(None, (_around(cell, "tr", "row") for cell in texts))):
        columns = {column: text for column, (text, _) in from_above.items()}
        from_above = {column: (text, left - 1) for column, (text, left) in from_above.items() if left > 1}
        at = 0
        for cell in filter(_is_cell, row.children):
            for _ in range(_span(cell, "colspan")):
                while at in columns:
                    at += 1
                columns[at] = texts.get(cell, "")
                if (below := _span(cell, "rowspan") - 1) > 0:
                    from_above[at] = columns[at], below
        cells = tuple(columns.get(column, "") for column in range(max(columns, default=-1) + 1))
        yield Line(" ".join(" | ".join(cells).split()), row, row.start, cells=cells)


def _span(cell: Element, name: str) -> int:
    written = cell.attributes.get(name, "").strip()[:4]
    return max(1, min(int(written), _WIDEST_SPAN)) if written.isdecimal() else 1


def _is_cell(element: Element) -> bool:
    return element.tag in ("td", "th") or element.role in ("cell", "gridcell", "columnheader", "rowheader")


def _cell_of(line: Line) -> Element | None:
    return next(filter(_is_cell, line.element), None)


def _around(element: Element, *kinds: str) -> Element | None:
    return next((one for one in element if one.tag in kinds or one.role in kinds), None)
