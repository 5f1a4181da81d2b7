"""`chatproof report` makes the Allure report of the latest run, after merging any shards that are named."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

from chatproof.console.exiting import STATUS_OF, Status
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.model.run import Run
from chatproof.reports.allure.files import allure_files_of, foreign_results
from chatproof.reports.allure.report import NODE_NEEDED, find_allure, make_report
from chatproof.reports.earlier_runs import EARLIER_FOLDER, home_of
from chatproof.reports.folder import SABOTAGE_FOLDER, OutputFolder
from chatproof.reports.full_disk import full_disk_behind
from chatproof.reports.gate import INCOMPLETE, standing
from chatproof.reports.history import history_up_to
from chatproof.reports.lock import has_lock, locked
from chatproof.reports.markdown import add_to_job_page
from chatproof.reports.overview import counts, is_a_part
from chatproof.reports.results_json import read_run
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.shards import ShardOutput, check_shards_fit, merge, missing_shards, output_folders, read_shard
from chatproof.reports.trend import Trend, trend_lines
from chatproof.reports.verdict import ReleaseVerdict


def write_report(shards: list[Path], out: Path | None) -> Status:
    """Make the report. Only after a merge does its status tell the run's verdict."""
    suite = load_suite(find_config(Path.cwd()), will_browse=False)
    path = suite.out_dir(out)
    folder = OutputFolder(path, suite.history_dir(home_of(path)))
    if not shards:
        for one in _with_a_later_sabotage(folder):
            if not has_lock(one.path):
                one.latest_run()  # leave nothing behind in a folder that is not ours
            with locked(one.path, "`chatproof report`"):
                _make_report(one)
        return Status.PASSED
    with locked(path, "`chatproof report`"):
        status = STATUS_OF[standing(_merge(shards, folder))]
        try:
            _make_report(folder)
        except (BrokenError, OSError) as error:  # must not hide that the bot failed
            print(f"ERROR: {for_terminal(str(full_disk_behind(error, path) or error))}", file=sys.stderr)
            return status or Status.BROKEN
        return status


def _with_a_later_sabotage(folder: OutputFolder) -> list[OutputFolder]:
    """Return the folders to report on: this one, and its sabotage's if that is newer.

    A run that could not start has left no results, and a sabotage's must not pass for them.
    """
    later = OutputFolder(folder.path / SABOTAGE_FOLDER, folder.history)
    if not (sabotage := read_run(later.results)):
        return [folder]
    if not (has_lock(folder.path) or os.path.lexists(folder.results)):
        return [later]
    return [folder, later] if sabotage.started_at > folder.latest_run().started_at else [folder]


def _merge(named: list[Path], folder: OutputFolder) -> Run:
    for path in named:
        _check_is_no_result(path, folder)
    if part := read_shard(folder.path):
        raise InputError(
            f"{shown(folder.path)}: holds shard {part.shard.number}/{part.shard.total}, which the merged run would "
            "replace; choose another folder with --out"
        )
    folder.create()
    folder.check_room(
        [*folder.run_files, folder.allure_report], [folder.allure_results, folder.evidence, folder.allure_report.parent]
    )
    with ExitStack() as locks:
        found = _find_parts(named, folder, locks)
        parts = [part for _, some in found for part in some]
        empty = [shown(path) for path, some in found if not some]
        # An earlier run must not pass for this one, unless it is the very run that was named by mistake.
        if parts or not any(_is_same(path, folder.path) for path in named):
            folder.clear()
        if not parts:
            raise InputError(
                f"{', '.join(empty)}: no results of a shard are there; name the output folders of "
                "`chatproof run --shard K/N`, or give the folder of a whole run as --out"
            )
        check_shards_fit(parts)
        for name in empty:
            _warn(f"{name}: no results of a shard are there")
        run = merge(parts, folder)
    _warn(add_to_job_page(run))
    print(f"Merged {run.environment['Shards']} shards into {for_terminal(shown(folder.path))}: {counts(run)}.")
    print(for_terminal(ReleaseVerdict.of(run).sentence))
    for reason in filter(None, [missing_shards(parts), run.environment.get(INCOMPLETE)]):
        print(f"ERROR: this is not a whole run: {for_terminal(reason)}", file=sys.stderr)
    if standing(run) == "untested":
        print("ERROR: every test was skipped, so the bot was not tested", file=sys.stderr)
    return run


def _check_is_no_result(named: Path, folder: OutputFolder) -> None:
    """Raise InputError for a slip such as `chatproof report reports/allure-results`, as a merge clears the folder."""
    own = [folder.allure_results, folder.allure_report.parent, folder.evidence, folder.path / SABOTAGE_FOLDER]
    is_own = any(_is_same(named, path) for path in [*own, folder.history])
    is_own |= EARLIER_FOLDER in (named.name, named.parent.name)
    if named.exists() and (named.is_file() or (is_own and not any(map(read_shard, output_folders(named))))):
        raise InputError(
            f"{shown(named)}: is not the output folder of a shard; for the latest run's report, name nothing: "
            "`chatproof report`, with --out if the run had it or is an earlier one"
        )


def _find_parts(named: list[Path], folder: OutputFolder, locks: ExitStack) -> list[tuple[Path, list[ShardOutput]]]:
    """Return the shards below each named path, and lock their folders."""
    held = {os.path.realpath(folder.path)}
    found = []
    for path in named:
        folders = list(output_folders(path))
        for one in folders:
            # No run can be writing to a folder that is read-only.
            if has_lock(one) and os.access(one, os.W_OK) and os.path.realpath(one) not in held:
                held.add(os.path.realpath(one))
                locks.enter_context(locked(one, "`chatproof report`"))
        parts = {one: read_shard(one) for one in folders}
        for file in (one / "results.json" for one, part in parts.items() if not part):
            if file.is_file() and not read_run(file):
                _warn(f"{shown(file)}: is damaged, or not chatproof's, and is left out")
        found.append((path, list(filter(None, parts.values()))))
    return found


def _make_report(folder: OutputFolder) -> None:
    run = folder.latest_run()
    if run.shard and is_a_part(run):
        _warn(f"this is only shard {run.shard.number}/{run.shard.total}; `chatproof report DIR...` merges the shards")
    _warn(foreign_results(folder.allure_results, allure_files_of(folder.path, run)))
    trend = Trend.of(history_up_to(folder.history, run))
    if allure := find_allure():
        subject = " of the sabotage" * (run.kind == "sabotage")
        print(f"The Allure report{subject} is at {make_report(allure, folder, run, trend).as_uri()}")
    else:
        print(
            f"No report was made, as neither `allure` nor `npx` is on PATH. Install {NODE_NEEDED} "
            "(https://nodejs.org), or Allure (https://allurereport.org), and run `chatproof report` again. "
            f"The results are kept in {shown(folder.allure_results)}."
        )
    for line in trend_lines(trend):
        print(line)


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _warn(warning: str | None) -> None:
    if warning:
        print(f"Warning: {for_terminal(warning)}", file=sys.stderr)
