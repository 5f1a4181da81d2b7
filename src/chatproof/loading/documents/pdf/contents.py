"""Leave out the table of contents of a PDF, whose questions have no answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chatproof.loading.documents.pdf.lines import Line, usual_size
from chatproof.loading.documents.pdf.page import Page

# In lines, with that of the page's number.
_LONGEST_ENTRY = 5
_FEWEST_ENTRIES = 3


class _Entry(NamedTuple):
    """The lines of a later title and a number. `offset` is from that number to the page that the title is on."""

    start: int
    stop: int
    offset: int


def without_contents(lines: list[Line], pages: Sequence[Page]) -> list[Line]:
    """Returns the other lines. A table of plans and their seats looks alike, but its numbers do not lead to pages."""
    runs: list[list[_Entry]] = []
    for entry in _entries(lines, pages):
        if not runs or entry.start - runs[-1][-1].stop > 3 * _LONGEST_ENTRY:
            runs.append([])
        runs[-1].append(entry)
    contents: set[int] = set()
    for run in runs:
        if max(Counter(entry.offset for entry in run).values()) >= max(_FEWEST_ENTRIES, len(run) / 2):
            contents.update(range(run[0].start, run[-1].stop))
    return [line for at, line in enumerate(lines) if at not in contents]


def _entries(lines: list[Line], pages: Sequence[Page]) -> Iterator[_Entry]:
    size, numbers = usual_size(lines), {id(page): number for number, page in enumerate(pages, 1)}
    titles = {_letters(line): at for at, line in enumerate(lines) if line.is_bold or line.main.size > 1.1 * size}
    for at, line in enumerate(lines):
        if not _letters(line) or (title := titles.get(_letters(line), 0)) <= at:
            continue
        for end, one in enumerate(lines[at + 1 : at + _LONGEST_ENTRY], at + 1):
            last = lines[end - 1].box
            is_beside = one.box.left > last.right and abs(one.box.bottom - last.bottom) < size / 2
            if is_beside and one.text.isdecimal() and len(one.text) < 4:
                is_numbered = at > 0 and not _letters(lines[at - 1]) and lines[at - 1].box.right < line.box.left
                yield _Entry(at - is_numbered, end + 1, numbers[id(lines[title].page)] - int(one.text))
                break


def _letters(line: Line) -> str:
    return "".join(filter(str.isalpha, line.text)).lower()[:20]
