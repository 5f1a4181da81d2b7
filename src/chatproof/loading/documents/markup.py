"""Write the simple HTML that a document is turned into."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

BULLET = re.compile(r"(?:[•●○◦▪■□‣⁃∙·➢➤►✓✔\ue000-\uf8ff]\s*|[-*–]\s+)(?=\S)")
NUMBER = re.compile(r"\(?(?:[0-9]{1,2}|[a-z])[.)]\s+(?=\S)")
LABEL = re.compile(r"(?:[QA]|Question|Answer) ?[0-9]*[:.)] ")
QUESTION_END = re.compile(r"[?？؟][\"'”’»)]*$")
SENTENCE_END = re.compile(r"[.!?:。！？：؟][\"'”’»)]*$")
_PARAGRAPH = re.compile(r"<p>((?:(?!</?p>).)*+)</p>", re.DOTALL)
_LINE_END = re.compile(r"(<br ?/?>\n?|\n)")
_TAG = re.compile(r"<[^<>]*+>")

Block = tuple[str, str]
"""A tag and the HTML in it. An item has the tag of its list."""


def joined(blocks: Iterable[Block]) -> str:
    """Returns the blocks as HTML, with each run of items in a list."""
    lines = []
    for tag, run in groupby(blocks, key=lambda block: block[0]):
        if tag in ("ul", "ol"):
            lines += [f"<{tag}>", *(f"<li>{html}</li>" for _, html in run), f"</{tag}>"]
        else:
            lines += [f"<{tag}>{html}</{tag}>" for _, html in run]
    return "\n".join(lines)


def with_questions_apart(html: str) -> str:
    """Makes a paragraph of each question that has a line of its own within one."""

    def split(paragraph: re.Match[str]) -> str:
        parts = _LINE_END.split(paragraph[1])
        texts = [_TAG.sub("", line).strip() for line in parts[::2]]
        for at, (last, line) in enumerate(pairwise(texts)):
            if (
                QUESTION_END.search(last)
                or LABEL.match(line)
                or (SENTENCE_END.search(last) and QUESTION_END.search(line))
            ):
                parts[2 * at + 1] = "</p>\n<p>"
        return f"<p>{''.join(parts)}</p>"

    return _PARAGRAPH.sub(split, html)


def table(rows: Sequence[Sequence[str]], *, has_a_header: bool) -> Block:
    """Returns a table of cells that are HTML."""
    tags = ["th" if has_a_header and not number else "td" for number in range(len(rows))]
    cells = ("".join(f"<{tag}>{cell}</{tag}>" for cell in row) for tag, row in zip(tags, rows, strict=True))
    return "table", "".join(f"\n<tr>{row}</tr>" for row in cells) + "\n"


def heads_figures(rows: Sequence[Sequence[str]]) -> bool:
    """Tells whether the first row has only words above the columns of figures, as a header has."""
    whole = [row for row in rows[1:] if len(row) == len(rows[0])]
    columns = [[cell for cell in column if cell.strip()] for column in zip(*whole, strict=True)]
    figures = [at for at, cells in enumerate(columns) if 2 * sum(map(_has_a_digit, cells)) > len(cells)]
    above = [cell for at, cell in enumerate(rows[0]) if at in figures]
    return bool(above) and not any(map(_has_a_digit, above))


def _has_a_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
