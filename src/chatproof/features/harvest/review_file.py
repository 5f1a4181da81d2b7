"""The probe file that a person reviews, and the record beside it that keeps deleted probes from coming back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from chatproof.console.probe_file import ProbeFile, digest, replace_file
from chatproof.console.probe_file.data import ProbeData
from chatproof.console.probe_file.record import read_record, record_beside
from chatproof.features.harvest.probe_builder import is_draft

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
        self.seen_path = record_beside(path, "seen")
        record = read_record(self.seen_path, _SeenRecord)
        self.seen = {seen.probe_id: seen for seen in (record.offers if record else [])}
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


def _seen_content(seen: Iterable[SeenProbe]) -> bytes:
    """Lay the record out for version control: one probe to a line, with its hashes in order."""
    entries = ({"probe_id": one.probe_id, "draft": one.draft, "questions": sorted(one.questions)} for one in seen)
    return ('{"format": 1, "offers": [\n' + ",\n".join(map(json.dumps, entries)) + "\n]}\n").encode()
