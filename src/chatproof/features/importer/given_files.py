"""The files that the user named, and the values in them. A file that a test refers to is read only if it is given."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path
from typing import Any

from chatproof.errors import InputError
from chatproof.loading.files import shown
from chatproof.loading.parsers.tree import KeyPath, dotted
from chatproof.loading.probe_files.other_tools import (
    DATA_SUFFIXES,
    Document,
    Tool,
    is_botium_text,
    read_document,
    tool_of,
)
from chatproof.loading.validation import raise_any

_NEVER_TESTS = ("node_modules", "package.json", "package-lock.json", "__pycache__")


@dataclass(frozen=True)
class Part:
    """A value in a file, which knows its place. One of the wrong shape is an InputError when it is used."""

    value: Any
    document: Document
    keys: KeyPath = ()

    @property
    def place(self) -> str:
        return self.document.place(self.keys)

    def __getitem__(self, key: str) -> "Part":
        return Part(self.as_object().get(key), self.document, (*self.keys, key))

    def as_object(self) -> dict[str, Any]:
        if not isinstance(self.value, dict | None):
            raise self.error("must be an object, with keys and their values")
        return self.value or {}

    def as_list(self) -> list["Part"]:
        """Returns its items. A single value counts as a list of one."""
        if not isinstance(self.value, list):
            return [] if self.value is None else [self]
        return [Part(item, self.document, (*self.keys, index)) for index, item in enumerate(self.value)]

    def error(self, cause: str) -> InputError:
        return InputError(": ".join(filter(None, [self.place, dotted(self.keys), cause])))


def as_text(value: object) -> str:
    """Writes a value as JavaScript does, so that 5.0 is "5" and True is "true". Nothing is the empty text."""
    if isinstance(value, str | None):
        return value or ""
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, ensure_ascii=False)


class GivenFiles:
    """The files on the command line, and those in the folders there."""

    def __init__(self, arguments: list[Path], out: Path, root: Path) -> None:
        for path in arguments:
            if not path.exists():
                raise InputError(f"{shown(path)}: no such file or folder; correct the name")
            if out.exists() and out.samefile(path):
                raise InputError(f"{shown(out)} is both read and written; choose another --out")
        self._root = root.resolve()
        self._named = {path.resolve() for path in arguments}
        found = dict.fromkeys(file.resolve() for path in arguments for file in _files_in(path))
        self.paths = [path for path in found if path != out.resolve()]
        self.used: set[Path] = set()
        self.missing: dict[str, None] = {}
        """The files that tests refer to and that were not given, in order."""
        self.warnings: list[str] = []
        self._documents: dict[Path, Document] = {}
        self._faults: dict[Path, tuple[str, ...]] = {}
        self._tools = {path: self._tool_of(path) for path in self.paths}

    def of_tool(self, tool: Tool) -> list[Path]:
        return [path for path in self.paths if self._tools[path] == tool]

    def read(self, path: Path) -> Part:
        """Returns all that a data file holds."""
        self.used.add(path)
        document = self._document(path)
        raise_any(document.problems)
        return Part(document.data, document)

    def referred_to(self, name: str, folder: Path) -> list[Path]:
        """Returns the given files that a name or a glob in `folder` stands for, and notes those that are not given."""
        wanted = os.path.realpath(folder / name.replace("\0", ""))
        glob = escape(wanted).replace("[*]", "*").replace(f"**{os.sep}", "*")
        found = [
            path
            for path in self.paths
            if fnmatchcase(str(path), glob) and ("**" in name or len(path.parts) == len(Path(wanted).parts))
        ]
        if not found:
            self.missing[shown(Path(wanted))] = None
        elif "*" in name:
            self.warnings.append(f"{name} stands only for the files that were given, which are {len(found):,}")
        self.used.update(found)
        return found

    def name_in_a_probe(self, path: Path) -> str:
        """Returns the name by which any probe file of the suite finds a given file."""
        return (path.relative_to(self._root) if path.is_relative_to(self._root) else path).as_posix()

    def check_all_are_used(self) -> None:
        """Raises InputError for a named file that gave nothing. One in a folder gets a warning."""
        unused = [path for path in self.paths if path not in self.used]
        fix = "give it with the configuration that refers to it; end the name of a Botium table in .convo.csv"
        cause = f"holds no tests of promptfoo, Botium, DeepEval or Ragas that chatproof can tell; {fix}"
        faults = self._faults | {path: tuple(document.problems) for path, document in self._documents.items()}
        named = [path for path in unused if path in self._named]
        raise_any([text for path in named for text in faults.get(path) or [f"{shown(path)}: {cause}"]])
        self.warnings += (text for path in unused for text in faults.get(path, ())[:1])
        if unused:
            more = f" and {len(unused) - 10:,} more" if len(unused) > 10 else ""
            self.warnings.append(f"no test was found in {', '.join(map(shown, unused[:10]))}{more}")

    def _document(self, path: Path) -> Document:
        if path not in self._documents:
            self._documents[path] = read_document(path)
        return self._documents[path]

    def _tool_of(self, path: Path) -> Tool | None:
        if is_botium_text(path):
            return "Botium"
        try:
            return tool_of(self._document(path)) if path.suffix.lower() in DATA_SUFFIXES else None
        except InputError as error:  # it may be a template that a configuration refers to
            self._faults[path] = error.args
            return None


def _files_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        is_a_way_out = child.is_symlink() and child.is_dir()
        if not (child.name.startswith(".") or child.name in _NEVER_TESTS or is_a_way_out):
            yield from _files_in(child)
