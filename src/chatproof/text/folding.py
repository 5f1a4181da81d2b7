"""Compare text while ignoring only what a reader cannot see: white space, composition and the style of quotes."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from string import digits
from typing import Literal, Self

import regex

from chatproof.model.result import Highlight

Span = tuple[int, int]

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f", "")
)
# fold() leaves these, as a pattern may look for them. Tags tell flags apart, and in Persian a non-joiner ends a stem.
_INVISIBLE = regex.compile(r"(?![\U000e0020-\U000e007f]|(?<=\p{Arabic})\u200c)\p{Default_Ignorable_Code_Point}")
_SPACE = r"[\s\x1c\x1d\x1e\x1f]+"  # as for str.split()
_RARE_DIGIT = regex.compile(r"[\U00010000-\U0010ffff](?<=\d)")
_HYPHEN = "[-\u2010\u2011]"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Hangul}"
# A letter or digit of a script that ends its words with a space. Korean attaches particles, so it is not one.
_WORD_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_IS_WORD_CHARACTER = regex.compile(_WORD_CHARACTER, regex.V1).match
_WORD = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]*{_WORD_CHARACTER}[^\s{UNSPACED}]*", regex.V1)


def fold(text: str) -> str:
    """Returns the text composed, with plain quotes and spaces, and without soft hyphens and the like."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def with_known_digits(text: str) -> str:
    """Replaces rare digits with ASCII ones: the regex module's newer Unicode has digits that int() refuses."""
    return _RARE_DIGIT.sub(lambda digit: next(n for n in digits if regex.match(rf"\p{{nv={n}}}", digit[0])), text)


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """Returns the text with the filler in those spans, so that all places stay the same."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def count_words(text: str) -> int:
    """Counts the words. In a script without spaces, each character counts as one."""
    return len(_WORD.findall(text))


def quote(text: str, limit: int = 200) -> str:
    """Quotes a text for a message, on one line and cut at the limit."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= limit else f'"{line[:limit]}..."'


@dataclass(frozen=True)
class Folded:
    """Folded text that remembers where each of its characters stood in the original."""

    text: str
    origins: list[Span]

    @classmethod
    def of(cls, original: str) -> Self:
        pieces = [(fold(match[0]), match.span()) for match in regex.finditer(r"\X", original)]
        return cls("".join(piece for piece, _ in pieces), [span for piece, span in pieces for _ in piece])

    def without(self, spans: Iterable[Span]) -> Self:
        """Returns the rest of the text, trimmed, with a line break where each span was."""
        text, origins = self.text, list(self.origins)
        for start, end in sorted(spans, reverse=True):
            text, origins[start:end] = f"{text[:start]}\n{text[end:]}", [origins[start]]
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        return type(self)(text[start:end], origins[start:end])

    def find(self, phrase: str, *, match_case: bool = False) -> list[Span]:
        """Returns where the phrase stands as whole words."""
        return self.search_as_seen(phrase, lambda text, seen: text._find(seen, match_case=match_case))

    def search_as_seen(self, phrase: str, search: Callable[[Self, str], list[Span]]) -> list[Span]:
        """Runs `search` on the text and the folded phrase, both without joiners, marks of direction and the like."""
        phrase = fold(phrase).strip()
        if not (seen := _INVISIBLE.sub("", phrase).strip()):  # those are what is sought
            return search(self, phrase)
        if not (invisible := {match.start() for match in _INVISIBLE.finditer(self.text)}):
            return search(self, seen)
        kept = [place for place in range(len(self.text)) if place not in invisible]
        text = type(self)("".join(self.text[place] for place in kept), [self.origins[place] for place in kept])
        return [(kept[start], kept[end - 1] + 1) for start, end in search(text, seen)]

    def _find(self, phrase: str, *, match_case: bool) -> list[Span]:
        if not phrase:
            return []
        body = _SPACE.join(map(regex.escape, phrase.split()))
        if not match_case:  # language models are fond of the non-breaking hyphen
            body = regex.sub(rf"\\?{_HYPHEN}", _HYPHEN, body)
            # Only here, as folding the case of the boundaries' large classes takes milliseconds. Also as it
            # is, since ignoring case the regex module misses a phrase that begins with the like of "ﬁ" or "ß".
            body = f"(?:{body}|(?i:{body}))"
        if not regex.search(body, self.text, regex.V1):
            return []
        return [match.span() for match in regex.finditer(_before(phrase) + body + _after(phrase), self.text, regex.V1)]

    def highlights(self, spans: Iterable[Span], kind: Literal["wanted", "forbidden"]) -> list[Highlight]:
        """Returns the spans as places in the original text."""
        return [
            Highlight(start=self.origins[start][0], end=self.origins[end - 1][1], kind=kind)
            for start, end in spans
            if end > start
        ]


def _before(phrase: str) -> str:
    """Returns the pattern for what may not stand before the phrase."""
    if regex.match(r"[\w.+-]+@\w", phrase):  # sales@ is not in pre-sales@
        return rf"(?<!{_WORD_CHARACTER}[._+-]?)"
    if phrase[0].isdigit():  # 500 is not in 1,500 or 0.500
        return rf"(?<!{_WORD_CHARACTER})(?<!\d[.,])"
    if _IS_WORD_CHARACTER(phrase[0]):
        return f"(?<!{_WORD_CHARACTER})"
    if phrase[0] == ".":  # .NET is in ASP.NET, but not in example.net
        return f"(?:(?<!{_WORD_CHARACTER})|(?=(?-i:{regex.escape(phrase.split()[0])})))"
    return ""


def _after(phrase: str) -> str:
    """Returns the pattern for what may not follow the phrase."""
    if regex.search(r"(@|://|www\.)[\w.-]+\.[a-z]+$", phrase):  # an address at example.com is not at example.com.au
        return rf"(?![.-]?{_WORD_CHARACTER})"
    if phrase[-1].isdigit():  # 12 is not in 12.5 or 12,000
        return rf"(?!{_WORD_CHARACTER})(?![.,]\d)"
    if _IS_WORD_CHARACTER(phrase[-1]):  # C is not in C# or C++, and "can" is not in "can't"
        return rf"(?!{_WORD_CHARACTER})(?!#(?!\w)|\+\+|'[tT]\b)"
    return r"(?![+#])" if phrase[-1] in "+#" else ""


def listed(things: Sequence[object], most: int = 5, limit: int = 100) -> str:
    """Quotes the first few things, each once and cut at `limit` characters."""
    names = list(dict.fromkeys(map(str, things)))
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quote(name, limit) for name in names[:most]) + more
