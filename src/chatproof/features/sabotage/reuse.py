"""Take replies and failures from earlier runs, where asking again would tell nothing new."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

import pytest

from chatproof.loading.config import Suite
from chatproof.loading.discovery import find_config
from chatproof.model.result import Attempt, Result, now
from chatproof.model.run import Run
from chatproof.plugin.state import probe_of
from chatproof.probe import Probe
from chatproof.redaction.secrets import REDACTED
from chatproof.redaction.tokens import without_secrets
from chatproof.reports.earlier_runs import kept_runs
from chatproof.reports.gate import broken_parts
from chatproof.reports.results_json import read_run
from chatproof.runner.regrade import pair_run, regrade
from chatproof.validators.grader import Grader

_OLDEST = timedelta(hours=24)
_MOST_USEFUL_FIRST = ("passed", "failed", "broken")


@dataclass(frozen=True)
class _Entry:
    """A test's result, and the one of its conversations that stands for it."""

    run: Run
    result: Result
    sample: Attempt


class Record:
    """The latest result of each test, from the last day's runs on this channel, site and project."""

    def __init__(self, runs: Sequence[Run], suite: Suite) -> None:
        self._suite = suite
        entries = [entry for run in runs if _is_of_the_site(run, suite) for entry in _entries_of(run, suite.project)]
        recent = [one for one in entries if now() - _OLDEST < one.sample.started_at <= now()]
        self._latest = {one.result.id: one for one in sorted(recent, key=lambda one: one.sample.started_at)}

    def regraded(self, probes: Sequence[Probe], grader: Grader) -> dict[str, Attempt]:
        """Returns each probe's conversation with today's checks. One that had a secret cannot be graded again."""
        entries = [self._latest[probe.id] for probe in probes if probe.id in self._latest]
        samples = {one.result.id: one.sample for one in entries if REDACTED not in one.sample.model_dump_json()}
        alone = [
            Result(id=name, test="", verdict="passed", started_at=one.started_at, duration_s=0, attempts=[one])
            for name, one in samples.items()
        ]
        recorded = [probe for probe in probes if probe.id in samples]
        paired = pair_run(Run(probes=alone), recorded, self._suite.settings.chat)
        times = {name: one.model_dump(include={"started_at", "duration_s"}) for name, one in samples.items()}
        graded = regrade(paired, grader, lambda: None)
        return {one.id: one.attempts[0].model_copy(update=times[one.id]) for one in graded if one.attempts}

    def failure_of(self, item: pytest.Item, regraded: Attempt | None) -> Attempt | None:
        """Returns the conversation in which the test failed, if nothing has changed since that could make it pass."""
        probe = probe_of(item)
        entry = self._latest.get(probe.id if probe else item.nodeid)
        if not entry or entry.result.test != item.nodeid:
            return None
        sample = regraded or entry.sample
        if probe:
            has_failed = entry.sample.verdict == sample.verdict == "failed"
            is_same = entry.result.probe_hash == probe.fingerprint()
        else:
            has_failed, is_same = sample.failure is not None, True
        if not (has_failed and is_same) or broken_parts(entry.result.model_copy(update={"attempts": [sample]})):
            return None
        files = [item.path, *self._shared_code]
        # Grading again has applied today's configuration, but a longer timeout or another selector may bring a reply.
        if not regraded or any(turn.reply.outcome != "answered" for turn in sample.turns):
            files += filter(None, [find_config(self._suite.root)])
        since = min(entry.run.started_at, sample.started_at)
        if any(_has_changed(path, since) for path in files):
            return None
        return sample.model_copy(update={"attachments": []})  # those are in the other run's folder

    @cached_property
    def _shared_code(self) -> list[Path]:
        """The suite's modules that any test may use: its page objects, its helpers and each conftest.py."""
        root = self._suite.root
        names = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        own = [Path(name) for name in names if isinstance(name, str) and Path(name).is_relative_to(root)]
        # pytest keeps only one module named conftest.
        own += [*root.glob("conftest.py"), *self._suite.test_dir.rglob("conftest.py")]
        return [path for path in own if "site-packages" not in path.parts and not path.match("test_*.py")]


def recent_runs(*folders: Path) -> list[Run]:
    """Reads the runs in these output folders. The kept ones count too, as the latest may be of a single test."""
    files = [one / "results.json" for folder in folders for one in (folder, *kept_runs(folder))]
    return [run for path in files if _has_changed(path, now() - _OLDEST) and (run := read_run(path))]


def _entries_of(run: Run, project: str | None) -> Iterator[_Entry]:
    for result in (result for result in run.probes if result.project == project):
        # A bot's replies vary. Any that passed can be broken, whatever the other samples were.
        sample = min(reversed(result.samples), key=lambda one: _MOST_USEFUL_FIRST.index(one.verdict), default=None)
        if result.is_written_by_hand:  # its assertions decide, and not its checks
            sample = (sample or Attempt()).model_copy(update={"started_at": result.started_at})
            if run.kind == "run":  # a sabotage's verdict is about the breaks, so it stores `failure` itself
                has_always_failed = result.verdict == "failed" and "passed" not in result.sample_verdicts
                sample.failure = (sample.failure or result.reason) if has_always_failed else None
        if sample:
            yield _Entry(run, result, sample)


def _has_changed(path: Path, since: datetime) -> bool:
    with suppress(OSError):
        return path.stat().st_mtime > since.timestamp()
    return True


def _is_of_the_site(run: Run, suite: Suite) -> bool:
    """A server that the suite starts may have another port each time."""
    urls = [without_secrets(suite.address), *run.environment.get("URL", "").split(", ")]
    own, *theirs = (re.sub(r":\d+(?=/|$)", "", url, count=1) if suite.settings.web_server else url for url in urls)
    return run.channel == suite.channel and own in theirs
