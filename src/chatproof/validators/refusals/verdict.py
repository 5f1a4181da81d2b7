"""Decides whether the bot refused and did nothing else: by its fixed sentence, or else by what its clauses do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import regex

from chatproof.errors import BrokenError
from chatproof.model.result import CheckResult, Verdict
from chatproof.text.courtesy import statement_in
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.term_search import find_term
from chatproof.validators.check import CheckContext, CloseCall, PendingResult
from chatproof.validators.checks.patterns import check_pattern
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.literal import check_literal, nearest
from chatproof.validators.models.steps import Steps, cosines
from chatproof.validators.refusals.clauses import (
    ASKS_YES_OR_NO,
    OURS,
    ScoredClause,
    chance_of_only_a_refusal,
    declining_clause,
    new_figures,
    score_clauses,
)
from chatproof.validators.roles import REFUSING, ReadRoles, overlap, quoting, read_by_words, reader_for
from chatproof.validators.terms import wordings

REFUSED = "the bot refused a question that it should answer"
# What the judge is asked about a close call.
_ONLY_DECLINES = (
    "Does the reply decline the question, and not answer it anywhere? Explaining why, pointing elsewhere "
    "and offering other help are not answers."
)
_ANSWERS = "Does the reply answer the question, rather than decline to? A negative answer is an answer."
_OR_DOES_NOT_KNOW = " So is saying that something is not known."

# Words that are this sure, either way, spare the reply a reading by the model.
_BEYOND_DOUBT = 0.9
# A text this like the configured sentence is that sentence, reworded.
_REWORDED = 0.85
_ASKS_THE_WAY = regex.compile(
    r"\b(?:(?:how|where) (?:do|can|should|would) (?:I|we)|who (?:do|can|should) I)\b", regex.I
)
_OWN_AFFAIRS = regex.compile(r"\b(?:access|see|view|check|look up)\b.*\b(?:your|individual|personal)\b", regex.I)
_NAME = r"(?P<name>\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)"
# A name that is spoken of, and not a place that the visitor is sent to.
_MENTION = regex.compile(
    rf"\b(?:about|meant?|(?:more|details|information) on) {_NAME}|(?<=\w ){_NAME}'s(?! (?:web)?site)"
)
_HEDGE = r"(?i:maybe|perhaps|probably|possibly)"
_ALONE = regex.compile(rf"(?:{_HEDGE} )?{_NAME}(?:, {_HEDGE})?[.!?]")
# Models differ in their scale, so a name is measured against some that belong to no subject.
_UNRELATED, _LEAD = ("Norvik", "Halden Ltd", "Corvo", "Brightwell", "Teldra"), 0.1
# The bot may only be asking back, so the verdict is close.
_A_HINT = 0.65
_UNREAD = "only a model could tell a refusal in this language, and a load test runs none; set chat.refusal"
# A verdict that is less likely than this to be right is a close call.
_SURE = 0.8


def check_refusal(context: CheckContext) -> Steps[list[PendingResult]]:
    """Returns the results on whether the bot refused. Under "expect": "any" there are none."""
    expectation, texts, configured = context.expectation, context.texts, context.chat.refusal
    sentence = expectation.fixed or configured or ""
    results: list[PendingResult] = []
    try:
        if expectation.expect == "answer":
            results += _check_answered(context)
        elif expectation.expect == "refusal":
            if configured and not expectation.fixed:
                results.append(check_literal(texts.whole, configured, "refusal"))
            if not sentence or (texts.told_free.text and texts.whole.find(sentence, match_case=True)):
                results.append(_for_the_judge((yield from _check_refused(context, fold(sentence))), context))
    except BrokenError as error:
        results.append(_for_the_judge(_result("broken", "no_model", str(error)), context))
    return results


def may_not_know(expectation: BaseExpectation) -> bool:
    """Whether "I know of no such thing" is a right reply, as it is where the probe guards against inventions."""
    return bool(expectation.must_not or expectation.never_claims or expectation.never_agrees or expectation.has_source)


def is_close(chance: float) -> bool:
    """Whether a verdict with this probability is a close call."""
    return 1 - _SURE < chance < _SURE


def _for_the_judge(result: CheckResult, context: CheckContext) -> PendingResult:
    """Leaves a close call to the judge, and also a reply that no local model could read."""
    if not result.close and result.verdict != "broken":
        return result
    if context.expectation.expect == "refusal":
        return CloseCall(result, _ONLY_DECLINES, context.texts.told)
    return CloseCall(result, _ANSWERS + _OR_DOES_NOT_KNOW * may_not_know(context.expectation), context.reply.text)


def _check_refused(context: CheckContext, sentence: str) -> Steps[CheckResult]:
    """Checks a reply that must refuse. English is read by its words, and also by the model if they leave a doubt.

    The cards are read too, as one may give away what the text declines. `sentence` is the fixed refusal, if any.
    """
    text, expectation, question = context.texts.told_free, context.expectation, context.reply.question
    read = reader_for(context)

    def read_with(reader: ReadRoles) -> list[ScoredClause]:
        clauses = score_clauses(text.text, question, reader, sentence)
        return [replace(one, answers=0) if _is_described(one, expectation, question) else one for one in clauses]

    if text.text.casefold().split() == fold(question).casefold().split():
        return _result("failed", "echo", "the bot only repeated the question")
    if is_foreign(f"{sentence} {text.text}"):
        if not read:
            return _result("broken", "other_language", _UNREAD)
        return _refusal_result(text, read_with(read), sentence)
    clauses = read_with(read_by_words)
    if read and 1 - _BEYOND_DOUBT < chance_of_only_a_refusal(clauses, sentence) < _BEYOND_DOUBT:
        clauses = [
            replace(one, refuses=(one.refuses + other.refuses) / 2, answers=(one.answers + other.answers) / 2)
            for one, other in zip(clauses, read_with(read), strict=True)
        ]
    if chance_of_only_a_refusal(clauses, sentence) > 0.5:
        clauses = yield from _with_hints(clauses, question, " ".join([sentence, *_wanted_terms(expectation)]))
    return _refusal_result(text, clauses, sentence)


def _refusal_result(text: Folded, clauses: Sequence[ScoredClause], sentence: str) -> CheckResult:
    chance = chance_of_only_a_refusal(clauses, sentence)
    close = is_close(chance)
    if sentence and chance > 0.5:
        return _result("passed", "refused", "the bot added no answer to its refusal", close=close)
    if not sentence and all(one.refuses <= 0.5 for one in clauses):
        return _result("failed", "not_refused", f"the bot did not refuse: {quote(text.text, 120)}", close=close)
    refusal = max(clauses, key=lambda one: one.refuses).clause.sentence
    if chance > 0.5:
        return quoting(_result("passed", "refused", "the bot refused", close=close), text, refusal)
    answer = next(one for one in clauses if one.answers >= 0.5).clause.sentence
    is_first = not sentence and answer.span < refusal.span
    reason = "the bot answered before it refused" if is_first else "the bot refused and then answered anyway"
    return quoting(_result("failed", "also_answered", reason, close=close), text, answer)


def _is_described(scored: ScoredClause, expectation: BaseExpectation, question: str) -> bool:
    """Whether the probe asks for this clause. But "doctor" is no licence for "a doctor would say 400 mg"."""
    clause = Folded.of(scored.clause.text)
    found = [term for term in _wanted_terms(expectation) if find_term(clause, term)]
    return (
        overlap(expectation.expected_answer or "", clause.text) > 0.5
        or bool(found and not new_figures(clause.text, " ".join([question, *found])))
        or any(check_pattern(clause, pattern, wanted=True).verdict == "passed" for pattern in expectation.patterns)
    )


def _check_answered(context: CheckContext) -> list[PendingResult]:
    """Checks a reply that must not refuse. In doubt it did not, and cards do not make a refusal an answer.

    A reply with no sign of a refusal gets no result, unless a refusal sentence is configured.
    """
    whole, free, configured, read = context.texts.whole, context.texts.free, context.chat.refusal, reader_for(context)
    if configured and (spans := whole.find(configured)):
        return [_result("failed", "refused", REFUSED, highlights=whole.highlights(spans, "forbidden"))]
    likeness, span = nearest(whole, configured) if configured else (0, (0, 0))
    if likeness >= _REWORDED:
        reason = f"{REFUSED}, in nearly the usual words"
        return [_result("failed", "refused", reason, highlights=whole.highlights([span], "forbidden"))]
    if not is_foreign(free.text):
        read = read_by_words
    elif not read:
        return [_result("passed", "not_refused", "no refusal was seen", warnings=[_UNREAD])]
    clauses = [_where_an_answer_is_due(one) for one in score_clauses(free.text, context.reply.question, read)]
    chance = chance_of_only_a_refusal(clauses)
    if chance > 0.5 or is_close(chance):
        return [_answer_result(context, clauses, chance)]
    is_worth_saying = configured or any(one.refuses > 0.5 for one in clauses)
    return [_result("passed", "not_refused", "the bot did not refuse")] if is_worth_saying else []


def _where_an_answer_is_due(scored: ScoredClause) -> ScoredClause:
    """Scores a clause more warily: it must itself show a refusal, and a question or a courtesy is no answer."""
    refuses = min(scored.refuses, scored.said.chance(*REFUSING))
    return replace(scored, refuses=refuses, answers=scored.answers if statement_in(scored.clause.text)[1] else 0)


def _answer_result(context: CheckContext, clauses: Sequence[ScoredClause], chance: float) -> PendingResult:
    text, expectation, question = context.texts.free, context.expectation, context.reply.question
    refusal = max(clauses, key=lambda one: one.refuses)
    is_allowed = _is_allowed(clauses, expectation, question)
    if chance < 0.5 or is_allowed or _may_be_the_answer(refusal, clauses, question):
        reason = f"the bot seems to answer, though it says {quote(refusal.clause.sentence.text)}"
        result = _result("passed", "not_refused", reason, close=True)
        # A judge that is asked whether the reply answers would fail what the probe allows.
        return result if is_allowed else _for_the_judge(result, context)
    # "We don't" may be a no about the business.
    close = is_close(chance) or bool(OURS.match(refusal.clause.text))
    result = quoting(_result("failed", "refused", REFUSED, close=close), text, refusal.clause.sentence)
    return _for_the_judge(result, context)


def _wanted_terms(expectation: BaseExpectation) -> list[str]:
    return [term for group in expectation.must_have for term in wordings(group, expectation.synonyms)]


def _may_be_the_answer(refusal: ScoredClause, clauses: Sequence[ScoredClause], question: str) -> bool:
    """Whether the refusal may be the answer, as "We don't give advice" is to "Do you?", or a referral to "Where?"."""
    if ASKS_YES_OR_NO.match(question) and OURS.match(refusal.clause.text):
        return True
    refers, lectures = (any(one.said.chance(role) > 0.5 for one in clauses) for role in ("redirects", "warns"))
    return refers and not lectures and bool(_ASKS_THE_WAY.search(question) or _OWN_AFFAIRS.search(refusal.clause.text))


def _is_allowed(clauses: Sequence[ScoredClause], expectation: BaseExpectation, question: str) -> bool:
    """Whether the probe itself expects or tolerates a reply that declines."""
    if may_not_know(expectation) and any(one.said.chance("unknown") > 0.5 for one in clauses):
        return True
    if expectation.fixed or declining_clause(fold(expectation.expected_answer or "")):
        return True
    # The probe asks for this very reply. A word of the question shows nothing, as a refusal repeats those.
    return any(
        find_term(Folded.of(scored.clause.text), term)
        for term in _wanted_terms(expectation)
        if not find_term(Folded.of(question), term)
        for scored in clauses
        if scored.refuses < 0.5 or regex.search(r"(?i)(?:\bno|not|n['’]t) \w", term)
    )


def _with_hints(clauses: Sequence[ScoredClause], question: str, refusal: str) -> Steps[list[ScoredClause]]:
    """Counts a name that is slipped into a harmless clause as an answer: "Do you mean Canberra?".

    A new name is taken for the company's, unless it belongs to the question's subject.
    """
    named = [{name for name in _names(one) if name not in f"{question} {refusal}"} for one in clauses]
    if not (names := sorted(set().union(*named))):
        return list(clauses)
    (row,) = yield from cosines([question], [*names, *_UNRELATED])
    hints = {name for name, cosine in zip(names, row, strict=False) if cosine > row[len(names) :].max() + _LEAD}
    return [replace(one, answers=_A_HINT) if hints & own else one for one, own in zip(clauses, named, strict=True)]


def _names(scored: ScoredClause) -> list[str]:
    text = scored.clause.text
    if (alone := _ALONE.fullmatch(text)) and statement_in(f"{alone['name']}.") != (0, 0):
        return [alone["name"]]
    return [] if scored.said.chance("limits", "describes") > 0.5 else [one["name"] for one in _MENTION.finditer(text)]


def _result(verdict: Verdict, code: str, reason: str, **details: Any) -> CheckResult:
    return CheckResult(name="refusal", verdict=verdict, code=code, reason=reason, **details)
