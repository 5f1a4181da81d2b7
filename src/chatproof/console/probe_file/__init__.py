"""Write probes into a file that a person also edits. Each format has an editor, which changes only what it must."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from chatproof.console.probe_file.cells import headings_for, with_line_feeds
from chatproof.console.probe_file.data import ProbeData
from chatproof.console.probe_file.json_editor import JsonEditor
from chatproof.console.probe_file.table_editor import ALTERED, CsvEditor, altered_keys, as_guarded
from chatproof.console.probe_file.workbook_editor import WorkbookEditor
from chatproof.console.probe_file.yaml_editor import YamlEditor
from chatproof.errors import InputError
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.parsers.json_file import parse_value
from chatproof.loading.probe_files.python_module import make_importable
from chatproof.loading.probes import load_probes, validate_probe
from chatproof.loading.sources import SourceReader
from chatproof.loading.validation import Problems, coerce
from chatproof.probe import Probe, Turn
from chatproof.system.writing import replacing

_TEXT_EDITORS: dict[str, type[JsonEditor | YamlEditor]] = {".json": JsonEditor, ".yaml": YamlEditor, ".yml": YamlEditor}
_TABLE_EDITORS: dict[str, type[CsvEditor | WorkbookEditor]] = {
    ".csv": CsvEditor,
    ".tsv": CsvEditor,
    ".xlsx": WorkbookEditor,
}
_Editor = JsonEditor | YamlEditor | CsvEditor | WorkbookEditor
_Meaning = dict[str, list[object]]


class ProbeFile:
    """The file that a command's --out names. It need not exist yet."""

    def __init__(self, path: Path, root: Path, headings: Sequence[str] = ()) -> None:
        """Read the file, and raise InputError now if it cannot be added to, before any time is spent on the probes.

        A new table starts with the columns in `headings`, or else with just those that its probes need.
        """
        self._suffix = path.suffix.lower()
        if self._suffix not in _TEXT_EDITORS | _TABLE_EDITORS or path.is_dir():
            raise InputError(f"--out {shown(path)}: name a file that ends in .json, .yaml, .csv, .tsv or .xlsx")
        self.path, self._root, self._headings = path, root, headings
        self._content = self._on_disk()
        self._kept = f"{shown(path)} is left as it is"
        try:
            self.probes = [] if self._content is None else load_probes([path], root)
        except InputError as error:
            raise InputError(*error.args, f"{self._kept}; mend it, or choose another --out") from None
        self._entries = self._editor().entries()

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe. Its `digest` changes when a person edits the probe."""
        return self._entries

    def save(self, added: Sequence[ProbeData], replaced: Sequence[ProbeData] = ()) -> list[str]:
        """Write the probes, each of which has an id, and return a warning for each that had to be altered.

        The files that they name must exist. Raises InputError, and writes nothing, unless all load back as they are.
        """
        # Through JSON, so that a date, a path or a tuple is plain data too.
        added, replaced = json.loads(json.dumps([list(added), list(replaced)], default=str))
        editor, probes = self._editor(added), [*replaced, *added]
        is_guarded = isinstance(editor, CsvEditor)
        before = {probe.id: _meaning(probe) for probe in self.probes}
        expected = before | self._meanings(list(map(as_guarded, probes)) if is_guarded else probes)
        editor.change(replaced, added)
        if (entries := editor.entries()) != self._entries or expected != before:
            content, loaded = editor.content(), list[Probe]()
            replace_file(self.path, content, lambda new: loaded.extend(self._checked(new, expected)))
            self._content, self._entries, self.probes = content, entries, loaded
        altered = [(key, probe["id"]) for probe in probes if is_guarded for key in altered_keys(probe)]
        return [f"{shown(self.path)}: the {key} of {name} {ALTERED}" for key, name in altered]

    def _editor(self, added: Sequence[ProbeData] = ()) -> _Editor:
        if self._suffix in _TEXT_EDITORS:
            return _TEXT_EDITORS[self._suffix](self.path, self._content)
        headings = self._headings or headings_for([] if self._content else added)
        return _TABLE_EDITORS[self._suffix](self.path, self._content, headings)

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _meanings(self, probes: Sequence[ProbeData]) -> dict[str, _Meaning]:
        """Return by id what each probe would mean in a JSON file at this place."""
        sources, folder, meanings = SourceReader(self._root), self.path.resolve().parent, {}
        make_importable(self._root)
        make_importable(folder)
        for data in probes:
            misspelt: Problems = []
            try:
                probe, faults = validate_probe(coerce(parse_value(json.dumps(data)), Probe, misspelt), sources, folder)
            except ValueError as error:
                probe, faults = None, [((), str(error))]
            if not probe or misspelt or faults:
                raise InputError(*(f'probe "{data["id"]}": {text}' for _, text in misspelt + faults), self._kept)
            meanings[probe.id] = _meaning(probe)
        return meanings

    def _checked(self, new: Path, expected: dict[str, _Meaning]) -> list[Probe]:
        """Load the new file, and raise InputError unless it has just the expected probes."""
        fix = "choose another --out" + ", such as a .json or .yaml file" * (self._suffix in _TABLE_EDITORS)
        try:
            probes = load_probes([new], self._root)
        except InputError as error:
            cause = error.args[0].replace(new.name, self.path.name)
            raise InputError(cause, f"{self._kept}, as it would not load with the new probes; {fix}") from None
        if {probe.id for probe in probes} != expected.keys():
            raise InputError(f"{self._kept}, as probes cannot be added to its layout; {fix}")
        for probe in probes:
            if keys := [key for key, values in _meaning(probe).items() if values != expected[probe.id][key]]:
                raise InputError(f'{self._kept}, as the {keys[0]} of probe "{probe.id}" would be misread in it; {fix}')
        if self._on_disk() != self._content:
            raise InputError(f"{self._kept}, as it was saved while the command ran; run the command again")
        return probes


def _meaning(probe: Probe) -> _Meaning:
    """Return each key's value in each turn, whether it stands in the turn or beside it."""
    turns = [turn.model_dump(mode="json") for turn in probe.conversation()]
    own = probe.model_dump(mode="json", exclude={*Turn.model_fields, "turns"}) | {"turns": len(probe.turns)}
    values = {key: [value] for key, value in own.items()} | {key: [turn[key] for turn in turns] for key in turns[0]}
    return {key: [_as_in_a_cell(key, one) for one in found] for key, found in values.items()}


def _as_in_a_cell(key: str, value: object) -> object:
    """Leave out what a table does not keep, and no check sees: the kind of line ending, and spaces around a text."""
    if not isinstance(value, str):
        return value
    return with_line_feeds(value if key == "question" else value.strip())


def is_in_the_suite(path: Path, probe_dir: Path) -> bool:
    """Tell whether a run of the whole suite loads this file."""
    return path.resolve().is_relative_to(probe_dir.resolve()) and not path.name.startswith(("_", "."))


def digest(value: object) -> str:
    """Hash a value for the record. What is hashed must stay the same, or stored records would no longer match."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def replace_file(path: Path, content: bytes, check: Callable[[Path], None] = lambda _: None) -> None:
    """Replace a file once `check` has accepted the new one. It is the user's, so it keeps its mode and its links."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as new:
            with new.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            check(new)
            if target.exists():
                shutil.copymode(target, new)
    except OSError as error:
        fix = "close it in your spreadsheet, or choose another --out"
        raise InputError(f"{shown(path)}: cannot be written: {error.strerror}; {fix}") from None
