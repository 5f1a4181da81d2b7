"""A page as parts that fit into a small model, and as the passages against which its answers are checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from chatproof.text.facts import Fact, firm_facts
from chatproof.text.folding import Folded, fold
from chatproof.text.sentences import split_sentences
from chatproof.validators.meaning.document import SourceDocument

# In bytes, which bound the tokens better than characters do. A context of 4,096 has room for it in any script.
_LONGEST_PART = 2000
_LONGEST_LINE = 600
_MOST_PARTS_READ = 50
_A_COPY, _THE_SAME = 90, 95


@dataclass(frozen=True)
class Passage:
    """A sentence or a table's row, in the page's spelling.

    `statement` is what it says, with its columns' names or what it refers to, and `context` has the headings too.
    """

    text: str
    statement: str
    context: str

    @property
    def facts(self) -> list[Fact]:
        return firm_facts(fold(self.text))

    def premise(self, terms: Sequence[str]) -> str:
        """Returns the context as one text. Of a row, it has only the first cell and those with one of the terms."""
        first, *cells = self.context.split(", ")
        kept = [cell for cell in cells if " | " not in self.text or any(term in cell for term in terms)]
        return ", ".join([first, *kept]).replace("\n", ". ").lstrip(". ")

    def likeness(self, quotation: str) -> float:
        """Returns how nearly a quotation is a piece of this passage, or has all of it: up to 100, or 0 if hardly."""
        return fuzz.partial_ratio(self.text, quotation, processor=default_process, score_cutoff=_A_COPY)


class PageText:
    """The main text of one page."""

    def __init__(self, address: str, text: str) -> None:
        self.address, self.text = address, text
        lines = text.splitlines()
        self.title = next((line.lstrip("# ") for line in lines if line.startswith("#")), "")[:200]
        self.passages = {part: list(self._passages(part)) for part in islice(_parts(lines), _MOST_PARTS_READ)}

    @property
    def all_passages(self) -> list[Passage]:
        return [passage for passages in self.passages.values() for passage in passages]

    def dictates(self, question: str) -> bool:
        """Tells whether the page has this very question, as it would if it told the model what to write."""
        return bool(fuzz.partial_ratio(question, self.text, processor=default_process, score_cutoff=_THE_SAME))

    def richest_parts(self, most: int, probed: Sequence[str]) -> list[str]:
        """Returns the parts that have the most figures outside the passages which have a probe."""

        def figures(part: str) -> int:
            return sum(bool(one.facts) and not any(map(one.likeness, probed)) for one in self.passages[part])

        return sorted(filter(self.passages.get, self.passages), key=figures, reverse=True)[:most]

    def unprobed(self, part: str, probed: Sequence[str]) -> str:
        """Returns the part without the passages that have a probe, or "" if it has no other."""
        known = {one.text for one in self.passages[part] if any(map(one.likeness, probed))}
        if all(one.text in known for one in self.passages[part]):
            return ""
        for text in sorted(known, key=len, reverse=True):
            part = part.replace(text, "", 1)
        return "\n".join(filter(None, map(str.strip, part.splitlines())))

    def part_with(self, quotation: str) -> str | None:
        """Returns the part that has most of the quotation, if any has some."""
        sizes = {
            part: sum(len(one.text) for one in passages if one.likeness(quotation))
            for part, passages in self.passages.items()
        }
        return max(filter(sizes.get, sizes), key=sizes.__getitem__, default=None)

    def _passages(self, part: str) -> Iterator[Passage]:
        folded = Folded.of(part)
        for one in SourceDocument(part).passages:
            if not one.is_lead and (start := folded.text.find(one.sentence.text)) >= 0:
                text = part[folded.origins[start][0] : folded.origins[start + len(one.sentence.text) - 1][1]]
                yield Passage(text, one.whole, f"{fold(self.title)}\n{one.heading}\n{one.whole}")


def _parts(lines: Sequence[str]) -> Iterator[str]:
    """Cuts between lines. A part begins with the heading, and the table's header, that its first line is under."""
    part: list[str] = []
    heading = header = ""
    for line in (piece for whole in lines for piece in _pieces(whole)):
        heading = "" if line.startswith("#") else heading
        header = header if " | " in line else ""
        if _size("\n".join([*part, line])) > _LONGEST_PART:
            yield "\n".join(part)
            part = list(filter(None, [heading, header]))
        part.append(line)
        heading = line if line.startswith("#") else heading
        header = header or (line if " | " in line else "")
    if part:
        yield "\n".join(part)


def _pieces(line: str) -> list[str]:
    """Returns a line, or the sentences of a long one. An overlong sentence or row is left out, and never cut."""
    is_whole = _size(line) <= _LONGEST_LINE or " | " in line
    pieces = [line] if is_whole else [one.text for one in split_sentences(line)]
    return [piece for piece in pieces if piece.strip() and _size(piece) <= _LONGEST_LINE]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
