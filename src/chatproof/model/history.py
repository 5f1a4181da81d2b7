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
    """One test in one run. `passed`, `failed` and `broken` count its samples."""

    id: str
    test: str
    project: str | None = None
    verdict: Verdict | Literal["skipped"]
    passed: NonNegativeInt
    failed: NonNegativeInt
    broken: NonNegativeInt
    probe_hash: str = ""
    first_text_s: list[Seconds] = []
    total_s: list[Seconds] = []
    scores: dict[str, list[FiniteFloat]] = {}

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
    log: Literal["chatproof"] = "chatproof"
    started_at: Annotated[AwareDatetime, AfterValidator(within_reach)]
    channel: ChannelName = "browser"
    sites: dict[str, str] = {}
    standing: str
    snapshot: Snapshot = Snapshot()
    tests: list[Entry]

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
