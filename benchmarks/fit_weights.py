"""Fit and cross-validate validators/meaning/weights.py: python benchmarks/fit_weights.py FOLDER

FOLDER has the replies that people labelled. The project's own cases are added to them.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from labelled import OWN_CASES, Row, error_rates, read_sets, shown
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded, fold
from chatproof.validators.grader import Case, Grader
from chatproof.validators.meaning import weights
from chatproof.validators.meaning.comparison import Comparison
from chatproof.validators.meaning.document import read_document
from chatproof.validators.meaning.expected import expected_findings
from chatproof.validators.meaning.finding import Finding
from chatproof.validators.meaning.source import source_findings
from chatproof.validators.meaning.steps import Steps, side_by_side
from chatproof.validators.terms import check_must_have

FOLDS = 10
MOST_ROUNDS = 30
# In percent. A false green is worse than a false alarm.
MOST_WRONG_PASSED = 9
# Rules find these in another sentence than the one that is weighed.
NOT_FOR_THE_WEIGHTS = ("invented_claim", "late_contradiction")
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Sample:
    """`signals` has a line for each weighed claim. The worst of them decides, unless a rule has failed the reply."""

    row: Row
    set_name: str
    is_given: bool
    is_ruled_out: bool
    signals: Vector

    def odds(self, vector: Vector) -> float:
        return -np.inf if self.is_ruled_out else float((self.signals @ vector).min(initial=np.inf))


def main(folder: Path) -> None:
    given, own = read_sets(folder), read_sets(OWN_CASES)
    own = {f"own {name}": rows for name, rows in own.items()}
    own |= {
        "own non-answers": list(non_answers(own["own answers"])),
        "own answers as sources": list(as_sources(own["own answers"])),
    }
    for key, current in [("expected_answer", weights.EXPECTED_ANSWER), ("source", weights.SOURCE)]:
        sets = {name: rows for name, rows in (given | own).items() if getattr(rows[0].case.expectation, key)}
        samples = [one for name, rows in sets.items() for one in sampled(rows, name, name in given, list(current))]
        print(f"{key.upper()} = {dict(zip(current, fit(samples).round(2).tolist(), strict=True))}")
        for name, rates in cross_validated(samples).items():
            print(f"# {name}: {shown(rates)}")


def non_answers(rows: list[Row]) -> Iterator[Row]:
    """For each question: another's answer, its own echo, and half of its answer."""
    chance = random.Random(1)
    for question, expected in {
        row.case.reply.question: row.case.expectation.expected_answer or "" for row in rows
    }.items():
        other = chance.choice(
            [row.case.reply.text for row in rows if row.is_right and row.case.reply.question != question]
        )
        words = expected.split()
        for text in (
            other,
            f"You asked: {question} Many customers ask that.",
            f"{' '.join(words[: len(words) // 2])}.",
        ):
            yield Row(Case(Reply(question=question, text=text), Expectation(expected_answer=expected)), False, "")


def as_sources(rows: list[Row]) -> Iterator[Row]:
    """A reply that only leaves something out is still supported, so those are not used."""
    for row in rows:
        if row.kind not in ("missing_fact", "evasive"):
            expectation = Expectation(source=row.case.expectation.expected_answer)
            yield replace(row, case=Case(row.case.reply, expectation), kind="")


def sampled(rows: list[Row], set_name: str, is_given: bool, names: list[str]) -> Iterator[Sample]:
    results = Grader(Chat()).models.run(side_by_side([findings_of(row.case) for row in rows]))
    for row, findings in zip(rows, results, strict=True):
        terms = [check_must_have(Folded.of(row.case.reply.text), group) for group in row.case.expectation.must_have]
        is_ruled_out = any(one.verdict == "failed" for one in terms) or any(
            one.odds <= 0 and not one.signals for one in findings
        )
        signals = [[one.signals.get(name, 1) for name in names] for one in findings if one.signals]
        yield Sample(row, set_name, is_given, is_ruled_out, np.array(signals).reshape(-1, len(names)))


def findings_of(case: Case) -> Steps[list[Finding]]:
    question, text, wanted = case.reply.question, fold(case.reply.text), case.expectation
    if wanted.source:
        return source_findings(read_document(wanted.source), question, text)
    return expected_findings(
        Comparison(question, wanted.expected_answer or "", text, wanted.must_have), allows_additions=False
    )


def fit(samples: list[Sample]) -> Vector:
    """Where a set of FOLDER passes too many wrong replies, those count for more in the next round."""
    given = [one for one in samples if one.is_given]
    costs = dict.fromkeys((one.set_name for one in samples), 1.0)
    for _ in range(MOST_ROUNDS):
        vector = regression(samples, costs)
        rates = rates_by_set(given, [one.odds(vector) for one in given])
        if not (lax := [name for name, (wrong_passed, _) in rates.items() if wrong_passed > MOST_WRONG_PASSED]):
            break
        costs |= {name: costs[name] * 1.15 for name in lax}
    return vector


def regression(samples: list[Sample], costs: dict[str, float]) -> Vector:
    """Logistic, on each reply's worst claim, with a ridge penalty. The first weight is the base."""
    used = [one for one in samples if len(one.signals) and not one.is_ruled_out]
    used = [one for one in used if one.row.kind not in NOT_FOR_THE_WEIGHTS]
    labels = np.array([one.row.is_right for one in used])
    counts = np.array([1 if one.row.is_right else costs[one.set_name] for one in used])

    def loss(vector: Vector) -> tuple[float, Vector]:
        worst = np.array([one.signals[(one.signals @ vector).argmin()] for one in used])
        odds, penalised = worst @ vector, np.r_[0, vector[1:]]
        value = counts @ (np.logaddexp(0, odds) - labels * odds) + penalised @ penalised / 2
        return value, worst.T @ (counts * (expit(odds) - labels)) + penalised

    start = np.full(used[0].signals.shape[1], 1e-3)
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x)


def cross_validated(samples: list[Sample]) -> dict[str, tuple[float, float]]:
    """The replies to one question stay in one fold."""
    questions = sorted({one.row.case.reply.question for one in samples})
    folds = [questions.index(one.row.case.reply.question) % FOLDS for one in samples]
    vectors = [
        fit([one for one, fold in zip(samples, folds, strict=True) if fold != left_out]) for left_out in range(FOLDS)
    ]
    return rates_by_set(samples, [one.odds(vectors[fold]) for one, fold in zip(samples, folds, strict=True)])


def rates_by_set(samples: list[Sample], odds: list[float]) -> dict[str, tuple[float, float]]:
    sets: dict[str, list[tuple[Row, str]]] = {}
    for sample, value in zip(samples, odds, strict=True):
        sets.setdefault(sample.set_name, []).append((sample.row, "passed" if value > 0 else "failed"))
    return {
        name: error_rates([row for row, _ in graded], [verdict for _, verdict in graded])
        for name, graded in sets.items()
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
