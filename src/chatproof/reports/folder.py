"""The output folder, which holds the latest run. No file that chatproof did not write is ever removed or replaced."""

import os
from contextlib import suppress
from pathlib import Path

from chatproof.errors import InputError
from chatproof.model.run import Run
from chatproof.reports.earlier_runs import EARLIER_FOLDER, RunKind, keep_run, kept_runs
from chatproof.reports.history import LOG_NAME, append_to_log, copy_path, note_changes, record_of
from chatproof.reports.junit import junit_xml
from chatproof.reports.markdown import summary_markdown
from chatproof.reports.overview import is_a_whole_run
from chatproof.reports.results_json import read_run, results_json
from chatproof.reports.spreadsheet import results_csv
from chatproof.reports.verdict import ReleaseVerdict
from chatproof.reports.written_files import WrittenFiles, is_evidence, is_inside, is_plain_file, remove

SABOTAGE_FOLDER = "sabotage"


class OutputFolder:
    """Names the files of the latest run, and saves, reads and moves them. The caller holds the folder's lock."""

    def __init__(self, path: Path, history: Path) -> None:
        self.path = path
        self.history = history
        self.log = history / LOG_NAME
        self.written = WrittenFiles(path)
        self.results = path / "results.json"
        self.spreadsheet = path / "results.csv"
        self.junit = path / "junit.xml"
        self.summary = path / "summary.md"
        self.run_files = [self.results, self.spreadsheet, self.junit, self.summary]
        self.allure_results = path / "allure-results"
        self.allure_report = path / "allure-report" / "index.html"
        self.evidence = path / "test-results"

    def create(self) -> None:
        """Makes this folder and the history's. Raises InputError."""
        for folder in (self.path, self.history):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                cause = f"cannot hold the results: {error.strerror}"
                raise InputError(f"{folder}: {cause}; choose another folder") from None

    def own_files(self) -> set[Path]:
        """Returns the files of the latest run, which `clear` moves."""
        recorded = self.written.files()
        if self.results in recorded or not (is_plain_file(self.results) and (run := read_run(self.results))):
            return recorded
        # The record was lost, as in a CI artefact, or results.json was edited. It still names the run's files.
        from chatproof.reports.allure.files import allure_files_of  # here, as Allure is slow to import

        attempts = [attempt for result in run.probes for attempt in result.attempts]
        evidence = filter(is_evidence, (self.path / file.path for attempt in attempts for file in attempt.attachments))
        named = [*self.run_files, self.allure_report, self.allure_results / "environment.properties", *evidence]
        return recorded | {path for path in [*named, *allure_files_of(self.path, run)] if is_inside(path, self.path)}

    def check_room(self, files: list[Path], folders: list[Path], *, will_clear: bool = True) -> None:
        """Raises InputError if something that is not chatproof's stands where one of these must go."""
        own = self.own_files() if will_clear else self.written.files()
        no_folders = [path for path in [*folders, self.path / EARLIER_FOLDER] if not path.is_dir()]
        if in_the_way := [path for path in [*files, *no_folders] if os.path.lexists(path) and path not in own]:
            raise InputError(*map(_in_the_way, in_the_way))

    def clear(self, kind: RunKind | None = None) -> Path | None:
        """Moves the last run away, so that it cannot pass for this one, and returns where to. Other files stay."""
        recorded = self.written.files()
        try:
            kept = keep_run(self.path, recorded, self.own_files() - recorded, kind)
            self.written.forget()
        except OSError as error:
            # No old verdict may stay, even so. The history has a copy of the results.
            with suppress(OSError):
                remove({path for path in recorded if not is_evidence(path)})
            raise InputError(
                f"{error.filename or self.path}: the last run could not be moved to {EARLIER_FOLDER}: "
                f"{error.strerror}; make room for it, or choose another folder with --out"
            ) from None
        return kept

    def save(self, run: Run, *, in_history: bool = True) -> None:
        """Writes the run's files and adds it to the history. It writes all that it can, then raises InputError."""
        if is_a_whole_run(run):
            note_changes(self.history, run)
        if run.kind == "run":
            verdict = ReleaseVerdict.of(run)
            run.gate.ship, run.gate.reason = verdict.ship, verdict.why
        contents = {
            self.results: results_json(run),
            self.spreadsheet: results_csv(run),
            self.junit: junit_xml(run),
            self.summary: summary_markdown(run).encode(),
        }
        copy = copy_path(self.history, run)
        own = self.written.among(self.run_files) | ({copy} if is_plain_file(copy) and read_run(copy) else set())
        problems: list[str] = []
        cause: Exception | None = None
        for path, content in [*([(copy, contents[self.results])] if in_history else []), *contents.items()]:
            try:
                if os.path.lexists(path) and path not in own:
                    problems.append(_in_the_way(path))
                else:
                    (self.written.write_for_good if path == copy else self.written.write)(path, content)
            except OSError as error:
                problems.append(f"{path}: could not be written: {error.strerror}")
                cause = error
        if in_history and is_a_whole_run(run):
            try:
                append_to_log(self.log, record_of(run))
            except InputError as error:
                problems += error.args
                cause = cause or error
        if problems:
            raise InputError(*problems) from cause

    def latest_run(self) -> Run:
        """Reads results.json. Raises InputError if it is missing or damaged."""
        if not os.path.lexists(self.results):
            kept = kept_runs(self.path)
            or_earlier = f", or give an earlier one as --out, such as {kept[0]}" if kept else ""
            raise InputError(
                f"{self.results}: there is no run to report on; start one with `chatproof run`{or_earlier}"
            )
        if run := read_run(self.results):
            return run
        raise InputError(
            f"{self.results}: damaged, or written by another tool or a newer chatproof; run the suite again"
        )


def _in_the_way(path: Path) -> str:
    fix = "move it, or choose another folder with --out"
    return f"{path}: chatproof needs this name, and did not write what is there; {fix}"
