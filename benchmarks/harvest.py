"""The time and memory of a large harvest: python benchmarks/harvest.py [--conversations N] [KIND...]"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

_DOCS = Path(__file__).parents[1] / "docs"
_OPENINGS = ("How do I", "How can I", "Hi, how do I", "Can I", "I want to", "Is it possible to", "Please help me to")
_VERBS = ("change", "update", "cancel", "delete", "remove", "renew", "export", "share", "print", "return")
_USUAL_TOPICS = 5000

Asker = Callable[[int], str]


class Visitors:
    """Makes up questions and replies from the words of the manual."""

    def __init__(self) -> None:
        text = " ".join(path.read_text(encoding="utf-8") for path in sorted(_DOCS.rglob("*.md")))
        self._words = sorted(set(re.findall(r"\b[a-z]{4,}\b", text)))
        self._random = random.Random(1)
        self._topics = [self._topic() for _ in range(_USUAL_TOPICS)]
        self._popularity = list(accumulate(1 / rank for rank in range(1, _USUAL_TOPICS + 1)))
        self._last = ""

    def usual(self, number: int) -> str:
        """Seven in ten ask one of 5,000 questions, by Zipf's law and in several wordings."""
        if self._random.random() < 0.3:
            return self.distinct(number)
        return self._worded(self._random.choices(self._topics, cum_weights=self._popularity)[0])

    def distinct(self, number: int) -> str:
        return self._worded(self._topic())

    def paired(self, number: int) -> str:
        """Ask each question in two wordings. That is the worst case, as all must be embedded."""
        self._last = self._last if number % 2 else self._topic()
        return f"{_OPENINGS[number % 2]} {self._last}?"

    def lines(self, ask: Asker, count: int) -> Iterator[str]:
        """A third go on to a follow-up. No two replies are the same, and half are rated."""
        for number in range(count):
            messages: list[dict[str, str]] = []
            for question in [ask(number), *["And how much is that?"] * (number % 3 == 0)]:
                reply = f"{self._some(40).capitalize()}. {self._some(30).capitalize()}. Write to help@example.org."
                rating = self._random.choice([{"feedback": "up"}, {"feedback": "down"}, {}, {}])
                messages += [{"role": "user", "content": question}, {"role": "assistant", "content": reply, **rating}]
                yield json.dumps({"conversation_id": f"visit-{number}", "messages": messages}) + "\n"

    def _topic(self) -> str:
        return f"{self._random.choice(_VERBS)} my {self._some(2)} for the {self._some(self._random.randint(1, 3))}"

    def _worded(self, topic: str) -> str:
        return f"{self._random.choice(_OPENINGS)} {topic}?"

    def _some(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, k=count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=100_000)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="usual, distinct or paired")
    options = parser.parse_args()
    for kind in options.kinds or ("usual", "distinct", "paired"):
        with tempfile.TemporaryDirectory() as folder, Path(folder, "log.jsonl").open("w", encoding="utf-8") as log:
            visitors = Visitors()
            log.writelines(visitors.lines(getattr(visitors, kind), options.conversations))
            log.flush()
            print(f"{kind}: {log.tell() / 1e6:.0f} MB, {measure(folder)}", flush=True)


def measure(folder: str) -> str:
    """Harvest the log in the folder. The peak is read in kilobytes, as Linux gives it."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "chatproof", "harvest", "log.jsonl", "--json"]
    with Path(folder, "summary.json").open("w+", encoding="utf-8") as summary:
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, stdout=summary).pid, 0)
        if status:
            sys.exit("the harvest failed")
        summary.seek(0)
        found = json.load(summary)
    return (
        f"{found['questions']:,} questions, {found['distinct']:,} distinct: {time.perf_counter() - started:.0f} s, "
        f"{usage.ru_utime + usage.ru_stime:.0f} CPU s, peak {usage.ru_maxrss * 1024 / 1e9:.2f} GB"
    )


if __name__ == "__main__":
    main()
