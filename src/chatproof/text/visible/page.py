"""The text that a visitor sees in a page of HTML, with a line for each block and table row."""

import re
from collections import Counter
from html.parser import HTMLParser

from chatproof.text.visible.elements import BLOCKS, CELLS, HEADINGS, UNSEEN, VOID

_BOXES = {"button", "img", "input", "label", "select", "textarea"}
# A price that is struck out must not support a reply that quotes it.
_UNSEEN = UNSEEN | {"del", "s", "strike"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
# The elements whose end tag may be left out, and the start tags that then end them.
_ENDED_BY = {
    "p": (BLOCKS | CELLS) - {"br"},
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "option": {"option"},
    "td": {"td", "th", "tr"},
    "th": {"td", "th", "tr"},
    "tr": {"tr"},
}
_CELL_BORDER = "\0"


def visible_text(html: str) -> str:
    """Style sheets are not applied, and scripts are not run."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    rows = [[" ".join(cell.split()) for cell in line.split(_CELL_BORDER)] for line in "".join(reader.parts).split("\n")]
    # An empty cell stays, so that the others keep their columns.
    return "\n".join(" | ".join(cells[1:] if not cells[0] else cells).strip() for cells in rows if any(cells))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._open: list[tuple[str, bool]] = []
        self._depth: Counter[str] = Counter()
        self._is_after_sup = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self._close_last()
        values = dict(attrs)
        is_hidden = "hidden" in values and values["hidden"] != "until-found"
        is_unseen = self._is_unseen or tag in _UNSEEN or is_hidden or _UNSEEN_STYLE.search(values.get("style") or "")
        if not is_unseen:
            self.parts.append(_CELL_BORDER if tag in CELLS else self._gap(tag))
        self._is_after_sup = tag == "sup" or self._is_after_sup
        if tag not in VOID:
            self._open.append((tag, bool(is_unseen)))
            self._depth[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        depth = self._depth[tag]
        while depth and self._depth[tag] == depth:
            self._close_last()

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            # 49 with a raised 99, or with a footnote's 1, is not 4999 or 491.
            gap = " " if self._is_after_sup and data[:1].isdigit() else ""
            self.parts.append(gap + (data if self._depth["pre"] else data.replace("\n", " ")).replace("\xad", ""))
        self._is_after_sup = False

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Before Python 3.13 the parser raises on a "<![" that it does not know. A browser skips it."""
        return self.rawdata.find(">", i) + 1 or -1

    @property
    def _is_unseen(self) -> bool:
        return bool(self._open) and self._open[-1][1]

    def _close_last(self) -> None:
        tag, is_unseen = self._open.pop()
        self._depth[tag] -= 1
        if not is_unseen:
            self.parts.append(self._gap(tag))

    def _gap(self, tag: str) -> str:
        if tag not in BLOCKS:
            return " " if tag in _BOXES else ""
        # Word puts a paragraph into every cell. A heading shows that the table only lays out the page.
        is_in_a_row = any(self._depth[cell] for cell in CELLS) and tag not in {"table", "tr", *HEADINGS}
        return " " if is_in_a_row else "\n"
