"""The exact facts of the replies, and how many replies have each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from chatproof.features.calibrate.data import Seen
from chatproof.features.calibrate.fleeting import is_a_reference, moments
from chatproof.features.calibrate.phrases import replies_with
from chatproof.features.calibrate.samples import TOKEN, tally
from chatproof.text.facts import Fact, find_facts
from chatproof.text.folding import Folded
from chatproof.text.numbers import find_numbers
from chatproof.text.statements import as_statements

_MOST_SPELLINGS = 3
# Each is compared with each; a bot that makes up new numbers every time has shown that long before.
_MOST_FIGURES = 300


@dataclass
class Figure:
    """One fact in all its spellings. `replies` are the indexes of those that state it."""

    fact: Fact
    spellings: list[str] = field(default_factory=list)
    ranges: set[str] = field(default_factory=set)
    replies: set[int] = field(default_factory=set)
    is_reference: bool = False

    @property
    def seen(self) -> Seen:
        return Seen(text=self.fact.shown, count=len(self.replies))


def gather_figures(texts: Sequence[str], question: str) -> list[Figure]:
    figures: list[Figure] = []
    stated = [[(one.whole, fact) for one in as_statements(text) for fact in find_facts(one.whole)] for text in texts]
    for statement, fact in (pair for pairs in stated for pair in pairs):
        if TOKEN in fact.text.casefold() or fact in moments(statement):
            continue
        figure = next((one for one in figures if one.fact.states(fact) and fact.states(one.fact)), None)
        if not (figure or fact.is_loose) and len(figures) < _MOST_FIGURES:
            figures.append(figure := Figure(fact))
        if figure:
            figure.spellings.append(fact.text)
            figure.ranges |= _range_from(fact, statement)
            figure.is_reference |= is_a_reference(fact, statement, question)
    for figure in figures:
        figure.replies = {at for at, pairs in enumerate(stated) if any(one.states(figure.fact) for _, one in pairs)}
    return figures


def as_terms(figure: Figure, texts: Sequence[Folded]) -> list[str]:
    """One term that every text has, or else a few spellings that they have between them, or else none."""
    spellings = [seen.text for seen in tally(figure.spellings)]
    found = {term: replies_with(term, texts) for term in [*sorted(figure.ranges), *spellings]}
    chosen: list[str] = []
    missing = set(range(len(texts)))
    while missing and len(chosen) < _MOST_SPELLINGS:
        chosen.append(max(found, key=lambda term: len(found[term] & missing)))
        missing -= found[chosen[-1]]
    if not missing:
        return chosen
    bare = [one[slice(*number.span)] for one in spellings if figure.fact.units for number in find_numbers(one)[:1]]
    return [term for term in bare if len(replies_with(term, texts)) == len(texts)][:1]


def _range_from(fact: Fact, statement: str) -> set[str]:
    """The "12" of "12 to 16 weeks" says little alone."""
    later = [other for other in find_facts(statement) if other.span[0] > fact.span[0]]
    return {f"{fact.text} to {later[0].text}"} if fact.borrowed_unit and later else set()
