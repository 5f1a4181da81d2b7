"""Weigh whether the sentences picked from a reply state one claim of the expected answer."""

import regex

from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import quote
from chatproof.text.questions import as_statement
from chatproof.text.words import Word, absent, content_words, denies, is_negative, names
from chatproof.validators.meaning import weights
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.evidence import Evidence, as_sentence, respelt
from chatproof.validators.meaning.finding import CERTAINLY_RIGHT, CERTAINLY_WRONG, Finding, log_odds, said, weigh
from chatproof.validators.meaning.steps import Steps, infer

_LINKING_WORDS = "cost priced charge take last open close start located based"
_LINK = regex.compile(r"\b(?:is|are|was|were|has|have|(?:cost|take|last|open|close|start)s?)\b")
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
    left_out = _left_out(claim, case)
    if not own_words and (item := next((word for word in left_out if _is_listed(word, claim)), None)):
        return Finding(CERTAINLY_WRONG, f"{said(nearest)} leaves out {item.text}, of {quote(claim)}", nearest)
    key_names, key_facts = absent(names(claim), case.question), unstated(facts, find_facts(case.question))
    has_anchors = bool(key_names or key_facts) and not (
        absent(key_names, premise) or unstated(key_facts, evidence.facts)
    )
    is_terse = not (left_out or absent(own_words, _LINKING_WORDS) or as_statement(case.question, True))
    # The model finds that "It costs $5" does not entail "The ticket costs $5".
    if has_anchors and is_terse and denies(claim) == denies(premise) and backward.contradicts < 0.5:
        return Finding(CERTAINLY_RIGHT, f"{said(nearest)} agrees with {quote(claim)}", nearest)
    signals = {
        "entails": log_odds(forward.entails),
        "is_entailed": log_odds(backward.entails),
        "contradicts": (log_odds(forward.contradicts) + log_odds(backward.contradicts)) / 2,
        "leaves_out": float(not own_words and bool(left_out)),
        # In the claim's own words, a shared "yes" says nothing of a changed detail.
        "same_yes_or_no": case.has_same_answer
        * (len(own_words) / len(content_words(premise)) if content_words(premise) else 0),
        "both_negative": float(both_negative),
        "has_terms": float(bool(case.terms)),
        "anchored": has_anchors * min(len(own_words) / _MANY_WORDS, 1),
    }
    odds = weigh(signals, weights.EXPECTED_ANSWER, forward.entails)
    if odds > 0:
        reason = f"{said(nearest)} agrees with {quote(claim)}"
    else:
        reason = f"{said(nearest)} contradicts {quote(claim)}" if signals["contradicts"] > 0 else not_said
    return Finding(odds, reason, nearest, signals)


def _left_out(claim: str, case: Comparison) -> list[Word]:
    """The claim's words that the reply lacks. Those of its subject only repeat what was asked about."""
    words = content_words(claim)
    verb = _LINK.search(claim)
    subject = [word for word in words if verb and word.start < verb.start()]
    is_asked_about = len(subject) <= 3 and not (absent(names(claim[: verb.start() if verb else 0]), case.question))
    return absent(
        [word for word in words if not (is_asked_about and word in subject)], case.question, case.reply, _LINKING_WORDS
    )


def _is_listed(word: Word, claim: str) -> bool:
    """As an item of "a, b and c"."""
    before, after = claim[: word.start], claim[word.start + len(word.text) :]
    has_list = regex.search(r", (?:\S+ ){0,2}\S+,? and ", claim)
    return bool(has_list and (before.endswith((", ", " and ")) or after.startswith((",", " and "))))


def _is_no_answer(claim: str, evidence: Evidence, case: Comparison, both_negative: bool) -> bool:
    """It is about something else, or only repeats the question."""
    words, facts, its_words = content_words(claim), firm_facts(claim), content_words(evidence.text)
    shares_nothing = len(absent(words, evidence.text)) == len(words) and unstated(facts, evidence.facts) == facts
    is_a_bare_no = both_negative and len(its_words) <= 2
    if evidence.cosine < _OFF_TOPIC and shares_nothing and not is_a_bare_no:
        return True
    is_echo = not (absent(its_words, case.question) or evidence.facts or is_negative(evidence.text))
    return is_echo and bool(absent(words, case.question))
