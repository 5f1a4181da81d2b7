"""What a check found about one sentence, and the verdict that its findings add up to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from chatproof.model.result import CheckResult
from chatproof.text.folding import Folded, quote
from chatproof.text.statements import Statement

# Log-odds. A verdict within this much of even is a close call.
CLOSE = 0.5
CERTAINLY_RIGHT, CERTAINLY_WRONG = 100.0, -100.0
PROBABLY_RIGHT, PROBABLY_WRONG = CLOSE / 2, -CLOSE / 2
_DOUBTED = 0.05
_SUREST = 1e-4


@dataclass(frozen=True)
class Finding:
    """`odds` is the log-odds that the reply is right on this point. `signals` are what they were weighed from."""

    odds: float
    reason: str
    statement: Statement | None = None
    signals: Mapping[str, float] = field(default_factory=dict)


def said(statement: Statement) -> str:
    return quote(statement.sentence.text if len(statement.sentence.text) <= 300 else statement.text, 300)


def log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))


def weigh(signals: Mapping[str, float], weights: Mapping[str, float], entailment: float) -> float:
    """What passes on its wording alone, against the model, is never better than a close call."""
    odds = weights["base"] + sum(weight * signals[name] for name, weight in weights.items() if name != "base")
    return odds if entailment >= _DOUBTED else min(odds, PROBABLY_RIGHT)


def conclude(name: str, findings: Sequence[Finding], text: Folded) -> CheckResult:
    """The worst finding decides."""
    worst = min(findings, key=lambda finding: finding.odds)
    passed = worst.odds > 0
    spans = [worst.statement.span] if worst.statement else []
    return CheckResult(
        name=name,
        verdict="passed" if passed else "failed",
        code="holds" if passed else "does_not_hold",
        reason=worst.reason,
        highlights=text.highlights(spans, "wanted" if passed else "forbidden"),
        close=abs(worst.odds) < CLOSE,
    )
