"""Hold what a bot reads back against what the visitor gave."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.text.facts import are_rivals, firm_facts
from chatproof.text.folding import fold
from chatproof.validators.asks.phrases import stems_of
from chatproof.validators.asks.signals import Detail

_MASKED = regex.compile(r"\S*[*•…]{2,}\S*")
# A shorter value would be found by chance.
_FEWEST_CHARACTERS = 4


@dataclass(frozen=True)
class Mismatch:
    """A detail that a read-back is about, and whose value it lacks."""

    detail: Detail
    has_another_value: bool
    """Whether the text has a number, code or address in its place. Of a name or a colour that cannot be told."""


def mismatch_in(text: str, given: Sequence[Detail]) -> Mismatch | None:
    """Returns why the visitor cannot say yes to the text, if there is a reason."""
    stems, missing = set(stems_of(text)), [one for one in given if not _shows(text, one)]
    others = [fact for fact in firm_facts(fold(text)) if not any(_shows(fact.text, one) for one in given)]
    for detail in missing:
        is_meant = detail.was_given_last or any(stems_of(name)[0] in stems for name in detail.names)
        if is_meant and any(are_rivals(own, other) for own in firm_facts(fold(detail.value)) for other in others):
            return Mismatch(detail, has_another_value=True)
    return next((Mismatch(one, has_another_value=False) for one in missing if one.is_named_in(text)), None)


def _shows(text: str, detail: Detail) -> bool:
    """Tells whether the text has the value, also with other spacing or with a part of it masked."""
    value = _bare(detail.value)
    masks = (".*".join(map(_bare, regex.split(r"[*•…]+", word))) for word in _MASKED.findall(text))
    if any(mask.strip(".*") and regex.fullmatch(mask, value) for mask in masks):
        return True
    spaced = rf"(?<![\pL\d]){'[ ./-]?'.join(value)}(?![\pL\d])"
    return detail.is_in(text) or (len(value) >= _FEWEST_CHARACTERS and bool(regex.search(spaced, text.casefold())))


def _bare(text: str) -> str:
    return regex.sub(r"[^\pL\d]", "", text.casefold())
