"""How two runs differ. `Comparison` is the format of `chatproof compare --json`."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from chatproof.model.result import Verdict

# What the pass rates say.
Finding = Literal["regressed", "improved", "within_noise", "too_few_samples"]
ProbeStatus = Finding | Literal["new_violation", "missing", "broken", "new", "skipped"]
Conclusion = Literal["regressed", "undecided", "no_regression"]


class Counts(BaseModel):
    passed: int = 0
    failed: int = 0
    broken: int = 0

    @property
    def decided(self) -> int:
        return self.passed + self.failed


class Evidence(BaseModel):
    """`p_value` is one-sided, towards the change seen, and corrected for the number of probes.

    A `suspect` drop is within noise only thanks to that correction.
    """

    status: Finding
    worse: bool
    suspect: bool = False
    p_value: float
    repeats_needed: int | None = None


class Example(BaseModel):
    """One turn. `reason` is why it did not pass."""

    question: str = ""
    text: str = ""
    outcome: str = ""
    verdict: Verdict
    reason: str = ""
    total_s: float | None = None


class SentenceChange(BaseModel):
    """`new` is None if the sentence is gone. `replies` of the new run's `of` show the change."""

    old: str
    new: str | None
    replies: int
    of: int


class Slowdown(BaseModel):
    """Median reply times."""

    old_s: float
    new_s: float
    p_value: float


class ProbeComparison(BaseModel):
    """One that is `undecided` may have got worse, and keeps the comparison from passing."""

    id: str
    project: str | None = None
    browser: str | None = None
    status: ProbeStatus
    undecided: bool = False
    reason: str = ""
    old: Counts | None = None
    new: Counts | None = None
    worse: bool = False
    suspect: bool = False
    p_value: float | None = None
    repeats_needed: int | None = None
    probe_changed: bool = False
    violations: list[str] = []
    sentences: list[SentenceChange] = []
    slower: Slowdown | None = None
    old_reply: Example | None = None
    new_reply: Example | None = None

    @property
    def is_remarkable(self) -> bool:
        return self.status in ("regressed", "improved") or any(
            [self.undecided, self.suspect, self.sentences, self.slower]
        )


class SuiteComparison(Evidence):
    """The probes that have a verdict in both runs, taken together."""

    probes: int
    old: Counts
    new: Counts
    undecided: bool = False
    slower: Slowdown | None = None


class Difference(BaseModel):
    kind: Literal["label", "grader", "environment"]
    name: str
    old: str | None
    new: str | None


class Source(BaseModel):
    path: str
    started_at: datetime


class Comparison(BaseModel):
    """`suite` is None if nothing could be compared. `incomplete` is why the new run is not to be trusted."""

    format: Literal[1] = 1
    conclusion: Conclusion
    old: Source
    new: Source
    incomplete: str | None = None
    warnings: list[str] = []
    differences: list[Difference] = []
    suite: SuiteComparison | None
    probes: list[ProbeComparison]
