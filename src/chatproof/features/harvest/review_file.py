"""The probe file that a person reviews, and the record beside it that keeps deleted probes from coming back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from chatproof.console.probe_file import ProbeFile, digest, replace_file
from chatproof.console.probe_file.data import ProbeData
from chatproof.errors import InputError
from chatproof.features.harvest.probe_builder import is_draft
from chatproof.loading.files import read_bytes, shown

_MAX_RECORD_BYTES = 2**28
# All of them from the start, as a reviewer fills in those that are empty.
_HEADINGS = ("id", "question", "expected_answer", "expect", "tags", "notes")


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
        self._file = ProbeFile(path, root, _HEADINGS)
        self.path, self.probes = path, self._file.probes
        self.seen_path = path.with_name(f".{path.name}.seen")  # with a dot, or it would be taken for a probe file
        self.seen = {seen.probe_id: seen for seen in _read_seen(self.seen_path)}
        drafts = {(seen.probe_id, seen.draft) for seen in self.seen.values()}
        entries = self._file.entries().items()
        self.untouched_drafts = {name for name, entry in entries if (digest(name), digest(entry)) in drafts}

    def remember(self, probe_id: str, questions: set[str]) -> None:
        """Add the hashes of these questions to the probe's record."""
        self.seen.setdefault(digest(probe_id), SeenProbe(digest(probe_id), set())).questions |= questions

    def save(self, added: Sequence[ProbeData], rebuilt: Sequence[ProbeData] = ()) -> list[str]:
        """Write the probes and their record, and return a warning for each question that had to be altered."""
        # The probes go first: if their record is lost, the next harvest still finds them in the file.
        warnings = self._file.save(added, rebuilt)
        entries = self._file.entries()
        for probe in [*rebuilt, *added]:
            if seen := self.seen.get(digest(probe["id"])):
                seen.draft = digest(entries[probe["id"]]) if is_draft(probe) else ""
        if self.seen:
            replace_file(self.seen_path, _seen_content(self.seen.values()))
        return warnings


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
