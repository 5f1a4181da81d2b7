"""Read the text and the links of HTML, for a backend's replies and for source documents alike.

A reply must read as it does on the browser channel. Style sheets are not applied, and scripts are not run.
"""

import re
from dataclasses import dataclass
from typing import Literal

from chatproof.text.visible.parsing import walk

_Spacing = Literal["collapse", "keep breaks", "keep"]

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "dialog", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol"),
    *("option", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
CELLS = frozenset({"td", "th"})
_NEVER_SHOWN = {"datalist", "desc", "iframe", "noembed", "noframes", "noscript", "script", "style", "template", "title"}
_NOT_TEXT = {"annotation", "audio", "canvas", "meter", "progress", "rp", "select", "textarea", "video"}
NOT_IN_A_REPLY = _NEVER_SHOWN | _NOT_TEXT
_CONTROLS = {"button", "img", "input", "label", "select", "textarea"}
_BUTTON_ROLES = {"button", "option", "menuitem"}
_SPACINGS: dict[str, _Spacing] = {
    **dict.fromkeys(("pre", "pre-wrap", "break-spaces"), "keep"),
    **dict.fromkeys(("normal", "nowrap"), "collapse"),
    "pre-line": "keep breaks",
}
_DECLARATION = re.compile(r"(?:^|;)\s*+([\w-]++)\s*+:\s*+([^;!]*+)")
_ZERO = re.compile(r"(0++\.?0*+|\.0++)(%|[a-z]*+)")
_CITATION_NUMBERS = re.compile(r"\d{1,3}([ ,]+\d{1,3})*")
_SELF_CLOSING = re.compile(r"<(\w++)([^<>]*+)(?<=/)>")
# The parser drops this character from the markup, so no text has it.
_CELL_BORDER = "\0"
_COLLAPSED = {"collapse": re.compile(r"[ \t\r\n]+"), "keep breaks": re.compile(r"[ \t]+")}
_LETTER = re.compile(r"[^\W\d_]")
_UNIT = re.compile(r"(?<![^\W\d_])([kcdm]m|ft|in|yd|mi|[^\W\d_])$")
_WORD = re.compile(r"[^\W\d_]{2}")


def read_reply(html: str) -> tuple[str, list[tuple[str, str]]]:
    """Returns the text of a reply, and the label and href of each link. Raises NestedTooDeeplyError."""
    reader = _HtmlReader(html, is_document=False)
    return reader.lines.text(), reader.links


def document_text(html: str) -> str:
    """Returns the text of a source document, with a line for each block. Raises NestedTooDeeplyError.

    It is read as a reply is, but for three things:
    - What a visitor can open, press or scroll into view counts: the answers of an FAQ are often in closed <details>.
    - Struck-out text is left out, as an old price must not support a reply that quotes it.
    - A table's row is one line with " | " between its cells, so that each value can be matched to its column.
    """
    html = _SELF_CLOSING.sub(r"<\1\2></\1>", html)  # or the <script/> of XHTML would hide the rest of the page
    lines = _HtmlReader(html, is_document=True).lines.text().replace("\xad", "").split("\n")
    rows = [[" ".join(cell.split()) for cell in line.split(_CELL_BORDER)] for line in lines]
    # An empty cell stays, so that the others keep their columns.
    return "\n".join(" | ".join(cells if cells[0] else cells[1:]).strip() for cells in rows if any(cells))


@dataclass
class _OpenElement:
    """How an open element shows its text."""

    name: str = ""
    separator: str = ""
    spacing: _Spacing = "collapse"
    is_hidden: bool = False
    is_in_svg: bool = False
    """A drawing's text is not read, though its links are."""
    has_no_font_size: bool = False
    is_in_cell: bool = False
    is_button: bool = False
    is_link: bool = False
    is_raised: bool = False
    link: tuple[int, str] | None = None
    """Where the label starts, and the href."""
    next_number: int | None = None
    """The number of a numbered list's next item."""
    shows_numbers: bool = False


class _HtmlReader:
    """Walks the markup once, and leaves what it found in `lines` and `links`."""

    def __init__(self, html: str, *, is_document: bool) -> None:
        self.lines = _Lines()
        self.links: list[tuple[str, str]] = []
        self._is_document = is_document
        self._open = [_OpenElement()]
        self._usual_starts = {1}
        """The numbers at which a list only starts or goes on counting."""
        for node in walk(html):
            if node is None:
                self._end(self._open.pop())
            elif isinstance(node, str):
                self._write(node)
            else:
                self._start(node.tag or "", {name: value or "" for name, value in node.attributes.items()})

    def _write(self, text: str) -> None:
        parent = self._open[-1]
        if not (parent.is_hidden or parent.is_in_svg or parent.has_no_font_size):
            is_citation = parent.is_raised and parent.is_link and bool(_CITATION_NUMBERS.fullmatch(text))
            is_button = parent.is_button or (is_citation and not self._is_document)
            self.lines.write(text, parent.spacing, is_button=is_button, is_raised=parent.is_raised)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._open[-1]
        self._open.append(element := _styled(name, attributes, parent, is_document=self._is_document))
        if element.is_hidden:
            return
        self.lines.separate(element.separator)
        if name == "br" and element.separator != " ":
            self.lines.break_line()
        elif name in CELLS and self._is_document:
            self._write(f"{_CELL_BORDER} ")
        elif name == "pre" and not self._is_document:
            self.lines.start_code()
        elif name == "a" and not self._is_document and (href := attributes.get("href") or attributes.get("xlink:href")):
            element.link = len(self.lines), href
        elif name == "ol":
            element.next_number = _number(attributes.get("start"), 1)
            element.shows_numbers = element.next_number not in self._usual_starts
        elif name == "li" and parent.next_number is not None:
            self._number_item(parent, _number(attributes.get("value"), parent.next_number))

    def _end(self, element: _OpenElement) -> None:
        if element.is_hidden:
            return
        if element.link:
            self.links.append((self.lines.text_since(element.link[0]), element.link[1]))
        if element.name == "pre" and not self._is_document:
            self.lines.end_code()
        self.lines.separate(element.separator)

    def _number_item(self, numbered: _OpenElement, number: int) -> None:
        """Leaves a list's numbers out, unless they are the bot's own words, as in "2024. A good year"."""
        numbered.next_number = number + 1
        if numbered.shows_numbers:
            self._write(f"{number}. ")
            self.lines.hold_line()
        else:
            self._usual_starts.add(number + 1)


def _styled(name: str, attributes: dict[str, str], parent: _OpenElement, *, is_document: bool) -> _OpenElement:
    """Works out how an element shows its text, from its name, its own style and its parent."""
    style = {key: value.strip() for key, value in _DECLARATION.findall(attributes.get("style", "").lower())}
    usual = "table-cell" if name in CELLS else "block" if name in BLOCKS else "inline"
    has_hidden = "hidden" in attributes and not (is_document and attributes["hidden"] == "until-found")
    display = style.get("display") or ("none" if has_hidden else usual)
    element = _OpenElement(
        name,
        separator="" if display.startswith(("inline", "contents")) else " " if display == "table-cell" else "\n",
        spacing=_SPACINGS.get(style.get("white-space", ""), "keep" if name == "pre" else parent.spacing),
        is_hidden=parent.is_hidden or display == "none" or style.get("visibility") in ("hidden", "collapse"),
        is_in_cell=parent.is_in_cell or name in CELLS,
        is_link=parent.is_link or (name == "a" and "href" in attributes),
        is_raised=parent.is_raised or name == "sup",
    )
    if is_document:
        is_struck = name in ("del", "s", "strike") or any("line-through" in value for value in style.values())
        element.is_hidden |= is_struck or name in _NEVER_SHOWN
        # Word puts a paragraph into every cell. A heading shows that the table only lays out the page.
        stays_in_row = element.is_in_cell and name not in _HEADINGS and name not in ("table", "tr")
        if name in _CONTROLS or name in BLOCKS:  # even where a style puts it inline
            element.separator = element.separator or " "
        if stays_in_row and (element.separator or name == "br"):
            element.separator = " "
    else:
        is_closed = name in ("details", "dialog") and "open" not in attributes
        element.is_hidden |= is_closed or name in NOT_IN_A_REPLY or bool(_ZERO.fullmatch(style.get("opacity", "")))
        element.is_in_svg = parent.is_in_svg or name == "svg"
        size = style.get("font-size")
        element.has_no_font_size = parent.has_no_font_size if size is None else bool(_ZERO.fullmatch(size))
        element.is_button = parent.is_button or name in ("button", "summary") or attributes.get("role") in _BUTTON_ROLES
    return element


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"-?[0-9]{1,9}", written) else default


@dataclass(frozen=True)
class _TextRun:
    gap: str
    text: str
    is_button: bool
    is_raised: bool
    starts_code: bool


class _Lines:
    """Collects text piece by piece. White space waits in a gap until more text comes, so none is left at the end."""

    def __init__(self) -> None:
        self._pieces: list[_TextRun] = []
        self._gap = ""
        self._starts_code = False
        self._is_held = False

    def __len__(self) -> int:
        return len(self._pieces)

    def write(self, data: str, spacing: _Spacing, *, is_button: bool, is_raised: bool) -> None:
        """Adds text. Raised digits get a "^" where they would run into a figure, so 49 with a raised 99 is not 4999."""
        shown = data if spacing == "keep" else _COLLAPSED[spacing].sub(" ", data)
        rest = shown.lstrip()
        self._space(shown[: len(shown) - len(rest)], spacing)
        if not (text := rest.rstrip()):
            return
        if self._starts_code:
            self._gap = self._breaks() + self._gap.rpartition("\n")[2]
        if is_raised and text[0].isdecimal() and not is_button and self._would_join():
            text = f"^{text}"
        self._pieces.append(_TextRun(self._gap, text, is_button, is_raised, self._starts_code))
        self._gap, self._starts_code, self._is_held = "", False, False
        self._space(rest[len(text) :], spacing)

    def separate(self, separator: str) -> None:
        """Puts a space or a line break before the next text. A line break outranks a space."""
        if separator and "\n" not in self._gap and not self._is_held:
            self._gap = separator

    def break_line(self) -> None:
        self._gap = self._gap.replace(" ", "") + "\n"

    def hold_line(self) -> None:
        """Keeps the next text in this line, even if it starts a paragraph."""
        self._is_held = True

    def start_code(self) -> None:
        """Starts a block of code, whose first line keeps its indentation."""
        self._starts_code = True

    def end_code(self) -> None:
        self._gap, self._starts_code = self._breaks(), False

    def text_since(self, start: int) -> str:
        """Returns what was written since `len()` was `start`."""
        return "".join(piece.gap + piece.text for piece in self._pieces[start:]).strip()

    def text(self) -> str:
        lines: list[list[_TextRun]] = []
        for piece in self._pieces:
            if not lines or "\n" in piece.gap:
                lines.append([])
            lines[-1].append(piece)
        text = "".join(map(_without_buttons, lines))
        return text.lstrip("\n" if lines and lines[0][0].starts_code else None)

    def _would_join(self) -> bool:
        """Tells whether raised digits would join the word or figure before them. A unit such as "m2" may take them."""
        last = self._pieces[-1] if self._pieces and not self._gap else None
        return last is not None and not last.is_raised and not _UNIT.search(last.text[-4:])

    def _breaks(self) -> str:
        return "\n" * max(self._gap.count("\n"), 1)

    def _space(self, white: str, spacing: _Spacing) -> None:
        if white == " " and spacing != "keep":
            self.separate(" ")
        else:
            self._gap += white


def _without_buttons(line: list[_TextRun]) -> str:
    """Joins a line without its buttons' labels. A button between the words of a sentence is a part of it."""
    if not any(piece.is_button for piece in line):
        return "".join(piece.gap + piece.text for piece in line)
    words = [index for index, piece in enumerate(line) if not piece.is_button and _LETTER.search(piece.text)]
    kept: list[str] = []
    gap = ""
    for index, piece in enumerate(line):
        if piece.is_button and not (words and words[0] < index < words[-1] and _WORD.search(piece.text)):
            gap = gap or piece.gap
        else:
            kept.append(((piece.gap or gap * piece.text[0].isalnum()) if kept else line[0].gap) + piece.text)
            gap = ""
    return "".join(kept)
