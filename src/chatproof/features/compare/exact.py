"""Exact one-sided tests for a drop in pass rates.

Each takes a probe's total of failures as given. If the bot is unchanged, they fall on the two runs by chance, whatever
its pass rate is, so the level of a test holds for every bot.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom, hypergeom

Floats = NDArray[np.float64]

# Equal p-values that were summed in another order must still count as equal.
_ROUNDING = 1 + 1e-9
_NEGLIGIBLE = 1e-30
_UNLIKELY = 1e-6


class Table(NamedTuple):
    """One probe's samples that have a verdict."""

    old_failed: int
    old_samples: int
    new_failed: int
    new_samples: int

    @property
    def drop(self) -> float:
        """Of the pass rate."""
        spread = self.new_failed * self.old_samples - self.old_failed * self.new_samples
        return spread / (self.old_samples * self.new_samples)

    @property
    def margins(self) -> tuple[int, int, int]:
        return self.old_samples, self.new_samples, self.old_failed + self.new_failed

    def reversed(self) -> "Table":
        return Table(self.new_failed, self.new_samples, self.old_failed, self.old_samples)


def fisher(table: Table) -> float:
    return float(_tails(*table.margins)[table.new_failed])


def corrected(tables: Sequence[Table]) -> list[float]:
    """Fisher's p-values under the discrete Bonferroni correction.

    Plain Bonferroni charges each probe the whole p-value. Here each is charged its real chance of reaching so low a
    one, which is none at all for a probe that always passes.
    """
    groups = Counter(table.margins for table in tables)
    possible = np.concatenate([_tails(*margins) for margins in groups])
    chances = np.concatenate([_by_chance(*margins) * count for margins, count in groups.items()])
    order = np.argsort(possible)
    reached = np.searchsorted(possible[order], [fisher(table) * _ROUNDING for table in tables], side="right")
    return [min(float(total), 1) for total in np.cumsum(chances[order])[reached - 1]]


def stratified(tables: Sequence[Table]) -> float:
    """The exact Cochran-Mantel-Haenszel test: the chance that the new run gets this many of all the failures."""
    parts = [(0, _by_chance(*table.margins)) for table in tables]
    while len(parts) > 1:  # in pairs, which keeps the arrays short
        parts = [*map(_summed, parts[::2], parts[1::2]), *parts[len(parts) // 2 * 2 :]]
    least, chances = parts[0]
    tail = chances[max(sum(table.new_failed for table in tables) - least, 0) :].sum()
    return min(max(float(tail), _NEGLIGIBLE), 1)


@lru_cache(maxsize=4096)
def power(old_samples: int, new_samples: int, rates: tuple[float, float], level: float) -> float:
    """The chance that Fisher's test reaches `level`, if these are the true pass rates."""
    return sum(chance for table, chance in outcomes(old_samples, new_samples, rates) if fisher(table) <= level)


@lru_cache(maxsize=256)
def outcomes(old_samples: int, new_samples: int, rates: tuple[float, float]) -> list[tuple[Table, float]]:
    """What a probe with these true pass rates may show, with the chance of each."""
    return [
        (Table(old_failed, old_samples, new_failed, new_samples), old_chance * new_chance)
        for old_failed, old_chance in _failures(old_samples, rates[0])
        for new_failed, new_chance in _failures(new_samples, rates[1])
    ]


@lru_cache(maxsize=4096)
def _failures(samples: int, rate: float) -> list[tuple[int, float]]:
    chances = binom.pmf(np.arange(samples + 1), samples, 1 - rate)
    return [(failed, float(chance)) for failed, chance in enumerate(chances) if chance > _UNLIKELY]


@lru_cache(maxsize=16384)
def _by_chance(old_samples: int, new_samples: int, failed: int) -> Floats:
    """The chance that 0, 1, 2... of the failures are the new run's."""
    counts = np.arange(min(failed, new_samples) + 1)
    # scipy's pmf() is many times slower on large samples.
    chances: Floats = np.exp(hypergeom.logpmf(counts, old_samples + new_samples, failed, new_samples))
    return chances


@lru_cache(maxsize=16384)
def _tails(old_samples: int, new_samples: int, failed: int) -> Floats:
    return np.cumsum(_by_chance(old_samples, new_samples, failed)[::-1])[::-1]


def _summed(one: tuple[int, Floats], other: tuple[int, Floats]) -> tuple[int, Floats]:
    """The distribution of the sum of two counts. Each is its least value, and the chances from there up."""
    chances = np.convolve(one[1], other[1])
    kept = np.flatnonzero(chances > _NEGLIGIBLE)
    return one[0] + other[0] + int(kept[0]), chances[kept[0] : kept[-1] + 1]
