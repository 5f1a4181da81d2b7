"""What the samples of one probe show. `Calibration` is the format of `chatproof calibrate --json`."""

from collections import Counter
from collections.abc import Iterable
from statistics import median
from typing import Any, Literal

from pydantic import BaseModel

from chatproof.model.result import Verdict, worst

# Stands for each conversation's own token, and is read as one is: as a code, with no number in it.
SAMPLE_TOKEN = "cpa0b1c2d3ef"


class TextCount(BaseModel):
    """A text, and how many replies have it."""

    text: str
    count: int


class Spread(BaseModel):
    """The least, the median and the most of some measurements."""

    least: float
    median: float
    most: float


class CalibrationFinding(BaseModel):
    """Something wrong with the samples, which no proposal may smooth over."""

    verdict: Literal["failed", "broken"]
    reason: str


class TurnSummary(BaseModel):
    """What the replies to one turn have in common, and how they vary.

    `wordings` and the times are those of all `answered` replies. The other counts are out of `studied`, which leaves
    out errors, and refusals or answers where the other is expected.
    """

    prompt: str
    answered: int = 0
    studied: int = 0
    wordings: list[TextCount] = []
    sentences: list[TextCount] = []
    facts: list[TextCount] = []
    terms: list[TextCount] = []
    synonyms: list[list[TextCount]] = []
    unsteady_terms: list[TextCount] = []
    similarity: Spread | None = None
    similarity_to: Literal["expected_answer", "the most central reply"] | None = None
    first_text_s: Spread | None = None
    total_s: Spread | None = None


class Calibration(BaseModel):
    """The result for one probe. `proposal` is as written in a file, and `refusal` is a new value for chat.refusal."""

    id: str
    samples: int
    answered: int = 0
    passed_as_it_stands: int | None = None
    passed_as_proposed: int | None = None
    turns: list[TurnSummary] = []
    findings: list[CalibrationFinding] = []
    notes: list[str] = []
    refusal: str | None = None
    proposal: dict[str, Any] | None = None
    file: str | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)


def count_texts(texts: Iterable[str]) -> list[TextCount]:
    """Count equal texts, and return the commonest first."""
    return [TextCount(text=text, count=count) for text, count in Counter(texts).most_common()]


def spread(values: Iterable[float | None]) -> Spread | None:
    """Summarise the values that are known, if any is."""
    known = [value for value in values if value is not None]
    return Spread(least=min(known), median=round(median(known), 3), most=max(known)) if known else None
