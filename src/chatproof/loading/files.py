"""Read a file as text, in any common encoding, and name it in a message."""

import json
import os
import re
from pathlib import Path

from chatproof.errors import InputError

MAX_BYTES = 32 * 2**20
# Another old code page also decodes as Windows-1252: into words with no plain letter, or with a sign inside them.
_OTHER_CODE_PAGE = re.compile(r"[À-ÿ]{4}|(?:[‚ƒ][^\s‚ƒ]){3}|[a-z][ŸŽ]|[^\W\d_][§¹³¿£‡][a-zà-ÿ]")
_COMMON_IN_UTF_8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}")


def shown(path: Path) -> str:
    """The path as the user would type it from here."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


def read_text(path: Path, max_bytes: int | None = None) -> str:
    return decode(path, read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int | None = None) -> bytes:
    max_bytes = max_bytes or MAX_BYTES
    if len(content := read_start(path, max_bytes + 1)) > max_bytes:
        raise InputError(f"{shown(path)}: larger than the limit of {max_bytes // 2**20} MB; split it")
    return content


def read_start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}") from None


def decode(path: Path, content: bytes) -> str:
    """Without a byte-order mark, and with each line ending in a line feed."""
    encodings: list[str] = [json.detect_encoding(content)]
    if encodings == ["utf-8"] and not _is_mostly_utf_8(content):
        encodings.append("cp1252")
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            continue
        if encoding == "cp1252" and _OTHER_CODE_PAGE.search(text):
            raise InputError(f"{shown(path)} is in an encoding that cannot be told for sure; save it as UTF-8")
        return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
    raise InputError(f"{shown(path)}:{line}: not readable as text; save the file as UTF-8")


def is_unicode(content: bytes) -> bool:
    try:
        content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return False
    return True


def _is_mostly_utf_8(content: bytes) -> bool:
    """Then a stray byte is damage. In Windows-1252, „groß“ ends in a UTF-8 character by chance."""
    if content.isascii() or _COMMON_IN_UTF_8.search(content):
        return True
    text = content.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count("\ufffd")
