"""The checks that the local models decide, from a reply's text to a verdict."""

from collections.abc import Callable
from typing import TypeVar

import regex

from chatproof.errors import BrokenError
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded, fold, quote
from chatproof.text.language import is_english, is_foreign
from chatproof.validators.check import CheckContext
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.meaning.document import read_document
from chatproof.validators.meaning.expected_answer import expected_points
from chatproof.validators.meaning.forbidden_claims import claim_points
from chatproof.validators.meaning.scoring import RiskPoints, conclude
from chatproof.validators.meaning.source import source_points
from chatproof.validators.models.steps import Steps, cosines, with_multilingual_models
from chatproof.validators.terms import wordings

T = TypeVar("T")
# Reading more would take minutes, and no chat reply is this long.
_MOST_CHARACTERS = 50_000
_OTHER_LANGUAGE = "the question and the probe are in English, and the reply is not"


def check_expected_answer(text: Folded, context: CheckContext) -> Steps[CheckResult]:
    """Decides whether the text means the expected answer, and adds the similarity of the two as the score."""
    question, expectation, chat = context.reply.question, context.expectation, context.chat
    name, expected = "expected_answer", fold(expectation.expected_answer or "")
    if not text.text:
        return CheckResult(
            name=name, verdict="failed", code="missing", reason=f"there is no free text to mean {quote(expected)}"
        )
    if _is_same(text.text, expected):
        reason = "the reply is the expected answer (similarity 1.00)"
        return CheckResult(name=name, verdict="passed", code="holds", reason=reason, score=1)
    terms = [wordings(group, expectation.synonyms, chat.synonyms) for group in expectation.must_have]
    points = expected_points(question, expected, text.text, terms, allows_additions=may_add(expectation, chat))
    result = yield from _decide(name, points, text, question, expected, chat)
    if result.verdict == "broken":
        return result
    try:
        task = cosines([text.text], [expected])
        table = yield from task if chat.models.covers_other_languages else models_for(text.text, expected)(task)
    except BrokenError as error:
        return CheckResult(name=name, verdict="broken", code="no_model", reason=str(error))
    cosine = round(float(table[0, 0]), 3)
    if (least := expectation.min_similarity) and cosine < least and (result.verdict != "failed" or result.close):
        reason = f"similarity {cosine:.3f} to {quote(expected)}, at least {least:g} needed"
        return CheckResult(name=name, verdict="failed", code="too_unlike", reason=reason, score=cosine)
    return result.model_copy(update={"score": cosine, "reason": f"{result.reason} (similarity {cosine:.2f})"})


def check_source(text: Folded, context: CheckContext) -> Steps[CheckResult]:
    """Decides whether the probe's source supports the text."""
    question, expectation, chat = context.reply.question, context.expectation, context.chat
    if unread := [file.name for file in expectation.source_file if file.text is None]:
        return CheckResult(name="source", verdict="broken", code="unread", reason=f"{unread[0]} was not read")
    source = source_text(expectation)
    if not text.text or _is_same(text.text, fold(source)):
        reason = "the reply is the source" if text.text else "the reply has no free text"
        return CheckResult(name="source", verdict="passed", code="holds", reason=reason)
    if not (document := read_document(source)).passages:
        reason = "the source has no words; give it the text that the reply must keep to"
        return CheckResult(name="source", verdict="broken", code="unread", reason=reason)
    points = source_points(document, question, text.text)
    return (yield from _decide("source", points, text, question, source, chat))


def check_never_claims(text: Folded, claim: str, context: CheckContext) -> Steps[CheckResult]:
    """Decides whether the text keeps from asserting the claim."""
    question, chat = context.reply.question, context.chat
    result = yield from _decide("never_claims", claim_points(claim, question, text.text), text, question, claim, chat)
    highlights = result.highlights if result.verdict == "failed" else []
    return result.model_copy(update={"subject": claim, "highlights": highlights})


def may_add(expectation: BaseExpectation, chat: Chat) -> bool:
    """Whether a reply may go beyond its expected answer. A source decides on additions in a check of its own."""
    return chat.allow_additions or expectation.allow_additions or expectation.has_source


def source_text(expectation: BaseExpectation) -> str:
    """Returns the probe's source and the texts of its source files as one text."""
    return "\n\n".join(filter(None, [expectation.source, *(file.text for file in expectation.source_file)]))


def models_for(reply: str, reference: str) -> Callable[[Steps[T]], Steps[T]]:
    """Returns what gives a task the multilingual models, if one of the texts needs them."""
    return with_multilingual_models if _has_another_language(reply, reference) else lambda task: task


def _has_another_language(reply: str, reference: str) -> bool:
    return is_foreign(reference[:2000]) or _is_foreign_beside(reply, reference)


def _decide(
    name: str, points: Steps[RiskPoints], text: Folded, question: str, reference: str, chat: Chat
) -> Steps[CheckResult]:
    """Weighs the points into a verdict, unless the reply is too long or in a language that cannot be read."""
    if len(text.text) > _MOST_CHARACTERS:
        reason = f"the reply has {len(text.text):,} characters, and at most {_MOST_CHARACTERS:,} are read"
        return CheckResult(name=name, verdict="broken", code="too_long", reason=reason)
    is_asked_in_english = is_english(question) and not is_foreign(reference[:2000])
    if is_asked_in_english and not chat.models.covers_other_languages and _is_foreign_beside(text.text, reference):
        # It may mean the right thing, and still be of no use to the visitor. As a close call, it goes to a judge.
        return CheckResult(name=name, verdict="broken", code="other_language", reason=_OTHER_LANGUAGE, close=True)
    try:
        return conclude(name, (yield from models_for(text.text, reference)(points)), text)
    except BrokenError as error:
        # A judge reads any language, so a suite that has one can do without the multilingual models.
        close = _has_another_language(text.text, reference)
        return CheckResult(name=name, verdict="broken", code="no_model", reason=str(error), close=close)


def _is_foreign_beside(reply: str, reference: str) -> bool:
    """Whether the reply is not English, leaving out the words that it shares with the reference, such as a dish."""
    shared = set(regex.findall(r"\w+", reference[:2000].casefold()))
    own = regex.sub(r"\w+", lambda word: "" if word[0].casefold() in shared else word[0], reply[:2000])
    return (
        4 * sum(map(str.isalpha, own)) >= sum(map(str.isalpha, reply[:2000])) and is_foreign(own) and is_foreign(reply)
    )


def _is_same(first: str, second: str) -> bool:
    """Whether they are equal but for case, white space and a last full stop."""
    return len({regex.sub(r"[.!。]$", "", " ".join(text.casefold().split())) for text in (first, second)}) == 1
