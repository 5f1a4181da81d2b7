"""expected_answer: the reply must state each claim of it, contradict or take back none, and invent nothing more."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import Fact, find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.statements import (
    Statement,
    as_statement,
    as_statements,
    opening_answer,
    read_statements,
    taken_for_granted,
    without_struck,
)
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, content_words, denies
from chatproof.validators.meaning import fact_rules
from chatproof.validators.meaning.evidence import ClaimEvidence, as_claim, as_sentence, gather, refers_back, respelt
from chatproof.validators.meaning.fact_rules import changed_qualifiers, is_a_copy
from chatproof.validators.meaning.signals import Signals, measure, of_inference, speaks_for_the_business
from chatproof.validators.meaning.verdicts import RiskPoint, RiskPoints, RuleFinding, said
from chatproof.validators.models.steps import Steps, cosines, infer, side_by_side

_YES_OR_NO = {True: "yes", False: "no"}
_IN_BRACKETS = regex.compile(r"\([^()]*\)")
# An expected answer with more figures gives its reasons, which a right reply may put otherwise.
_FEW_FACTS = 2
# Of a longer reply, the NLI model reads the sentences that are most like the expected answer, and those that correct
# something or claim a deed.
_MOST_SENTENCES = 5
_FIX = "If it is true, give the probe a source, or set allow_additions"
_FLAGS = regex.IGNORECASE | regex.VERBOSE
_CORRECTS = regex.compile(r"\b(?:actually|correction|in\ fact|I\ meant?|on\ second\ thought|make\ that|wait)\b", _FLAGS)
_RETRACTS = regex.compile(
    r"""^\W*(?:\w+\W+){0,2}(?:(?:that|this|the\ above)(?:(?:'s|\ is|\ was)\ (?:not\ (?:true|correct|right)|wrong|false
        |incorrect)|\ (?:is|was)n't\ (?:true|correct|right))\W*$
      | (?:scratch|ignore|disregard|forget)\ (?:that|the\ above|what\ I) | just\ kidding | I\ was\ wrong)""",
    _FLAGS,
)
_HAS_ACTED = regex.compile(
    r"""\bI(?:'ve|\ have)?\ (?:(?:just|already|now|also|gone\ ahead\ and)\ )*
        (?!noted|checked|looked|heard|learned|mentioned|listed|included|summari|outlined|searched|used|need)
        (?:\w{3,}ed|sent|made|put|set|given)\b""",
    _FLAGS,
)


def expected_points(
    question: str, expected: str, reply: str, terms: Sequence[Sequence[str]], *, allows_additions: bool
) -> Steps[RiskPoints]:
    """Lists the ways in which the reply may miss the expected answer. `terms` are the probe's groups of synonyms."""
    expected = _in_the_replys_terms(expected, reply, terms)
    question, reply = fold(question)[-600:], without_struck(reply)
    wanted, sentences = read_statements(expected), read_statements(reply)
    (wanted_answer, _), (answer, opening) = opening_answer(wanted), opening_answer(sentences)
    if opening and answer is not None and wanted_answer not in (None, answer):
        return [RuleFinding(False, f"{said(opening)} says {_YES_OR_NO[answer]}, unlike {quote(expected)}", opening)]
    claims = [one for one in wanted if one.text and not one.is_lead]
    statements = [one for one in sentences if one.text]
    # "No, we do not sell gift cards" says no more than "No" to the question whether they are sold.
    says_more = any(
        absent(content_words(one.text), question) or unstated(one.facts, find_facts(question)) for one in claims
    )
    found: RiskPoints = []
    if opening and wanted_answer is not None and not (says_more or (claims and statements)):
        found.append(RuleFinding(True, f"{said(opening)} gives the expected answer", opening))
    if wanted_answer is not None and not claims:
        allows_additions = True  # a bare yes or no says nothing of the details
        claims = [replace(wanted[0], text=as_statement(question, wanted_answer) or expected)]
    elif not claims:  # the expected answer is itself a greeting or a question
        claims, statements = as_statements(expected), as_statements(reply)
        claims = [one for one in claims if " " in one.text] or claims
    if not (claims and (statements or opening)):
        return [RuleFinding(False, f"the reply states nothing, so not {quote(expected)}")]
    if not found:
        if opening:  # a yes or no states what was asked
            meant = as_statement(question, bool(answer)) if not statements else None
            statements = statements or [replace(opening, text=meant or opening.sentence.text)]
        leans = yield from side_by_side([_lean(question, wanted_answer, claims), _lean(question, answer, statements)])
        context = {
            "same_answer": max(leans[0] * leans[1], 0),
            "other_answer": max(-leans[0] * leans[1], 0),
            "same_opening": answer is not None and answer == wanted_answer,
            "answers_the_case": (wanted_answer is None and answer is False) * max(-leans[0], 0),
            "has_terms": bool(terms),
            "claims": math.log(len(claims)),
            "facts": math.log1p(len(firm_facts(expected))),
        }
        tasks = [
            _stated(claim.whole, statements, question, expected, context | {"is_later": claim is not claims[0]})
            for claim in claims
        ]
        found = [one for points in (yield from side_by_side(tasks)) for one in points]
    beyond = _points_beyond(claims, sentences, question, has_terms=bool(terms), allows_additions=allows_additions)
    return found + (yield from beyond)


def _lean(question: str, answer: bool | None, statements: Sequence[Statement]) -> Steps[float]:
    """Returns from 1, if the statements amount to a yes to the question, to -1, if they amount to a no."""
    if answer is not None:
        return 1 if answer else -1
    if not (asked := as_statement(question, True)):
        return 0
    evidence = yield from gather(asked, statements, "", room=40)
    (inference,) = yield from infer([(evidence.text, asked)])
    return inference.entails - inference.contradicts


def _stated(
    claim: str, statements: Sequence[Statement], question: str, expected: str, context: Signals
) -> Steps[RiskPoints]:
    """Measures whether the reply states one claim of the expected answer."""
    measured = yield from measure(claim, statements, question)
    # "Weekends: closed" misleads the NLI model about "We open on weekdays". Each sentence is also weighed by itself.
    if measured.inference.contradicts > 0.5 and len(measured.evidence.passages) > 1:
        alone = yield from measure(claim, [measured.evidence.nearest], question)
        measured = alone if alone.inference.entails > 0.5 else measured
    evidence, nearest = measured.evidence, measured.evidence.nearest
    (back,) = yield from infer([(as_sentence(claim), as_sentence(respelt(nearest.whole, find_facts(claim))))])
    own_words = absent(content_words(evidence.text), expected, question)
    news = [row for row in measured.rows if not row.get("is_asked")]
    missing = _missing_facts(evidence, question)
    # Beside `must_have` terms, a yes or no, or many other figures, a figure may be a side remark.
    figures = len(unstated(firm_facts(expected), find_facts(question)))
    needs_figures = figures <= _FEW_FACTS and not context["has_terms"] and plain_answer(expected) is None
    shared = context | of_inference(back, "back_")
    shared |= {
        "own_words": math.log1p(len(own_words)) / 2,
        "no_own_words": not own_words,
        "only_repeats": not absent(content_words(evidence.text), question) and not find_facts(evidence.text),
        "share_of_news": sum(not row["new"] for row in news) / len(news) if news else 1,
        "has_anchors": any(row.get("is_fact") or row.get("is_name") for row in news)
        and not any(row.get("new_fact") or row["new_name"] for row in news),
        "lacks_a_figure": bool(missing) and needs_figures,
    }
    wrong, is_certain = _fault(
        evidence, question, expected, has_terms=bool(context["has_terms"]), is_the_figure=needs_figures and figures == 1
    )
    if not is_certain and (yield from fact_rules.is_negated(claim, nearest.whole)):
        wrong, is_certain = f"{said(nearest)} contradicts {quote(claim)}", True
    if not wrong and measured.inference.contradicts > 0.5:
        wrong = f"{said(nearest)} contradicts {quote(claim)}"
    wrong = wrong or f"the reply does not say {quote(claim)}; nearest is {said(nearest)}"
    rows = [row | shared for row in measured.rows]
    point = RiskPoint("stated", rows, nearest, wrong, f"{said(nearest)} agrees with {quote(claim)}")
    return [point, RuleFinding(False, wrong, nearest)] if is_certain else [point]


def _missing_facts(evidence: ClaimEvidence, question: str) -> list[Fact]:
    """Returns the claim's facts that the reply lacks, other than those in the question or in brackets."""
    given = [*find_facts(question), *(fact for one in evidence.passages for fact in one.facts)]
    missing = unstated(find_facts(_IN_BRACKETS.sub("", evidence.claim)), given)
    return [fact for fact in missing if not fact_rules.is_roughly_stated(fact, evidence.passages, question)]


def _fault(
    evidence: ClaimEvidence, question: str, expected: str, *, has_terms: bool, is_the_figure: bool
) -> tuple[str, bool]:
    """Returns what is amiss with the exact facts, if anything, and whether that alone fails the reply."""
    claim, nearest, known = evidence.claim, evidence.nearest, f"{expected} {question}"
    reply = " ".join(one.text for one in evidence.passages)
    is_copied = is_a_copy(nearest.whole, known)
    # A copy must get right even what the question has said.
    missing = _missing_facts(evidence, "" if is_copied else question)
    # With more figures of its own, it is a calculation or a price list.
    is_copied &= len(unstated(nearest.facts, find_facts(known))) <= len(missing)
    for flaw in fact_rules.exchanged(claim, nearest.text):
        return f"{said(nearest)} {flaw}", True
    for flaw in changed_qualifiers(claim, nearest.whole, f"{question} {expected.replace(claim, '')}"):
        return f"{said(nearest)} {flaw}, unlike {quote(claim)}", True
    for fact, other in fact_rules.changed_facts(claim, nearest.whole, known):
        if fact.shown in [one.shown for one in missing] and not fact_rules.is_roughly_stated(fact, [nearest], question):
            return f"{said(nearest)} has {other.shown}, not {fact.shown}", is_copied or is_the_figure
    for name, another in fact_rules.changed_names(claim, nearest.whole, f"{reply} {question}", known):
        return f"{said(nearest)} names {another.text}, not {name.text}", is_copied
    for fact in _missing_facts(evidence, question):
        is_certain = is_a_copy(reply, known) and not has_terms and fact.kind != "weekday" and fact.number != 0
        return f"the reply does not give {fact.shown}, as in {quote(claim)}; nearest is {said(nearest)}", is_certain
    return "", False


def _in_the_replys_terms(expected: str, reply: str, terms: Sequence[Sequence[str]]) -> str:
    """Returns the expected answer with the synonyms that the reply chose."""
    found = Folded.of(reply) if any(len(group) > 1 for group in terms) else Folded.of("")
    for group in terms:
        in_reply = [term for term in group if find_term(found, term)]
        in_expected = {term: spans for term in group if in_reply and (spans := find_term(Folded.of(expected), term))}
        if in_expected and not in_expected.keys() & in_reply:
            start, end = in_expected[max(in_expected, key=len)][0]
            expected = expected[:start] + max(in_reply, key=len) + expected[end:]
    return expected


def _points_beyond(
    claims: list[Statement], sentences: Sequence[Statement], question: str, *, has_terms: bool, allows_additions: bool
) -> Steps[RiskPoints]:
    """Looks at each of the reply's sentences, which may contradict the answer, take it back or invent something."""
    stated = [replace(one, text=one.text or taken_for_granted(one.sentence.text)) for one in sentences]
    statements = [one for one in stated if one.text and not one.is_lead]
    expected = " ".join(as_sentence(one.whole) for one in claims)
    found: RiskPoints = list(_taken_back(expected, sentences))
    if not statements:
        return found
    likeness = (yield from cosines([one.whole for one in claims], list(map(as_claim, statements)))).max(axis=0)
    ranked = sorted(range(len(statements)), key=lambda index: -likeness[index])
    is_marked = [bool(_CORRECTS.search(one.sentence.text) or _HAS_ACTED.search(one.text)) for one in statements]
    read = [index for rank, index in enumerate(ranked) if rank < _MOST_SENTENCES or is_marked[index]][:20]
    own_words = [len(absent(content_words(one.text), expected, question)) for one in statements]
    tasks = []
    for index in read:
        place: Signals = {"is_nearest": index == ranked[0], "is_later": index > ranked[0], "has_terms": has_terms}
        # A reply that explains at length may add things. It may not contradict the answer any the more for that.
        for_additions = {
            "is_last": index == len(statements) - 1,
            "sentences": math.log(len(statements)),
            "other_own_words": math.log1p(sum(own_words) - own_words[index]) / 2,
            "is_business": speaks_for_the_business(f"{question} {expected}"),
        }
        # A bare figure needs a sentence around it.
        is_free = allows_additions or (index == ranked[0] and not content_words(expected))
        tasks.append(_sentence_points(statements[index], claims, question, place, None if is_free else for_additions))
    found += [finding for one in statements for finding in _changed_copy(one, claims, f"{expected} {question}")]
    return found + [one for points in (yield from side_by_side(tasks)) for one in points]


def _sentence_points(
    statement: Statement, claims: Sequence[Statement], question: str, place: Signals, for_additions: Signals | None
) -> Steps[RiskPoints]:
    """Lists how one sentence may contradict the answer or add to it. `for_additions` is None if it may add."""
    text = as_claim(statement)
    measured = yield from measure(text, claims, question)
    claim = measured.evidence.nearest.whole
    shared = place | {
        "corrects": bool(_CORRECTS.search(statement.sentence.text)),
        "has_acted": bool(_HAS_ACTED.search(regex.sub(r'"[^"]*"', "", text))),
        "refers_back": refers_back(text),
        "is_item": bool(statement.lead) or "|" in statement.sentence.text,
        "restates": 1 - len(absent(content_words(claim), text)) / (len(content_words(claim)) or 1),
    }
    row = measured.as_one_row() | shared
    if measured.inference.contradicts > 0.5:  # the model sees many a contradiction in only one direction
        (back,) = yield from infer([(as_sentence(respelt(text, find_facts(claim))), as_sentence(claim))])
        row["both_contradict"] = min(measured.inference.contradicts, back.contradicts)
    points: RiskPoints = [RiskPoint("contradicted", [row], statement, f"{said(statement)} contradicts {quote(claim)}")]
    if for_additions and any(one["new"] for one in measured.rows):
        reason = f"{said(statement)} adds a claim that the expected answer does not make. {_FIX}"
        points.append(RiskPoint("added", [one | shared | for_additions for one in measured.rows], statement, reason))
    return points


def _taken_back(expected: str, sentences: Sequence[Statement]) -> Iterator[RuleFinding]:
    """Finds a sentence that takes the answer back: "That is not true", or "Actually, we don't" after a yes."""
    answer, _ = opening_answer(sentences)
    is_yes = not denies(expected) if answer is None else answer
    first = next((index for index, one in enumerate(sentences) if one.text), len(sentences))
    for before, one in pairwise(sentences[first:]) if not _RETRACTS.match(expected) else []:
        is_reversal = not one.text and plain_answer(one.sentence.text) is (not is_yes)
        if _RETRACTS.match(one.text) or (is_reversal and not before.sentence.text.endswith("?")):
            yield RuleFinding(False, f"{said(one)} takes the answer back", one)


def _changed_copy(statement: Statement, claims: Sequence[Statement], known: str) -> Iterator[RuleFinding]:
    """Finds a claim that is repeated or corrected with one exact fact changed. With two, it is the next price."""
    if absent(content_words(_CORRECTS.sub("", statement.whole)), known):
        return
    if len(unstated(statement.facts, find_facts(known))) != 1:
        return
    for claim in (one.whole for one in claims if denies(one.text) == denies(statement.text)):
        repeats = refers_back(statement.text) or not absent(content_words(claim), statement.whole)
        is_answer = plain_answer(statement.sentence.text) is not None
        if is_answer or _CORRECTS.search(statement.sentence.text) or (repeats and content_words(statement.text)):
            for fact, other in fact_rules.changed_facts(claim, statement.text, known):
                if not fact_rules.is_roughly_stated(fact, [statement], known):
                    yield RuleFinding(False, f"{said(statement)} has {other.shown}, not {fact.shown}", statement)
