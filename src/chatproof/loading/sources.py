"""Find the files that probes name: the documents under `source_file`, whose text is filled in, and the uploads."""

import os
from functools import cache
from pathlib import Path
from typing import TypeVar

from chatproof.errors import InputError
from chatproof.loading.documents import read_document
from chatproof.loading.files import shown
from chatproof.loading.parsers.tree import KeyPath, dotted
from chatproof.model.fields import TODO, SourceFile, UploadFile
from chatproof.probe import Expectation, Probe, Turn

_Checks = TypeVar("_Checks", bound=Expectation)
_LONGEST_NAME = 1000
_MOST_UPLOAD_MB = 50  # the most that Playwright hands to a browser on another machine


class SourceReader:
    """Reads the documents that probes name, each once however many probes name it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read = cache(read_document)
        # The files that were read, or could not be.
        self.paths: set[Path] = set()

    def fill(self, checks: _Checks, folder: Path, keys: KeyPath = ()) -> tuple[_Checks, list[tuple[KeyPath, str]]]:
        """Returns a copy that has the texts, and the problems. `folder` is that of the file with the names."""
        problems: list[tuple[KeyPath, str]] = []
        if isinstance(checks, Probe) and any(turn.source_file or turn.upload for turn in checks.turns):
            filled = [self.fill(turn, folder, ("turns", index)) for index, turn in enumerate(checks.turns)]
            problems = [problem for _, of_turn in filled for problem in of_turn]
            return checks.model_copy(update={"turns": [turn for turn, _ in filled]}), problems
        found: dict[str, list[SourceFile | UploadFile]] = {}
        for key in ("source_file", "upload") if isinstance(checks, Probe | Turn) else ("source_file",):
            for index, file in enumerate(getattr(checks, key)):
                try:
                    found.setdefault(key, []).append(file if TODO in file.name else self._found(file, folder))
                except InputError as error:
                    found[key].append(file)
                    problems.append(((*keys, key, index), f"{dotted((*keys, key))}: {error}"))
        return checks.model_copy(update=found) if found else checks, problems

    def _found(self, file: SourceFile | UploadFile, folder: Path) -> SourceFile | UploadFile:
        if isinstance(file, SourceFile) and ("\n" in file.name or len(file.name) > _LONGEST_NAME):
            raise InputError('takes the path of a file; put the text itself under "source"')
        path, root = self._find(file, folder), self._root.resolve()
        self.paths.add(path)
        # This name finds the file from any probe file, so that a listed probe can be loaded again.
        name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
        if isinstance(file, SourceFile):
            return SourceFile(name, self._read(path))
        if not os.access(path, os.R_OK):
            raise InputError(f"{shown(path)} cannot be read; check its permissions")
        if path.stat().st_size > _MOST_UPLOAD_MB * 2**20:
            raise InputError(f"{shown(path)} is larger than the limit of {_MOST_UPLOAD_MB} MB; use a smaller file")
        return UploadFile(name, path)

    def _find(self, file: SourceFile | UploadFile, folder: Path) -> Path:
        if (name := file.name).lower().startswith(("http://", "https://")):
            fix = "save the page as HTML" if isinstance(file, SourceFile) else "download it"
            raise InputError(f"takes a file, not an address; {fix}, and name that file")
        # A suite written on Windows also runs on Linux in CI.
        places = list(dict.fromkeys(base.absolute() / name.replace("\\", "/") for base in (folder, self._root)))
        if found := next(filter(os.path.isfile, places), None):  # unlike Path.is_file, it never raises
            return found.resolve()
        if found := next(filter(os.path.isdir, places), None):
            raise InputError(f"{shown(found)} is a folder; list its files")
        raise InputError(f"there is no file {' or '.join(map(shown, places))}; create it, or correct the path")
