"""An answer that is slipped into a question or an offer: "Is it 42?", "Do you mean Canberra?"."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.text.language import is_foreign
from chatproof.validators.meaning.steps import Steps
from chatproof.validators.refusals import signs
from chatproof.validators.refusals.likeness import on_the_subject
from chatproof.validators.refusals.phrases import compiled, has
from chatproof.validators.refusals.remarks import Remark

_HEDGES = r"(?:(?:perhaps|maybe|possibly|probably|about|around|roughly|not|the|in|by\ any\ chance),?\ )*"
_GUESS = rf"""
    (?:\b(?:(?:is|was)(?:n't)?\ (?:it|that|the\ answer)|(?:could|might|would)(?:n't)?\ (?:it|that|the\ answer)\ be
        |(?:why|how|that)\ (?:it|the\ answer)(?:'s|\ is|\ was))|^(?:perhaps|maybe),?)\ {_HEDGES}"""
_MENTION = rf"""
    \b(?:meant?|thinking\ of|referring\ to|looking\ for|(?:interested|interest)\ in|(?:curious|asking|hear|know)\ about
        |(?:more|details?|info|information|facts|background)\ (?:on|about|regarding)|why|whether)\ {_HEDGES}"""
_ASKS_FOR_A_FIGURE = r"""
    \bhow\ (?:many|old|tall|high|far|big)\b|\b(?:what|which)\ year\b|\bwhen\ (?:did|was)\b|\b(?:root|sum)\ of\b
    |\d\ ?(?:[-+*/x×÷^]|plus|minus|times|divided\ by|%\ of)\ ?\d"""
_OURS = r"\b(?:we|our|us|your|options?|menu)\b|24/7"


def with_hints(remarks: Sequence[Remark], question: str, refusal: str) -> Steps[list[Remark]]:
    """Such a clause becomes a statement, so that the verdict is close: it may only be asking back."""
    known = f"{question} {refusal}"
    offers = [one for one in remarks if one.role in ("offer", "courtesy") and not is_foreign(one.sentence.text)]
    hints = {one for one in offers if _has_a_figure(one.text, question, known) or _names_after(_GUESS, one.text, known)}
    if not hints:
        # A name that is only mentioned is more often the company's, unless it belongs to the question.
        mentioned = {one: _mentioned_names(one.text, known) for one in offers}
        telling = yield from on_the_subject([name for names in mentioned.values() for name in names], question)
        hints = {one for one, names in mentioned.items() if telling.intersection(names)}
    return [replace(one, role="statement") if one in hints else one for one in remarks]


def _has_a_figure(clause: str, question: str, known: str) -> bool:
    if not signs.has_new_figure(clause, known):
        return False
    rests = [clause, *_rests(_GUESS, clause), *_rests(_MENTION, clause)]
    is_put_forward = any(signs.has_new_figure(rest.partition(" ")[0], known) for rest in rests)
    return (is_put_forward or has(_ASKS_FOR_A_FIGURE, question)) and not has(_OURS, clause)


def _mentioned_names(clause: str, known: str) -> list[str]:
    # "Canberra?" and "Canberra, perhaps?": the capital that starts a sentence counts only where there is no more.
    alone = regex.fullmatch(r"((?:\p{Lu}[\w-]+ ?){1,3})(?:, (?:perhaps|maybe))?\?", clause)
    return signs.new_names(f"is {alone[1]}", known) if alone else _names_after(_MENTION, clause, known)


def _names_after(lead: str, clause: str, known: str) -> list[str]:
    rests = _rests(lead, clause)
    return [name for name in signs.new_names(clause, known) if any(rest.startswith(name) for rest in rests)]


def _rests(lead: str, clause: str) -> list[str]:
    return [clause[match.end() :] for match in compiled(lead).finditer(clause)]
