"""Finds the shards of a run, checks that they belong together, and merges them.

Their files may have come from anywhere, so no path in them is trusted.
"""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from chatproof.errors import InputError
from chatproof.model.gate import rank_of
from chatproof.model.result import Result
from chatproof.model.run import Gate, Run, Shard, Snapshot
from chatproof.reports.allure import files as allure_files
from chatproof.reports.allure.results import write_run
from chatproof.reports.earlier_runs import EARLIER_FOLDER
from chatproof.reports.folder import OutputFolder
from chatproof.reports.gate import INCOMPLETE
from chatproof.reports.lock import has_lock
from chatproof.reports.results_json import read_run
from chatproof.reports.wording import listed
from chatproof.reports.written_files import is_evidence, is_inside, is_plain_file, new_run_name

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
    with suppress(OSError):
        for child in sorted(named.iterdir()) if depth else []:
            if child.name != EARLIER_FOLDER and child.is_dir() and not child.is_symlink():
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
    missing = [f"{number}/{total}" for number in range(1, total + 1) if number not in present]
    return f"the results of shard {listed(missing, 10)} are missing" if missing else None


def merge(parts: list[ShardOutput], folder: OutputFolder) -> Run:
    """Saves the shards as one run, with their evidence, in a folder that has been cleared."""
    parts = sorted(parts, key=lambda part: part.shard.number)
    run_name, run, missing = new_run_name(), _joined(parts), missing_shards(parts)
    if missing:  # as a test, so that every report is red
        name = "missing shards"
        result = Result(id=name, test=name, verdict="broken", reason=missing, started_at=run.started_at, duration_s=0)
        result.channel = run.channel
        run.probes.append(result)
    allure = allure_files.AllureFiles(folder.allure_results, folder.written, run_name)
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
    environments = (
        {
            key: f"shard {part.shard.number}: {value}" if key == INCOMPLETE else value
            for key, value in part.run.environment.items()
            if key != "Browser" or part.run.probes  # a shard with no test starts none
        }
        for part in parts
    )
    return Run(
        channel=runs[0].channel,
        sites=runs[0].sites,
        selection=runs[0].selection,
        started_at=start,
        duration_s=round((end - start).total_seconds(), 3),
        environment=_joined_values(environments) | {"Shards": f"{len(parts)} of {parts[0].shard.total}"},
        snapshot=Snapshot(
            labels=_joined_values(run.snapshot.labels for run in runs),
            graders=_joined_values(run.snapshot.graders for run in runs),
        ),
        gate=Gate(fail_on=max((run.gate.fail_on for run in runs), key=rank_of)),  # the strictest
        not_run=sorted(test for run in runs for test in run.not_run),
        probes=sorted((result for run in runs for result in run.probes), key=lambda result: result.test),
    )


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
            if not (is_evidence(source) and is_inside(source, part.folder)):
                result.warnings.append(f"its {attachment.kind} is not in the shard's folder, and was left out")
                continue
            copy = target / f"{source.parent.name[-80:]}-{part.shard.number}-{number}" / source.name
            folder.written.add(copy, source)
            attempt.attachments.append(attachment.model_copy(update={"path": copy.relative_to(folder.path).as_posix()}))


def _copy_allure_files(part: ShardOutput, allure: allure_files.AllureFiles) -> None:
    own = [path for path in allure_files.allure_files_of(part.folder, part.run) if is_inside(path, part.folder)]
    attachments = {path.name: path for path in own if allure_files.ATTACHMENT_NAME.fullmatch(path.name)}
    for path in own:
        if not ((name := allure_files.ITEM_NAME.fullmatch(path.name)) and (item := allure_files.read_item(path))):
            continue
        with suppress(TypeError, KeyError, AttributeError):  # damaged; write_run gives its test a bare result
            for holder in allure_files.attachment_holders(item):
                holder["attachments"] = [one for one in holder["attachments"] if one["source"] in attachments]
                for attachment in holder["attachments"]:
                    source = attachments[attachment["source"]]
                    attachment["source"] = f"{uuid.uuid4()}-attachment{source.suffix}"
                    allure.written.add(allure.folder / attachment["source"], source)
            allure.write_item(name["kind"], item)
