"""Tells whether a reply says what a reviewed reply says, in other words.

This is stricter than `expected_answer`, as a yes overrules a check that has failed. That check alone forgives a lost
condition, or a claim that a long reply adds. A wrong no only brings the reply up for review again.
"""

from itertools import product

import regex
from rapidfuzz.distance import Levenshtein

from chatproof.text.facts import are_rivals, find_facts, unstated
from chatproof.text.folding import fold
from chatproof.text.statements import Statement, as_statements, read_statements
from chatproof.text.words import absent, names
from chatproof.validators.meaning.evidence import as_claim
from chatproof.validators.meaning.expected_answer import expected_points
from chatproof.validators.meaning.signals import ClaimSignals, measure
from chatproof.validators.meaning.verdicts import MOST_CHARACTERS, models_for, weigh_all
from chatproof.validators.models.steps import Steps, side_by_side

# More would take too long, and so long a reply is hardly ever reworded without a change.
_MOST_CLAIMS = 60
# The model doubts many a right paraphrase. Where the check is sure, only a claim that the model rules out counts.
_LIKELY, _POSSIBLE = 0.5, 0.01
# The model seldom errs on two sentences that have this share of their words in common, and a changed promise is one.
_NEARLY_A_COPY = 0.5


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


def only_adds_courtesies(original: str, text: str) -> bool:
    """Tells whether the text has every sentence of the original, word for word, and states nothing else."""
    before, after = (read_statements(fold(one)) for one in (original, text))
    kept, said = ({tuple(_words(one.sentence.text)) for one in some} for some in (before, after))
    return bool(kept) and kept <= said and all(tuple(_words(one.sentence.text)) in kept for one in after if one.text)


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
    """Tells whether the premise entails each claim of the text. `least` is the chance that a free paraphrase needs."""
    passages = [one for one in read_statements(premise) if one.text] or as_statements(premise)
    claims = [one for one in read_statements(text) if one.text and not one.is_lead]
    if not passages or len(claims) > _MOST_CLAIMS:
        return not claims
    measured = yield from side_by_side([measure(as_claim(claim), passages, question) for claim in claims])

    def is_entailed(claim: Statement, signals: ClaimSignals) -> bool:
        likeness = max(Levenshtein.normalized_similarity(_words(claim.text), _words(one.text)) for one in passages)
        if likeness >= _NEARLY_A_COPY:
            return likeness == 1 or signals.inference.entails > _LIKELY
        says_something_new = signals.rows[0]["no_claim"] < _LIKELY and any(row["new"] for row in signals.rows)
        return not says_something_new or signals.inference.entails > least

    return all(map(is_entailed, claims, measured))


def _words(text: str) -> list[str]:
    return regex.findall(r"\w+", text.casefold())
