"""Run a load test from its options to its report, or be a worker of another."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, TextColumn, TimeElapsedColumn

from chatproof.console.exiting import Status, terminable
from chatproof.console.terminal import progress_bar
from chatproof.errors import BrokenError
from chatproof.features.load.analysis import LoadAnalysis
from chatproof.features.load.hosts import check_hosts
from chatproof.features.load.options import LoadOptions
from chatproof.features.load.probes import probes_to_play
from chatproof.features.load.protocol import MAX_DRAIN_S, LoadJob, LoadPlan, UserScript
from chatproof.features.load.report import PAGE, emptied_folder, heading, save_report, terminal_text
from chatproof.features.load.results import LoadSettings
from chatproof.features.load.supervisor import EventLog, require_locust, supervise
from chatproof.features.load.thresholds import read_thresholds
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal
from chatproof.validators.grader import Grader
from chatproof.web_server import serving

# Grading gets the test's own length and this much more. A team's check may be slow, and the command must still end.
_GRADING_S = 60
_GRADING_WHEN_STOPPED_S = 5


def run_load_test(options: LoadOptions) -> Status:
    config = find_config(Path.cwd())
    channel = options.backend(config)
    suite = load_suite(config, options.url, options.project, channel=channel)
    note_environment(suite.secrets, os.environ)
    guard_streams(suite.secrets, sys.stderr)
    job = LoadJob(channel, suite.settings, suite.storage_state, suite.secrets.lasting, options.confirm_host or [])
    check_hosts(suite.settings, channel, job.confirmed_hosts)
    if options.join is not None:
        return _run_as_worker(replace(job, master=options.address_to_join()))
    return _run_and_report(options, suite, job)


def _run_and_report(options: LoadOptions, suite: Suite, job: LoadJob) -> Status:
    stdout, chat, stop = sys.stdout, suite.settings.chat, threading.Event()
    pace = options.pace()
    limits = read_thresholds(options.threshold or [], chat.reply_timeout / 1000)
    job = replace(job, master=options.address_to_listen_on(pace.users))
    require_locust()
    # What a probe module or a check prints goes where it is redacted, and not into the report.
    with redirect_stdout(sys.stderr):
        probes, skipped = probes_to_play(options.paths or [], options.probe or [], suite)
        scripts = [
            UserScript(id=probe.id, turns=[(turn.prompt, bool(turn.choose)) for turn in probe.conversation()])
            for probe in probes
        ]
        shared = {**pace.model_dump(), "workers": options.expect_workers or 1}
        drain_s = min((chat.reply_timeout + chat.quiet_time) / 1000, MAX_DRAIN_S)
        plan = LoadPlan(scripts=scripts, drain_s=drain_s, max_messages=chat.max_messages or None, **shared)
        settings = LoadSettings(channel=job.channel, url=suite.secrets.redact(job.url), project=suite.project, **shared)
        folder = suite.out_dir(options.out) / "load"
        with terminable(), emptied_folder(folder), tempfile.TemporaryFile() as spool:
            events = EventLog(spool)
            _announce(job, settings, len(probes), skipped)
            with serving(suite.settings.web_server, suite.root), terminable(stop.set):
                _play(replace(job, plan=plan), events, stop)
            # Only now are the replies graded, so that grading takes no time from the users.
            with terminable(stop.set):
                has_time = partial(_has_time_to_grade, time.monotonic(), pace.duration_s, stop)
                analysis = LoadAnalysis(probes, Grader(chat, suite.root, rules_only=True), suite.secrets, has_time)
                for attempt in events.attempts():
                    analysis.add(attempt)
                report = analysis.report(settings, events, limits, interrupted=stop.is_set())
                report.skipped = skipped
                text = as_json(report.model_dump(mode="json")) if options.as_json else terminal_text(report)
                try:
                    print(text, file=stdout)
                finally:  # the terminal or the pipe may be gone
                    save_report(report, folder)
    print(for_terminal(f"Charts: {shown(folder / PAGE)}"), file=sys.stderr if options.as_json else stdout)
    return Status.INTERRUPTED if stop.is_set() else Status[report.verdict.upper()]


def _run_as_worker(job: LoadJob) -> Status:
    """Play a share of a master's test. The verdict is the master's to give."""
    require_locust()
    print(for_terminal(f"Joining the master at {job.master}, to test {job.url}"), file=sys.stderr)
    stop = threading.Event()
    with tempfile.TemporaryFile() as spool, terminable(stop.set):
        _play(job, events := EventLog(spool), stop)
    if stop.is_set():
        return Status.INTERRUPTED
    if doubts := [notice.text for notice in events.notices if notice.kind == "doubt"]:
        raise BrokenError("; ".join(doubts))
    print("This worker has played its share. The master has the report.")
    return Status.PASSED


def _announce(job: LoadJob, settings: LoadSettings, probes: int, skipped: Mapping[str, str]) -> None:
    lines = [f"Skipped {name}, which {reason}" for name, reason in skipped.items()]
    if job.settings.chat.messages_per_minute:
        lines.append("chat.messagesPerMinute does not hold in a load test; --users and --think set its pace")
    lines.append(f"Playing {probes} {'probe' if probes == 1 else 'probes'}: {heading(settings)}")
    if job.master:
        lines.append(f"Waiting at {job.master} for the workers; start each with `chatproof load --join HOST:PORT`")
    print(for_terminal("\n".join(lines)), end="\n\n", flush=True)


def _play(job: LoadJob, events: EventLog, stop: threading.Event) -> None:
    """Run the Locust process under a progress bar."""
    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    with progress_bar(*columns, is_wanted=job.plan is not None) as progress:
        task = progress.add_task("", total=job.plan.duration_s if job.plan else None, start=False)

        def show() -> None:
            if events.began:
                counts = f"{events.finished:,} replies, {events.failed:,} errors"
                progress.start_task(task)
                progress.update(task, description=counts, completed=time.monotonic() - events.began)

        supervise(job, events, stop, show)


def _has_time_to_grade(started: float, duration_s: float, stop: threading.Event) -> bool:
    return time.monotonic() < started + (_GRADING_WHEN_STOPPED_S if stop.is_set() else duration_s + _GRADING_S)
