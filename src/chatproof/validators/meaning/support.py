"""Weigh whether a document supports one claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from chatproof.text.facts import are_rivals, find_facts, firm_facts, unstated
from chatproof.text.statements import Statement
from chatproof.text.words import absent, content_words, initials, names
from chatproof.validators.meaning import weights
from chatproof.validators.meaning.denials import denials_of, is_reversed
from chatproof.validators.meaning.discrepancies import exchanges
from chatproof.validators.meaning.document import Document, is_advice
from chatproof.validators.meaning.evidence import Evidence, as_sentence, echoes, gather, refers_back, respelt
from chatproof.validators.meaning.finding import (
    CERTAINLY_RIGHT,
    CERTAINLY_WRONG,
    CLOSE,
    PROBABLY_WRONG,
    Finding,
    log_odds,
    said,
    weigh,
)
from chatproof.validators.meaning.qualifiers import changed_qualifiers
from chatproof.validators.meaning.small_talk import is_small_talk
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side

_CLAUSE = regex.compile(
    r"""(?<=\w+\ \w+\ \S+),\ (?:and|but|so|while|whereas)
        \ (?=(?:we|you|it|they|there|the|that|this|our|your)\b|(?:\w+\ ){1,2}(?:is|are|can|has|have)\b)""",
    regex.VERBOSE,
)
_FEW = regex.compile(r"two|three|four|five|six", regex.IGNORECASE)
_SURE = 1.5
_LONG = 10
_MANY_NEW_WORDS = 1.5
_OF_ITSELF = regex.compile(r"\b(?:I|my|me)\b", regex.IGNORECASE)


def support(claim: Statement, document: Document, question: str) -> Steps[Finding]:
    """The model is often lost in a sentence of several clauses, and may find each of them supported."""
    whole = yield from _weigh(claim, document, question)
    if not whole.signals or whole.odds > _SURE:
        return whole
    if whole.odds < CLOSE and (yield from is_small_talk(claim.text)):
        return Finding(CERTAINLY_RIGHT, f"{said(claim)} makes no claim", claim)
    if len(clauses := _CLAUSE.split(claim.text)) == 1:
        return whole
    findings = yield from side_by_side([_weigh(replace(claim, text=text), document, question) for text in clauses])
    return min(findings, key=lambda finding: finding.odds)


def _weigh(claim: Statement, document: Document, question: str) -> Steps[Finding]:
    passages = document.shortlist(claim.whole)
    query = f"{question[:200]} {claim.whole}" if refers_back(claim.whole) else claim.whole
    likeness = (yield from cosines([query], [one.whole for one in passages]))[0]
    words, facts = content_words(claim.whole), claim.facts
    by_words = gather(words, [], passages, likeness, fill=False)
    evidence = gather(words, facts, passages, likeness, fill=False) if facts else by_words
    if flaw := next(_flaws(claim, by_words, passages, document, question), None):
        return Finding(CERTAINLY_WRONG, f"{said(claim)} {flaw}; nearest is {said(by_words.nearest)}", claim)
    if exchange := next(exchanges(evidence.nearest.text, claim), None):
        return exchange

    premise = respelt(evidence.text, facts)
    (inference,) = yield from infer([(premise, as_sentence(claim.whole))])
    if inference.entails < 0.5 and (swap := _swapped_word(claim, evidence.nearest)):
        return Finding(PROBABLY_WRONG, f"{said(claim)} has {swap}; nearest is {said(evidence.nearest)}", claim)
    for denial in denials_of(evidence.nearest.whole, [claim], question) if inference.entails < 0.5 else []:
        if (yield from is_reversed(denial, evidence.nearest.whole)):
            return Finding(PROBABLY_WRONG, f"{said(claim)} denies {said(evidence.nearest)}", claim)
    if inference.entails < 0.5 and words and not facts and not any(document.has(word.text) for word in words):
        if not (yield from is_small_talk(claim.text)):
            return Finding(CERTAINLY_WRONG, unsupported(claim, evidence), claim)
        return Finding(CERTAINLY_RIGHT, f"{said(claim)} makes no claim", claim)
    # Advice to a customer is reworded freely, and an exact fact holds a claim in place. Elsewhere a new word is news.
    is_plain = not (document.is_advice or is_advice(claim.text) or _is_anchored(claim, evidence))
    near = yield from echoes(words if is_plain else [], f"{evidence.nearest.heading} {premise}")
    signals = {
        "entails": log_odds(inference.entails),
        "contradicts": log_odds(inference.contradicts),
        "is_plain": float(is_plain),
        "new_words": min(sum(1 - one for one in near), _MANY_NEW_WORDS),
        "of_itself": float(bool(_OF_ITSELF.search(claim.text)) and not _OF_ITSELF.search(premise)),
        "length": min(len(words) / _LONG, 1),
    }
    odds = weigh(signals, weights.SOURCE, inference.entails)
    reason = f"{said(claim)} is supported by {said(evidence.nearest)}" if odds > 0 else unsupported(claim, evidence)
    return Finding(odds, reason, claim, signals)


def _swapped_word(claim: Statement, passage: Statement) -> str | None:
    """The passage to the letter, but for one word."""
    mine, its = (regex.findall(r"\w+", one.text.casefold()) for one in (claim, passage))
    changes = [f"{new}, not {old}" for new, old in zip(mine, its, strict=False) if new != old]
    return changes[0] if len(mine) == len(its) > 2 and len(changes) == 1 else None


def _is_anchored(claim: Statement, evidence: Evidence) -> bool:
    """By an amount, a measure or an address. A year or a count is in too many sentences."""
    facts = firm_facts(claim.text)
    return any(fact.kind not in ("date", "count") for fact in facts) and not unstated(facts, evidence.facts)


def _flaws(
    claim: Statement, by_words: Evidence, passages: Sequence[Statement], document: Document, question: str
) -> Iterator[str]:
    """What the visitor said may be repeated, and the bot may count the items of a list: those are left to the model."""
    known = [*find_facts(question), *(fact for one in passages for fact in one.facts)]
    for fact in unstated(claim.facts, known):
        if not (fact.kind == "count" and (claim.is_lead or _FEW.fullmatch(fact.text))):
            yield f"has {fact.shown}, which the source does not"
    # The source has the fact, but in a passage that fits the claim's words in no way better than one with another.
    words = content_words(claim.whole)
    for fact in unstated(claim.facts, [*by_words.facts, *find_facts(question)]):
        homes = [set(absent(words, one.whole)) for one in passages if not unstated([fact], one.facts)]
        for passage in by_words.statements:
            rivals = [other for other in unstated(passage.facts, claim.facts) if are_rivals(fact, other)]
            lacks = set(absent(words, passage.whole))
            if rivals and homes and 2 * len(lacks) < len(words) and all(lacks < lacking for lacking in homes):
                yield f"has {fact.shown}, where the source has {rivals[0].shown}"
    yield from (
        changed_qualifiers(by_words.nearest.whole, claim.whole, question) if len(by_words.statements) == 1 else ()
    )
    for name in absent(names(claim.text), question, by_words.text):
        if not (name.text.isupper() or document.has(name.text) or document.abbreviations & initials(claim.text)):
            yield f"names {name.text}, which the source does not"


def unsupported(claim: Statement, evidence: Evidence) -> str:
    return f"{said(claim)} is not supported by the source; nearest is {said(evidence.nearest)}"
