"""The probe file that a person reviews, and the record beside it that keeps deleted probes from coming back."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatproof.errors import InputError
from chatproof.features.harvest.probe_builder import ProbeData, is_draft
from chatproof.features.harvest.review.table_editor import ALTERED, CsvEditor, is_altered
from chatproof.features.harvest.review.workbook_editor import WorkbookEditor
from chatproof.loading.files import decode, read_bytes, shown
from chatproof.loading.parsers.json_edit import encode_json, margin_at
from chatproof.loading.parsers.json_file import TOKEN, bare
from chatproof.loading.probe_files.json_and_yaml import is_a_probe
from chatproof.loading.probes import load_probes
from chatproof.reports.safe_text import as_json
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
        if (suffix := path.suffix.lower()) not in (".json", ".csv", ".tsv", ".xlsx") or path.is_dir():
            raise InputError(f"--out {shown(path)}: name a file that ends in .json, .csv, .tsv or .xlsx")
        self.path, self._root = path, root
        self.seen_path = path.with_name(f".{path.name}.seen")  # with a dot, or it would be taken for a probe file
        self._content = self._on_disk()
        try:
            self.probes = [] if self._content is None else load_probes([path], root)
        except InputError as error:
            raise InputError(*error.args, f"{shown(path)} is left as it is; mend it, or choose another --out") from None
        editor = _JsonEditor if suffix == ".json" else WorkbookEditor if suffix == ".xlsx" else CsvEditor
        self._editor = editor(path, self._content)
        self.seen = {seen.probe_id: seen for seen in _read_seen(self.seen_path)}
        drafts = {(seen.probe_id, seen.draft) for seen in self.seen.values()}
        entries = self._editor.entries().items()
        self.untouched_drafts = {name for name, entry in entries if (digest(name), digest(entry)) in drafts}

    def remember(self, probe_id: str, questions: set[str]) -> None:
        """Add the hashes of these questions to the probe's record."""
        self.seen.setdefault(digest(probe_id), SeenProbe(digest(probe_id), set())).questions |= questions

    def save(self, added: Sequence[ProbeData], rebuilt: Sequence[ProbeData] = ()) -> list[str]:
        """Write the probes and their record, and return a warning for each question that had to be altered."""
        before = self._editor.entries()
        self._editor.change(rebuilt, added)
        # The probes go first: if their record is lost, the next harvest still finds them in the file.
        if (entries := self._editor.entries()) != before:
            expected = {probe.id for probe in self.probes} | {probe["id"] for probe in added}
            _replace(self.path, self._editor.content(), lambda new: self._check_new_content(new, expected))
        for probe in [*rebuilt, *added]:
            if seen := self.seen.get(digest(probe["id"])):
                seen.draft = digest(entries[probe["id"]]) if is_draft(probe) else ""
        if self.seen:
            _replace(self.seen_path, _seen_content(self.seen.values()), lambda _: None)
        altered = filter(is_altered, [*rebuilt, *added] if isinstance(self._editor, CsvEditor) else [])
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


class _JsonEditor:
    """Edits the text of a JSON probe file, and leaves its comments and layout as they are."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self._path, self._original = path, content or b"[\n]\n"
        self._text = decode(path, self._original)

    def entries(self) -> dict[str, object]:
        """Return by id all that stands in each probe, comments included."""
        return {name: "".join(self._text[start:end].split()) for name, start, end in self._find_probes()[0]}

    def change(self, replaced: Sequence[ProbeData], added: Sequence[ProbeData]) -> None:
        items, close = self._find_probes()
        text, by_id = self._text, {probe["id"]: probe for probe in replaced}
        margin = margin_at(text, items[-1][1]) if items else "  "
        if added:
            last = items[-1][2] if items else len(text[:close].rstrip())
            between = text[last:close].rstrip()  # comments, and perhaps a trailing comma
            comma = "," * (bool(items) and "," not in bare(between + "\n0"))
            new = ",\n".join(indent(as_json(probe, indent=2), margin) for probe in added)
            text = f"{text[:last]}{comma}{between}\n{new}\n{margin_at(text, close)}{text[close:]}"
        for name, start, end in reversed(items):
            if name in by_id:
                text = text[:start] + indent(as_json(by_id[name], indent=2), margin).lstrip() + text[end:]
        self._text = text

    def content(self) -> bytes:
        return encode_json(self._path, self._original, self._text)

    def _find_probes(self) -> tuple[list[tuple[str, int, int]], int]:
        """Return the id, start and end of each probe, and where their list closes. It may be inside an object."""
        plain, position, empty = bare(self._text), 0, []
        while token := TOKEN.search(plain, position):
            position = token.end()
            if token[0] == "[":
                values, position = json.JSONDecoder().raw_decode(plain, token.start())
                if any(map(is_a_probe, values)):
                    return list(_items(plain, token.end())), position - 1
                empty += [] if values else [position - 1]
        if empty:
            return [], empty[0]
        raise InputError(f"{shown(self._path)}: has no list to add probes to; put its probe in [ ]")


def digest(value: object) -> str:
    """Hash a value for the record. What is hashed must stay the same, or stored records would no longer match."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _items(plain: str, position: int) -> Iterator[tuple[str, int, int]]:
    while (token := TOKEN.search(plain, position)) and token[0] != "]":
        position = token.end()
        if token[0] == "{":
            value, position = json.JSONDecoder().raw_decode(plain, token.start())
            yield str(value.get("id")), token.start(), position


def _read_seen(path: Path) -> list[SeenProbe]:
    try:
        return _SeenRecord.model_validate_json(read_bytes(path, _MAX_RECORD_BYTES)).offers if path.exists() else []
    except ValidationError as error:
        is_newer = any(one["loc"] == ("format",) and one["type"] == "literal_error" for one in error.errors())
        cause = "is from a later chatproof; upgrade" if is_newer else "is damaged; restore it"
        raise InputError(f"{shown(path)}: {cause}, or remove it, which lets deleted probes come back") from None


def _seen_content(seen: Iterable[SeenProbe]) -> bytes:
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
