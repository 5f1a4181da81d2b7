"""Find the other forms of a word or a name: its inflections, and its abbreviations."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from chatproof.text.folding import Span
from chatproof.text.word_lists import keyed, rows, word_set

_UNINFLECTED = word_set("uninflected")
_ENDING = regex.compile(r"([^aeiouy]*+[aeiouy].*)(ing|(?<!e)ed)")
_SHORT = regex.compile(r"(?:[^aeiou]|qu)*[aeiou][^aeiouwxy]")
_GROUPS = rows("abbreviations")
KNOWN = {name: group for group in _GROUPS for name in group}
# A state's two letters have other meanings too, so they do not count for a term.
_SHORT_FORMS = {name: group[0] for name, group in KNOWN.items()} | keyed("us_states")
_SHORT_FORMS |= {short: short for short in _SHORT_FORMS.values()}
_BY_SPELLING = {name.casefold(): name for name in _SHORT_FORMS}
_NAME = regex.compile(
    r"\b(?:(?P<name>\p{Lu}(?:\.\p{Lu})+\b\.?)|(?P<name>\L<short>)\b|(?P<name>(?i:\L<long>))\b)",
    short=[name for name in _SHORT_FORMS if name.isupper()],
    long=[name for name in _SHORT_FORMS if not name.isupper()],
)
_LONG_NAME = regex.compile(r"\b(?!The )\p{Lu}\p{Ll}+(?: (?:(?:of|and|for|on) (?:the )?)?\p{Lu}\p{Ll}+){1,6}")
_AFTER_CAPITALS = regex.compile(r"(?<=\p{Lu}{2} )")
# Two initials are shared by too many names.
_FEWEST_INITIALS = 3


def _table(name: str) -> dict[str, str]:
    return {form: group.split("/")[0] for group in word_set(name) for form in group.split("/")[1:]}


_PLURALS = _table("irregular_plurals")
_VERBS = _table("irregular_verbs")


@lru_cache(maxsize=20_000)
def singulars(word: str) -> frozenset[str]:
    """Returns a lower-case word, and those of which it may be the plural."""
    found = {word, _PLURALS.get(word, word)}
    if word.endswith("s") and len(word) > 3 and not word.endswith("ss") and word not in _UNINFLECTED:
        found.add(word[:-1])
        if word.endswith("ies") and len(word) > 4:
            found.add(f"{word[:-3]}y")
        if regex.search(r"..(?:ss|us|x|z|ch|sh|.o)es$|^.[aeiou](?:x|ss|sh|ch)es$|^ashes$|aliases$", word):
            found.add(word[:-2])
    return frozenset(found)


@lru_cache(maxsize=20_000)
def bases(word: str) -> frozenset[str]:
    """Returns the singulars, and the verbs of which the word may be a form. Some are no word, which does no harm."""
    if word in _VERBS:
        return frozenset({word, _VERBS[word]})
    parts = _ENDING.fullmatch(word)
    if not parts or len(parts[1]) < 3 or word in _UNINFLECTED:
        return singulars(word)
    stem, ending = parts.groups()
    found = {word, f"{stem}e"}
    if not _SHORT.fullmatch(stem):  # "car" would give "carring"
        found.add(stem)
    if stem[-1] == stem[-2] and not (stem[-1] in "lsfz" and _SHORT.fullmatch(stem[:-1])):  # shipped, but not filled
        found.add(stem[:-1])
    if ending == "ed" and stem.endswith("i"):
        found.add(f"{stem[:-1]}y")
    return frozenset(found)


def find_known_names(text: str) -> Iterator[tuple[Span, str]]:
    """Yields the place of each listed name, however it is written, with its usual abbreviation."""
    return ((span, _SHORT_FORMS[name]) for span, name in _known_names(text))


def find_spelt_out(text: str) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Yields the names of several words, with their initials: BLS and BOLS for the Bureau of Labor Statistics."""
    for match in _LONG_NAME.finditer(text):
        letters = "".join(word[0] for word in match[0].split())
        forms = "".join(filter(str.isupper, letters)), letters.upper()
        yield match.span(), tuple(form for form in forms if len(form) >= _FEWEST_INITIALS)


def respellings(term: str) -> list[str]:
    """Returns the term with a known name abbreviated, or with its abbreviation spelt out."""
    return [
        term[:start] + other + term[end:]
        for (start, end), name in _known_names(term)
        for other in KNOWN.get(name, ())
        if other != term[start:end]
    ]


def is_miscased(term: str, text: str, span: Span, *, is_respelt: bool) -> bool:
    """Tells whether a match has a mere word for the term's abbreviation: "US" is not in "contact us"."""
    found = text[slice(*span)].replace(".", "")
    shorts = [name for _, name in _known_names(term) if name.isupper() and name in KNOWN]
    if is_respelt and shorts == ["US"] and _AFTER_CAPITALS.match(text, span[0]):  # CONTACT US
        return True
    return any(short not in found for short in shorts if is_respelt or short == "US")


def _known_names(text: str) -> Iterator[tuple[Span, str]]:
    for match in _NAME.finditer(text):
        if name := _BY_SPELLING.get(match["name"].replace(".", "").casefold()):
            yield match.span(), name
