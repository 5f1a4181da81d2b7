"""Run `chatproof calibrate`: choose the probes, ask the bot, and print and write the proposals."""

import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, redirect_stdout, suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn

from chatproof.browser.chat_page import ChatPage
from chatproof.console.conversation import page_class_of
from chatproof.console.exiting import Status
from chatproof.console.option_values import chosen_channel, probe_by_id
from chatproof.console.refusal import out_of_scope_probes
from chatproof.console.sampling import allowance, sample
from chatproof.console.terminal import progress_bar
from chatproof.errors import InputError
from chatproof.features.calibrate.data import Calibration
from chatproof.features.calibrate.output import as_written, calibration_text, probe_file_text, write_proposal
from chatproof.features.calibrate.proposal import calibrate_probe, map_texts, without_drafts
from chatproof.features.calibrate.screening import is_plainly_an_answer
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probe_files import is_a_data_file
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.model.result import Attempt, worst
from chatproof.probe import Probe
from chatproof.redaction.configuration import note_environment
from chatproof.redaction.secrets import REDACTED
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.runner.admission import why_kept_from_the_site
from chatproof.runner.backends import why_not_played
from chatproof.runner.conventions import ended_turns
from chatproof.validators.grader import Grader

_FOLDER = "calibration"
# One word of a spaced script, with no question mark, or a module's name.
_NAME = re.compile(r"[\w.:~/\\-]+|.*\.py", re.ASCII | re.IGNORECASE)
_NEARLY_AN_ID = 0.9
_MOST_IDS_SHOWN = 10


def propose_probes(
    arguments: list[str],
    probe_ids: list[str],
    url: str | None,
    channel: str | None,
    project: str | None,
    repeat: int,
    workers: int | None,
    out: Path | None,
    wants_json: bool,
) -> Status:
    """Calibrate each probe or question that is named, and return the worst verdict as the exit status."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, url, project, channel=chosen_channel(channel))
    note_environment(suite.secrets, os.environ)
    stdout, results = sys.stdout, []
    guard_streams(suite.secrets, sys.stderr)
    # What a page object or a check prints goes where it is redacted, and not into the report.
    with redirect_stdout(sys.stderr):
        folder = _proposal_folder(suite, out)
        is_only_a_site = url is not None and not (arguments or probe_ids)
        probes = _askable([_refusal_probe()] if is_only_a_site else choose_probes(arguments, probe_ids, suite), suite)
        _announce(probes, repeat, suite)
        grader = Grader(suite.settings.chat, suite.root, beside_a_browser=True)
        page_class = page_class_of(suite) if config_file and suite.channel == "browser" else ChatPage
        samples = _ask_bot(suite, page_class, grader, probes, repeat, workers)
        given = {"--url": url, "--channel": channel, "--project": project}
        options = [word for flag, value in given.items() if value for word in (flag, suite.secrets.redact(value))]
        for probe in probes:
            results.append(result := _calibrate_and_write(probe, samples[probe.id], grader, suite, folder))
            data = result.model_dump(mode="json") | {"verdict": result.verdict}
            print(as_json(data) if wants_json else f"\n{calibration_text(result, options)}", file=stdout, flush=True)
    return Status[worst(result.verdict for result in results).upper()]


def choose_probes(arguments: Sequence[str], ids: Sequence[str], suite: Suite) -> list[Probe]:
    """Return the probes that the arguments name: each is a question, a probe's id, or a probe file or folder.

    `ids` narrow the files named, or else the suite. A slip in a name is an error, and is not sent to the bot.
    """

    @cache
    def of_the_suite() -> dict[str, Probe]:
        probes = load_probes([suite.probe_dir], suite.root) if suite.probe_dir.exists() else []
        return {probe.id: probe for probe in probes}

    paths = [Path(argument) for argument in arguments if os.path.exists(argument)]  # noqa: PTH110 (never raises)
    in_files = {probe.id: probe for probe in load_probes(paths, suite.root)}
    if paths and not in_files:
        raise no_probes_in(paths)
    chosen = [probe_by_id(name, in_files or of_the_suite()) for name in ids] or list(in_files.values())
    for argument in (one for one in arguments if Path(one) not in paths or not one):
        if _NAME.fullmatch(argument) or is_a_data_file(argument):
            chosen.append(probe_by_id(argument, in_files | of_the_suite(), could_be_a_question=True))
            continue
        known: dict[str, Probe] = {}
        with suppress(InputError):  # a question needs no probes, so a faulty file need not stop it
            known = of_the_suite()
        if get_close_matches(argument, known, 1, _NEARLY_AN_ID) and not argument.endswith("?"):
            chosen.append(probe_by_id(argument, known, could_be_a_question=True))
        else:
            chosen.append(_question(argument, suite))
    if not chosen:
        listed = ", ".join(list(of_the_suite())[:_MOST_IDS_SHOWN])
        raise InputError(
            "name what to calibrate: a question in quotes, a probe's id, or a probe file or folder"
            + (f". The suite's first ids are {listed}" if listed else "")
        )
    return list({probe.id: probe for probe in chosen}.values())


def _question(text: str, suite: Suite) -> Probe:
    if not text.strip():
        raise InputError("the question is blank; name a question, a probe's id, or a probe file or folder")
    # The id becomes the name of a file.
    return Probe(id=Probe(question=suite.secrets.redact(text)).id, question=text)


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
    """Return the probes that can be calibrated, and say why each other one is skipped."""
    askable = []
    for probe in map(without_drafts, probes):
        if probe.skip:
            print(for_terminal(f"Skipped {probe.id}: {one_line(probe.skip)}. To calibrate it, remove its skip"))
        elif probe.is_draft:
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


def _announce(probes: Sequence[Probe], repeat: int, suite: Suite) -> None:
    """Say what will be asked. Stop at once if that is over the cap, as too few samples would waste the messages."""
    turns, retries = [turn for probe in probes for turn in probe.conversation()], suite.settings.retries
    messages = repeat * sum(turn.most_messages for turn in turns)
    count = "at most " * any(turn.is_a_visit for turn in turns) + f"{messages} messages"
    if (cap := allowance(suite).cap) is not None and messages > cap:
        raise InputError(
            f"that takes {count}, and the cap is {cap}; name fewer probes, lower --repeat, or raise chat.maxMessages"
        )
    most = f", or up to {messages * (1 + retries)} if samples break and are retried" if retries else ""
    print(f"Asking {repeat} times, each in a new conversation ({count}{most}):")
    for probe in probes:
        more = f" ({len(probe.turns)} turns)" if len(probe.turns) > 1 else ""
        print(for_terminal(f"  {one_line(probe.conversation()[0].prompt)}{more}"))


def _ask_bot(
    suite: Suite, page_class: type[ChatPage], grader: Grader, probes: Sequence[Probe], repeat: int, workers: int | None
) -> dict[str, list[Attempt]]:
    samples: dict[str, list[Attempt]] = defaultdict(list)
    # Once they are sure to be needed, the models load while the bot is awaited.
    loading = threading.Thread(target=grader.models.load, daemon=True)
    progress = progress_bar("Asking", BarColumn(), MofNCompleteColumn())
    with progress, closing(sample(suite, page_class, grader, probes, repeat, workers)) as played:
        for probe, attempt in progress.track(played, total=len(probes) * repeat):
            samples[probe.id].append(attempt)
            turns = ended_turns(attempt, probe.conversation())
            if not loading.ident and any(is_plainly_an_answer(turn, group[-1].reply) for turn, group in turns):
                loading.start()
    return samples


def _calibrate_and_write(
    probe: Probe, samples: Sequence[Attempt], grader: Grader, suite: Suite, folder: Path
) -> Calibration:
    """Calibrate one probe, and write its proposal with the secrets taken out."""
    result, proposal = calibrate_probe(probe, samples, grader, suite.secrets)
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
    """Redact a value unless it is a name or a keyword, which a short secret such as "test" would spoil."""
    is_a_name = key in ("id", "tags", "severity", "expect")
    return value if is_a_name else map_texts(value, suite.secrets.redact)
