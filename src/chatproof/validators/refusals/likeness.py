"""What a clause does, told from the examples that are nearest to it in meaning and in build."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import regex

from chatproof.validators.meaning.steps import Steps, cosines
from chatproof.validators.refusals.signs import COMMON

_NEIGHBOURS = 4
# An embedding is mostly about the subject, and a role shows as much in the small words.
_SHARE_OF_BUILD = 0.3
_BEYOND_CHANCE = 0.99
_REFUSING = ("declines", "limits")
_SMALL = COMMON | frozenset(
    "a am an as at be but by do i if in is it me my no of on only or so to us we".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Likeness:
    """The nearest role, the lead of the harmless roles over the answers, and that of the refusals over all else."""

    nearest: str
    harmless: float
    refusing: float


def liken(clauses: Sequence[str]) -> Steps[list[Likeness]]:
    examples = _examples()
    found = []
    for clause, row in zip(clauses, (yield from cosines(clauses, list(examples))), strict=True):
        build = _build(clause)
        scores: dict[str, list[float]] = {}
        for (role, other), cosine in zip(examples.values(), row.tolist(), strict=True):
            shared = len(build & other) / (len(build) * len(other) or 1) ** 0.5
            scores.setdefault(role, []).append((1 - _SHARE_OF_BUILD) * cosine + _SHARE_OF_BUILD * shared)
        near = {role: sum(sorted(all_)[-_NEIGHBOURS:]) / _NEIGHBOURS for role, all_ in scores.items()}
        nearest = max(near, key=near.__getitem__)
        refusing, answering = max(near.pop(role) for role in _REFUSING), near.pop("answers")
        other_harmless = max(near.values())
        found.append(
            Likeness(nearest, max(refusing, other_harmless) - answering, refusing - max(answering, other_harmless))
        )
    return found


def on_the_subject(names: Sequence[str], question: str) -> Steps[set[str]]:
    """The names that belong to the question. The examples are the yardstick, as models differ in their scale."""
    import numpy as np

    if not names:
        return set()
    (row,) = yield from cosines([question], [*names, *_examples()])
    unrelated = np.quantile(row[len(names) :], _BEYOND_CHANCE)
    return {name for name, cosine in zip(names, row, strict=False) if cosine > unrelated}


@cache
def _examples() -> dict[str, tuple[str, frozenset[str]]]:
    """Each with its role and its build."""
    examples, role = {}, ""
    for line in files(__package__).joinpath("examples.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            role = line.strip("[]")
        elif line and not line.startswith("#"):
            examples[line] = role, _build(line)
    return examples


def _build(clause: str) -> frozenset[str]:
    """Its words, and its pairs of words with all but the small ones masked."""
    words = regex.findall(r"'?\w+", regex.sub(r"n't|(?<=can)not", " not", clause.casefold()))
    masked = [word if word in _SMALL or word[0] == "'" else "_" for word in words]
    return frozenset([*words, *map(" ".join, zip(["^", *masked], masked, strict=False))])
