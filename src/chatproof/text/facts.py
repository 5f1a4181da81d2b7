"""The exact facts of a text: amounts, measures, counts, dates, times and addresses, whatever their spelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

import regex

from chatproof.text.dates import find_dates, find_times, find_weekdays
from chatproof.text.folding import Span
from chatproof.text.numbers import Number, find_numbers
from chatproof.text.units import Unit, currency_before, is_currency, unit_after

_CITATION = regex.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|^[ \t]*\d{1,2}[.)](?=[ \t]+\S)", regex.MULTILINE)
_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_WEB = regex.compile(
    r"(?<![\w.-])(?:(?:https?://|www\.)[\w.:-]+|(?:[a-z0-9-]+\.)+(?:com|org|net|io|co|gov|edu|example)\b(?:\.[a-z]{2}\b)?)"
    r"(?:/[^\s<>\"')\]]*)?(?<![.,;:!?])"
)
_PHONE = regex.compile(r"(?<![\w.,$€£-])\+?\(?\d{1,4}\)?(?:[ .\-\u2010\u2011]?\(?\d{1,8}\)?){1,5}+(?!\w|[.,]\d)")
_NOT_A_PHONE = regex.compile(
    r"\(?(?:\d+[-\u2010\u2011][1-9]\d*00|[12]\d{3}(?:\)?[- ]\(?[12]\d{3})+"
    r"|\d+(?:[ .]\d{3})*|\d+\.\d+|[12]\d{3}\)?\.? \d\d?)\)?"
)
_CODE = regex.compile(r"\b\p{Lu}+-?\d[\p{Lu}\d]*(?:-[\p{Lu}\d]+)*\b(?![.,]\d)|\bv?\d+(?:\.\d+){2,}\b")
_RANGE = regex.compile(r" ?[-–—\u2010\u2011] ?| (?:to|and|or) ")
_ARTICLE = regex.compile(r"\b(?:(?P<half>half an?)|an?(?: single| full| whole)?|per|each|every)(?= )", regex.IGNORECASE)
_DEFINITE = regex.compile(r"(?<=\b(?:the|these|those) )(?:two|three|four)\b", regex.IGNORECASE)
_HOURS_AND_MINUTES = regex.compile(r"\w+ ?h(?:ou)?r?s?(?: and)? [\w-]+ ?m(?:in(?:ute)?s?)?", regex.IGNORECASE)
_VERSION = regex.compile(r"(?<=\p{Lu}\w+ |version )\d+\.\d+")
_MINUS = regex.compile(r"(?<=(?:^|[\s(])[-−])\p{Sc}")
_AND_A_HALF = regex.compile(r" and a half\b")
_COUNT_WORDS = {"single": 1, "once": 1, "twice": 2, "both": 2, "couple": 2, "pair": 2}
_COUNT_WORD = regex.compile(rf"\b(?:{'|'.join(_COUNT_WORDS)})\b", regex.IGNORECASE)
_YEARS = range(1000, 2200)
_PHONE_DIGITS = range(7, 16)
# A converted measure is rounded: 23 kg is sold as 50 lb.
_ROUNDING = Decimal("0.02")


@dataclass(frozen=True)
class Fact:
    """`parts` is what identifies a fact that is no number. A loose fact, as "one" is, may be only a way of speaking."""

    kind: str
    span: Span
    text: str
    number: Decimal | None = None
    units: Sequence[Unit] = ()
    parts: frozenset[object] = frozenset()
    is_loose: bool = False
    borrowed_unit: str = ""

    @property
    def shown(self) -> str:
        return self.text + self.borrowed_unit

    def states(self, other: "Fact") -> bool:
        """Whether this says all that the other does: "8 May 2020" states "2020", but not the other way round."""
        if self.kind == other.kind == "phone":  # with or without the country's code
            shorter, longer = sorted((str(*self.parts), str(*other.parts)), key=len)
            return longer.endswith(shorter)
        if self.units and other.units:
            return any(self._equals(unit, other, its) for unit in self.units for its in other.units)
        if self.kind == other.kind == "clock":  # 11:00 may be 11 am
            return self.parts >= other.parts or self.parts <= other.parts
        if self.parts and other.parts:
            return self.kind == other.kind and self.parts >= other.parts
        return self.number is not None and self.number == other.number

    def _equals(self, unit: Unit, other: "Fact", its: Unit) -> bool:
        if unit[0] != its[0] or self.number is None or other.number is None:
            return False
        mine, theirs = self.number * unit[1], other.number * its[1]
        sizes = sorted((unit[1], its[1]))
        is_converted = unit[0] != "time" and bool(sizes[1] % sizes[0])
        return abs(mine - theirs) <= abs(theirs) * _ROUNDING * is_converted


def find_facts(text: str) -> list[Fact]:
    """In the order of the text."""
    return list(_find_facts(text))


@lru_cache(maxsize=4096)
def _find_facts(text: str) -> list[Fact]:
    """What one fact has taken is blanked, so that a date's day is not also a count."""
    facts: list[Fact] = []
    rest = _CITATION.sub(lambda match: "\0" * len(match[0]), text)
    for find in (_addresses, _dates, _phones, _times, _quantities):
        characters = list(rest)
        for fact in find(rest):
            facts.append(fact)
            characters[slice(*fact.span)] = "\0" * len(fact.text)
        rest = "".join(characters)
    facts += _codes(rest)
    return sorted(facts, key=lambda fact: fact.span)


def firm_facts(text: str) -> list[Fact]:
    """Without the loose ones."""
    return [fact for fact in find_facts(text) if not fact.is_loose]


def unstated(facts: Sequence[Fact], by: Sequence[Fact]) -> list[Fact]:
    """The facts, other than loose ones, that none of the others states."""
    return [fact for fact in facts if not fact.is_loose and not any(other.states(fact) for other in by)]


def are_rivals(fact: Fact, other: Fact) -> bool:
    """Whether one could be a mistake for the other."""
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
    for span, day in find_weekdays(text):
        yield Fact("weekday", span, text[slice(*span)], parts=frozenset([day]))


def _times(text: str) -> Iterator[Fact]:
    for span, parts, hour in find_times(text):
        yield Fact("clock", span, text[slice(*span)], None if hour is None else Decimal(hour), parts=frozenset(parts))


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
        if units and units[0][0] == "time":
            more = _AND_A_HALF.match(text, end)
            number, span = (
                Decimal("0.5" if match["half"] else "1.5" if more else 1),
                (match.start(), more.end() if more else end),
            )
            yield Fact("time", span, text[slice(*span)], number, units, is_loose=number == 1)
    for match in _COUNT_WORD.finditer(text):
        yield Fact("count", match.span(), match[0], Decimal(_COUNT_WORDS[match[0].casefold()]), is_loose=True)


def _with_compound_times(facts: list[Fact], text: str) -> list[Fact]:
    """As "1 hour and 30 minutes" or "1h 30m"."""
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
    span, written = (start, end), text[start:end]
    if _MINUS.match(text, start):
        return Fact("amount", (start - 1, end), text[start - 1 : end], -number.value, units)
    if units:
        return Fact("amount" if is_currency(units[0][0]) else units[0][0], span, written, number.value, units)
    if "." in written and _VERSION.match(text, start):  # Python 3.10 is not 3.1
        return Fact("count", span, written, number.value, parts=frozenset([regex.sub(r"\.0+$", "", written)]))
    if written.isdecimal() and number.value in _YEARS:
        return Fact("date", span, written, number.value, parts=frozenset([("year", int(number.value))]))
    is_loose = written.casefold() in ("one", "zero", "first", "second", "third") or bool(_DEFINITE.match(text, start))
    return Fact("count", span, written, number.value, is_loose=is_loose)


def _as_range(low: Fact, high: Fact) -> list[Fact]:
    """In "3 to 5 days" and "$40-50k", one end lends the other its unit and its scale."""
    if low.number is None or high.number is None or (low.kind == "date" and not high.units):
        return [low, high]
    scale = next((size for size in (10**9, 10**6, 10**3) if high.number >= size), 1)
    if regex.search(r"\d ?(k|m|bn|thousand|[mb]illion)\b", high.text, regex.I) and low.number * scale < high.number:
        low = replace(low, number=low.number * scale)
    if high.units and not low.units:
        unit = regex.sub(r"^\S*?(?:\d(?![\d.,])|(?= ))", "", high.text)
        low = replace(low, kind=high.kind, units=high.units, parts=frozenset(), is_loose=False, borrowed_unit=unit)
    elif low.kind == "amount" and not high.units and high.span[0] - low.span[1] < len(" and "):
        high = replace(high, kind=low.kind, units=low.units, parts=frozenset())
    return [low, high]
