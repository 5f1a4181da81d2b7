"""The fitted model: it weighs the signals of a reply's points into the odds that the reply is wrong.

A small network gives each word of each point a risk, and the risks add up. benchmarks/fit_meaning.py fits it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, quote
from chatproof.text.statements import Statement

WEIGHTS = files(__package__) / "weights.npz"
PARTS = ("names", "first", "bias", "second", "direct", "base")

PointKind = Literal["supported", "affirmed", "denied", "stated", "contradicted", "added", "claimed"]


@dataclass(frozen=True)
class RuleFinding:
    """What a rule knows for certain."""

    holds: bool
    reason: str
    statement: Statement | None = None


@dataclass(frozen=True)
class RiskPoint:
    """One way in which a reply may be wrong, with a row of signals for each word, and what to say either way.

    A long reply is allowed more risk. `allowance` is how much each of these words adds to that length.
    """

    kind: PointKind
    rows: Sequence[dict[str, float]]
    statement: Statement
    if_wrong: str
    if_right: str = ""
    words: Sequence[str] = ()
    allowance: float = 1


RiskPoints = list[RiskPoint | RuleFinding]


def said(statement: Statement) -> str:
    """Quotes the statement for a reason."""
    return quote(statement.sentence.text if len(statement.sentence.text) <= 300 else statement.text, 300)


def conclude(name: str, found: RiskPoints, text: Folded) -> CheckResult:
    """Returns the verdict. A finding that does not hold decides alone; otherwise the riskiest point is the reason."""
    findings = sorted((one for one in found if isinstance(one, RuleFinding)), key=lambda one: one.holds)
    points = [one for one in found if isinstance(one, RiskPoint)]
    if findings and not (findings[0].holds and points):
        # Where the model would pass what a rule fails, either is about as often right.
        finding, close = findings[0], bool(points) and _weigh(name, points)[0] < 0
    else:
        margin, close, risks = _weigh(name, points)
        holds = margin < 0
        ranked = [point for _, point in sorted(zip(risks, points, strict=True), key=lambda pair: -pair[0])]
        point = next((one for one in ranked if one.if_right or not holds), None)
        finding = (
            RuleFinding(holds, point.if_right if holds else point.if_wrong, point.statement) if point else findings[0]
        )
        # An expected answer cannot tell a true addition from an invented one.
        close |= not holds and ranked[0].kind == "added"
    spans = [finding.statement.span] if finding.statement else []
    return CheckResult(
        name=name,
        verdict="passed" if finding.holds else "failed",
        code="holds" if finding.holds else "does_not_hold",
        reason=finding.reason,
        highlights=text.highlights(spans, "wanted" if finding.holds else "forbidden"),
        close=close,
    )


def length_of(points: Sequence[RiskPoint]) -> float:
    """Returns the reply's length as the fitted model sees it."""
    return math.log1p(sum(len(one.rows) * one.allowance for one in points))


def _weigh(check: str, points: Sequence[RiskPoint]) -> tuple[float, bool, list[float]]:
    """Returns the log-odds that the reply is wrong, whether that is a close call, and the risk of each point."""
    import numpy as np

    risks = []
    for point in points:
        names, first, bias, second, direct, base = (_weights()[f"{point.kind}.{part}"] for part in PARTS)
        signals = np.array([[row.get(name, 0) for name in names] for row in point.rows], dtype=float)
        risks.append(np.logaddexp.reduce(np.tanh(signals @ first + bias) @ second + signals @ direct + base))
    scale, for_length, base, close = _weights()[check]
    odds = scale * np.logaddexp.reduce(risks) + for_length * length_of(points) + base
    return float(odds), bool(abs(odds) < close), list(map(float, risks))


@cache
def _weights() -> dict[str, Any]:
    import numpy as np

    with WEIGHTS.open("rb") as file, np.load(file) as stored:
        return dict(stored)
