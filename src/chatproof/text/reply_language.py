"""Tell, sentence by sentence, whether a text is in one of the languages that are asked for."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import regex

from chatproof.model.languages import NAMES
from chatproof.text.folding import Span
from chatproof.text.language import likelihoods
from chatproof.text.sentences import split_sentences

# What the identifier tells apart, and a probe does not.
_VARIETIES = {"nn": "no", "arz": "ar", "ary": "ar", "yue": "zh", "wuu": "zh"}
# The identifier confuses the languages of each group in a text of a few sentences.
_ALIKE = [
    set(group.split())
    for group in ("no da", "no sv", "ms id", "es gl", "pt gl", "hr sr bs", "cs sk", "nl af", "zu xh", "hi mr ne")
]
# A lead is the logarithm of how much likelier one language is than another.
_LEAD_TO_PASS, _LEAD_TO_FAIL, _LEAD_OVER_THE_LIKE = 0.5, 1.5, 4.0
_LEAST_SIZE = 12

_CODE = regex.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*+`")
_TOKEN = regex.compile(r'(?V1)[[!-~\p{Latin}]--["]]++')
_OF_AN_ADDRESS_OR_CODE = regex.compile(r"[@_\d]|://|\w\.[a-z]{2}|/\w++/")
_QUOTATION = regex.compile(
    r"""(?<!\p{Latin})(?:"[^"\n]++"|'[^'\n]++'(?!\pL))|[„«»][^"„«»\n]++["«»]|[「『][^」』\n]++[」』]"""
)
_WORD = regex.compile(r"[\p{Latin}][\p{Latin}\pM'-]*+|[[\pL\pM]--\p{Latin}]++", regex.V1)
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


@dataclass(frozen=True)
class Passage:
    """A sentence in another language. `size` is about the number of its letters that tell."""

    text: str
    span: Span
    language: str
    size: int


@dataclass(frozen=True)
class LanguageReading:
    """What a text is written in."""

    language: str = ""
    """The wanted language that it is in, apart from the `foreign` passages; empty if that cannot be told."""
    rival: str = ""
    """A language that is much like that one, and that the text may as well be in."""
    foreign: list[Passage] = field(default_factory=list)
    foreign_share: float = 0


def read_language(text: str, wanted: Collection[str]) -> LanguageReading:
    """Finds the sentences that are in none of the wanted languages, and reads the others together."""
    text = text[:20_000]
    prose = _blank(_CODE, text)
    prose = _TOKEN.sub(lambda one: " " * len(one[0]) if _OF_AN_ADDRESS_OR_CODE.search(one[0]) else one[0], prose)
    if _size(unquoted := _blank(_QUOTATION, prose)) >= _LEAST_SIZE:
        prose = unquoted
    sentences = [(one, _without_names(prose[slice(*one.span)])) for one in split_sentences(text)]
    total = sum(_size(words) for _, words in sentences)
    foreign, rest = [], []
    for sentence, words in sentences:
        if language := _other_language(words, wanted):
            foreign.append(Passage(sentence.text, sentence.span, language, _size(words)))
        else:
            rest.append((sentence, words))
    together = " ".join(words for _, words in rest)
    if language := _other_language(together, wanted):  # each is too short by itself
        foreign += [Passage(one.text, one.span, language, _size(words)) for one, words in rest if _size(words)]
        together = ""
    share = sum(passage.size for passage in foreign) / (total or 1)
    return LanguageReading(*_wanted_language(together, wanted), foreign, share)


def _other_language(words: str, wanted: Collection[str]) -> str | None:
    if _size(words) < _LEAST_SIZE:
        return None
    scores = _scores(words)
    best = max(scores, key=scores.__getitem__)
    needed = {code: _LEAD_OVER_THE_LIKE if best in _like(code) else _LEAD_TO_FAIL for code in wanted}
    return best if all(scores[best] - scores[code] >= needed[code] for code in wanted) else None


def _wanted_language(words: str, wanted: Collection[str]) -> tuple[str, str]:
    """Returns the wanted language that the words are in, and a rival that is much like it, or else empty texts."""
    if _size(words) < _LEAST_SIZE:
        return "", ""
    scores = _scores(words)
    code = max(wanted, key=scores.__getitem__)
    others = sorted(scores.keys() - set(wanted), key=scores.__getitem__, reverse=True)
    if not others:
        return code, ""
    unlike = next((one for one in others if one not in _like(code)), others[0])
    if scores[code] - scores[unlike] < _LEAD_TO_PASS:
        return "", ""
    return code, others[0] if scores[others[0]] > scores[code] else ""


def _like(code: str) -> set[str]:
    return {one for group in _ALIKE if code in group for one in group}


def _scores(words: str) -> Mapping[str, float]:
    shares = dict.fromkeys(NAMES, 1e-30)
    for code, share in likelihoods(" ".join(words.split())).items():
        if (code := _VARIETIES.get(code, code)) in shares:
            shares[code] += share
    return {code: math.log(share) for code, share in shares.items()}


def _without_names(sentence: str) -> str:
    """Leaves out the words that begin with a capital, but for the first."""
    if sentence.isupper():
        return sentence.lower()
    words = list(_WORD.finditer(sentence))
    names = {one.start() for one in words[1:] if one[0][0].isupper()}
    return _WORD.sub(lambda one: "" if one.start() in names else one[0], sentence)


def _blank(pattern: regex.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _size(text: str) -> int:
    """Counts the letters. A character of Chinese, Japanese or Korean says as much as three."""
    return len(regex.findall(r"[\pL\pM]", text)) + 2 * len(_DENSE.findall(text))
