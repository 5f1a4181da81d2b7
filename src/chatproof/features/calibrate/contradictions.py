"""Gather the clashes between samples into contradictions, each with its sides."""

from collections.abc import Sequence
from contextlib import suppress

from chatproof.errors import BrokenError
from chatproof.features.calibrate.clashes import Clash, clashes_in_meaning, exact_clashes
from chatproof.features.calibrate.data import Seen
from chatproof.text.language import is_foreign
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.steps import with_multilingual_models


def find_contradictions(replies: Sequence[str], question: str, grader: Grader) -> list[list[Seen]]:
    """For each, a sentence of every side and how many replies are on it, the commonest first."""
    clashes = exact_clashes(replies, question)
    task = clashes_in_meaning(replies, question)
    with suppress(BrokenError):  # proposing an expected answer reports that the models are unavailable
        clashes += grader.models.run(with_multilingual_models(task) if any(map(is_foreign, replies)) else task)
    return [_sides(group) for group in _connected(clashes)]


def _connected(clashes: Sequence[Clash]) -> list[list[Clash]]:
    """Clashes that share a sentence are about one thing."""
    groups: list[tuple[set[str], list[Clash]]] = []
    for clash in clashes:
        sentences, members = {claim.sentence for claim in clash}, list[Clash]()
        for group in [group for group in groups if not sentences.isdisjoint(group[0])]:
            groups.remove(group)
            sentences, members = sentences | group[0], members + group[1]
        groups.append((sentences, [*members, clash]))
    return [members for _, members in groups]


def _sides(clashes: Sequence[Clash]) -> list[Seen]:
    """A sample is on the first side with which it has no clash."""
    at_odds = {frozenset([one.sample, other.sample]) for one, other in clashes}
    sentences = {claim.sample: claim.sentence for clash in reversed(clashes) for claim in clash}
    sides = {claim.sample: 0 for claim in clashes[0]}
    for sample in sorted(sentences):
        side = sample if sample in sides else next((one for one in sides if {one, sample} not in at_odds), sample)
        sides[side] = sides.get(side, 0) + 1
    return sorted((Seen(text=sentences[at], count=count) for at, count in sides.items()), key=lambda seen: -seen.count)
