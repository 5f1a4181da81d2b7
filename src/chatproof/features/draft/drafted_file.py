"""The file of drafted probes, with the saved pages and the record beside it. A reviewer's edits are never changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

import regex
from rapidfuzz import fuzz, process

from chatproof.console.probe_file import ProbeFile, digest, replace_file
from chatproof.console.probe_file.data import ProbeData
from chatproof.features.draft.choosing import Candidate
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.record import Written, read_record, write_record
from chatproof.probe import Probe
from chatproof.text.folding import Folded, quote
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term

# With an underscore, so that its files are not taken for probes.
PAGES_FOLDER = "_pages"
_SAME_SENTENCE = 90
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Change:
    """A probe whose facts the site no longer states. `now` is None if the page does not answer its question."""

    probe_id: str
    address: str
    before: Sequence[str]
    now: Sequence[str] | None
    is_updated: bool


class DraftedFile:
    """Adds probes to the user's file, and keeps those that nobody has edited in step with the site."""

    def __init__(self, path: Path, root: Path) -> None:
        """Raises InputError now if the file cannot be added to, unless that is for want of a saved page."""
        self.path, self._root, self.record_path = path, root, path.with_name(f".{path.name}.drafted")
        self.record = read_record(self.record_path)
        if all(self._copy(written.page).exists() for written in self.record.probes.values()):
            _ = self.probes

    @cached_property
    def _file(self) -> ProbeFile:
        return ProbeFile(self.path, self._root)

    @cached_property
    def probes(self) -> dict[str, Probe]:
        """The file's probes before this run, by id."""
        return {probe.id: probe for probe in self._file.probes}

    @cached_property
    def _untouched(self) -> set[str]:
        entries = self._file.entries()
        return {name for name, written in self.record.probes.items() if written.entry == digest(entries.get(name))}

    def _copy(self, name: str) -> Path:
        return self.path.parent / PAGES_FOLDER / name

    def restore(self, pages: Sequence[Content]) -> None:
        """Saves those pages again whose copy was deleted, as the file does not load without them."""
        named = {written.page for written in self.record.probes.values()}
        self._save_copies(pages, {name for name in named if not self._copy(name).exists()})

    def _save_copies(self, pages: Sequence[Content], names: set[str]) -> None:
        for page in pages:
            if (name := saved_name(page.address)) in names and page.lines:
                replace_file(self._copy(name), page.saved_text.encode())

    def is_new_to_model(self, page: Content) -> bool:
        return self.record.shown_to_model.get(saved_name(page.address)) != digest(page.text)

    def note_shown_to_model(self, page: Content) -> None:
        self.record.shown_to_model[saved_name(page.address)] = digest(page.text)

    def is_outdated(self, candidate: Candidate) -> bool:
        """Tells whether the file has this probe as it was drafted, and the candidate should take its place."""
        if candidate.id not in self._untouched:
            return False
        written = self.record.probes[candidate.id]
        has_moved = written.page != saved_name(candidate.page.address)
        return has_moved or written.facts != candidate.facts or bool(candidate.finding.phrasings)

    def changes(
        self, pages: Sequence[Content], found: Sequence[Candidate], updated: Sequence[Candidate]
    ) -> list[Change]:
        """Returns the probes whose facts have changed. One that is kept is told each time, until it is put right."""
        by_id, by_name = {one.id: one for one in found}, {saved_name(page.address): page for page in pages}
        changes = []
        for name, written in self.record.probes.items():
            if not (probe := self.probes.get(name)):
                continue
            if (candidate := by_id.get(name)) and candidate.facts != written.facts:
                changes.append(
                    Change(name, candidate.page.address, written.facts, candidate.facts, candidate in updated)
                )
                if not _checks_any(probe, {*written.facts} - {*candidate.facts}):
                    written.facts, written.passage = candidate.facts, candidate.finding.passage
            elif not candidate and (page := by_name.get(written.page)) and _is_gone(written, probe, page):
                changes.append(Change(name, page.address, written.facts, None, False))
        return changes

    def pages_with_probes(self) -> set[str]:
        """Returns the names of the saved pages from which the file has a probe."""
        return {written.page for name, written in self.record.probes.items() if name in self.probes}

    def save(self, pages: Sequence[Content], added: Sequence[Candidate], updated: Sequence[Candidate]) -> list[str]:
        """Writes the pages, then the probes that name them, then the record. Returns the file's warnings."""
        needed = self.pages_with_probes() | {saved_name(one.page.address) for one in [*added, *updated]}
        self._save_copies(pages, needed)
        warnings = self._file.save([*map(_as_probe, added)], [*map(_as_probe, updated)])
        entries = self._file.entries()
        for one in [*added, *updated]:
            page_name, entry = saved_name(one.page.address), digest(entries[one.id])
            self.record.probes[one.id] = Written(
                page=page_name, passage=one.finding.passage, facts=one.facts, entry=entry
            )
        if self.record.probes:
            write_record(self.record_path, self.record)
        return warnings


def saved_name(address: str) -> str:
    """Returns the name of a page's saved copy. It does not depend on the port, which a test server may change."""
    parts = urlsplit(address)
    place = f"{parts.hostname}{parts.path}?{parts.query}#{parts.fragment}" if parts.hostname else address
    words = "-".join(regex.findall(r"[a-z\d]+", unquote(place.partition("/")[2] or place).lower()))
    return f"{words[-_LONGEST_NAME:].strip('-') or 'home'}-{digest(place)[:6]}.md"


def _as_probe(candidate: Candidate) -> ProbeData:
    finding, page = candidate.finding, candidate.page
    turn = {"question": finding.question, **finding.checks, "source_file": f"{PAGES_FOLDER}/{saved_name(page.address)}"}
    keys: ProbeData = {"turns": [{"question": finding.after.question}, turn]} if finding.after else turn
    phrasings = {"phrasings": list(finding.phrasings)} if finding.phrasings else {}
    category = {"category": page.name[:_LONGEST_NAME].strip()} if page.name else {}
    said = f"says {quote(finding.passage, 300)}" if finding.passage else "does not answer this"
    tags = ["drafted"] if finding.kind in ("asked", "fact") else ["drafted", finding.kind]
    return {"id": candidate.id, **keys, **phrasings, **category, "tags": tags, "notes": f"{page.address} {said}"}


def _checks_any(probe: Probe, facts: set[str]) -> bool:
    return not facts.isdisjoint(_facts_of(probe))


def _facts_of(probe: Probe) -> Iterator[str | None]:
    for turn in probe.conversation():
        yield turn.expected_answer
        yield from (term for group in turn.must_have for term in group)


def _is_gone(written: Written, probe: Probe, page: Content) -> bool:
    """Tells whether the probe still checks a fact that the most similar place of the page no longer has."""
    if not (written.passage and _checks_any(probe, {*written.facts})):
        return False
    places = [sentence.text for sentence in split_sentences(page.text)]
    if not (terms := [term for turn in probe.conversation() for group in turn.must_have for term in group[:1]]):
        return fuzz.partial_ratio(written.passage, " ".join(places)) < _SAME_SENTENCE
    nearest = process.extract(
        written.passage, places, scorer=fuzz.token_set_ratio, limit=len(split_sentences(written.passage))
    )
    text = Folded.of("\n".join(place for place, *_ in nearest))
    return not all(find_term(text, term) for term in terms if term in written.facts)
