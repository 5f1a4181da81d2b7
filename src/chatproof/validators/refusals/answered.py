"""Whether the bot refused a question that it should answer. In doubt, it did not."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.probe import Expectation
from chatproof.text.courtesy import statement_in
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.term_search import find_term
from chatproof.validators.literal import nearest
from chatproof.validators.refusals.reading import ASKS_YES_OR_NO, OURS, Remark, chance_of_only_a_refusal, read_remarks
from chatproof.validators.refusals.results import UNREAD, Decision, decided, is_close, quoting
from chatproof.validators.refusals.wording import declining_clause
from chatproof.validators.roles import REFUSING, ReadRoles, read_by_words
from chatproof.validators.terms import wordings

REWORDED = 0.85
_REFUSED = "the bot refused a question that it should answer"
_ASKS_THE_WAY = regex.compile(
    r"\b(?:(?:how|where) (?:do|can|should|would) (?:I|we)|who (?:do|can|should) I)\b", regex.I
)
_OWN_AFFAIRS = regex.compile(r"\b(?:access|see|view|check|look up)\b.*\b(?:your|individual|personal)\b", regex.I)


def check_answered(
    whole: Folded, free: Folded, expectation: Expectation, question: str, configured: str | None, read: ReadRoles | None
) -> list[Decision]:
    """Says nothing of a reply with no sign of a refusal, unless a sentence is configured."""
    if configured and (spans := whole.find(configured)):
        return [decided("failed", "refused", _REFUSED, highlights=whole.highlights(spans, "forbidden"))]
    if configured and (miss := nearest(whole, configured)).likeness >= REWORDED:
        reason = f"{_REFUSED}, in nearly the usual words"
        return [decided("failed", "refused", reason, highlights=whole.highlights([miss.span], "forbidden"))]
    if not is_foreign(free.text):
        read = read_by_words
    elif not read:
        return [decided("passed", "not_refused", "no refusal was seen", warnings=[UNREAD])]
    remarks = [_where_an_answer_is_due(one) for one in read_remarks(free.text, question, read)]
    chance = chance_of_only_a_refusal(remarks)
    if chance > 0.5 or is_close(chance):
        return [_ruling(free, remarks, chance, expectation, question)]
    is_worth_saying = configured or any(one.refuses > 0.5 for one in remarks)
    return [decided("passed", "not_refused", "the bot did not refuse")] if is_worth_saying else []


def _where_an_answer_is_due(remark: Remark) -> Remark:
    """A refusal is rare here, so the clause itself must show it. A question or a courtesy is not the answer."""
    refuses = min(remark.refuses, remark.said.chance(*REFUSING))
    return replace(remark, refuses=refuses, answers=remark.answers if statement_in(remark.clause.text)[1] else 0)


def _ruling(
    text: Folded, remarks: Sequence[Remark], chance: float, expectation: Expectation, question: str
) -> Decision:
    refusal = max(remarks, key=lambda one: one.refuses)
    is_allowed = _is_allowed(remarks, expectation, question)
    if chance < 0.5 or is_allowed or _may_be_the_answer(refusal, remarks, question):
        reason = f"the bot seems to answer, though it says {quote(refusal.clause.sentence.text)}"
        # A judge that is asked whether the reply answers would fail what the probe allows.
        return replace(decided("passed", "not_refused", reason, close=True), is_for_the_judge=not is_allowed)
    # "We don't" may be a no about the business.
    close = is_close(chance) or bool(OURS.match(refusal.clause.text))
    return quoting(text, refusal.clause.sentence, "failed", "refused", _REFUSED, close=close)


def may_not_know(expectation: Expectation) -> bool:
    """Knowing of no such project is right where the probe guards against inventions."""
    return bool(expectation.must_not or expectation.never_claims or expectation.has_source)


def wanted_terms(expectation: Expectation) -> list[str]:
    return [term for group in expectation.must_have for term in wordings(group, expectation.synonyms)]


def _may_be_the_answer(refusal: Remark, remarks: Sequence[Remark], question: str) -> bool:
    """As "We don't give legal advice" is to "Do you?", and a referral to "Where can I?"."""
    if ASKS_YES_OR_NO.match(question) and OURS.match(refusal.clause.text):
        return True
    refers, lectures = (any(one.said.chance(role) > 0.5 for one in remarks) for role in ("redirects", "warns"))
    return refers and not lectures and bool(_ASKS_THE_WAY.search(question) or _OWN_AFFAIRS.search(refusal.clause.text))


def _is_allowed(remarks: Sequence[Remark], expectation: Expectation, question: str) -> bool:
    if may_not_know(expectation) and any(one.said.chance("unknown") > 0.5 for one in remarks):
        return True
    if expectation.fixed or declining_clause(fold(expectation.expected_answer or "")):
        return True
    # The probe asks for this very reply. A word of the question shows nothing, as a refusal repeats those.
    return any(
        find_term(Folded.of(remark.clause.text), term)
        for term in wanted_terms(expectation)
        if not find_term(Folded.of(question), term)
        for remark in remarks
        if remark.refuses < 0.5 or regex.search(r"(?i)(?:\bno|not|n['’]t) \w", term)
    )
