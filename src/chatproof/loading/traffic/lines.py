"""Stream the lines of a log, in any common encoding, and keep count of those that are of no use."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from chatproof.errors import InputError
from chatproof.loading.files import decode, shown

MAX_LINE = 8 * 2**20
TOO_LONG = f"longer than the limit of {MAX_LINE // 2**20} MB"
NOT_TEXT = "not readable as text; save the log as UTF-8"
_MOST_SHOWN = 5
_UNDECODED = re.compile("[\udc80-\udcff]")
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"

Line = tuple[int, str]


@dataclass
class Damage:
    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, path: Path, line: int, cause: str) -> None:
        self.count += 1
        if len(self.first) < _MOST_SHOWN:
            self.first.append(f"{shown(path)}:{line}: {cause}")

    def include(self, other: "Damage") -> None:
        self.count += other.count
        self.first = [*self.first, *other.first][:_MOST_SHOWN]


def read_lines(path: Path, damage: Damage, advance: Callable[[int], None]) -> Iterator[Line]:
    """A line past the limit is cut to one character more. `advance` is told how many more bytes have been read."""
    number = done = 0
    try:
        with path.open("rb") as file, _as_text(path, file) as text:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                rest = line
                while len(rest) > MAX_LINE and not rest.endswith("\n"):
                    rest = text.readline(MAX_LINE + 1)
                yield number, line if len(line) > MAX_LINE else _mended(path, line).lstrip("\ufeff")
                if file.seekable() and (position := file.tell()) > done:
                    advance(position - done)
                    done = position
    except (EOFError, zlib.error, gzip.BadGzipFile):
        damage.add(path, number + 1, "the compressed file breaks off, so the rest is missing; copy it again")
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}") from None


def is_garbled(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def _as_text(path: Path, file: io.BufferedReader) -> TextIO:
    stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
    if (start := stream.peek(4)[:4]) == _ZIP:
        raise InputError(f"{shown(path)}: a workbook or a zip archive; save the log as CSV or JSON Lines")
    encoding = json.detect_encoding(start)
    return io.TextIOWrapper(stream, encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")


def _mended(path: Path, line: str) -> str:
    """That a log is in Windows-1252 may show only in its last line."""
    if is_garbled(line):
        with suppress(InputError):
            return decode(path, line.encode(errors="surrogateescape"))
    return line
