"""Read a stored run, as people keep it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.json_file import bare, parse_json
from chatproof.loading.migration import migrated
from chatproof.loading.problems import explain
from chatproof.loading.tree import Tree
from chatproof.model.result import Run

# Every reply of every repeat is in it.
_MAX_BYTES = 2**30
# Each key of a Run has a default, so that `{}` would do for one.
_KEYS = {"format", "started_at", "probes"}
_FIX = "name the results.json that a run wrote, or its copy in the history folder"


@dataclass(frozen=True)
class Stored:
    path: Path
    run: Run

    @property
    def name(self) -> str:
        return shown(self.path)


def read_stored(path: Path) -> Stored:
    """A results file, or the output folder that holds one."""
    if path.is_dir():
        if not (path / "results.json").exists():
            raise InputError(
                f"{shown(path)}: this folder has no results.json, so it is no output folder or its run did not "
                f"finish; {_FIX}"
            )
        path /= "results.json"
    try:
        text = read_text(path, _MAX_BYTES)
        run = _read_quickly(text) or _read_with_care(parse_json(path, bare(text)))
    except InputError as error:
        raise InputError(f"{error}; {_FIX}") from None
    if not run.started_at.tzinfo:
        raise InputError(f"{shown(path)}: started_at: has lost its time zone; {_FIX}")
    return Stored(path, run)


def _read_quickly(text: str) -> Run | None:
    with suppress(ValidationError):
        run = Run.model_validate_json(text, extra="ignore")  # a later release may add keys to the same format
        return migrated(run) if run.model_fields_set >= _KEYS else None
    return None


def _read_with_care(file: Tree) -> Run:
    if not (isinstance(file.data, dict) and file.data.keys() >= _KEYS):
        raise InputError(f"{shown(file.path)}: not the results of a chatproof run")
    return run_in(file)


def run_in(file: Tree) -> Run:
    if isinstance(number := file.data.get("format"), int) and number > 1:
        raise InputError(f"{file.place(['format'])}: format {number} needs a newer chatproof; upgrade this one")
    try:
        return migrated(Run.model_validate(file.data, extra="ignore"))
    except ValidationError as error:
        keys, cause = next(explain(error, Run))
        raise InputError(f"{file.place(keys)}: {cause}, so the file was edited or damaged") from None
