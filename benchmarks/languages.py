"""Measure the check `language` on short support replies: `python benchmarks/languages.py [fitting] [-v]`.

A model wrote the replies. The thresholds were set on the half in cases/fitting; the default is the other half.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from chatproof import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.text.reply_language import alike
from chatproof.validators.grader import Grader

RIGHT, WRONG, CLOSE, HALF = "its own language", "another language", "a close language", "half in another language"


def trials(half: str) -> Iterator[tuple[str, str, str]]:
    """Yields the kind of each trial, the language that is asked for, and the reply."""
    lines = (Path(__file__).parent / "cases" / half / "languages.txt").read_text(encoding="utf-8").splitlines()
    replies = [(code, text) for code, _, text in (line.partition(" ") for line in lines)]
    first = dict(reversed(replies))
    for code, text in replies:
        for wanted in first:
            yield RIGHT if wanted == code else CLOSE if code in alike(wanted) else WRONG, wanted, text
    for code, text in first.items():  # they say the same, so they are about as long
        for other in sorted({"en", "de", "es"} - {code} - alike(code).keys()):
            yield HALF, code, f"{text} {first[other]}"


def measure(half: str, *, is_verbose: bool = False) -> dict[str, Counter[str]]:
    grader, counts = Grader(Chat(), rules_only=True), {kind: Counter[str]() for kind in (RIGHT, WRONG, CLOSE, HALF)}
    for kind, wanted, text in trials(half):
        expected = Expectation.model_validate({"language": wanted, "expect": "any"})
        results = grader.grade(Reply(question="?", text=text), expected)
        result = next(one for one in results if one.name == "language")
        counts[kind][verdict := "passed with a warning" if result.warnings else result.verdict] += 1
        if is_verbose and verdict != ("passed" if kind == RIGHT else "failed"):
            print(f"{kind}: {wanted}: {verdict}: {text}")
    return counts


if __name__ == "__main__":
    for kind, counts in measure(
        "fitting" if "fitting" in sys.argv else "held-out", is_verbose="-v" in sys.argv
    ).items():
        print(f"{kind} ({counts.total()}): {', '.join(f'{count} {name}' for name, count in counts.most_common())}")
