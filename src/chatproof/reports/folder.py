"""The output folder, which holds the latest run, and the history folder, which holds them all."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import get_args

from chatproof.errors import InputError
from chatproof.model.backends import BackendName, ChannelName
from chatproof.model.history import History, Record
from chatproof.model.result import Run
from chatproof.reports import history_log
from chatproof.reports.digest import is_a_part, is_a_whole_run, standing
from chatproof.reports.earlier_runs import EARLIER_FOLDER, TIME_IN_A_NAME, Kind, keep, kept_runs, kind_of
from chatproof.reports.junit import junit_xml
from chatproof.reports.markdown import summary_markdown
from chatproof.reports.recognition import read_run, recognise
from chatproof.reports.safe_text import as_json
from chatproof.reports.site_identity import SiteIdentity
from chatproof.reports.spreadsheet import results_csv
from chatproof.reports.written import Written, is_evidence, is_plain_file, remove

SABOTAGE_FOLDER = "sabotage"
_RUNS_IN_A_REPORT = 20
_RUNS_IN_A_TREND = 30


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    history: Path

    @property
    def results(self) -> Path:
        return self.path / "results.json"

    @property
    def spreadsheet(self) -> Path:
        return self.path / "results.csv"

    @property
    def junit(self) -> Path:
        return self.path / "junit.xml"

    @property
    def summary(self) -> Path:
        return self.path / "summary.md"

    @property
    def allure_results(self) -> Path:
        return self.path / "allure-results"

    @property
    def allure_report(self) -> Path:
        return self.path / "allure-report" / "index.html"

    @property
    def evidence(self) -> Path:
        return self.path / "test-results"

    @property
    def log(self) -> Path:
        return self.history / "log.jsonl"

    @property
    def written(self) -> Written:
        return Written(self.path)

    @property
    def run_files(self) -> list[Path]:
        return [self.results, self.spreadsheet, self.junit, self.summary]

    def create(self) -> None:
        for folder in (self.path, self.history):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(
                    f"{folder}: cannot hold the results: {error.strerror}; choose another folder"
                ) from None

    def own_files(self) -> set[Path]:
        files = self.written.files()
        # Results that are not on record come from an earlier chatproof, or were copied here.
        return files if self.results in files else files | recognise(self.path, files)

    def check_room(self, files: list[Path], folders: list[Path]) -> None:
        """Raises InputError if something that chatproof did not write stands where one of these must go."""
        taken = [path for path in files if os.path.lexists(path)]
        own = self.written.among(taken)
        own = own if own.issuperset(taken) else self.own_files()
        no_folders = [
            path for path in [*folders, self.path / EARLIER_FOLDER] if os.path.lexists(path) and not path.is_dir()
        ]
        if in_the_way := [path for path in taken if path not in own] + no_folders:
            raise InputError(*map(_in_the_way, in_the_way))

    def clear(self, kind: Kind | None = None) -> Path | None:
        """Moves the last run away, so that it cannot pass for this one, and returns where to. Other files stay."""
        files = self.own_files()
        run = read_run(self.results) if self.results in files else None
        try:
            kept = keep(files, self.path, run, kind_of(run) if kind is None else kind)
            self.written.forget()
        except OSError as error:
            # No old verdict may stay, even so. The history has a copy of the results.
            with suppress(OSError):
                remove({path for path in files if not is_evidence(path)})
            raise InputError(
                f"{error.filename or self.path}: the last run could not be moved to {EARLIER_FOLDER}: "
                f"{error.strerror}; make room for it, or choose another folder with --out"
            ) from None
        return kept

    def save(self, run: Run, *, in_history: bool = True) -> None:
        """Writes all that it can, and then raises InputError for the rest."""
        text = (as_json(run.model_dump(mode="json"), indent=1) + "\n").encode()
        contents = {
            self.results: text,
            self.spreadsheet: results_csv(run),
            self.junit: junit_xml(run),
            self.summary: summary_markdown(run).encode(),
        }
        copy = self._place_in_history(run)
        own = self.written.among(self.run_files) | ({copy} if is_plain_file(copy) and read_run(copy) else set())
        problems: list[str] = []
        cause: Exception | None = None
        for path, content in [*([(copy, text)] if in_history else []), *contents.items()]:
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
                history_log.append(self.log, Record.of(run, standing(run)))
            except InputError as error:
                problems += error.args
                cause = cause or error
        if problems:
            raise InputError(*problems) from cause

    def latest_run(self) -> Run:
        if not os.path.lexists(self.results):
            kept = [f", or give an earlier one as --out, such as {path}" for path in kept_runs(self.path)[:1]]
            raise InputError(
                f"{self.results}: there is no run to report on; start one with `chatproof run`{''.join(kept)}"
            )
        if not (run := read_run(self.results)):
            raise InputError(
                f"{self.results}: damaged, or written by another tool or a newer chatproof; run the suite again"
            )
        return run

    def runs_before(self, latest: Run) -> list[Run]:
        """Those of its history that still have their copy, the newest first."""
        copies, earlier = self._copies(latest.channel), reversed(self.history_up_to(latest).runs[:-1])
        runs = (_whole_run(copies[one.started_at], latest.channel) for one in earlier if one.started_at in copies)
        return list(islice(filter(None, runs), _RUNS_IN_A_REPORT))

    def history_up_to(self, latest: Run) -> History:
        """The runs of its channel and site, ending with it. One that the log lacks is read from its copy."""
        if latest.kind == "sabotage":
            return History()
        wanted, site, copies = _RUNS_IN_A_TREND - 1, SiteIdentity.of(latest), self._copies(latest.channel)

        def is_of_the_site(record: Record) -> bool:
            copy = copies.pop(record.started_at, None)
            # A line without fingerprints has no address, but its copy has.
            run = read_run(copy) if copy and not record.sites else None
            return site.matches(SiteIdentity.of(run) if run else record.site)

        logged, notices = history_log.read(self.log, latest.started_at, wanted, latest.channel, is_of_the_site)
        records = {record.started_at: record for record in logged}
        found = 0
        for start in sorted({*records, *(start for start in copies if start < latest.started_at)}, reverse=True):
            run = _whole_run(copies[start], latest.channel) if start in copies else None
            if run and site.matches(SiteIdentity.of(run)):
                records.setdefault(run.started_at, Record.of(run, standing(run)))
            if (found := found + (start in records)) == wanted:
                break
        earlier = [records[start] for start in sorted(records) if start < latest.started_at][-wanted:]
        return History([*earlier, Record.of(latest, standing(latest))], notices)

    def _copies(self, channel: ChannelName) -> dict[datetime, Path]:
        """By the start that their names tell, so that only those that are wanted need be opened."""
        copies = {}
        for path in self.history.glob("*.json"):
            with suppress(ValueError):
                copies[datetime.strptime(path.stem, TIME_IN_A_NAME + _ending(channel)).replace(tzinfo=UTC)] = path
        return copies

    def _place_in_history(self, run: Run) -> Path:
        name, ending = run.started_at.strftime(TIME_IN_A_NAME), _ending(run.channel)
        if run.shard and is_a_part(run):  # out of the trend's way
            return self.history / "shards" / f"{name}-{run.shard.number}-of-{run.shard.total}{ending}.json"
        return self.history / f"{name}{ending}.json"


def may_be_of(channel: ChannelName, copy: Path) -> bool:
    """By its name in the history, so that the runs of other channels need not be opened."""
    return next((name for name in get_args(BackendName) if copy.stem.endswith(_ending(name))), "browser") == channel


def _ending(channel: ChannelName) -> str:
    return "" if channel == "browser" else f"-{channel}"


def _whole_run(copy: Path, channel: ChannelName) -> Run | None:
    run = read_run(copy) if may_be_of(channel, copy) else None
    return run if run and is_a_whole_run(run) and run.channel == channel else None


def _in_the_way(path: Path) -> str:
    return (
        f"{path}: chatproof needs this name, and did not write what is there; "
        "move it, or choose another folder with --out"
    )
