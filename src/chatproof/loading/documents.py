"""Read a source document: plain text, Markdown or HTML."""

import re
from contextlib import suppress
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import decode, is_unicode, read_start, shown
from chatproof.loading.html_text import visible_text

MAX_BYTES = 5 * 2**20
_FROM_OFFICE = "save it as plain text or CSV, or convert it with `pandoc -t plain FILE -o FILE.txt`"
_NOT_TEXT = {
    b"%PDF-": "is a PDF; convert it with `pdftotext FILE.pdf`, and name the .txt file",
    b"PK\x03\x04": f"is a Word, Excel or other zipped file; {_FROM_OFFICE}",
    b"\xd0\xcf\x11\xe0": "is a Word or Excel file; save it as plain text or CSV",
    b"{\\rtf": "is rich text (RTF); save it as plain text",
}
_WEB_ARCHIVES = {".mht", ".mhtml", ".webarchive"}
_HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)
_CHARSET = re.compile(rb"<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def read_document(path: Path) -> str:
    content = read_start(path, MAX_BYTES + 1)
    if cause := next((cause for start, cause in _NOT_TEXT.items() if content.startswith(start)), None):
        raise InputError(f"{shown(path)} {cause}")
    if path.suffix.lower() in _WEB_ARCHIVES:
        raise InputError(f'{shown(path)} is a web archive; save the page as "HTML only"')
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{shown(path)} is larger than the limit of {MAX_BYTES // 2**20} MB; keep the part that matters"
        )
    is_html = path.suffix.lower() in _HTML_SUFFIXES
    text = _decode(path, _as_declared(content) if is_html else content)
    if not text.strip():
        raise InputError(f"{shown(path)} is empty, so it would support no reply; write the text into it")
    if (is_html or _HTML_START.match(text)) and not (text := visible_text(text)):
        raise InputError(f"{shown(path)} has no visible text; if a script draws the page, copy its text into a file")
    return text


def _as_declared(content: bytes) -> bytes:
    """In UTF-8, if the page is in the old code page that it names. An editor changes the one and not the other."""
    if is_unicode(content) or not (declared := _CHARSET.search(content[:4096])):
        return content
    name = declared[1].decode()
    with suppress(LookupError, UnicodeError):
        if not re.match(r"(?i)utf|iso-?8859-1$|latin-?1$", name):  # browsers read Latin-1 as Windows-1252
            return content.decode(name).encode()
    return content


def _decode(path: Path, content: bytes) -> str:
    text = decode(path, content) if is_unicode(content) or b"\0" not in content else "\0"
    if _BINARY.search(text):
        raise InputError(f"{shown(path)} is not a text file; save its text as plain text, Markdown or HTML")
    return text
