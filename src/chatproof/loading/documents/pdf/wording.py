"""Join the lines of a paragraph or a cell into HTML, with its bold and raised text, and its words whole again."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby, pairwise

from chatproof.loading.documents.pdf.lines import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_OPEN_ADDRESS = re.compile(r"https?:$|(?:://|www\.|@)(?:\S*[-./_])?$")
_REST_OF_AN_ADDRESS = re.compile(r"/|\.\w|^(?:com|org|net|html)\b")
# In these scripts a line may end anywhere, and no space stands between words.
NO_SPACES = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")


class Wording:
    """Tells a hyphen that breaks a word from one that belongs to it, by how the document spells it elsewhere."""

    def __init__(self, lines: Sequence[Line]) -> None:
        breaks = [halves for one, after in pairwise(lines) if (halves := _halves(one.text, after.text))]
        whole = re.sub(r"[^\W\d_]+-\n[^\W\d_]+", " ", "\n".join(line.text for line in lines))
        self._words = set(_WORD.findall(whole.lower()))
        # Word and browsers break a line only at a hyphen that is there anyway, unless they are told to.
        self._breaks_words = (
            any(head + tail in self._words for head, tail in breaks) or len(breaks) > len(lines) / 12 > 1
        )

    def html(self, lines: Iterable[Line], *, has_bold: bool = True) -> str:
        pieces: list[tuple[str, str, str]] = []  # the space before it, the text and its tag
        for line in lines:
            for number, word in enumerate(line.words):
                space = " " * bool(word.before)
                if pieces and not number:
                    last, space = self._at_a_break(pieces[-1][1], word.text)
                    pieces[-1] = pieces[-1][0], last, pieces[-1][2]
                is_raised = word.size < 0.9 * line.main.size and line.main.baseline - word.baseline > 0.2 * word.size
                pieces.append((space, word.text, "sup" if is_raised else "strong" * (has_bold and word.is_bold)))
        html = ""
        for tag, group in groupby(pieces, key=lambda piece: piece[2]):
            run = list(group)
            text = escape("".join(space + word for space, word, _ in run).lstrip().replace("\xad", ""), quote=False)
            html += run[0][0] + (f"<{tag}>{text}</{tag}>" if tag else text)
        return html.strip()

    def _at_a_break(self, last: str, first: str) -> tuple[str, str]:
        """Returns the last word of a line as it is within the text, and what stands between it and the next."""
        if last.endswith(("\xad", "\u2010")) and first[0].islower():
            return last[:-1], ""
        if first in ("and", "or", "und", "oder", "en", "of") and last.endswith("-"):  # "pre- and post-sales"
            return last, " "
        if _OPEN_ADDRESS.search(last) and (first[0].islower() or first[0] == "/") and _REST_OF_AN_ADDRESS.search(first):
            return last, ""
        if halves := _halves(last, first):
            return last[:-1] if self._is_one_word(*halves) else last, ""
        is_joined = (len(last) > 1 and last[-1] in "-–—/") or NO_SPACES.match(last[-1]) or NO_SPACES.match(first)
        return last, "" if is_joined else " "

    def _is_one_word(self, head: str, tail: str) -> bool:
        if head + tail in self._words or f"{head}-{tail}" in self._words:
            return head + tail in self._words
        is_a_compound = head in ("non", "self", "e") or (len(head) > 2 and {head, tail} <= self._words)
        return self._breaks_words and not is_a_compound


def _halves(last: str, first: str) -> tuple[str, str] | None:
    """Returns the letters before and after a hyphen that ends a line, if they may be one word."""
    head, tail = _BROKEN.search(last[-50:]), _WORD.match(first)
    is_alike = head and tail and (tail[0][0].islower() or (head[1] + tail[0]).isupper())
    return (head[1].lower(), tail[0].lower()) if head and tail and is_alike else None
