"""The history folder: a log with the figures of every run, and a copy of each run's results.json.

Nothing in it is ever removed. Runs of several sites and channels may share it, and a report shows only those of its
own. The log and the copies stand in for each other, as a user may delete either.

The log has a line of JSON for each run. Several runs may write at once, and people edit and join logs. So no line is
ever changed, and a damaged one costs no other.
"""

import codecs
import json
import math
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal, get_args

from filelock import lock_descriptor, unlock_descriptor
from pydantic import AwareDatetime, BaseModel, ValidationError

from chatproof.errors import InputError
from chatproof.model.backends import BackendName, ChannelName
from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.reports.gate import standing
from chatproof.reports.overview import is_a_part, is_a_whole_run
from chatproof.reports.results_json import read_run
from chatproof.reports.site_identity import SITE_LABEL, SiteIdentity
from chatproof.reports.wording import listed
from chatproof.reports.written_files import is_plain_file

TIME_IN_A_NAME = "%Y-%m-%dT%H-%M-%S.%f"
LOG_NAME = "log.jsonl"
_RUNS_IN_A_REPORT = 20
_RUNS_IN_A_TREND = 30
_PATIENCE_S = 30
_HEAD = b'{"format":1,"log":"chatproof"'
# A power cut can leave zeros where a write was under way.
_PADDING = b" \t\r\n\0" + codecs.BOM_UTF8


@dataclass(frozen=True)
class History:
    """The runs that a report shows, the oldest first. `notices` say what could not be read."""

    runs: list[LoggedRun]
    notices: list[str]


class _RecordHead(BaseModel):
    """The keys by which a record is sorted. A log gets long, so only the records that are shown are read whole."""

    format: int
    log: Literal["chatproof"]
    started_at: AwareDatetime | None = None
    channel: str = "browser"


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


def append_to_log(path: Path, record: LoggedRun) -> None:
    """Adds the record, unless it is already the log's last one for that run. Raises InputError."""
    # In ASCII, which an editor keeps whatever it takes the encoding for.
    line = json.dumps(record.model_dump(mode="json"), separators=(",", ":")).encode()
    not_ours = InputError(
        f"{path}: this run was not added, as what is there is a link, or not chatproof's log in UTF-8; "
        "move it, or choose another chat.historyDir"
    )
    if os.path.lexists(path) and not is_plain_file(path):
        raise not_ours
    try:
        with path.open("a+b") as file, _locked(file) as may_write:
            if not may_write:
                raise InputError(f"{path}: this run was not added, as another process has held the log for too long")
            file.seek(0)
            content = file.read()
            if not (re.search(rb'"log": ?"chatproof"', content) or _HEAD.startswith(content.strip(_PADDING))):
                raise not_ours
            last_of_this_run = content.rfind(line.partition(b',"channel"')[0])
            if not content.startswith(line, last_of_this_run):
                file.write((b"" if content[-1:] in (b"", b"\n") else b"\n") + line + b"\n")
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"{path}: could not be written: {error.strerror}") from None


def history_up_to(folder: Path, latest: Run) -> History:
    """Returns the last runs of its channel and site, ending with it. One that the log lacks is read from its copy."""
    if latest.kind == "sabotage":
        return History([], [])
    log, copies = _Log(folder / LOG_NAME, latest.channel), _copies(folder, latest.channel)
    site, runs = SiteIdentity.of(latest), [record_of(latest)]
    for start in sorted((start for start in {*log.lines, *copies} if start < latest.started_at), reverse=True):
        record = log.record_at(start)
        # An old line has no fingerprints, but its copy has the address.
        if not (record and record.sites) and (run := _whole_run(copies.get(start), latest.channel)):
            runs += [record or record_of(run)] if site.matches(SiteIdentity.of(run)) else []
        elif record and site.matches(SiteIdentity(record.snapshot.labels.get(SITE_LABEL), record.sites)):
            runs.append(record)
        if len(runs) == _RUNS_IN_A_TREND:
            break
    return History(runs[::-1], log.notices())


def note_changes(folder: Path, run: Run) -> None:
    """Fills in what is new and what is fixed. A test is held against its own last verdict, as runs may leave it out."""
    earlier = history_up_to(folder, run).runs[:-1]
    was = {test.test: test.verdict for one in earlier for test in one.tests if test.verdict in ("passed", "failed")}
    run.gate.compared_with = earlier[-1].started_at if earlier else None
    failed, passed = ([one.test for one in run.probes if one.verdict == verdict] for verdict in ("failed", "passed"))
    run.gate.new = [test for test in failed if earlier and was.get(test) != "failed"]
    run.gate.fixed = [test for test in passed if was.get(test) == "failed"]


def runs_before(folder: Path, latest: Run) -> list[Run]:
    """Returns the earlier runs of its history that still have their copy, the newest first."""
    copies, earlier = _copies(folder, latest.channel), reversed(history_up_to(folder, latest).runs[:-1])
    runs = (_whole_run(copies.get(one.started_at), latest.channel) for one in earlier)
    return list(islice(filter(None, runs), _RUNS_IN_A_REPORT))


def may_be_of(channel: ChannelName, copy: Path) -> bool:
    """Tells by its name whether a copy in the history is of this channel, so that others need not be opened."""
    named = (name for name in get_args(BackendName) if copy.stem.endswith(_channel_suffix(name)))
    return next(named, "browser") == channel


class _Log:
    """The numbered lines of one channel's runs, by their start, and the lines that could not be read."""

    def __init__(self, path: Path, channel: ChannelName) -> None:
        self.lines: dict[datetime, list[tuple[int, bytes]]] = {}
        self._damaged, self._newer, self._errors = set[int](), set[int](), list[str]()
        try:
            if is_plain_file(path):
                with path.open("rb") as file, _locked(file):
                    for number, line in enumerate(file, 1):
                        self._sort_in(number, line, channel)
            elif os.path.lexists(path):
                self._errors.append(f"{LOG_NAME}: is a link, or no file, and was not read")
        except OSError as error:
            self._errors.append(f"{LOG_NAME}: could not be read: {error.strerror}")

    def record_at(self, start: datetime) -> LoggedRun | None:
        """Returns the run's last sound record, as shards that are merged anew supersede their earlier one."""
        for number, text in reversed(self.lines.get(start, [])):
            try:
                return LoggedRun.model_validate(json.loads(text))
            except ValueError:
                self._damaged.add(number)
        return None

    def notices(self) -> list[str]:
        skipped = [
            (sorted(self._damaged), "damaged, and skipped; delete what you do not want to repair"),
            (sorted(self._newer), "written by a newer chatproof, and skipped; upgrade to see those runs"),
        ]
        return self._errors + [
            f"{LOG_NAME}, line{'s' * (len(numbers) > 1)} {listed([*map(str, numbers)], 5)}: {why}"
            for numbers, why in skipped
            if numbers
        ]

    def _sort_in(self, number: int, line: bytes, channel: ChannelName) -> None:
        # A line has two records if logs were joined without a line break. Inside a record, JSON escapes _HEAD's quotes.
        for text in filter(None, (part.strip(_PADDING) for part in line.replace(_HEAD, b"\n" + _HEAD).split(b"\n"))):
            head = None
            with suppress(ValidationError):
                head = _RecordHead.model_validate_json(text)
            if head and head.format > 1:
                self._newer.add(number)
            elif not (head and head.started_at):
                self._damaged.add(number)
            elif head.channel == channel:
                self.lines.setdefault(head.started_at, []).append((number, text))


@contextmanager
def _locked(file: BinaryIO) -> Iterator[bool]:
    """Locks the log, and yields False if the wait was in vain. The system frees the lock of a killed process."""
    deadline = time.monotonic() + _PATIENCE_S
    try:
        while not (is_held := lock_descriptor(file.fileno(), blocking=False)) and time.monotonic() < deadline:
            time.sleep(0.02)
        may_go_on = is_held
    except OSError:  # this file system has no locks; one write at the end is the next best thing
        is_held, may_go_on = False, True
    try:
        yield may_go_on
    finally:
        if is_held:
            unlock_descriptor(file.fileno())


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


def _whole_run(copy: Path | None, channel: ChannelName) -> Run | None:
    run = read_run(copy) if copy else None
    return run if run and is_a_whole_run(run) and run.channel == channel else None


def _entry_of(result: Result) -> LoggedTest:
    turns = result.turns
    replies = [turn.reply for turn in turns if turn.shows_the_bots_speed]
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
