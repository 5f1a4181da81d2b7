"""`chatproof calibrate`: ask many times, and propose the probe."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn

from chatproof.browser.chat_page import ChatPage
from chatproof.console.channel_option import chosen_channel
from chatproof.console.conversation import page_class_of
from chatproof.console.out_of_scope import out_of_scope_probes
from chatproof.console.sampling import check_cap, messages_for, sample
from chatproof.console.status import Status
from chatproof.console.subjects import choose_probes
from chatproof.console.terminal import progress_bar
from chatproof.errors import InputError
from chatproof.features.calibrate.data import Calibration
from chatproof.features.calibrate.probe import calibrate, without_drafts
from chatproof.features.calibrate.proposal_file import as_written, write_proposal
from chatproof.features.calibrate.refusal import is_plainly_an_answer
from chatproof.features.calibrate.report import calibration_text, probe_file_text
from chatproof.features.calibrate.samples import map_texts
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.model.result import Attempt, worst
from chatproof.probe import Probe
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.secrets import REDACTED
from chatproof.redaction.streams import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.runner.admission import why_kept_from_the_site
from chatproof.runner.backends import why_not_played
from chatproof.validators.grader import Grader

_FOLDER = "calibration"


def propose_probes(
    subjects: list[str],
    probe_ids: list[str],
    url: str | None,
    channel: str | None,
    project: str | None,
    repeat: int,
    workers: int | None,
    out: Path | None,
    wants_json: bool,
) -> Status:
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project, channel=chosen_channel(channel))
    note_environment(suite.secrets, os.environ)
    stdout, results = sys.stdout, []
    guard_streams(suite.secrets, sys.stderr)
    # What a page object or a check prints goes where it is redacted, and not into the report.
    with redirect_stdout(sys.stderr):
        folder = _proposal_folder(suite, out)
        is_only_a_site = url is not None and not (subjects or probe_ids)
        probes = _askable([_refusal_probe()] if is_only_a_site else choose_probes(subjects, probe_ids, suite), suite)
        check_cap(suite, messages_for(probes, repeat))
        _announce(probes, repeat, suite.settings.retries)
        grader = Grader(suite.settings.chat, suite.root, beside_a_browser=True)
        page_class = page_class_of(suite) if config_file and suite.channel == "browser" else ChatPage
        samples = _samples(suite, page_class, grader, probes, repeat, workers)
        given = {"--url": url, "--channel": channel, "--project": project}
        options = [word for flag, value in given.items() if value for word in (flag, suite.secrets.redact(value))]
        for probe in probes:
            results.append(result := _calibrated(probe, samples[probe.id], grader, suite, folder))
            data = result.model_dump(mode="json") | {"verdict": result.verdict}
            print(as_json(data) if wants_json else f"\n{calibration_text(result, options)}", file=stdout, flush=True)
    return Status[worst(result.verdict for result in results).upper()]


def _proposal_folder(suite: Suite, out: Path | None) -> Path:
    folder = suite.out_dir(out) / _FOLDER
    if folder.resolve().is_relative_to(suite.probe_dir.resolve()):
        raise InputError(f"{shown(folder)}: among the probes, a proposal would run unreviewed; choose another --out")
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):  # before any message is spent
        raise InputError(f"{shown(nearest)}: cannot hold the proposals; choose another folder with --out")
    return folder


def _refusal_probe() -> Probe:
    print("With nothing named, an out-of-scope question is asked, to learn how the bot refuses.")
    return out_of_scope_probes()[0]


def _askable(probes: Sequence[Probe], suite: Suite) -> list[Probe]:
    askable = []
    for probe in map(without_drafts, probes):
        if probe.is_draft:
            print(for_terminal(f"Skipped {probe.id}: its question is still to be filled in"))
        elif any(turn.expect == "not_sent" for turn in probe.conversation()):
            print(for_terminal(f"Skipped {probe.id}: it expects no reply"))
        elif reason := why_not_played(probe, suite):
            print(for_terminal(f"Skipped {probe.id}, which {reason}"))
        elif reason := why_kept_from_the_site(probe, suite):
            print(for_terminal(f"Skipped {probe.id}, {reason}"))
        else:
            askable.append(probe)
    if not askable:
        raise InputError("nothing is left to calibrate; name a question, or a probe that gets a reply")
    return askable


def _announce(probes: Sequence[Probe], repeat: int, retries: int) -> None:
    messages = messages_for(probes, repeat)
    most = f", or up to {messages * (1 + retries)} if samples break and are retried" if retries else ""
    print(f"Asking {repeat} times, each in a new conversation ({messages} messages{most}):")
    for probe in probes:
        more = f" ({len(probe.turns)} turns)" if len(probe.turns) > 1 else ""
        print(for_terminal(f"  {one_line(probe.conversation()[0].prompt)}{more}"))


def _samples(
    suite: Suite, page_class: type[ChatPage], grader: Grader, probes: Sequence[Probe], repeat: int, workers: int | None
) -> dict[str, list[Attempt]]:
    samples: dict[str, list[Attempt]] = defaultdict(list)
    # Once they are sure to be needed, the models load while the bot is awaited.
    loading = threading.Thread(target=grader.models.load, daemon=True)
    progress = progress_bar("Asking", BarColumn(), MofNCompleteColumn())
    with progress, closing(sample(suite, page_class, grader, probes, repeat, workers)) as played:
        for probe, attempt in progress.track(played, total=len(probes) * repeat):
            samples[probe.id].append(attempt)
            turns = zip(probe.conversation(), attempt.turns, strict=False)
            if not loading.ident and any(is_plainly_an_answer(turn, result.reply) for turn, result in turns):
                loading.start()
    return samples


def _calibrated(probe: Probe, samples: Sequence[Attempt], grader: Grader, suite: Suite, folder: Path) -> Calibration:
    result, proposal = calibrate(probe, samples, grader, suite.settings.chat, suite.secrets)
    if proposal:
        written, notes = as_written(proposal, suite.root.resolve())
        result.proposal = {key: _redacted(key, value, suite) for key, value in written.items()}
        result.notes += notes
        if result.proposal != written:
            result.notes.append(
                f"the file has {REDACTED} for a secret of the probe, and does not work until it is back"
            )
        result.file = shown(write_proposal(folder, probe.id, probe_file_text(result.proposal)))
    return result


def _redacted(key: str, value: object, suite: Suite) -> object:
    """A short secret, such as "test", must not spoil the names and keywords without which the file would not load."""
    is_a_name = key in ("id", "tags", "severity", "expect")
    return value if is_a_name else map_texts(value, suite.secrets.redact)
