"""Turn a PDF into HTML. It has only letters at places, so headings, paragraphs and lists are told by their look.

`words` reads the file, `lines` and `layout` find its lines and tables, and this module makes blocks of them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from math import inf
from pathlib import Path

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
)
from chatproof.loading.documents.pdf.contents import without_contents
from chatproof.loading.documents.pdf.layout import Row, Table, lay_out
from chatproof.loading.documents.pdf.lines import Line, body_lines, usual_size
from chatproof.loading.documents.pdf.wording import NO_SPACES, Wording
from chatproof.loading.documents.pdf.words import read_pages

_LONGEST_HEADING = 300
_BROKEN_OFF = re.compile(r"\w[-–\xad\u2010]")


def pdf_html(name: Path, content: bytes) -> str:
    """Returns the text without running headers and footers, page numbers and a table of contents."""
    pages = read_pages(name, content)
    lines = without_contents(body_lines(pages), pages)
    size, spacing, wording = usual_size(lines), _usual_spacing(lines), Wording(lines)
    parts: list[Table | list[Line]] = []
    for is_a_table, group in groupby(lay_out(lines), key=lambda part: isinstance(part, Table)):
        run = list(group)
        prose = [part for part in run if isinstance(part, Line)]
        parts += [part for part in run if isinstance(part, Table)] if is_a_table else _paragraphs(prose, spacing)
    headings = [part for part in parts if isinstance(part, list) and _is_a_heading(part, size)]
    sizes = sorted({round(heading[0].main.size) for heading in headings}, reverse=True)
    blocks: list[Block] = []
    for part in parts:
        if isinstance(part, Table):
            blocks.append(_table(part.rows, wording))
        elif _is_a_heading(part, size):
            level = min(sizes.index(round(part[0].main.size)) + 1, 6)
            blocks.append((f"h{level}", wording.html(part, has_bold=False)))
        else:
            blocks.append(_paragraph(part, wording))
    return joined(blocks)


def _usual_spacing(lines: Sequence[Line]) -> float:
    """Returns how far a wrapped line is below the one before it, in font sizes."""
    wrapped = ((one, after) for one, after in pairwise(lines) if after.text[0].islower() and len(one.words) > 3)
    steps = Counter(round((after.box.top - one.box.top) / one.main.size, 1) for one, after in wrapped)
    return max((step for step in steps if 0.9 < step < 2.6), key=lambda step: steps[step], default=1.3)


def _paragraphs(lines: list[Line], spacing: float) -> Iterator[list[Line]]:
    paragraph = lines[:1]
    for at, line in enumerate(lines[1:], 1):
        if not _goes_on(paragraph, line, lines[max(at - 7, 0) : at + 6], spacing):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    yield paragraph


def _goes_on(paragraph: list[Line], line: Line, near: list[Line], spacing: float) -> bool:
    """Tells whether the line was wrapped from the one before it."""
    last, size = paragraph[-1], line.main.size
    step, has_ended = (line.box.top - last.box.top) / size, SENTENCE_END.search(last.text)
    if abs(last.main.size - size) > 0.06 * size or step > spacing + 0.25 or LABEL.match(line.text):
        return False
    # A line that ends within a sentence needs less proof, as one long address may stick out of the margin.
    slack = size / 2 + (0.15 * (last.box.right - last.box.left) if last.text[-1].islower() else 0)
    is_full = last.box.right + _width_of_first_word(line) + slack > _margin(last, near)
    starts_an_item = NUMBER.match(line.text) and (has_ended or not is_full or NUMBER.match(paragraph[0].text))
    if BULLET.match(line.text) or starts_an_item or all(word.is_code for word in (*last.words, *line.words)):
        return False
    if (line.text[0].islower() and not has_ended) or _BROKEN_OFF.search(last.text[-2:]):
        return last.is_bold == line.is_bold or is_full
    if step < 0 or line.page is not last.page:  # no gap shows whether the paragraph has ended
        return is_full and not has_ended and last.is_bold == line.is_bold
    if last.words[-1].is_bold != line.words[0].is_bold and (last.is_bold or line.is_bold):
        return False
    # A question that fills its line, or follows an answer that does, is still a block of its own.
    is_asked = QUESTION_END.search(last.text) and not line.is_bold and len(paragraph) < 3
    is_indented = line.box.left > last.box.left + 0.8 * size and len(paragraph) > 1
    starts_anew = has_ended and not line.is_bold and (QUESTION_END.search(line.text) or is_indented)
    return is_full and not is_asked and not starts_anew


def _width_of_first_word(line: Line) -> float:
    first = line.words[0]
    return 2 * first.size if NO_SPACES.match(first.text) else first.right - first.left


def _margin(line: Line, near: list[Line]) -> float:
    """Returns where the lines around this one wrap, or infinity if they are all short."""
    column = [line, *(one for one in near if one.page is line.page and one.box.overlaps(line.box))]
    right = max(one.box.right for one in column if one is line or not one.main.is_code)
    wraps = right > 0.8 * line.page.width or any(one.text[0].islower() or NO_SPACES.match(one.text) for one in column)
    return right if wraps and right - line.box.left > 10 * line.main.size else inf


def _is_a_heading(lines: list[Line], usual: float) -> bool:
    text = " ".join(line.text for line in lines)
    is_larger = lines[0].main.size > usual * (1.04 if lines[0].is_bold else 1.12)
    is_a_sentence = text.endswith(".") and not lines[0].is_bold
    return is_larger and len(text) < _LONGEST_HEADING and not (is_a_sentence or BULLET.match(text))


def _paragraph(lines: list[Line], wording: Wording) -> Block:
    text, first = " ".join(line.text for line in lines), lines[0]
    # The number of a question or of a bold title is a part of it.
    is_a_title = QUESTION_END.search(text) or all(line.is_bold for line in lines)
    mark = BULLET.match(text) or (None if is_a_title else NUMBER.match(text))
    if not mark:
        return "p", wording.html(lines)
    words, letters = list(first.words), len(mark[0].strip())
    while letters > 0:
        word = words.pop(0)
        words[:0] = [replace(word, text=word.text[letters:])] * (len(word.text) > letters)
        letters -= len(word.text)
    return "ul" if mark.re is BULLET else "ol", wording.html([replace(first, words=words)] * bool(words) + lines[1:])


def _table(rows: list[Row], wording: Wording) -> Block:
    cells = [[wording.html(cell, has_bold=False) for cell in row] for row in rows]
    is_bold = [all(line.is_bold for line in chain(*row)) for row in rows[:2]]
    has_a_header = is_bold == [True, False] or heads_figures(cells)
    # A header is repeated on each page.
    rest = [row for row in cells[1:] if not has_a_header or row != cells[0]]
    return table([cells[0], *rest], has_a_header=has_a_header)
