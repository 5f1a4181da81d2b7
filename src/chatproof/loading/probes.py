"""Load probes from JSON files and Python modules. Every problem is reported at once, and no file is passed over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.imports import make_importable, run_module
from chatproof.loading.json_file import KeyPath, read_json
from chatproof.loading.problems import explain, raise_any
from chatproof.loading.sources import Sources
from chatproof.model.probe import Probe

_NOTE_SUFFIXES = {".md", ".markdown", ".txt", ".rst", ".html", ".htm", ".bak", ".orig"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "readme"}


@dataclass(frozen=True, eq=False)
class _Entries:
    """A file's probes before validation, and how to name a place among them."""

    values: Sequence[object]
    place: Callable[[KeyPath], str]


def load_probes(paths: Sequence[Path], root: Path) -> list[Probe]:
    """The probes in these files and folders. They may import from `root` and from their own folder."""
    make_importable(root)
    found: dict[str, tuple[Probe, _Entries, int]] = {}
    sources = Sources(root)
    problems_in: dict[Path, list[str]] = {}
    with_probes: set[Path] = set()
    for path in dict.fromkeys(file.resolve() for named in paths for file in _files(named)):
        problems = problems_in[path] = []
        make_importable(path.parent)
        try:
            entries = _read(path)
        except InputError as error:
            problems += error.args
            continue
        for index, probe in _validate(entries, sources, path.parent, problems):
            with_probes.add(path)
            first, first_entries, first_index = found.setdefault(probe.id, (probe, entries, index))
            if (first_entries, first_index) != (entries, index):
                problems.append(
                    f'{entries.place((index, "id"))}: the id "{first.id}" is already used at '
                    f"{first_entries.place((first_index, 'id'))}; give each probe its own"
                )
    documents = sources.paths - with_probes  # a price list among the probe files is not a faulty one of them
    raise_any([problem for path, problems in problems_in.items() if path not in documents for problem in problems])
    return [probe for probe, _, _ in found.values()]


def no_probes_in(paths: Sequence[Path]) -> InputError:
    return InputError(f"{', '.join(map(shown, paths))}: no probes here, so the bot would not be tested; add one")


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        is_helper = child.name.startswith(("_", ".", "~")) or child.name.endswith("~")
        if not is_helper and child.suffix.lower() not in _NOTE_SUFFIXES and child.name.lower() not in _SYSTEM_FILES:
            yield from _files(child)


def _read(path: Path) -> _Entries:
    if not path.exists():
        raise InputError(f"{shown(path)}: no such file or folder")
    if path.suffix.lower() == ".json":
        return _read_json(path)
    if path.suffix.lower() == ".py":
        return _read_module(path)
    raise InputError(f"{shown(path)}: probe files are .json or .py; if this is not one, start its name with _")


def _read_json(path: Path) -> _Entries:
    file = read_json(path)
    if isinstance(file.data, list):
        return _Entries(file.data, file.place)
    if isinstance(file.data, dict):
        if {"question", "turns"} & file.data.keys():
            return _Entries([file.data], lambda keys: file.place(keys[1:]))
        names = [name for name in file.data if name != "$schema"]
        if len(names) == 1 and isinstance(file.data[names[0]], list):
            return _Entries(file.data[names[0]], lambda keys: file.place((names[0], *keys)))
    raise InputError(f'{shown(path)}:1: expected a list of probes, such as [{{"question": "...", "must_have": [...]}}]')


def _read_module(path: Path) -> _Entries:
    probes = run_module(path).get("PROBES")
    if not isinstance(probes, list | tuple):
        raise InputError(f"{shown(path)}: has no list named PROBES; if it is a helper module, start its name with _")
    return _Entries(probes, lambda keys: f"{shown(path)}: PROBES[{keys[0]}]")


def _validate(entries: _Entries, sources: Sources, folder: Path, problems: list[str]) -> Iterator[tuple[int, Probe]]:
    for index, value in enumerate(entries.values):
        probe, faults = validate_probe(value, sources, folder)
        given = value.get("id") if isinstance(value, dict) else getattr(value, "id", None)
        name = f'probe "{given}"' if given else f"probe {index + 1}"
        problems += [f"{entries.place((index, *keys))}: {name}: {text}" for keys, text in faults]
        if probe:
            yield index, probe


def validate_probe(value: object, sources: Sources, folder: Path) -> tuple[Probe | None, list[tuple[KeyPath, str]]]:
    """The probe with its documents read, and its problems, each with the keys that lead to it."""
    try:
        probe = Probe.model_validate(value)
    except ValidationError as error:
        return None, list(explain(error, Probe))
    return sources.fill(probe, folder)
