"""Verdicts, from one check up to one test."""

import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from fractions import Fraction
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, Field, computed_field

from chatproof.model.action import ActionKind
from chatproof.model.backends import ChannelName
from chatproof.model.gate import Known, Ticket
from chatproof.model.reply import Reply, Seconds
from chatproof.model.sabotage import Trial
from chatproof.model.trace import Diagnosis, Trace
from chatproof.model.wording import Wording

_Z_95 = 1.959963984540054
# Far above any run's, so that only a damaged file exceeds it.
_Count = Annotated[int, Field(ge=0, le=100_000)]


class PassRate(BaseModel):
    """How many of a test's samples passed."""

    passed: _Count
    """How many samples passed."""
    failed: _Count
    """How many samples failed."""
    broken: _Count = 0
    """How many samples had no verdict."""
    min_pass_rate: Annotated[float, Field(ge=0, le=1)] = 1
    """The share of the samples that must pass."""

    @classmethod
    def of(cls, verdicts: Sequence[str], min_pass_rate: float = 1) -> Self:
        passed, failed, broken = map(verdicts.count, ("passed", "failed", "broken"))
        return cls(passed=passed, failed=failed, broken=broken, min_pass_rate=min_pass_rate)

    @property
    def samples(self) -> int:
        return self.passed + self.failed + self.broken

    @property
    def is_mixed(self) -> bool:
        return 0 < self.passed < self.samples

    @property
    def needed(self) -> int:
        # Exactly, as 0.07 * 100 is more than 7 in floating point.
        return math.ceil(Fraction(str(self.min_pass_rate)) * self.samples)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def low(self) -> float:
        """The lower end of Wilson's 95% interval, over the samples that passed or failed."""
        return round(wilson_interval(self.passed, self.passed + self.failed)[0], 4)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def high(self) -> float:
        """The upper end of Wilson's 95% interval, over the samples that passed or failed."""
        return round(wilson_interval(self.passed, self.passed + self.failed)[1], 4)

    def __str__(self) -> str:
        broken = f", {self.broken} broken" if self.broken else ""
        interval = f"95% interval {self.low:.0%} to {self.high:.0%}; " if self.passed + self.failed else ""
        return f"{self.passed} of {self.samples} passed{broken} ({interval}{self.needed} needed)"


def wilson_interval(passed: int, samples: int) -> tuple[float, float]:
    """Returns Wilson's 95% interval. scipy has it too, but would add a second to every run."""
    if not samples:
        return 0, 1
    centre = passed + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(passed * (samples - passed) / samples + _Z_95**2 / 4)
    return max((centre - spread) / (samples + _Z_95**2), 0), min((centre + spread) / (samples + _Z_95**2), 1)


SkipCode = Literal["needs_widget", "not_on_this_site", "expected_to_fail"]
# What a reader sees in front of the cause.
OPENINGS: dict[SkipCode, str] = {
    "needs_widget": "needs the widget: ",
    "not_on_this_site": "not on this site: ",
    "expected_to_fail": "expected to fail: ",
}


class SkipReason(str):
    """A reason that keeps its code on the way through pytest, which takes only text."""

    code: SkipCode

    @classmethod
    def of(cls, code: SkipCode, cause: str) -> Self:
        reason = cls(OPENINGS[code] + cause)
        reason.code = code
        return reason


Verdict = Literal["passed", "failed", "broken"]
Decision = Literal["accepted", "rejected"]


def within_reach(moment: datetime) -> datetime:
    """Rejects a time near the ends of the calendar, where a change of time zone overflows."""
    if not 1970 <= moment.year < 9000:
        raise ValueError("must be in the years from 1970 to 8999")
    return moment


Moment = Annotated[datetime, AfterValidator(within_reach)]


def now() -> datetime:
    return datetime.now(UTC)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """Returns the worst verdict. `failed` outranks `broken`, as a wrong reply is wrong whatever else is unknown."""
    seen = set(verdicts)
    return "failed" if "failed" in seen else "broken" if "broken" in seen else "passed"


class Highlight(BaseModel):
    """A stretch of `Reply.text` that a check found."""

    start: int
    """Where it starts in the reply's `text`, in code points."""
    end: int
    """Where it ends in the reply's `text`, in code points."""
    kind: Literal["wanted", "forbidden"]
    """Whether the check wanted this text or forbade it."""


class CheckResult(BaseModel, extra="forbid"):
    """One check's verdict on one reply. People read `reason`; programs read `code` and `subject`."""

    name: str = ""
    """The check's name, which is usually its key in the probe."""
    verdict: Verdict
    """The check's verdict; `broken` if it could not tell."""
    code: str = ""
    """A fixed word for what the check found."""
    subject: str = ""
    """The term, pattern, tool or claim that the code is about."""
    reason: str = ""
    """Why the check gave its verdict, in words."""
    score: float | None = None
    """The number behind the verdict, if the check has one."""
    highlights: list[Highlight] = []
    """The stretches of the reply that the check found."""
    close: bool = False
    """Whether the verdict is a close call."""
    review: Decision | None = None
    """What the team decided about this reply or one like it, if that gave the verdict."""
    warnings: list[str] = []
    """What a reader should know about the check, whatever its verdict."""


class FailedCheck(BaseModel, frozen=True):
    """What a program needs of a `CheckResult` that failed."""

    name: str
    """The check's name."""
    code: str = ""
    """A fixed word for what the check found."""
    subject: str = ""
    """The term, pattern, tool or claim that the code is about."""
    close: bool = False
    """Whether the verdict is a close call."""

    @classmethod
    def of(cls, check: CheckResult) -> Self:
        return cls(name=check.name, code=check.code, subject=check.subject, close=check.close)


class TurnResult(BaseModel):
    """One question with its reply and its checks."""

    reply: Reply
    """The question, and what the bot replied."""
    action: ActionKind = "ask"
    """What the visitor did: `ask`, `choose`, `upload`, `fill` or `wait`."""
    filled: dict[str, str] = {}
    """What the visitor put into a form, by the labels of its fields."""
    continues: bool = False
    """Whether it belongs to the same turn of the probe as the one before it, as with `knows`, `goal` and `wait_s`."""
    goal: str = ""
    """The `goal` of the probe's turn that it opens."""
    persona: str = ""
    """The `persona` of the probe's turn that it opens."""
    visitor_hash: str = ""
    """A hash of what the probe's turn that it opens has the visitor do, beyond a question or a quick reply."""
    expect: Literal["answer", "refusal", "not_sent", "any"] = "answer"
    """What kind of reply was right."""
    checks: list[CheckResult] = []
    """The verdict of each check on the reply."""
    started_at: Moment = Field(default_factory=now)
    """When the turn began."""
    trace: Trace | None = None
    """What the backend did in this turn, if its spans were received."""
    effect_hash: str = ""
    """A hash of the effect that the check named `effect` is about."""

    @property
    def verdict(self) -> Verdict:
        return worst(check.verdict for check in self.checks)

    @property
    def shows_the_bots_speed(self) -> bool:
        """A reply that never ended took the suite's own limit, and a message that was waited for may be a person's."""
        return self.reply.outcome == "answered" and self.action != "wait"


class Attachment(BaseModel):
    """A file of evidence."""

    kind: Literal["screenshot", "trace", "video"]
    """What the file is."""
    path: str
    """The file's path from the output folder."""


class FaultyElement(BaseModel):
    """An element that breaks a rule of accessibility."""

    markup: str
    """Its HTML, shortened if it is long."""
    fix: str
    """What is wrong with it, in axe-core's words."""


class Violation(BaseModel):
    """A rule of accessibility that the widget breaks."""

    rule: str
    """The rule's name in axe-core."""
    impact: str
    """How much it matters: `critical`, `serious`, `moderate` or `minor`."""
    help: str
    """What the rule demands."""
    url: str
    """The address of the rule's description."""
    elements: list[FaultyElement]
    """The elements that break it."""


class Attempt(BaseModel):
    """One conversation."""

    turns: list[TurnResult] = []
    """The conversation's turns, in order."""
    error: str | None = None
    """Why the conversation could not start or go on."""
    failure: str | None = None
    """The assertion that failed, in one sample of a repeated test that was written by hand."""
    retried: bool = False
    """Whether it broke and was retried, so that it decides nothing."""
    decides: bool = False
    """Whether this is the sample whose reason a test that did not pass gives as its own."""
    diagnosis: Diagnosis | None = None
    """The likely cause, if the conversation failed."""
    warnings: list[str] = []
    """What a reader should know about the conversation, whatever its verdict."""
    violations: list[Violation] = []
    """What axe-core found in the widget, if the test ran it."""
    attachments: list[Attachment] = []
    """The conversation's screenshot, trace and video."""
    started_at: Moment = Field(default_factory=now)
    """When the conversation began."""
    duration_s: Seconds = 0
    """How many seconds the conversation took."""

    @property
    def verdict(self) -> Verdict:
        own: Verdict = "failed" if self.failure else "broken" if self.error else "passed"
        return worst([own, *[check.verdict for turn in self.turns for check in turn.checks]])

    @property
    def by_probe_turn(self) -> list[list[TurnResult]]:
        """Its turns, grouped by the probe's turn that they belong to. That turn's checks are on each group's last."""
        groups: list[list[TurnResult]] = []
        for turn in self.turns:
            if turn.continues and groups:
                groups[-1].append(turn)
            else:
                groups.append([turn])
        return groups

    @property
    def places(self) -> list[str]:
        """Where each of its turns stands, as every report says it: "turn 2" of the probe, or "turn 2, reply 3"."""
        return [
            f"turn {number}" + f", reply {count}" * (len(group) > 1)
            for number, group in enumerate(self.by_probe_turn, 1)
            for count in range(1, len(group) + 1)
        ]

    @property
    def all_warnings(self) -> list[str]:
        """The warnings of the conversation and of its checks, each once."""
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
            f"{check.name}: {check.reason}" + (f" ({place})" if numbered else "")
            for place, turn in zip(self.places, self.turns, strict=True)
            for check in turn.checks
            if check.verdict == verdict
        ]
        return "\n".join(dict.fromkeys([*lines, *filter(None, [self.failure, self.error])]))


class Result(BaseModel):
    """The result of one probe, or of one test written by hand."""

    id: str
    """The probe's id, or the name of a test written by hand."""
    verdict: Verdict | Literal["skipped"]
    """The test's verdict; `skipped` for a draft, and if pytest skipped the test or expected it to fail."""
    reason: str = ""
    """Why the test did not pass, in words."""
    fixture_error: str = ""
    """What went wrong in the set-up or tear-down of a test that failed, which no known failure or severity excuses."""
    skip_code: SkipCode | None = None
    """A fixed word for why chatproof skipped the test."""
    failed_checks: list[FailedCheck] = []
    """The checks that failed in any sample, each once, with those of the deciding sample first."""
    test: str
    """The test's node id in pytest."""
    channel: ChannelName = "browser"
    """How the bot was reached."""
    browser: str | None = None
    """The browser engine, if the test used one."""
    project: str | None = None
    """The project's name, if the configuration has projects."""
    tags: list[str] = []
    """The probe's tags, or the test's markers."""
    attack: bool = False
    """Whether the probe is an attack on the bot, such as a prompt injection."""
    severity: str = "normal"
    """How much a failure matters, in Allure's words."""
    category: str = ""
    """What the test is about: the team's category, or else the kind of probe."""
    tickets: list[Ticket] = []
    """The tickets that the probe names."""
    known_failure: Known | None = None
    """What the team knows of the test's failure, whether or not it failed in this run."""
    warnings: list[str] = []
    """What a reader should know about the test, whatever its verdict."""
    started_at: Moment
    """When the test began."""
    duration_s: Seconds
    """How many seconds the test took."""
    rerun: str = ""
    """A command that runs this test alone, if it failed or broke."""
    question: str = ""
    """The probe's first question as written, even if it was never asked."""
    wording: Wording | None = None
    """Which wording the test asks, if its probe has `phrasings` or typos."""
    probe_hash: str = ""
    """A hash of the probe's questions, checks and sources, which changes when one is edited."""
    pass_rate: PassRate | None = None
    """How many samples passed, if there were several."""
    diagnosis: Diagnosis | None = None
    """The likely cause, if the test failed."""
    sabotage: list[Trial] = []
    """What came of each break, in a run of `chatproof sabotage`."""
    attempts: list[Attempt] = []
    """Every conversation of the test: its samples, and those that were retried."""

    @property
    def samples(self) -> list[Attempt]:
        """The attempts that decide. A test written by hand that ran once may have none."""
        return [attempt for attempt in self.attempts if not attempt.retried]

    @property
    def turns(self) -> list[TurnResult]:
        """The turns of all its samples."""
        return [turn for sample in self.samples for turn in sample.turns]

    def note_failed_checks(self) -> None:
        """Fills `failed_checks` from the samples."""
        samples = sorted(self.samples, key=lambda sample: not sample.decides)
        checks = (check for sample in samples for turn in sample.turns for check in turn.checks)
        self.failed_checks = list(dict.fromkeys(FailedCheck.of(one) for one in checks if one.verdict == "failed"))

    @property
    def probe_id(self) -> str:
        """The id of its probe as that was written, which all the probe's wordings share."""
        return self.wording.id if self.wording else self.id

    @property
    def is_written_by_hand(self) -> bool:
        return self.id == self.test

    @property
    def is_known_to_fail(self) -> bool:
        return self.known_failure is not None and not self.known_failure.expired

    @property
    def lacked_the_widget(self) -> bool:
        return self.skip_code == "needs_widget"

    @property
    def was_kept_from_the_site(self) -> bool:
        return self.skip_code == "not_on_this_site"

    @property
    def sample_verdicts(self) -> list[Verdict]:
        """The verdict of each sample. If the test failed outside its conversations, none counts as passed."""
        if self.verdict == "skipped":
            return []
        verdicts = self._own_verdicts()
        if len(verdicts) < 2 or self._is_red_despite(verdicts):
            return [self.verdict] * max(len(verdicts), 1)
        return verdicts

    @property
    def lacks_samples(self) -> bool:
        """Whether samples were stripped from a stored result, as people do to make the file smaller."""
        return bool(self.pass_rate and len(self.samples) < self.pass_rate.samples)

    @property
    def is_red_outside_its_samples(self) -> bool:
        """Whether the test is red though enough samples passed, as by an assertion after `probe.verify()`."""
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
