"""Keeps the recent runs, each whole in a folder of its own, so that none can pass for the latest."""

import os
import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from chatproof.errors import InputError
from chatproof.model.run import Run
from chatproof.reports.history import TIME_IN_A_NAME
from chatproof.reports.lock import locked
from chatproof.reports.results_json import read_run, results_json
from chatproof.reports.written_files import STATE_FOLDER, WrittenFiles, is_evidence, remove

EARLIER_FOLDER = "earlier-runs"
# Each kind is counted by itself, so that reruns of single tests cannot push out the run in which they failed.
KEPT_OF_EACH_KIND = 5
_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{6}(?P<kind>|-files|-part)")

# The end of a kept folder's name: the run played the whole suite, some of its files, or only some tests.
RunKind = Literal["", "-files", "-part"]


def keep_run(out: Path, own: set[Path], unproven: set[Path], kind: RunKind | None) -> Path | None:
    """Moves a run's files out of `out`, and returns their new folder. The oldest run of that kind makes room.

    The `unproven` files get no place on the new folder's record, so that nothing ever removes them.
    """
    remove(drafts := {path for path in own if path.name.endswith(("-draft", ".tmp"))})
    own, results = own - drafts, out / "results.json"
    if not (files := own | unproven):
        return None
    run = read_run(results) if results in files else None
    kind = _kind_of(run) if kind is None else kind
    start = run.started_at if run else datetime.fromtimestamp(min(path.stat().st_mtime for path in files), UTC)
    start = start.astimezone(UTC)
    while os.path.lexists((folder := out / EARLIER_FOLDER / f"{start:{TIME_IN_A_NAME}}{kind}") / results.name):
        start += timedelta(microseconds=1)  # the same shards were merged again
    for oldest in [one for one in kept_runs(out, kind) if one != folder][KEPT_OF_EACH_KIND - 1 :]:
        _discard(oldest)
    written = WrittenFiles(folder)
    # results.json goes last, so that a move which is cut short goes on in the same folder.
    for path in sorted(files, key=lambda path: path == results):
        (target := folder / _place(path, out)).parent.mkdir(parents=True, exist_ok=True)
        if path in own:
            written.expect(path, target)
        shutil.move(path, target)
    if len(written.files()) < len(own):  # the disk is full, and files that are not on record would stay for ever
        written.take_record_of(WrittenFiles(out))
    if run and results in own and _point_at_the_moved_evidence(run, out, files):
        written.write(folder / results.name, results_json(run, exclude_unset=True))
    remove(files)  # they are gone, but their empty folders are not
    return folder


def kept_runs(out: Path, kind: RunKind | None = None) -> list[Path]:
    """Returns the folders of the earlier runs, the newest first. A folder that was renamed is the user's."""
    named = ((path, _NAME.fullmatch(path.name)) for path in (out / EARLIER_FOLDER).glob("*") if not path.is_symlink())
    return sorted((path for path, name in named if name and kind in (None, name["kind"])), reverse=True)


def home_of(out: Path) -> Path:
    """Returns the output folder in which a kept run was made, and any other folder as it is."""
    return out.parent.parent if out.parent.name == EARLIER_FOLDER else out


def _kind_of(run: Run | None) -> RunKind:
    if not run or run.selection.filters:  # one without results was killed
        return "-part"
    return "-files" if run.selection.paths else ""


def _place(path: Path, out: Path) -> Path:
    """Returns a file's place in the kept folder. With --output or --alluredir, it may lie outside `out`."""
    path, out = Path(os.path.normpath(path)), Path(os.path.normpath(out))
    if not path.is_relative_to(out):
        return Path("test-results", *path.parts[-3:]) if is_evidence(path) else Path("allure-results", path.name)
    # A CI server that gathers every XML file below a folder must not find this one.
    return Path("junit.xml.old") if path == out / "junit.xml" else path.relative_to(out)


def _point_at_the_moved_evidence(run: Run, out: Path, moved: set[Path]) -> bool:
    """Updates the paths of the run's attachments, and returns whether any has changed."""
    places = {os.path.normpath(path): _place(path, out).as_posix() for path in moved}
    has_changed = False
    for file in (file for result in run.probes for attempt in result.attempts for file in attempt.attachments):
        place = places.get(os.path.normpath(out / file.path), file.path)
        has_changed, file.path = has_changed or place != file.path, place
    return has_changed


def _discard(folder: Path) -> None:
    """Removes a kept run, unless a command is reading it. Files that chatproof did not write stay."""
    with suppress(InputError, OSError):
        with locked(folder, "another run"):
            written = WrittenFiles(folder)
            remove(written.files())
            written.forget()
        (folder / STATE_FOLDER / "lock").unlink(missing_ok=True)
        for path, _, _ in os.walk(folder, topdown=False):
            with suppress(OSError):
                Path(path).rmdir()
