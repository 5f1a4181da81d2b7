"""Fill in the plain {{variables}} of a template, and follow references to the files that were given."""

import re
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from chatproof.features.importer.converted import NoEquivalentError
from chatproof.features.importer.given_files import GivenFiles, as_text
from chatproof.loading.files import read_text
from chatproof.loading.probe_files.other_tools import DATA_SUFFIXES

FILE = "file://"
_TEXT_SUFFIXES = (".txt", ".md", ".j2", *DATA_SUFFIXES)
_TAG = re.compile(r"\{\{\s*(\w+(?:\.\w+)*)\s*\}\}|\{[{%#]")
_MOST_NESTED, _MOST_CHARACTERS = 3, 1_000_000


def is_readable(name: str) -> bool:
    """Tells whether a reference is to a local file of text or data, and not to code or an address."""
    return name.lower().endswith(_TEXT_SUFFIXES) and "://" not in name.removeprefix(FILE) and "{{" not in name


@dataclass(frozen=True)
class Scope:
    """The variables of one test, and the folder in which its references start."""

    variables: dict[str, Any]
    files: GivenFiles
    folder: Path

    def file(self, reference: str) -> Path:
        """Returns the one given file that the reference names."""
        name = reference.removeprefix(FILE)
        if not is_readable(reference) or "*" in name:
            raise NoEquivalentError(f"{name} is not run or fetched")
        if not (found := self.files.referred_to(name, self.folder)):
            raise NoEquivalentError(f"give {name} as an argument too")
        return found[0]

    def filled(self, value: Any, depth: int = 0) -> Any:
        """Returns a text, or the texts in a list, with the variables filled in. A reference becomes its file's text."""
        if isinstance(value, list):
            return [self.filled(item, depth) for item in value]
        if not isinstance(value, str):
            return value
        if value.startswith((FILE, "package:")):
            if (path := self.file(value)).suffix.lower() in DATA_SUFFIXES:
                raise NoEquivalentError(f"{path.name} holds data, not a text")
            value = read_text(path).strip()
        size = 0

        def replaced(tag: re.Match[str]) -> str:
            nonlocal size
            text = self._variable(tag[1], depth)
            if (size := size + len(text)) > _MOST_CHARACTERS:
                raise NoEquivalentError("its variables make it too long")
            return text

        return _TAG.sub(replaced, value)

    def _variable(self, name: str | None, depth: int) -> str:
        if name is None or depth > _MOST_NESTED:
            raise NoEquivalentError("only plain variables are filled in")
        value = reduce(_member, name.split("."), self.variables)
        if isinstance(value, dict | list | None):
            raise NoEquivalentError(f"the test has no text for {name}")
        return as_text(self.filled(value, depth + 1))


def _member(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None
