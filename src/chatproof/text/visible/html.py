"""Read HTML as the browser channel reads it once it is drawn (text.js and code.js), without a browser."""

import re
from collections import defaultdict
from dataclasses import dataclass

from chatproof.text.visible.elements import BLOCKS, CELLS, UNSEEN, VOID
from chatproof.text.visible.lines import Lines, Spacing
from chatproof.text.visible.tags import Tag, parts_of

NOT_READ = UNSEEN | {
    *("annotation", "audio", "canvas", "meter", "noembed", "noframes", "progress", "rp", "select", "textarea", "video")
}
_BUTTON_ROLES = {"button", "option", "menuitem"}
_DECLARATION = re.compile(r"(?:^|;)\s*+([\w-]++)\s*+:\s*+([^;!]*+)")
_NUMBERS = re.compile(r"\d{1,3}([ ,]+\d{1,3})*")
_ZERO = re.compile(r"(0++\.?0*+|\.0++)(%|[a-z]*+)")
_SPACINGS: dict[str, Spacing] = {
    **dict.fromkeys(("pre", "pre-wrap", "break-spaces"), "keep"),
    **dict.fromkeys(("normal", "nowrap"), "collapse"),
    "pre-line": "keep breaks",
}
# A start tag ends these elements, unless one of the second kind was opened within them.
_ENDS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "a": (("a",), ()),
    "button": (("button",), ("table",)),
    "li": (("li",), ("ul", "ol", "table")),
    "tr": (("tr", "td", "th"), ("table",)),
    **dict.fromkeys(("dt", "dd"), (("dt", "dd"), ("dl", "table"))),
    **dict.fromkeys(CELLS, (("td", "th"), ("table",))),
}


@dataclass
class _Element:
    name: str = ""
    separator: str = ""
    spacing: Spacing = "collapse"
    is_hidden: bool = False
    is_mute: bool = False
    """Its text is not read, though its links are."""
    is_tiny: bool = False
    is_button: bool = False
    is_link: bool = False
    is_raised: bool = False
    anchor: tuple[int, str] | None = None
    """Where its text starts, and its href."""
    number: int | None = None
    """Of a numbered list's next item."""
    only_counts: bool = True


def read_html(html: str) -> tuple[str, list[tuple[str, str]]]:
    """The text, and the text and href of each link. Style sheets are not applied, and scripts are not run."""
    reader = _Reader()
    for part in parts_of(html):
        if isinstance(part, str):
            reader.write(part)
        elif part.is_end:
            reader.end(part.name)
        else:
            reader.start(part)
    reader.close_from(1)
    return reader.lines.text(), reader.anchors


class _Reader:
    def __init__(self) -> None:
        self.lines = Lines()
        self.anchors: list[tuple[str, str]] = []
        self._open = [_Element()]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._next_numbers = {1}

    def write(self, text: str) -> None:
        parent = self._open[-1]
        if parent.is_hidden or parent.is_mute or parent.is_tiny:
            return
        is_citation = parent.is_raised and parent.is_link and bool(_NUMBERS.fullmatch(text))
        self.lines.write(text, parent.spacing, is_button=parent.is_button or is_citation, is_raised=parent.is_raised)

    def start(self, tag: Tag) -> None:
        if tag.name in BLOCKS and tag.name != "br":
            self._end_implied(("p",), ("table", "button"))
        if tag.name in _ENDS:
            self._end_implied(*_ENDS[tag.name])
        element = _drawn(tag, self._open[-1])
        self._depths[tag.name].append(len(self._open))
        self._open.append(element)
        if not element.is_hidden:
            self._show(tag, element)
        if tag.name in VOID or (tag.closes_itself and (self._depth("svg") or self._depth("math"))):
            self.end(tag.name)

    def end(self, name: str) -> None:
        if depth := self._depth(name):
            self.close_from(depth)
        elif name in ("br", "p"):  # a browser makes up the start tag
            self.start(Tag(name, {}, is_end=False, closes_itself=False))
            self.close_from(self._depth(name) or len(self._open))

    def close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            self._depths[element.name].pop()
            if element.is_hidden:
                continue
            if element.anchor:
                self.anchors.append((self.lines.since(element.anchor[0]), element.anchor[1]))
            if element.name == "pre":
                self.lines.end_code()
            self.lines.separate(element.separator)

    def _show(self, tag: Tag, element: _Element) -> None:
        self.lines.separate(element.separator)
        if tag.name == "br":
            self.lines.break_line()
        elif tag.name == "pre":
            self.lines.start_code()
        elif tag.name == "a" and (href := tag.attributes.get("href") or tag.attributes.get("xlink:href")):
            element.anchor = len(self.lines), href
        elif tag.name == "ol":
            element.number = _number(tag.attributes.get("start"), 1)
            element.only_counts = element.number in self._next_numbers
        elif tag.name == "li":
            self._number_item(self._open[-2], tag)

    def _number_item(self, numbered: _Element, item: Tag) -> None:
        """The browser channel reads no list's numbers. But the 2024 of "2024. A good year" is the bot's own word."""
        if numbered.number is None:
            return
        number = _number(item.attributes.get("value"), numbered.number)
        numbered.number = number + 1
        if numbered.only_counts:
            self._next_numbers.add(number + 1)
        else:
            self.write(f"{number}. ")
            self.lines.hold_line()

    def _end_implied(self, names: tuple[str, ...], unless_within: tuple[str, ...]) -> None:
        floor = max(map(self._depth, unless_within), default=0)
        if depths := [depth for name in names if (depth := self._depth(name)) > floor]:
            self.close_from(min(depths))

    def _depth(self, name: str) -> int:
        """Of the innermost open element of that name, or 0."""
        return depths[-1] if (depths := self._depths[name]) else 0


def _drawn(tag: Tag, parent: _Element) -> _Element:
    name, attributes = tag.name, tag.attributes
    style = {key: value.strip() for key, value in _DECLARATION.findall(attributes.get("style", "").lower())}
    usual = "table-cell" if name in CELLS else "block" if name in BLOCKS and name != "br" else "inline"
    is_shut = name in ("details", "dialog") and "open" not in attributes
    display = style.get("display") or ("none" if "hidden" in attributes else usual)
    is_inline = display.startswith(("inline", "contents"))
    return _Element(
        name,
        separator="" if is_inline else " " if display == "table-cell" else "\n",
        spacing=_SPACINGS.get(style.get("white-space", ""), "keep" if name == "pre" else parent.spacing),
        is_hidden=parent.is_hidden
        or is_shut
        or name in NOT_READ
        or display == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or bool(_ZERO.fullmatch(style.get("opacity", ""))),
        is_mute=parent.is_mute or name == "svg",
        is_tiny=bool(_ZERO.fullmatch(style["font-size"])) if "font-size" in style else parent.is_tiny,
        is_button=parent.is_button or name in ("button", "summary") or attributes.get("role") in _BUTTON_ROLES,
        is_link=parent.is_link or (name == "a" and "href" in attributes),
        is_raised=parent.is_raised or name == "sup",
    )


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"-?[0-9]{1,9}", written) else default
