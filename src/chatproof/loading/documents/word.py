"""Turn a Word file into HTML with mammoth, after taking out the text that a reader of it would not count."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import mammoth
from selectolax.lexbor import LexborHTMLParser, LexborNode

from chatproof.errors import InputError
from chatproof.loading.documents.markup import heads_figures, with_questions_apart
from chatproof.loading.files import shown

MAX_UNPACKED_BYTES = 20 * 2**20
# Every run reads its sources. These come to about 300 pages, and to a few seconds.
MAX_LETTERS = 1_000_000
MAX_ELEMENTS = 80_000

_TOO_LONG = "is too long to read in each run; keep the part that matters"
_PARTS = re.compile(
    r"_rels/\.rels|word/(?:_rels/)?(?:document[0-9]*|styles|numbering|(?:foot|end)notes)\.xml(?:\.rels)?"
)
_OTHER_KINDS = {
    "ppt/": "is a PowerPoint file; save it as PDF",
    "xl/": "is an Excel workbook; save it as CSV",
    "META-INF/manifest.xml": "is an OpenDocument file; save it as .docx or PDF",
}
_NOT_COUNTED = ("vanish", "strike", "dstrike")
_NOT_NEEDED = {
    *("bookmarkStart", "bookmarkEnd", "proofErr", "lastRenderedPageBreak", "commentReference", "softHyphen"),
    *("sectPr", "tblPr", "tblGrid", "tblPrEx", "tcW", "tcBorders", "tcMar", "shd", "vAlign", "pPrChange"),
    *("spacing", "ind", "jc", "tabs", "pBdr", "widowControl", "latentStyles"),
}
_HEADING = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_STYLE_MAP = "\n".join(f"p.chatproofH{level} => h{level}:fresh" for level in range(1, 7))


def word_html(name: Path, content: bytes) -> str:
    """Returns the body and the footnotes, without pictures, comments, and the pages' headers and footers."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = _parts(name, archive)
        styles = _Styles(parts.get("word/styles.xml"))
        for path, root in parts.items():
            if "styles" not in path and "numbering" not in path:
                _tidy(root, styles)
        elements = [element for root in parts.values() for element in root.iter()]
        if len(elements) > MAX_ELEMENTS or sum(len(one.text or "") for one in elements) > MAX_LETTERS:
            raise InputError(f"{shown(name)} {_TOO_LONG}")
        with zipfile.ZipFile(tidied := io.BytesIO(), "w") as archive:
            for path, root in parts.items():
                archive.writestr(path, ElementTree.tostring(root, "utf-8"))
        html = mammoth.convert_to_html(tidied, style_map=_STYLE_MAP, convert_image=lambda _: []).value
    except InputError:
        raise
    except Exception:  # neither zipfile nor mammoth has one error for a damaged file
        raise InputError(f"{shown(name)} is damaged; open it in Word, and save it again as .docx") from None
    page = LexborHTMLParser(html)
    if not page.body or not page.body.text().strip():
        raise InputError(f"{shown(name)} has no text; if it has pictures of text, type that into a file")
    return with_questions_apart(_simplified(page))


def _parts(name: Path, archive: zipfile.ZipFile) -> dict[str, Element]:
    """Parses the parts that make up the text. No other is unpacked."""
    names = archive.namelist()
    if not any(path.startswith("word/document") for path in names):
        kinds = (cause for start, cause in _OTHER_KINDS.items() if any(path.startswith(start) for path in names))
        raise InputError(f"{shown(name)} {next(kinds, 'is a zip archive; unpack it, and name the files in it')}")
    parts, left = {}, MAX_UNPACKED_BYTES
    for path in filter(_PARTS.fullmatch, names):
        with archive.open(path) as part:
            left -= len(markup := part.read(left + 1))
        if left < 0 or markup.count(b"<") > 10 * MAX_ELEMENTS:
            raise InputError(f"{shown(name)} {_TOO_LONG}")
        if b"<!DOCTYPE" in markup.replace(b"\0", b""):  # Word writes none, and its entities could swell the text
            raise ValueError(path)
        parts[path] = ElementTree.fromstring(markup)
    return parts


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element, attribute: str = "val") -> str:
    return element.get(element.tag.removesuffix(_name(element)) + attribute, "")


def _settings(properties: Element | None) -> dict[str, str]:
    """Returns the properties of a run, a paragraph or a style by their names. A switch that is off is "off"."""
    found = {_name(one): _value(one) for one in ([] if properties is None else properties)}
    return {key: "off" if key != "outlineLvl" and one in ("0", "false") else one for key, one in found.items()}


class _Styles:
    """The styles of a document, each with what it inherits. mammoth knows only their names."""

    def __init__(self, root: Element | None) -> None:
        styles = {_value(one, "styleId"): one for one in ([] if root is None else root.findall("{*}style"))}
        self._own = {
            key: _settings(one) | _settings(one.find("{*}pPr")) | _settings(one.find("{*}rPr"))
            for key, one in styles.items()
        }

    def of(self, key: str | None) -> dict[str, str]:
        """Returns the style's settings, and its name."""
        found: dict[str, str] = {}
        for _ in range(20):  # a damaged file may have a loop
            if (own := self._own.get(key or "")) is None:
                break
            found, key = own | found, own.get("basedOn")
        return found


def _tidy(parent: Element, styles: _Styles, inherited: dict[str, str] | None = None) -> None:
    """Takes out hidden and struck-out text, and spells out what the styles say. Less markup is also read faster."""
    space = parent.tag.removesuffix(_name(parent))
    if _name(parent) == "p":
        own = _settings(properties := parent.find("{*}pPr"))
        inherited = styles.of(own.get("pStyle"))
        if inherited.get("name", "").lower().startswith("toc "):  # a table of contents only repeats the headings
            parent.clear()
        elif properties is not None and (level := _heading_level(inherited | own)):
            properties[:] = [Element(f"{space}pStyle", {f"{space}val": f"chatproofH{level}"})]
            inherited = inherited | {"b": "off"}
    parent[:] = _kept(parent, styles, inherited or {})
    for child in parent:
        _tidy(child, styles, inherited)


def _heading_level(settings: dict[str, str]) -> int | None:
    if (level := settings.get("outlineLvl", "")).isdecimal():
        return min(int(level) + 1, 6) if int(level) < 9 else None
    named = _HEADING.fullmatch(settings.get("name", ""))
    return min(int(named[1] or 1), 6) if named else None


def _kept(parent: Element, styles: _Styles, inherited: dict[str, str]) -> Iterator[Element]:
    for child in parent:
        if (name := _name(child)) == "r":
            space, properties = child.tag.removesuffix("r"), child.find("{*}rPr")
            own = _settings(properties)
            settings = inherited | styles.of(own.get("rStyle")) | own
            is_counted = all(settings.get(key, "off") == "off" for key in _NOT_COUNTED)
            # The marks of a field stay even so, as they come in pairs.
            child[:] = [one for one in child if one is not properties and (is_counted or _name(one) == "fldChar")]
            if settings.get("position", "").isdecimal():  # raised by hand, as the cents of a price may be
                settings["vertAlign"] = "superscript"
            if shown_as := [key for key in ("b", "vertAlign") if settings.get(key, "off") != "off"]:
                child.insert(0, properties := Element(f"{space}rPr"))
                properties[:] = [Element(space + key, {f"{space}val": settings[key] or "1"}) for key in shown_as]
        if name not in _NOT_NEEDED:
            yield child


def _simplified(page: LexborHTMLParser) -> str:
    """Takes out the links to footnotes and back, and marks a header that Word has only as the first row."""
    for link in page.css('a[href*="note-"][href^="#"]'):
        link.decompose()
    for table in page.css("table"):
        rows = [list(row.iter()) for body in table.iter() for row in body.iter()]
        if len(rows) < 2 or table.css_first("th, table table"):
            continue
        is_bold = [all(cell.text().strip() == _bold_text(cell) for cell in row) for row in rows[:2]]
        if is_bold == [True, False] or heads_figures([[cell.text() for cell in row] for row in rows]):
            for cell in rows[0]:
                _as_header(page, cell)
    return (page.body.inner_html if page.body else "") or ""


def _bold_text(cell: LexborNode) -> str:
    return "".join(one.text() for one in cell.css("strong")).strip()


def _as_header(page: LexborHTMLParser, cell: LexborNode) -> None:
    header = page.create_node("th")
    header.inner_html = cell.inner_html or ""
    for key, value in cell.attributes.items():
        header.attrs[key] = value
    cell.replace_with(header)
