"""The output folder, which holds the latest run, and the history folder, which holds them all."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from chatproof.errors import InputError
from chatproof.model.result import Run
from chatproof.reports.junit import junit_xml
from chatproof.reports.safe_text import as_json

_ALLURE_FILES = ["*-result.json", "*-container.json", "*-attachment.*", "*-globals.json", "history/history*.json"]
_RUNS_IN_A_REPORT = 20


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    history: Path

    @property
    def results(self) -> Path:
        return self.path / "results.json"

    @property
    def junit(self) -> Path:
        return self.path / "junit.xml"

    @property
    def allure_results(self) -> Path:
        return self.path / "allure-results"

    @property
    def allure_report(self) -> Path:
        return self.path / "allure-report" / "index.html"

    @property
    def evidence(self) -> Path:
        return self.path / "test-results"

    def create(self) -> None:
        for folder in (self.path, self.history):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(
                    f"{folder}: cannot hold the results: {error.strerror}; choose another folder"
                ) from None

    def clear(self) -> None:
        """Remove the last run's results, so that none can pass for this run's. Other files stay."""
        allure_files = [path for pattern in _ALLURE_FILES for path in self.allure_results.glob(pattern)]
        for path in [self.results, self.junit, self.allure_report, *allure_files]:
            path.unlink(missing_ok=True)

    def save(self, run: Run) -> None:
        text = as_json(run.model_dump(mode="json"), indent=1) + "\n"
        for path in (self.results, self.history / f"{run.started_at:%Y-%m-%dT%H-%M-%S.%f}.json"):
            path.write_text(text, encoding="utf-8")
        self.junit.write_bytes(junit_xml(run))

    def latest_run(self) -> Run:
        try:
            return Run.model_validate_json(self.results.read_bytes())
        except OSError:
            raise InputError(f"{self.results}: there is no run to report on; start one with `chatproof run`") from None
        except ValidationError:
            raise InputError(f"{self.results}: damaged, or written by a newer chatproof; run the suite again") from None

    def runs_before(self, latest: Run) -> list[Run]:
        """The newest first. A file that is no run is left out: the report is still worth having."""
        runs: list[Run] = []
        for path in sorted(self.history.glob("*.json"), reverse=True):
            with suppress(OSError, ValidationError):
                if (run := Run.model_validate_json(path.read_bytes())).started_at < latest.started_at:
                    runs.append(run)
            if len(runs) == _RUNS_IN_A_REPORT:
                break
        return runs
