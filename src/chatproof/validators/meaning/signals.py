"""Measures how well some passages bear out a claim: a row of signals for each of its words and facts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import regex
from rapidfuzz import fuzz, process

from chatproof.text.facts import Fact, are_rivals, find_facts, unstated
from chatproof.text.language import is_foreign
from chatproof.text.sentences import Sentence
from chatproof.text.statements import Statement
from chatproof.text.words import absent, content_words, denial_at, is_negative
from chatproof.validators.meaning.evidence import MOST_WORDS, ClaimEvidence, Item, as_sentence, gather, has, place
from chatproof.validators.meaning.fact_rules import is_roughly_stated
from chatproof.validators.models.steps import Inference, Steps, infer, is_multilingual
from chatproof.validators.roles import TELLING, SentenceRoles, read_by_words, read_roles

Signals = dict[str, float]

_SUREST = 1e-3
_LIST = regex.compile(r"(?:[^\s,;:]+ ){0,2}[^\s,;:]+(?:, (?:[^\s,;:]+ ){0,2}[^\s,;:]+)+,? (?:and|or) (?:\w+ ?){1,3}")
_FOR_THE_BUSINESS = regex.compile(r"\b(?:we|our|(?-i:us)|you|your)\b", regex.IGNORECASE)
_OF_ITSELF = regex.compile(r"\b(?:I|[Mm]y|me)\b")


@dataclass(frozen=True)
class ClaimSignals:
    """A claim's evidence, what the NLI model makes of it, and a row of signals for each word and fact."""

    evidence: ClaimEvidence
    inference: Inference
    rows: list[Signals]

    def as_one_row(self) -> Signals:
        means = {name: fmean(one[name] for one in self.rows) for name in self.rows[0]}
        return means | {f"any_{name}": max(one[name] for one in self.rows) for name in ("flipped", "new_name", "rival")}


def measure(claim: str, passages: Sequence[Statement], question: str, room: int = MOST_WORDS) -> Steps[ClaimSignals]:
    """Chooses the evidence for a claim, and computes its signals. Their names are those in weights.npz."""
    evidence = yield from gather(claim, passages, question, room)
    (inference,) = yield from infer([(evidence.text, as_sentence(claim))])
    rows = [_of_an_item(at, evidence, question) for at in range(len(evidence.items))] or [_NO_ITEM]
    shared = of_inference(inference) | {
        "likeness": max(evidence.likeness),
        "length": math.log(len(rows)) / 2,
        "share_new": fmean(row["new"] for row in rows),
        "share_in_nearest": fmean(row["in_nearest"] for row in rows),
        "one_word_swapped": _is_one_word_swapped(claim, evidence.nearest.text),
        "one_denies": is_negative(claim) != is_negative(evidence.nearest.whole),
        "both_deny": is_negative(claim) and is_negative(evidence.nearest.whole),
        "for_the_business": speaks_for_the_business(claim),
        "no_claim": 1 - (yield from role_of(claim)).chance(*TELLING, "offers", "warns", "notice"),
        "of_itself": bool(_OF_ITSELF.search(claim)),
        # Between languages, a word that is missing shows nothing.
        "two_languages": is_foreign(claim) != is_foreign(" ".join(one.text for one in passages[:20])),
    }
    return ClaimSignals(evidence, inference, [row | shared for row in rows])


def role_of(text: str) -> Steps[SentenceRoles]:
    """Reads a sentence's role with the multilingual embedding where that is loaded anyway, or else by its words."""
    sentence = [Sentence(text, (0, len(text)))]
    return (yield from read_roles(sentence, ""))[0] if (yield from is_multilingual()) else read_by_words(sentence)[0]


def of_inference(inference: Inference, prefix: str = "") -> Signals:
    return {
        f"{prefix}entails": _log_odds(inference.entails) / 4,
        f"{prefix}contradicts": _log_odds(inference.contradicts) / 4,
        f"{prefix}chance_entails": inference.entails,
        f"{prefix}chance_contradicts": inference.contradicts,
    }


def speaks_for_the_business(text: str) -> bool:
    return bool(_FOR_THE_BUSINESS.search(text))


_NO_ITEM: Signals = dict.fromkeys(("new", "in_nearest", "flipped", "new_name", "rival"), 0)


def _of_an_item(at: int, evidence: ClaimEvidence, question: str) -> Signals:
    item, homes, passages = evidence.items[at], evidence.homes[at], evidence.passages
    is_fact, start = isinstance(item, Fact), place(item)[0]
    is_asked = has(question, item)
    is_rough = isinstance(item, Fact) and not homes and is_roughly_stated(item, passages, question)
    is_new = not (homes or is_asked or is_rough)
    neighbours = [evidence.homes[other] for other in (at - 1, at + 1) if other in evidence.homes]
    best = max(homes, key=lambda n: evidence.likeness[n] + sum(n in one for one in neighbours) / 5, default=None)
    denied = denial_at(evidence.claim, start)
    flips = {n: _is_flipped(item, denied, passages[n].whole) for n in homes}
    is_flipped = best is not None and flips[best]
    # "WiFi is not available" denies nothing but the WiFi, and a long sentence may deny anything.
    is_all_it_says = best is not None and len(absent(content_words(passages[best].whole), evidence.claim)) <= 2
    is_listed = any(match.start() < start < match.end() for match in _LIST.finditer(evidence.claim))
    is_name = not isinstance(item, Fact) and item.is_name
    return {
        "new": is_new,
        "new_fact": is_new and is_fact,
        "new_name": is_new and is_name,
        "new_in_list": is_new and is_listed,
        "new_spelling": is_new and not is_fact and _unlikeness(item.text, passages),
        "only_asked": is_asked and not homes,
        "is_asked": is_asked,
        "is_rough": is_rough,
        "is_fact": is_fact,
        "is_name": is_name,
        "in_evidence": not homes.isdisjoint(evidence.chosen),
        "in_nearest": evidence.chosen[0] in homes,
        "with_neighbours": fmean(bool(homes & one) for one in neighbours) if neighbours else bool(homes),
        "rival": not is_rough and _has_a_rival(item, evidence),
        "is_denied": denied is not None,
        "flipped": is_flipped,
        "flatly_denied": is_flipped and denied is None and is_all_it_says,
        "always_flipped": bool(flips) and all(flips.values()),
    }


def _is_flipped(item: Item, denied: bool | None, passage: str) -> bool:
    """Whether one text denies the item and the other does not. What comes before a "not" may be only its subject."""
    if isinstance(item, Fact):
        starts = [one.span[0] for one in find_facts(passage) if one.states(item)]
    else:
        starts = [one.start for one in content_words(passage) if one.forms & item.forms or one.wholes & item.wholes]
    there = [denial_at(passage, start) is not None for start in starts]
    return bool(there) and (all(there) if denied is None else denied and not any(there))


def _is_one_word_swapped(claim: str, passage: str) -> bool:
    mine, its = (regex.findall(r"\w+", text.casefold()) for text in (claim, passage))
    if len(mine) != len(its) or sum(one != other for one, other in zip(mine, its, strict=True)) != 1:
        return False
    return bool(absent(content_words(claim), passage))


def _has_a_rival(item: Item, evidence: ClaimEvidence) -> bool:
    """Whether the nearest passage has another fact in the place of this one."""
    if not isinstance(item, Fact) or has(evidence.nearest.whole, item):
        return False
    return any(are_rivals(item, other) for other in unstated(evidence.nearest.facts, find_facts(evidence.claim)))


def _unlikeness(word: str, passages: Sequence[Statement]) -> float:
    """Returns how unlike its nearest word it is spelt, as other languages inflect and join words."""
    nearest = process.extractOne(word.casefold(), _spellings(tuple(one.whole for one in passages)), scorer=fuzz.ratio)
    return min((100 - nearest[1]) / 40, 1) if nearest else 1


@lru_cache(maxsize=16)
def _spellings(texts: tuple[str, ...]) -> list[str]:
    return list({word.text.casefold() for text in texts for word in content_words(text)})


def _log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))
