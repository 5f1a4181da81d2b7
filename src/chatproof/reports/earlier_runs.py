"""The recent runs, each kept whole in a folder of its own so that it cannot pass for the latest."""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from chatproof.errors import InputError
from chatproof.model.result import Run
from chatproof.reports.lock import locked
from chatproof.reports.recognition import recognise
from chatproof.reports.safe_text import as_json
from chatproof.reports.written import STATE_FOLDER, Written, is_draft, is_evidence, remove

EARLIER_FOLDER = "earlier-runs"
TIME_IN_A_NAME = "%Y-%m-%dT%H-%M-%S.%f"
# Each kind is counted by itself, so that reruns of single tests cannot push out the run in which they failed.
KEPT_OF_EACH_KIND = 5
_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{6}(?P<kind>|-files|-part)")

Kind = Literal["", "-files", "-part"]


def kind_of(run: Run | None) -> Kind:
    """A run without results was killed."""
    if not run or run.selection.filters:
        return "-part"
    return "-files" if run.selection.paths else ""


def keep(files: set[Path], out: Path, run: Run | None, kind: Kind) -> Path | None:
    """Moves a run's files out of `out`, and returns their new folder. The oldest run of that kind makes room."""
    remove(drafts := set(filter(is_draft, files)))
    if not (files := files - drafts):
        return None
    results = out / "results.json"
    start = run.started_at if run else datetime.fromtimestamp(min(path.stat().st_mtime for path in files), UTC)
    while os.path.lexists((folder := _folder(out, start, kind)) / results.name):  # the same shards were merged again
        start += timedelta(microseconds=1)
    for oldest in [one for one in kept_runs(out, kind) if one != folder][KEPT_OF_EACH_KIND - 1 :]:
        _discard(oldest)
    written = Written(folder)
    # results.json goes last: where there is no record, it vouches for the others.
    for path in sorted(files, key=lambda path: path == results):
        written.move_in(path, folder / _place(path, out))
    if run and _point_at_the_moved_evidence(run, out, files):
        data = run.model_dump(mode="json", exclude_unset=True)
        written.write(folder / results.name, f"{as_json(data, indent=1)}\n".encode())
    remove(files)
    return folder


def kept_runs(out: Path, kind: Kind | None = None) -> list[Path]:
    """The newest comes first. A folder that was renamed is the user's."""
    named = ((path, _NAME.fullmatch(path.name)) for path in (out / EARLIER_FOLDER).glob("*") if not path.is_symlink())
    return sorted((path for path, name in named if name and kind in (None, name["kind"])), reverse=True)


def home_of(out: Path) -> Path:
    """Returns the output folder in which a kept run was made, and any other folder as it is."""
    return out.parent.parent if out.parent.name == EARLIER_FOLDER else out


def _folder(out: Path, start: datetime, kind: Kind) -> Path:
    return out / EARLIER_FOLDER / f"{start.astimezone(UTC):{TIME_IN_A_NAME}}{kind}"


def _place(path: Path, out: Path) -> Path:
    """Returns its place in the kept folder. With --output or --alluredir, it may lie outside `out`."""
    path, out = Path(os.path.normpath(path)), Path(os.path.normpath(out))
    if not path.is_relative_to(out):
        return Path("test-results", *path.parts[-3:]) if is_evidence(path) else Path("allure-results", path.name)
    # A CI server that gathers every XML file below a folder must not find this one.
    return Path("junit.xml.old") if path == out / "junit.xml" else path.relative_to(out)


def _point_at_the_moved_evidence(run: Run, out: Path, moved: set[Path]) -> bool:
    """Returns whether any path has changed."""
    places = {os.path.normpath(path): _place(path, out).as_posix() for path in moved}
    has_changed = False
    for file in (file for result in run.probes for attempt in result.attempts for file in attempt.attachments):
        place = places.get(os.path.normpath(out / file.path), file.path)
        has_changed, file.path = has_changed or place != file.path, place
    return has_changed


def _discard(folder: Path) -> None:
    """Files that chatproof did not write stay, and so does a run that a command is reading."""
    with suppress(InputError, OSError):
        with locked(folder, "another run"):
            files = (written := Written(folder)).files()
            # A run that was moved on a full disk has no record.
            remove(files if folder / "results.json" in files else files | recognise(folder, files))
            written.forget()
        (folder / STATE_FOLDER / "lock").unlink(missing_ok=True)
        for path, _, _ in os.walk(folder, topdown=False):
            with suppress(OSError):
                Path(path).rmdir()
