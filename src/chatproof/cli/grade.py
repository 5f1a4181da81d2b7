"""`chatproof grade`: grade recorded replies, with no browser."""

import sys
from collections.abc import Generator, Sequence
from contextlib import closing, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn

from chatproof.console.status import Status
from chatproof.console.terminal import has_colour, progress_bar
from chatproof.console.termination import terminable
from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_projects, load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probes import load_probes
from chatproof.loading.recorded import load_recorded
from chatproof.model.regraded import Regraded
from chatproof.model.result import Run, worst
from chatproof.redaction.secrets import REDACTED, Secrets
from chatproof.redaction.streams import guard_streams
from chatproof.reports.regraded import json_line, notes, report
from chatproof.runner.pairing import Pairing, pair_rows, pair_run
from chatproof.runner.regrade import regrade
from chatproof.tracing.diagnosis.causes import diagnose
from chatproof.tracing.spans.waiting import take_exported_spans
from chatproof.validators.grader import Grader

_PARTLY_UNSEEN = f"a recorded reply holds {REDACTED}, so the checks did not see all that the bot said"
_NOT_JSON = (".csv", ".tsv", ".xlsx", ".xlsm", ".yaml", ".yml", ".py")


def grade_file(path: Path, spans: Path | None, wants_json: bool) -> Status:
    stdout, results = sys.stdout, []
    # What a team's own checks or a library print must not get among the JSON lines.
    with redirect_stdout(sys.stderr), terminable():
        config_file = find_config(Path.cwd()) or find_config(path.resolve())
        suite = load_suite(config_file, will_browse=False)
        secrets = _secrets(config_file, suite)
        guard_streams(secrets, sys.stderr)
        with closing(_graded(_pair(path, spans, suite, secrets), suite, has_spans=bool(spans))) as graded:
            for result in list(graded) if stdout.isatty() else graded:  # lines and the bar cannot share a screen
                results.append(_redacted(_doubted(result), secrets))
                if wants_json:
                    print(json_line(results[-1]), file=stdout, flush=True)
    if wants_json:
        print(notes(results), file=sys.stderr)
    else:
        console = Console()
        print(report(results, colour=has_colour(console), width=console.width if stdout.isatty() else None))
    verdicts = [verdict for result in results if (verdict := result.verdict) != "skipped"]
    return Status[worst(verdicts).upper()] if verdicts else Status.BAD_INPUT


def _secrets(config_file: Path | None, suite: Suite) -> Secrets:
    """Grading needs none of the site's variables, but where they are set, their values are kept out."""
    with suppress(InputError):
        return load_projects(config_file, None, [])[0].secrets
    return suite.secrets


def _doubted(result: Regraded) -> Regraded:
    """A reply that failed for giving a secret away must not pass because the record no longer has it."""
    if not any(REDACTED in turn.reply.model_dump_json() for one in result.attempts for turn in one.turns):
        return result
    if result.verdict == "passed" and result.was in ("failed", "broken"):
        for attempt in result.attempts:
            attempt.error = f"{_PARTLY_UNSEEN}; run the probe again"
        return result
    return replace(result, warnings=[*result.warnings, _PARTLY_UNSEEN])


def _redacted(result: Regraded, secrets: Secrets) -> Regraded:
    attempts = list(map(secrets.redact_model, result.attempts))
    return replace(result, attempts=attempts, warnings=list(map(secrets.redact, result.warnings)))


def _pair(path: Path, spans: Path | None, suite: Suite, secrets: Secrets) -> list[Pairing]:
    _refuse_other_formats(path)
    recorded = load_recorded(path, suite.root)
    if not isinstance(recorded, Run):
        if spans:
            raise InputError(f"--spans: {shown(path)} is no run, and spans belong to a run's turns; name its results")
        return pair_rows(recorded, suite.settings.chat)
    if not (probes := load_probes([suite.probe_dir], suite.root) if suite.probe_dir.exists() else []):
        raise InputError(
            f"{shown(path)}: a run's replies are graded against the suite's probes, and {shown(suite.probe_dir)} has "
            "none; run this in the suite's folder, or set chat.probeDir"
        )
    if spans:
        take_exported_spans(recorded, spans, secrets)
    return pair_run(recorded, probes, suite.settings.chat)


def _refuse_other_formats(path: Path) -> None:
    """Probes may be kept in these, so they get tried here, where they would pass for malformed JSON."""
    if path.suffix.lower() not in _NOT_JSON or not path.is_file():
        return
    if path.name == "results.csv" and path.with_suffix(".json").is_file():
        fix = f"for this run, name {shown(path.with_suffix('.json'))}"
    else:
        fix = 'write each probe with its "answer" as a line of JSON, or name a run\'s output folder'
    raise InputError(f"{shown(path)}: recorded replies are read only from JSON; {fix}")


def _graded(pairings: Sequence[Pairing], suite: Suite, *, has_spans: bool) -> Generator[Regraded, None, None]:
    with progress_bar("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()) as progress:
        task = progress.add_task("", total=sum(len(pairing.cases) for pairing in pairings))
        graded = regrade(pairings, Grader(suite.settings.chat, suite.root), lambda: progress.advance(task))
        for pairing, result in zip(pairings, graded, strict=True):
            if has_spans:
                _diagnose(pairing, suite)
            yield result


def _diagnose(pairing: Pairing, suite: Suite) -> None:
    expected = {id(turn): case.expectation for turn, case in pairing.cases}
    for attempt in pairing.result.attempts:
        for number, turn in enumerate(attempt.turns, 1):
            if turn.verdict == "failed" and not attempt.diagnosis:
                attempt.diagnosis = diagnose(attempt.turns[:number], expected[id(turn)], suite.settings.chat)
