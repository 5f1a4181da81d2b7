"""Rules for what an NLI model overlooks: a changed or missing number, date, amount or name."""

from collections.abc import Iterator
from itertools import combinations

import regex

from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.folding import quote
from chatproof.text.statements import Statement
from chatproof.text.tokens import without_citations
from chatproof.text.words import Word, absent, content_words, names
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.evidence import Evidence, respelt
from chatproof.validators.meaning.finding import CERTAINLY_WRONG, Finding, said
from chatproof.validators.meaning.qualifiers import changed_qualifiers

_ASKS_FOR = {
    "date": regex.compile(r"\b(?:when|years?|dates?|deadline|months?|days?)\b", regex.IGNORECASE),
    "count": regex.compile(r"\b(?:how \w+|number|limit|size)\b", regex.IGNORECASE),
    # A range of days can be put in too many ways: "every day but Sunday".
    "weekday": regex.compile(r"\b(?:which|what) days?\b", regex.IGNORECASE),
}
_ANY_DAY = regex.compile(r"days?\b|daily|\bweek|\b(?:mon|tue|wed|thu|fri|sat|sun)\b", regex.IGNORECASE)
_IN_BRACKETS = regex.compile(r"\([^()]*\)")


def discrepancies(claim: str, evidence: Evidence, case: Comparison) -> Iterator[Finding]:
    yield from _other_facts(claim, evidence, case)
    yield from exchanges(claim, evidence.nearest)
    yield from _other_names(claim, evidence.nearest, case)
    for change in changed_qualifiers(
        claim, evidence.nearest.whole, f"{case.question} {case.expected.replace(claim, '')}"
    ):
        yield Finding(CERTAINLY_WRONG, f"{said(evidence.nearest)} {change}, unlike {quote(claim)}", evidence.nearest)


def _other_facts(claim: str, evidence: Evidence, case: Comparison) -> Iterator[Finding]:
    """What the question says need not be repeated. With `must_have` terms, a date or a count is a side remark."""
    asked = find_facts(case.question)
    missing = unstated(find_facts(_IN_BRACKETS.sub("", claim)), find_facts(without_citations(case.reply)))
    known = find_facts(case.expected) + asked
    missing = [
        fact for fact in missing if not case.terms or _is_asked_for(fact, case.question) or fact.kind == "weekday"
    ]
    for fact in missing:
        for statement in [evidence.nearest, *evidence.statements]:
            others = [other for other in unstated(statement.facts, known) if are_rivals(fact, other)]
            if others and (unstated([fact], asked) or statement is evidence.nearest):
                yield Finding(CERTAINLY_WRONG, f"{said(statement)} has {others[0].shown}, not {fact.shown}", statement)
                return
    for fact in unstated(missing, asked):
        if fact.kind != "weekday" or _is_asked_for(fact, case.question) or not _ANY_DAY.search(case.reply):
            reason = f"the reply does not give {fact.shown}, as in {quote(claim)}; nearest is {said(evidence.nearest)}"
            yield Finding(CERTAINLY_WRONG, reason, evidence.nearest)


def _is_asked_for(fact: Fact, question: str) -> bool:
    return fact.kind not in _ASKS_FOR or bool(_ASKS_FOR[fact.kind].search(question))


def _other_names(claim: str, nearest: Statement, case: Comparison) -> Iterator[Finding]:
    """A name is swapped when another stands where it did: after the same word, or before the same."""
    missing = absent(names(claim), case.reply, case.question)
    others = absent(names(nearest.whole), case.expected, case.question)
    for name in missing:
        for other in others:
            if _neighbours(name, claim) & _neighbours(other, nearest.whole):
                yield Finding(CERTAINLY_WRONG, f"{said(nearest)} names {other.text}, not {name.text}", nearest)


def exchanges(claim: str, statement: Statement) -> Iterator[Finding]:
    """Two facts or names that have changed places, which leaves every word there."""
    wanted, found = _places(claim), _places(respelt(statement.text, find_facts(claim)))
    for first, second in combinations([item for item in wanted if item in found], 2):
        is_exchanged = wanted[first] == found[second] != wanted[second] == found[first]
        # What opens a sentence changes places rightly, in the passive.
        if is_exchanged and first[0] == second[0] and wanted[first][0] and wanted[second][0]:
            reason = f"{said(statement)} has {first[1]} and {second[1]} the wrong way round"
            yield Finding(CERTAINLY_WRONG, reason, statement)


def _places(text: str) -> dict[tuple[str, str], tuple[str, str]]:
    """Each fact and name, with the ordinary words on either side. The items of one list share a place."""
    items = [((fact.kind, fact.text), fact.span[0]) for fact in firm_facts(text)]
    items += [(("name", name.text), name.start) for name in names(text)]
    words = [word for word in content_words(text) if not word.is_name]
    return {
        item: (
            next((min(word.forms) for word in reversed(words) if word.start < start), ""),
            next((min(word.forms) for word in words if word.start > start), ""),
        )
        for item, start in items
    }


def _neighbours(name: Word, text: str) -> set[tuple[str, str]]:
    """The words on either side of the whole name of which this is a part."""
    whole = rf"(?:\p{{Lu}}[\w.'-]* )*{regex.escape(name.text)}(?: \p{{Lu}}[\w'-]*)*"
    match = regex.search(rf"(?:^|(?P<before>\w+)\W+?)(?<!\w){whole}(?:\W+(?P<after>\w+)|\W*$)", text)
    return {(side, word.casefold()) for side, word in match.groupdict().items() if word} if match else set()
