"""False alarms and power, on simulated bots with fixed seeds. The benchmark has the same with more trials."""

import random
import time

import pytest

from benchmarks.compare_power import BOTS, MIXED, of_pass_rates, of_whole_runs, simulated_run
from chatproof.features.compare.comparing import compare


@pytest.mark.parametrize("repeats", [1, 5, 20])
@pytest.mark.parametrize("bot", BOTS)
def test_an_unchanged_bot_raises_few_alarms(bot, repeats):
    share = of_pass_rates(BOTS[bot], BOTS[bot], repeats, trials=200)

    assert share("regressed") <= 0.05
    assert repeats < 20 or share("undecided") <= 0.1


@pytest.mark.parametrize("others", ["95%", "30% to 100%", "50%"])
def test_one_probe_of_fifty_that_falls_from_95_to_30_percent_is_caught(others):
    share = of_pass_rates([0.95, *BOTS[others][1:]], [0.3, *BOTS[others][1:]], repeats=20, trials=200)

    assert share("first regressed") >= 0.8


@pytest.mark.parametrize("repeats", [1, 3, 8, 12])
def test_with_fewer_repeats_that_fall_is_hardly_ever_called_noise(repeats):
    share = of_pass_rates([0.95, *MIXED[1:]], [0.3, *MIXED[1:]], repeats, trials=100)

    assert share("first within_noise") <= 0.03


def test_a_small_drop_of_every_probe_is_caught():
    assert of_pass_rates([0.95] * 50, [0.9] * 50, repeats=20, trials=100)("suite regressed") >= 0.9


def test_the_same_holds_of_whole_runs_with_noisy_reply_times():
    unchanged = of_whole_runs(MIXED, MIXED, repeats=20, trials=100)
    fallen = of_whole_runs([0.95, *MIXED[1:]], [0.3, *MIXED[1:]], repeats=20, trials=40)

    assert max(unchanged("regressed"), unchanged("slower")) <= 0.05
    assert unchanged("no_regression") >= 0.85
    assert fallen("first regressed") >= 0.8


def test_ten_thousand_probes_take_seconds():
    old, new = (simulated_run([rate] * 10_000, 1, random.Random(rate)) for rate in (0.9, 0.88))
    started = time.process_time()

    assert compare(old, new).suite.status == "regressed"
    assert time.process_time() - started < 10
