"""Get the words of a PDF's pages from PDFium, each with its place and its font, and the lines drawn between them."""

import ctypes
import math
import re
import threading
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from chatproof.errors import InputError
from chatproof.loading.files import shown

MAX_PAGES = 500
MAX_LETTERS = 1_500_000
MAX_UNPACKED_BYTES = 100 * 2**20
# A page with more shapes is a drawing, whose lines are not those of a table.
_MOST_SHAPES = 2000
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
_BOLD = re.compile(rb"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|sfsx", re.IGNORECASE)
_FIXED_WIDTH = re.compile(rb"mono|courier|consol|menlo|monl|cmtt|sftt", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNREADABLE = re.compile("[\0-\x1f\ue000-\uf8ff\ufffd]")
_HYPHEN_AT_A_BREAK = 2
_NO_TEXT = "run text recognition (OCR) on it, or use the document that it was made from"


@dataclass(frozen=True, slots=True)
class Box:
    """A place on the page, in points from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        """Tells whether one is above the other, at least in part."""
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Word:
    """Letters of one size with no space between them. `before` is " " for a typed space, and "\\t" for a gap."""

    text: str
    before: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    is_code: bool


@dataclass
class Page:
    """The words are in the order in which they were written, which is nearly always that of reading."""

    width: float
    height: float
    words: list[Word] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)
    """The shapes that are as small as a bullet."""
    has_a_picture: bool = False


def read_pages(name: Path, content: bytes) -> list[Page]:
    """Returns the pages. Raises InputError for a file whose text cannot be read, or only in too long a time."""
    too_long = f"{shown(name)} is too long to read in each run; keep the pages that matter, at most {MAX_PAGES}"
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
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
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
    read = Page(right - left, bottom - top)
    for number, shape in enumerate(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE], 1)):
        if number == _MOST_SHAPES:
            read.rules.clear()
            break
        if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            read.has_a_picture = True
            continue
        box = Box(*turn.on_rect(*shape.get_bounds()))
        if 2 < box.right - box.left < 8 and abs(box.right - box.left - box.bottom + box.top) < 0.5:
            read.dots.append(box)
        else:
            read.rules += _rules(box)
    level = [rule for rule in read.rules if rule.bottom - rule.top < rule.right - rule.left]
    words = _words(text.raw, count, angle, turn)
    on_the_page = [one for one in words if 0 <= one.baseline <= read.height and one.right > 0 and one.left < read.width]
    read.words = _not_struck(on_the_page, level)
    return read


def _rules(box: Box) -> list[Box]:
    """Returns a thin shape as it is, and the edges of any other, which may be the frame or the shading of a cell."""
    if min(box.right - box.left, box.bottom - box.top) < 3:
        return [box]
    sides = [replace(box, right=box.left), replace(box, left=box.right)]
    return [*sides, replace(box, bottom=box.top), replace(box, top=box.bottom)]


def _not_struck(words: list[Word], rules: list[Box]) -> list[Word]:
    """Leaves out the words that a line strikes through, as an old price must not support a reply that quotes it."""
    by_height: dict[int, list[Box]] = {}
    for rule in rules:
        if rule.bottom > rule.top:  # not the edge of a shape
            by_height.setdefault(round((rule.top + rule.bottom) / 2), []).append(rule)

    def is_struck(word: Word) -> bool:
        heights = range(round(word.baseline - 0.45 * word.size), round(word.baseline - 0.18 * word.size) + 1)
        across = (rule for height in heights for rule in by_height.get(height, ()))
        covered = sum(max(min(rule.right, word.right) - max(rule.left, word.left), 0) for rule in across)
        return covered > 0.7 * (word.right - word.left)

    return [word for word in words if not is_struck(word)] if by_height else words


def _font_place(text: Any, index: int) -> tuple[int, float]:
    """Returns a letter's angle in degrees, and its size."""
    pdfium.FPDFText_GetMatrix(text, index, matrix := pdfium.FS_MATRIX())
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    return 5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360, min(size, 1000)


def _words(text: Any, count: int, angle: int, turn: Any) -> Iterator[Word]:
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(200)
    for first, letters, before, bounds in _runs_of_letters(text, count, is_upright=angle % 180 == 0):
        its_angle, size = _font_place(text, first)
        if its_angle != angle or size < 1:
            continue
        pdfium.FPDFText_GetCharOrigin(text, first, x, y)
        pdfium.FPDFText_GetFontInfo(text, first, font, len(font), None)
        left, _, right, _ = turn.on_rect(*bounds)
        # PDFium gives a character beyond the first 65,536 in two halves.
        spelled = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        spelled = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), spelled)
        is_bold, is_code = bool(_BOLD.search(font.value)), bool(_FIXED_WIDTH.search(font.value))
        yield Word(spelled, before, left, right, turn.on_point(x.value, y.value)[1], size, is_bold, is_code)


def _runs_of_letters(text: Any, count: int, *, is_upright: bool) -> Iterator[tuple[int, str, str, list[float]]]:
    """Yields each word's first index, its letters, what is before it, and its left, bottom, right and top."""
    box, first, letters, before, bounds, piece = pdfium.FS_RECTF(), 0, "", "", [0.0] * 4, None
    for index in range(count):
        code = pdfium.FPDFText_GetUnicode(text, index)
        letter = "-" if code == _HYPHEN_AT_A_BREAK else chr(min(code, 0x10FFFF))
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
