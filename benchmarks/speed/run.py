"""chatproof beside a bare Playwright script: python benchmarks/speed/run.py [--rounds N] [PART...]"""

import argparse
import json
import shutil
import statistics
import sys
import sysconfig
import tempfile
from dataclasses import astuple
from pathlib import Path

import slow_site
from measuring import Cost, measure

PROBES = 48
CHATPROOF = shutil.which("chatproof", path=sysconfig.get_path("scripts")) or "chatproof"
BARE = [sys.executable, str(Path(__file__).with_name("bare.py").resolve())]
PYTEST = [sys.executable, "-m", "pytest", "-q"]


class Benchmark:
    def __init__(self, folder: Path, rounds: int) -> None:
        self._folder = folder
        self._rounds = rounds
        self._url = slow_site.start()

    def rules(self) -> None:
        self._beside_bare("rule checks", with_meaning=False)

    def meaning(self) -> None:
        self._beside_bare("expected_answer", with_meaning=True)

    def scale(self) -> None:
        few, many = self._medians([self._run(PROBES, 8), self._run(10 * PROBES, 8)], rounds=1)
        print(f"{PROBES} probes: {few}; {10 * PROBES} probes: {many}; {many.wall_s / few.wall_s:.1f} times")

    def start(self) -> None:
        (collection,) = self._medians([[*self._run(10_000, 8), "--collect-only"]], self._rounds)
        print(f"collecting 10,000 probes: {collection.wall_s:.1f} s")
        (self._folder / "test_unrelated.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n", encoding="utf-8")
        usage, loaded, left_out = self._medians([[CHATPROOF, "--help"], PYTEST, [*PYTEST, "-p", "no:chatproof"]], 15)
        print(f"chatproof --help: {usage.wall_s:.2f} s")
        print(f"an unrelated pytest run: {loaded.wall_s:.2f} s, and {left_out.wall_s:.2f} s without the plugin")

    def _beside_bare(self, name: str, *, with_meaning: bool) -> None:
        for workers in (8, 16):
            commands = [[*BARE, self._url, str(PROBES), str(workers)], self._run(PROBES, workers, with_meaning)]
            bare, own = self._medians(commands, self._rounds)
            print(f"{name}, {workers} workers: bare {bare}; chatproof {own}; {own.wall_s / bare.wall_s:.2f} times")

    def _run(self, count: int, workers: int, with_meaning: bool = False) -> list[str]:
        probes = [
            {"id": f"order-{number}", "question": f"Where is my order {number}?", "must_have": f"Order {number}"}
            | {"must_not": "password"}
            | ({"expected_answer": slow_site.in_other_words(number)} if with_meaning else {})
            for number in range(count)
        ]
        (file := self._folder / f"{count}.json").write_text(json.dumps(probes), encoding="utf-8")
        return [CHATPROOF, "run", file.name, "--url", self._url, "--workers", str(workers)]

    def _medians(self, commands: list[list[str]], rounds: int) -> list[Cost]:
        """The commands take turns, so that a slow spell of the machine hits them alike."""
        costs = [[astuple(measure(command, self._folder)) for command in commands] for _ in range(rounds)]
        return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]


if __name__ == "__main__":
    parts = ["rules", "meaning", "scale", "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="the median of this many is given")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part named {unknown.pop()}")
    with tempfile.TemporaryDirectory() as name:
        benchmark = Benchmark(Path(name), given.rounds)
        for part in given.parts or parts:
            getattr(benchmark, part)()
