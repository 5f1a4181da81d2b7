"""The history folder: a log with the figures of every run, and a copy of each run's results.json.

Nothing in it is ever removed. Runs of several sites and channels may share it, and a report shows only those of its
own. The log and the copies stand in for each other, as a user may delete either.
"""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import get_args

from chatproof.model.backends import BackendName, ChannelName
from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.model.result import Result, Run
from chatproof.reports import history_log
from chatproof.reports.earlier_runs import TIME_IN_A_NAME
from chatproof.reports.overview import is_a_part, is_a_whole_run, standing
from chatproof.reports.results_json import read_run
from chatproof.reports.site_identity import SITE_LABEL, SiteIdentity

LOG_NAME = "log.jsonl"
_RUNS_IN_A_REPORT = 20
_RUNS_IN_A_TREND = 30


@dataclass(frozen=True)
class History:
    """The runs that a report shows, the oldest first. `notices` say what could not be read."""

    runs: list[LoggedRun] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def record_of(run: Run) -> LoggedRun:
    """Returns what the log keeps of a run."""
    return LoggedRun(
        started_at=run.started_at,
        channel=run.channel,
        sites=run.sites,
        standing=standing(run),
        snapshot=run.snapshot,
        tests=[_entry_of(result) for result in run.probes],
    )


def copy_path(folder: Path, run: Run) -> Path:
    """Returns where the history keeps its copy of the run. A shard's lies apart, where no report finds it."""
    name, suffix = run.started_at.strftime(TIME_IN_A_NAME), _channel_suffix(run.channel)
    if run.shard and is_a_part(run):
        return folder / "shards" / f"{name}-{run.shard.number}-of-{run.shard.total}{suffix}.json"
    return folder / f"{name}{suffix}.json"


def history_up_to(folder: Path, latest: Run) -> History:
    """Returns the last runs of its channel and site, ending with it. One that the log lacks is read from its copy."""
    if latest.kind == "sabotage":
        return History()
    wanted, site, copies = _RUNS_IN_A_TREND - 1, SiteIdentity.of(latest), _copies(folder, latest.channel)

    def is_of_the_site(record: LoggedRun) -> bool:
        copy = copies.pop(record.started_at, None)
        # An old line has no fingerprints, but its copy has the address.
        if copy and not record.sites and (run := read_run(copy)):
            return site.matches(SiteIdentity.of(run))
        return site.matches(SiteIdentity(record.snapshot.labels.get(SITE_LABEL), record.sites))

    logged, notices = history_log.read(folder / LOG_NAME, latest.started_at, wanted, latest.channel, is_of_the_site)
    records = {record.started_at: record for record in logged}
    found = 0
    for start in sorted({*records, *(start for start in copies if start < latest.started_at)}, reverse=True):
        run = _whole_run(copies[start], latest.channel) if start in copies else None
        if run and site.matches(SiteIdentity.of(run)):
            records.setdefault(run.started_at, record_of(run))
        if (found := found + (start in records)) == wanted:
            break
    earlier = [records[start] for start in sorted(records) if start < latest.started_at][-wanted:]
    return History([*earlier, record_of(latest)], notices)


def runs_before(folder: Path, latest: Run) -> list[Run]:
    """Returns the earlier runs of its history that still have their copy, the newest first."""
    copies, earlier = _copies(folder, latest.channel), reversed(history_up_to(folder, latest).runs[:-1])
    runs = (_whole_run(copies[one.started_at], latest.channel) for one in earlier if one.started_at in copies)
    return list(islice(filter(None, runs), _RUNS_IN_A_REPORT))


def may_be_of(channel: ChannelName, copy: Path) -> bool:
    """Tells by its name whether a copy in the history is of this channel, so that others need not be opened."""
    named = (name for name in get_args(BackendName) if copy.stem.endswith(_channel_suffix(name)))
    return next(named, "browser") == channel


def _channel_suffix(channel: ChannelName) -> str:
    """Returns how the name of a copy ends, so that the runs of other channels need not be opened."""
    return "" if channel == "browser" else f"-{channel}"


def _copies(folder: Path, channel: ChannelName) -> dict[datetime, Path]:
    """Lists the channel's copies by the start that their names tell, without opening any."""
    copies = {}
    for path in folder.glob("*.json"):
        with suppress(ValueError):
            copies[datetime.strptime(path.stem, TIME_IN_A_NAME + _channel_suffix(channel)).replace(tzinfo=UTC)] = path
    return copies


def _whole_run(copy: Path, channel: ChannelName) -> Run | None:
    run = read_run(copy)
    return run if run and is_a_whole_run(run) and run.channel == channel else None


def _entry_of(result: Result) -> LoggedTest:
    turns = [turn for attempt in result.samples for turn in attempt.turns]
    # The time of a reply that never ended is the suite's own limit, and says nothing of the bot.
    replies = [turn.reply for turn in turns if turn.reply.outcome == "answered"]
    scores: dict[str, list[float]] = defaultdict(list)
    for check in (check for turn in turns for check in turn.checks):
        if check.score is not None and math.isfinite(check.score):
            scores[check.name].append(check.score)
    verdicts = result.sample_verdicts
    return LoggedTest(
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
