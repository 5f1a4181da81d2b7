"""Keep a page's own content, without its navigation, its footer, what it hides and what every page repeats."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from html import escape
from itertools import chain

import regex

from chatproof.features.draft.data import Page
from chatproof.features.draft.reading.lines import Element, Line, read_lines
from chatproof.features.draft.reading.tables import with_rows
from chatproof.text.facts import firm_facts
from chatproof.text.language import is_foreign
from chatproof.text.visible.parsing import NestedTooDeeplyError

_AROUND_TAGS = {"nav", "footer", "dialog"}
_AROUND_ROLES = {"navigation", "contentinfo", "banner", "dialog", "alertdialog", "search", "menu", "menubar", "log"}
# For pages without those tags, and for what visitors wrote.
_AROUND_NAMES = regex.compile(
    r"(?:site-|page-|main-)?(?:footer|nav|navbar|navigation|breadcrumbs?|testimonials?|comments|reviews)(?:_\w+)?",
    regex.I,
)
_DATED = regex.compile(
    r"://[^/]+/(?:[^/]+/)*?(?:blogs?|magazine?|news|press|releases|changelog|whatsnew)/[^/]", regex.I
)
_FEWEST_REPEATS = 3
_LINES_OF_A_TITLE = 2
_HEADINGS_SEARCHED = 100
_LINES_OF_A_PANEL = 20
_WORTH_SAVING = ("address", "amount", "clock", "phone", "time")


@dataclass(frozen=True)
class Content:
    """What one page has to say. `around` are the lines with a firm fact among those that were left out."""

    address: str
    title: str
    lines: Sequence[Line]
    around: Sequence[str] = ()

    @property
    def name(self) -> str:
        """The title, without the name of the site that may follow it."""
        return regex.split(r" [|–—·-] ", self.title)[0].strip()

    @cached_property
    def saved_text(self) -> str:
        """All that may support a reply, as a bot may add the phone number of the footer."""
        own = chain.from_iterable(
            self._cells(at) if line.header else [_marked(line)] for at, line in enumerate(self.lines)
        )
        return "\n\n".join(filter(None, ["\n".join(own), "\n".join(self.around)])) + "\n"

    @cached_property
    def text(self) -> str:
        """The lines as Markdown."""
        written: list[str] = []
        header: Sequence[Sequence[str]] = ()
        for line in self.lines:
            if line.header and line.header != header:
                written.append(" ".join(" | ".join(name or "Item" for name in line.header[-1]).split()))
            header = line.header
            written.append(_marked(line))
        return "\n".join(written)

    def _cells(self, at: int) -> Iterator[str]:
        """Yields a sentence for each cell of a row. The grader matches a reply to those better than to a table."""
        row, heading = self.lines[at], next(self.headings_above(at), "")
        for column, cell in enumerate(row.cells[1:], 1):
            labels = dict.fromkeys([heading, row.section, row.cells[0], *(names[column] for names in row.header)])
            if cell:
                yield " ".join(f"{', '.join(filter(None, labels))}: {cell}".split()).removesuffix(".") + "."

    @cached_property
    def is_english(self) -> bool:
        return not is_foreign(" ".join(line.text for line in self.lines if line.is_sentence) or self.text)

    @property
    def is_dated(self) -> bool:
        """Whether it is a post or a piece of news. What that tells was true once, and its questions are a writer's."""
        return bool(_DATED.search(self.address))

    def headings_above(self, at: int) -> Iterator[str]:
        """Yields the caption and the headings that the line at this place stands under, the nearest first."""
        line = self.lines[at]
        level, table = line.level or 7, line.within("table")
        if caption := self._captions.get(table):
            yield caption
        place = bisect_left(self._headings, at)
        # Far enough back for any section, and then the page's title.
        for above in [
            *reversed(self._headings[max(1, place - _HEADINGS_SEARCHED) : place]),
            *self._headings[: min(1, place)],
        ]:
            if (heading := self.lines[above]).level < level and _reaches(heading, line):
                level = heading.level
                yield heading.text

    @cached_property
    def _headings(self) -> list[int]:
        return [at for at, line in enumerate(self.lines) if line.level]

    @cached_property
    def _captions(self) -> dict[Element | None, str]:
        return {line.within("table"): line.text for line in self.lines if line.within("caption")}


def contents_of(pages: Sequence[Page]) -> list[Content]:
    """Returns the content of each page. A page that cannot be parsed has no lines."""
    read = [_read(page.html) for page in pages]
    pages_with = Counter(key for lines, _ in read for key in set(map(_identity, lines)))
    least = max(_FEWEST_REPEATS, len(pages) / 2)
    contents = []
    for page, (lines, margins) in zip(pages, read, strict=True):
        repeats = {line for line in lines if not line.cells and pages_with[_identity(line)] >= least}
        left_out = dict.fromkeys(line.text for line in [*(line for line in lines if line in repeats), *margins])
        around = [text for text in left_out if any(fact.kind in _WORTH_SAVING for fact in firm_facts(text))]
        contents.append(Content(page.address, page.title, [line for line in lines if line not in repeats], around))
    return contents


def _reaches(heading: Line, line: Line) -> bool:
    """Tells whether a heading is over the line. That of a card is not over what follows the card."""
    box = next((one for one in heading.element if one.end - one.start > _LINES_OF_A_TITLE), None)
    return heading.level == 1 or box is None or box in line.element


def _identity(line: Line) -> tuple[str, int, bool]:
    """A page's title is no repeat of the links to it."""
    return line.text, line.level, bool(line.link)


def _read(html: str) -> tuple[list[Line], list[Line]]:
    """Returns the page's own lines, and those of its header and footer."""
    try:
        lines, json_ld = read_lines(html)
    except NestedTooDeeplyError:
        return [], []
    in_main = [line for line in lines if any(one.tag == "main" or one.role == "main" for one in line.element)]
    titles = {element for line in in_main or lines if line.level == 1 for element in line.element}
    size = sum(len(line.text) for line in lines)

    @cache
    def is_left_out(element: Element) -> bool:
        if element.is_hidden and not _can_be_opened(element, lines):
            return True
        if element.tag in _AROUND_TAGS or element.role in _AROUND_ROLES:
            return not _is_an_answer(element, lines)
        if not _looks_like_a_margin(element) or element in titles:
            return False
        # One that holds most of the page is its frame.
        return 2 * sum(len(one.text) for one in lines[element.start : element.end]) <= size

    own = [line for line in in_main or lines if not any(map(is_left_out, line.element))]
    shown = {line.text.casefold() for line in own}
    for question, answer in _faq_entries(json_ld):
        with suppress(NestedTooDeeplyError):
            entry, _ = read_lines(f"<section><h2>{escape(question)}</h2><div>{answer}</div></section>")
            if entry and not any(entry[0].text.casefold() in text for text in shown):
                own += entry
    kept = set(own)
    margins = [line for line in lines if line not in kept and line.within("header", "footer")]
    return list(with_rows(own)), [line for line in margins if not any(one.is_hidden for one in line.element)]


def _is_an_answer(element: Element, lines: Sequence[Line]) -> bool:
    """Some site builders make an accordion of a drop-down menu, whose panel is a <nav>."""
    inside = lines[element.start : element.end]
    is_prose = bool(inside) and inside[0].is_sentence and not inside[0].link
    return element.tag == "nav" and element.start > 0 and lines[element.start - 1].text.endswith("?") and is_prose


def _looks_like_a_margin(element: Element) -> bool:
    if element.tag == "header":
        return not any(one.tag in ("main", "article", "section", "details") for one in element)
    names = f"{element.attributes.get('id', '')} {element.attributes.get('class', '')}".split()
    return bool(regex.search(r"position:\s*fixed", element.style)) or any(map(_AROUND_NAMES.fullmatch, names))


def _can_be_opened(hidden: Element, lines: Sequence[Line]) -> bool:
    """Tells whether a hidden block is a tab or the panel of an accordion. Other hidden text may be out of date."""
    if hidden.role == "tabpanel" or sum(line.text.endswith("?") for line in lines[hidden.start : hidden.end]) > 1:
        return True
    # A panel may be several hidden paragraphs.
    earlier = (lines[at] for at in reversed(range(max(0, hidden.start - _LINES_OF_A_PANEL), hidden.start)))
    panel = {one for one in (hidden.parent.children if hidden.parent else []) if one.is_hidden}
    if (before := next((line for line in earlier if panel.isdisjoint(line.element)), None)) is None:
        return False
    is_a_control = any(
        one.tag in ("summary", "button", "dt") or "aria-expanded" in one.attributes for one in before.element
    )
    return is_a_control or before.text.rstrip("+-–▾▼›> ").endswith("?") or (before.link or "").startswith("#")


def _faq_entries(json_ld: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields each question of schema.org's markup, with the HTML of its answer."""
    values: list[object] = []
    for text in json_ld:
        with suppress(ValueError, RecursionError):
            values.append(json.loads(text, strict=False))
    for value in values:  # the list grows, so that any depth is searched
        match value:
            case {"name": str(question), "acceptedAnswer": {"text": str(answer)} | [{"text": str(answer)}, *_]}:
                yield question, answer
            case dict():
                values += value.values()
            case list():
                values += value


def _marked(line: Line) -> str:
    return (f"{'#' * line.level} " if line.level else "- " if line.within("li") and not line.cells else "") + line.text
