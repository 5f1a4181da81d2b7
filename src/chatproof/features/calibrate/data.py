"""What many samples of one probe show, and the probe that is proposed from them."""

from typing import Any, Literal

from pydantic import BaseModel

from chatproof.model.result import Verdict, worst


class Seen(BaseModel):
    """A text, and how many replies have it."""

    text: str
    count: int


class Spread(BaseModel):
    least: float
    median: float
    most: float


class Finding(BaseModel):
    """Something wrong with the samples, which no proposal may smooth over."""

    verdict: Literal["failed", "broken"]
    reason: str


class TurnStudy(BaseModel):
    """`wordings` and the times are those of all `answered` replies.

    The other counts are out of `studied`, which leaves out errors, and refusals or answers where the other is expected.
    """

    prompt: str
    answered: int = 0
    studied: int = 0
    wordings: list[Seen] = []
    sentences: list[Seen] = []
    facts: list[Seen] = []
    terms: list[Seen] = []
    synonyms: list[list[Seen]] = []
    unsteady_terms: list[Seen] = []
    similarity: Spread | None = None
    similarity_to: Literal["expected_answer", "the most central reply"] | None = None
    first_text_s: Spread | None = None
    total_s: Spread | None = None


class Calibration(BaseModel):
    """`proposal` is a probe as it is written in a file. `refusal` is a sentence for chat.refusal, which lacks it."""

    id: str
    samples: int
    answered: int = 0
    passed_as_it_stands: int | None = None
    passed_as_proposed: int | None = None
    turns: list[TurnStudy] = []
    findings: list[Finding] = []
    notes: list[str] = []
    refusal: str | None = None
    proposal: dict[str, Any] | None = None
    file: str | None = None

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)
