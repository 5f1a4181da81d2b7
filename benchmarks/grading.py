"""The grader's error rates, speed and memory, beside a plain cosine: python benchmarks/grading.py [FOLDER...]"""

import resource
import sys
import time
from pathlib import Path

from labelled import OWN_CASES, Row, error_rates, read_sets, shown

from chatproof.model.result import worst
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader
from chatproof.validators.models.steps import cosines, side_by_side

USUAL_COSINE = 0.70


def main(folders: list[Path]) -> None:
    started = time.perf_counter()
    Grader(Chat()).models.load()
    print(f"The models load in {time.perf_counter() - started:.1f} s.")
    print("Balanced accuracy (% of wrong replies passed / % of right ones failed):\n")
    print("| set | rows | chatproof | cosine of 0.70 | close calls | errors that are close | replies a second |")
    for folder in folders:
        for name, rows in read_sets(folder).items():
            print(f"| {folder.name}/{name} | {len(rows)} | {' | '.join(measure(rows))} |", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\nPeak memory: {peak / 1e9:.2f} GB")


def measure(rows: list[Row]) -> list[str]:
    grader, started = Grader(Chat()), time.perf_counter()
    results = list(grader.grade_all(row.case for row in rows))
    speed = len(rows) / (time.perf_counter() - started)
    verdicts: list[str] = [worst(check.verdict for check in checks) for checks in results]
    is_close = [
        all(check.close or check.verdict == "passed" for check in checks) and any(check.close for check in checks)
        for checks in results
    ]
    errors = [
        close
        for row, verdict, close in zip(rows, verdicts, is_close, strict=True)
        if verdict != ("passed" if row.is_right else "failed")
    ]
    shares = [f"{100 * sum(is_close) / len(rows):.0f}%", f"{sum(errors)} of {len(errors)}"]
    return [shown(error_rates(rows, verdicts)), by_cosine(rows, grader), *shares, f"{speed:.1f}"]


def by_cosine(rows: list[Row], grader: Grader) -> str:
    references = [row.case.expectation.expected_answer or row.case.expectation.source or "" for row in rows]
    if not all(references):
        return ""
    tasks = [cosines([row.case.reply.text], [reference]) for row, reference in zip(rows, references, strict=True)]
    tables = grader.models.run(side_by_side(tasks))
    return shown(error_rates(rows, ["passed" if table[0, 0] >= USUAL_COSINE else "failed" for table in tables]))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or [OWN_CASES, OWN_CASES / "held-out"])
