"""Find the shards of a run, and check that they belong together."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chatproof.errors import InputError
from chatproof.model.result import Run, Shard
from chatproof.reports.earlier_runs import EARLIER_FOLDER
from chatproof.reports.lock import has_lock
from chatproof.reports.recognition import read_run
from chatproof.reports.written import is_plain_file

# An artifact may keep the path of the folder that was uploaded.
_DEEPEST = 3


@dataclass(frozen=True)
class Part:
    folder: Path
    run: Run
    shard: Shard


def output_folders(named: Path, depth: int = _DEEPEST) -> Iterator[Path]:
    """This one, and those below it. Links are not followed, and a shard's earlier runs are no shards."""
    if is_plain_file(named / "results.json") or has_lock(named):
        yield named
    try:
        children = sorted(entry.path for entry in os.scandir(named) if depth and entry.is_dir(follow_symlinks=False))
    except OSError:
        return
    for child in map(Path, children):
        if child.name != EARLIER_FOLDER:
            yield from output_folders(child, depth - 1)


def read_part(folder: Path) -> Part | None:
    run = read_run(folder / "results.json") if is_plain_file(folder / "results.json") else None
    return Part(folder, run, run.shard) if run and run.shard and 1 <= run.shard.number <= run.shard.total else None


def check_they_fit(parts: list[Part]) -> None:
    first = parts[0]
    by_number: dict[int, Part] = {}
    by_test: dict[str, Part] = {}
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


def missing_shards(parts: list[Part]) -> str | None:
    total, present = parts[0].shard.total, {part.shard.number for part in parts}
    if len(present) == total:
        return None
    first = [f"{number}/{total}" for number in range(1, min(total, len(present) + 10) + 1) if number not in present]
    more = f" and {count} more" if (count := total - len(present) - len(first)) else ""
    return f"the results of shard {', '.join(first)}{more} are missing"
