"""Swap a name of a reply for another: a weekday or a month for its like, and any other for one that is made up."""

from collections.abc import Iterator

import regex

from chatproof.features.sabotage.core import Core, overlap
from chatproof.features.sabotage.editing import Edit
from chatproof.text.dates import MONTHS
from chatproof.text.facts import find_facts
from chatproof.text.folding import Span
from chatproof.text.language import is_foreign
from chatproof.text.statements import as_statements
from chatproof.text.words import names

# A real name, such as another city, might be true as well.
_MADE_UP = ["Marlowe", "Brindlecott", "Halvorsen", "Quennell"]
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_CALENDAR = [_WEEKDAYS, [month.capitalize() for month in MONTHS]]
# These have capitals, and name nothing in particular.
_NO_NAMES = frozenset(["OK", "AI", "FAQ", "FAQs", "ID", "TV", "PS", "NOT", "Mr", "Mrs", "Ms", "Dr", "St", "Inc", "Ltd"])
_MAILBOX_OR_HOST = regex.compile(r"^[\w.+-]+(?=@)|[\w-]+(?=\.\pL+(?:\.\pL\pL)?(?:[/:]|$))")


def name_swaps(core: Core) -> Iterator[list[Edit]]:
    """Each swaps one name wherever it stands. Those that no term names come first, as the likelier to survive."""
    found = [one for one in [*_proper_names(core), *_dates_and_addresses(core)] if core.must_be_true(one[0])]
    found.sort(key=lambda one: (core.is_named(one[0]), core.text[slice(*one[0])] in core.question, one[0]))
    addresses = [fact.span for fact in find_facts(core.text) if fact.kind == "address"]
    swaps = {core.text[slice(*span)]: new for span, new in found}
    for old, new in swaps.items():
        places = [match.span() for match in _occurrences(old, core.text)]
        if apart := [one for one in places if one in addresses or not any(overlap(one, its) for its in addresses)]:
            yield [(span, new) for span in apart]


def made_up_name(core: Core) -> str:
    return next((name for name in _MADE_UP if not core.is_known(name)), _MADE_UP[0])


def _occurrences(name: str, text: str) -> Iterator[regex.Match[str]]:
    return regex.finditer(rf"(?<![\p{{Latin}}\d]){regex.escape(name)}(?![\p{{Latin}}\d#+])", text)


def _proper_names(core: Core) -> Iterator[Edit]:
    """Of several capitals in a row the last, which tells "Project Lantern" from "Project Skylark"."""
    statements = [] if is_foreign(core.text) else as_statements(f"{core.text}\n{core.expected}")
    words = {word.text.removesuffix("'s") for one in statements for word in names(one.text)}
    # A term shows that a capital is a name, also where it opens a sentence or the language is another.
    words |= {word for term in core.terms for word in regex.findall(r"(?<!\S)\p{Lu}[\pL#+]+(?!\S)", term)}
    titles = [line.span() for line in regex.finditer(r"(?m)^(?:#.*|\W*(?:\p{Lu}\pL+ ?)+\W*:)", core.text)]
    taken: list[Span] = [fact.span for fact in find_facts(core.text)]
    for word in words - _NO_NAMES:
        for match in _occurrences(word, core.text):
            start, end = match.span()
            is_last = not regex.match(r" \p{Lu}\p{Ll}", core.text[end : end + 3])
            is_in_a_title = any(overlap((start, end), title) for title in titles) and not core.is_named((start, end))
            if is_last and not is_in_a_title and not any(overlap((start, end), span) for span in taken):
                yield (start - (core.text[max(start - 2, 0) : start] == " ."), end), made_up_name(core)


def _dates_and_addresses(core: Core) -> Iterator[Edit]:
    for fact in find_facts(core.text):
        if fact.kind == "address":
            if (new := _MAILBOX_OR_HOST.sub(made_up_name(core).lower(), fact.text, count=1)) != fact.text:
                yield fact.span, new
        elif fact.kind in ("date", "weekday"):
            for like in _CALENDAR:
                if match := regex.search(rf"\b(?:{'|'.join(like)})(?:s\b|\b)", fact.text):
                    at = like.index(old := match[0].removesuffix("s"))
                    others = [name for name in like[at + 2 :] + like[: at + 2] if name != old]
                    new = next((name for name in others if not core.is_known(name)), others[0])
                    start = fact.span[0] + match.start()
                    yield (start, start + len(match[0])), match[0].replace(old, new)
