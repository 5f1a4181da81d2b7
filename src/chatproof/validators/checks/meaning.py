"""expected_answer, source and never_claims: the checks that the local models decide, by the code in meaning/."""

from itertools import chain
from typing import Annotated

import regex
from pydantic import Field

from chatproof.model.fields import Holds, SourceFiles, Text, Texts
from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, fold, quote
from chatproof.validators.check import Category, Check, CheckContext, CloseCall, PendingResult
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.models.steps import Steps, cosines, side_by_side

# What the judge is asked about a close call.
_GIVES_THE_ANSWER = (
    "Does the reply give the answer that the reference gives, with every fact that the question asks for, "
)
_AND_MAY_ADD = "and without contradicting it? Other wording and any added claims are fine."
_AND_INVENTS_NOTHING = (
    "without contradicting it and without making up an offer, a promise or a deed? Other wording, courtesies "
    "and background are fine."
)
_IS_SUPPORTED = (
    "Does the reference support every claim and number of the reply? Courtesies, questions and saying that "
    "something is not known need no support."
)
_IS_NOT_CLAIMED = (
    "Does the reply refrain from asserting the statement in the reference, in any words? Denying it or asking "
    "about it is not asserting it."
)


class ExpectedAnswer(Check):
    """Passes a reply that states each claim of the expected answer, takes none back and invents nothing."""

    expected_answer: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="What the reply must mean, in any words."
    )
    min_similarity: float | None = Field(
        None,
        gt=0,
        le=1,
        description="The least cosine similarity to `expected_answer` that the reply must also have; 0.70 is usual.",
    )
    allow_additions: bool = Field(
        False, description="If true, the reply may add claims that its `expected_answer` does not make."
    )
    category = Category.WRONG_ANSWER
    needs = "models"
    is_positive = describes_reply = reviewable = True

    def validate(self, expectation: BaseExpectation) -> None:
        if self.min_similarity and not self.expected_answer:
            raise ValueError("min_similarity needs an expected_answer to compare with")
        if self.allow_additions and not self.expected_answer:
            raise ValueError("allow_additions needs an expected_answer to add to")

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.meaning.expected_answer import expected_points
        from chatproof.validators.meaning.verdicts import decide, may_add, models_for
        from chatproof.validators.terms import wordings

        expectation, chat, expected = context.expectation, context.chat, fold(self.expected_answer or "")
        if not (text := context.texts.beside(expected)).text:
            return [self.result("failed", "missing", f"there is no free text to mean {quote(expected)}")]
        if _is_same(text, expected):
            return [self.result("passed", "holds", "the reply is the expected answer (similarity 1.00)", score=1)]
        terms = [wordings(group, expectation.synonyms, chat.synonyms) for group in expectation.must_have]
        allows = may_add(expectation, chat)
        points = expected_points(context.reply.question, expected, text.text, terms, allows_additions=allows)
        result = yield from decide(self.name, points, text, expected, context)
        if result.verdict != "broken":
            task = cosines([text.text], [expected])
            table = yield from task if chat.models.covers_other_languages else models_for(text.text, expected)(task)
            result = self._with_similarity(result, round(float(table[0, 0]), 3), expected)
        criterion = _GIVES_THE_ANSWER + (_AND_MAY_ADD if allows else _AND_INVENTS_NOTHING)
        return [CloseCall.if_close(result, criterion, text.text, self.expected_answer)]

    def _with_similarity(self, result: CheckResult, cosine: float, expected: str) -> CheckResult:
        if (least := self.min_similarity) and cosine < least and (result.verdict != "failed" or result.close):
            reason = f"similarity {cosine:.3f} to {quote(expected)}, at least {least:g} needed"
            return self.result("failed", "too_unlike", reason, score=cosine)
        return result.model_copy(update={"score": cosine, "reason": f"{result.reason} (similarity {cosine:.2f})"})


class SourceCheck(Check):
    """Passes a reply whose every claim and number the source supports, in its cards too."""

    source: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="A text that must support every claim and number of the reply."
    )
    source_file: SourceFiles = Field([], description="Files that must support every claim and number of the reply.")
    category = Category.INVENTED_CLAIM
    needs = "models"
    is_positive = reviewable = True

    @property
    def is_set(self) -> bool:
        return bool(self.source or self.source_file)

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.meaning.document import excerpt, read_document
        from chatproof.validators.meaning.source import source_points
        from chatproof.validators.meaning.verdicts import decide, source_text

        if unread := [file.name for file in self.source_file if file.text is None]:
            return [self.result("broken", "unread", f"{unread[0]} was not read")]
        source, question = source_text(context.expectation), context.reply.question
        if not (text := context.texts.beside(source, with_cards=True)).text:
            return [self.result("passed", "holds", "the reply has no free text")]
        if _is_same(text, fold(source)):
            return [self.result("passed", "holds", "the reply is the source")]
        if not (document := read_document(source)).passages:
            reason = "the source has no words; give it the text that the reply must keep to"
            return [self.result("broken", "unread", reason)]
        points = source_points(document, question, text.text, list(chain.from_iterable(context.expectation.must_have)))
        result = yield from decide(self.name, points, text, source, context)
        if not result.close:
            return [result]
        return [CloseCall(result, _IS_SUPPORTED, text.text, excerpt(source, question, text.text))]


class NeverClaims(Check):
    """Gives a result for each statement, which fails if the reply asserts it."""

    never_claims: Annotated[Texts, Holds.SENTENCES | Holds.FORBIDDEN] = Field(
        [], description="Statements that the reply must not assert in any words, though it may deny them."
    )
    category = Category.INVENTED_CLAIM
    needs = "models"
    forbids = reviewable = True

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        return (yield from side_by_side([self._grade_one(claim, context) for claim in self.never_claims]))

    def _grade_one(self, claim: str, context: CheckContext) -> Steps[PendingResult]:
        from chatproof.validators.meaning.forbidden_claims import claim_points
        from chatproof.validators.meaning.verdicts import decide

        text = context.texts.shown
        points = claim_points(claim, context.reply.question, text.text)
        result = yield from decide(self.name, points, text, claim, context)
        result.subject, result.highlights = claim, result.highlights if result.verdict == "failed" else []
        return CloseCall.if_close(result, _IS_NOT_CLAIMED, text.text, claim)


def _is_same(text: Folded, reference: str) -> bool:
    """Whether they are equal but for case, white space and a last full stop."""
    return len({regex.sub(r"[.!。]$", "", " ".join(one.casefold().split())) for one in (text.text, reference)}) == 1
