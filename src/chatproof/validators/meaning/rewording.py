"""Tells whether a reply says what a reviewed reply says, in other words.

This is stricter than `expected_answer`, as a yes overrules a check that has failed. That check alone forgives a lost
condition, or a claim that a long reply adds. A wrong no only brings the reply up for review again.
"""

from itertools import product

from chatproof.text.facts import are_rivals, find_facts, unstated
from chatproof.text.folding import fold
from chatproof.text.statements import as_statements, read_statements
from chatproof.text.words import absent, names
from chatproof.validators.meaning.evidence import as_claim
from chatproof.validators.meaning.expected_answer import expected_points
from chatproof.validators.meaning.signals import measure
from chatproof.validators.meaning.verdicts import MOST_CHARACTERS, models_for, weigh_all
from chatproof.validators.models.steps import Steps, side_by_side

# More would take too long, and so long a reply is hardly ever reworded without a change.
_MOST_CLAIMS = 60
# The model doubts many a right paraphrase. Where the check is sure, only a claim that the model rules out counts.
_LIKELY, _POSSIBLE = 0.5, 0.01


def has_the_same_facts(question: str, original: str, text: str) -> bool:
    """Tells whether both have the same figures, dates, addresses and names. Either may leave out the question's."""
    if max(len(original), len(text)) > MOST_CHARACTERS:
        return False
    question, original, text = map(fold, (question, original, text))
    before, after = find_facts(original), find_facts(text)
    lost, gained = unstated(before, after), unstated(after, before)
    if unstated([*lost, *gained], find_facts(question)) or any(are_rivals(*pair) for pair in product(lost, gained)):
        return False
    lost_names, gained_names = absent(names(original), text), absent(names(text), original)
    return not (absent([*lost_names, *gained_names], question) or (lost_names and gained_names))


def is_a_rewording(question: str, original: str, text: str) -> Steps[bool]:
    """Tells whether the text passes with the original as its expected answer, and each follows from the other."""
    question, original, text = map(fold, (question, original, text))
    return (yield from models_for(text, original)(_is_a_rewording(question, original, text)))


def _is_a_rewording(question: str, original: str, text: str) -> Steps[bool]:
    points = yield from expected_points(question, original, text, [], allows_additions=False)
    finding, is_close = weigh_all("expected_answer", points)
    if not finding.holds:
        return False
    least = _LIKELY if is_close else _POSSIBLE
    tasks = [_follows(text, original, question, least), _follows(original, text, question, least)]
    return all((yield from side_by_side(tasks)))


def _follows(text: str, premise: str, question: str, least: float) -> Steps[bool]:
    """Tells whether the premise entails each claim of the text that has a new word, with at least this chance."""
    passages = [one for one in read_statements(premise) if one.text] or as_statements(premise)
    claims = [as_claim(one) for one in read_statements(text) if one.text and not one.is_lead]
    if not passages or len(claims) > _MOST_CLAIMS:
        return not claims
    measured = yield from side_by_side([measure(claim, passages, question) for claim in claims])
    worded_anew = (one for one in measured if one.rows[0]["no_claim"] < 0.5 and any(row["new"] for row in one.rows))
    return all(one.inference.entails > least for one in worded_anew)
