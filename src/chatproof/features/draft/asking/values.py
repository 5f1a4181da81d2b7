"""Ask about prices, hours and periods that stand beside a label: in a table, a list or a card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import regex

from chatproof.features.draft.asking.figures import Figure, figures_in
from chatproof.features.draft.asking.topics import names_a_topic, with_topic
from chatproof.features.draft.data import Finding
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.reading.lines import Line
from chatproof.text.words import content_words

_KINDS = ("amount", "time", "clock")
_MOST_WORDS_IN_A_LABEL = 7
_MOST_WORDS_BESIDE_A_VALUE = 5
_MOST_IN_A_TABLE = 6
_ROWS_FOR_A_VALUE = 15
_LINES_IN_A_CARD = 25
_LINES_FROM_A_HEADING = 3
_PRICE = regex.compile(
    r"(?i)\b(?:prices?|costs?|fees?|charges?|rates?|fares?|deposit|excess|rent|amount|allowance|bond|minimum|maximum|limit)\b"
)
_PERIOD = regex.compile(
    r"(?i)\b(?:time\w*|period|duration|length|term|notice|warranty|guarantee|window|retention|trial|history|how long)\b"
)
_LABELLED = regex.compile(r"(?P<label>[^:]*?\pL[^:]*?)(?:: | [–—-] | ?\.{3,} ?)(?P<value>.+)")
_DAY = regex.compile(
    r"(?i)\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun|week|holi)(?:days?)?|weekends?|daily"
    r"|(?:mon|diens|donners|frei|sams|sonn|feier|werk)tags?|mittwochs?|(?:mo|di|mi|do|fr|sa|so)(?! (?!bis|und)\pL))\b"
)
_DAYS = regex.compile(rf"(?i)(?:open:? )?(?P<days>{_DAY.pattern}.{{0,25}}?)(?: from| von)?[ :,–—-]*")
_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_BADGE = regex.compile(r"(?i)\b(?:popular|best|recommended|new|save|from|only|starting)\b")
_CURRENCY = regex.compile(r" ?\((?:in )?(?:\p{Sc}|USD|EUR|GBP|CHF)\)| in (?:\p{Sc}|USD|EUR|GBP|CHF)(?!\w)")
_NOT_OF_A_LABEL = regex.compile(rf"\n.*| ?(?:[*†‡]+|\[\^?\d\])|[:?\s]+$|{_CURRENCY.pattern}", regex.DOTALL)
_BEFORE_A_VALUE = regex.compile(r"(?i)\W*(?:(?:from|up to|within|about|approx|only|just|now|ab|bis zu|ca)\W*)?")


@dataclass(frozen=True)
class _Value:
    """A figure with its labels. `at` is its place among the page's lines."""

    labels: Sequence[str]
    figures: Sequence[Figure]
    text: str
    at: int


def asked_of_values(page: Content) -> Iterator[Finding]:
    """Yields a question for each value."""
    for value in [*_in_tables(page.lines), *_in_lines(page.lines)]:
        if question := _question(value, page):
            terms = [term for figure in value.figures for term in figure.terms]
            passage = f"{', '.join(value.labels)}: {' '.join(value.text.split())}"
            yield Finding("fact", question, passage, {"must_have": terms})


def _in_tables(lines: Sequence[Line]) -> Iterator[_Value]:
    rows = [(at, line) for at, line in enumerate(lines) if line.cells]
    for _, group in groupby(rows, lambda row: row[1].within("table") or row[1].element.parent):
        values = list(_in_table(table := list(group)))
        if len(values) * _ROWS_FOR_A_VALUE < len(table):  # it is about something else, and has a figure by chance
            continue
        # From all over the table, as its first rows would take all places.
        step = max(1, len(values) / _MOST_IN_A_TABLE)
        yield from (values[int(index * step)] for index in range(min(len(values), _MOST_IN_A_TABLE)))


def _in_table(rows: Sequence[tuple[int, Line]]) -> Iterator[_Value]:
    is_numbered = all(regex.fullmatch(r"[\d.]+", row.cells[0]) and len(row.cells) > 2 for _, row in rows)
    rows_called = Counter(row.cells[is_numbered] for _, row in rows)
    for at, row in rows:
        label, *cells = row.cells[is_numbered:]
        corner, *names = row.header[-1][is_numbered:] if row.header else ("", "")
        # A cell that spans the columns is not about one of them.
        spans = len(cells) > 1 and len({*cells}) == 1 and len(row.element.children) < len(row.cells)
        if not _is_a_label(_bare(label)) or not (spans or len(names) == len(cells)):
            continue
        for name, cell in [("", cells[0])] if spans else zip(names, cells, strict=True):
            # "A" says little without the "Band" in the corner.
            labels = [label, f"{corner} {name}" if 0 < len(name) < 3 else name, row.section * (rows_called[label] > 1)]
            if figures := _figures_of(cell, f"{label} {name}"):
                yield _Value([_bare(one) for one in labels if _bare(one)], figures, cell, at)


def _in_lines(lines: Sequence[Line]) -> Iterator[_Value]:
    """Yields the values of "Adults: £12", of "Monday 9-5", and those on a line of their own under a label."""
    for at, line in enumerate(lines):
        if line.cells or line.within("pre", "blockquote") or len(line.text) > 100:
            continue
        if not (figures := figures_in(line.text, _KINDS)):
            continue
        before, value = line.text[: figures[0].span[0]], line.text[figures[0].span[0] :]
        labelled = _LABELLED.fullmatch(line.text)
        if figures[0].kind == "clock" and (days := _DAYS.fullmatch(before)):
            label = days["days"]
        elif labelled and labelled.end("label") <= len(before):
            label, value = labelled["label"], labelled["value"]
        elif len(before.split()) <= 1 and figures[0].kind != "time":
            label, value = _label_above(lines, at), line.text
        else:
            continue
        if _is_a_label(label) and (found := _figures_of(value)):
            yield _Value([_bare(label)], found, value, at)


def _label_above(lines: Sequence[Line], at: int) -> str:
    """Returns the term of a definition, the day above a time, or the title of the card that has this one price."""
    value, before = lines[at], lines[max(0, at - 1)]
    if figures_in(before.text, _KINDS) and not before.within("dt"):
        before = value
    if value.within("dd") and before.within("dt"):
        return before.text
    if figures_in(value.text, ["clock"]):
        return before.text if before is not value and _DAY.search(before.text) else ""
    near = lines[max(0, at - _LINES_IN_A_CARD) : at + _LINES_IN_A_CARD]
    others = {box for line in near if line is not value and _is_a_price(line.text) for box in line.element}
    card = [box for box in value.element if box not in others][-1:]
    above = [line for line in lines[max(0, at - _LINES_IN_A_CARD) : at] if card and card[0] in line.element]
    if headings := [line for line in (above if others else above[-_LINES_FROM_A_HEADING:]) if line.level]:
        return headings[-1].text
    return next((line.text for line in above if others and not _BADGE.search(line.text)), "")


def _is_a_price(text: str) -> bool:
    return any(len(text[: figure.span[0]].split()) <= 1 for figure in figures_in(text[:30], ["amount"]))


def _figures_of(cell: str, labels: str = "") -> list[Figure]:
    """Returns the figure of a cell that has little else. Hours may have a break, and so two ranges."""
    if regex.fullmatch(r"\d[\d.,]*", cell) and _CURRENCY.search(labels):
        return [Figure("amount", (0, len(cell)), (cell,))]
    figures = figures_in(cell, _KINDS)
    if not figures or len(content_words(cell)) > _MOST_WORDS_BESIDE_A_VALUE:
        return []
    if not _BEFORE_A_VALUE.fullmatch(cell, 0, figures[0].span[0]):
        return []
    if len(figures) > 1 and not cell[figures[0].span[1] : figures[1].span[0]].strip() and figures[1].kind == "amount":
        return []  # one of them is the old price
    if figures[0].kind == "clock":
        return [] if _DAY.search(cell) else [figure for figure in figures if figure.kind == "clock"]
    return [] if regex.fullmatch(r"\D*0(?:[.,]00)?\D*", str(figures[0].terms[0])) else figures[:1]  # a bot says "free"


def _is_a_label(text: str) -> bool:
    return bool(regex.search(r"\pL", text)) and len(text.split()) <= _MOST_WORDS_IN_A_LABEL and text[-1] not in ".!?"


def _bare(label: str) -> str:
    """Returns a label without its footnote, its currency, and the lines of small print under it."""
    return _NOT_OF_A_LABEL.sub("", label).strip()


def _question(value: _Value, page: Content) -> str | None:
    if not page.is_english:  # labels need no grammar
        heading, sign = next(page.headings_above(value.at), page.title), regex.search(r"\p{Sc}", value.text)
        return f"{heading.rstrip('?:')}: {', '.join(value.labels)}{f' ({sign[0]})' if sign else ''}?"
    question = _about_hours(value, page) if value.figures[0].kind == "clock" else _about_a_measure(value)
    asked = question and with_topic(question, page, value.at)
    is_clear = value.figures[0].kind == "clock" or names_a_topic((asked or "").replace("How long", ""))
    return asked if is_clear else None


def _about_a_measure(value: _Value) -> str | None:
    """One label may name what is measured, as "Monthly fee" does. The others name what it is measured of."""
    is_a_price = value.figures[0].kind == "amount"
    measure = next(filter((_PRICE if is_a_price else _PERIOD).search, reversed(value.labels)), None)
    things = [label for label in value.labels if label != measure]
    thing = f"{things[0]} ({', '.join(things[1:])})".replace(") (", ", ") if len(things) > 1 else "".join(things)
    if measure and not measure.lower().startswith("how"):
        measure = measure.lower() if measure[1:] == measure[1:].lower() else measure
        return f"What is the {measure}{f' for {thing}' * bool(thing)}?"
    if is_a_price:
        return f"What is the price for {thing}?" if thing else None
    if measure:
        return f"How long does {thing} take?" if thing else None
    return f"How long is {thing}?" if len(things) > 1 else None


def _about_hours(value: _Value, page: Content) -> str | None:
    label = next(filter(_DAY.match, value.labels), "")
    of_what = ", ".join(other for other in value.labels if other != label and names_a_topic(other))
    days = _DAY.sub(lambda day: next((name for name in _DAY_NAMES if name.startswith(day[0].title())), day[0]), label)
    if sum(len(figure.terms) for figure in value.figures) == 1:
        return f"What time is {of_what}?" if of_what and len(value.labels) == 1 else None
    named = regex.fullmatch(r"(?i)(?:our )?(\w+ (?:hours|times))", next(page.headings_above(value.at), ""))
    for_what, on_days = f" for {of_what}" * bool(of_what), f" on {days}" * (days.lower() not in ("", "daily"))
    return f"What are the {named[1].lower() if named else 'hours'}{for_what}{on_days}?"
