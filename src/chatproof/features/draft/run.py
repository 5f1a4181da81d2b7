"""Run a draft, from the pages to the file of probes, and print what it found."""

import os
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from chatproof.console.exiting import terminable
from chatproof.console.terminal import progress_bar
from chatproof.errors import BrokenError, InputError
from chatproof.features.draft.asking import findings_in
from chatproof.features.draft.choosing import Candidate, passing, without_repeats
from chatproof.features.draft.data import Finding
from chatproof.features.draft.drafted_file import DraftedFile, saved_name
from chatproof.features.draft.reading.content import Content, contents_of
from chatproof.features.draft.sources import is_an_address, read_sources
from chatproof.features.draft.summary import Outcome, summary_of
from chatproof.loading.config import Suite, load_suite, secrets_of_the_site
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probes import load_probes
from chatproof.model.judging import JudgeSettings
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.safe_text import for_terminal
from chatproof.validators.grader import Grader


def draft_probes(
    sources: list[str],
    out: Path | None,
    most_pages: int,
    most_probes: int,
    project: str | None,
    *,
    uses_the_model: bool,
) -> None:
    """Add probes for the pages to `out`. If the model fails, those that need none are still added."""
    config = find_config(Path.cwd())
    suite = _load(config, sources, project)
    file = DraftedFile(out or (suite.probe_dir if config else suite.root) / "drafted.json", suite.root)
    grader = Grader(suite.settings.chat.model_copy(update={"judge": None}), suite.root)
    with terminable(), progress_bar(TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()) as progress:
        reading = progress.add_task("Reading pages", total=most_pages)
        crawl = read_sources(sources or [suite.address], suite, most_pages, lambda _: progress.advance(reading))
        progress.remove_task(reading)
        pages = contents_of(crawl.pages)
        file.restore(pages)
        outcome = Outcome(pages=len(pages), unread=crawl.unread, warnings=list(crawl.warnings))
        found: dict[str, list[Finding]] = {}
        for page in pages:
            found[page.address], unchecked = findings_in(page)
            outcome.unchecked += unchecked
        if (judge := suite.settings.chat.judge) and uses_the_model:
            _ask_the_model(judge, grader, pages, found, file, outcome, progress)
        progress.add_task("Trying the probes on their pages", total=None)
        candidates, outcome.disputed = without_repeats(
            [Candidate(one, page) for one in found[page.address]] for page in pages
        )
        _write(
            file, pages, candidates, _asked_elsewhere(suite, file) if config else set(), grader, most_probes, outcome
        )
    lines = [
        *summary_of(outcome, shown(file.path), shown(file.record_path)),
        _next_step(file, outcome, suite if config else None),
    ]
    print(for_terminal("\n".join(lines).rstrip()))
    for warning in outcome.warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)
    if outcome.model_error:
        raise BrokenError(f"the model wrote no more: {outcome.model_error}\nRun this again later, or with --no-model.")


def _load(config: Path | None, sources: Sequence[str], project: str | None) -> Suite:
    if not (sources or config):
        raise InputError("name the address of your help pages, or a file: chatproof draft https://example.com/help")
    address = next(filter(is_an_address, sources), None)
    # The suite's own address stays, as it says to which host its log-in may go.
    suite = load_suite(config, None if config else address, project, will_browse=bool(address or not sources))
    guard_streams(
        suite.secrets if address or not sources else secrets_of_the_site(config, suite), sys.stdout, sys.stderr
    )
    return suite


def _ask_the_model(
    judge: JudgeSettings,
    grader: Grader,
    pages: Sequence[Content],
    found: dict[str, list[Finding]],
    file: DraftedFile,
    outcome: Outcome,
    progress: Progress,
) -> None:
    """Add its questions to `found`. It words them anew each time, so it sees a page again only when that changes."""
    from chatproof.features.draft.writer import Writer

    writer = Writer(judge, grader, {page.address: page.text for page in pages})
    new = [page for page in pages if page.lines and not page.is_dated and file.is_new_to_model(page)]
    try:
        for page in progress.track(new, description=f"Asking {judge.model}"):
            found[page.address] = writer.write(page.address, found[page.address])
            file.note_shown_to_model(page)
    except BrokenError as error:
        outcome.model_error = str(error)
    outcome.rejected = writer.rejected
    outcome.warnings += writer.warnings


def _asked_elsewhere(suite: Suite, file: DraftedFile) -> set[str]:
    """Return the questions of the suite's other probes."""
    in_suite = load_probes([suite.probe_dir], suite.root) if suite.probe_dir.exists() else []
    return {(probe.question or "").casefold() for probe in in_suite if probe.id not in file.probes}


def _write(
    file: DraftedFile,
    pages: Sequence[Content],
    candidates: Sequence[Candidate],
    asked_elsewhere: set[str],
    grader: Grader,
    most_probes: int,
    outcome: Outcome,
) -> None:
    written = file.record.probes
    absent = [one for one in candidates if one.id not in file.probes]
    covered = [one for one in absent if one.finding.question.casefold() in asked_elsewhere]
    new = [one for one in absent if one.id not in written and one not in covered]
    room = max(0, most_probes - len(written.keys() & file.probes.keys()))
    added = list(islice(passing(new, grader), room))
    updated = list(passing([one for one in candidates if file.is_outdated(one)], grader))
    outcome.added, outcome.deleted = len(added), len(absent) - len(new) - len(covered)
    left_out = (new[new.index(added[-1]) + 1 :] if added else new) if len(added) == room else []
    outcome.past_the_limit = len(left_out)
    for candidate in left_out:  # so that a run with a higher limit gets the model's questions again
        if candidate.finding.kind not in ("asked", "fact"):
            file.record.shown_to_model.pop(saved_name(candidate.page.address), None)
    outcome.changes = file.changes(pages, candidates, updated)
    tested = file.pages_with_probes() | {saved_name(one.page.address) for one in [*added, *covered]}
    outcome.bare_pages = [page.address for page in pages if saved_name(page.address) not in tested]
    order = {page.address: place for place, page in enumerate(pages)}
    outcome.warnings += file.save(pages, sorted(added, key=lambda one: order[one.page.address]), updated)


def _next_step(file: DraftedFile, outcome: Outcome, suite: Suite | None) -> str:
    path = file.path.resolve()
    if not (outcome.added or file.probes):
        return "Give the address of an FAQ or a price list, or write probes yourself."
    if not outcome.added:
        return ""
    if suite and path.is_relative_to(suite.probe_dir.resolve()) and not path.name.startswith(("_", ".")):
        return "Next: `chatproof run` tests the bot with them. Read them too, and delete those that you do not want."
    command = f"chatproof run {os.path.relpath(path)}{'' if suite else ' --url URL'}"
    return f"Next: `{command}` tests the bot with them. Read them too, and delete those that you do not want."
