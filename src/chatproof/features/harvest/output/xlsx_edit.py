"""Write text into some cells of an .xlsx file, and copy every other byte of its parts.

openpyxl would save only what it understands, without charts, pictures, slicers or the values of formulas.
"""

import io
import re
import zipfile
from collections.abc import Callable, Mapping
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from chatproof.reports.safe_text import for_spreadsheet

Cells = Mapping[int, Mapping[int, str]]
"""Texts by row and column, both counted from 1."""

_STYLES = "xl/styles.xml"


def with_cells(content: bytes, sheet_part: str, cells: Cells) -> bytes:
    """Returns the workbook with these texts in the sheet that is stored as `sheet_part`."""
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        changed: dict[str, str] = {}
        styles = (0, 0)
        if _STYLES in source.namelist():
            changed[_STYLES], styles = _with_styles(source.read(_STYLES).decode())
        changed[sheet_part] = _with_size(_with_rows(source.read(sheet_part).decode(), cells, styles), cells)
        for part in source.infolist():
            target.writestr(part, changed.get(part.filename) or source.read(part))
    return file.getvalue()


def _element(name: str) -> re.Pattern[str]:
    """Matches an element that cannot hold another of its name."""
    return re.compile(rf"<(?P<ns>(?:\w+:)?){name}(?P<keys>\s[^>]*?)?(?:/>|>(?P<body>.*?)</(?P=ns){name}>)", re.DOTALL)


def _key(element: re.Match[str] | None, name: str) -> str:
    found = element and re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", element["keys"] or "")
    return found[1] if found else ""


def _with_styles(markup: str) -> tuple[str, tuple[int, int]]:
    """Adds a style for wrapped text, and one that also keeps it text after an edit. Returns their numbers."""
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


def _with_rows(markup: str, cells: Cells, styles: tuple[int, int]) -> str:
    data = _element("sheetData").search(markup)
    assert data, "a sheet of probes has cells"
    ns, rows = data["ns"], _numbered("row", data["body"], int)
    written = {number: row[0] for number, row in rows.items()}
    for number, texts in cells.items():
        row = rows.get(number)
        old = _numbered("c", row and row["body"], lambda place: column_index_from_string(place.rstrip("0123456789")))
        new = {column: cell[0] for column, cell in old.items()}
        for column, text in texts.items():
            style = styles[1] if for_spreadsheet(text) != text else _key(old.get(column), "s") or styles[0]
            start = f'<{ns}c r="{get_column_letter(column)}{number}" s="{style}"'
            value = f'<{ns}is><{ns}t xml:space="preserve">{escape(text)}</{ns}t></{ns}is>'
            new[column] = f'{start} t="inlineStr">{value}</{ns}c>' if text else f"{start}/>"
        keys = re.sub(r"""\s(?:r|spans)\s*=\s*["'][^"']*.""", "", (row and row["keys"]) or "")
        written[number] = f'<{ns}row r="{number}"{keys}>{_in_order(new)}</{ns}row>'
    return markup[: data.start("body")] + _in_order(written) + markup[data.end("body") :]


def _numbered(name: str, markup: str | None, number_of: Callable[[str], int]) -> dict[int, re.Match[str]]:
    """A row or a cell that does not state its place follows the one before it."""
    found, number = {}, 0
    for element in _element(name).finditer(markup or ""):
        number = number_of(place) if (place := _key(element, "r")) else number + 1
        found[number] = element
    return found


def _in_order(elements: Mapping[int, str]) -> str:
    return "".join(elements[number] for number in sorted(elements))


def _with_size(markup: str, cells: Cells) -> str:
    """Some programs read no further than the size that a sheet states."""
    if not (stated := _key(size := _element("dimension").search(markup), "ref")) or not size:
        return markup
    _, _, right, bottom = range_boundaries(stated)
    column, row = max(right or 1, *map(max, cells.values())), max(bottom or 1, *cells)
    return markup.replace(size[0], size[0].replace(stated, f"A1:{get_column_letter(column)}{row}"), 1)
