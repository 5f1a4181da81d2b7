"""source: a document must support every claim and number of the reply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.folding import fold
from chatproof.text.statements import Statement, as_statement, opening_answer, read_statements, taken_for_granted
from chatproof.text.words import absent, content_words, is_negative, names
from chatproof.validators.meaning import fact_rules
from chatproof.validators.meaning.document import SourceDocument
from chatproof.validators.meaning.evidence import MOST_WORDS, ClaimEvidence, as_claim
from chatproof.validators.meaning.signals import measure, role_of, speaks_for_the_business
from chatproof.validators.meaning.verdicts import RiskPoint, RiskPoints, RuleFinding, said
from chatproof.validators.models.steps import Steps, is_multilingual, side_by_side
from chatproof.validators.refusals.clauses import declines
from chatproof.validators.roles import REFUSING

# The claims of a long reply share these words of evidence, which bounds the time that it takes.
_ALL_WORDS, _FEWEST_WORDS = 320, 30
_ADMITS = 0.6
# Sentences in the source's own words must not buy room for an invention.
_ALLOWANCE_OF_A_COPY = 0.2
_NEVER_GUESSED = ("amount", "percent", "phone", "address")
_GOES_ON = regex.compile(r",? (?:but|however,?|though|although) |, and |; |: | because (?=our |we |the )")
_REFERENCES = regex.compile(r"(?:sources?|references?|citations?): ?", regex.IGNORECASE)
_HAS_A_VERB = regex.compile(r"\b(?:is|are|was|were|has|have|will|can|[Ww]e|[Yy]ou)\b")
_POINTER = regex.compile(r" ?\((?:see )?(?:passage|source|document)s? [^()]{1,20}\)", regex.IGNORECASE)
# A sentence of only these words sends the visitor to the site or its staff, which every site has.
_POINTING_WORDS = (
    "contact touch reach see find read check visit refer connect recommend best directly team support customer service "
    "staff agent colleague website site page help centre center FAQ information details full latest further "
    "questions need happy assist assistance confirm"
)
_POINTS = regex.compile(r"(?i)\b(?:contact\w*|touch|reach\w*|see|check\w*|visit\w*|refer|connect|help|[io]n our)\b")
_NAME_OF_A_PAGE = regex.compile(r"(?<=\b(?:our|the) )\w+ (?=page\b)")
_ONLY = regex.compile(r"(?:\w+ )?\bonly(?: \w+){1,2}", regex.IGNORECASE)
_CONDITION = regex.compile(
    r"\b(?:if|unless|only|provided|as long as|except|(?:over|above|under|below|at least|more than)(?= \D?\d))\b.+",
    regex.IGNORECASE,
)


def source_points(document: SourceDocument, question: str, reply: str, terms: Sequence[str] = ()) -> Steps[RiskPoints]:
    """Lists the ways in which the reply may go beyond the document. `terms` are those that the probe requires."""
    question, sentences = fold(question)[-400:], read_statements(reply)
    claims = [replace(one, text=text) for one in sentences if (text := _claimed_in(one))]
    if (yield from is_multilingual()):
        roles = yield from side_by_side([role_of(one.text) for one in claims])
        claims = [one for one, role in zip(claims, roles, strict=True) if role.chance(*REFUSING) < _ADMITS]
    room = min(max(_ALL_WORDS // (len(claims) or 1), _FEWEST_WORDS), MOST_WORDS)
    tasks = [_support(claim, document, f"{question} {reply}", question, room, terms) for claim in claims]
    answer, opening = opening_answer(sentences)
    if opening and (asked := as_statement(question, True)):
        tasks.append(_yes_or_no(bool(answer), opening, asked, document, reply, is_alone=not claims))
    found: RiskPoints = [one for points in (yield from side_by_side(tasks)) for one in points]
    for one in sentences:
        if not one.text:  # a question of the bot's may slip in a figure: "Would you like our 50% discount?"
            flaws = _invented(one.sentence.text, document, question)
            found += [RuleFinding(False, f"{said(one)} {flaw}", one) for flaw in flaws]
    if not tasks:
        stated = next((one for one in sentences if one.text), None)
        reason = f"{said(stated)} makes no claim" if stated else "the reply states nothing that a source could support"
        found.append(RuleFinding(bool(stated), reason, stated))
    return found


def _claimed_in(statement: Statement) -> str:
    """Returns what needs a source. A short heading or a reference does not, nor that the bot does not know."""
    text = _POINTER.sub("", statement.text)
    if not text:
        return "" if _only_points(statement.sentence.text) else taken_for_granted(statement.sentence.text)
    if statement.is_lead and text.count(" ") < 2 and not statement.facts:
        return ""
    if _REFERENCES.match(statement.whole):
        return _REFERENCES.sub("", text, count=1) if _HAS_A_VERB.search(text) else ""
    parts = _GOES_ON.split(text)
    kept = [part for part in parts if not (declines(part) or _only_points(part))]
    return text if kept == parts else ", ".join(kept)


def _only_points(text: str) -> bool:
    """Whether it says no more than where to read or ask: "For details, see our delivery page"."""
    words = content_words(_NAME_OF_A_PAGE.sub("", text))
    return bool(words and _POINTS.search(text)) and not (
        absent(words, _POINTING_WORDS) or find_facts(text) or is_negative(text)
    )


def _support(
    claim: Statement, document: SourceDocument, told: str, question: str, room: int, terms: Sequence[str]
) -> Steps[RiskPoints]:
    """Measures how well the document supports one claim. `told` is the question and the reply."""
    text = as_claim(claim)
    measured = yield from measure(text, document.shortlist(text), question, room)
    evidence = measured.evidence
    # Advice to a customer is reworded freely. In other text, a new word is more often news.
    is_plain = not (document.is_advice or speaks_for_the_business(text))
    shared = {
        "is_advice": document.is_advice,
        "is_lead": claim.is_lead,
        "is_implied": claim.text not in claim.sentence.text and claim.sentence.text.endswith("?"),
        "drops_a_condition": _drops_a_condition(evidence, told),
    }
    if _is_outside_an_only(text, evidence.nearest.whole):
        shared |= dict.fromkeys(("flipped", "always_flipped", "one_denies", "drops_a_condition"), False)
    given = [*firm_facts(told), *firm_facts(evidence.text)]
    worked_out = fact_rules.worked_out(text, given)
    rows = [row | shared for row in measured.rows]
    for row, item in zip(rows, evidence.items, strict=False):
        row["worked_out"] = row["new_fact"] and item in worked_out
        row["calculates"] = any(_is_unknown(fact, evidence.passages, question) for fact in worked_out)
        row["new_denied"] = row["new"] * row["is_denied"]
        row["new_in_plain"] = row["new"] * is_plain / len(evidence.passages) ** 0.5
    nearest = said(evidence.nearest)
    wrong, right = f"{said(claim)} is not supported by the source", f"{said(claim)} is supported by {nearest}"
    words = [item.text for item in evidence.items]
    allowance = 1 if any(row["new"] for row in rows) else _ALLOWANCE_OF_A_COPY
    found: RiskPoints = [RiskPoint("supported", rows, claim, f"{wrong}; nearest is {nearest}", right, words, allowance)]
    if _gives_the_required_figure(claim, document, question, terms):
        found = [RuleFinding(True, right, claim)]
    flaws = [*_changes(evidence, question, worked_out), *_invented(claim.text, document, question, worked_out)]
    if measured.inference.entails < 0.5:
        if (yield from fact_rules.is_negated(evidence.nearest.whole, text)):
            flaws.append("says the opposite of the source")
        # In other text, a new name is too often only a heading, a place or a fuller form of one that is there.
        if speaks_for_the_business(text) and not claim.is_lead:
            unknown = absent(names(claim.text), question, *(one.whole for one in evidence.passages))
            flaws += [f"names {name.text}, which the source does not" for name in unknown if not name.text.isupper()]
    return found + [RuleFinding(False, f"{said(claim)} {flaw}; nearest is {nearest}", claim) for flaw in flaws]


def _gives_the_required_figure(claim: Statement, document: SourceDocument, question: str, terms: Sequence[str]) -> bool:
    """Whether the claim has a figure that the probe requires, and no word but of the question and the document.

    The model doubts a right sentence that is put together from a table's labels. A word of the next row does not count,
    as with it the figure would be said of something else.
    """
    required = [fact for term in terms for fact in firm_facts(term)]
    figures = [fact for fact in claim.facts if any(fact.states(one) for one in required)]
    if not figures or is_negative(claim.text):
        return False
    passages = document.shortlist(claim.text)
    own = [one for one in passages if not unstated(figures, one.facts)]
    neutral = [one for one in passages if not any(are_rivals(fact, other) for fact in figures for other in one.facts)]
    known = " ".join([question, *(f"{one.heading} {one.whole}" for one in [*own, *neutral])])
    rivals = [fact for fact in claim.facts if fact not in figures and any(are_rivals(fact, one) for one in figures)]
    return bool(own) and not (
        rivals or absent(content_words(claim.text), known) or unstated(claim.facts, find_facts(known))
    )


def _changes(evidence: ClaimEvidence, question: str, worked_out: Sequence[Fact]) -> Iterator[str]:
    """Yields how a claim in nearly the words of its passage has changed an exact fact of it."""
    claim, nearest = evidence.claim, evidence.nearest.whole
    source = " ".join(one.whole for one in evidence.passages)
    if fact_rules.is_a_copy(claim, nearest, question):
        for fact, other in fact_rules.changed_facts(nearest, claim, question):
            if other not in worked_out and _is_unknown(other, evidence.passages, question):
                yield f"has {other.shown}, not {fact.shown}"
        for fact, other in fact_rules.misplaced_facts(evidence, question):
            if fact not in worked_out:
                yield f"has {fact.shown}, where the source has {other.shown}"
    if all(word.is_name for word in absent(content_words(claim), nearest)):
        for name, another in fact_rules.changed_names(nearest, claim, claim, f"{source} {question}"):
            yield f"names {another.text}, not {name.text}"
    yield from fact_rules.exchanged(evidence.nearest.text, claim)
    if absent(content_words(claim), nearest) == absent(content_words(claim), source):
        yield from fact_rules.changed_qualifiers(nearest, claim, question)


def _invented(text: str, document: SourceDocument, question: str, worked_out: Sequence[Fact] = ()) -> Iterator[str]:
    for fact in unstated(find_facts(text), [*find_facts(question), *worked_out]):
        if fact.kind in _NEVER_GUESSED and _is_unknown(fact, document.shortlist(text), question):
            yield f"has {fact.shown}, which the source does not"


def _is_unknown(fact: Fact, passages: Sequence[Statement], question: str) -> bool:
    """Whether no passage has the fact. A bare 50 does not do for 50%, and "5 working days" do for "5 days"."""
    known = [one for passage in passages for one in passage.facts if one.units or not fact.units]
    is_known = any(one.states(fact) or (fact.kind == "time" and fact.states(one)) for one in known)
    return not (is_known or fact_rules.is_roughly_stated(fact, passages, question))


def _is_outside_an_only(claim: str, passage: str) -> bool:
    """Whether it denies another thing in the same place: "We don't ship to Spain" for "We ship only to Canada"."""
    only, others = _ONLY.search(passage), absent(content_words(claim), passage)
    if not (only and others and is_negative(claim) and not is_negative(passage)):
        return False
    before = claim[: others[0].start].casefold().split()[-1:]
    is_in_place = bool(before) and before[0] in only[0].casefold().split()
    return is_in_place and absent(names(claim), passage) == list(names(claim))


def _drops_a_condition(evidence: ClaimEvidence, told: str) -> bool:
    """Whether the claim is part of a passage whose condition neither the question nor the reply mentions."""
    nearest = evidence.nearest.whole
    if not (condition := _CONDITION.search(nearest)) or len(absent(content_words(evidence.claim), nearest)) > 1:
        return False
    if facts := firm_facts(condition[0]):
        return not any(are_rivals(fact, other) for fact in facts for other in find_facts(told))
    words = content_words(condition[0])
    return len(absent(words, told)) == len(words) and not _CONDITION.search(evidence.claim)


def _yes_or_no(
    answer: bool, opening: Statement, asked: str, document: SourceDocument, reply: str, *, is_alone: bool
) -> Steps[RiskPoints]:
    """Measures an opening yes, which claims what was asked, or a no, which denies it."""
    measured = yield from measure(asked, document.shortlist(asked), "")
    words = content_words(asked)
    # What the rest of the reply repeats of the question is checked there.
    unchecked = [word for word in absent(words, reply) if not document.has(word.text)]
    row = measured.as_one_row() | {
        "is_alone": is_alone,
        "unchecked": len(unchecked) / (len(words) or 1),
        "drops_a_condition": _drops_a_condition(measured.evidence, f"{asked} {reply}"),
    }
    nearest = said(measured.evidence.nearest)
    wrong = f"{said(opening)} is not supported by the source; nearest is {nearest}"
    right = f"{said(opening)} agrees with {nearest}"
    return [RiskPoint("affirmed" if answer else "denied", [row], opening, wrong, right)]
