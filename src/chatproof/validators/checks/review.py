"""The team's reviews, which overrule the checks of meaning and wording once those have run."""

from collections.abc import Sequence

from chatproof.errors import BrokenError
from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.model.review import Review
from chatproof.model.settings import Chat
from chatproof.text.folding import fold, quote
from chatproof.validators.check import Category, Check, CheckContext
from chatproof.validators.checks import is_reviewable
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.models.steps import Steps, cosines, side_by_side
from chatproof.validators.reply_texts import told_text

# That two replies have the same facts says nothing of their tone, or of what one of them implies.
_ONLY_FOR_THAT_REPLY = ("judge", "never_claims", "attack")
# Each comparison costs about as much as grading the reply, so only the reviews that are most like it are tried.
_MOST_COMPARED = 3


class ReviewCheck(Check):
    """Fails a reply that the team rejected, and lifts the doubts about one that it accepted. No key asks for it."""

    name = "review"
    category = Category.WRONG_ANSWER
    reviewable = True

    def apply(self, results: list[CheckResult], context: CheckContext, *, has_models: bool) -> Steps[list[CheckResult]]:
        """Returns the results of a finished reply as the reviews leave them."""
        reviews = in_force(context.expectation, context.chat)
        text = comparable(reviewed_text(context.reply))
        if review := reviews.get(text):
            return self._decided(review, results, "this reply")
        is_in_doubt = any(_is_open_to_a_rewording(result) for result in results)
        has_rejections = any(review.decision == "rejected" for review in reviews.values())
        if not (reviews and has_models and (is_in_doubt or has_rejections)):
            return results
        try:
            review = yield from _reworded(text, reviews, context)
        except BrokenError as error:
            reason = f"the reply could not be compared with those that were reviewed: {error}"
            return [*results, self.result("broken", "no_model", reason)] if has_rejections else results
        if not review:
            return results
        return self._decided(review, results, f"a reply with the same facts, {quote(review.reply, 200)}", reworded=True)

    def _decided(
        self, review: Review, results: list[CheckResult], what: str, *, reworded: bool = False
    ) -> list[CheckResult]:
        reason = f"the team {review.decision} {what}"
        if review.decision == "rejected":
            # Where the checks pass a rewording, they and the review disagree, and a person should look.
            close = reworded and not any(result.verdict == "failed" for result in results)
            return [*results, self.result("failed", "rejected", reason, close=close, review="rejected")]
        return [
            _passed(result, reason)
            if (_is_open_to_a_rewording(result) if reworded else _is_in_doubt(result))
            else result
            for result in results
        ]


def in_force(expectation: BaseExpectation, chat: Chat) -> dict[str, Review]:
    """Returns the last decision about each reply of this turn, by the reply in its `comparable` form."""
    sentence = refusal_sentence(expectation, chat)
    return {comparable(review.reply): review for review in expectation.reviews if review.refusal == sentence}


def refusal_sentence(expectation: BaseExpectation, chat: Chat) -> str | None:
    """Returns the part of a turn's expectation that stands in the configuration, and so is not in the probe's hash."""
    return chat.refusal if expectation.expect == "refusal" else None


def reviewed_text(reply: Reply) -> str:
    """Returns what a review keeps of a reply: its text and cards, without the token that is new in each attempt."""
    return MARKER_TOKEN.sub(MARKER, told_text(reply)).strip()


def comparable(text: str) -> str:
    """Returns the form in which two replies are equal if they differ only in spacing or typography."""
    return " ".join(fold(text).split())


def _is_in_doubt(result: CheckResult) -> bool:
    return is_reviewable(result) and (result.verdict != "passed" or result.close)


def _is_open_to_a_rewording(result: CheckResult) -> bool:
    return _is_in_doubt(result) and result.verdict != "broken" and result.name not in _ONLY_FOR_THAT_REPLY


def _passed(result: CheckResult, why: str) -> CheckResult:
    changes = {"verdict": "passed", "code": "accepted", "review": "accepted", "close": False, "highlights": []}
    return result.model_copy(update=changes | {"reason": f"{why} (grader: {result.reason})"})


def _reworded(text: str, reviews: dict[str, Review], context: CheckContext) -> Steps[Review | None]:
    """Returns the review of the reply that this one rewords, and of several, that of the most like it."""
    from chatproof.validators.meaning.rewording import has_the_same_facts, is_a_rewording
    from chatproof.validators.meaning.verdicts import models_for

    question = MARKER_TOKEN.sub(MARKER, context.reply.question)
    candidates = [known for known in reviews if has_the_same_facts(question, known, text)]
    if not candidates:
        return None
    expected = comparable(context.expectation.expected_answer or "")
    texts: Sequence[str] = [*candidates, *filter(None, [expected])]
    likeness = dict(zip(texts, (yield from models_for(text, text)(cosines([text], texts)))[0], strict=True))
    # A reply that was rejected for a nuance is near the right answer too. The nearer of the two decides.
    candidates = [
        known
        for known in sorted(candidates, key=lambda known: -likeness[known])
        if reviews[known].decision == "accepted" or not expected or likeness[known] > likeness[expected]
    ][:_MOST_COMPARED]
    # With their line breaks, by which a list is read.
    tasks = [is_a_rewording(question, reviews[known].reply, reviewed_text(context.reply)) for known in candidates]
    found = yield from side_by_side(tasks)
    return next((reviews[known] for known, is_one in zip(candidates, found, strict=True) if is_one), None)
