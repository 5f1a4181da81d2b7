"""Tell whether pass rates fell, or replies got slower, by more than chance. All tests are one-sided.

The tests of pass rates are exact. Each takes a probe's total of failures as given: if the bot is unchanged, they fall
on the two runs by chance, whatever its pass rate is, so the level of a test holds for every bot. scipy has neither the
discrete Bonferroni correction nor the stratified test, and the tables that the correction needs hold Fisher's p-values.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom, hypergeom, mannwhitneyu, wilcoxon

from chatproof.features.compare.data import RateChange, Slowdown

# The probes between them may raise a false alarm this often, and so may the suite: 3% in all.
ALARM_LEVEL = 0.015
# A drop that is too likely for an alarm, and yet no likelier than this, is not called noise.
# So with enough repeats, an unchanged bot turns a gate red, by either exit status, at most twice this often.
_DOUBT_LEVEL = 0.025
# "Within noise" is said only of samples that would have shown this fall in a probe's pass rate.
REAL_DROP = (0.95, 0.30)
_POWER = 0.8
# A drop that is in doubt needs about this many times the samples to be confirmed with that power.
_TO_CONFIRM = 2
_RULED_OUT = 0.01
# In each run, to show a fall of every probe from 95% to 75% with that power. benchmarks/compare_power.py measures it.
SUITE_SAMPLES = 75
# So many show REAL_DROP among any number of probes, and are slow to enumerate.
_PLENTY = 100
# Equal p-values that were summed in another order must still count as equal.
_ROUNDING = 1 + 1e-9
_NEGLIGIBLE = 1e-30
_UNLIKELY = 1e-6
# A slowdown must also be large enough to notice.
_LEAST_RATIO = 1.25
_LEAST_S = 0.25

_Floats = NDArray[np.float64]
# One probe's reply times in the old run and in the new.
_Times = tuple[list[float], list[float]]


class FailureTable(NamedTuple):
    """How many of one probe's samples failed in each run, out of those that have a verdict."""

    old_failed: int
    old_samples: int
    new_failed: int
    new_samples: int

    @property
    def drop(self) -> float:
        """Return how far the pass rate fell."""
        spread = self.new_failed * self.old_samples - self.old_failed * self.new_samples
        return spread / (self.old_samples * self.new_samples)

    @property
    def margins(self) -> tuple[int, int, int]:
        return self.old_samples, self.new_samples, self.old_failed + self.new_failed

    def reversed(self) -> "FailureTable":
        return FailureTable(self.new_failed, self.new_samples, self.old_failed, self.old_samples)


def judge_probes(tables: Sequence[FailureTable]) -> list[RateChange]:
    """Tell for each probe whether its pass rate changed, allowing for how many probes there are."""
    drops, rises = corrected(tables), corrected([table.reversed() for table in tables])
    return [
        _judge_probe(table, rise if table.drop < 0 else drop, len(tables))
        for table, drop, rise in zip(tables, drops, rises, strict=True)
    ]


def judge_suite(tables: Sequence[FailureTable], probes: Sequence[RateChange]) -> RateChange:
    """Tell whether the pass rate of all the probes together changed."""
    # Weighted as the test weighs them, so that a probe with more repeats in one run does not pass for a change.
    weights = [2 / (1 / table.old_samples + 1 / table.new_samples) for table in tables]
    drop = round(sum(table.drop * weight for table, weight in zip(tables, weights, strict=True)), 9)
    worse, samples = drop > 0, sum(weights)
    p_value = stratified([table.reversed() for table in tables] if drop < 0 else tables)
    if p_value <= ALARM_LEVEL:
        return RateChange(status="regressed" if worse else "improved", worse=worse, p_value=p_value)
    if worse and p_value <= _DOUBT_LEVEL:
        needed = math.ceil(_TO_CONFIRM * samples / len(tables))
    elif round(samples) < SUITE_SAMPLES and any(probe.status == "too_few_samples" for probe in probes):
        needed = min(math.ceil(SUITE_SAMPLES / len(tables)), repeats_to_see_a_drop(len(tables)))
    else:
        return RateChange(status="within_noise", worse=worse, p_value=p_value)
    return RateChange(status="too_few_samples", worse=worse, p_value=p_value, repeats_needed=needed)


def is_in_doubt(change: RateChange) -> bool:
    """Tell whether a drop is too likely for an alarm, and yet too unlikely to be called noise."""
    return change.worse and ALARM_LEVEL < change.p_value <= _DOUBT_LEVEL


@lru_cache(maxsize=64)
def repeats_to_see_a_drop(probes: int) -> int:
    """Return the repeats in each run that show REAL_DROP. Power rises in a sawtooth, so the next few must too."""
    return next(
        repeats
        for repeats in count(2)
        if all(power(more, more, REAL_DROP, ALARM_LEVEL / probes) >= _POWER for more in range(repeats, repeats + 3))
    )


def slower_probes(times: Sequence[_Times]) -> list[Slowdown | None]:
    """Find the probes that got slower, by the Mann-Whitney test with Bonferroni's correction."""
    tested = sum(bool(old and new) for old, new in times)
    return [_slower_probe(old, new, tested) if old and new else None for old, new in times]


def slower_suite(times: Sequence[_Times]) -> Slowdown | None:
    """Apply Wilcoxon's test to the medians. Each probe is paired with itself, so one sample of each is enough."""
    medians = [(median(old), median(new)) for old, new in times if old and new]
    if not medians:
        return None
    log_ratios = [math.log(new / old) for old, new in medians]
    if median(log_ratios) < math.log(_LEAST_RATIO) or median(new - old for old, new in medians) < _LEAST_S:
        return None
    old_s, new_s = map(median, zip(*medians, strict=True))
    return _if_significant(old_s, new_s, wilcoxon(log_ratios, alternative="greater").pvalue)


def fisher(table: FailureTable) -> float:
    """Return the p-value of Fisher's exact test for a drop."""
    return float(_tails(*table.margins)[table.new_failed])


def corrected(tables: Sequence[FailureTable]) -> list[float]:
    """Return Fisher's p-values under the discrete Bonferroni correction.

    Plain Bonferroni charges each probe the whole p-value. Here each is charged its real chance of reaching so low a
    one, which is none at all for a probe that always passes.
    """
    groups = Counter(table.margins for table in tables)
    possible = np.concatenate([_tails(*margins) for margins in groups])
    chances = np.concatenate([_failure_chances(*margins) * count for margins, count in groups.items()])
    order = np.argsort(possible)
    reached = np.searchsorted(possible[order], [fisher(table) * _ROUNDING for table in tables], side="right")
    return [min(float(total), 1) for total in np.cumsum(chances[order])[reached - 1]]


def stratified(tables: Sequence[FailureTable]) -> float:
    """Return the chance that the new run gets this many of all failures: the exact Cochran-Mantel-Haenszel test."""
    least, chances = 0, np.ones(1)  # the fewest failures that the new run may get, and the chances from there up
    for table in tables:
        chances = np.convolve(chances, _failure_chances(*table.margins))
        kept = np.flatnonzero(chances > _NEGLIGIBLE)
        least, chances = least + kept[0], chances[kept[0] : kept[-1] + 1]
    tail = chances[max(sum(table.new_failed for table in tables) - least, 0) :].sum()
    return min(max(float(tail), _NEGLIGIBLE), 1)


@lru_cache(maxsize=4096)
def power(old_samples: int, new_samples: int, rates: tuple[float, float], level: float) -> float:
    """Return the chance that Fisher's test reaches `level`, if these are the true pass rates."""
    return sum(chance for table, chance in _outcomes(old_samples, new_samples, rates) if fisher(table) <= level)


def _judge_probe(table: FailureTable, p_value: float, probes: int) -> RateChange:
    worse = table.drop > 0
    if p_value <= ALARM_LEVEL:
        return RateChange(status="regressed" if worse else "improved", worse=worse, p_value=p_value)
    if not _could_show_a_drop(table, probes):
        needed = repeats_to_see_a_drop(probes)
    elif worse and p_value <= _DOUBT_LEVEL:
        needed = _TO_CONFIRM * min(table.old_samples, table.new_samples)
    else:
        return RateChange(status="within_noise", worse=worse, suspect=fisher(table) <= ALARM_LEVEL, p_value=p_value)
    return RateChange(status="too_few_samples", worse=worse, p_value=p_value, repeats_needed=needed)


@lru_cache(maxsize=16384)
def _could_show_a_drop(table: FailureTable, probes: int) -> bool:
    """Tell whether there are enough samples, at plain Bonferroni's level, which holds whatever other probes did."""
    old, new, level = table.old_samples, table.new_samples, _DOUBT_LEVEL / probes
    if min(old, new) >= _PLENTY or power(old, new, REAL_DROP, level) >= _POWER:
        return True
    # Fewer samples will do if a collapse would have shown, and the real drop hardly ever looks as mild as this.
    as_mild = sum(chance for other, chance in _outcomes(old, new, REAL_DROP) if other.drop <= max(table.drop, 0))
    return fisher(FailureTable(0, old, new, new)) <= level and as_mild <= _RULED_OUT


def _slower_probe(old: list[float], new: list[float], tested: int) -> Slowdown | None:
    old_s, new_s = median(old), median(new)
    can_reach_the_level = math.comb(len(old) + len(new), len(new)) >= tested / ALARM_LEVEL
    if not can_reach_the_level or new_s < max(old_s * _LEAST_RATIO, old_s + _LEAST_S):
        return None
    return _if_significant(old_s, new_s, mannwhitneyu(new, old, alternative="greater").pvalue * tested)


def _if_significant(old_s: float, new_s: float, p_value: float) -> Slowdown | None:
    return Slowdown(old_s=round(old_s, 3), new_s=round(new_s, 3), p_value=p_value) if p_value <= ALARM_LEVEL else None


@lru_cache(maxsize=256)
def _outcomes(old_samples: int, new_samples: int, rates: tuple[float, float]) -> list[tuple[FailureTable, float]]:
    """Return what a probe with these true pass rates may show, with the chance of each."""
    old = binom.pmf(np.arange(old_samples + 1), old_samples, 1 - rates[0])
    new = binom.pmf(np.arange(new_samples + 1), new_samples, 1 - rates[1])
    return [
        (FailureTable(old_failed, old_samples, new_failed, new_samples), float(old[old_failed] * new[new_failed]))
        for old_failed in np.flatnonzero(old > _UNLIKELY).tolist()
        for new_failed in np.flatnonzero(new > _UNLIKELY).tolist()
    ]


@lru_cache(maxsize=16384)
def _failure_chances(old_samples: int, new_samples: int, failed: int) -> _Floats:
    """Return the chance that 0, 1, 2... of the failures are the new run's, if the bot is unchanged."""
    counts = np.arange(min(failed, new_samples) + 1)
    # scipy's pmf() is many times slower on large samples.
    chances: _Floats = np.exp(hypergeom.logpmf(counts, old_samples + new_samples, failed, new_samples))
    return chances


@lru_cache(maxsize=16384)
def _tails(old_samples: int, new_samples: int, failed: int) -> _Floats:
    return np.cumsum(_failure_chances(old_samples, new_samples, failed)[::-1])[::-1]
