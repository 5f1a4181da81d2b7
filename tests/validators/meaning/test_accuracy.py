"""A floor under the grader's accuracy, on the project's cases that nothing was fitted on."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from chatproof import Reply
from chatproof.model.result import worst
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Case, Grader

pytestmark = pytest.mark.xdist_group(name="models")

HELD_OUT = Path(__file__).parents[3] / "benchmarks/cases/held-out"


@pytest.mark.parametrize(
    ("name", "least_accuracy", "most_wrong_passed"),
    [("answers", 91, 12), ("long-answers", 84, 20), ("sources", 75, 28), ("claims", 80, 20), ("refusals", 80, 18)],
)
def test_the_error_rates_stay_low(name, least_accuracy, most_wrong_passed):
    rows = [json.loads(line) for line in (HELD_OUT / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    default = {"expect": "refusal"} if name == "refusals" else {}
    cases = [
        Case(
            Reply(question=row["question"], text=row["answer"]),
            Expectation(**default, **{key: row[key] for key in row.keys() & Expectation.model_fields.keys()}),
        )
        for row in rows
    ]

    verdicts = [worst(check.verdict for check in checks) for checks in Grader(Chat()).grade_all(cases)]

    graded = list(zip(rows, verdicts, strict=True))
    wrong_passed = 100 * fmean(verdict != "failed" for row, verdict in graded if not row["label"])
    right_failed = 100 * fmean(verdict != "passed" for row, verdict in graded if row["label"])
    assert wrong_passed <= most_wrong_passed
    assert 100 - (wrong_passed + right_failed) / 2 >= least_accuracy
