"""Run a load test from its options to its report, or be a worker of another."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from chatproof.console.exiting import Status, terminable
from chatproof.errors import BrokenError, InputError
from chatproof.features.load.analysis import analyse
from chatproof.features.load.grading import LoadGrader
from chatproof.features.load.hosts import check_hosts
from chatproof.features.load.options import backend_to_test, probes_to_play
from chatproof.features.load.protocol import MAX_DRAIN_S, LoadJob, LoadPlan, Pace
from chatproof.features.load.report import PAGE, emptied_folder, heading, save_report, terminal_text
from chatproof.features.load.results import LoadSettings
from chatproof.features.load.supervisor import supervise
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


def prepare_job(
    url: str | None, channel: str | None, project: str | None, confirmed_hosts: list[str]
) -> tuple[Suite, LoadJob]:
    """Load the suite and check its hosts. The job has no plan and no master yet."""
    config = find_config(Path.cwd())
    backend = backend_to_test(channel, url, config)
    suite = load_suite(config, url, project, channel=backend)
    note_environment(suite.secrets, os.environ)
    guard_streams(suite.secrets, sys.stderr)
    check_hosts(suite.settings, backend, confirmed_hosts)
    if not find_spec("locust"):
        raise InputError('a load test needs Locust; run `pip install ".[load]"` in a clone of chatproof')
    return suite, LoadJob(backend, suite.settings, suite.storage_state, suite.secrets.lasting, confirmed_hosts)


def run_load_test(
    suite: Suite,
    job: LoadJob,
    pace: Pace,
    thresholds: list[str],
    paths: list[Path],
    ids: list[str],
    out: Path | None,
    wants_json: bool,
) -> Status:
    """Play the probes, alone or as a master, and report."""
    stdout, chat, stop = sys.stdout, suite.settings.chat, threading.Event()
    limits = read_thresholds(thresholds, chat.reply_timeout / 1000)
    url, folder = suite.secrets.redact(job.url), suite.out_dir(out) / "load"
    settings = LoadSettings(channel=job.channel, url=url, project=suite.project, **pace.model_dump())
    # What a probe module or a check prints goes where it is redacted, and not into the report.
    with redirect_stdout(sys.stderr):
        probes, skipped = probes_to_play(paths, ids, suite)
        scripts = [(probe.id, [(turn.prompt, bool(turn.choose)) for turn in probe.conversation()]) for probe in probes]
        drain_s = min((chat.reply_timeout + chat.quiet_time) / 1000, MAX_DRAIN_S)
        job.plan = LoadPlan(scripts=scripts, drain_s=drain_s, max_messages=chat.max_messages, **pace.model_dump())
        with terminable(), emptied_folder(folder), tempfile.TemporaryFile() as spool:
            _announce(job, settings, len(probes), skipped)
            with serving(suite.settings.web_server, suite.root), terminable(stop.set):
                events = supervise(job, spool, stop)
            # Only now are the replies graded, so that grading takes no time from the users.
            with terminable(stop.set):
                has_time = partial(_has_time_to_grade, time.monotonic(), pace.duration_s, stop)
                grader = LoadGrader(probes, Grader(chat, suite.root, rules_only=True), suite.secrets, has_time)
                report = analyse(events, grader, settings, limits, stop)
                report.skipped = skipped
                text = as_json(report.model_dump(mode="json")) if wants_json else terminal_text(report)
                try:
                    print(text, file=stdout)
                finally:  # the terminal or the pipe may be gone
                    save_report(report, folder)
    print(for_terminal(f"Charts: {shown(folder / PAGE)}"), file=sys.stderr if wants_json else stdout)
    return Status.INTERRUPTED if stop.is_set() else Status[report.verdict.upper()]


def run_as_worker(job: LoadJob) -> Status:
    """Play a share of a master's test. The verdict is the master's to give."""
    print(for_terminal(f"Joining the master at {job.master}, to test {job.url}"), file=sys.stderr)
    stop = threading.Event()
    with tempfile.TemporaryFile() as spool, terminable(stop.set):
        events = supervise(job, spool, stop)
    if stop.is_set():
        return Status.INTERRUPTED
    if events.doubts:
        raise BrokenError("; ".join(events.doubts))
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


def _has_time_to_grade(started: float, duration_s: float, stop: threading.Event) -> bool:
    return time.monotonic() < started + (_GRADING_WHEN_STOPPED_S if stop.is_set() else duration_s + _GRADING_S)
