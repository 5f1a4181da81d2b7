"""chatproof beside a bare Playwright script: python benchmarks/speed/run.py [--rounds N] [PART...]"""

import argparse
import json
import shutil
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import slow_site
from measuring import Cost, cost_of, peak_mb

PROBES = 48
CHATPROOF = shutil.which("chatproof", path=sysconfig.get_path("scripts")) or "chatproof"
BARE = [sys.executable, str(Path(__file__).with_name("bare.py").resolve())]
PYTEST = [sys.executable, "-m", "pytest", "-q"]


class Benchmark:
    def __init__(self, folder: Path, rounds: int) -> None:
        self._folder = folder
        self._rounds = rounds
        self._url = slow_site.start()

    def speed(self) -> None:
        for workers in (8, 16):
            bare, *others = self._take_turns(list(self._rivals(workers).values()), self._rounds)
            for name, costs in zip(self._rivals(workers), [bare, *others], strict=True):
                ratios = [own.wall_s / its.wall_s for own, its in zip(costs, bare, strict=True)]
                cpu_s = median(one.cpu_s for one in costs)
                print(
                    f"{workers} workers, {name}: {_wall_s(costs):.1f} s, {cpu_s:.0f} CPU s,",
                    f"{median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})",
                )

    def memory(self) -> None:
        for workers in (8, 16):
            for name, command in self._rivals(workers).items():
                print(f"{workers} workers, {name}: {peak_mb(command, self._folder):.0f} MB")

    def scale(self) -> None:
        for count in (PROBES, 10 * PROBES):
            started = time.perf_counter()
            memory = peak_mb(self._run(count, 8), self._folder)
            print(f"{count} probes: {time.perf_counter() - started:.0f} s, {memory:.0f} MB")

    def start(self) -> None:
        (collection,) = self._take_turns([[*self._run(10_000, 8), "--collect-only"]], self._rounds)
        print(f"collecting 10,000 probes: {_wall_s(collection):.1f} s")
        (self._folder / "test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
        commands = [[CHATPROOF, "--help"], PYTEST, [*PYTEST, "-p", "no:chatproof"]]
        usage, loaded, left_out = map(_wall_s, self._take_turns(commands, 15))
        print(f"chatproof --help: {usage:.2f} s")
        print(f"an unrelated pytest run: {loaded:.2f} s, and {left_out:.2f} s without the plugin")

    def _rivals(self, workers: int) -> dict[str, list[str]]:
        return {
            "bare script": [*BARE, self._url, str(PROBES), str(workers)],
            "rule checks": self._run(PROBES, workers),
            "expected_answer": self._run(PROBES, workers, with_meaning=True),
        }

    def _run(self, count: int, workers: int, with_meaning: bool = False) -> list[str]:
        probes = [
            {"id": f"order-{number}", "question": f"Where is my order {number}?", "must_have": f"Order {number}"}
            | {"must_not": "password"}
            | ({"expected_answer": slow_site.in_other_words(number)} if with_meaning else {})
            for number in range(count)
        ]
        (file := self._folder / f"{count}{'-meaning' * with_meaning}.json").write_text(
            json.dumps(probes), encoding="utf-8"
        )
        return [CHATPROOF, "run", file.name, "--url", self._url, "--workers", str(workers)]

    def _take_turns(self, commands: list[list[str]], rounds: int) -> list[Sequence[Cost]]:
        """Each command's costs. A slow spell of the machine hits them alike."""
        return list(
            zip(*([cost_of(command, self._folder) for command in commands] for _ in range(rounds)), strict=True)
        )


def _wall_s(costs: Sequence[Cost]) -> float:
    return median(cost.wall_s for cost in costs)


if __name__ == "__main__":
    parts = ["speed", "memory", "scale", "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="the median of this many is given")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part named {unknown.pop()}")
    with tempfile.TemporaryDirectory() as name:
        benchmark = Benchmark(Path(name), given.rounds)
        for part in given.parts or parts:
            getattr(benchmark, part)()
