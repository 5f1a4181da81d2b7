"""`chatproof load`: many conversations with the backend at once."""

import os
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path

from rich.progress import BarColumn, TextColumn, TimeElapsedColumn

from chatproof.console.status import Status
from chatproof.console.terminal import progress_bar
from chatproof.console.termination import terminable
from chatproof.errors import BrokenError
from chatproof.features.load.data import LoadReport, LoadSettings
from chatproof.features.load.locust.job import Job
from chatproof.features.load.locust.supervisor import Recording, recording, require_locust, supervise
from chatproof.features.load.options import LoadOptions, backend_named, consent_for, master_of, master_to_join, pace_of
from chatproof.features.load.plan import LONGEST_DRAIN_S, Plan
from chatproof.features.load.probes import probes_to_play, script_of
from chatproof.features.load.report.folder import emptied_load_folder
from chatproof.features.load.report.tables import heading
from chatproof.features.load.report.text import load_text
from chatproof.features.load.tally import Tally
from chatproof.features.load.thresholds import read_thresholds
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.probe import Probe
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.streams import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal
from chatproof.runner.web_server import serving
from chatproof.validators.rule_grader import RuleGrader

# On top of the test's own length. A team's check may be slow, and the command must still end.
_GRADING_S = 60
_GRADING_WHEN_STOPPED_S = 5


def put_under_load(options: LoadOptions) -> Status:
    config = find_config(Path.cwd())
    channel = backend_named(options, config)
    suite = load_suite(config, options.url, options.project, channel=channel)
    note_environment(suite.secrets, os.environ)
    guard_streams(suite.secrets, sys.stderr)
    job = Job(channel, suite.settings, suite.storage_state, suite.secrets.lasting, consent_for(options, suite, channel))
    return _lead(options, suite, job) if options.join is None else _work(replace(job, master=master_to_join(options)))


def _lead(options: LoadOptions, suite: Suite, job: Job) -> Status:
    stdout, chat, stop = sys.stdout, suite.settings.chat, threading.Event()
    pace = pace_of(options)
    limits = read_thresholds(options.thresholds, chat.reply_timeout / 1000)
    job = replace(job, master=master_of(options, pace.users), workers=options.expect_workers or 1)
    require_locust()
    # What a probe module or a check prints goes where it is redacted, and not into the report.
    with redirect_stdout(sys.stderr):
        probes, skipped = probes_to_play(options.paths, options.probe_ids, suite)
        drain_s = min((chat.reply_timeout + chat.quiet_time) / 1000, LONGEST_DRAIN_S)
        scripts = list(map(script_of, probes))
        plan = Plan(scripts=scripts, drain_s=drain_s, max_messages=chat.max_messages or None, **asdict(pace))
        url = suite.secrets.redact(job.url)
        settings = LoadSettings(
            channel=job.channel, url=url, project=suite.project, workers=job.workers, **asdict(pace)
        )
        with terminable(), emptied_load_folder(suite.out_dir(options.out)) as folder, recording() as record:
            _announce(job, settings, len(probes), skipped)
            with serving(suite.settings.web_server, suite.root), terminable(stop.set):
                _watch(replace(job, plan=plan), record, stop)
            with terminable(stop.set):
                report = _graded(probes, suite, record, settings, limits, stop)
                report.skipped = skipped
                text = as_json(report.model_dump(mode="json")) if options.wants_json else load_text(report)
                try:
                    print(text, file=stdout)
                finally:  # the terminal or the pipe may be gone
                    folder.save(report)
    print(for_terminal(f"Charts: {shown(folder.page)}"), file=sys.stderr if options.wants_json else stdout)
    return Status.INTERRUPTED if stop.is_set() else Status[report.verdict.upper()]


def _work(job: Job) -> Status:
    """The verdict is the master's to give."""
    require_locust()
    print(for_terminal(f"Joining the master at {job.master}, to test {job.url}"), file=sys.stderr)
    stop = threading.Event()
    with recording() as record, terminable(stop.set):
        _watch(job, record, stop)
    if stop.is_set():
        return Status.INTERRUPTED
    if doubts := [notice.text for notice in record.notices if notice.kind == "doubt"]:
        raise BrokenError("; ".join(doubts))
    print("This worker has played its share. The master has the report.")
    return Status.PASSED


def _announce(job: Job, settings: LoadSettings, probes: int, skipped: Mapping[str, str]) -> None:
    lines = [f"Skipped {name}, which {reason}" for name, reason in skipped.items()]
    if job.settings.chat.messages_per_minute:
        lines.append("chat.messagesPerMinute does not hold in a load test; --users and --think set its pace")
    lines.append(f"Playing {probes} {'probe' if probes == 1 else 'probes'}: {heading(settings)}")
    if job.master:
        lines.append(f"Waiting at {job.master} for the workers; start each with `chatproof load --join HOST:PORT`")
    print(for_terminal("\n".join(lines)), end="\n\n", flush=True)


def _watch(job: Job, record: Recording, stop: threading.Event) -> None:
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with progress_bar(*columns, is_wanted=job.plan is not None) as progress:
        task = progress.add_task("", total=job.plan.duration_s if job.plan else None, start=False)

        def show() -> None:
            if record.began:
                told = f"{record.finished:,} replies, {record.failed:,} errors"
                progress.start_task(task)
                progress.update(task, description=told, completed=time.monotonic() - record.began)

        supervise(job, record, stop, show)


def _graded(
    probes: Sequence[Probe],
    suite: Suite,
    record: Recording,
    settings: LoadSettings,
    limits: Mapping[str, float],
    stop: threading.Event,
) -> LoadReport:
    """Afterwards, so that grading takes no time from the users."""
    started = time.monotonic()

    def has_time() -> bool:
        allowed_s = _GRADING_WHEN_STOPPED_S if stop.is_set() else settings.duration_s + _GRADING_S
        return time.monotonic() < started + allowed_s

    tally = Tally(probes, RuleGrader(suite.settings.chat, suite.root), suite.secrets, has_time)
    for exchange in record.exchanges():
        tally.add(exchange)
    return tally.report(settings, record.started_at, record.pulses, record.notices, limits, interrupted=stop.is_set())
