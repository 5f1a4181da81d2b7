"""Load probes from their files. Every problem is reported at once, and no file is passed over."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.files import GUESSED_ENCODINGS, shown
from chatproof.loading.probe_files import files_in, left_out_warnings, read_entries
from chatproof.loading.probe_files.python_module import make_importable
from chatproof.loading.reviews import load_reviews, with_reviews
from chatproof.loading.sources import SourceReader
from chatproof.loading.validation import ProbeEntry, Problems, coerce, explain, raise_any
from chatproof.probe import Probe

_OWN_ID = "give each probe its own id, or in a table, keep the rows of a conversation together"


def load_probes(paths: Sequence[Path], root: Path, warnings: list[str] | None = None) -> list[Probe]:
    """Returns the probes in these files and folders, with the reviews of the suite in `root`.

    They may import from `root` and from their own folder.
    The files and lists that were not read, and the files whose encoding was guessed, are told in `warnings`.
    """
    make_importable(root)
    sources = SourceReader(root)
    first_with: dict[str, ProbeEntry] = {}
    probes_in: dict[Path, list[Probe]] = {}
    problems_in: dict[Path, list[str]] = {}
    unread_in: dict[Path, list[str]] = {}
    left_out: list[Path] = []
    for path in dict.fromkeys(file.resolve() for named in paths for file in files_in(named, left_out)):
        make_importable(path.parent)
        problems_in[path], unread_in[path] = [], []
        probes_in[path] = _load_file(path, sources, first_with, problems_in[path], unread_in[path])
    # A price list or an FAQ that probes name as their source is not a faulty file of probes.
    files = [path for path in probes_in if path not in sources.paths or any(map(_checks_something, probes_in[path]))]
    raise_any([problem for path in files for problem in problems_in[path]])
    if warnings is not None:
        used = {*files, *sources.paths}
        warnings += left_out_warnings(path for path in left_out if path.resolve() not in used)
        warnings += [warning for path in files for warning in unread_in[path]]
        warnings += [GUESSED_ENCODINGS[path] for path in sorted(used & GUESSED_ENCODINGS.keys())]
    return with_reviews([probe for path in files for probe in probes_in[path]], load_reviews(root))


def no_probes_in(paths: Sequence[Path], warnings: Sequence[str] = ()) -> InputError:
    """Returns the error for files or folders that hold no probe."""
    places = ", ".join(map(shown, paths))
    return InputError(f"{places}: no probes here, so the bot would not be tested; add one", *warnings)


def validate_probe(value: object, sources: SourceReader, folder: Path) -> tuple[Probe | None, Problems]:
    """Returns the probe with its source files read, and its problems. `value` has been through `coerce`."""
    try:
        probe = Probe.model_validate(value)
    except ValidationError as error:
        return None, list(explain(error, Probe))
    return sources.fill(probe, folder)


def _load_file(
    path: Path, sources: SourceReader, first_with: dict[str, ProbeEntry], problems: list[str], warnings: list[str]
) -> list[Probe]:
    """Returns the file's valid probes. `first_with` has, for each id so far, the probe that used it first."""
    try:
        entries = read_entries(path, problems)
    except InputError as error:
        problems += error.args
        return []
    warnings += dict.fromkeys(warning for entry in entries for warning in entry.warnings)
    probes = []
    for number, entry in enumerate(entries, start=1):
        misspelt: Problems = []
        value = coerce(entry.value, Probe, misspelt)
        given = value.get("id") if isinstance(value, dict) else getattr(value, "id", None)
        probe, faults = validate_probe(value, sources, path.parent)
        name = f'probe "{given}"' if given and isinstance(given, str) else f"probe {number}"
        problems += [f"{entry.place(keys)}: {name}: {text}" for keys, text in misspelt + faults]
        taken = probe.id if probe else given
        if taken and isinstance(taken, str) and (first := first_with.setdefault(taken, entry)) is not entry:
            cause = f'the id "{taken}" is already used' if given else "the same question, also without an id, is"
            problems.append(f"{entry.place(('id',))}: {cause} at {first.place(('id',))}; {_OWN_ID}")
        probes += [probe] if probe else []
    return probes


def _checks_something(probe: Probe) -> bool:
    return any(turn.check_keys() or turn.expect != "answer" for turn in probe.conversation())
