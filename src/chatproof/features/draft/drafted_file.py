"""The file of drafted probes, with its record. A reviewer's edits are never changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from chatproof.console.probe_file import ProbeFile, digest
from chatproof.console.probe_file.data import ProbeData
from chatproof.console.probe_file.record import read_record, record_beside, write_record
from chatproof.features.draft.changes import Change, change_to, facts_of, is_gone
from chatproof.features.draft.choosing import Candidate, id_for
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.record import Record, Written
from chatproof.features.draft.saved_pages import PAGES_FOLDER, SavedPages, saved_name
from chatproof.loading.probes import load_probes
from chatproof.probe import Probe
from chatproof.text.folding import quote

Standing = Literal["new", "deleted", "outdated", "kept"]
_TAG = "drafted"
_LONGEST_CATEGORY = 60


class DraftedFile:
    """Adds probes to the user's file, and keeps those that nobody has edited in step with the site."""

    def __init__(self, path: Path, root: Path, probe_dir: Path | None) -> None:
        """Raises InputError now if some probes do not load, unless a saved page is missing that a run may restore."""
        self.path, self._root, self._probe_dir = path, root, probe_dir
        self.record_path = record_beside(path, _TAG)
        self._record = read_record(self.record_path, Record) or Record(format=1)
        self.pages = SavedPages(path, self._record.pages)
        if not self.pages.missing():
            _ = self._in_suite

    @cached_property
    def _file(self) -> ProbeFile:
        return ProbeFile(self.path, self._root)

    @cached_property
    def _in_suite(self) -> list[Probe]:
        """The probes of the file and of the suite, into which a reviewer may have moved some."""
        others = load_probes([self._probe_dir], self._root) if self._probe_dir and self._probe_dir.exists() else []
        return list({probe.id: probe for probe in [*others, *self._file.probes]}.values())

    @cached_property
    def _drafted(self) -> dict[str, Probe]:
        """The drafted probes that are still there, by the id that they were given. A reviewer may have changed it."""
        written = self._record.probes
        by_question = {id_for([turn.prompt for turn in probe.conversation()]): probe for probe in self._in_suite}
        found = {name: probe for name, probe in by_question.items() if name in written or _TAG in probe.tags}
        found = {name: probe for name, probe in found.items() if probe.id not in written}
        return found | {probe.id: probe for probe in self._in_suite if probe.id in written}

    @property
    def size(self) -> int:
        """How many drafted probes there are."""
        return len(self._drafted)

    def recognised(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Returns the candidates with the ids of their probes, as a new heading may have reworded their question."""
        written, names = self._record.probes, {candidate.id for candidate in candidates}
        if not (self.path.exists() or self._drafted):  # the file was removed, to start afresh
            written.clear()
        by_fact = {(one.page, one.passage, *one.facts): name for name, one in written.items() if name not in names}
        recognised = []
        for one in candidates:
            page = saved_name(one.page.address)
            if one.id not in written and (probe := self._drafted.get(one.id)):  # from a file whose record is elsewhere
                written[one.id] = Written(page=page, passage=one.finding.passage, facts=facts_of(probe))
            is_new = one.id not in written and one.finding.passage
            earlier = by_fact.pop((page, one.finding.passage, *one.facts), "") if is_new else ""
            recognised.append(replace(one, earlier_id=earlier) if earlier else one)
        return recognised

    def standing_of(self, candidate: Candidate) -> Standing:
        """It is outdated if it should replace its probe, which nobody has edited."""
        written = self._record.probes.get(candidate.id)
        if not written or candidate.id not in self._drafted:
            is_asked = candidate.id in self._asked or candidate.finding.question.casefold() in self._asked
            return "kept" if is_asked else "deleted" if written else "new"
        differs = written.page != saved_name(candidate.page.address) or written.facts != candidate.facts
        is_untouched = written.entry == digest(self._entries.get(candidate.id))
        return "outdated" if is_untouched and (differs or candidate.finding.phrasings) else "kept"

    @cached_property
    def _asked(self) -> set[str]:
        return {name for probe in self._in_suite for name in (probe.id, (probe.question or "").casefold())}

    @cached_property
    def _entries(self) -> dict[str, object]:
        return self._file.entries()

    def changes(
        self, pages: Sequence[Content], found: Sequence[Candidate], updated: Sequence[Candidate]
    ) -> Iterator[Change]:
        """Yields the probes whose facts have changed. One that is kept is told each time, until it is put right."""
        by_id, by_name = {one.id: one for one in found}, {saved_name(page.address): page for page in pages}
        for name, written, probe in self._tracked():
            page = by_name.get(written.page)
            if candidate := by_id.get(name):
                yield from filter(None, [change_to(candidate, probe, written, is_updated=candidate in updated)])
            elif page and (is_gone(written, probe, page) if written.passage else self.pages.has_changed(page)):
                yield Change(probe.id, page.address, written.facts)

    def not_compared(self, pages: Sequence[Content], found: Sequence[Candidate]) -> dict[str, list[str]]:
        """Returns by address the probes whose page was not read."""
        read, drafted = {saved_name(page.address) for page in pages}, {one.id for one in found}
        ids: dict[str, list[str]] = {}
        for name, written, probe in self._tracked():
            if written.page not in read and name not in drafted and (page := self._record.pages.get(written.page)):
                ids.setdefault(page.address, []).append(probe.id)
        return ids

    def pages_with_probes(self) -> set[str]:
        """Returns the names of the saved pages from which there is a probe."""
        return {written.page for _, written, _ in self._tracked()}

    def _tracked(self) -> Iterator[tuple[str, Written, Probe]]:
        return ((name, one, self._drafted[name]) for name, one in self._record.probes.items() if name in self._drafted)

    def save(self, pages: Sequence[Content], added: Sequence[Candidate], updated: Sequence[Candidate]) -> list[str]:
        """Writes the pages, then the probes that name them, then the record. Returns the warnings."""
        needed = self.pages_with_probes() | {saved_name(one.page.address) for one in [*added, *updated]}
        warnings = self.pages.save(pages, needed)
        replaced = [_as_probe(one, self._drafted[one.id].phrasings) for one in updated]
        warnings += self._file.save([*map(_as_probe, added)], replaced)
        entries = self._file.entries()
        for one in [*added, *updated]:
            page, entry = saved_name(one.page.address), digest(entries[one.id])
            self._record.probes[one.id] = Written(page=page, passage=one.finding.passage, facts=one.facts, entry=entry)
        if self._record.probes:
            write_record(self.record_path, self._record)
        return warnings


def _as_probe(candidate: Candidate, earlier_phrasings: Sequence[str] = ()) -> ProbeData:
    finding, page = candidate.finding, candidate.page
    turn = {"question": finding.question, **finding.checks, "source_file": f"{PAGES_FOLDER}/{saved_name(page.address)}"}
    keys: ProbeData = {"turns": [{"question": finding.after.question}, turn]} if finding.after else turn
    # A spreadsheet would take a leading sign for a formula.
    optional = {
        "phrasings": list(finding.phrasings or earlier_phrasings),
        "category": page.name.lstrip("=+-@ ")[:_LONGEST_CATEGORY].strip(),
    }
    said = f"says {quote(finding.passage, 300)}" if finding.passage else "does not answer this"
    tags = [_TAG] if finding.kind in ("asked", "fact") else [_TAG, finding.kind]
    about = {key: value for key, value in optional.items() if value} | {"tags": tags}
    return {"id": candidate.id, **keys, **about, "notes": f"From {page.address}, which {said}"}
