"""Verdicts, from one check up to a whole run. `Run` is the format of results.json."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from chatproof.model.backends import ChannelName
from chatproof.model.diagnosis import Diagnosis
from chatproof.model.pass_rate import PassRate
from chatproof.model.reply import Reply, Seconds
from chatproof.model.sabotage import Trial
from chatproof.model.skips import SkipCode
from chatproof.model.trace import Trace

Verdict = Literal["passed", "failed", "broken"]


def within_reach(moment: datetime) -> datetime:
    """At the calendar's ends, a change of time zone overflows."""
    if not 1970 <= moment.year < 9000:
        raise ValueError("must be in the years from 1970 to 8999")
    return moment


Moment = Annotated[datetime, AfterValidator(within_reach)]


def now() -> datetime:
    return datetime.now(UTC)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """A wrong reply is wrong whatever else could not be told, so `failed` outranks `broken`."""
    seen = set(verdicts)
    return "failed" if "failed" in seen else "broken" if "broken" in seen else "passed"


class Highlight(BaseModel):
    """A stretch of `Reply.text` that a check found."""

    start: int
    end: int
    kind: Literal["wanted", "forbidden"]


class CheckResult(BaseModel):
    """One check's verdict on one reply. `reason` is for people. Programs read `code`, a word for what was found, and
    `subject`, the term, pattern, tool or claim that it is about."""

    model_config = ConfigDict(extra="forbid")

    name: str = ""
    verdict: Verdict
    code: str = ""
    subject: str = ""
    reason: str = ""
    score: float | None = None
    highlights: list[Highlight] = []
    close: bool = False
    warnings: list[str] = []


class FailedCheck(BaseModel):
    """What a program needs of a `CheckResult` that failed."""

    model_config = ConfigDict(frozen=True)

    name: str
    code: str = ""
    subject: str = ""
    close: bool = False

    @classmethod
    def of(cls, check: CheckResult) -> Self:
        return cls(name=check.name, code=check.code, subject=check.subject, close=check.close)


class TurnResult(BaseModel):
    """`effect_hash` tells which effect its check of that name is about."""

    reply: Reply
    checks: list[CheckResult] = []
    started_at: Moment = Field(default_factory=now)
    trace: Trace | None = None
    effect_hash: str = ""

    @property
    def verdict(self) -> Verdict:
        return worst(check.verdict for check in self.checks)


class Attachment(BaseModel):
    kind: Literal["screenshot", "trace", "video"]
    path: str


class Attempt(BaseModel):
    """One conversation. `error` says why it could not start or go on. One that was `retried` decides nothing.

    `failure` is the assertion that failed, in one sample of a repeated test that was written by hand. The sample
    that `decides` is the one whose reason a test that did not pass gives as its own.
    """

    turns: list[TurnResult] = []
    error: str | None = None
    failure: str | None = None
    retried: bool = False
    decides: bool = False
    diagnosis: Diagnosis | None = None
    warnings: list[str] = []
    attachments: list[Attachment] = []
    started_at: Moment = Field(default_factory=now)
    duration_s: Seconds = 0

    @property
    def verdict(self) -> Verdict:
        own: Verdict = "failed" if self.failure else "broken" if self.error else "passed"
        return worst([own, *[check.verdict for turn in self.turns for check in turn.checks]])

    @property
    def all_warnings(self) -> list[str]:
        """Its own and its checks', each once."""
        of_checks = [warning for turn in self.turns for check in turn.checks for warning in check.warnings]
        return list(dict.fromkeys([*self.warnings, *of_checks]))

    @property
    def reason(self) -> str:
        """What decided the verdict, a line for each check. Broken lines name no turn, so that equal causes group."""
        verdict = self.verdict
        if verdict == "passed":
            return ""
        numbered = verdict == "failed" and len(self.turns) > 1
        lines = [
            f"{check.name}: {check.reason}" + (f" (turn {number})" if numbered else "")
            for number, turn in enumerate(self.turns, 1)
            for check in turn.checks
            if check.verdict == verdict
        ]
        return "\n".join(dict.fromkeys([*lines, *filter(None, [self.failure, self.error])]))


class Result(BaseModel):
    """One probe, or one test written by hand. It has a `pass_rate` if it was sampled more than once."""

    id: str
    verdict: Verdict | Literal["skipped"]
    reason: str = ""
    skip_code: SkipCode | None = None
    failed_checks: list[FailedCheck] = []
    """Those of all its samples, each once, and those of the sample that decides first."""
    test: str
    channel: ChannelName = "browser"
    browser: str | None = None
    project: str | None = None
    tags: list[str] = []
    attack: bool = False
    severity: str = "normal"
    warnings: list[str] = []
    started_at: Moment
    duration_s: Seconds
    rerun: str = ""
    question: str = ""
    """A probe's first, as written, and so there even if it was never asked."""
    probe_hash: str = ""
    pass_rate: PassRate | None = None
    diagnosis: Diagnosis | None = None
    sabotage: list[Trial] = []
    attempts: list[Attempt] = []

    @property
    def samples(self) -> list[Attempt]:
        """The attempts that decide. A test written by hand that ran once may have none."""
        return [attempt for attempt in self.attempts if not attempt.retried]

    def note_failed_checks(self) -> None:
        """Fills `failed_checks` from the samples."""
        samples = sorted(self.samples, key=lambda sample: not sample.decides)
        checks = (check for sample in samples for turn in sample.turns for check in turn.checks)
        self.failed_checks = list(dict.fromkeys(FailedCheck.of(one) for one in checks if one.verdict == "failed"))

    @property
    def lacked_the_widget(self) -> bool:
        return self.skip_code == "needs_widget"

    @property
    def was_kept_from_the_site(self) -> bool:
        return self.skip_code == "not_on_this_site"

    @property
    def sample_verdicts(self) -> list[Verdict]:
        """A test can fail outside its conversations, and then none of them counts as passed."""
        if self.verdict == "skipped":
            return []
        verdicts = self._own_verdicts()
        if len(verdicts) < 2 or self._is_red_despite(verdicts):
            return [self.verdict] * max(len(verdicts), 1)
        return verdicts

    @property
    def lacks_samples(self) -> bool:
        """They make a file large, so people strip them out."""
        return bool(self.pass_rate and len(self.samples) < self.pass_rate.samples)

    @property
    def is_red_outside_its_samples(self) -> bool:
        """Enough of them passed, and none is the reason: an assertion after `probe.verify()` is, say."""
        return self._is_red_despite(self._own_verdicts())

    def _is_red_despite(self, verdicts: list[Verdict]) -> bool:
        if self.verdict not in ("failed", "broken"):
            return False
        if set(verdicts) <= {"passed"}:
            return True
        least = self.pass_rate.min_pass_rate if self.pass_rate else 1
        if least == 1 or self.lacks_samples:
            return False
        rate = PassRate.of(verdicts, least)
        return rate.passed >= rate.needed and not any(sample.decides for sample in self.samples)

    def _own_verdicts(self) -> list[Verdict]:
        if not (self.pass_rate and self.lacks_samples):
            return [sample.verdict for sample in self.samples]
        return [verdict for verdict in get_args(Verdict) for _ in range(getattr(self.pass_rate, verdict))]


class Shard(BaseModel):
    """Part `number` of `total`. `selection` is a hash of the tests that the parts have between them."""

    number: int
    total: int
    selection: str = ""


class Snapshot(BaseModel):
    """What a run measured, and with what: `labels` describe the bot, and `graders` name the models that graded it."""

    labels: dict[str, str] = {}
    graders: dict[str, str] = {}


class Selection(BaseModel):
    """How the command narrowed a run: the files and folders that it named, and options such as -k and --probe."""

    paths: list[str] = []
    filters: list[str] = []


class Run(BaseModel):
    format: Literal[1] = 1
    kind: Literal["run", "sabotage"] = "run"
    channel: ChannelName = "browser"
    sites: dict[str, str] = {}
    """A fingerprint of each project's site, under "" where there are no projects."""
    selection: Selection = Selection()
    started_at: Moment = Field(default_factory=now)
    duration_s: Seconds = 0
    environment: dict[str, str] = {}
    snapshot: Snapshot = Snapshot()
    shard: Shard | None = None
    not_run: list[str] = []
    probes: list[Result] = []

    def count(self, verdict: str) -> int:
        return sum(result.verdict == verdict for result in self.probes)
