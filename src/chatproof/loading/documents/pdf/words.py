"""Get the words of a PDF's pages from PDFium, and refuse a file that has none or too many."""

import ctypes
import math
import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from chatproof.errors import InputError
from chatproof.loading.documents.pdf.page import Box, Page, Word
from chatproof.loading.files import shown

# Every run reads its sources, and these come to a few seconds.
MAX_PAGES = 300
MAX_LETTERS = 1_000_000
MAX_UNPACKED_BYTES = 50 * 2**20
# Of a page. Any more belong to a drawing, and not to a table.
_MOST_SHAPES = 3000
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|sfsx", re.IGNORECASE)
_FIXED_WIDTH = re.compile(rb"mono|courier|consol|menlo|monl|cmtt|sftt", re.IGNORECASE)
# Ligatures, and the radicals that some fonts give for the Chinese characters which look the same.
_VARIANT = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_LONE_ACCENT = re.compile("[\u0300-\u036f]+")
_UNREADABLE = re.compile("[\ue000-\uf8ff\ufffd]")
_HYPHEN_AT_A_BREAK = 2
_NO_TEXT = "run text recognition (OCR) on it, or use the document that it was made from"


def read_pages(name: Path, content: bytes) -> list[Page]:
    """Returns the pages. Raises InputError for a file whose text cannot be read, or only in too long a time."""
    too_long = f"{shown(name)} is too long to read in each run; keep the pages that matter ({MAX_PAGES} at most)"
    if _swells(content):
        raise InputError(too_long)
    pages, letters = [], 0
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > MAX_PAGES:
                raise InputError(too_long)
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    if (letters := letters + text.count_chars()) > MAX_LETTERS:
                        raise InputError(too_long)
                    pages.append(_read_page(page, text))
    except (pypdfium2.PdfiumError, ValueError, OverflowError) as error:  # the last two for a place that is no number
        if getattr(error, "err_code", None) in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(f"{shown(name)} is protected by a password; save a copy without one") from None
        raise InputError(f"{shown(name)} is a damaged PDF; download or export it again") from None
    _check_text(name, pages)
    return pages


def _swells(content: bytes) -> bool:
    """Tells whether the streams, but for pictures, unpack to too much. PDFium has no limit, and cannot be stopped."""
    left, view = MAX_UNPACKED_BYTES, memoryview(content)
    for start in _STREAM.finditer(content):
        if _PICTURE.search(content[max(start.start() - 500, 0) : start.start()].rpartition(b" obj")[2]):
            continue
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):  # it is packed in another way, or not at all
            for position in range(start.end(), len(content), 4096):
                left -= len(unpacker.decompress(view[position : position + 4096]))
                if unpacker.eof or left < 0:
                    break
        if left < 0:
            return True
    return False


def _check_text(name: Path, pages: list[Page]) -> None:
    # A scanner may stamp a few words onto each page.
    scanned = sum(page.has_a_picture and len(page.words) < 5 for page in pages)
    text = "".join(word.text for page in pages for word in page.words)
    if not text or 2 * scanned > len(pages):
        raise InputError(f"{shown(name)} has {'little' if text else 'no'} text, as in a scan; {_NO_TEXT}")
    if 4 * len(_UNREADABLE.findall(text)) > len(text):
        raise InputError(f"{shown(name)} has fonts that do not say which letters they draw; {_NO_TEXT}")


def _read_page(page: Any, text: Any) -> Page:
    """Turns the page so that most of its text is level. The rest, such as a watermark, is left out."""
    count = text.count_chars()
    sample = range(0, count, count // 50 + 1)
    angles = Counter(_font_place(text.raw, at)[0] for at in sample if not pdfium.FPDFText_IsGenerated(text.raw, at))
    angle = max(angles, key=lambda one: angles[one], default=0)
    turn = pypdfium2.PdfMatrix().rotate(angle).scale(1, -1)
    left, top, right, bottom = turn.on_rect(*page.get_bbox())
    turn = turn.translate(-left, -top)
    read = Page(right - left, max(bottom - top, 1))
    for shape in islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE]), _MOST_SHAPES):
        if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            read.has_a_picture = True
            continue
        bounds, inner = shape.get_bounds(), shape
        while inner := inner.container:
            bounds = inner.get_matrix().on_rect(*bounds)
        read.add_shape(Box(*turn.on_rect(*bounds)))
    read.words = list(_words(text.raw, read, angle, turn))
    return read


def _font_place(text: Any, index: int) -> tuple[int, float]:
    """Returns a letter's angle in degrees, and its size."""
    pdfium.FPDFText_GetMatrix(text, index, matrix := pdfium.FS_MATRIX())
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    return 5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360, min(size, 1000)


def _words(text: Any, page: Page, angle: int, turn: Any) -> Iterator[Word]:
    x, y, font, skipped = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(200), ""
    for first, letters, before, bounds in _runs_of_letters(text, is_upright=angle % 180 == 0):
        its_angle, size = _font_place(text, first)
        pdfium.FPDFText_GetCharOrigin(text, first, x, y)
        pdfium.FPDFText_GetFontInfo(text, first, font, len(font), None)
        (left, _, right, _), (_, baseline) = turn.on_rect(*bounds), turn.on_point(x.value, y.value)
        across = page.shapes(baseline - 0.45 * size, baseline - 0.18 * size)
        # An old price must not support a reply that quotes it. The edge of a larger shape has no thickness.
        if strokes := [one for one in across if 0 < one.bottom - one.top < min(size, one.right - one.left) / 4]:
            letters = "".join(one for at, one in enumerate(letters, first) if not _is_struck(text, at, strokes, turn))
        is_shown = its_angle == angle and size >= 1 and 0 <= baseline <= page.height and right > 0 and left < page.width
        if not (is_shown and letters) or (before and _LONE_ACCENT.fullmatch(letters)):
            skipped = " "
            continue
        is_bold, is_code = bool(_BOLD.search(font.value)), bool(_FIXED_WIDTH.search(font.value))
        yield Word(_spelled(letters), skipped or before, left, right, baseline, size, is_bold, is_code)
        skipped = ""


def _is_struck(text: Any, index: int, strokes: list[Box], turn: Any) -> bool:
    pdfium.FPDFText_GetLooseCharBox(text, index, box := pdfium.FS_RECTF())
    middle, _ = turn.on_point((box.left + box.right) / 2, (box.top + box.bottom) / 2)
    return any(stroke.left < middle < stroke.right for stroke in strokes)


def _spelled(letters: str) -> str:
    # PDFium gives a character beyond the first 65,536 in two halves.
    whole = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _VARIANT.sub(lambda found: unicodedata.normalize("NFKC", found[0]), whole)


def _runs_of_letters(text: Any, *, is_upright: bool) -> Iterator[tuple[int, str, str, list[float]]]:
    """Yields each word's first index, its letters, what is before it, and its left, bottom, right and top."""
    box, first, letters, before, bounds, piece = pdfium.FS_RECTF(), 0, "", "", [0.0] * 4, None
    for index in range(pdfium.FPDFText_CountChars(text)):
        code = pdfium.FPDFText_GetUnicode(text, index)
        letter = "-" if code == _HYPHEN_AT_A_BREAK else chr(code) if 31 < code < 0x110000 or 8 < code < 14 else "\ufffd"
        if letter.isspace():
            if letters:
                yield first, letters, before, bounds
                letters, before = "", ""
            before = before.strip("\t") or ("\t" if pdfium.FPDFText_IsGenerated(text, index) else " ")
            continue
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        # Across the line, the letters of one font and size have the same box.
        across = round(box.bottom if is_upright else box.left)
        if letters and across != piece:
            yield first, letters, before, bounds
            letters, before = "", ""
        if not letters:
            first, piece, bounds = index, across, [box.left, box.bottom, box.right, box.top]
        letters += letter
        bounds = [
            min(bounds[0], box.left),
            min(bounds[1], box.bottom),
            max(bounds[2], box.right),
            max(bounds[3], box.top),
        ]
    if letters:
        yield first, letters, before, bounds
