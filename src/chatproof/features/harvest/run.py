"""`chatproof harvest`: turn production conversations into probes for review."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from chatproof.console.terminal import progress_bar
from chatproof.console.termination import terminable
from chatproof.errors import InputError
from chatproof.features.harvest.choosing import Known, harvest
from chatproof.features.harvest.logs.conversations import Conversations, open_logs
from chatproof.features.harvest.output.review_file import ReviewFile
from chatproof.features.harvest.output.summary import as_data, summary
from chatproof.features.harvest.personal_data import without_personal_data
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probes import load_probes
from chatproof.reports.safe_text import as_json, for_terminal


def harvest_logs(logs: list[Path], out: Path | None, top: int, columns: list[str], wants_json: bool) -> None:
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
        known = Known(in_suite, review.probes, review.offers, review.is_an_untouched_draft)
        reading = progress.add_task("Reading the log", total=sum(log.stat().st_size for log in logs) or None)
        with open_logs(logs, columns, partial(progress.advance, reading)) as conversations:
            progress.remove_task(reading)
            found = harvest(conversations, known, top, suite.settings.chat, suite.root, partial(_tracked, progress))
        if not (found.questions or found.courtesies or found.unplayable):
            fix = "if the questions are under another name, add --column question=NAME"
            raise InputError(f"{', '.join(map(shown, logs))}: no visitor's message has any text; {fix}")
        review.save(found)
    warnings = [*map(without_personal_data, _warnings(conversations)), *review.doubts(found)]
    print(
        as_json(as_data(found, out, conversations.damage.count, warnings))
        if wants_json
        else summary(found, out, probe_dir)
    )
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def _check_paths(logs: list[Path], out: Path) -> None:
    for log in logs:
        if not log.exists() or log.is_dir():
            cause = "is a folder; name the logs in it" if log.is_dir() else "no such file; correct the name"
            raise InputError(f"{shown(log)}: {cause}")
        if out.exists() and out.samefile(log):
            raise InputError(f"{shown(out)} is both a log and the file to write; choose another --out")


def _warnings(conversations: Conversations) -> Iterator[str]:
    yield from conversations.doubts()
    damage = conversations.damage
    yield from (f"skipped {line}" for line in damage.first)
    if damage.count > len(damage.first):
        yield f"skipped {damage.count:,} damaged lines in all"


def _tracked(progress: Progress, items: Sequence[int], title: str) -> Iterator[int]:
    task = progress.add_task(title, total=len(items))
    yield from progress.track(items, task_id=task)
    progress.remove_task(task)
