"""The outcome of a load test. `LoadReport` is the format of load.json."""

from typing import Literal

from pydantic import BaseModel

from chatproof.model.backends import BackendName
from chatproof.model.result import Moment, Verdict


class Times(BaseModel):
    """In seconds. A percentile is None where there are too few samples for it."""

    samples: int
    p50: float | None
    p95: float | None
    p99: float | None
    max: float | None


class Counts(BaseModel):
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


class Checks(BaseModel):
    """Of the finished replies, and of those that broke off after saying what is forbidden.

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


class Cause(BaseModel):
    kind: str
    reason: str
    count: int


class Miss(BaseModel):
    """A check that did not pass, with the first reply on which it did not."""

    probe: str
    turn: int
    check: str
    verdict: Verdict
    count: int
    reason: str
    reply: str


class Leak(BaseModel):
    at_s: float
    probe: str
    turn: int
    user: int
    marker: str
    from_probe: str
    from_user: int
    reply: str


class Markers(BaseModel):
    """`leaks` is None where none was found and none could have been: no reply held any marker."""

    sent: int
    repeated: int
    leaks: int | None
    examples: list[Leak]


class ProbeFigures(BaseModel):
    id: str
    finished: int
    errors: int
    passed: int
    first_text_s: Times
    reply_s: Times


class Interval(BaseModel):
    """A reply belongs to the interval in which it ended."""

    until_s: float
    users: int
    replies_per_s: float
    errors_per_s: float
    first_text_s: Times
    reply_s: Times


class Threshold(BaseModel):
    name: str
    limit: float
    measured: float | None
    verdict: Verdict
    reason: str


class LoadSettings(BaseModel):
    channel: BackendName
    url: str
    project: str | None = None
    users: int
    duration_s: float
    ramp_up_s: float
    think_s: float
    workers: int = 1


class LoadReport(BaseModel):
    format: Literal[1] = 1
    kind: Literal["load"] = "load"
    verdict: Verdict = "broken"
    interrupted: bool
    started_at: Moment
    elapsed_s: float
    settings: LoadSettings
    counts: Counts
    replies_per_s: float
    first_text_s: Times
    reply_s: Times
    errors: dict[str, int]
    causes: list[Cause]
    checks: Checks
    misses: list[Miss]
    markers: Markers
    thresholds: list[Threshold] = []
    doubts: list[str] = []
    warnings: list[str] = []
    skipped: dict[str, str] = {}
    probes: list[ProbeFigures]
    timeline: list[Interval]
