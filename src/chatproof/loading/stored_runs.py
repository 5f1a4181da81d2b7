"""Read the results.json of an earlier run, and bring one from an older release up to date."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.loading.files import read_text, shown
from chatproof.loading.parsers.json_file import bare, parse_json
from chatproof.loading.parsers.tree import Tree
from chatproof.loading.validation import explain
from chatproof.model.result import CheckResult, FailedCheck, Result, SkipCode
from chatproof.model.run import Run

# The limit is high, as the file holds every reply of every repeat.
_MAX_BYTES = 2**30
# Each key of a Run has a default, so that `{}` would do for one.
_REQUIRED_KEYS = {"format", "started_at", "probes"}
_NAME_A_RUN = "name the results.json that a run wrote, or its copy in the history folder"
# The wording of the messages in runs that were stored before results had codes.
_OLD_SUBJECTS = {
    "must_not": re.compile(r'(?:^found|,) "(.*?)"(?= as "|, "|$)'),  # found "Java", "we built" as "we build"
    "bad_patterns": re.compile(r"^/(.*?)/ matches "),
    "must_not_call": re.compile(r"^called ([^(]+)"),
}
_OLD_CODES = {
    **dict.fromkeys(("outcome: the question was not sent", "outcome: the widget did not send"), "not_sent"),
    **dict.fromkeys(('fixed: found "', 'refusal: found "', 'must_not: found "'), "found"),
    **dict.fromkeys(("fixed: the wording differs", "refusal: the wording differs"), "reworded"),
    "outcome: the widget sent": "sent",
    "must_not_call: called ": "called",
    "effect: nothing was recorded": "nothing_recorded",
    "effect: the bot said ": "phantom",
}
_OLD_SKIPS: dict[str, SkipCode] = {"needs the widget: ": "needs_widget", "not on this site: ": "not_on_this_site"}
_CHECK_IN_A_REASON = re.compile(r"^(\w+): (.*?)(?: \(turn \d+\))?$", re.MULTILINE)


@dataclass(frozen=True)
class StoredRun:
    """A run, with the file that it was read from."""

    path: Path
    run: Run

    @property
    def name(self) -> str:
        return shown(self.path)


def read_stored(path: Path) -> StoredRun:
    """Reads a results file, or the one in an output folder."""
    if path.is_dir():
        if not (path / "results.json").exists():
            raise InputError(
                f"{shown(path)}: this folder has no results.json, so it is no output folder or its run did not "
                f"finish; {_NAME_A_RUN}"
            )
        path /= "results.json"
    try:
        run = _parse(path, read_text(path, _MAX_BYTES))
    except InputError as error:
        raise InputError(f"{error}; {_NAME_A_RUN}") from None
    if not run.started_at.tzinfo:
        raise InputError(f"{shown(path)}: started_at: has lost its time zone; {_NAME_A_RUN}")
    return StoredRun(path, run)


def run_in(file: Tree) -> Run:
    """Returns the run in a parsed results file. An error names the line."""
    if isinstance(number := file.data.get("format"), int) and number > 1:
        raise InputError(f"{file.place(['format'])}: format {number} needs a newer chatproof; upgrade this one")
    try:
        return _migrated(Run.model_validate(file.data, extra="ignore"))
    except ValidationError as error:
        keys, cause = next(explain(error, Run))
        raise InputError(f"{file.place(keys)}: {cause}, so the file was edited or damaged") from None


def _parse(path: Path, text: str) -> Run:
    with suppress(ValidationError):
        run = Run.model_validate_json(text, extra="ignore")  # a later release may add keys to the same format
        if run.model_fields_set >= _REQUIRED_KEYS:
            return _migrated(run)
    file = parse_json(path, bare(text))  # this slower reader allows comments, or names the fault
    if not (isinstance(file.data, dict) and file.data.keys() >= _REQUIRED_KEYS):
        raise InputError(f"{shown(path)}: not the results of a chatproof run")
    return run_in(file)


def _migrated(run: Run) -> Run:
    for result in run.probes:
        if "failed_checks" not in result.model_fields_set:  # it was stored before results had codes
            _migrate(result)
    return run


def _migrate(result: Result) -> None:
    """Fills in the typed fields of a result that has the facts only in its messages, which are parsed nowhere else."""
    names = [*result.tags, result.id] if "forced_failures" in result.test else result.tags
    result.attack = any("injection" in name.casefold() for name in names)
    if result.verdict == "skipped":
        result.skip_code = next((code for start, code in _OLD_SKIPS.items() if result.reason.startswith(start)), None)
    if deciding := next((one for one in result.samples if one.reason and result.reason.startswith(one.reason)), None):
        deciding.decides = True
    checks = [check for attempt in result.attempts for turn in attempt.turns for check in turn.checks]
    for check in checks:
        told = f"{check.name}: {check.reason}"
        check.code = next((code for start, code in _OLD_CODES.items() if told.startswith(start)), "")
        check.subject = next(iter(_subjects(check)), "")
    result.note_failed_checks()
    if result.verdict == "failed" and (result.lacks_samples or not result.samples):
        lines = _CHECK_IN_A_REASON.findall(result.reason)
        checks += [CheckResult(name=name, verdict="failed", reason=reason) for name, reason in lines]
    by_subject = [
        FailedCheck(name=check.name, code=check.code, subject=subject, close=check.close)
        for check in checks
        if check.verdict == "failed"
        for subject in _subjects(check) or [""]
    ]
    result.failed_checks = list(dict.fromkeys([*result.failed_checks, *by_subject]))


def _subjects(check: CheckResult) -> list[str]:
    return _OLD_SUBJECTS[check.name].findall(check.reason) if check.name in _OLD_SUBJECTS else []
