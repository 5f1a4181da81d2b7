"""Find the columns and the tables among the lines of a PDF.

Programs write a page column by column and a table cell by cell, so this follows the order of writing. It looks at the
places only to tell where a column, a row or a cell ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby

from chatproof.loading.documents.pdf.lines import Line, box_of
from chatproof.loading.documents.pdf.page import Box

# In font sizes. Where the writing goes up by more, it starts another column and not another cell.
_TALLEST_CELL = 11
_MOST_COLUMNS = 40

Cell = list[Line]
Row = list[Cell]


@dataclass
class Table:
    """Rows that all have the same number of cells, of which some may be empty."""

    rows: list[Row]


def lay_out(lines: list[Line]) -> Iterator[Line | Table]:
    """Yields the tables, and the lines that are in none, in the order of reading."""
    for column in _columns(_row_by_row(lines)):
        rows, run = _rows(column), list[Row]()
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            if run and not (_is_next_row(run, row) or (following and _heads_a_part(run, row, following))):
                yield from _table_or_lines(run)
                run = []
            run.append(row)
        yield from _table_or_lines(run)


def _row_by_row(lines: list[Line]) -> list[Line]:
    """Moves each price behind its name where the prices were written as a column of their own, as on a menu."""
    first_at: dict[int, int] = {}
    names = [first_at.setdefault(round(line.box.bottom), at) for at, line in enumerate(lines)]

    def is_a_price(at: int) -> bool:
        line, name = lines[at], lines[names[at]]
        is_a_figure = len(line.words) < 4 and any(map(str.isdecimal, line.text))
        return is_a_figure and name.box.right < line.box.left and len(name.words) < 9

    order = list(range(len(lines)))
    for are_prices, group in groupby(range(len(lines)), key=is_a_price):
        run = list(group)
        if are_prices and len({names[at] for at in run}) > 2:
            order[run[0] : run[-1] + 1] = [names[at] for at in run]
    return [lines[at] for at in sorted(range(len(lines)), key=lambda at: order[at])]


def _columns(lines: list[Line]) -> list[list[Line]]:
    columns: list[list[Line]] = []
    for line in lines:
        if not columns or columns[-1][-1].box.top - line.box.top > _TALLEST_CELL * line.main.size:
            columns.append([])
        columns[-1].append(line)
    return columns


def _rows(lines: list[Line]) -> list[Row]:
    """Groups the lines into rows of cells. A line with nothing beside it is a row of one cell."""
    rows: list[Row] = []
    for line in lines:
        row = rows[-1] if rows else []
        if row and _is_beside(row, line):
            if len(row) == 1:
                _take_lines_above(rows, line)
            row.append([line])
        elif len(row) > 1 and line.box.left >= box_of(row[-2]).right - 1 and _is_under(row[-1], line):
            row[-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _is_beside(row: Row, line: Line) -> bool:
    is_right = len(row) < _MOST_COLUMNS and line.box.left >= box_of(row[-1]).right - 1
    return is_right and line.box.top < _around(row).bottom - 1


def _is_under(cell: Cell, line: Line) -> bool:
    """Tells whether the line may go on with the cell."""
    above = cell[-1]
    is_close = -1 < line.box.top - above.box.bottom < 1.5 * line.main.size
    return is_close and len(cell) < 2 * _TALLEST_CELL and line.box.overlaps(above.box) and not _is_ruled(above, line)


def _is_ruled(above: Line, below: Line) -> bool:
    """Tells whether a line is drawn between the two that is longer than an underline."""
    both, top, bottom = box_of([above, below]), above.box.bottom - below.shift, below.box.top - below.shift + 1
    between = (rule for rule in below.page.shapes(top, bottom) if top < rule.top and rule.bottom < bottom)
    return above.page is below.page and any(one.left < both.left - 0.5 and one.right > both.right for one in between)


def _take_lines_above(rows: list[Row], beside: Line) -> None:
    """Gives the first cell its earlier lines, now that a second cell shows it to be one."""
    cell = rows[-1][0]
    while len(rows) > 1 and len(rows[-2]) == 1:
        above = rows[-2][0][0]
        # The second cell may be level with the first line, with the middle, or with the last.
        is_centred = beside.box.top - above.box.top < cell[-1].box.bottom - beside.box.bottom + 2
        before = rows[-3] if len(rows) > 2 and len(rows[-3]) > 1 else None
        is_closer = before and cell[0].box.top - above.box.bottom < above.box.top - _around(before).bottom - 1.5
        is_wrapped = (
            (is_closer or cell[0].text[0].islower()) and above.is_bold == cell[0].is_bold and above.text[-1] not in ".:"
        )
        is_level = above.box.bottom > beside.box.top + 1 or ((is_centred or is_wrapped) and _is_under([above], cell[0]))
        if not is_level or above.box.right > beside.box.left + 1 or above.box.top >= cell[0].box.top:
            break
        cell.insert(0, above)
        del rows[-2]


def _is_next_row(run: list[Row], row: Row) -> bool:
    if len(run[0]) == 1:
        return False
    last = next(one for one in reversed(run) if len(one) > 1)
    above, box, size = _around(run[-1]), _around(row), row[0][0].main.size
    if not -size < (gap := box.top - above.bottom) < 3.5 * size or abs(size - last[0][0].main.size) > 0.4 * size:
        return False
    if len(row) == 1:  # a row with one cell filled, unless it starts where a paragraph or a heading would
        return box.left > box_of(last[0]).right and gap < 2 * size
    narrow, wide = sorted([last, row], key=len)
    spans = [sum(box_of(cell).overlaps(box_of(one)) for one in wide) for cell in narrow]
    return max(spans) < 2 or len(narrow) < len(wide)


def _heads_a_part(run: list[Row], row: Row, following: Row) -> bool:
    """Tells whether a lone line is a row within the table, such as "Extras", rather than the title of the next."""
    if len(row) > 1 or len(run[-1]) < 2 or len(following) != len(run[-1]) or following[-1][0].is_bold:
        return False
    line, above = row[0][0], run[-1]
    is_close = (
        max(line.box.top - _around(above).bottom, _around(following).top - line.box.bottom) < 1.5 * line.main.size
    )
    is_aligned = all(box_of(one).overlaps(box_of(other)) for one, other in zip(above, following, strict=True))
    return is_close and is_aligned and line.text[-1] not in ".:?" and line.main.size < 1.1 * above[0][0].main.size


def _around(row: Row) -> Box:
    return box_of(list(chain(*row)))


def _table_or_lines(run: list[Row]) -> Iterator[Line | Table]:
    if sum(len(row) > 1 for row in run) < 2:
        for row in run:
            yield from [_as_one_line(row)] if len(row) > 1 and all(len(cell) == 1 for cell in row) else chain(*row)
        return
    width = max(map(len, run))
    columns = [box_of([line for row in run if len(row) == width for line in row[at]]) for at in range(width)]
    rows = [_in_columns(row, columns) for row in run]
    by_column = [[line for row in rows for line in row[at]] for at in range(width)]
    if all(map(_is_prose, by_column)):  # columns of text that were written line by line
        yield from chain(*by_column)
    else:
        yield Table(_with_wrapped_cells(rows))


def _as_one_line(row: Row) -> Line:
    words = [word for (line,) in row for word in (replace(line.words[0], before=" "), *line.words[1:])]
    return replace(row[0][0], words=words)


def _is_prose(lines: list[Line]) -> bool:
    return 3 * sum(line.text[0].islower() and len(line.words) > 3 for line in lines) > len(lines)


def _in_columns(row: Row, columns: list[Box]) -> Row:
    """Puts each cell into the nearest column that keeps them in order."""
    placed: Row = []
    for number, cell in enumerate(row):
        box, free = box_of(cell), range(len(placed), len(columns) - len(row) + number + 1)
        gaps = {at: max(columns[at].left - box.right, box.left - columns[at].right, 0) for at in free}
        placed += [[] for _ in range(min(gaps, key=lambda at: gaps[at]) - len(placed))] + [cell]
    return placed + [[] for _ in range(len(columns) - len(placed))]


def _with_wrapped_cells(rows: list[Row]) -> list[Row]:
    """Joins a row to the one above if it only has the rest of its sentences, as where a page ends within a row."""
    joined = rows[:1]
    for row in rows[1:]:
        pairs = [(above, cell) for above, cell in zip(joined[-1], row, strict=True) if cell]
        goes_on = all(above and cell[0].text[0].islower() and _is_under(above, cell[0]) for above, cell in pairs)
        if goes_on and len(pairs) < len(row):
            joined[-1] = [above + cell for above, cell in zip(joined[-1], row, strict=True)]
        else:
            joined.append(row)
    return joined
