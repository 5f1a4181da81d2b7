"""What a change in pass rates amounts to, for each probe and for all together."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from statistics import NormalDist

from chatproof.features.compare.data import Evidence
from chatproof.features.compare.exact import Table, corrected, fisher, outcomes, power, stratified

# The probes between them may raise a false alarm this often, and so may the suite: 3% in all.
ALARM = 0.015
# A drop that is too likely for an alarm, and yet no likelier than this, is not called noise.
# So with enough repeats, an unchanged bot turns a gate red, by either exit status, at most twice this often.
_DOUBT = 0.025
# "Within noise" is said only of samples that would have shown this fall in a probe's pass rate.
REAL_DROP = (0.95, 0.30)
_POWER = 0.8
_RULED_OUT = 0.01
# In each run, to show a fall of every probe from 95% to 75% with that power. benchmarks/compare_power.py measures it.
SUITE_SAMPLES = 75
# So many show REAL_DROP among any number of probes, and are slow to enumerate.
_PLENTY = 100


def judge_probes(tables: Sequence[Table]) -> list[Evidence]:
    drops, rises = corrected(tables), corrected([table.reversed() for table in tables])
    return [
        _judge_probe(table, rise if table.drop < 0 else drop, len(tables))
        for table, drop, rise in zip(tables, drops, rises, strict=True)
    ]


def judge_suite(tables: Sequence[Table], probes: Sequence[Evidence]) -> Evidence:
    # Weighted as the test weighs them, so that a probe with more repeats in one run does not pass for a change.
    weights = [2 / (1 / table.old_samples + 1 / table.new_samples) for table in tables]
    drop = round(sum(table.drop * weight for table, weight in zip(tables, weights, strict=True)), 9)
    worse, samples = drop > 0, sum(weights)
    p_value = stratified([table.reversed() for table in tables] if drop < 0 else tables)
    if p_value <= ALARM:
        return Evidence(status="regressed" if worse else "improved", worse=worse, p_value=p_value)
    if worse and p_value <= _DOUBT:
        needed = _repeats_to_confirm(samples / len(tables), p_value, ALARM)
    elif round(samples) < SUITE_SAMPLES and any(probe.status == "too_few_samples" for probe in probes):
        needed = min(math.ceil(SUITE_SAMPLES / len(tables)), repeats_to_see_a_drop(len(tables)))
    else:
        return Evidence(status="within_noise", worse=worse, p_value=p_value)
    return Evidence(status="too_few_samples", worse=worse, p_value=p_value, repeats_needed=needed)


def is_in_doubt(evidence: Evidence) -> bool:
    return evidence.worse and ALARM < evidence.p_value <= _DOUBT


@lru_cache(maxsize=64)
def repeats_to_see_a_drop(probes: int) -> int:
    """In each run. Power rises in a sawtooth, so the next few counts must do as well."""
    return next(
        repeats
        for repeats in count(2)
        if all(power(more, more, REAL_DROP, ALARM / probes) >= _POWER for more in range(repeats, repeats + 3))
    )


def _judge_probe(table: Table, p_value: float, probes: int) -> Evidence:
    worse = table.drop > 0
    if p_value <= ALARM:
        return Evidence(status="regressed" if worse else "improved", worse=worse, p_value=p_value)
    if not _could_show_a_drop(table, probes):
        needed = repeats_to_see_a_drop(probes)
    elif worse and p_value <= _DOUBT:
        repeats = min(table.old_samples, table.new_samples)
        needed = _repeats_to_confirm(repeats, fisher(table), fisher(table) * ALARM / p_value)
    else:
        return Evidence(status="within_noise", worse=worse, suspect=fisher(table) <= ALARM, p_value=p_value)
    return Evidence(status="too_few_samples", worse=worse, p_value=p_value, repeats_needed=needed)


@lru_cache(maxsize=16384)
def _could_show_a_drop(table: Table, probes: int) -> bool:
    """At plain Bonferroni's level, which holds whatever the other probes did."""
    old, new, level = table.old_samples, table.new_samples, _DOUBT / probes
    if min(old, new) >= _PLENTY or power(old, new, REAL_DROP, level) >= _POWER:
        return True
    # Fewer samples will do if a collapse would have shown, and the real drop hardly ever looks as mild as this.
    as_mild = sum(chance for other, chance in outcomes(old, new, REAL_DROP) if other.drop <= max(table.drop, 0))
    return fisher(Table(0, old, new, new)) <= level and as_mild <= _RULED_OUT


def _repeats_to_confirm(repeats: float, p_value: float, level: float) -> int:
    """Roughly, if the drop is as large as it seems: a z-score grows with the root of the samples."""
    z = NormalDist().inv_cdf
    return math.ceil(repeats * ((z(level) - z(_POWER)) / z(p_value)) ** 2)
