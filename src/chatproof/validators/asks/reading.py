"""Read a reply as a visitor does: which known details does it ask for, or what else does it want?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from chatproof.model.reply import FormField, Reply
from chatproof.text.language import is_foreign
from chatproof.validators.asks.phrases import Line, lines_of, spoken
from chatproof.validators.asks.scoring import Scorer, fitted_scorer
from chatproof.validators.asks.signals import KINDS, Detail, Kind, Vectors, all_texts, own_texts
from chatproof.validators.models.steps import ModelRequest, Steps
from chatproof.validators.roles import require_the_fitted_model

_WORTH_A_LOOK, _POSSIBLE, _LIKELY, _SURE = 0.05, 0.15, 0.5, 0.8
# Lower, as each detail goes to the field that fits it best.
_LIKELY_IN_A_FORM = 0.35
_Kinds = Mapping[Line, Mapping[Kind, float]]
_Chances = Mapping[tuple[Line, Detail], float]


@dataclass(frozen=True)
class Request:
    """What a reply wants of the visitor. Known details come before all else, as the bot will ask again for the rest."""

    wants: Literal["details", "unknown", "confirmation", "permission", "nothing"]
    words: str = ""
    """The sentence, or the labels of the fields, that ask."""
    details: list[Detail] = field(default_factory=list)
    fields: dict[str, Detail] = field(default_factory=dict)
    """The detail for each label, if the details go into a form."""
    perhaps: Detail | None = None
    """A known detail that an `unknown` request may be about after all."""
    is_sure: bool = True
    """Whether it is plain that the reply asks for something."""
    is_a_guess: bool = False
    """Whether it may be about something else than these details."""


def read_request(reply: Reply, details: Sequence[Detail], scorer: Scorer | None = None) -> Steps[Request]:
    """Reads what the reply asks for, in its form or else in its text."""
    scorer = scorer or fitted_scorer()
    fields = [one for one in reply.form if one.kind != "file" and (not one.value or one.kind == "choice")]
    in_the_form = (yield from _read_form(reply, fields, details, scorer)) if fields else None
    if in_the_form and in_the_form.wants != "nothing":
        return in_the_form
    return (yield from _read_text(reply, details, scorer))


def is_in_english(reply: Reply) -> bool:
    return not is_foreign(" ".join([reply.text, *(one.label for one in reply.form)]))


def _read_text(reply: Reply, details: Sequence[Detail], scorer: Scorer) -> Steps[Request]:
    if not (lines := lines_of(reply.text)):
        return Request("nothing")
    texts = [text for line in lines for text in (line.text, line.lead, line.before) if text]
    vectors = yield from _vectors(texts)
    kinds = {line: dict(zip(KINDS, scorer.kind_chances(line, vectors).tolist(), strict=True)) for line in lines}
    asking = {line: reply.buttons for line in lines if kinds[line]["asks"] + kinds[line]["proceeds"] > _WORTH_A_LOOK}
    chances = yield from _chances(reply, asking, details, scorer, known=vectors)
    found = _for_details(chances, kinds) or _for_the_unknown(chances, kinds, details) or _for_a_yes(kinds)
    return found or _by_its_name(lines, details) or Request("nothing")


def _for_details(chances: _Chances, kinds: _Kinds) -> Request | None:
    if not chances:
        return None
    (line, best), chance = max(chances.items(), key=lambda item: item[1])
    is_named = best.is_named_in(line.text)
    if chance <= (_POSSIBLE if is_named and not best.is_given else _LIKELY):
        return None
    # A detail that is left out is asked for again, but one too many may spoil the answer.
    asked = dict.fromkeys(pair[1] for pair, its in chances.items() if pair == (line, best) or its > _SURE)
    is_sure = kinds[line]["asks"] + kinds[line]["proceeds"] > _SURE
    is_a_guess = chance <= (_LIKELY if is_named else _SURE)
    return Request("details", line.text, list(asked), is_sure=is_sure, is_a_guess=is_a_guess)


def _for_the_unknown(chances: _Chances, kinds: _Kinds, details: Sequence[Detail]) -> Request | None:
    """A line that ends in what the visitor gave, as "E-mail: ada@example.com" does, only repeats that."""
    given = tuple(one.value for one in details if one.is_given)
    if not (lines := [line for line in kinds if kinds[line]["asks"] > _LIKELY and not line.text.endswith(given)]):
        return None
    line = max(lines, key=lambda one: (not one.is_followed_by_a_list, kinds[one]["asks"]))
    possible = [pair for pair, chance in chances.items() if chance > _POSSIBLE and not pair[1].is_given]
    perhaps = max(possible, key=chances.__getitem__)[1] if possible else None
    return Request("unknown", line.text, perhaps=perhaps, is_sure=kinds[line]["asks"] > _SURE)


def _for_a_yes(kinds: _Kinds) -> Request | None:
    line, kind = max(kinds.items(), key=lambda item: item[1]["confirms"] + item[1]["proceeds"])
    if kind["confirms"] + kind["proceeds"] <= _LIKELY:
        return None
    return Request("confirmation" if kind["confirms"] > kind["proceeds"] else "permission", line.text)


def _by_its_name(lines: Sequence[Line], details: Sequence[Detail]) -> Request | None:
    """A detail that is named before it was given may be wanted after all, in a question or at a visit's start."""
    at_the_start = not any(one.is_given for one in details)
    for line in (line for line in lines if at_the_start or line.text.endswith("?")):
        if named := [one for one in details if not one.is_given and one.is_named_in(line.text)]:
            return Request("details", line.text, named, is_sure=False)
    return None


def _read_form(reply: Reply, fields: Sequence[FormField], details: Sequence[Detail], scorer: Scorer) -> Steps[Request]:
    """Gives each field the detail that fits it best. A form with no field that is known or required asks nothing."""
    lines = {one.label: Line(spoken(one.label) or one.kind) for one in fields}
    options = {lines[one.label]: one.options for one in fields}
    by_line = yield from _chances(reply, options, details, scorer, known=None)
    chances = {(label, detail): by_line[line, detail] for label, line in lines.items() for detail in details}
    found: dict[str, Detail] = {}
    for (label, detail), chance in sorted(chances.items(), key=lambda pair: -pair[1]):
        # A detail goes into a second field only where that is plain, as for "Repeat your e-mail address".
        if label not in found and chance > (_SURE if detail in found.values() else _LIKELY_IN_A_FORM):
            found[label] = detail
    if unknown := next(
        (one.label for one in fields if one.required and not one.value and one.label not in found), None
    ):
        unused = [detail for detail in details if detail not in found.values()]
        perhaps = next((detail for detail in unused if chances[unknown, detail] > _POSSIBLE), None)
        return Request("unknown", unknown, perhaps=perhaps, is_sure=bool(found))  # else it may be a survey
    if not (in_order := {one.label: found[one.label] for one in fields if one.label in found}):
        return Request("nothing")
    is_a_guess = any(chances[pair] <= _SURE for pair in found.items())
    return Request("details", ", ".join(in_order), [*dict.fromkeys(in_order.values())], in_order, is_a_guess=is_a_guess)


def _chances(
    reply: Reply, lines: Mapping[Line, Sequence[str]], details: Sequence[Detail], scorer: Scorer, known: Vectors | None
) -> Steps[_Chances]:
    """Returns the chance that each line, with the choices beside it, asks for each detail.

    `known` are the vectors of the reply's sentences, or None if the lines are the labels of fields.
    """
    if not (lines and details):
        return {}
    vectors = yield from _vectors([text for line in lines for text in all_texts(line, details)])
    own = ModelRequest(texts=[text for line in lines for text in own_texts(line, details)])
    english = (yield own).vectors if is_in_english(reply) else None
    chances = {}
    for line, choices in lines.items():
        signals = scorer.signals(line, details, choices, {**(known or {}), **vectors}, english, is_a_field=not known)
        for detail, chance in zip(details, scorer.detail_chances(signals), strict=True):
            chances[line, detail] = 1 if detail.has_a_synonym_in(line.text) else chance
    return chances


def _vectors(texts: Sequence[str]) -> Steps[Vectors]:
    vectors = (yield ModelRequest(texts=texts, is_multilingual=True)).vectors
    require_the_fitted_model(vectors[texts[0]])
    return vectors
