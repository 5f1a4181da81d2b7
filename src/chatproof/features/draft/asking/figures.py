"""Find the figures of a text, as terms for `must_have`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import regex

from chatproof.text.facts import as_ranges
from chatproof.text.folding import Span

# The first hour of "9 - 5pm" or "von 8 bis 18 Uhr".
_BARE_HOUR = regex.compile(r"(?r)(?<![\d:.,])([012]?\d(?:\.[0-5]\d)?)(?: ?[-–—] ?| (?:to|bis|à|a|tot) )$")


@dataclass(frozen=True)
class Figure:
    """A fact or a range. A reply that states it has all of its `terms`, as `must_have` reads them."""

    kind: str
    span: Span
    terms: Sequence[str | list[str]]


def figures_in(text: str, kinds: Collection[str] | None = None) -> list[Figure]:
    """Returns the figures, in the order of the text. `kinds` are those of text.facts."""
    figures = []
    for facts in as_ranges(text):
        kind, (start, end) = facts[0].kind, (facts[0].span[0], facts[-1].span[1])
        if regex.match(r"\w\(", text[max(0, start - 2) : start]):  # an argument, in a piece of code
            continue
        terms: list[str | list[str]] = [fact.text for fact in facts]
        if kind == "time":
            terms = [text[start:end]]
        elif kind == "clock" and len(facts) == 1 and (hour := _BARE_HOUR.search(text, 0, start)):
            spellings = list(dict.fromkeys([hour[1], hour[1].replace(".", ":") if "." in hour[1] else f"{hour[1]}:00"]))
            start, terms = hour.start(), [spellings, *terms]
        figures.append(Figure(kind, (start, end), terms))
    hours = [figure.span for figure in figures if figure.kind == "clock"]
    return [
        figure
        for figure in figures
        if (kinds is None or figure.kind in kinds)
        and (figure.kind == "clock" or not any(start <= figure.span[0] < end for start, end in hours))
    ]
