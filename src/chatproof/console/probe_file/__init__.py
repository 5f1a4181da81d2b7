"""Write probes into a file that a person also edits. Each format has an editor, which changes only what it must."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from chatproof.console.probe_file.data import ProbeData
from chatproof.console.probe_file.json_editor import JsonEditor
from chatproof.console.probe_file.table_editor import ALTERED, CsvEditor, is_altered
from chatproof.console.probe_file.workbook_editor import WorkbookEditor
from chatproof.errors import InputError
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.probes import load_probes
from chatproof.system.writing import replacing


class ProbeFile:
    """The file that a command's --out names. It need not exist yet."""

    def __init__(self, path: Path, root: Path) -> None:
        """Read the file, and raise InputError now if it cannot be added to, before any time is spent on the probes."""
        if (suffix := path.suffix.lower()) not in (".json", ".csv", ".tsv", ".xlsx") or path.is_dir():
            raise InputError(f"--out {shown(path)}: name a file that ends in .json, .csv, .tsv or .xlsx")
        self.path, self._root = path, root
        self._content = self._on_disk()
        try:
            self.probes = [] if self._content is None else load_probes([path], root)
        except InputError as error:
            raise InputError(*error.args, f"{shown(path)} is left as it is; mend it, or choose another --out") from None
        editor = JsonEditor if suffix == ".json" else WorkbookEditor if suffix == ".xlsx" else CsvEditor
        self._editor = editor(path, self._content)

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe. Its `digest` changes when a person edits the probe."""
        return self._editor.entries()

    def save(self, added: Sequence[ProbeData], replaced: Sequence[ProbeData] = ()) -> list[str]:
        """Write the probes, each of which has an id, and return a warning for each that had to be altered."""
        before = self.entries()
        self._editor.change(replaced, added)
        if self.entries() != before:
            expected = {probe.id for probe in self.probes} | {probe["id"] for probe in added}
            replace_file(self.path, self._editor.content(), lambda new: self._check_new_content(new, expected))
        altered = filter(is_altered, [*replaced, *added] if isinstance(self._editor, CsvEditor) else [])
        return [f"{shown(self.path)}: the question of {probe['id']} {ALTERED}" for probe in altered]

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _check_new_content(self, new: Path, expected: set[str]) -> None:
        kept = f"{shown(self.path)} is left as it is"
        try:
            loaded = {probe.id for probe in load_probes([new], self._root)}
        except InputError as error:
            cause = error.args[0].replace(new.name, self.path.name)
            raise InputError(cause, f"{kept}, as it would not load with the new probes; choose another --out") from None
        if loaded != expected:
            raise InputError(f"{kept}, as probes cannot be added to its layout; choose another --out")
        if self._on_disk() != self._content:
            raise InputError(f"{kept}, as it was saved while the command ran; run the command again")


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
