"""Compare the text that a server sent with the text on the screen, which was rendered from it."""

import html
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

from chatproof.wire.reasoning import without_reasoning

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LETTER = regex.compile(r"[\p{L}\p{N}]")
_ASCII_WORD = re.compile("[a-z]+|[0-9]+")
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|\p{N}+"
)
_FOLDED = regex.compile(r"<(details|script|style)\b.*?(</\1>|$)", regex.S | regex.I)


class _Letters(dict[int, int | None]):
    """A table for str.translate that keeps letters and digits. That is many times as fast as a pattern."""

    def __missing__(self, code: int) -> int | None:
        return self.setdefault(code, code if _LETTER.match(chr(code)) else None)


_ONLY_LETTERS = _Letters()


def gist(text: str) -> str:
    """Return only the letters and digits, in lower case, as those stay the same when Markdown is rendered."""
    return text.lower().translate(_ONLY_LETTERS)


def words_of(text: str) -> list[str]:
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(text.lower())


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable(["table", "strikethrough"])


@lru_cache(maxsize=64)
def without_markup(text: str) -> str:
    """Return the text as a widget would draw it: without Markdown, tags or the model's reasoning."""
    text = regex.sub(r"【[^】]*†[^】]*】", "", _FOLDED.sub("", without_reasoning(text)))
    rendered = _markdown().render(text) if regex.search(r"[\[`]|\d[.)]", text) else text
    return html.unescape(regex.sub(r"(?<!<)</?[a-zA-Z][^<>]*>", " ", rendered))


def are_mostly_in(words: Sequence[str], gists: Sequence[str]) -> bool:
    """Tell whether more than half of the words are in these texts, in whatever order."""
    return sum(any(word in whole for whole in gists) for word in words) > len(words) / 2
