"""Read a source document: plain text, Markdown, HTML, PDF or Word. Its kind is told by its content, then its name."""

import re
from collections.abc import Callable
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.files import HTML_SUFFIXES, decode, read_start, shown
from chatproof.text.visible.html import document_text
from chatproof.text.visible.parsing import NestedTooDeeplyError

MAX_BYTES = 5 * 2**20
MAX_PACKED_BYTES = 50 * 2**20
"""The limit for a PDF or Word file, most of which may be pictures."""

_PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-")
_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"
_WEB_ARCHIVES = {".mht", ".mhtml", ".webarchive"}
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def read_document(path: Path) -> str:
    """Returns a document's text. Raises InputError, with the remedy, for a file that has none to read."""
    text, is_html = _read(path, read_start(path, MAX_PACKED_BYTES + 1))
    return _visible_text(path, text) if is_html else text


def read_document_html(path: Path) -> str:
    """Returns a document as HTML: see `document_html`."""
    return document_html(path, read_start(path, MAX_PACKED_BYTES + 1))


def document_html(name: Path, content: bytes) -> str:
    """Returns a document as HTML with its headings, paragraphs, lists, bold text and tables. HTML stays as it is.

    Raises InputError where `read_document` does. The markup is the document's own, and so not safe to show.
    """
    from chatproof.loading.documents.typed import typed_html  # here, as few runs need a parser of Markdown

    text, is_html = _read(name, content)
    html = text if is_html else typed_html(name, text)
    _visible_text(name, html)
    return html


def _read(name: Path, content: bytes) -> tuple[str, bool]:
    """Returns the document as text or as HTML, and whether it is HTML."""
    convert = _converter(name, content)
    if len(content) > (limit := MAX_PACKED_BYTES if convert else MAX_BYTES):
        raise InputError(f"{shown(name)} is larger than the limit of {limit >> 20} MB; keep the part that matters")
    if convert:
        return convert(name, content), True
    text = decode(name, content)
    if _BINARY.search(text):
        raise InputError(f"{shown(name)} is not a text file; save its text as plain text, Markdown, HTML, PDF or Word")
    if not text.strip():
        raise InputError(f"{shown(name)} is empty, so it would support no reply; write the text into it")
    return text, name.suffix.lower() in HTML_SUFFIXES or bool(_HTML_START.match(text))


def _converter(name: Path, content: bytes) -> Callable[[Path, bytes], str] | None:
    """Returns the function that makes HTML of the file, or None for text. Its libraries are loaded only now."""
    if _PDF_START.match(content):
        from chatproof.loading.documents.pdf import pdf_html

        return pdf_html
    if content.startswith(_ZIP_START):
        from chatproof.loading.documents.word import word_html

        return word_html
    if content.startswith(_OLD_OFFICE_START):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{shown(name)} is protected by a password; save a copy without one")
        raise InputError(f"{shown(name)} is in an old format of Word or Excel; save it as .docx, PDF or CSV")
    if content.startswith(b"{\\rtf"):
        raise InputError(f"{shown(name)} is rich text (RTF); save it as .docx or as plain text")
    if name.suffix.lower() in _WEB_ARCHIVES:
        raise InputError(f'{shown(name)} is a web archive; save the page as "HTML only"')
    return None


def _visible_text(name: Path, html: str) -> str:
    try:
        text = document_text(html)
    except NestedTooDeeplyError:
        raise InputError(f"{shown(name)} leaves too many tags open to be read; copy its text into a file") from None
    if not text:
        raise InputError(f"{shown(name)} has no visible text; if a script draws the page, copy its text into a file")
    return text
