"""Picks the passages by which a claim is to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from chatproof.text.facts import Fact, find_facts, firm_facts, unstated
from chatproof.text.folding import blanked
from chatproof.text.statements import Statement
from chatproof.text.words import Word, absent, content_words
from chatproof.validators.models.steps import Steps, cosines

# The NLI model is best, and fastest, on short text.
MOST_WORDS = 60
_SHORT_CLAIM = 8
_RELATED = 0.3
_LEAST_GAIN = 0.04
_REFERS_BACK = regex.compile(
    r"\W*(?:it|its|they|their|he|his|she|her|this|that|these|those|there|otherwise|if (?:so|not))\b", regex.I
)

Item = Word | Fact


@dataclass(frozen=True)
class ClaimEvidence:
    """The passages that bear on one claim.

    `homes` has, for each word and fact of the claim, the indexes of the passages that have it. `chosen` are the
    indexes of those that the NLI model reads, the nearest first.
    """

    claim: str
    passages: Sequence[Statement]
    homes: dict[int, set[int]]
    items: Sequence[Item]
    chosen: Sequence[int]
    likeness: Sequence[float]

    @property
    def nearest(self) -> Statement:
        return self.passages[self.chosen[0]]

    @property
    def text(self) -> str:
        """The chosen passages as the model reads them, with what introduces a list said only once."""
        text = ""
        for one in (self.passages[index] for index in sorted(self.chosen)):
            text += f" {as_sentence(one.text if one.lead.rstrip(':') in text else one.whole)}"
        return respelt(text.strip(), find_facts(self.claim))


def gather(claim: str, passages: Sequence[Statement], question: str, room: int = MOST_WORDS) -> Steps[ClaimEvidence]:
    """Chooses the nearest passage, and within `room` words those that have most of what it lacks."""
    table = yield from cosines([claim, question], [one.whole for one in passages])
    leans_on_question = claim.count(" ") < _SHORT_CLAIM or refers_back(claim)
    likeness = [float(own) for own in table[0]]
    merit = [own + 0.6 * float(asked) * leans_on_question for own, asked in zip(likeness, table[1], strict=True)]
    items: list[Item] = [*content_words(claim), *firm_facts(claim)]
    items.sort(key=place)
    homes = {at: {n for n, one in enumerate(passages) if has(one.whole, item)} for at, item in enumerate(items)}
    # A rare word says more about where to look.
    lacking = {at: (1 + isinstance(items[at], Fact) / 2) / max(len(homes[at]), 1) ** 0.5 for at in homes}
    sizes = [max(one.text.count(" ") + 1, len(one.text) // 7) for one in passages]

    def gain(index: int) -> float:
        return sum(weight for at, weight in lacking.items() if index in homes[at])

    def worth(index: int) -> float:
        return float(gain(index) * (_RELATED + max(merit[index], 0)) / (sizes[index] + 5) ** 0.5)

    total, chosen = sum(lacking.values()) or 1, list[int]()
    index = max(range(len(passages)), key=lambda index: merit[index] + gain(index) / total)
    while True:
        chosen.append(index)
        room -= sizes[index]
        lacking = {at: weight for at, weight in lacking.items() if index not in homes[at]}
        others = [one for one in range(len(passages)) if one not in chosen and sizes[one] <= room]
        if index - 1 in others and not passages[index].lead and refers_back(passages[index].text):
            index -= 1
        elif (others and worth(best := max(others, key=worth)) > _LEAST_GAIN) or (
            lacking and len(chosen) == 1 and others and merit[best := max(others, key=merit.__getitem__)] > _RELATED
        ):
            index = best
        else:
            return ClaimEvidence(claim, passages, homes, items, chosen, likeness)


def has(text: str, item: Item) -> bool:
    """Whether the text has this word or states this fact."""
    return not (unstated([item], find_facts(text)) if isinstance(item, Fact) else absent([item], text))


def place(item: Item) -> tuple[int, int]:
    """Returns where the word or fact starts and ends."""
    return item.span if isinstance(item, Fact) else (item.start, item.start + len(item.text))


def refers_back(text: str) -> bool:
    """Whether the text opens with a word such as "it", which stands for something said before."""
    return bool(_REFERS_BACK.match(text))


def as_claim(statement: Statement) -> str:
    """Returns a text that stands alone. An item of a list gets the end of what introduces it."""
    is_whole = statement.text.count(" ") > 2 and regex.search(r"[.!?。]\W?$", statement.text)
    # In "Here are three projects:", the count is of the list and not of each item.
    counts = [fact.span for fact in firm_facts(statement.lead) if fact.kind == "count" and fact.text.isalpha()]
    lead = blanked(statement.lead, counts, " ")
    return statement.text if is_whole else " ".join([*lead.split()[-12:], statement.text])


def as_sentence(text: str) -> str:
    return text if regex.search(r"[.!?:。！？]\W?$", text) else f"{text}."


def respelt(text: str, like: Sequence[Fact]) -> str:
    """Spells each fact as its equal in `like` is, since the model does not know that 14 days are two weeks."""
    for fact in reversed(firm_facts(text)):
        equals = (
            one for one in like if not one.is_loose and one.kind == fact.kind and fact.states(one) and one.states(fact)
        )
        if equal := next(equals, None):
            text = text[: fact.span[0]] + equal.text + text[fact.span[1] :]
    return text
