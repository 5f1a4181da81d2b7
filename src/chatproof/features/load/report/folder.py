"""The folder of the latest load test."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from chatproof.errors import InputError
from chatproof.features.load.data import LoadReport
from chatproof.features.load.report.page import load_page
from chatproof.reports.folder import OutputFolder
from chatproof.reports.full_disk import check_for_room
from chatproof.reports.lock import locked
from chatproof.reports.safe_text import as_json
from chatproof.reports.written import Written


@dataclass(frozen=True)
class LoadFolder:
    path: Path

    @property
    def figures(self) -> Path:
        return self.path / "load.json"

    @property
    def page(self) -> Path:
        return self.path / "load.html"

    def save(self, report: LoadReport) -> None:
        contents = {
            self.figures: f"{as_json(report.model_dump(mode='json'), indent=1)}\n",
            self.page: load_page(report),
        }
        for path, content in contents.items():
            try:
                Written(self.path).write(path, content.encode())
            except OSError as error:
                raise InputError(f"{path}: could not be written: {error.strerror}") from None


@contextmanager
def emptied_load_folder(out: Path) -> Iterator[LoadFolder]:
    """Before anything is sent: a test's figures must have a place, and the last one's must not pass for them."""
    folder = LoadFolder(out / "load")
    output = OutputFolder(folder.path, history=folder.path)
    with locked(folder.path, "a load test"):
        output.check_room([folder.figures, folder.page], [])
        output.clear(kind="")
        check_for_room(folder.path)
        yield folder
