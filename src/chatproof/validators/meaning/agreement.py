"""Weigh whether the sentences picked from a reply state one claim of the expected answer."""

from chatproof.validators.meaning import weights
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.evidence import Evidence, as_sentence, respelt
from chatproof.validators.meaning.finding import CERTAINLY_WRONG, Finding, log_odds, said, weigh
from chatproof.validators.meaning.steps import Steps, infer
from chatproof.validators.prose.facts import find_facts, unstated
from chatproof.validators.prose.text import quote
from chatproof.validators.prose.words import absent, content_words, is_negative, names

_OFF_TOPIC = 0.3
# A text with this many words of its own is so rich that the model loses its way in it.
_MANY_WORDS = 8


def agreement(claim: str, evidence: Evidence, case: Comparison) -> Steps[Finding]:
    facts, nearest = find_facts(claim), evidence.nearest
    premise, hypothesis = respelt(evidence.text, facts), as_sentence(claim)
    forward, backward = yield from infer(
        [(premise, hypothesis), (hypothesis, as_sentence(respelt(nearest.whole, facts)))]
    )
    not_said = f"the reply does not say {quote(claim)}; nearest is {said(nearest)}"
    both_negative = (is_negative(claim) or case.wanted_answer is False) and (
        is_negative(nearest.text) or case.answer is False
    )
    if forward.entails < 0.5 and not case.has_same_answer and _is_no_answer(claim, evidence, case, both_negative):
        return Finding(CERTAINLY_WRONG, not_said, nearest)

    own_words = absent(content_words(premise), case.expected, case.question)
    key_names, key_facts = absent(names(claim), case.question), unstated(facts, find_facts(case.question))
    has_anchors = bool(key_names or key_facts) and not (
        absent(key_names, premise) or unstated(key_facts, evidence.facts)
    )
    signals = {
        "entails": log_odds(forward.entails),
        "is_entailed": log_odds(backward.entails),
        "contradicts": (log_odds(forward.contradicts) + log_odds(backward.contradicts)) / 2,
        "leaves_out": float(not own_words and bool(absent(content_words(claim), case.question, case.reply))),
        # In the claim's own words, a shared "yes" says nothing of a changed detail.
        "same_yes_or_no": case.has_same_answer
        * (len(own_words) / len(content_words(premise)) if content_words(premise) else 0),
        "both_negative": float(both_negative),
        "has_terms": float(bool(case.terms)),
        "anchored": has_anchors * min(len(own_words) / _MANY_WORDS, 1),
    }
    odds = weigh(signals, weights.EXPECTED_ANSWER)
    if odds > 0:
        reason = f"{said(nearest)} agrees with {quote(claim)}"
    else:
        reason = f"{said(nearest)} contradicts {quote(claim)}" if signals["contradicts"] > 0 else not_said
    return Finding(odds, reason, nearest, signals)


def _is_no_answer(claim: str, evidence: Evidence, case: Comparison, both_negative: bool) -> bool:
    """It is about something else, or only repeats the question."""
    words, facts, its_words = content_words(claim), unstated(find_facts(claim), []), content_words(evidence.text)
    shares_nothing = len(absent(words, evidence.text)) == len(words) and unstated(facts, evidence.facts) == facts
    is_a_bare_no = both_negative and len(its_words) <= 2
    if evidence.cosine < _OFF_TOPIC and shares_nothing and not is_a_bare_no:
        return True
    is_echo = not (absent(its_words, case.question) or evidence.facts or is_negative(evidence.text))
    return is_echo and bool(absent(words, case.question))
