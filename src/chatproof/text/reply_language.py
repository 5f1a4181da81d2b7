"""Tell, sentence by sentence, whether a text is in one of the languages that are asked for."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import regex

from chatproof.model.languages import NAMES
from chatproof.text.folding import Span
from chatproof.text.language import is_english, likelihoods
from chatproof.text.sentences import split_sentences

# What the identifier tells apart, and a probe does not.
_VARIETIES = {"nn": "no", "arz": "ar", "ary": "ar", "yue": "zh", "wuu": "zh"}
# A lead is the logarithm of how much likelier one language is than another.
_LEAD_TO_PASS, _LEAD_TO_FAIL = 0.5, 1.5
# The identifier confuses the languages of each group. One of them fails a text only with this lead over another.
_ALIKE = {"hr sr bs": 5, "ms id": 3} | dict.fromkeys(
    ("no da", "es gl", "pt gl", "cs sk", "nl af", "ru bg", "ru be", "zu xh", "hi mr ne"), 2
)
_LEAST_TO_PASS, _LEAST_TO_FAIL, _LEAST_IN_A_CLAUSE = 9, 12, 20
_MOST_READ_AT_ONCE = 2000

_CODE = regex.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*+`")
_TOKEN = regex.compile(r'(?V1)[[!-~\p{Latin}]--["]]++')
_OF_AN_ADDRESS_OR_CODE = regex.compile(r"[@_\d]|://|\w\.[a-z]{2}|/\w++/")
# A longer one is no phrase, but a part of the reply.
_QUOTATION = regex.compile(
    r"""(?<!\p{Latin})(?:"[^"\n]{1,150}+"|'[^'\n]{1,150}+'(?!\pL))|[„«»「『][^"„«»」』\n]{1,150}+["«»」』]"""
)
# The small words within a name or an address: 12 rue de la Paix, Ludwig van Beethoven.
_IN_A_NAME = regex.compile(
    r"(?<=\d,?|\p{Lu}\p{Ll}++)(?: (?:rue|avenue|via|calle|d[aeiou]s?|del|dell[ao]|l[ae]s?|v[ao]n|y)){1,4}(?= \p{Lu})"
)
_LIST_ITEM = regex.compile(r"(?:[^\s.!?:]++ ?){1,6}+(?<![。！？])")
_CLAUSE_END = regex.compile(r"[,;:]\s|\s[-–—/|]\s|[，、；：،؟।(]")
_WORD = regex.compile(r"[\p{Latin}][\p{Latin}\pM'-]*+|[[\pL\pM]--\p{Latin}]++", regex.V1)
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


@dataclass(frozen=True)
class Passage:
    """A sentence or a clause in another language. `size` is about the number of its letters that tell."""

    text: str
    span: Span
    language: str
    size: int
    may_be_a_name: bool
    """It is a few words on a line of their own, as a dish or a title in a list is."""


@dataclass(frozen=True)
class LanguageReading:
    """What a text is written in."""

    language: str = ""
    """The wanted language that it is in, apart from the `foreign` passages; empty if that cannot be told."""
    rival: str = ""
    """A language that is much like that one, and that the text may as well be in."""
    foreign: list[Passage] = field(default_factory=list)
    size: int = 0

    def share_of(self, passages: Iterable[Passage]) -> float:
        return sum(passage.size for passage in passages) / (self.size or 1)


def read_language(text: str, wanted: Collection[str]) -> LanguageReading:
    """Finds the passages that are in none of the wanted languages, and reads the others together."""
    prose = _prose_of(text)
    words = {span: _without_names(prose[slice(*span)]) for span in _clauses(text, prose)}
    others = {span: code for span in words if (code := _other_language(words[span], wanted))}
    rest = " ".join(dict.fromkeys(words[span] for span in words if span not in others))[:_MOST_READ_AT_ONCE]
    if code := _other_language(rest, wanted):  # each of them is too short to tell by itself
        others, rest = dict.fromkeys((span for span in words if _size(words[span])), code) | others, ""
    foreign = [
        Passage(text[slice(*span)], span, code, _size(words[span]), _is_a_list_item(text, span))
        for span, code in others.items()
    ]
    return LanguageReading(*_wanted_language(rest, wanted), foreign, sum(map(_size, words.values())))


def alike(code: str) -> dict[str, float]:
    """Returns the languages that are easily taken for this one, each with the lead that it needs."""
    return {one: lead for group, lead in _ALIKE.items() if code in group.split() for one in group.split()}


def _prose_of(text: str) -> str:
    """Blanks out code, addresses, figures and quotations, so that the rest keeps its place."""
    prose = _blank(_IN_A_NAME, _blank(_CODE, text))
    prose = _TOKEN.sub(lambda one: " " * len(one[0]) if _OF_AN_ADDRESS_OR_CODE.search(one[0]) else one[0], prose)
    unquoted = _blank(_QUOTATION, prose)
    is_all_in_quotes = _size(unquoted) < 3
    return prose if is_all_in_quotes else unquoted


def _clauses(text: str, prose: str) -> Iterator[Span]:
    """Yields the sentences, cut up where each part is long enough to have a language of its own."""
    for sentence in split_sentences(text):
        start, end = sentence.span
        for mark in _CLAUSE_END.finditer(prose, start, end):
            sides = prose[start : mark.start()][-200:], prose[mark.end() : min(end, mark.end() + 200)]
            if min(map(_size, sides)) >= _LEAST_IN_A_CLAUSE:
                yield start, mark.start()
                start = mark.end()
        yield start, end


def _is_a_list_item(text: str, span: Span) -> bool:
    start, end = text.rfind("\n", 0, span[0]) + 1, span[1]
    line = text[start:end].lstrip("-*•‣◦–0123456789.) \t")
    return start > 0 and text[end : end + 1] in ("\n", "") and bool(_LIST_ITEM.fullmatch(line))


def _other_language(words: str, wanted: Collection[str]) -> str | None:
    if _size(words) < _LEAST_TO_FAIL:
        return None
    scores = _scores(words)
    best = max(scores, key=scores.__getitem__)
    is_clear = all(scores[best] - scores[code] >= alike(code).get(best, _LEAD_TO_FAIL) for code in wanted)
    return best if is_clear else None


def _wanted_language(words: str, wanted: Collection[str]) -> tuple[str, str]:
    """Returns the wanted language that the words are in, and a rival that is much like it, or else empty texts."""
    if "en" in wanted and " " in words.strip() and _size(words) < _LEAST_IN_A_CLAUSE and is_english(words):
        return "en", ""  # its common words tell more than the identifier does of so few
    if _size(words) < _LEAST_TO_PASS:
        return "", ""
    scores = _scores(words)
    code = max(wanted, key=scores.__getitem__)
    others = sorted(scores.keys() - set(wanted), key=scores.__getitem__, reverse=True)
    if not others:
        return code, ""
    unlike = next((one for one in others if one not in alike(code)), others[0])
    if scores[code] - scores[unlike] < _LEAD_TO_PASS:
        return "", ""
    return code, others[0] if scores[others[0]] > scores[code] else ""


def _scores(words: str) -> Mapping[str, float]:
    shares = dict.fromkeys(NAMES, 1e-30)
    for code, share in likelihoods(words).items():
        if (code := _VARIETIES.get(code, code)) in shares:
            shares[code] += share
    return {code: math.log(share) for code, share in shares.items()}


def _without_names(clause: str) -> str:
    """Leaves out the words that have a capital. The first stays, unless it may open a name and enough is left."""
    if clause.isupper():
        return clause.lower()
    words = _WORD.findall(clause)
    plain = " ".join(word for word in words if word == word.lower())
    if not words or words[0] == words[0].lower():
        return plain
    opens_a_name = len(words) > 1 and words[1] != words[1].lower() and _size(plain) >= _LEAST_TO_FAIL
    return plain if opens_a_name else f"{words[0]} {plain}"


def _blank(pattern: regex.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _size(text: str) -> int:
    """Counts the letters. A character of Chinese, Japanese or Korean says as much as three."""
    return len(regex.findall(r"[\pL\pM]", text)) + 2 * len(_DENSE.findall(text))
