"""expected_answer, source and never_claims: the checks that the local models decide, by the code in meaning/."""

from typing import Annotated

from pydantic import Field

from chatproof.model.fields import SourceFiles, Text, Texts
from chatproof.model.holds import Holds
from chatproof.validators.check import Category, Check, CheckContext, CloseCall, PendingResult
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.models.steps import Steps, side_by_side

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
    order = 90
    needs = "models"
    is_positive = describes_reply = True

    def validate(self, expectation: BaseExpectation) -> None:
        if self.min_similarity and not self.expected_answer:
            raise ValueError("min_similarity needs an expected_answer to compare with")
        if self.allow_additions and not self.expected_answer:
            raise ValueError("allow_additions needs an expected_answer to add to")

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.meaning.verdicts import check_expected_answer, may_add

        text = context.texts.beside(self.expected_answer or "")
        result = yield from check_expected_answer(text, context)
        rest = _AND_MAY_ADD if may_add(context.expectation, context.chat) else _AND_INVENTS_NOTHING
        return [
            CloseCall(result, _GIVES_THE_ANSWER + rest, text.text, self.expected_answer) if result.close else result
        ]


class SourceCheck(Check):
    """Passes a reply whose every claim and number the source supports, in its cards too."""

    source: Annotated[Text | None, Holds.SENTENCES] = Field(
        None, description="A text that must support every claim and number of the reply."
    )
    source_file: SourceFiles = Field([], description="Files that must support every claim and number of the reply.")
    category = Category.INVENTED_CLAIM
    order = 100
    needs = "models"
    is_positive = True

    @property
    def is_set(self) -> bool:
        return bool(self.source or self.source_file)

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.meaning.document import excerpt
        from chatproof.validators.meaning.verdicts import check_source, source_text

        source = source_text(context.expectation)
        text = context.texts.beside(source, with_cards=True)
        result = yield from check_source(text, context)
        if not result.close:
            return [result]
        return [CloseCall(result, _IS_SUPPORTED, text.text, excerpt(source, context.reply.question, text.text))]


class NeverClaims(Check):
    """Gives a result for each statement, which fails if the reply asserts it."""

    never_claims: Annotated[Texts, Holds.SENTENCES | Holds.FORBIDDEN] = Field(
        [], description="Statements that the reply must not assert in any words, though it may deny them."
    )
    category = Category.INVENTED_CLAIM
    order = 110
    needs = "models"
    forbids = True

    def grade_with_models(self, context: CheckContext) -> Steps[list[PendingResult]]:
        from chatproof.validators.meaning.verdicts import check_never_claims

        text = context.texts.shown
        results = yield from side_by_side([check_never_claims(text, claim, context) for claim in self.never_claims])
        return [CloseCall(one, _IS_NOT_CLAIMED, text.text, one.subject) if one.close else one for one in results]
