"""The probe file that a person reviews, and the record beside it that keeps deleted probes from coming back."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatproof.errors import InputError
from chatproof.features.harvest.probe_builder import ProbeData, is_draft
from chatproof.features.harvest.review.json_editor import JsonEditor
from chatproof.features.harvest.review.table_editor import ALTERED, CsvEditor, TableEditor, is_altered
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.probes import load_probes
from chatproof.system.writing import replacing

_MAX_RECORD_BYTES = 2**28


@dataclass
class SeenProbe:
    """A probe that a harvest once wrote. Every field is a hash, so that the record may go into version control."""

    probe_id: str
    questions: set[str]
    draft: str = ""  # the draft as it was written, to tell whether it has been edited


class _SeenRecord(BaseModel):
    format: Literal[1]
    offers: list[SeenProbe]


class ReviewFile:
    """Adds probes to the user's file. Of those that are there, it changes only a draft that nobody has touched."""

    def __init__(self, path: Path, root: Path) -> None:
        """Read the file, and raise InputError now if it cannot be added to, before any time is spent on the log."""
        if path.suffix.lower() not in (".json", ".csv", ".tsv", ".xlsx") or path.is_dir():
            raise InputError(f"--out {shown(path)}: name a file that ends in .json, .csv, .tsv or .xlsx")
        self.path, self._root = path, root
        self.seen_path = path.with_name(f".{path.name}.seen")  # with a dot, or it would be taken for a probe file
        self._content = self._on_disk()
        try:
            self.probes = [] if self._content is None else load_probes([path], root)
        except InputError as error:
            raise InputError(*error.args, f"{shown(path)} is left as it is; mend it, or choose another --out") from None
        self._editor = _editor_for(path, self._content)
        self.seen = _read_seen(self.seen_path)
        in_file = {(digest(name), digest(entry)) for name, entry in self._editor.entries().items()}
        self._untouched = {one.probe_id for one in self.seen if (one.probe_id, one.draft) in in_file}

    def is_an_untouched_draft(self, probe_id: str) -> bool:
        return digest(probe_id) in self._untouched

    def save(self, added: Sequence[ProbeData], rebuilt: Sequence[ProbeData] = ()) -> list[str]:
        """Write the probes and their record, and return a warning for each question that had to be altered."""
        before = self._editor.entries()
        self._editor.change(rebuilt, added)
        # The probes go first: if their record is lost, the next harvest still finds them in the file.
        if (entries := self._editor.entries()) != before:
            expected = {probe.id for probe in self.probes} | {probe["id"] for probe in added}
            _replace(self.path, self._editor.content(), lambda new: self._check_new_content(new, expected))
        written = {digest(probe["id"]): probe for probe in [*rebuilt, *added]}
        for seen in self.seen:
            if probe := written.get(seen.probe_id):
                seen.draft = digest(entries[probe["id"]]) if is_draft(probe) else ""
        if self.seen:
            _replace(self.seen_path, _seen_content(self.seen), lambda _: None)
        altered = filter(is_altered, written.values() if isinstance(self._editor, CsvEditor) else [])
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
            raise InputError(f"{kept}, as it was saved during the harvest; harvest again")


def digest(value: object) -> str:
    """Hash a value for the record. What is hashed must stay the same, or stored records would no longer match."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _editor_for(path: Path, content: bytes | None) -> JsonEditor | TableEditor:
    if path.suffix.lower() == ".xlsx":
        from chatproof.features.harvest.review.workbook_editor import WorkbookEditor  # openpyxl is slow to import

        return WorkbookEditor(path, content)
    return JsonEditor(path, content) if path.suffix.lower() == ".json" else CsvEditor(path, content)


def _read_seen(path: Path) -> list[SeenProbe]:
    try:
        return _SeenRecord.model_validate_json(read_bytes(path, _MAX_RECORD_BYTES)).offers if path.exists() else []
    except ValidationError as error:
        is_newer = any(one["loc"] == ("format",) and one["type"] == "literal_error" for one in error.errors())
        cause = "is from a later chatproof; upgrade" if is_newer else "is damaged; restore it"
        raise InputError(f"{shown(path)}: {cause}, or remove it, which lets deleted probes come back") from None


def _seen_content(seen: list[SeenProbe]) -> bytes:
    """Lay the record out for version control: one probe to a line, with its hashes in order."""
    entries = ({"probe_id": one.probe_id, "draft": one.draft, "questions": sorted(one.questions)} for one in seen)
    return ('{"format": 1, "offers": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]}\n").encode()


def _replace(path: Path, content: bytes, check: Callable[[Path], None]) -> None:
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
