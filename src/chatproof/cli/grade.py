"""`chatproof grade` grades recorded replies, with no browser, and prints what did not pass."""

import sys
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TimeRemainingColumn

from chatproof.console.exiting import STATUS_OF, Status, terminable
from chatproof.console.terminal import progress_bar
from chatproof.errors import InputError
from chatproof.loading.config import Suite, load_suite, secrets_of_the_site
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.probes import load_probes
from chatproof.loading.recorded import RecordedProbe, load_recorded
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.model.gate import Known, Severity
from chatproof.model.result import Result, now
from chatproof.model.run import Gate, Run
from chatproof.redaction.secrets import REDACTED, Secrets
from chatproof.redaction.terminal import guard_streams
from chatproof.reports.gate import is_silent, standing, tests_that
from chatproof.reports.safe_text import as_json, terminal_line
from chatproof.reports.terminal import conversation_text
from chatproof.reports.wording import SIGNS, counted, listed
from chatproof.runner.regrade import RegradedProbe, pair_rows, pair_run, regrade
from chatproof.tracing.diagnosis import diagnose
from chatproof.tracing.spans.waiting import take_exported_spans
from chatproof.validators.grader import Grader

_PARTLY_UNSEEN = f"a recorded reply holds {REDACTED}, so the checks did not see all that the bot said"
_NOT_JSON = (".csv", ".tsv", ".xlsx", ".xlsm", ".yaml", ".yml", ".py")
_NAMES_SHOWN = {"Broken": 20, "Skipped": 20, "Warning": 5}
_LONGEST_LINE = 2000


def grade_file(path: Path, spans: Path | None, wants_json: bool) -> Status:
    """Grade a file of JSON lines or an earlier run, and return the exit status that a run would have."""
    stdout, results = sys.stdout, []
    # What a team's own checks or a library print must not get among the JSON lines.
    with redirect_stdout(sys.stderr), terminable():
        config_file = find_config(Path.cwd()) or find_config(path.resolve())
        suite = load_suite(config_file, will_browse=False)
        secrets = secrets_of_the_site(config_file, suite)
        guard_streams(secrets, sys.stderr)
        recorded = _load(path, suite)
        paired = _pair(recorded, path, spans, suite, secrets)
        with closing(_graded(paired, suite, has_spans=bool(spans))) as graded:
            for result in list(graded) if stdout.isatty() else graded:  # lines and the bar cannot share a screen
                results.append(_redacted(result, secrets))
                if wants_json:
                    print(_json_line(results[-1]), file=stdout, flush=True)
    run = _as_a_run(results, recorded if isinstance(recorded, Run) else None, suite.settings.chat.fail_on)
    if wants_json:
        print(*filter(None, _notes(results, run)), sep="\n\n", file=sys.stderr)
    else:
        print(*filter(None, [*_conversations(results), *_lists(results), *_notes(results, run)]), sep="\n\n")
    return STATUS_OF[standing(run)]


def _as_a_run(results: Sequence[RegradedProbe], recorded: Run | None, fail_on: Severity) -> Run:
    """Return the results in the form that the release gate judges. A recorded run keeps its own `--fail-on`."""
    run = Run(gate=Gate(fail_on=fail_on))
    if recorded:
        run.selection, run.shard = recorded.selection, recorded.shard
        run.gate = recorded.gate if "gate" in recorded.model_fields_set else run.gate
    for one in results:
        result = Result(id=one.id, test="", verdict=one.verdict, attempts=one.attempts, started_at=now(), duration_s=0)
        if one.probe:
            result.severity, result.wording, known = one.probe.severity, one.probe.wording, one.probe.known_failure
            result.known_failure = Known(reason="", expired=known.has_expired) if known else None
        run.probes.append(result)
    return run


def _load(path: Path, suite: Suite) -> Run | list[RecordedProbe]:
    if path.suffix.lower() in _NOT_JSON and path.is_file():  # it would be taken for malformed JSON
        fix = 'write each probe with its "answer" as a line of JSON, or name a run\'s output folder'
        if path.name == "results.csv" and path.with_suffix(".json").is_file():
            fix = f"for this run, name {shown(path.with_suffix('.json'))}"
        raise InputError(f"{shown(path)}: recorded replies are read only from JSON; {fix}")
    return load_recorded(path, suite.root)


def _pair(
    recorded: Run | list[RecordedProbe], path: Path, spans: Path | None, suite: Suite, secrets: Secrets
) -> list[RegradedProbe]:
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
    for result in tests_that(recorded, "known", "tolerated"):
        if result.is_written_by_hand:  # it cannot be graded again, and its failure did not count then
            result.verdict = "skipped"
    if recorded.kind == "run":
        probes = with_wordings(probes, Typos(), [result.id for result in recorded.probes])
    return pair_run(recorded, probes, suite.settings.chat)


def _graded(probes: Sequence[RegradedProbe], suite: Suite, *, has_spans: bool) -> Generator[RegradedProbe, None, None]:
    with progress_bar("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()) as progress:
        task = progress.add_task("", total=sum(len(probe.cases) for probe in probes))
        for result in regrade(probes, Grader(suite.settings.chat, suite.root), lambda: progress.advance(task)):
            if has_spans:
                _diagnose(result, suite)
            yield result


def _diagnose(result: RegradedProbe, suite: Suite) -> None:
    expected = {id(turn): case.expectation for turn, case in result.cases}
    for attempt in result.attempts:
        for number, turn in enumerate(attempt.turns, 1):
            if turn.verdict == "failed" and not attempt.diagnosis:
                attempt.diagnosis = diagnose(attempt.turns[:number], expected[id(turn)], suite.settings.chat)


def _redacted(result: RegradedProbe, secrets: Secrets) -> RegradedProbe:
    """Redact the result. A reply that failed for giving a secret away must not pass because the record lacks it."""
    attempts, warnings = list(map(secrets.redact_model, result.attempts)), list(map(secrets.redact, result.warnings))
    if any(REDACTED in turn.reply.model_dump_json() for one in result.attempts for turn in one.turns):
        if result.verdict == "passed" and result.was in ("failed", "broken"):
            attempts = [one.model_copy(update={"error": f"{_PARTLY_UNSEEN}; run the probe again"}) for one in attempts]
        else:
            warnings.append(_PARTLY_UNSEEN)
    return replace(result, attempts=attempts, warnings=warnings)


def _json_line(result: RegradedProbe) -> str:
    checks = [check.model_dump(mode="json") | position for position, check in result.checks()]
    diagnosis = next((one.diagnosis.model_dump() for one in result.attempts if one.diagnosis), None)
    extras = {
        "reason": result.ungraded_because,
        "was": result.was,
        "diagnosis": result.verdict == "failed" and diagnosis,
    }
    line = {"id": result.id, "verdict": result.verdict, "checks": checks}
    return as_json(line | {key: value for key, value in extras.items() if value})


def _conversations(results: Sequence[RegradedProbe]) -> Iterator[str]:
    console = Console()
    colour = console.color_system is not None and not console.no_color
    width = console.width if sys.stdout.isatty() else None
    for result in filter(_has_checks, results):
        for number, attempt in enumerate(result.attempts, 1):
            if attempt.verdict != "passed":
                which = f", attempt {number} of {len(result.attempts)}" if len(result.attempts) > 1 else ""
                lines = [
                    _line(f"{attempt.verdict.upper()} {_name(result)}{which}"),
                    conversation_text(attempt, colour=colour, width=width),
                    _line(f"{SIGNS['broken']} {attempt.error}") if attempt.error else "",
                    _line(f"Likely cause: {attempt.diagnosis}") if attempt.diagnosis else "",
                ]
                yield "\n".join(filter(None, lines))


def _lists(results: Sequence[RegradedProbe]) -> Iterator[str]:
    close_calls = []
    for result in results:
        for position, check in result.checks():
            if check.close:
                where = "".join(f", {part} {number}" for part, number in position.items())
                close_calls.append(f"{SIGNS[check.verdict]} {_name(result)}{where}: {check.name}: {check.reason}")
    changes = [f"{result.was} -> {result.verdict}: {_name(result)}" for result in filter(_has_changed, results)]
    for title, lines in [("Close calls, worth reading yourself:", close_calls), ("Verdicts that changed:", changes)]:
        if lines:
            yield "\n  ".join([title, *map(_line, lines)])


def _notes(results: Sequence[RegradedProbe], run: Run) -> Iterator[str]:
    """Yield what was not graded, the warnings and the summary. A text that several probes share is told once."""
    ids: dict[str, dict[str, list[str]]] = {label: defaultdict(list) for label in _NAMES_SHOWN}
    for result in results:
        if not _has_checks(result):
            ids[result.verdict.capitalize()][result.ungraded_because].append(result.id)
        for warning in result.all_warnings:
            ids["Warning"][warning].append(result.id)
    for label, limit in _NAMES_SHOWN.items():
        told = ids[label].items()
        yield "\n".join(f"{_line(f'{label}: {text}')}\n  in {_line(listed(names, limit))}" for text, names in told)
    if is_silent(run):
        yield "The bot answered no question, so no failure is excused."
    elif excused := [one.id for one in tests_that(run, "known", "tolerated")]:
        yield _line(f"Known failures, or below {run.gate.fail_on}, which do not count: {listed(excused, 20)}")
    yield _summary(results)


def _summary(results: Sequence[RegradedProbe]) -> str:
    counts: Counter[str] = Counter(result.verdict for result in results)
    parts = [", ".join(f"{counts[name]} {name}" for name in ("failed", "broken", "passed", "skipped") if counts[name])]
    if close := sum(check.close for result in results for _, check in result.checks()):
        parts.append(counted(close, "close call"))
    if any(result.was for result in results):
        changed = sum(map(_has_changed, results))
        parts.append(f"{changed or 'no'} {'verdicts' if changed > 1 else 'verdict'} changed")
    if counts["skipped"] == len(results):
        parts.append("nothing was graded")
    return "; ".join(parts)


def _has_checks(result: RegradedProbe) -> bool:
    return any(attempt.turns for attempt in result.attempts)


def _has_changed(result: RegradedProbe) -> bool:
    """Tell whether the verdict differs from the recorded one. A probe that is skipped now has none to compare."""
    return result.was not in (None, result.verdict) and result.verdict != "skipped"


def _name(result: RegradedProbe) -> str:
    return f"{result.id} ({result.place})" if result.place else result.id


def _line(text: str) -> str:
    return terminal_line(text, _LONGEST_LINE)
