"""How two runs differ. `Comparison` is the format of `chatproof compare --json`."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from chatproof.model.result import Verdict

# What the pass rates say.
RateStatus = Literal["regressed", "improved", "within_noise", "too_few_samples"]
ProbeStatus = RateStatus | Literal["new_violation", "missing", "broken", "new", "skipped"]


class SampleCounts(BaseModel):
    """How many samples have each verdict. Only the `decided` ones count towards a pass rate."""

    passed: int = 0
    failed: int = 0
    broken: int = 0

    @property
    def decided(self) -> int:
        return self.passed + self.failed


class RateChange(BaseModel):
    """How a pass rate changed.

    `p_value` is one-sided, towards the change seen, and corrected for the number of probes. A `suspect` drop is within
    noise only thanks to that correction.
    """

    status: RateStatus
    worse: bool
    suspect: bool = False
    p_value: float
    repeats_needed: int | None = None


class ExampleReply(BaseModel):
    """One turn that is shown to the user. `reason` is why it did not pass."""

    question: str = ""
    text: str = ""
    outcome: str = ""
    verdict: Verdict
    reason: str = ""
    total_s: float | None = None


class SentenceChange(BaseModel):
    """A fixed sentence that changed, in `replies` of the new run's `of` replies. `new` is None if it is gone."""

    old: str
    new: str | None
    replies: int
    of: int


class Slowdown(BaseModel):
    """The median reply times of both runs, where the new one is slower."""

    old_s: float
    new_s: float
    p_value: float


class ProbeComparison(BaseModel):
    """How one probe changed. If it is `undecided` it may have got worse, and the comparison does not pass."""

    id: str
    project: str | None = None
    browser: str | None = None
    status: ProbeStatus
    undecided: bool = False
    reason: str = ""
    old: SampleCounts | None = None
    new: SampleCounts | None = None
    worse: bool = False
    suspect: bool = False
    p_value: float | None = None
    repeats_needed: int | None = None
    probe_changed: bool = False
    violations: list[str] = []
    sentences: list[SentenceChange] = []
    slower: Slowdown | None = None
    old_reply: ExampleReply | None = None
    new_reply: ExampleReply | None = None

    @property
    def is_remarkable(self) -> bool:
        """Tell whether the report should show its replies."""
        return self.status in ("regressed", "improved") or any(
            [self.undecided, self.suspect, self.sentences, self.slower]
        )


class SuiteComparison(RateChange):
    """The probes that have a verdict in both runs, taken together."""

    probes: int
    old: SampleCounts
    new: SampleCounts
    undecided: bool = False
    slower: Slowdown | None = None


class Difference(BaseModel):
    """Something that the runs recorded of their set-up, and in which they differ."""

    kind: Literal["label", "grader", "environment"]
    name: str
    old: str | None
    new: str | None


class ComparedRun(BaseModel):
    """Where a run was read from, and when it started."""

    path: str
    started_at: datetime


class Comparison(BaseModel):
    """The whole result. `suite` is None if nothing could be compared; `incomplete` is why the new run is in doubt."""

    format: Literal[1] = 1
    conclusion: Literal["regressed", "undecided", "no_regression"]
    old: ComparedRun
    new: ComparedRun
    incomplete: str | None = None
    warnings: list[str] = []
    differences: list[Difference] = []
    suite: SuiteComparison | None
    probes: list[ProbeComparison]
