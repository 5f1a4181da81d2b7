"""The file that probes are imported into, and the record beside it of what was imported before."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from chatproof.console.probe_file import ProbeFile, digest
from chatproof.console.probe_file.data import ProbeData
from chatproof.console.probe_file.record import read_record, record_beside, write_record


class _Seen(BaseModel):
    """The hashes of a probe: as it was converted, and as it then stood in the file."""

    converted: str
    written: str


class _Record(BaseModel):
    format: Literal[1] = 1
    probes: dict[str, _Seen] = {}


@dataclass
class Changes:
    """What became of each converted probe."""

    added: list[ProbeData] = field(default_factory=list)
    renewed: list[ProbeData] = field(default_factory=list)
    """Drafts that nobody had edited, and that now convert otherwise."""
    kept: int = 0
    outdated: list[str] = field(default_factory=list)
    """The ids of those that now convert otherwise, and were left as they are."""
    deleted: int = 0
    warnings: list[str] = field(default_factory=list)


class ImportedFile:
    """Adds probes to the user's file. Of those that are there, it changes only a draft that nobody has touched."""

    def __init__(self, path: Path, root: Path) -> None:
        self._file = ProbeFile(path, root)
        self.record_path = record_beside(path, "imported")
        self._record = read_record(self.record_path, _Record) or _Record()

    def save(self, probes: Sequence[ProbeData], in_suite: set[str]) -> Changes:
        """Writes those that are neither in the file nor, by their id, anywhere in the suite."""
        entries, seen, changes = self._file.entries(), self._record.probes, Changes()
        if not self._file.path.exists() and in_suite.isdisjoint(seen):  # the file was removed, to start afresh
            seen.clear()
        drafts = {probe.id for probe in self._file.probes if probe.is_draft}
        # An id changes when a test with the same question joins its test, or when its file is moved.
        ids = {one.converted: name for name, one in seen.items()}
        for probe in probes:
            name: str = ids.get(_digest_of(probe)) or probe["id"]
            before = seen.get(name)
            is_unchanged = before is None or before.converted == _digest_of(probe)
            if name not in entries and name not in in_suite:
                changes.deleted += bool(before and is_unchanged)
                changes.added += [] if before and is_unchanged else [probe]
            elif is_unchanged:
                changes.kept += 1
            elif before and name in drafts and before.written == digest(entries[name]):
                changes.renewed.append(probe)
            else:
                changes.outdated.append(name)
        if written := [*changes.added, *changes.renewed]:
            # The probes go first: if their record is lost, the next import still finds them in the file.
            changes.warnings = self._file.save(changes.added, changes.renewed)
            entries = self._file.entries()
            seen |= {one["id"]: _Seen(converted=_digest_of(one), written=digest(entries[one["id"]])) for one in written}
            write_record(self.record_path, self._record)
        return changes


def _digest_of(probe: ProbeData) -> str:
    """The id and the notes are left out, as they depend on where the test stands."""
    return digest({key: value for key, value in probe.items() if key not in ("id", "notes")})
