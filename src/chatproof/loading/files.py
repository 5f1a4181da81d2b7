"""Read a file as text, in any common encoding, and name it in a message."""

import io
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from chatproof.errors import InputError

MAX_BYTES = 32 * 2**20
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_SAMPLE_BYTES = 2**14
# Shown all of an English file, chardet takes its one Czech row for Western. Steps of 16 leave UTF-16 aligned.
_RUN_OF_ASCII = re.compile(rb"([\0-\x7f]{16})(?:[\0-\x7f]{16})+(?=[\0-\x7f]{4})")
# The warning for each file that was last read in a code page, which can only be guessed.
GUESSED_ENCODINGS: dict[Path, str] = {}


def shown(path: Path) -> str:
    """Returns the path as the user would type it from the current folder."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


def read_text(path: Path, max_bytes: int | None = None) -> str:
    return decode(path, read_bytes(path, max_bytes))


def read_bytes(path: Path, max_bytes: int | None = None) -> bytes:
    """Returns the whole file. One that is larger than the limit is an InputError."""
    max_bytes = max_bytes or MAX_BYTES
    if len(content := read_start(path, max_bytes + 1)) > max_bytes:
        raise InputError(f"{shown(path)}: larger than the limit of {max_bytes // 2**20} MB; split it")
    return content


def read_start(path: Path, size: int) -> bytes:
    """Returns at most `size` bytes of the file."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}") from None


def encoding_of(path: Path, stream: io.BufferedIOBase) -> str:
    """Returns the name of the codec that reads the stream. This is the only place that tells an encoding."""
    import chardet  # here, as every pytest run on the machine loads this module

    era, head = chardet.EncodingEra.MODERN_WEB, 64
    if path.suffix.lower() in HTML_SUFFIXES:  # a page's head may name its encoding, an ISO one too
        era, head = era | chardet.EncodingEra.LEGACY_ISO, 4096
    sample = b""
    with suppress(EOFError, OSError, zlib.error):  # a stream that breaks off is reported when it is read
        while len(sample) <= _SAMPLE_BYTES and (block := stream.read1(_SAMPLE_BYTES)):
            sample += block
            sample = sample[:head] + _RUN_OF_ASCII.sub(rb"\1", sample[head:])
    found = chardet.detect(sample, encoding_era=era, max_bytes=_SAMPLE_BYTES, prefer_superset=True, compat_names=False)
    return found["encoding"] or "utf-8"  # chardet names none for a text with many control characters


def decode(path: Path, content: bytes) -> str:
    """Returns the text without a byte-order mark, and with each line ending in a line feed."""
    encoding = encoding_of(path, io.BytesIO(content))
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{shown(path)} is not a text file, or is damaged in line {line}; save it as UTF-8") from None
    GUESSED_ENCODINGS.pop(path, None)
    if not (encoding.startswith("utf") or content.isascii()):
        word = re.search(r"[A-Za-z]{0,20}[^\0-\x7f][^\0-@]{0,20}", text)
        example = f', as in "{word[0]}"' if word else ""
        GUESSED_ENCODINGS[path] = (
            f"{shown(path)} is not UTF-8, so its encoding was guessed: {encoding}{example}. A check with a misread "
            "letter never matches; save it as UTF-8"
        )
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))


def encode_like(path: Path, original: bytes, text: str, *, if_ascii: str = "utf-8", errors: str = "strict") -> bytes:
    """Encodes a file's new text as the file was. Another encoding would turn a misread letter into a lost one."""
    encoding = encoding_of(path, io.BytesIO(original))
    if original.isascii() and not encoding.startswith("utf") and not text.isascii():
        encoding = if_ascii
    try:
        content = text.encode(encoding, errors)
        if content.decode(encoding) == content.decode(encoding_of(path, io.BytesIO(content)), "replace"):
            return content
        cause = "cannot be told for sure"
    except UnicodeEncodeError as error:
        cause = f'({encoding}) has no "{text[error.start]}"'
    raise InputError(f"{shown(path)} is left as it is, as its encoding {cause}; save it as UTF-8, and try again")
