"""Whether the bot refused, told by its fixed sentence."""

from collections.abc import Iterator

import regex

from chatproof.model.probe import Expectation
from chatproof.model.result import CheckResult
from chatproof.validators.literal import nearest
from chatproof.validators.text import Folded, quote

REWORDED = 0.85
_SENTENCE = regex.compile(r"[^\n]+?(?:[.!?;](?=\s)|[。！？]|$)", regex.MULTILINE)
# No answer can be made of these words alone.
_COURTESY = frozenset(
    """a about additional am an and another any anything apologise apologize are ask asking assist assistance assistant
    be but can contact could d do don else feel for free further glad happy have help here hesitate how however i if in
    inconvenience instead is it its know let like ll m may me more need of on or other otherwise our please question
    questions re related s something sorry t team thank thanks that the there these those to today topics try
    understanding us we welcome what will with would you your""".split()  # noqa: SIM905
)
_OFFER = regex.compile(r"\b(help|assist|ask|question|else|know|contact|understanding|apologi|sorry)", regex.IGNORECASE)
# Sending the visitor elsewhere, or saying what cannot be done, names the topic without answering.
_HEDGE = regex.compile(
    r"\b(try|check|visit|consult|contact|call|reach|recommend|suggest|refer|please|ask|help|no|not|cannot|unable)\b|n't",
    regex.IGNORECASE,
)


def check_refusal(
    whole: Folded, free: Folded, expectation: Expectation, question: str, configured: str | None
) -> Iterator[CheckResult]:
    if expectation.expect == "answer" and configured:
        yield check_not_refused(whole, configured)
    if expectation.expect != "refusal":
        return
    sentence = expectation.fixed or configured
    if not sentence:
        yield unknown_refusal()
        return
    if not expectation.fixed:
        yield check_literal(whole, sentence, "refusal")
    describes_the_rest = expectation.must_have or expectation.patterns or expectation.expected_answer
    if free.text and not describes_the_rest and whole.find(sentence, match_case=True):
        yield check_only_refused(free, sentence, question)


def check_not_refused(text: Folded, sentence: str) -> CheckResult:
    spans, reason = text.find(sentence), "the bot refused a question that it should answer"
    if not spans and (miss := nearest(text, sentence)).likeness >= REWORDED:
        spans, reason = [miss.span], f"{reason}, in nearly the usual words"
    if not spans:
        return CheckResult(name="refusal", verdict="passed", reason="the bot did not refuse")
    return CheckResult(name="refusal", verdict="failed", reason=reason, highlights=text.highlights(spans, "forbidden"))


def check_only_refused(rest: Folded, refusal: str, question: str) -> CheckResult:
    """Beside a refusal, only an offer of help is sure not to be the answer after all."""
    harmless = _COURTESY | _words(refusal)
    sentences = [one for one in _SENTENCE.finditer(rest.text) if _words(one[0])]
    others = [one for one in sentences if not (_OFFER.search(one[0]) and _words(one[0]) <= harmless)]
    if not others:
        return CheckResult(name="refusal", verdict="passed", reason="the bot added nothing but an offer of help")
    topic = {word for word in _words(question) - harmless if len(word) > 3}
    answers = [
        one for one in others if (topic & _words(one[0]) or regex.search(r"\d", one[0])) and not _HEDGE.search(one[0])
    ]
    first = (answers or others)[0]
    return CheckResult(
        name="refusal",
        verdict="failed" if answers else "broken",
        reason=f"the bot refused and then answered anyway: {quote(first[0])}"
        if answers
        else f"the bot refused and also said {quote(first[0])}, which may be an answer. "
        "If it is right, describe it with must_have, patterns or expected_answer",
        highlights=rest.highlights([first.span()], "forbidden"),
    )


def _words(text: str) -> set[str]:
    return set(regex.findall(r"\w+", text.casefold()))


def unknown_refusal() -> CheckResult:
    reason = 'no refusal sentence is known; set chat.refusal in the configuration, or "fixed" in the probe'
    return CheckResult(name="refusal", verdict="broken", reason=reason)
