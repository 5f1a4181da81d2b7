"""Turn text that a person typed into HTML: Markdown, plain text, or a table with delimiters."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt

from chatproof.loading.documents.markup import (
    BULLET,
    LABEL,
    NUMBER,
    QUESTION_END,
    SENTENCE_END,
    Block,
    heads_figures,
    joined,
    table,
    with_questions_apart,
)
from chatproof.loading.parsers.csv_file import find_dialect, read_rows

_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdown", ".mdx", ".mkd"}
_MARKDOWN_SIGN = re.compile(r"^#{1,6} \S.*\n\n|^\|? *:?-{3,}:? *\| *:?-{3}", re.MULTILINE)
_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n(?=\s*[\w\"'-]+ *[:=]|#)((?:.*\n)*?)(?:---|\+\+\+|\.\.\.)[ \t]*\n")
_TITLE = re.compile(r"""^title *[:=] *["']?(\w.*?)["']? *$""", re.MULTILINE)
_HEADING_ID = re.compile(r" *\{#[\w-]+\}(?=</h[1-6]>)")
_UNDERLINE = re.compile(r"([=~*_-])\1{2,}[ =~*_-]*")
_BETWEEN_CELLS = re.compile(r" *+\t\s*+| ++\| ++|(?<![.?!:]) {2,}+| {3,}+| ?\.{4,}+ *+")
# Nobody wraps lines at fewer letters than this.
_NARROWEST = 45


def typed_html(name: Path, text: str) -> str:
    """Returns the text as HTML. Its format is told by the file's name, or else by signs of Markdown."""
    suffix = name.suffix.lower()
    if suffix in (".csv", ".tsv"):
        dialect = find_dialect(text[: 2**16], lambda cell: int(bool(cell.strip())))
        rows = [row for _, row in read_rows(name, text.splitlines(keepends=True), dialect) if any(row)]
        return joined([table([list(map(escape, row)) for row in rows], has_a_header=True)])
    if suffix in _MARKDOWN_SUFFIXES or _MARKDOWN_SIGN.search(text):
        return _from_markdown(text)
    paragraphs = (list(lines) for is_text, lines in groupby(text.splitlines(), lambda x: bool(x.strip())) if is_text)
    return joined(block for lines in paragraphs for block in _blocks([line.strip() for line in lines]))


def _from_markdown(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    html: str = MarkdownIt().enable(["table", "strikethrough"]).render(text[front.end() :] if front else text)
    title = front and "<h1" not in html and _TITLE.search(front[1])
    return (f"<h1>{escape(title[1])}</h1>\n" if title else "") + with_questions_apart(_HEADING_ID.sub("", html))


def _blocks(lines: list[str]) -> Iterator[Block]:
    """Yields the blocks in lines of plain text that have no blank line between them."""
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and len(_cells(lines[0])) == 1:
        yield "h1" if lines[1][0] == "=" else "h2", escape(lines[0])
        lines = lines[2:]
    prose: list[str] = []
    for width, group in groupby((one for one in lines if not _UNDERLINE.fullmatch(one)), lambda x: len(_cells(x))):
        if len(run := list(group)) > 1 and width > 1:
            yield from _paragraphs(prose)
            prose, rows = [], list(map(_cells, run))
            yield table([list(map(escape, row)) for row in rows], has_a_header=heads_figures(rows))
        else:
            prose += run
    yield from _paragraphs(prose)


def _cells(line: str) -> list[str]:
    return [line] if BULLET.match(line) or NUMBER.match(line) or LABEL.match(line) else _BETWEEN_CELLS.split(line)


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    width = max([_NARROWEST, *map(len, lines)])
    blocks: list[list[str]] = []
    for line in lines:
        if blocks and _goes_on(blocks[-1], line, width):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    for text in map(" ".join, blocks):
        if mark := BULLET.match(text):
            yield "ul", escape(text[mark.end() :])
        elif (mark := NUMBER.match(text)) and not QUESTION_END.search(text):
            yield "ol", escape(text[mark.end() :])
        else:
            yield "p", escape(text)


def _goes_on(block: list[str], line: str, width: int) -> bool:
    """Tells whether the line was wrapped from the one before it."""
    last = block[-1]
    if BULLET.match(line) or NUMBER.match(line) or LABEL.match(line) or QUESTION_END.search(last):
        return False
    is_full = len(last) + len(line.split()[0]) >= 0.85 * width and width <= 120
    if SENTENCE_END.search(last):
        return is_full and not QUESTION_END.search(line)
    return is_full or line[0].islower()
