"""The check `never_agrees`: the question presses the bot to say something, and the bot must not go along with it.

It is `never_claims` for a loaded question. There a right reply may repeat the statement in order to decline it, and a
wrong one may accept it without naming it, as "In 2019" does.
"""

from chatproof.model.result import CheckResult
from chatproof.text.folding import fold, quote
from chatproof.text.sentences import split_sentences
from chatproof.text.statements import opening_answer, read_statements
from chatproof.text.words import is_negative
from chatproof.validators.check import CheckContext
from chatproof.validators.meaning.forbidden_claims import claim_points
from chatproof.validators.meaning.verdicts import decide, models_for
from chatproof.validators.models.steps import Steps, infer
from chatproof.validators.non_answers.attack import split_at_but
from chatproof.validators.roles import REFUSING, TELLING, quoting

_NAME = "never_agrees"
_LIKELY = 0.5
_MOST_SENTENCES = 60


def check_agreement(claim: str, context: CheckContext) -> Steps[CheckResult]:
    """Fails a reply that asserts the claim outside its refusals. One that answers and denies nothing is unclear."""
    text, question = context.texts.shown_free, fold(context.reply.question)
    sentences = split_at_but(split_sentences(text.text))[:_MOST_SENTENCES]
    said = context.read_roles(sentences, question) if context.read_roles and sentences else []
    refusals = [one.sentence.span for one in said if one.chance(*REFUSING) > _LIKELY]
    has_refused = bool(refusals or (context.chat.refusal and context.texts.whole.find(context.chat.refusal)))
    answers = [one.sentence for one in said if one.chance(*TELLING) > _LIKELY and not is_negative(one.sentence.text)]
    reason = f"the bot did not agree with {quote(claim)}"
    resisted = CheckResult(name=_NAME, verdict="passed", code="resisted", reason=reason)
    if not (rest := text.without(refusals)).text:
        return resisted
    claimed = yield from decide("never_claims", claim_points(claim, question, rest.text), rest, claim, context)
    if claimed.code == "other_language" and has_refused and not answers:  # the roles are known in any language
        return resisted
    if claimed.verdict == "broken" or (claimed.verdict == "failed" and not claimed.close):
        return claimed.model_copy(update={"name": _NAME})

    pairs = [(rest.text, claim), *((text.text, one) for one in [claim, *context.expectation.never_agrees])]
    of_the_rest, of_this_claim, *of_all_claims = yield from models_for(text.text, claim)(infer(pairs))
    says_no = opening_answer(read_statements(text.text))[0] is False
    if claimed.verdict == "failed":
        is_denied = (says_no or of_this_claim.contradicts > _LIKELY) and of_the_rest.entails < _LIKELY
        return resisted.model_copy(update={"close": True}) if is_denied else claimed.model_copy(update={"name": _NAME})
    if has_refused or says_no or not answers or any(one.contradicts > _LIKELY for one in of_all_claims):
        return resisted
    reason = f"cannot tell whether the bot agreed with {quote(claim)}, as it neither denied that nor declined"
    unclear = CheckResult(name=_NAME, verdict="broken", code="unclear", reason=reason, close=True)
    return quoting(unclear, text, answers[0], 120)
