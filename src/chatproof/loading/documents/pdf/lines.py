"""Join the words of a PDF into lines, leave out the running headers and footers, and put the pages end to end."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from chatproof.loading.documents.markup import BULLET, NUMBER
from chatproof.loading.documents.pdf.page import Box, Page, Word

_DOTS = re.compile(r"\.{4,}|[…·_]{3,}")
_CURRENCY = re.compile(r"[$€£¥₹]")
_PAGE_NUMBER = re.compile(
    r"(?:(?:page|seite|p[aá]gina|p\.) ?|[-–] ?)?(?P<number>[0-9]{1,3})"
    r"(?: ?[-–]| ?(?:/|of|von|sur|de|di|van) ?[0-9]{1,3})?",
    re.IGNORECASE,
)
# The share of a page's height, at its top and at its bottom, in which a line may be a header or a footer.
_EDGE = 0.14


@dataclass(eq=False)
class Line:
    """Words side by side, with no gap between them that is wider than a space."""

    words: list[Word]
    page: Page
    shift: float = 0
    """What to add to a height on its page, once the pages are end to end."""

    @cached_property
    def text(self) -> str:
        return "".join(" " * bool(word.before) + word.text for word in self.words).strip()

    @cached_property
    def main(self) -> Word:
        """A word in the size of most of its letters. Raised cents may outnumber the dollars, and do not count."""
        lowest, sizes = max(word.baseline for word in self.words), Counter[float]()
        for word in self.words:
            sizes[word.size] += len(word.text) * (lowest - word.baseline < 0.35 * word.size)
        return max(self.words, key=lambda word: sizes[word.size])

    @cached_property
    def box(self) -> Box:
        left, right = min(word.left for word in self.words), max(word.right for word in self.words)
        baseline = self.main.baseline + self.shift
        return Box(left, baseline - 0.75 * self.main.size, right, baseline + 0.2 * self.main.size)

    @cached_property
    def is_bold(self) -> bool:
        lettered = [word for word in self.words if any(map(str.isalpha, word.text)) and not word.is_code]
        return all(word.is_bold for word in lettered or self.words)


def body_lines(pages: Sequence[Page]) -> list[Line]:
    """Returns the lines as on one long page, so that a paragraph or a table goes on over the end of a page."""
    on_pages = list(map(_lines, pages))
    running = set(_running(on_pages, usual_size(line for lines in on_pages for line in lines)))
    found: list[Line] = []
    end = 0.0
    for page, lines in zip(pages, on_pages, strict=True):
        if body := [line for line in lines if line not in running]:
            box = box_of(body)
            found += [Line(line.words, page, end - box.top) for line in body]
            is_filled = box.bottom > 0.75 * page.height
            end += box.bottom - box.top + body[-1].main.size * (0.25 if is_filled else 5)
    return found or [line for lines in on_pages for line in lines]


def usual_size(lines: Iterable[Line]) -> float:
    """Returns the size of most of the text."""
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.main.size, 1)] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=0)


def box_of(lines: Sequence[Line]) -> Box:
    boxes = [line.box for line in lines]
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    return Box(left, min(box.top for box in boxes), right, max(box.bottom for box in boxes))


def _lines(page: Page) -> list[Line]:
    """Joins the words. A gap, a drawn line or a row of dots ends a line, as it may end a cell."""
    narrow = (after for one, after in pairwise(page.words) if 0.13 < (after.left - one.right) / one.size < 0.5)
    spaces = Counter(word.before for word in narrow)
    types_spaces = spaces[" "] >= spaces["\t"]  # TeX does not
    lines: list[list[Word]] = []
    is_cut = True
    for word in _without_dots(page.words):
        if word and not is_cut and _is_next(lines[-1], word, page, types_spaces=types_spaces):
            # PDFium also sees a gap after a narrow letter, as in "11".
            if types_spaces and word.before == "\t" and abs(word.left - lines[-1][-1].right) < 0.13 * word.size:
                word.before = ""
            lines[-1].append(word)
        elif word:
            lines.append([*_drawn_bullet(word, page), word])
        is_cut = word is None
    return [Line(words, page) for words in lines]


def _drawn_bullet(word: Word, page: Page) -> list[Word]:
    """Returns the bullet before the word, if there is one that is a shape and not a letter, as browsers draw it."""
    for dot in page.shapes(word.baseline - 0.4 * word.size, word.baseline - 0.2 * word.size):
        width, height = dot.right - dot.left, dot.bottom - dot.top
        if width > 2 and abs(width - height) < 0.5 and 0 < word.left - dot.right < 1.5 * word.size:
            return [replace(word, text="•", left=dot.left, right=dot.right)]
    return []


def _without_dots(words: list[Word]) -> Iterator[Word | None]:
    """Yields None in place of the dots that lead from a name to its price."""
    for is_a_dot, group in groupby(words, key=lambda word: word.text == "."):
        if len(run := list(group)) > 3 and is_a_dot:
            yield None
            continue
        for word in run:
            if not (dots := _DOTS.search(word.text)):
                yield word
                continue
            head, tail, middle = word.text[: dots.start()], word.text[dots.end() :], (word.left + word.right) / 2
            if head:
                yield replace(word, text=head, right=min(word.left + word.size * len(head) / 2, middle))
            yield None
            if tail:
                yield replace(word, text=tail, left=max(word.right - word.size * len(tail) / 2, middle))


def _is_next(line: list[Word], word: Word, page: Page, *, types_spaces: bool) -> bool:
    last = line[-1]
    size, gap = max(last.size, word.size), max(word.left - last.right, last.left - word.right)
    if abs(word.baseline - last.baseline) > 0.6 * size:
        return False
    if gap < 0.2 * size:
        return True
    middle = word.baseline - size / 3
    if any(
        last.right - 1 < one.left and one.right < word.left and one.bottom - one.top > size
        for one in page.shapes(middle, middle)
    ):
        return False
    if len(line) == 1 and _CURRENCY.fullmatch(last.text):  # a spreadsheet puts it at the left of its cell
        return last.left < word.left and word.text[0].isdecimal()
    if word.before == " " or (len(line) == 1 and _is_a_mark(last.text)):
        return gap < 2.7 * size
    # Where spaces are typed, a gap without one is between cells, however narrow it is.
    return not types_spaces and gap < 1.2 * size


def _is_a_mark(text: str) -> bool:
    """Tells whether a word is the bullet or the number of an item."""
    mark = BULLET.match(f"{text} x") or NUMBER.match(f"{text} x")
    return bool(mark and mark.end() > len(text))


def _running(pages: list[list[Line]], body_size: float) -> Iterator[Line]:
    """Yields the lines at a height where most pages repeat something, and those that hold a page's number."""
    at_height: dict[int, list[tuple[list[Line], set[str]]]] = defaultdict(list)
    for number, lines in enumerate(pages, 1):
        for band in _at_the_edges(lines):
            line = max(band, key=lambda one: one.main.size)
            height = min(line.main.baseline, line.page.height - line.main.baseline)
            numbers = (_PAGE_NUMBER.fullmatch(one.text) for one in band)
            is_numbered = any(one and int(one["number"]) == number for one in numbers)
            if is_numbered or (height < 0.035 * line.page.height and line.main.size < 0.9 * body_size):
                yield from band
            if line.main.size < 1.25 * body_size or number > 1:  # the same words may be the title of the first page
                at_height[round(line.main.baseline / 2)].append((band, {*_wordings(band, number)}))
    for bands in at_height.values():
        counts = Counter(wording for _, wordings in bands for wording in wordings)
        repeated = [band for band, wordings in bands if any(counts[one] > 1 for one in wordings)]
        is_small = all(line.main.size < 1.25 * body_size for band, _ in bands for line in band)
        if is_small and len(repeated) > 0.5 * max(len(bands), 0.5 * len(pages)):
            yield from (line for band, _ in bands for line in band)


def _wordings(band: list[Line], page_number: int) -> Iterator[str]:
    """Yields each text as it is, and as it is on every page if one of its numbers counts the pages."""
    for text in (line.text for line in band):
        yield text
        for found in re.finditer(r"[0-9]{1,4}", text[:200]):
            yield f"{text[: found.start()]}\0{int(found[0]) - page_number}\0{text[found.end() :]}"


def _at_the_edges(lines: list[Line]) -> Iterator[list[Line]]:
    """Yields the lines at each of the first and last heights, where a gap sets them off from the rest of the page."""
    ordered = sorted(lines, key=lambda line: (round(line.main.baseline), line.box.left))
    bands = [list(band) for _, band in groupby(ordered, key=lambda line: round(line.main.baseline))]
    for inwards, is_top in ((bands, True), (bands[::-1], False)):
        for count, band in enumerate(inwards[:3], 1):
            share, size = band[0].main.baseline / band[0].page.height, band[0].main.size
            if (share if is_top else 1 - share) > _EDGE:
                break
            inner = inwards[count] if count < len(inwards) else []
            distance = abs(inner[0].main.baseline - band[0].main.baseline) if inner else band[0].page.height
            is_a_row = len(band) == len(inner) > 1 and distance < 4 * size and _are_aligned(band, inner)
            if distance > 1.9 * size and not is_a_row:
                yield from inwards[:count]
                break


def _are_aligned(band: list[Line], other: list[Line]) -> bool:
    pairs = zip(band, other, strict=True)
    return all(one.box.overlaps(two.box) and abs(one.main.size - two.main.size) < 1.5 for one, two in pairs)
