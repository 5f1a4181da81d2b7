"""Cut a page's HTML into lines, each of which knows the elements that it stands in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import regex

from chatproof.text.folding import fold
from chatproof.text.visible.html import BLOCKS, CELLS, NOT_IN_A_REPLY
from chatproof.text.visible.parsing import walk

_NOT_TEXT = NOT_IN_A_REPLY | {"del", "s", "strike", "svg"}
_CODE = {"code", "kbd", "samp", "tt"}
_DISPLAY = regex.compile(r"display:\s*([\w-]+)")
_CONTENT = regex.compile(r"[\pL\pN✓✔✗✘]")
_PERMALINK = regex.compile(r"\s*[¶#§🔗]\s*")
_CENTS = regex.compile(r"\d\d")


@dataclass(eq=False)
class Element:
    """An element, with the numbers of the page's lines that stand in it, from `start` up to `end`."""

    tag: str
    attributes: dict[str, str]
    parent: "Element | None" = field(repr=False)
    children: "list[Element]" = field(default_factory=list, repr=False)
    start: int = 0
    end: int = 0

    def __iter__(self) -> Iterator["Element"]:
        """Yields the element, and then its ancestors."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent

    @property
    def role(self) -> str:
        return self.attributes.get("role", "")

    @property
    def style(self) -> str:
        return self.attributes.get("style", "").lower()

    @property
    def is_block(self) -> bool:
        if (display := _DISPLAY.search(self.style)) and display[1] != "none":
            return not display[1].startswith(("inline", "contents"))
        return self.tag in BLOCKS or self.tag in CELLS or "aria-expanded" in self.attributes

    @cached_property
    def is_hidden(self) -> bool:
        if self.parent and self.parent.tag == "details":  # one click shows it
            return False
        by_attribute = "hidden" in self.attributes or self.attributes.get("aria-hidden") == "true"
        return by_attribute or bool(regex.search(r"display:\s*none|visibility:\s*hidden", self.style))

    @cached_property
    def level(self) -> int:
        """The level of a heading, or 0."""
        if regex.fullmatch("h[1-6]", self.tag):
            return int(self.tag[1])
        return 3 if self.role == "heading" else 0


@dataclass(frozen=True, eq=False)
class Line:
    """The text between two borders of blocks. `element` is the innermost one that holds all of its words.

    `code` are its pieces in a code font. A table's row has `cells`, which keep their line breaks. `header` are the rows
    that name its columns, `section` is the row across the table above it, and its `element` is the row.
    """

    text: str
    element: Element
    number: int
    code: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    header: tuple[tuple[str, ...], ...] = ()
    section: str = ""

    def within(self, *tags: str) -> Element | None:
        """Returns the innermost element around the line that has one of these tags."""
        return next((element for element in self.element if element.tag in tags), None)

    @cached_property
    def level(self) -> int:
        return next((element.level for element in self.element if element.level), 0)

    @property
    def link(self) -> str | None:
        """Where the line leads, if all of it is one link."""
        return link.attributes.get("href") if (link := self.within("a")) else None

    @property
    def is_sentence(self) -> bool:
        """Whether it is prose, and no label, byline or heading."""
        ends_like_one = self.text.rstrip("\"')").endswith((".", "!", ":", "。"))
        return not (self.level or self.cells) and (ends_like_one or self.text.count(" ") >= 11)


def read_lines(html: str) -> tuple[list[Line], list[str]]:
    """Returns the lines, also those in hidden blocks, and the page's JSON-LD. Raises NestedTooDeeplyError."""
    reader = _Reader()
    for node in walk(html):
        if node is None:
            reader.close()
        elif isinstance(node, str):
            reader.write(node)
        else:
            reader.open(node.tag or "", {name: value or "" for name, value in node.attributes.items()})
    reader.close()
    return reader.lines, reader.json_ld


class _Reader:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.json_ld: list[str] = []
        self._element = Element("body", {}, None)
        self._skipped: Element | None = None
        self._pieces: list[tuple[str, Element]] = []

    def open(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, self._element)
        is_struck = "line-through" in element.style
        if not self._skipped and (tag in _NOT_TEXT or is_struck or (element.is_hidden and not element.is_block)):
            self._skipped = element
        if not self._skipped and (element.is_block or tag == "br"):
            self._end_line()
        element.start = len(self.lines)
        self._element.children.append(element)
        self._element = element

    def close(self) -> None:
        element = self._element
        if not self._skipped and (element.is_block or not element.parent):
            self._end_line()
        if element is self._skipped:
            self._skipped = None
        element.end = len(self.lines) + bool(self._pieces)
        self._element = element.parent or element

    def write(self, text: str) -> None:
        element = self._element
        if element.attributes.get("type") == "application/ld+json":
            self.json_ld.append(text)
        elif self._skipped or (element.tag == "a" and _PERMALINK.fullmatch(text)):
            return
        elif not any(one.tag == "sup" for one in element):
            self._pieces.append((text, element))
        elif _CENTS.fullmatch(text) and self._pieces and (end := regex.search(r"\d([.,]?)$", self._pieces[-1][0])):
            self._pieces.append((text if end[1] else f".{text}", element))
        elif not regex.fullmatch(r"[\d\s*†,\[\]]+", text):  # the mark of a footnote would join a figure
            self._pieces.append((text, element))

    def _end_line(self) -> None:
        pieces, self._pieces = self._pieces, []
        if not (worded := [element for text, element in pieces if _CONTENT.search(text)]):
            # A currency sign may be a block of its own, before its figure.
            self._pieces = [(text.strip(), one) for text, one in pieces if regex.fullmatch(r"\s*\p{Sc}\s*", text)]
            return
        around_last = set(worded[-1])
        common = next(element for element in worded[0] if element in around_last)
        code: dict[Element, str] = {}
        for text, element in pieces:
            if marked := next((one for one in element if one.tag in _CODE), None):
                code[marked] = code.get(marked, "") + text
        text = _plain("".join(text for text, _ in pieces))
        self.lines.append(Line(text, common, len(self.lines), tuple(map(_plain, code.values()))))


def _plain(text: str) -> str:
    return " ".join(regex.sub(r"(?!\s)[\p{Cc}\p{Bidi_Control}]", "", fold(text)).split())
