"""Hold every sentence of a reply against the expected answer, as a later one may take back what an earlier one said."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import regex

from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import are_rivals, find_facts, unstated
from chatproof.text.folding import quote
from chatproof.text.statements import Statement
from chatproof.text.words import absent, content_words, denies
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.evidence import as_sentence, refers_back, respelt
from chatproof.validators.meaning.finding import CERTAINLY_WRONG, CLOSE, Finding, log_odds, said
from chatproof.validators.meaning.steps import Matrix, Steps, infer
from chatproof.validators.refusals.wording import firmness

_ALIKE = 0.5
# Log-odds of a contradiction, as the mean of both directions.
_CONTRADICTS = 2
_FLAGS = regex.IGNORECASE | regex.VERBOSE
_CORRECTS = regex.compile(
    r"\b(?:actually|correction|in\ fact|I\ meant?|rather|on\ second\ thought|make\ that|update)\b", _FLAGS
)
_RETRACTS = regex.compile(
    r"""^\W*(?:(?:actually|sorry|no|wait|but|however|oh)\W+)*(?:
        (?:that|this|the\ above|none\ of\ (?:that|this)|what\ I\ (?:just\ )?said)
          (?:(?:'s|\ is|\ was)\ (?:not\ (?:true|correct|right|the\ case)|no\ longer\ (?:true|the\ case)|wrong|false
          |incorrect|outdated|a\ mistake)
            |\ (?:isn't|wasn't)\ (?:true|correct|right|the\ case))\W*$
      | (?:scratch|ignore|disregard|forget)\ (?:that|the\ above|what\ I) | just\ kidding | I\ was\ wrong)""",
    _FLAGS,
)


def contradictions(case: Comparison, likeness: Matrix, weighed: Sequence[Statement]) -> Steps[list[Finding]]:
    """`weighed` has, for each claim, the statement by which it was judged."""
    claims, statements = case.claims, case.statements
    findings = [Finding(CERTAINLY_WRONG, f"{said(one)} takes the answer back", one) for one in _retractions(case)]
    context, suspects = " ".join([*claims, case.question]), {}
    # A statement that was weighed is tried again only if another may have given the answer in its place.
    is_settled = [
        all(one in weighed for one, like in zip(statements, likes, strict=True) if like >= _ALIKE) for likes in likeness
    ]
    for column, one in enumerate(statements):
        row = int(likeness[:, column].argmax())
        is_judged = one in weighed and is_settled[row]
        if change := _changed_copy(claims[row], one, context):
            findings.append(Finding(CERTAINLY_WRONG, f"{said(one)} has {change}", one))
        elif not is_judged and _is_suspect(claims[row], one, float(likeness[row, column]), context):
            suspects[as_sentence(claims[row]), as_sentence(respelt(one.whole, find_facts(claims[row])))] = one
    inferences = yield from infer([ordered for pair in suspects for ordered in (pair, pair[::-1])])
    for ((claim, _), one), *both in zip(suspects.items(), inferences[::2], inferences[1::2], strict=True):
        odds = _CONTRADICTS - fmean(log_odds(inference.contradicts) for inference in both)
        if odds < CLOSE:
            findings.append(
                Finding(odds, f"{said(one)} {'contradicts' if odds <= 0 else 'may contradict'} {quote(claim)}", one)
            )
    return findings


def _retractions(case: Comparison) -> Iterator[Statement]:
    """Such as "That is not true", or "Actually, we don't" after a yes."""
    if any(_RETRACTS.match(claim) for claim in case.claims):
        return
    is_yes = not denies(case.expected) if case.wanted_answer is None else case.wanted_answer
    first = next((index for index, one in enumerate(case.sentences) if one.text), len(case.sentences))
    for before, one in pairwise(case.sentences[first:]):
        is_reversal = not one.text and plain_answer(one.sentence.text) is (not is_yes)
        if _RETRACTS.match(one.text) or (is_reversal and not before.sentence.text.endswith("?")):
            yield one


def _changed_copy(claim: str, statement: Statement, context: str) -> str | None:
    """The claim in its own words, or a correction of it, but for one exact fact."""
    corrects = _CORRECTS.search(statement.sentence.text)
    if absent(content_words(_CORRECTS.sub("", statement.whole)), context):
        return None
    repeats = content_words(statement.text) and (
        refers_back(statement.text) or not absent(content_words(claim), statement.whole)
    )
    if not (corrects or repeats):
        return None
    lost, others = unstated(find_facts(claim), statement.facts), unstated(statement.facts, find_facts(context))
    # With two changes, it is the next row of a price list.
    if len(others) != 1 or denies(claim) != denies(statement.text):
        return None
    return next((f"{others[0].shown}, not {fact.shown}" for fact in lost if are_rivals(fact, others[0])), None)


def _is_suspect(claim: str, statement: Statement, likeness: float, context: str) -> bool:
    """The model sees a contradiction in many a sentence on a neighbouring matter, so the wording must give grounds."""
    if statement.is_lead or firmness(statement.text):
        return False
    words = content_words(statement.whole)
    new = absent(words, context)
    differs = denies(claim) != denies(statement.text)
    has_rival = any(
        are_rivals(fact, other)
        for fact in find_facts(claim)
        for other in unstated(statement.facts, find_facts(context))
    )
    if _CORRECTS.search(statement.sentence.text) or (refers_back(statement.text) and not new):
        return differs or has_rival or likeness >= _ALIKE or any(word.is_name for word in new)
    if likeness < _ALIKE and 2 * len(new) >= len(words):
        return False
    restates = 3 * len(absent(content_words(claim), statement.whole)) <= len(content_words(claim))
    if any(word.is_name for word in new):
        return (
            not has_rival
            and not absent(words[:2], context)
            and (all(word.is_name for word in new) or (restates and len(new) <= 2))
        )
    return differs or restates or not absent(words[:2], context)
