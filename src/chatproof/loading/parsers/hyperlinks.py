"""Find the addresses behind a workbook's cells: those of links that were inserted, and those of =HYPERLINK()."""

import re
from bisect import bisect_left, bisect_right
from html import unescape
from typing import NamedTuple
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import column_index_from_string, range_boundaries

from chatproof.loading.parsers.sheet import Sheet, SheetRow

_LINK = re.compile(rb"<(?:\w+:)?hyperlink\s([^<>]*)>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_RANGE = re.compile(r"[A-Z]{1,3}[0-9]+(?::[A-Z]{1,3}[0-9]+)?")
_OPERAND = r'"((?:[^"]|"")*+)"|\$?([A-Z]{1,3})\$?([0-9]+)'
_JOINED = rf"\s*(?:{_OPERAND})\s*(?:&\s*(?:{_OPERAND})\s*)*"
_FORMULA = re.compile(rf"=\s*(?i:HYPERLINK)\((?P<address>{_JOINED})(?:[,;](?P<name>.*))?\)", re.DOTALL)


class Link(NamedTuple):
    address: str
    name: str | None


def link_in_formula(formula: str, row: SheetRow) -> Link | None:
    """Returns the link of a formula whose address is made of texts and of cells of its row, joined by &."""
    if not (found := _FORMULA.fullmatch(formula)) or not (address := _joined(found["address"], row)):
        return None
    return Link(address, _joined(found["name"], row) if found["name"] else address)


def add_links(sheet: Sheet, markup: bytes, archive: ZipFile, part: str) -> None:
    """Gives each row the links that the sheet's XML lists. `part` is the name of that XML in the archive."""
    links = [dict(_ATTRIBUTE.findall(found.decode(errors="replace"))) for found in _LINK.findall(markup)]
    relations = get_rels_path(part)  # type: ignore[no-untyped-call]
    if not links or relations not in archive.namelist():
        return
    targets = {relation.Id: relation.Target for relation in get_dependents(archive, relations)}
    numbers = [row.number for row in sheet.rows]
    for link in links:
        if (target := targets.get(link.get("id"))) and _RANGE.fullmatch(link.get("ref", "")):
            left, top, _, bottom = (bound or 0 for bound in range_boundaries(link["ref"]))
            fragment = f"#{unescape(link['location'])}" if link.get("location") else ""
            for row in sheet.rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                row.links[left - 1] = target + fragment


def _joined(expression: str, row: SheetRow) -> str | None:
    if not re.fullmatch(_JOINED, expression):
        return None
    texts = []
    for text, letters, number in re.findall(_OPERAND, expression):
        column = column_index_from_string(letters) - 1 if letters else None
        if letters and (int(number) != row.number or column in row.faults or not row.cell(column)):
            return None
        texts.append(row.cell(column) or text.replace('""', '"'))
    return "".join(texts)
