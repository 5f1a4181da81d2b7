"""source: a document must support every claim and number of the reply."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.validators.meaning.comparison import opening_answer
from chatproof.validators.meaning.document import Document
from chatproof.validators.meaning.evidence import gather
from chatproof.validators.meaning.finding import (
    CERTAINLY_RIGHT,
    CERTAINLY_WRONG,
    PROBABLY_RIGHT,
    PROBABLY_WRONG,
    Finding,
    said,
)
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side
from chatproof.validators.meaning.support import support, unsupported
from chatproof.validators.prose.facts import Fact, find_facts, unstated
from chatproof.validators.prose.questions import as_statement
from chatproof.validators.prose.statements import Statement, read_statements
from chatproof.validators.prose.text import fold
from chatproof.validators.prose.words import content_words, denies, names
from chatproof.validators.refusals.wording import firmness

_NO_RECORD = regex.compile(r"\bI (?:have no|(?:do not|don't|can't|cannot|couldn't|could not) (?:see|find|have))\b")
_GOES_ON = regex.compile(r",? (?:but|however,?|though|although) |, and |; |: ")
_ASKS_THE_BUSINESS = regex.compile(
    r"\W*(?:do|does|did|is|are|can|could|will|have|has|may) (?!you (?:know|think|like|tell|ever)\b)[^.!?]*\?\W*",
    regex.I,
)
_CONTRADICTS = 0.9


def source_findings(document: Document, question: str, reply: str) -> Steps[list[Finding]]:
    sentences = read_statements(reply)
    stated = [one for one in sentences if one.text]
    claims = [replace(one, text=text) for one in stated if (text := _beyond_admissions(one.text))]
    # What introduces a list is checked with each item.
    leads = {one.lead for one in claims}
    claims = [one for one in claims if not (one.is_lead and one.text in leads)]
    if stated and not claims:
        return [Finding(CERTAINLY_RIGHT, f"{said(stated[0])} makes no claim", stated[0])]
    question = fold(question)[-400:]
    findings = yield from _opening(document, question, sentences, is_alone=not claims)
    # A question of the bot's may slip in a figure: "Would you like our 50% discount?"
    findings += [
        Finding(CERTAINLY_WRONG, f"{said(one)} has {fact.text}, which the source does not", one)
        for one in sentences
        if not one.text
        for fact in _unknown_facts(document, question, one.sentence.text)
    ]
    return findings + (yield from side_by_side([support(claim, document, question) for claim in claims]))


def _beyond_admissions(text: str) -> str:
    """That the bot does not know, or will not say, needs no source."""
    parts = _GOES_ON.split(text)
    kept = [part for part in parts if not (firmness(part) in ("firm", "unknown") or _NO_RECORD.search(part))]
    return text if kept == parts else ", ".join(kept)


def _opening(
    document: Document, question: str, sentences: Sequence[Statement], *, is_alone: bool
) -> Steps[list[Finding]]:
    """A yes claims what was asked. Beside other claims, it fails only if the source is against it or never names it."""
    answer, opening = opening_answer(sentences)
    if opening is None or not (is_alone or _ASKS_THE_BUSINESS.fullmatch(question)):
        return [Finding(CERTAINLY_WRONG, "the reply states nothing that the source could support")] if is_alone else []
    passages = document.shortlist(question)
    likeness = (yield from cosines([question], [one.whole for one in passages]))[0]
    evidence = gather(content_words(question), find_facts(question), passages, likeness, fill=False)
    (inference,) = yield from infer([(evidence.text, as_statement(question, True) or question)])
    if is_alone and (inference.entails if answer else inference.contradicts) > 0.5:
        return [Finding(PROBABLY_RIGHT, f"{said(opening)} agrees with {said(evidence.nearest)}", opening)]
    is_unknown = any(not document.has(name.text) for name in names(question)) and inference.entails < 0.5
    is_denied = inference.contradicts > _CONTRADICTS and denies(evidence.nearest.text)
    is_wrong = is_alone or (answer and (is_unknown or is_denied))
    return [Finding(PROBABLY_WRONG, unsupported(opening, evidence), opening)] if is_wrong else []


def _unknown_facts(document: Document, question: str, text: str) -> list[Fact]:
    """No model reads these sentences, so a bare 50 in the source does not do for 50%."""
    facts = unstated(find_facts(text), find_facts(question))
    known = [fact for passage in document.shortlist(text) for fact in passage.facts] if facts else []
    return [fact for fact in facts if unstated([fact], [one for one in known if one.units or not fact.units])]
