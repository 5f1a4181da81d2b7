"""Stream the lines of a log, in any common encoding, and keep count of those that are of no use."""

import gzip
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import encoding_of, shown

MAX_LINE = 8 * 2**20
TOO_LONG = f"longer than the limit of {MAX_LINE // 2**20} MB"
NOT_TEXT = "not readable as text; save the log as UTF-8"
_MOST_SHOWN = 5
_UNDECODED = re.compile("[\udc80-\udcff]")
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_INSIDE_A_CHARACTER = bytes(range(0x80, 0xC0))
_WIDE = ("utf-16", "utf-32")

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
        with _opened(path) as file, _as_text(path, file) as text:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                rest = line
                while len(rest) > MAX_LINE and not rest.endswith("\n"):
                    rest = text.readline(MAX_LINE + 1)
                yield number, line if len(line) > MAX_LINE else line.lstrip("\ufeff")
                if (position := file.tell()) > done:
                    advance(position - done)
                    done = position
    except (EOFError, zlib.error, gzip.BadGzipFile):
        damage.add(path, number + 1, "the compressed file breaks off, so the rest is missing; copy it again")
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}") from None


def is_garbled(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader | io.BufferedRandom]:
    """A pipe is copied, as the log is read twice: its encoding may show only in its last line."""
    with path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def _as_text(path: Path, file: io.BufferedReader | io.BufferedRandom) -> io.TextIOWrapper:
    stream = gzip.GzipFile(fileobj=file, mode="rb") if file.peek(2).startswith(_GZIP) else file
    if (start := stream.peek(4)[:4]) == _ZIP:
        raise InputError(f"{shown(path)}: a workbook or a zip archive; save the log as CSV or JSON Lines")
    # `tail -c` may cut a log inside a character.
    stream.seek(len(start) - len(start.lstrip(_INSIDE_A_CHARACTER)))
    encoding = encoding_of(path, stream)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, "replace" if encoding.startswith(_WIDE) else "surrogateescape")
