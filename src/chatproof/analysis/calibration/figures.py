"""The exact facts of the replies: which stand in all of them, and which contradict each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from chatproof.analysis.calibration.fleeting import is_a_reference, moments
from chatproof.analysis.calibration.phrases import replies_with
from chatproof.analysis.calibration.samples import TOKEN, tally
from chatproof.model.calibration import Seen
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import Fact, are_rivals, find_facts
from chatproof.text.folding import Folded
from chatproof.text.numbers import find_numbers
from chatproof.text.statements import as_statements
from chatproof.text.words import content_words

_NEIGHBOURS = 2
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
    neighbours: set[str] = field(default_factory=set)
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
            figure.neighbours |= _neighbours(fact, statement)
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


def conflicts(figures: Sequence[Figure], total: int) -> list[list[Figure]]:
    """Groups of facts that take each other's place from one reply to the next."""
    unsteady = [figure for figure in figures if len(figure.replies) < total and not _is_a_link(figure.fact)]
    groups = {at: {at} for at in range(len(unsteady))}
    for left, right in combinations(groups, 2):
        if groups[left] is not groups[right] and _compete(unsteady[left], unsteady[right], total):
            joined = groups[left] | groups[right]
            groups |= dict.fromkeys(joined, joined)
    return [
        sorted((unsteady[member] for member in sorted(group)), key=lambda figure: -len(figure.replies))
        for at, group in groups.items()
        if len(group) > 1 and at == min(group)
    ]


def are_issued_anew(rivals: Sequence[Figure]) -> bool:
    """Each conversation got a reference of its own. Not every reply need call it one."""
    return all(len(one.replies) == 1 for one in rivals) and 2 * sum(one.is_reference for one in rivals) >= len(rivals)


def yes_and_no(texts: Sequence[str]) -> list[Seen]:
    """Empty unless some replies open with a yes and others with a no."""
    answers = tally("yes" if answer else "no" for text in texts if (answer := plain_answer(text)) is not None)
    return answers if len(answers) > 1 else []


def _compete(one: Figure, other: Figure, total: int) -> bool:
    """Two details that come and go are no conflict: they must never meet, and be said of the same thing."""
    if one.replies & other.replies or not are_rivals(one.fact, other.fact):
        return False
    is_either_or = len(one.replies | other.replies) == total and one.fact.kind != "count"
    return is_either_or or bool(one.neighbours & other.neighbours) or not (one.neighbours or other.neighbours)


def _range_from(fact: Fact, statement: str) -> set[str]:
    """The "12" of "12 to 16 weeks" says little alone."""
    later = [other for other in find_facts(statement) if other.span[0] > fact.span[0]]
    return {f"{fact.text} to {later[0].text}"} if fact.borrowed_unit and later else set()


def _neighbours(fact: Fact, statement: str) -> set[str]:
    words = content_words(statement)
    before = [word for word in words if word.start < fact.span[0]][-_NEIGHBOURS:]
    after = [word for word in words if word.start >= fact.span[1]][:_NEIGHBOURS]
    return {form for word in (*before, *after) for form in word.forms}


def _is_a_link(fact: Fact) -> bool:
    """Replies may well point to different pages."""
    return fact.kind == "address" and "@" not in fact.text
