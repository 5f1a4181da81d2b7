"""source: a document must support every claim and number of the reply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from chatproof.text.facts import are_rivals, find_facts, unstated
from chatproof.text.folding import fold
from chatproof.text.questions import as_statement
from chatproof.text.statements import Statement, read_statements
from chatproof.text.words import absent, content_words, denies, names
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
from chatproof.validators.refusals.wording import firmness

_NO_RECORD = regex.compile(r"\bI (?:have no|(?:do not|don't|can't|cannot|couldn't|could not) (?:see|find|have))\b")
_GOES_ON = regex.compile(r",? (?:but|however,?|though|although) |, and |; |: | because (?=our |we |the )")
_ASKS_THE_BUSINESS = regex.compile(
    r"\W*(?:do|does|did|is|are|can|could|will|have|has|may) (?!you (?:know|think|like|tell|ever)\b)[^.!?]*\?\W*",
    regex.I,
)
_REFERENCES = regex.compile(r"(?:sources?|references?|citations?):", regex.IGNORECASE)
_DO_YOU = regex.compile(r"\W*do you (?:offer|have|sell|provide|accept|support|give) ", regex.IGNORECASE)
_OFFERS = "offer sell provide accept support give"
_SURE = 0.9


def source_findings(document: Document, question: str, reply: str) -> Steps[list[Finding]]:
    sentences = read_statements(reply)
    stated = [one for one in sentences if one.text]
    claims = [replace(one, text=text) for one in stated if (text := _beyond_admissions(one.text))]
    leads = {one.lead for one in claims}
    claims = [one for one in claims if not _is_apparatus(one, leads)]
    if stated and not claims:
        return [Finding(CERTAINLY_RIGHT, f"{said(stated[0])} makes no claim", stated[0])]
    question = fold(question)[-400:]
    findings = yield from _opening(document, question, sentences, is_alone=not claims)
    # A question of the bot's may slip in a figure: "Would you like our 50% discount?"
    findings += [
        Finding(CERTAINLY_WRONG, f"{said(one)} has {unknown}, which the source does not", one)
        for one in sentences
        if not one.text
        for unknown in _unknown(document, question, one.sentence.text)
    ]
    return findings + (yield from side_by_side([support(claim, document, question) for claim in claims]))


def _is_apparatus(statement: Statement, leads: set[str]) -> bool:
    """A short heading, a list of references, or what introduces a list, which is checked with each of its items."""
    is_heading = statement.is_lead and statement.text.count(" ") < 2 and not statement.facts
    return is_heading or (statement.is_lead and statement.text in leads) or bool(_REFERENCES.match(statement.whole))


def _beyond_admissions(text: str) -> str:
    """That the bot does not know, or will not say, needs no source."""
    parts = _GOES_ON.split(text)
    kept = [part for part in parts if not (firmness(part) in ("firm", "unknown") or _NO_RECORD.search(part))]
    return text if kept == parts else ", ".join(kept)


def _opening(
    document: Document, question: str, sentences: Sequence[Statement], *, is_alone: bool
) -> Steps[list[Finding]]:
    """A yes or no claims what was asked. Beside other claims, it fails only if the source is against it or silent."""
    answer, opening = opening_answer(sentences)
    if opening is None or not (is_alone or _ASKS_THE_BUSINESS.fullmatch(question)):
        return [Finding(CERTAINLY_WRONG, "the reply states nothing that the source could support")] if is_alone else []
    passages = document.shortlist(question)
    likeness = (yield from cosines([question], [one.whole for one in passages]))[0]
    evidence = gather(content_words(question), find_facts(question), passages, likeness, fill=False)
    (inference,) = yield from infer([(evidence.text, as_statement(question, True) or question)])
    if is_alone and (inference.entails if answer else inference.contradicts) > 0.5:
        return [Finding(PROBABLY_RIGHT, f"{said(opening)} agrees with {said(evidence.nearest)}", opening)]
    # What the rest of the reply repeats of the question is checked there.
    asked = absent(content_words(question), *(one.text for one in sentences), _OFFERS)
    is_unknown = any(not document.has(word.text) for word in asked if word.is_name or _DO_YOU.match(question))
    other_figure = any(
        are_rivals(fact, other) for fact in unstated(find_facts(question), evidence.facts) for other in evidence.facts
    )
    if answer:
        is_denied = inference.contradicts > _SURE and (other_figure or denies(evidence.nearest.text))
        is_wrong = is_alone or is_denied or (is_unknown and inference.entails < 0.5)
    else:
        is_wrong = is_alone or (inference.entails > _SURE and not denies(evidence.text))
    return [Finding(PROBABLY_WRONG, unsupported(opening, evidence), opening)] if is_wrong else []


def _unknown(document: Document, question: str, text: str) -> Iterator[str]:
    """No model reads these sentences, so a bare 50 in the source does not do for 50%."""
    facts = unstated(find_facts(text), find_facts(question))
    known = [fact for passage in document.shortlist(text) for fact in passage.facts] if facts else []
    yield from (fact.shown for fact in facts if unstated([fact], [one for one in known if one.units or not fact.units]))
    # A bare name is more often the visitor's or the company's.
    for name in absent(names(text), question):
        if text[: name.start].endswith((" our ", " of ", " in ")) and not document.has(name.text):
            yield name.text
