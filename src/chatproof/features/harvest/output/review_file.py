"""The probe file that a person reviews. It is added to, and only a draft that nobody has touched is ever changed."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from chatproof.errors import InputError
from chatproof.features.harvest.data import Harvest, Written, digest
from chatproof.features.harvest.output.csv_draft import ALTERED, CsvDraft, is_altered
from chatproof.features.harvest.output.json_draft import JsonDraft
from chatproof.features.harvest.output.offers import offers_content, offers_path, read_offers
from chatproof.loading.files import read_bytes, shown
from chatproof.loading.probes import load_probes
from chatproof.model.placeholders import TODO
from chatproof.system.replacing import replacing


class _Draft(Protocol):
    def entries(self) -> dict[str, object]: ...
    def change(self, replaced: Sequence[Written], added: Sequence[Written]) -> None: ...
    def content(self) -> bytes: ...


def _workbook_draft(path: Path, content: bytes | None) -> _Draft:
    from chatproof.features.harvest.output.workbook_draft import WorkbookDraft

    return WorkbookDraft(path, content)


_DRAFTS: dict[str, Callable[[Path, bytes | None], _Draft]] = {
    ".json": JsonDraft,
    ".csv": CsvDraft,
    ".tsv": CsvDraft,
    ".xlsx": _workbook_draft,
}


class ReviewFile:
    def __init__(self, path: Path, root: Path) -> None:
        """Raises InputError if it could not be added to, before any time is spent on the log."""
        if path.suffix.lower() not in _DRAFTS or path.is_dir():
            raise InputError(f"--out {shown(path)}: name a file that ends in .json, .csv, .tsv or .xlsx")
        self.path, self._root = path, root
        self._content = self._on_disk()
        try:
            self.probes = [] if self._content is None else load_probes([path], root)
        except InputError as error:
            raise InputError(*error.args, f"{shown(path)} is left as it is; mend it, or choose another --out") from None
        self._draft = _DRAFTS[path.suffix.lower()](path, self._content)
        self.offers = read_offers(offers_path(path))
        as_it_is = {(digest(name), digest(entry)) for name, entry in self._draft.entries().items()}
        self._untouched = {one.probe_id for one in self.offers if (one.probe_id, one.draft) in as_it_is}

    def is_an_untouched_draft(self, probe_id: str) -> bool:
        return digest(probe_id) in self._untouched

    def save(self, found: Harvest) -> None:
        """The probes go first: if their record is lost, the next harvest still finds them in the file."""
        before = self._draft.entries()
        self._draft.change(found.redrafted, found.added)
        if (entries := self._draft.entries()) != before:
            expected = {probe.id for probe in self.probes} | {probe["id"] for probe in found.added}
            _replace(self.path, self._draft.content(), lambda draft: self._check(draft, expected))
        written = {digest(probe["id"]): probe for probe in [*found.redrafted, *found.added]}
        for offer in self.offers:
            if probe := written.get(offer.probe_id):
                offer.draft = digest(entries[probe["id"]]) if is_draft(probe) else ""
        if self.offers:
            _replace(offers_path(self.path), offers_content(self.offers), lambda _: None)

    def doubts(self, found: Harvest) -> list[str]:
        written = [*found.redrafted, *found.added] if isinstance(self._draft, CsvDraft) else []
        return [f"{shown(self.path)}: the question of {one['id']} {ALTERED}" for one in written if is_altered(one)]

    def _on_disk(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None

    def _check(self, draft: Path, expected: set[str]) -> None:
        kept = f"{shown(self.path)} is left as it is"
        try:
            loaded = {probe.id for probe in load_probes([draft], self._root)}
        except InputError as error:
            cause = error.args[0].replace(draft.name, self.path.name)
            raise InputError(cause, f"{kept}, as it would not load with the new probes; choose another --out") from None
        if loaded != expected:
            raise InputError(f"{kept}, as probes cannot be added to its layout; choose another --out")
        if self._on_disk() != self._content:
            raise InputError(f"{kept}, as it was saved during the harvest; harvest again")


def is_draft(probe: Written) -> bool:
    return bool(probe.get("turns", [probe])[-1].get("expected_answer") == TODO)


def _replace(path: Path, content: bytes, check: Callable[[Path], None]) -> None:
    """The file is the user's, so it keeps its mode and its links."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            check(draft)
            if target.exists():
                shutil.copymode(target, draft)
    except OSError as error:
        fix = "close it in your spreadsheet, or choose another --out"
        raise InputError(f"{shown(path)}: cannot be written: {error.strerror}; {fix}") from None
