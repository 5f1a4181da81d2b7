"""Weighs the signals of a reply's points into a verdict, with the models for its language.

A small network gives each word of each point a risk, and the risks add up. benchmarks/fit_meaning.py fits it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import regex

from chatproof.errors import BrokenError
from chatproof.model.result import CheckResult
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded, quote
from chatproof.text.language import is_english, is_foreign
from chatproof.text.statements import Statement
from chatproof.validators.check import CheckContext
from chatproof.validators.expectation import BaseExpectation
from chatproof.validators.models.steps import Steps, with_multilingual_models
from chatproof.validators.roles import weights

WEIGHTS = Path(__file__).with_name("weights.npz")
PARTS = ("names", "first", "bias", "second", "direct", "base")
T = TypeVar("T")
# Reading more would take minutes, and no chat reply is this long.
MOST_CHARACTERS = 50_000
_OTHER_LANGUAGE = "the question and the probe are in English, and the reply is not"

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


def length_of(points: Sequence[RiskPoint]) -> float:
    """Returns the reply's length as the fitted model sees it."""
    return math.log1p(sum(len(one.rows) * one.allowance for one in points))


def may_add(expectation: BaseExpectation, chat: Chat) -> bool:
    """Whether a reply may go beyond its expected answer. A source decides on additions in a check of its own."""
    return chat.allow_additions or expectation.allow_additions or expectation.has_source


def source_text(expectation: BaseExpectation) -> str:
    """Returns the probe's source and the texts of its source files as one text."""
    return "\n\n".join(filter(None, [expectation.source, *(file.text for file in expectation.source_file)]))


def models_for(reply: str, reference: str) -> Callable[[Steps[T]], Steps[T]]:
    """Returns what gives a task the multilingual models, if one of the texts needs them."""
    return with_multilingual_models if _has_another_language(reply, reference) else lambda task: task


def decide(
    name: str, points: Steps[RiskPoints], text: Folded, reference: str, context: CheckContext
) -> Steps[CheckResult]:
    """Weighs the points into a verdict, unless the reply is too long or in a language that cannot be read."""
    if len(text.text) > MOST_CHARACTERS:
        reason = f"the reply has {len(text.text):,} characters, and at most {MOST_CHARACTERS:,} are read"
        return CheckResult(name=name, verdict="broken", code="too_long", reason=reason)
    is_asked_in_english = is_english(context.reply.question) and not is_foreign(reference[:2000])
    needs_english = is_asked_in_english and not context.chat.models.covers_other_languages
    if needs_english and _is_foreign_beside(text.text, reference):
        # It may mean the right thing, and still be of no use to the visitor. As a close call, it goes to a judge.
        return CheckResult(name=name, verdict="broken", code="other_language", reason=_OTHER_LANGUAGE, close=True)
    try:
        return _conclude(name, (yield from models_for(text.text, reference)(points)), text)
    except BrokenError as error:
        # A judge reads any language, so a suite that has one can do without the multilingual models.
        close = _has_another_language(text.text, reference)
        return CheckResult(name=name, verdict="broken", code="no_model", reason=str(error), close=close)


def _conclude(name: str, found: RiskPoints, text: Folded) -> CheckResult:
    finding, close = weigh_all(name, found)
    spans = [finding.statement.span] if finding.statement else []
    return CheckResult(
        name=name,
        verdict="passed" if finding.holds else "failed",
        code="holds" if finding.holds else "does_not_hold",
        reason=finding.reason,
        highlights=text.highlights(spans, "wanted" if finding.holds else "forbidden"),
        close=close,
    )


def weigh_all(name: str, found: RiskPoints) -> tuple[RuleFinding, bool]:
    """Returns what decides, and whether that is a close call.

    A finding that does not hold decides alone; otherwise the riskiest point is the reason.
    """
    findings = sorted((one for one in found if isinstance(one, RuleFinding)), key=lambda one: one.holds)
    points = [one for one in found if isinstance(one, RiskPoint)]
    if findings and not (findings[0].holds and points):
        # Where the model would pass what a rule fails, either is about as often right.
        finding, close = findings[0], bool(points) and _weigh(name, points)[0] < 0
    else:
        margin, close, risks = _weigh(name, points)
        passes = margin < 0
        ranked = [point for _, point in sorted(zip(risks, points, strict=True), key=lambda pair: -pair[0])]
        point = next((one for one in ranked if one.if_right or not passes), None)
        finding = (
            RuleFinding(passes, point.if_right if passes else point.if_wrong, point.statement) if point else findings[0]
        )
        # An expected answer cannot tell a true addition from an invented one.
        close |= not passes and ranked[0].kind == "added"
    return finding, close


def _weigh(check: str, points: Sequence[RiskPoint]) -> tuple[float, bool, list[float]]:
    """Returns the log-odds that the reply is wrong, whether that is a close call, and the risk of each point."""
    import numpy as np

    risks = []
    for point in points:
        names, first, bias, second, direct, base = (weights(WEIGHTS)[f"{point.kind}.{part}"] for part in PARTS)
        signals = np.array([[row.get(name, 0) for name in names] for row in point.rows], dtype=float)
        risks.append(np.logaddexp.reduce(np.tanh(signals @ first + bias) @ second + signals @ direct + base))
    scale, for_length, base, close = weights(WEIGHTS)[check]
    odds = scale * np.logaddexp.reduce(risks) + for_length * length_of(points) + base
    return float(odds), bool(abs(odds) < close), list(map(float, risks))


def _is_foreign_beside(reply: str, reference: str) -> bool:
    """Whether the reply is not English, leaving out the words that it shares with the reference, such as a dish."""
    shared = set(regex.findall(r"\w+", reference[:2000].casefold()))
    own = regex.sub(r"\w+", lambda word: "" if word[0].casefold() in shared else word[0], reply[:2000])
    own_letters, letters = (sum(map(str.isalpha, text)) for text in (own, reply[:2000]))
    return 4 * own_letters >= letters and is_foreign(own) and is_foreign(reply)


def _has_another_language(reply: str, reference: str) -> bool:
    return is_foreign(reference[:2000]) or _is_foreign_beside(reply, reference)
