"""Replies that got slower: by more than chance, and by enough to notice."""

import math
from collections.abc import Sequence
from statistics import fmean, median

from scipy.stats import mannwhitneyu, wilcoxon

from chatproof.features.compare.data import Slowdown
from chatproof.features.compare.rates import ALARM
from chatproof.features.compare.samples import Samples

_LEAST_RATIO = 1.25
_LEAST_S = 0.25
_TICK_S = 0.001

# One probe's reply times in the old run and in the new.
Times = tuple[list[float], list[float]]


def reply_times(samples: Samples) -> list[float]:
    """One for each sample, as the turns of a conversation are not independent. Only finished replies count."""
    times = (
        [
            max(turn.reply.total_s, _TICK_S)
            for turn in attempt.turns
            if turn.reply.outcome == "answered" and turn.reply.total_s is not None
        ]
        for attempt in samples.attempts
    )
    return [fmean(of_turns) for of_turns in times if of_turns]


def slower_probes(times: Sequence[Times]) -> list[Slowdown | None]:
    tested = sum(bool(old and new) for old, new in times)
    return [_slower_probe(old, new, tested) if old and new else None for old, new in times]


def slower_suite(times: Sequence[Times]) -> Slowdown | None:
    """Each probe is paired with itself, so that one sample of each is enough."""
    medians = [(median(old), median(new)) for old, new in times if old and new]
    if not medians:
        return None
    log_ratios = [math.log(new / old) for old, new in medians]
    if median(log_ratios) < math.log(_LEAST_RATIO) or median(new - old for old, new in medians) < _LEAST_S:
        return None
    old_s, new_s = map(median, zip(*medians, strict=True))
    return _if_significant(old_s, new_s, wilcoxon(log_ratios, alternative="greater").pvalue)


def _slower_probe(old: list[float], new: list[float], tested: int) -> Slowdown | None:
    old_s, new_s = median(old), median(new)
    can_reach_the_level = math.comb(len(old) + len(new), len(new)) >= tested / ALARM
    if not can_reach_the_level or new_s < max(old_s * _LEAST_RATIO, old_s + _LEAST_S):
        return None
    return _if_significant(old_s, new_s, mannwhitneyu(new, old, alternative="greater").pvalue * tested)


def _if_significant(old_s: float, new_s: float, p_value: float) -> Slowdown | None:
    return Slowdown(old_s=round(old_s, 3), new_s=round(new_s, 3), p_value=p_value) if p_value <= ALARM else None
