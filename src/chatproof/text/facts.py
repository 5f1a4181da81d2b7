"""Find and compare a text's exact facts: amounts, measures, counts, dates, times and addresses, in any spelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import product

import regex

from chatproof.text.dates import find_dates, find_times, find_weekdays
from chatproof.text.folding import Span, blanked
from chatproof.text.language import is_foreign
from chatproof.text.numbers import Number, Unit, currency_before, find_numbers, is_currency, unit_after
from chatproof.text.tokens import without_citations
from chatproof.text.word_lists import keyed

_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_WEB = regex.compile(
    r"(?<![\w.-])(?:(?:https?://|www\.)[\w.:-]+|(?:[a-z0-9-]+\.)+(?:com|org|net|io|co|gov|edu|example)\b(?:\.[a-z]{2}\b)?)"
    r"(?:/[^\s<>\"')\]]*)?(?<![.,;:!?])"
)
_PHONE = regex.compile(r"(?<![\w.,$€£-])\+?\(?\d{1,4}\)?(?:[ .\-\u2010\u2011]?\(?\d{1,8}\)?){1,5}+(?!\w|[.,]\d)")
# Ranges, years and grouped thousands.
_NOT_A_PHONE = regex.compile(
    r"\(?(?:\d+[-\u2010\u2011][1-9]\d*00|[12]\d{3}(?:\)?[- ]\(?[12]\d{3})+"
    r"|\d+(?:[ .]\d{3})*|\d{1,3}([ .])\d{3}-\d{1,3}\1\d{3}|\d+\.\d+|[12]\d{3}\)?\.? \d\d?)\)?"
)
# Such as B2, INV-1042 or 1.2.3.
_CODE = regex.compile(
    r"\b(?!FY\d)\p{Lu}+-?\d[\p{Lu}\d]*(?:-[\p{Lu}\d]+)*\b(?![.,]\d)"
    r"|\b(?<!\d\.)(?!\d{1,3}(?:\.\d{3})++(?!\.?\d))v?\d+(?:\.\d+){2,}\b"
)
_RANGE = regex.compile(r" ?[-–—\u2010\u2011] ?| (?:to|and|or|bis|und|oder|[aàeyo]|et|ou|tot|en) ")
# In "12 hours a day" nothing lasts a day.
_ARTICLE = regex.compile(
    r"\b(?<!hours |days )(?:(?P<half>half an?)|an?(?: single| full| whole)?|per|each|every)(?= )", regex.IGNORECASE
)
# "The two plans" refers to things, and does not count them.
_DEFINITE = regex.compile(r"(?<=\b(?:the|these|those) )(?:two|three|four)\b", regex.IGNORECASE)
_HOURS_AND_MINUTES = regex.compile(r"\w+ ?h(?:ou)?r?s?(?: and)? [\w-]+ ?m(?:in(?:ute)?s?)?", regex.IGNORECASE)
_VERSION = regex.compile(r"(?<=\p{Lu}\w+ |version )\d+\.\d+")
# These point into a text, or name the top of a scale.
_REFERENCE = regex.compile(
    r"(?<=\b(?:passage|step|document|doc|source|snippet|excerpt|chunk|context|reference|footnote)s? #?"
    r"(?:\d\d?(?:,|,? and|,? or| &| to|-) ?){0,8})\d\d?\b|(?<=stars out of )5\b|(?<=out of )5 stars",
    regex.IGNORECASE,
)
_ALWAYS = regex.compile(r"\b24 ?[/x×] ?7\b(?!/\d{4})(?:[/x]365)?|\ba?round[ -]the[ -]clock\b", regex.IGNORECASE)
_SCALED = regex.compile(r"\d ?(?:(?:k|m|bn|thousand|mio|mrd)\b|[mb]il[lijh][ioaõã])", regex.IGNORECASE)
_LAST_DAY = regex.compile(r"(?<=\d)[-–](?P<day>3[01]|[12]?[0-9])(?![\w%]|[.,:]\d)")
_AND_A_HALF = regex.compile(r" and a half\b")
_COUNT_WORDS = {"single": 1, "once": 1, "twice": 2, "both": 2, "couple": 2, "pair": 2}
_COUNT_WORD = regex.compile(rf"\b(?:{'|'.join(_COUNT_WORDS)})\b", regex.IGNORECASE)
_FOREIGN_NUMBERS = keyed("number_words")
_FOREIGN_NUMBER = regex.compile(r"(?<![\w-])\L<words>(?![\w-])", regex.IGNORECASE, words=_FOREIGN_NUMBERS)
_HOUR, _DAY = (unit_after(name, 0)[0] for name in ("hour", "day"))
_YEARS = range(1000, 2200)
_PHONE_DIGITS = range(7, 16)
# A converted measure is rounded: 23 kg is sold as 50 lb.
_ROUNDING = Decimal("0.02")
_CONVERTED = ("length", "weight", "volume", "speed")


@dataclass(frozen=True)
class Fact:
    """One exact fact, with its place in the text.

    `parts` identifies a fact that is no number. A loose fact, as "one" is, may be only a way of speaking.
    `other_number` is a second reading: 1.500 may be 1500, and 5 pm is 17. `borrowed_unit` is the " days" of the 3 in "3
    to 5 days".
    """

    kind: str
    span: Span
    text: str
    number: Decimal | None = None
    units: Sequence[Unit] = ()
    parts: frozenset[object] = frozenset()
    is_loose: bool = False
    borrowed_unit: str = ""
    other_number: Decimal | None = None

    @property
    def shown(self) -> str:
        return self.text + self.borrowed_unit

    @property
    def numbers(self) -> set[Decimal]:
        return {number for number in (self.number, self.other_number) if number is not None}

    def states(self, other: "Fact") -> bool:
        """Tells whether this says all that the other does: "8 May 2020" states "2020", but not the reverse."""
        if self.kind == other.kind == "phone":  # with or without the country's code
            shorter, longer = sorted((str(*self.parts), str(*other.parts)), key=len)
            return longer.endswith(shorter)
        if self.units and other.units:
            # "5 days" may mean working days, but "5 working days" are more than "5 days".
            meant = [other.units[0], *(its for its in other.units if not its[0].startswith("working"))]
            readings = product(self.numbers, self.units, other.numbers, meant)
            return any(_is_same_amount(*reading) for reading in readings)
        if self.kind == other.kind == "clock":  # 11:00 may be 11 am
            return self.parts >= other.parts or self.parts <= other.parts
        if self.parts and other.parts:
            return self.kind == other.kind and self.parts >= other.parts
        if "clock" in (self.kind, other.kind) and (self.units or other.units) not in ((), _HOUR):
            return False
        return not self.numbers.isdisjoint(other.numbers)


def _is_same_amount(number: Decimal, unit: Unit, other: Decimal, its: Unit) -> bool:
    if {unit[0], its[0]} == {"Celsius", "Fahrenheit"}:
        celsius, fahrenheit = (number, other) if unit[0] == "Celsius" else (other, number)
        return abs((fahrenheit - 32) * 5 / 9 - celsius) <= max(Decimal("0.6"), abs(celsius) * _ROUNDING)
    if unit[0] != its[0]:
        return False
    is_converted = unit[0] in _CONVERTED and bool(max(unit[1], its[1]) % min(unit[1], its[1]))
    return abs(number * unit[1] - other * its[1]) <= abs(other * its[1]) * _ROUNDING * is_converted


def find_facts(text: str) -> list[Fact]:
    """Returns the facts in the order of the text."""
    return list(_find_facts(text))


@lru_cache(maxsize=4096)
def _find_facts(text: str) -> list[Fact]:
    """Runs the finders in turn. What one has taken is blanked, so that a date's day is not also a count."""
    facts: list[Fact] = []
    rest = without_citations(text)
    for find in (_addresses, _dates, _phones, _times, _quantities, _codes):
        found = list(find(rest))
        facts += found
        rest = blanked(rest, (fact.span for fact in found), "\0") if found else rest
    return sorted(facts, key=lambda fact: fact.span)


def firm_facts(text: str) -> list[Fact]:
    """Returns the facts that are not loose."""
    return [fact for fact in find_facts(text) if not fact.is_loose]


def unstated(facts: Sequence[Fact], by: Sequence[Fact]) -> list[Fact]:
    """Returns the facts, other than loose ones, that none of the others states."""
    return [fact for fact in facts if not fact.is_loose and not any(other.states(fact) for other in by)]


def as_ranges(text: str) -> list[list[Fact]]:
    """Returns each firm fact in a list of its own, but the two ends of a range in one, as in "3 to 5 days"."""
    found: list[list[Fact]] = []
    for fact in firm_facts(text):
        low = found[-1][0] if found and len(found[-1]) == 1 else None
        between = text[low.span[1] : fact.span[0]] if low and low.kind == fact.kind else ""
        if _RANGE.fullmatch(between) or between in (" until ", " till ", " through "):
            found[-1].append(fact)
        else:
            found.append([fact])
    return found


def are_rivals(fact: Fact, other: Fact) -> bool:
    """Tells whether one fact could be a mistake for the other, as two prices could."""
    if fact.kind == other.kind == "date":
        mine, theirs = ({part[0]: part[1] for part in one.parts if isinstance(part, tuple)} for one in (fact, other))
        return any(mine[part] != theirs[part] for part in mine.keys() & theirs.keys())
    return fact.kind == other.kind or bool(fact.units and other.units and fact.number == other.number)


def _addresses(text: str) -> Iterator[Fact]:
    for match in _EMAIL.finditer(text):
        yield Fact("address", match.span(), match[0], parts=frozenset([match[0].casefold()]))
    for match in _WEB.finditer(_EMAIL.sub(lambda match: "\0" * len(match[0]), text)):
        host, _, path = regex.sub(r"^(https?://)?(www\.)?", "", match[0].casefold()).rstrip("/").partition("/")
        yield Fact("address", match.span(), match[0], parts=frozenset(filter(None, [host, path and f"/{path}"])))


def _phones(text: str) -> Iterator[Fact]:
    for match in _PHONE.finditer(text):
        digits = regex.sub(r"\(0\)|\D", "", match[0])
        is_marked = match[0].startswith(("+", "0")) or (digits == match[0] and len(digits) >= 10)
        if len(digits) in _PHONE_DIGITS and (is_marked or not _NOT_A_PHONE.fullmatch(match[0])):
            yield Fact("phone", match.span(), match[0], parts=frozenset([digits.lstrip("0")]))


def _dates(text: str) -> Iterator[Fact]:
    dates = list(find_dates(text))
    for (span, parts), (later, its_parts) in zip(dates, [*dates[1:], *dates[:1]], strict=True):
        if _RANGE.fullmatch(text, span[1], later[0]) and "year" not in dict(parts):  # 3 May to 6 June 2025
            parts |= {part for part in its_parts if part[0] == "year"}
        yield Fact("date", span, text[slice(*span)], parts=frozenset(parts))
        if "year" not in dict(parts) and (last := _LAST_DAY.match(text, span[1])) and later[0] != last.start("day"):
            same_month = {part for part in parts if part[0] == "month"} | {("day", int(last["day"]))}  # April 18-26
            yield Fact("date", last.span("day"), last["day"], Decimal(last["day"]), parts=frozenset(same_month))
    for span, day, is_loose in find_weekdays(text):  # as the short forms of other languages are not read
        yield Fact("weekday", span, text[slice(*span)], parts=frozenset([day]), is_loose=is_loose)


def _times(text: str) -> Iterator[Fact]:
    for span, parts, hours in find_times(text):
        hour, other = map(Decimal, hours) if hours else (None, None)
        yield Fact("clock", span, text[slice(*span)], hour, parts=frozenset(parts), other_number=other)
    for match in _ALWAYS.finditer(text):
        yield Fact("time", match.span(), match[0], Decimal(24), _HOUR, is_loose=not match[0][0].isdigit())
        yield Fact("time", match.span(), match[0], Decimal(7), _DAY, is_loose=True)


def _codes(text: str) -> Iterator[Fact]:
    for match in _CODE.finditer(text):
        yield Fact("code", match.span(), match[0], parts=frozenset([regex.sub(r"^v|-", "", match[0])]))


def _quantities(text: str) -> Iterator[Fact]:
    codes = [match.span() for match in _CODE.finditer(text) if not currency_before(text, match.start() + 3)[0]]
    inside_codes = {index for span in codes for index in range(*span)}
    facts = [_quantity(text, number) for number in find_numbers(text) if number.span[0] not in inside_codes]
    for index in range(len(facts) - 1):
        if _RANGE.fullmatch(text, facts[index].span[1], facts[index + 1].span[0]):
            facts[index : index + 2] = _as_range(facts[index], facts[index + 1])
    yield from _with_compound_times(facts, text)
    for match in _ARTICLE.finditer(text):
        units, end = unit_after(text, match.end())
        if _kind(units) == "time":
            more = _AND_A_HALF.match(text, end)
            number = Decimal("0.5" if match["half"] else "1.5" if more else 1)
            span = match.start(), more.end() if more else end
            yield Fact("time", span, text[slice(*span)], number, units, is_loose=number == 1)
    for match in _COUNT_WORD.finditer(text):
        yield Fact("count", match.span(), match[0], Decimal(_COUNT_WORDS[match[0].casefold()]), is_loose=True)
    for match in _FOREIGN_NUMBER.finditer(text):  # loose, as those of several words are not read
        units, end = unit_after(text, match.end())
        if (value := _FOREIGN_NUMBERS.get(match[0].casefold())) and (units or (value != "1" and is_foreign(text))):
            span = match.start(), end
            yield Fact(_kind(units), span, text[slice(*span)], Decimal(value), units, is_loose=True)


def _with_compound_times(facts: list[Fact], text: str) -> list[Fact]:
    """Joins the two facts of "1 hour and 30 minutes" or "1h 30m" into one."""
    merged: list[Fact] = []
    for fact in facts:
        hours = merged[-1] if merged else fact
        whole = text[hours.span[0] : fact.span[1]]
        if hours.number is not None and fact.number is not None and _HOURS_AND_MINUTES.fullmatch(whole):
            minutes = 60 * hours.number + fact.number
            merged[-1] = Fact("time", (hours.span[0], fact.span[1]), whole, minutes, [("time", Decimal(60))])
        else:
            merged.append(fact)
    return merged


def _quantity(text: str, number: Number) -> Fact:
    currency, start = currency_before(text, number.span[0])
    units, end = unit_after(text, number.span[1]) if not number.is_ordinal else ([], number.span[1])
    if currency and not (currency[0][0] == "USD" and units and is_currency(units[0][0])):  # $5 CAD
        units, end = currency, number.span[1]
    if currency and number.value < 0 and text[number.span[0]].isdigit():  # -$5
        start = number.span[0] - 2
    written = text[start:end]
    fact = Fact(_kind(units), (start, end), written, number.value, units or (), other_number=number.other_value)
    if units:
        return fact
    if "." in written and not number.other_value and _VERSION.match(text, start):  # Python 3.10 is not 3.1
        return replace(fact, parts=frozenset([regex.sub(r"\.0+$", "", written)]))
    if (written.isdecimal() or written.upper().startswith("FY")) and number.value in _YEARS:
        return replace(fact, kind="date", parts=frozenset([("year", int(number.value))]))
    is_a_word = written.casefold() in ("one", "zero", "first", "second", "third")
    return replace(fact, is_loose=bool(is_a_word or _DEFINITE.match(text, start) or _REFERENCE.match(text, start)))


def _kind(units: Sequence[Unit]) -> str:
    measures = units[0][0] if units else "count"
    return "amount" if is_currency(measures) else "time" if measures.startswith("working") else measures


def _as_range(low: Fact, high: Fact) -> list[Fact]:
    """Gives both ends of a range the unit and the scale of one, as in "3 to 5 days" and "$40-50k"."""
    if low.number is None or high.number is None or (low.kind == "date" and not high.units):
        return [low, high]
    scale = next((size for size in (10**9, 10**6, 10**3) if high.number >= size), 1)
    if _SCALED.search(high.text) and low.number * scale < high.number:
        low = replace(low, number=low.number * scale)
    if high.units and not low.units:
        unit = regex.sub(r"^\S*?(?:\d(?![\d.,])|(?= ))", "", high.text)
        low = replace(low, kind=high.kind, units=high.units, parts=frozenset(), is_loose=False, borrowed_unit=unit)
    elif low.kind == "amount" and not high.units and high.span[0] - low.span[1] < len(" and "):
        high = replace(high, kind=low.kind, units=low.units, parts=frozenset())
    return [low, high]
