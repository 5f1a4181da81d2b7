"""The record of which files chatproof wrote, and so may remove. A file that is not on it is never removed.

Each is noted before it is written, so that a killed run leaves none unaccounted for. A file with a fixed name is ours
only while it has the content that was noted. Any other has a random part in its path, which no one else would choose.
"""

import hashlib
import json
import os
import re
import shutil
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chatproof.model.result import now

STATE_FOLDER = "chatproof-state"
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}-.+")
_EVIDENCE_NAME = re.compile(r"(screenshot|test-(failed|finished)-\d+)\.png|trace(-\d+)?\.zip|video(-\d+)?\.webm")
_RUN_NAME = re.compile(r"run-\d{8}-\d{6}-[0-9a-f]{6}")
# What the record says of a path, if not a digest: its name is proof enough, or it is a folder of evidence.
_BY_NAME, _OPEN, _CLOSED = "name", "open", "closed"


def new_run_name() -> str:
    """Returns a name for a run's folder of evidence that no one else would choose."""
    return f"run-{now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"


def is_plain_file(path: Path) -> bool:
    """Tells whether this is a file and no link. chatproof makes no links, so a link is never its own."""
    return os.path.isfile(path) and not os.path.islink(path)  # noqa: PTH113, PTH114 (these never raise)


def is_evidence(path: Path) -> bool:
    """Tells by its name whether this is a screenshot, a trace or a video."""
    return bool(_EVIDENCE_NAME.fullmatch(path.name))


class WrittenFiles:
    """Writes files into an output folder, and keeps the record of them."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._file = out / STATE_FOLDER / "written"

    def write(self, path: Path, content: bytes) -> None:
        """Writes a file with a fixed name, whole or not at all."""
        self._note(path, hashlib.sha256(content).hexdigest())
        self.write_for_good(path, content)

    def write_for_good(self, path: Path, content: bytes) -> None:
        """Writes a file, whole or not at all, that no later run removes."""
        self.add(draft := path.with_name(f"{uuid.uuid4()}-draft"), content)
        draft.replace(path)

    def add(self, path: Path, content: bytes | Path) -> None:
        """Writes a file with a random name, whole or not at all. A Path is copied."""
        self._note(path, _BY_NAME)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(f"{path}.tmp")
        try:
            if isinstance(content, Path):
                shutil.copyfile(content, draft)
            else:
                draft.write_bytes(content)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)  # on a full disk, a smaller file may still fit
            raise

    def expect(self, source: Path, path: Path) -> None:
        """Notes a file that another record has proven to be ours, before it is moved here."""
        with suppress(OSError):  # a full disk has no room for the note, but a move needs none
            self._note(path, _BY_NAME if _has_a_random_path(path) else _digest(source))

    def take_record_of(self, other: "WrittenFiles") -> None:
        """Takes over another folder's whole record, which needs no room on the disk."""
        with suppress(OSError):
            other._file.replace(self._file)

    def open_evidence(self, folder: Path) -> None:
        """Claims the evidence that comes into this folder, as Playwright names its files only afterwards."""
        self._note(folder, _OPEN)

    def close_evidence(self, folder: Path) -> None:
        """Notes the evidence that is in this folder. Whatever comes into it from now on is someone else's."""
        for path in _evidence_in(folder):
            self._note(path, _BY_NAME)
        self._note(folder, _CLOSED)

    def files(self) -> set[Path]:
        """Returns the files on record that are still there, and still ours."""
        noted: dict[Path, set[str]] = defaultdict(set)
        for line in self._file.read_bytes().splitlines() if is_plain_file(self._file) else []:
            with suppress(ValueError, TypeError):
                name, proof = json.loads(line)
                noted[self.out / name].add(proof)
        return {file for path, proofs in noted.items() for file in _proven(path, proofs)}

    def among(self, paths: list[Path]) -> set[Path]:
        return self.files().intersection(paths)

    def forget(self) -> None:
        """Removes the record, and none of the files."""
        self._file.unlink(missing_ok=True)

    def _note(self, path: Path, proof: str) -> None:
        # Relative, as the folder may be moved to another machine.
        name = path.relative_to(self.out) if path.is_relative_to(self.out) else path.absolute()
        self._file.parent.mkdir(parents=True, exist_ok=True)
        # One write, as xdist's workers share the file. The line break comes first, to end a line that a kill cut.
        with self._file.open("ab", buffering=0) as file:
            file.write(f"\n{json.dumps([name.as_posix(), proof])}".encode())


def remove(files: set[Path]) -> None:
    """Removes the files, and the folders of evidence that they leave empty."""
    for path in files:
        path.unlink(missing_ok=True)
    tests = {path.parent for path in files if is_evidence(path)}
    for folder in [*tests, *{test.parent for test in tests if _RUN_NAME.fullmatch(test.parent.name)}]:
        with suppress(OSError):
            folder.rmdir()


def is_inside(path: Path, folder: Path) -> bool:
    """Tells whether this is a plain file that no link or ".." takes out of the folder."""
    return is_plain_file(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _proven(path: Path, proofs: set[str]) -> Iterator[Path]:
    """Yields the files that these notes prove to be ours. A note alone is not enough, as it may be a stranger's."""
    if _OPEN in proofs:
        if _CLOSED not in proofs and _RUN_NAME.fullmatch(path.name):
            yield from _evidence_in(path)
    elif _BY_NAME in proofs:
        if _has_a_random_path(path):
            yield from filter(is_plain_file, [path, Path(f"{path}.tmp")])
    elif proofs and is_plain_file(path) and _digest(path) in proofs:
        yield path


def _has_a_random_path(path: Path) -> bool:
    is_in_a_run = is_evidence(path) and _RUN_NAME.fullmatch(path.parent.parent.name)
    return bool(is_in_a_run or _RANDOM_NAME.fullmatch(path.name))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _evidence_in(folder: Path) -> list[Path]:
    found = filter(is_evidence, folder.glob("*/*"))
    return [path for path in found if is_plain_file(path) and not path.parent.is_symlink()]
