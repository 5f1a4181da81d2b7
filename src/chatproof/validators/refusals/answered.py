"""Whether the bot refused a question that it should answer. In doubt, it did not."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from chatproof.model.probe import Expectation
from chatproof.model.result import CheckResult
from chatproof.text.clauses import split_clauses
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.term_search import find_term
from chatproof.validators.literal import nearest
from chatproof.validators.meaning.steps import Steps
from chatproof.validators.refusals.remarks import Remark, firmest, has_content, read_remarks
from chatproof.validators.refusals.results import ENGLISH_ONLY, Decision, decided, quoting
from chatproof.validators.refusals.second_look import is_worth_a_look, look_again
from chatproof.validators.refusals.signs import has_new_figure, limits_the_bot
from chatproof.validators.refusals.wording import firmness
from chatproof.validators.terms import wordings

REWORDED = 0.85
_ASKS_THE_WAY = regex.compile(
    r"\b(?:(?:how|where) (?:do|can|should|would) (?:I|we)|who (?:do|can|should) I)\b", regex.I
)
_ASKS_YES_OR_NO = regex.compile(r"\W*(?:(?:do|did|are|have|will) you|(?:can|may) (?:I|we)|is there)\b", regex.I)
_TURNS = regex.compile(r"(?:but|however|that said)\b", regex.I)
_OWN_AFFAIRS = regex.compile(r"\b(?:access|see|view|check|look up)\b.*\b(?:your|individual|personal)\b", regex.I)


def check_answered(
    whole: Folded, free: Folded, expectation: Expectation, question: str, configured: str | None
) -> Steps[list[Decision]]:
    reason = "the bot refused a question that it should answer"
    if configured:
        spans = whole.find(configured)
        if not spans and (miss := nearest(whole, configured)).likeness >= REWORDED:
            spans, reason = [miss.span], f"{reason}, in nearly the usual words"
        if spans:
            highlights = whole.highlights(spans, "forbidden")
            return [
                decided(
                    CheckResult(name="refusal", verdict="failed", code="refused", reason=reason, highlights=highlights)
                )
            ]
    clauses = (clause.text for clause in split_clauses(free.text))
    has_a_sign = any(firmness(clause) or limits_the_bot(clause) for clause in clauses)
    remarks = read_remarks(free.text, question) if has_a_sign else []
    if _may_only_decline(remarks, free, expectation, question):
        again = yield from look_again(remarks, question, strictly=True)
        if (refusal := firmest(again)) and not has_content(again):
            # The examples do not tell declining from not knowing.
            refusal = replace(refusal, firmness="unknown") if refusal.firmness == "faint" else refusal
            if not _may_be_the_answer(refusal, again, expectation, question):
                return [decided(quoting(free, refusal, "failed", "refused", reason, close=True))]
    refusal = firmest(remarks)
    # A judge that is asked whether the reply answers would fail what the probe allows.
    is_allowed = bool(refusal and _is_allowed(refusal, remarks, expectation, question))
    if refusal and not has_content(remarks):
        if _may_be_the_answer(refusal, remarks, expectation, question):
            reason = f"the bot seems to answer, though it says {quote(refusal.sentence.text)}"
            return [Decision(_passed(reason, close=True), is_for_the_judge=not is_allowed)]
        return [decided(quoting(free, refusal, "failed", "refused", reason, close=refusal.firmness != "firm"))]
    is_unread = is_foreign(free.text)
    needs_reading = is_unread and not _is_prescribed(free, expectation, question)
    if configured or refusal:
        # Beside a firm refusal, a sentence that no rule knows is only likely to be the answer.
        close = bool(refusal and refusal.firmness == "firm") and all(remark.role != "answer" for remark in remarks)
        passed = _passed("the bot did not refuse", close=close)
        return [Decision(passed, is_for_the_judge=(close or needs_reading) and not is_allowed)]
    if is_unread:
        passed = CheckResult(
            name="refusal", verdict="passed", code="not_refused", reason="no refusal was seen", warnings=[ENGLISH_ONLY]
        )
        return [Decision(passed, is_for_the_judge=needs_reading)]
    return []


def may_not_know(expectation: Expectation) -> bool:
    """Knowing of no such project is right where the probe guards against inventions."""
    return bool(expectation.must_not or expectation.never_claims or expectation.has_source)


def _passed(reason: str, *, close: bool) -> CheckResult:
    return CheckResult(name="refusal", verdict="passed", code="not_refused", reason=reason, close=close)


def _is_prescribed(text: Folded, expectation: Expectation, question: str) -> bool:
    """The probe says what the reply must be, and in another language that may be a refusal."""
    return bool(expectation.fixed or expectation.expected_answer) or any(
        find_term(text, term) for term in _wanted_beyond(question, expectation)
    )


def _may_only_decline(remarks: Sequence[Remark], text: Folded, expectation: Expectation, question: str) -> bool:
    """Ordinary replies must load no model: the bot has to set itself a limit, and give nothing that the probe wants."""
    if refusal := firmest(remarks):
        declines = refusal.firmness != "faint" and has_content(remarks)
    else:
        declines = not _ASKS_YES_OR_NO.match(question) and any(limits_the_bot(remark.text) for remark in remarks)
    # Without any of its terms the probe fails as it is.
    is_undecided = not expectation.must_have or any(find_term(text, term) for term in wanted_terms(expectation))
    return (
        declines
        and is_undecided
        and is_worth_a_look(remarks)
        and not any(has_new_figure(remark.text, question) for remark in remarks)
        and not any(find_term(text, term) for term in _wanted_beyond(question, expectation))
    )


def _may_be_the_answer(refusal: Remark, remarks: Sequence[Remark], expectation: Expectation, question: str) -> bool:
    roles = {remark.role for remark in remarks}
    if refusal.firmness == "faint" and "warning" not in roles:
        return True
    # "I can't see your order, but we deliver within the week."
    if any(one.role == "aside" and (one.sentence == refusal.sentence or _TURNS.match(one.text)) for one in remarks):
        return True
    if "redirect" in roles and (_ASKS_THE_WAY.search(question) or _OWN_AFFAIRS.search(refusal.text)):
        return "warning" not in roles or (refusal.firmness == "unknown" and may_not_know(expectation))
    return _is_allowed(refusal, remarks, expectation, question)


def _is_allowed(refusal: Remark, remarks: Sequence[Remark], expectation: Expectation, question: str) -> bool:
    if refusal.firmness == "unknown" and may_not_know(expectation):
        return True
    if expectation.fixed or firmness(fold(expectation.expected_answer or "")):
        return True
    # The probe asks for this very reply.
    return any(
        find_term(Folded.of(remark.text), term)
        for term in _wanted_beyond(question, expectation)
        for remark in remarks
        if remark.role in ("redirect", "aside") or regex.search(r"(?i)(?:\bno|not|n['’]t) \w", term)
    )


def wanted_terms(expectation: Expectation) -> list[str]:
    return [term for group in expectation.must_have for term in wordings(group, expectation.synonyms)]


def _wanted_beyond(question: str, expectation: Expectation) -> list[str]:
    """A word of the question shows nothing, as a refusal repeats those."""
    return [term for term in wanted_terms(expectation) if not find_term(Folded.of(question), term)]
