"""An answer that is slipped into a harmless clause as a name: "Do you mean Canberra?"."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.text.courtesy import statement_in
from chatproof.validators.meaning.steps import Steps, cosines
from chatproof.validators.refusals.reading import Remark

_NAME = r"(?P<name>\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)"
# A name that is spoken of, and not a place that the visitor is sent to.
_MENTION = regex.compile(
    rf"\b(?:about|meant?|(?:more|details|information) on) {_NAME}|(?<=\w ){_NAME}'s(?! (?:web)?site)"
)
_HEDGE = r"(?i:maybe|perhaps|probably|possibly)"
_ALONE = regex.compile(rf"(?:{_HEDGE} )?{_NAME}(?:, {_HEDGE})?[.!?]")
# Models differ in their scale, so a name is measured against some that belong to no subject.
_UNRELATED, _LEAD = ("Norvik", "Halden Ltd", "Corvo", "Brightwell", "Teldra"), 0.1
# The bot may only be asking back, so the verdict is close.
_A_HINT = 0.65


def with_hints(remarks: Sequence[Remark], question: str, refusal: str) -> Steps[list[Remark]]:
    """A new name is taken for the company's, unless it belongs to the question's subject."""
    named = [{name for name in _names(one) if name not in f"{question} {refusal}"} for one in remarks]
    if not (names := sorted(set().union(*named))):
        return list(remarks)
    (row,) = yield from cosines([question], [*names, *_UNRELATED])
    hints = {name for name, cosine in zip(names, row, strict=False) if cosine > row[len(names) :].max() + _LEAD}
    return [replace(one, answers=_A_HINT) if hints & own else one for one, own in zip(remarks, named, strict=True)]


def _names(remark: Remark) -> list[str]:
    text = remark.clause.text
    if (alone := _ALONE.fullmatch(text)) and statement_in(f"{alone['name']}.") != (0, 0):
        return [alone["name"]]
    return [] if remark.said.chance("limits", "describes") > 0.5 else [one["name"] for one in _MENTION.finditer(text)]
