"""Make one run of its shards. Their files may have come from anywhere, so no path in them is trusted."""

import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.model.result import Result, Run, Snapshot
from chatproof.reports.allure_files import ATTACHMENT_NAME, ITEM_NAME, AllureFiles, attachment_holders, read_item
from chatproof.reports.allure_results import write_run
from chatproof.reports.digest import INCOMPLETE
from chatproof.reports.folder import OutputFolder
from chatproof.reports.shards import Part, missing_shards
from chatproof.reports.written import EVIDENCE_NAME, is_plain_file, new_run_name


def merge(parts: list[Part], folder: OutputFolder) -> Run:
    """Into a folder that has been cleared."""
    parts = sorted(parts, key=lambda part: part.shard.number)
    run_name, run, missing = new_run_name(), _joined(parts), missing_shards(parts)
    if missing:  # as a test, so that every report is red
        name = "missing shards"
        result = Result(id=name, test=name, verdict="broken", reason=missing, started_at=run.started_at, duration_s=0)
        run.probes.append(result.model_copy(update={"channel": run.channel}))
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


def _joined(parts: list[Part]) -> Run:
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


def _environment(parts: list[Part]) -> dict[str, str]:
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
    values: dict[str, dict[str, None]] = {}
    for table in tables:
        for key, value in table.items():
            values.setdefault(key, {})[value] = None
    return {key: ", ".join(each) for key, each in values.items()}


def _copy_evidence(part: Part, folder: OutputFolder, target: Path) -> None:
    """And point the part's results at the copies."""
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


def _copy_allure_files(part: Part, allure: AllureFiles) -> None:
    own = [path for path in OutputFolder(part.folder, part.folder).own_files() if _is_inside(path, part.folder)]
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
            allure.report_attached_file(source, attachment["source"])


def _is_inside(path: Path, folder: Path) -> bool:
    return is_plain_file(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
