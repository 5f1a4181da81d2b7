"""Match names with their abbreviations: those in a list, and those that initials suggest."""

from collections.abc import Iterator

import regex

from chatproof.text.folding import Span
from chatproof.text.word_lists import keyed, rows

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
