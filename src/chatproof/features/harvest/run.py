"""Run a harvest from the logs to the file for review, and print what it found."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from chatproof.console.exiting import terminable
from chatproof.console.probe_file import is_in_the_suite
from chatproof.console.terminal import progress_bar
from chatproof.errors import InputError
from chatproof.features.harvest.logs.conversations import open_logs
from chatproof.features.harvest.personal_data.stand_ins import without_personal_data
from chatproof.features.harvest.probe_builder import is_draft
from chatproof.features.harvest.review_file import ReviewFile
from chatproof.features.harvest.topics import Harvest
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probes import load_probes
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.reports.wording import counted

_MAX_LISTED = 15
_STANDINGS = {"in_review": "in review", "left_out": "past --top"}


def harvest_logs(logs: list[Path], out: Path | None, top: int, columns: list[str], wants_json: bool) -> None:
    """Add probes for the commonest questions of the logs to `out`, and print a summary."""
    # torch keeps a kernel for each size of batch, 130 MB in all, and here few sizes come twice.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "16")
    progress = progress_bar(TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    # What a probe module or a library prints must not get into the JSON.
    with redirect_stdout(sys.stderr), terminable(), progress:
        config_file = find_config(Path.cwd())
        suite = load_suite(config_file, will_browse=False)
        probe_dir = suite.probe_dir if config_file else None
        # Beside the probes' folder and not in it, so that no run is judged by an answer that nobody has read.
        out = out or suite.root / "harvest.json"
        _check_paths(logs, out)
        review = ReviewFile(out, suite.root)
        in_suite = load_probes([probe_dir], suite.root) if probe_dir and probe_dir.exists() else []
        reading = progress.add_task("Reading the log", total=sum(log.stat().st_size for log in logs) or None)
        with open_logs(logs, columns, partial(progress.advance, reading)) as conversations:
            progress.remove_task(reading)
            found = Harvest(conversations, suite, in_suite, review)
            found.run(top, partial(_tracked, progress))
        if not (found.questions or found.counts.courtesies or found.counts.unplayable):
            fix = "if the questions are under another name, add --column question=NAME"
            raise InputError(f"{', '.join(map(shown, logs))}: no visitor's message has any text; {fix}")
        altered = review.save(found.added, list(found.rebuilt.values()))
    warnings = [*map(without_personal_data, conversations.warnings()), *altered]
    if wants_json:
        print(as_json(_json_summary(found, out, warnings)))
    else:
        lines = [*_totals(found, probe_dir), *_uncovered(found), "", *_changes(found, review, probe_dir)]
        print(for_terminal("\n".join(lines)))
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def _check_paths(logs: list[Path], out: Path) -> None:
    for log in logs:
        if not log.exists() or log.is_dir():
            cause = "is a folder; name the logs in it" if log.is_dir() else "no such file; correct the name"
            raise InputError(f"{shown(log)}: {cause}")
        if out.exists() and out.samefile(log):
            raise InputError(f"{shown(out)} is both a log and the file to write; choose another --out")


def _tracked(progress: Progress, items: Sequence[int], title: str) -> Iterator[int]:
    task = progress.add_task(title, total=len(items))
    try:
        yield from progress.track(items, task_id=task)
    finally:
        progress.remove_task(task)


def _json_summary(found: Harvest, out: Path, warnings: list[str]) -> dict[str, object]:
    return {
        "format": 1,
        "file": shown(out),
        "conversations": len(found.conversations),
        "questions": found.questions,
        "distinct": len(found.topics),
        "covered": found.covered,
        "courtesies": found.counts.courtesies,
        "unplayable": found.counts.unplayable,
        "damaged_lines": found.conversations.skipped_count,
        "added": [probe["id"] for probe in found.added],
        "warnings": warnings,
        "topics": [asdict(topic) for topic in found.topics if topic.standing != "left_out" or topic.asked > 1],
    }


def _totals(found: Harvest, probe_dir: Path | None) -> Iterator[str]:
    asked = f"{counted(len(found.conversations), 'conversation')}, {counted(found.questions, 'question')}"
    yield f"{asked}, {len(found.topics):,} distinct."
    set_aside = {
        "with only a greeting or thanks": found.counts.courtesies,
        "too long, or with too many or missing earlier turns": found.counts.unplayable,
    }
    if reasons := [f"{count:,} {reason}" for reason, count in set_aside.items() if count]:
        yield f"Messages set aside: {', '.join(reasons)}."
    if probe_dir and found.questions:
        share = 100 * found.covered // found.questions  # rounded down, so that 100% means all
        yield f"The suite covers {share}% of the questions ({found.covered:,} of {found.questions:,})."


def _uncovered(found: Harvest) -> Iterator[str]:
    if not (topics := [topic for topic in found.topics if topic.standing != "covered"]):
        return
    yield from ("", "The commonest questions without a probe:", f"{'asked':>7} {'liked':>6} {'disliked':>8}")
    drafts = {probe["id"] for probe in found.added if is_draft(probe)}
    for topic in topics[:_MAX_LISTED]:
        standing = "new draft" if topic.probe_id in drafts else _STANDINGS.get(topic.standing, topic.standing)
        *earlier, last = topic.questions
        question = one_line(last, 70) + (f'  (after "{one_line(earlier[-1], 40)}")' if earlier else "")
        yield f"{topic.asked:>7,} {topic.liked:>6,} {topic.disliked:>8,}  {standing:<10}  {question}"
    if len(topics) > _MAX_LISTED:
        yield f"{'':>7} and {len(topics) - _MAX_LISTED:,} more"


def _changes(found: Harvest, review: ReviewFile, probe_dir: Path | None) -> Iterator[str]:
    drafts, standings = sum(map(is_draft, found.added)), Counter(topic.standing for topic in found.topics)
    if found.added:
        kinds = f"{len(found.added) - drafts:,} from a liked reply, {counted(drafts, 'draft')}"
        yield f"Added {counted(len(found.added), 'probe')} to {shown(review.path)}: {kinds}."
    else:
        yield f"No probe was added to {shown(review.path)}."
    if answered := sum(not is_draft(probe) for probe in found.rebuilt.values()):
        yield f"{counted(answered, 'draft')} got a liked reply."
    if left_out := standings["left_out"]:
        yield f"Left out: {counted(left_out, 'rarer question')}; raise --top for more."
    if deleted := standings["deleted"]:
        record = shown(review.seen_path)
        yield f"Not added again: {deleted:,} that a reviewer took out. To start afresh, remove {record}."
    if found.added or answered:
        yield f"Next: check each answer and fill in each {{todo}}.\nThen {_next_step(review.path, probe_dir)}"


def _next_step(out: Path, probe_dir: Path | None) -> str:
    if probe_dir is None:  # there is no suite
        return f"try them with `chatproof run {shown(out)} --url URL`."
    if is_in_the_suite(out, probe_dir):
        return "run the suite. The file is part of it already, reviewed or not."
    return f"try them with `chatproof run {shown(out)}`, and move the file into {shown(probe_dir)}."
