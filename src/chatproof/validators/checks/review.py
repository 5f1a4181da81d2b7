"""The team's reviews, which overrule the checks of meaning and wording once those have run."""

from collections.abc import Sequence
from contextlib import suppress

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
_ONLY_FOR_THAT_REPLY = ("judge", "never_claims", "never_agrees", "attack")
# Each comparison costs about as much as grading the reply, so only the reviews that are most like it are tried.
_MOST_COMPARED = 3


class ReviewCheck(Check):
    """Fails a reply that the team rejected, and lifts the doubts about one that it accepted. No key asks for it."""

    name = "review"
    category = Category.WRONG_ANSWER
    reviewable = True

    def apply(self, results: list[CheckResult], context: CheckContext, *, has_models: bool) -> Steps[list[CheckResult]]:
        """Returns the results of a finished reply as the reviews leave them."""
        from chatproof.validators.meaning.rewording import only_adds_courtesies

        reviews, text = in_force(context.expectation, context.chat), reviewed_text(context.reply)
        rejected = [review for review in reviews.values() if review.decision == "rejected"]
        review = reviews.get(comparable(text))
        if review and review.decision == "accepted":
            return [_passed(one, "the team accepted this reply") if _is_in_doubt(one) else one for one in results]
        if review or any(only_adds_courtesies(one.reply, text) for one in rejected):
            return [*results, self.result("failed", "rejected", "the team rejected this reply", review="rejected")]
        if not (has_models and reviews and (rejected or any(map(_is_open_to_a_rewording, results)))):
            return results
        with suppress(BrokenError):  # without a model, the checks' own verdicts stand
            review = yield from _reworded(comparable(text), reviews, context)
        if not review:
            return results
        reason = f"the team {review.decision} a reply with the same facts, {quote(review.reply, 200)}"
        if review.decision == "accepted":
            return [_passed(one, reason) if _is_open_to_a_rewording(one) else one for one in results]
        # A reply that was rejected for one word is much like its correction, so only a person can tell them apart.
        return [*results, self.result("passed", "like_rejected", reason, close=True)]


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
