"""What the history keeps of a run: verdicts, timings and scores, and no text. `Record` is a line of the log."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, FiniteFloat, NonNegativeInt

from chatproof.model.backends import ChannelName
from chatproof.model.reply import Seconds
from chatproof.model.result import Result, Run, Snapshot, Verdict, within_reach
from chatproof.reports.site_identity import SITE_LABEL, SiteIdentity


class Entry(BaseModel):
    """One test in one run."""

    id: str
    """The probe's id, or the name of a test written by hand."""
    test: str
    """The test's node id in pytest, by which it is followed from run to run."""
    project: str | None = None
    """The project's name, if the configuration has projects."""
    verdict: Verdict | Literal["skipped"]
    """The test's verdict."""
    passed: NonNegativeInt
    """How many samples passed."""
    failed: NonNegativeInt
    """How many samples failed."""
    broken: NonNegativeInt
    """How many samples had no verdict."""
    probe_hash: str = ""
    """A hash of the probe, which changes when it is edited."""
    first_text_s: list[Seconds] = []
    """The seconds to the first text of each finished reply."""
    total_s: list[Seconds] = []
    """The seconds to the end of each finished reply."""
    scores: dict[str, list[FiniteFloat]] = {}
    """The scores under the name of each check that gives one."""

    @classmethod
    def of(cls, result: Result) -> Self:
        turns = [turn for attempt in result.samples for turn in attempt.turns]
        # The time of a reply that never ended is the suite's own limit, and says nothing of the bot.
        replies = [turn.reply for turn in turns if turn.reply.outcome == "answered"]
        scores: dict[str, list[float]] = defaultdict(list)
        for check in (check for turn in turns for check in turn.checks):
            if check.score is not None and math.isfinite(check.score):
                scores[check.name].append(check.score)
        verdicts = result.sample_verdicts
        return cls(
            id=result.id,
            test=result.test,
            project=result.project,
            verdict=result.verdict,
            passed=verdicts.count("passed"),
            failed=verdicts.count("failed"),
            broken=verdicts.count("broken"),
            probe_hash=result.probe_hash,
            first_text_s=[round(reply.first_text_s, 3) for reply in replies if reply.first_text_s is not None],
            total_s=[round(reply.total_s, 3) for reply in replies if reply.total_s is not None],
            scores=scores,
        )


class Record(BaseModel):
    """One run, known by its start. The first three keys begin each line, in this order, in every format.

    The channel follows them, so that the runs of the others need not be parsed.
    """

    format: Literal[1] = 1
    """The number of the line's format; keys may be added without a new one."""
    log: Literal["chatproof"] = "chatproof"
    """The mark of a line that chatproof wrote."""
    started_at: Annotated[AwareDatetime, AfterValidator(within_reach)]
    """When the run began."""
    channel: ChannelName = "browser"
    """How the bot was reached."""
    sites: dict[str, str] = {}
    """A fingerprint of each project's site."""
    standing: str
    """The run's verdict: `passed`, `failed`, `broken`, `incomplete` or `untested`."""
    snapshot: Snapshot = Snapshot()
    """What the run measured, and with what."""
    tests: list[Entry]
    """The figures of each test."""

    @classmethod
    def of(cls, run: Run, standing: str) -> Self:
        tests = [Entry.of(result) for result in run.probes]
        return cls(
            started_at=run.started_at,
            channel=run.channel,
            sites=run.sites,
            standing=standing,
            snapshot=run.snapshot,
            tests=tests,
        )

    @property
    def site(self) -> SiteIdentity:
        return SiteIdentity(self.snapshot.labels.get(SITE_LABEL), self.sites)


@dataclass(frozen=True)
class History:
    """The oldest run first. `notices` say what could not be read."""

    runs: list[Record] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
