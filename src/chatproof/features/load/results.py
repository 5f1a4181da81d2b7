"""The results of a load test. `LoadReport` is the format of load.json."""

import math
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from chatproof.features.load.protocol import Pace
from chatproof.model.backends import BackendName
from chatproof.model.result import Moment, Verdict


class Percentiles(BaseModel):
    """Some times in seconds. A percentile is None where there are too few samples for it."""

    samples: int
    p50: float | None
    p95: float | None
    p99: float | None
    max: float | None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> Self:
        """Take the percentiles by nearest rank, so that each is a time that was measured."""
        known = sorted(round(value, 3) for value in values if value is not None)
        p50, p95, p99 = (
            known[math.ceil(len(known) * percent / 100) - 1] if len(known) >= cls.samples_needed(percent) else None
            for percent in (50, 95, 99)
        )
        return cls(samples=len(known), p50=p50, p95=p95, p99=p99, max=known[-1] if known else None)

    @staticmethod
    def samples_needed(percent: int) -> int:
        return math.ceil(100 / (100 - percent))  # with fewer, the percentile is just the slowest of them


class AttemptCounts(BaseModel):
    """Each of the `attempts` is a question or a failed connection, and is counted in one of the next five."""

    attempts: int
    finished: int
    errors: int
    held_back: int
    abandoned: int
    lost: int
    conversations: int
    users: int
    most_awaited: int
    most_streaming: int


class CheckCounts(BaseModel):
    """The verdicts on the finished replies, and on those that broke off after saying what is forbidden.

    `barely_checked` are those that passed with no check but that they are no refusal.
    """

    passed: int = 0
    failed: int = 0
    undecided: int = 0
    unchecked: int = 0
    barely_checked: int = 0
    left_out: dict[str, int] = {}

    @property
    def checked(self) -> int:
        return self.passed + self.failed + self.undecided


class ErrorCause(BaseModel):
    kind: str
    reason: str
    count: int


class CheckFailures(BaseModel):
    """A check that did not pass, with the first reply on which it did not."""

    probe: str
    turn: int
    check: str
    verdict: Verdict
    count: int
    reason: str
    reply: str


class MarkerLeak(BaseModel):
    """A reply that holds the marker of another conversation."""

    at_s: float
    probe: str
    turn: int
    user: int
    marker: str
    from_probe: str
    from_user: int
    reply: str


class MarkerCounts(BaseModel):
    """What became of the markers. `leaks` is None if no reply held any, so that no mix-up could have been seen."""

    sent: int
    repeated: int
    leaks: int | None
    examples: list[MarkerLeak]


class ProbeFigures(BaseModel):
    id: str
    finished: int
    errors: int
    passed: int
    first_text_s: Percentiles
    reply_s: Percentiles


class TimelineInterval(BaseModel):
    """The figures of the replies that ended within one stretch of the test."""

    until_s: float
    users: int
    replies_per_s: float
    errors_per_s: float
    first_text_s: Percentiles
    reply_s: Percentiles


class ThresholdResult(BaseModel):
    name: str
    limit: float
    measured: float | None
    verdict: Verdict
    reason: str


class LoadSettings(Pace):
    channel: BackendName
    url: str
    project: str | None = None


class LoadReport(BaseModel):
    """All that a load test found. With any of `doubts`, it was not the test that was asked for and cannot pass."""

    format: Literal[1] = 1
    kind: Literal["load"] = "load"
    verdict: Verdict = "broken"
    interrupted: bool
    started_at: Moment
    elapsed_s: float
    settings: LoadSettings
    counts: AttemptCounts
    replies_per_s: float
    first_text_s: Percentiles
    reply_s: Percentiles
    errors: dict[str, int]
    causes: list[ErrorCause]
    checks: CheckCounts
    misses: list[CheckFailures]
    markers: MarkerCounts
    thresholds: list[ThresholdResult] = []
    doubts: list[str] = []
    warnings: list[str] = []
    skipped: dict[str, str] = {}
    probes: list[ProbeFigures]
    timeline: list[TimelineInterval]
