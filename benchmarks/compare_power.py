"""How often `chatproof compare` raises a false alarm, and what it catches: python benchmarks/compare_power.py [TRIALS]

The seeds are fixed. Most figures come from the comparison's tests of pass rates alone, which are twenty times as quick
as the whole. The last ones come from whole runs, with reply times.
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from chatproof.features.compare.comparing import compare
from chatproof.features.compare.significance import (
    ALARM_LEVEL,
    REAL_DROP,
    SUITE_SAMPLES,
    FailureTable,
    is_in_doubt,
    judge_probes,
    judge_suite,
    power,
    repeats_to_see_a_drop,
)
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, PassRate, Result, TurnResult, Verdict, now
from chatproof.model.run import Run

PROBES = 50
MIXED = [0.3 + 0.7 * number / (PROBES - 1) for number in range(PROBES)]
BOTS = {f"{rate:.0%}": [rate] * PROBES for rate in (0.5, 0.7, 0.9, 0.95)} | {"30% to 100%": MIXED}

# How often something happened: a conclusion, "first STATUS" of the first probe, "suite STATUS" or "slower".
Shares = Callable[[str], float]


def simulated_run(rates: Sequence[float], repeats: int, chance: random.Random) -> Run:
    """A probe for each true pass rate. Reply times are log-normal: a third of them are off by half or more."""
    results = []
    for number, rate in enumerate(rates):
        passes = [chance.random() < rate for _ in range(repeats)]
        attempts = [_attempt(passed, round(chance.lognormvariate(0.7, 0.4), 2)) for passed in passes]
        pass_rate = PassRate(passed=sum(passes), failed=repeats - sum(passes)) if repeats > 1 else None
        verdict: Verdict = "passed" if all(passes) else "failed"
        name = f"probe-{number}"
        results.append(
            Result(
                id=name,
                test=name,
                verdict=verdict,
                started_at=now(),
                duration_s=1,
                pass_rate=pass_rate,
                attempts=attempts,
            )
        )
    return Run(probes=results)


@cache
def _attempt(passed: bool, seconds: float) -> Attempt:
    check = CheckResult(name="must_have", verdict="passed" if passed else "failed")
    return Attempt(turns=[TurnResult(reply=Reply(question="Why?", text="Because.", total_s=seconds), checks=[check])])


def of_whole_runs(old: Sequence[float], new: Sequence[float], repeats: int, trials: int) -> Shares:
    def trial(chance: random.Random) -> Iterator[str]:
        comparison = compare(simulated_run(old, repeats, chance), simulated_run(new, repeats, chance))
        yield from (comparison.conclusion, f"first {comparison.probes[0].status}")
        if any(one and one.slower for one in (comparison.suite, *comparison.probes)):
            yield "slower"

    return _shares(trial, f"{old} {new} {repeats}", trials)


def of_pass_rates(old: Sequence[float], new: Sequence[float], repeats: int, trials: int) -> Shares:
    def trial(chance: random.Random) -> Iterator[str]:
        failures = np.random.default_rng(chance.getrandbits(64)).binomial(repeats, 1 - np.array([old, new]))
        tables = [FailureTable(before, repeats, after, repeats) for before, after in failures.T.tolist()]
        probes = judge_probes(tables)
        suite = judge_suite(tables, probes)
        yield from (f"first {probes[0].status}", f"suite {suite.status}")
        if any(one.status == "regressed" for one in (suite, *probes)):
            yield "regressed"
        elif is_in_doubt(suite) or any(one.worse and one.status == "too_few_samples" for one in probes):
            yield "undecided"

    return _shares(trial, f"{old} {new} {repeats}", trials)


def _shares(trial: Callable[[random.Random], Iterator[str]], seed: str, trials: int) -> Shares:
    chance = random.Random(seed)
    seen = Counter(event for _ in range(trials) for event in trial(chance))
    return lambda event: seen[event] / trials


def main(trials: int) -> None:
    print(f"An unchanged bot, {PROBES} probes, {trials} comparisons each: exit 1 / exit 3")
    for name, rates in BOTS.items():
        cells = {repeats: of_pass_rates(rates, rates, repeats, trials) for repeats in (1, 5, 10, 20)}
        row = (f"x{repeats}: {of('regressed'):.1%} / {of('undecided'):.1%}" for repeats, of in cells.items())
        print(f"  {name:12}", " | ".join(row), flush=True)

    print("One probe falls from 95% to 30%: it is called regressed / within noise")
    for name in ("95%", "30% to 100%", "50%"):
        old, new = ([rate, *BOTS[name][1:]] for rate in REAL_DROP)
        cells = {repeats: of_pass_rates(old, new, repeats, trials) for repeats in (10, 20)}
        row = (f"x{n}: {of('first regressed'):.1%} / {of('first within_noise'):.1%}" for n, of in cells.items())
        print(f"  others at {name:12}", " | ".join(row), flush=True)
    print(f"  exact floor at 20 repeats, whatever the others do: {power(20, 20, REAL_DROP, ALARM_LEVEL / PROBES):.1%}")

    print("Every probe falls: the suite is called regressed")
    for probes, repeats, rate in [(PROBES, 20, 0.9), (PROBES, 5, 0.85), (SUITE_SAMPLES, 1, 0.75)]:
        of = of_pass_rates([0.95] * probes, [rate] * probes, repeats, trials)
        print(f"  {probes} probes x{repeats}, 95% to {rate:.0%}: {of('suite regressed'):.1%}", flush=True)
    print("Repeats needed:", {probes: repeats_to_see_a_drop(probes) for probes in (1, 5, 20, 50, 200, 1000)})

    print(f"Whole runs of an unchanged bot at 30% to 100%, {trials // 4} comparisons: exit 1 / exit 3 / slower")
    for repeats in (1, 20):
        of = of_whole_runs(MIXED, MIXED, repeats, trials // 4)
        print(f"  x{repeats}: {of('regressed'):.1%} / {of('undecided'):.1%} / {of('slower'):.1%}", flush=True)
    old_run, new_run = (simulated_run([0.9] * 10_000, 20, random.Random(seed)) for seed in (1, 2))
    started = time.process_time()
    compare(old_run, new_run)
    print(f"10,000 probes x20: {time.process_time() - started:.1f} CPU s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
