"""Run a draft, from the pages to the file of probes, and print what it found."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from chatproof.console.exiting import terminable
from chatproof.console.probe_file import is_in_the_suite
from chatproof.console.terminal import progress_bar
from chatproof.errors import BrokenError, InputError
from chatproof.features.draft.asking import findings_in
from chatproof.features.draft.choosing import Candidate, passing, without_repeats
from chatproof.features.draft.data import Finding
from chatproof.features.draft.drafted_file import DraftedFile
from chatproof.features.draft.reading.content import Content, contents_of
from chatproof.features.draft.saved_pages import saved_name
from chatproof.features.draft.sources import is_an_address, read_sources
from chatproof.features.draft.summary import Outcome, summary_of
from chatproof.loading.config import Suite, load_suite, secrets_of_the_site
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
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
    probe_dir = suite.probe_dir if config else None
    file = DraftedFile(out or (probe_dir or suite.root) / "drafted.json", suite.root, probe_dir)
    grader = Grader(suite.settings.chat.model_copy(update={"judge": None}), suite.root)
    with terminable(), progress_bar(TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()) as progress:
        reading = progress.add_task("Reading pages", total=most_pages)
        crawl = read_sources(sources or [suite.address], suite, most_pages, lambda _: progress.advance(reading))
        progress.remove_task(reading)
        pages = contents_of(crawl.pages)
        file.pages.save(pages, file.pages.missing())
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
        _write(file, pages, file.recognised(candidates), grader, most_probes, outcome)
    lines = [*summary_of(outcome, shown(file.path), shown(file.record_path)), _next_step(file, outcome, probe_dir)]
    print(for_terminal("\n".join(lines).rstrip()))
    for warning in outcome.warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)
    if outcome.model_error:
        raise BrokenError(f"the model wrote no more: {outcome.model_error}\nRun this again later, or with --no-model.")


def _load(config: Path | None, sources: Sequence[str], project: str | None) -> Suite:
    if not (sources or config):
        raise InputError("name the address of your help pages, or a file: chatproof draft https://example.com/help")
    address = next(filter(is_an_address, sources), None)
    will_browse = bool(address or not sources)
    # The suite's own address stays, as it says to which host its log-in may go.
    suite = load_suite(config, None if config else address, project, will_browse=will_browse)
    guard_streams(suite.secrets if will_browse else secrets_of_the_site(config, suite), sys.stdout, sys.stderr)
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
    new = [page for page in pages if page.lines and not page.is_dated and file.pages.is_new_to_model(page)]
    try:
        for page in progress.track(new, description=f"Asking {judge.model}"):
            found[page.address] = writer.write(page.address, found[page.address])
            file.pages.note_shown_to_model(page)
    except BrokenError as error:
        outcome.model_error = str(error)
    outcome.rejected = writer.rejected
    outcome.warnings += writer.warnings


def _write(
    file: DraftedFile,
    pages: Sequence[Content],
    candidates: Sequence[Candidate],
    grader: Grader,
    most_probes: int,
    outcome: Outcome,
) -> None:
    by_standing: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_standing[file.standing_of(candidate)].append(candidate)
    new, room = by_standing["new"], max(0, most_probes - file.size)
    added, updated = list(islice(passing(new, grader), room)), list(passing(by_standing["outdated"], grader))
    left_out = (new[new.index(added[-1]) + 1 :] if added else new) if len(added) == room else []
    for candidate in left_out:  # so that a run with a higher limit gets the model's questions again
        if candidate.finding.kind not in ("asked", "fact"):
            file.pages.note_shown_to_model(candidate.page, is_done=False)
    outcome.added, outcome.deleted, outcome.past_the_limit = len(added), len(by_standing["deleted"]), len(left_out)
    outcome.changes = list(file.changes(pages, candidates, updated))
    outcome.not_compared = file.not_compared(pages, candidates)
    tested = {saved_name(one.page.address) for one in [*added, *updated, *by_standing["kept"]]}
    tested |= file.pages_with_probes()
    outcome.bare_pages = [page.address for page in pages if saved_name(page.address) not in tested]
    order = {page.address: place for place, page in enumerate(pages)}
    outcome.warnings += file.save(pages, sorted(added, key=lambda one: order[one.page.address]), updated)


def _next_step(file: DraftedFile, outcome: Outcome, probe_dir: Path | None) -> str:
    if not (outcome.added or file.size or outcome.deleted):
        return "Give the address of an FAQ or a price list, or write probes yourself."
    if not outcome.added:
        return ""
    command = "chatproof run"
    if not (probe_dir and is_in_the_suite(file.path, probe_dir)):
        command += f" {shown(file.path)}{'' if probe_dir else ' --url URL'}"
    return f"Next: `{command}` tests the bot with them. Read them too, and delete those that you do not want."
