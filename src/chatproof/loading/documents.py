"""Read a source document: plain text, Markdown or HTML."""

import re
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import HTML_SUFFIXES, decode, read_start, shown
from chatproof.text.visible.html import document_text
from chatproof.text.visible.parsing import NestedTooDeeplyError

MAX_BYTES = 5 * 2**20
_FROM_OFFICE = "save it as plain text or CSV, or convert it with `pandoc -t plain FILE -o FILE.txt`"
_NOT_TEXT = {
    b"%PDF-": "is a PDF; convert it with `pdftotext FILE.pdf`, and name the .txt file",
    b"PK\x03\x04": f"is a Word, Excel or other zipped file; {_FROM_OFFICE}",
    b"\xd0\xcf\x11\xe0": "is a Word or Excel file; save it as plain text or CSV",
    b"{\\rtf": "is rich text (RTF); save it as plain text",
}
_WEB_ARCHIVES = {".mht", ".mhtml", ".webarchive"}
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def read_document(path: Path) -> str:
    """Returns a document's text. Raises InputError, with the remedy, for a file that has none to read."""
    content = read_start(path, MAX_BYTES + 1)
    if cause := next((cause for start, cause in _NOT_TEXT.items() if content.startswith(start)), None):
        raise InputError(f"{shown(path)} {cause}")
    if path.suffix.lower() in _WEB_ARCHIVES:
        raise InputError(f'{shown(path)} is a web archive; save the page as "HTML only"')
    if len(content) > MAX_BYTES:
        raise InputError(f"{shown(path)} is larger than the limit of {MAX_BYTES >> 20} MB; keep the part that matters")
    is_html, text = path.suffix.lower() in HTML_SUFFIXES, decode(path, content)
    if _BINARY.search(text):
        raise InputError(f"{shown(path)} is not a text file; save its text as plain text, Markdown or HTML")
    if not text.strip():
        raise InputError(f"{shown(path)} is empty, so it would support no reply; write the text into it")
    if not (is_html or _HTML_START.match(text)):
        return text
    try:
        text = document_text(text)
    except NestedTooDeeplyError:
        raise InputError(f"{shown(path)} leaves too many tags open to be read; copy its text into a file") from None
    if not text:
        raise InputError(f"{shown(path)} has no visible text; if a script draws the page, copy its text into a file")
    return text
