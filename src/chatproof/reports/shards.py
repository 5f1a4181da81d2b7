"""Finds the shards of a run, checks that they belong together, and merges them.

Their files may have come from anywhere, so no path in them is trusted.
"""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.model.result import Result, Run, Shard, Snapshot
from chatproof.reports.allure.files import (
    ATTACHMENT_NAME,
    ITEM_NAME,
    AllureFiles,
    allure_files_of,
    attachment_holders,
    read_item,
)
from chatproof.reports.allure.results import write_run
from chatproof.reports.earlier_runs import EARLIER_FOLDER
from chatproof.reports.folder import OutputFolder
from chatproof.reports.lock import has_lock
from chatproof.reports.overview import INCOMPLETE
from chatproof.reports.results_json import read_run
from chatproof.reports.written_files import EVIDENCE_NAME, is_plain_file, new_run_name

# An artifact may keep the path of the folder that was uploaded.
_DEEPEST = 3


@dataclass(frozen=True)
class ShardOutput:
    """The output folder of one shard, with the run that it holds."""

    folder: Path
    run: Run
    shard: Shard


def output_folders(named: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """Yields the output folders at or below this one. Links and a shard's earlier runs are passed over."""
    if is_plain_file(named / "results.json") or has_lock(named):
        yield named
    try:
        children = sorted(entry.path for entry in os.scandir(named) if depth and entry.is_dir(follow_symlinks=False))
    except OSError:
        return
    for child in map(Path, children):
        if child.name != EARLIER_FOLDER:
            yield from output_folders(child, depth - 1)


def read_shard(folder: Path) -> ShardOutput | None:
    """Returns the shard in this output folder, or None if it holds none."""
    run = read_run(folder / "results.json") if is_plain_file(folder / "results.json") else None
    if run and run.shard and 1 <= run.shard.number <= run.shard.total:
        return ShardOutput(folder, run, run.shard)
    return None


def check_shards_fit(parts: list[ShardOutput]) -> None:
    """Raises InputError unless these are different shards of one run."""
    first = parts[0]
    by_number: dict[int, ShardOutput] = {}
    by_test: dict[str, ShardOutput] = {}
    for part in parts:
        name = f"shard {part.shard.number}/{part.shard.total}"
        if part.shard.total != first.shard.total:
            raise InputError(
                f"{part.folder}: is {name}, but {first.folder} is one of {first.shard.total}; "
                "merge only the shards of one run"
            )
        if part.run.channel != first.run.channel:
            raise InputError(
                f"{part.folder}: {name} ran with --channel {part.run.channel}, but {first.folder} with "
                f"{first.run.channel}; merge the shards of each channel by themselves"
            )
        if part.shard.selection != first.shard.selection:
            raise InputError(
                f"{part.folder}: {name} was cut from another selection of tests than {first.folder}; "
                "run every shard on the same suite, with the same arguments"
            )
        if (other := by_number.setdefault(part.shard.number, part)) is not part:
            raise InputError(f"{part.folder}: {name} is given twice, also as {other.folder}; leave one out")
        for test in (*(result.test for result in part.run.probes), *part.run.not_run):
            if (other := by_test.setdefault(test, part)) is not part:
                raise InputError(f"{part.folder}: {test} is in {other.folder} too; merge only the shards of one run")


def missing_shards(parts: list[ShardOutput]) -> str | None:
    """Returns a sentence that names the missing shards, or None if all are there."""
    total, present = parts[0].shard.total, {part.shard.number for part in parts}
    if len(present) == total:
        return None
    first = [f"{number}/{total}" for number in range(1, min(total, len(present) + 10) + 1) if number not in present]
    more = f" and {count} more" if (count := total - len(present) - len(first)) else ""
    return f"the results of shard {', '.join(first)}{more} are missing"


def merge(parts: list[ShardOutput], folder: OutputFolder) -> Run:
    """Saves the shards as one run, with their evidence, in a folder that has been cleared."""
    parts = sorted(parts, key=lambda part: part.shard.number)
    run_name, run, missing = new_run_name(), _joined(parts), missing_shards(parts)
    if missing:  # as a test, so that every report is red
        name = "missing shards"
        result = Result(id=name, test=name, verdict="broken", reason=missing, started_at=run.started_at, duration_s=0)
        result.channel = run.channel
        run.probes.append(result)
    allure = AllureFiles(folder.allure_results, folder.written, run_name)
    try:
        for part in parts:
            _copy_evidence(part, folder, folder.evidence / run_name)
            _copy_allure_files(part, allure)
        write_run(allure, run)
    except OSError as error:
        raise InputError(f"{error.filename or folder.path}: could not be merged: {error.strerror}") from None
    folder.save(run, in_history=not missing)
    return run


def _joined(parts: list[ShardOutput]) -> Run:
    runs = [part.run for part in parts]
    start = min(run.started_at for run in runs)
    end = max(run.started_at + timedelta(seconds=run.duration_s) for run in runs)
    return Run(
        channel=runs[0].channel,
        sites=runs[0].sites,
        selection=runs[0].selection,
        started_at=start,
        duration_s=round((end - start).total_seconds(), 3),
        environment=_environment(parts),
        snapshot=Snapshot(
            labels=_joined_values(run.snapshot.labels for run in runs),
            graders=_joined_values(run.snapshot.graders for run in runs),
        ),
        not_run=sorted(test for run in runs for test in run.not_run),
        probes=sorted((result for run in runs for result in run.probes), key=lambda result: result.test),
    )


def _environment(parts: list[ShardOutput]) -> dict[str, str]:
    each = (
        {
            key: f"shard {part.shard.number}: {value}" if key == INCOMPLETE else value
            for key, value in part.run.environment.items()
            if key != "Browser" or part.run.probes  # a shard with no test starts none
        }
        for part in parts
    )
    return _joined_values(each) | {"Shards": f"{len(parts)} of {parts[0].shard.total}"}


def _joined_values(tables: Iterable[dict[str, str]]) -> dict[str, str]:
    """Merges the tables. Where they differ on a key, its values are listed."""
    values: dict[str, dict[str, None]] = {}
    for table in tables:
        for key, value in table.items():
            values.setdefault(key, {})[value] = None
    return {key: ", ".join(each) for key, each in values.items()}


def _copy_evidence(part: ShardOutput, folder: OutputFolder, target: Path) -> None:
    """Copies a shard's screenshots, traces and videos, and points its results at the copies."""
    attempts = [(result, attempt) for result in part.run.probes for attempt in result.attempts]
    for number, (result, attempt) in enumerate(attempts, 1):
        given, attempt.attachments = attempt.attachments, []
        for attachment in given:
            source = part.folder / attachment.path
            if not (EVIDENCE_NAME.fullmatch(source.name) and _is_inside(source, part.folder)):
                result.warnings.append(f"its {attachment.kind} is not in the shard's folder, and was left out")
                continue
            copy = target / f"{source.parent.name[-80:]}-{part.shard.number}-{number}" / source.name
            folder.written.add(copy, source)
            attempt.attachments.append(attachment.model_copy(update={"path": copy.relative_to(folder.path).as_posix()}))


def _copy_allure_files(part: ShardOutput, allure: AllureFiles) -> None:
    own = [path for path in allure_files_of(part.folder, part.run) if _is_inside(path, part.folder)]
    attachments = {path.name: path for path in own if ATTACHMENT_NAME.fullmatch(path.name)}
    for path in own:
        if (name := ITEM_NAME.fullmatch(path.name)) and (item := read_item(path)):
            with suppress(TypeError, KeyError, AttributeError):  # damaged; write_run gives its test a bare result
                _copy_attachments(item, attachments, allure)
                allure.write_item(name["kind"], item)


def _copy_attachments(item: dict[str, Any], files: dict[str, Path], allure: AllureFiles) -> None:
    for holder in attachment_holders(item):
        holder["attachments"] = [one for one in holder["attachments"] if one["source"] in files]
        for attachment in holder["attachments"]:
            source = files[attachment["source"]]
            attachment["source"] = f"{uuid.uuid4()}-attachment{source.suffix}"
            allure.copy_attachment(source, attachment["source"])


def _is_inside(path: Path, folder: Path) -> bool:
    return is_plain_file(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
