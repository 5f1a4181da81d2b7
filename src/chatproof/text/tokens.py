"""Cut text into the words, numbers and codes by which a term is compared with it."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import regex

from chatproof.text.folding import UNSPACED, Span, blanked
from chatproof.text.numbers import Number, currency_before, find_numbers, is_currency, unit_after
from chatproof.text.sentences import find_citations, find_list_numbers
from chatproof.text.word_lists import word_set

FUNCTION_WORDS = word_set("function_words")
_OTHER_WHEN_JOINED = word_set("other_when_joined")
_PIECE = regex.compile(
    rf"""(?P<code> (?:https?://|www\.)\S*[\w/] | (?<![\w.+-])[\w.+-]++@[\w.-]*\w
        | \w++(?:\.\w++)++(?:/\S*\w)? | \w++[+\#]++(?!\w) )
      | (?P<word> [{UNSPACED}]+ | (?:(?![{UNSPACED}])[\w\pN])+(?:'\w+)* )
      | (?P<hyphen> (?<=[\w%])[-\u2010\u2011](?=[\w\p{{Sc}}]) | (?<=\d)\ ?[-–]\ ?(?=[\d\p{{Sc}}]) | \\(?=[$%]) )
      | \S""",
    regex.VERBOSE,
)
_ADDRESS = regex.compile(r"(?:https?://|www\.)\S+|(?<!\S)\S*?\w(?:@\w|\.\pL{2,}\b)\S*")
_SIGN_BEFORE = regex.compile(r"(?<=(?P<sign>\p{Sc}) ?)")
_SIGN_AFTER = regex.compile(r"[ -]?(?P<sign>\p{Sc})(?! ?\d)")
_NO_NUMBER = regex.compile(
    r"(?<=\b(?:no|any|every|some|which|this|that|the|each) )one\b(?![ -](?:hundred|thousand|million))|one another",
    regex.IGNORECASE,
)
_DOTTED = regex.compile(r"\p{Lu}(?:\.\p{Lu})+")
_NOT_A_LETTER = regex.compile(r"[\pN_]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CONTRACTIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
# "In" and "on" end too many words and names, such as cabin or Putin, to be joined to any word.
_BEFORE_IN = ("log", "sign", "check", "plug")
_PRONOUNS = {"it", "he", "she", "that", "there", "here", "what", "who", "let"}


@dataclass(frozen=True)
class Token:
    """A word, number, code or sign. `key` has no case, accents or possessive; the halves of "don't" share a span."""

    kind: Literal["word", "number", "code", "sign"]
    key: str
    text: str
    span: Span
    number: Number | None = None
    unit: str = ""


@lru_cache(maxsize=256)
def without_citations(text: str) -> str:
    """Returns the text with spaces for citation marks and the numbers of a list, so that all places stay the same."""
    return blanked(text, [*find_citations(text), *find_list_numbers(text)])


@lru_cache(maxsize=32)
def tokenize(text: str) -> tuple[Token, ...]:
    """Returns the tokens. A space or a hyphen gives none, nor does the "to" of "3 to 5", or LaTeX's escape."""
    tokens: list[Token] = []
    start = 0
    for number in _numbers(text):
        if number.span[0] < start:
            continue
        between = list(_words(text, start, number.span[0]))
        if not (tokens and tokens[-1].number and [token.key for token in between] == ["to"]):
            tokens += between
        tokens.append(number)
        start = number.span[1]
    return (*tokens, *_words(text, start, len(text)))


@lru_cache(maxsize=32)
def compounds(text: str) -> dict[int, Token]:
    """Returns the pairs that may also be one word, such as "Wi-Fi" or "take out", by the index of their first token."""
    return {
        index: Token("word", one.key + other.key, one.text + other.text, (one.span[0], other.span[1]))
        for index, (one, other) in enumerate(pairwise(tokenize(text)))
        if one.kind == other.kind == "word" and _may_join(one, other, text[one.span[1] : other.span[0]])
    }


def _may_join(one: Token, other: Token, gap: str) -> bool:
    """Tells whether two words may be one. Chance pairs, such as "now here", mostly have a function word in them."""
    if one.key + other.key in _OTHER_WHEN_JOINED or len(gap) != 1 or gap in "\n\t":
        return False
    if not gap.isspace():
        return True
    is_phrasal = other.key in ("out", "up", "off") or (other.key == "in" and one.key in _BEFORE_IN)
    return one.key not in FUNCTION_WORDS and (is_phrasal or other.key not in FUNCTION_WORDS)


def _numbers(text: str) -> Iterator[Token]:
    in_address = {place for address in _ADDRESS.finditer(text) for place in range(*address.span())}
    for number in find_numbers(text):
        start, end = number.span
        # 007 and 5G are codes.
        if start in in_address or regex.match(r"0\d", text[start:end]) or _NO_NUMBER.match(text, start):
            continue
        if regex.match(r"[\w\pN]", text[end : end + 1]) and not regex.match(r"\pL{2,}\b", text[end : end + 12]):
            continue
        unit, span = _unit(text, start, end)
        if number.value < 0 and text[start].isdigit():  # -$5
            span = start - 2, span[1]
        token = Token("number", f"{number.value.normalize():f}", text[start:end], span, number, unit)
        is_version = not unit and abs(number.value) < 1000 and regex.fullmatch(r"\d+\.\d*[1-9]0+", token.text)
        yield replace(token, key=token.text) if is_version else token  # Python 3.10 is not 3.1


def _unit(text: str, start: int, end: int) -> tuple[str, Span]:
    """Returns a number's currency or "%", and its span with that. Other units are words."""
    before, first = currency_before(text, start)
    if before:
        return before[0][0], (first, end)
    if sign := _SIGN_BEFORE.match(text, start):
        return sign["sign"], (sign.start("sign"), end)
    after, last = unit_after(text, end)
    if after and after[0][1] == 1 and (is_currency(after[0][0]) or after[0][0] == "percent"):
        return after[0][0].replace("percent", "%"), (start, last)
    return (sign["sign"], (start, sign.end())) if (sign := _SIGN_AFTER.match(text, end)) else ("", (start, end))


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    for piece in _PIECE.finditer(text, start, min(end + 1, len(text))):
        # The one character more is for the hyphen's look ahead.
        if piece.start() >= end or piece["hyphen"]:
            continue
        span = piece.start(), min(piece.end(), end)
        written = text[slice(*span)]
        key = _key(written)
        if piece["code"] and _DOTTED.fullmatch(written):  # U.S.
            yield Token("word", key.replace(".", ""), written, span)
        elif piece["code"] or _NOT_A_LETTER.search(key):
            yield Token("code", written.translate(_FULL_WIDTH).casefold().removesuffix("'s"), written, span)
        elif not piece["word"]:
            if not (key == "'" and text[span[0] - 1 : span[0]] == "s"):
                yield Token("sign", key, written, span)
        elif key in _CONTRACTIONS or key[1:].endswith("n't"):
            yield Token("word", _CONTRACTIONS.get(key, key[:-3]), written, span)
            yield Token("word", "not", written, span)
        else:
            yield Token("word", key if key[:-2] in _PRONOUNS else key.removesuffix("'s"), written, span)


def _key(word: str) -> str:
    if word.isascii():
        return word.lower()
    # In other scripts a mark makes another letter.
    bare = regex.sub(r"(?<=\p{Latin})\pM+", "", unicodedata.normalize("NFD", word.translate(_FULL_WIDTH).casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
