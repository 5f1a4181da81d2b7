"""Find dates, weekdays and times of day. Each is a set of parts, as a text may leave some of them out."""

from collections.abc import Iterator

import regex

from chatproof.text.folding import Span, with_known_digits
from chatproof.text.numbers import find_numbers
from chatproof.text.word_lists import keyed

Parts = set[tuple[str, int]]

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_FOREIGN_MONTHS = keyed("months")
_FOREIGN_WEEKDAYS = keyed("weekdays")
ANY_MONTH = rf"(?i:{'|'.join([*MONTHS, *_FOREIGN_MONTHS])})\b"
# German has a full stop after the day. Before "May" or "March", that ends a sentence or numbers an item.
MONTH_AFTER_A_STOP = rf"(?!(?i:may|march|june|july|\w+uary|october|december)\b){ANY_MONTH}"
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(name[:3] for name in MONTHS)}|sept)\b(?:\.(?= \d))?)(?!\pL)"
_DAY = r"""(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\w%]|[.,:]\d)
    |(?:(?:twenty|thirty)[- ])?(?:first|second|third
        |(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)\b)"""
_YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d)"
_DATE = regex.compile(
    rf"""(?<![\w$€£]|\d[.,:/-])(?:
          {_YEAR}(?P<mark>[-/])(?P<month>1[0-2]|0?[1-9])(?P=mark)(?P<day>3[01]|[12]\d|0?[1-9])\b
        | (?P<either>3[01]|[12]\d|0?[1-9])(?P<mark>[-/.])(?P<either>3[01]|[12]\d|0?[1-9])(?P=mark){_YEAR}
        | (?P<day>3[01]|[12]\d|0?[1-9])(?:\.?[º°]|er|\.(?=\ {MONTH_AFTER_A_STOP}))?\ (?:de\ )?(?P<month>{ANY_MONTH})
          (?:(?:\ ?,|\ del?)?\ {_YEAR})?
        | (?!(?-i:Mars|Julio))(?P<month>{ANY_MONTH})\ (?:del?\ )?{_YEAR}
        | {_DAY}\ (?:of\ )?{_MONTH}(?:\ ?,?\ {_YEAR})?
        | {_MONTH}(?:\ (?:the\ )?{_DAY})?(?:\ ?,?\ (?:of\ )?{_YEAR})?
    )""".replace("[- ]", r"[-\ ]").replace("(?= ", r"(?=\ "),
    regex.VERBOSE | regex.IGNORECASE,
)
_BARE_MONTH = regex.compile(
    r"(?<=\b(?:in|of|on|from|between|till|every|each|to|until|by|since|and|or|through|before|after|early|late|mid)[ -])"
)
_WEEKDAY = regex.compile(
    r"\b(?P<foreign>(?i:\L<foreign>))s?\b|"
    rf"\b(?:(?i:{'|'.join(_WEEKDAYS)})s?|Mon|Tues?|Wed|Thu(?:rs?)?|Fri"
    r"|(?:Sat|Sun)(?=\.?[:,]| ?[-–&\d])|(?<=[-–&] ?)(?:Sat|Sun))\b",
    foreign=_FOREIGN_WEEKDAYS,
)
_HOUR_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HALF = (
    r"\ ?(?P<half>[ap])(?:\.\ ?m\.?|m\b)|(?:\ o'clock)?\ (?:in\ the|at)\ (?P<half>morning|afternoon|evening|night)\b"
)
_TIME = regex.compile(
    rf"""(?<![\w$€£]|\d[.,:])(?:
          (?P<hour>[01]?\d|2[0-4]|{_HOUR_WORD})(?:[:.](?P<minute>[0-5]\d|0))?(?:{_HALF})
        | (?P<hour>[01]?\d|2[0-4])(?:[:.](?P<minute>[0-5]\d))?\ Uhr\b
        | (?P<hour>[01]?\d|2[0-4])(?:\.(?=\d\d\ uur)|h|\ h\ )(?P<minute>[0-5]\d)(?!\w|\ min)
        | (?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?!\d)
        | (?P<hour>1[0-2]|[1-9]|{_HOUR_WORD})\ o'clock
        | (?:12(?::00)?\ |twelve\ )?(?P<word>noon|midday|midnight)\b
    )""",
    regex.VERBOSE | regex.IGNORECASE,
)


def find_dates(text: str) -> Iterator[tuple[Span, Parts]]:
    """Yields each date's place and parts. A year alone is no date, and 3/4/2025 has the parts of both readings."""
    for match in _DATE.finditer(with_known_digits(text)):
        parts: Parts = {("year", int(match["year"]))} if match["year"] else set()
        if match["either"]:
            first, second = map(int, match.captures("either"))
            readings = [(month, day) for month, day in [(first, second), (second, first)] if month <= len(MONTHS)]
            yield match.span(), parts | {part for month, day in readings for part in [("month", month), ("day", day)]}
            continue
        name = match["month"].casefold()
        is_bare = not (match["day"] or match["year"])
        if is_bare and not (match[0].istitle() and _BARE_MONTH.match(text, match.start())):
            continue  # "May I help?", or Jan from sales
        if match["month"] == "may" and not match["year"]:
            continue
        name = _FOREIGN_MONTHS.get(name, name)
        month = int(name) if name.isdecimal() else [known[:3] for known in MONTHS].index(name[:3]) + 1
        days = {("day", int(number.value)) for number in find_numbers(match["day"] or "")}
        yield match.span(), parts | days | {("month", month)}


def find_weekdays(text: str) -> Iterator[tuple[Span, str, bool]]:
    """Yields each weekday's place, the first letters of its English name, and whether it is in another language."""
    for match in _WEEKDAY.finditer(text):
        foreign = (match["foreign"] or "").casefold()
        yield match.span(), _FOREIGN_WEEKDAYS.get(foreign, match[0][:3].casefold()), bool(foreign)


def find_times(text: str) -> Iterator[tuple[Span, Parts, list[int]]]:
    """Yields each time's place and parts, and a full hour on both clocks, to match "9 to 5" and "de 9h à 17h"."""
    for match in _TIME.finditer(with_known_digits(text)):
        word, half = (match["word"] or "").casefold(), (match["half"] or "").casefold()
        minute = int(match["minute"] or 0)
        hour = (0 if word == "midnight" else 12) if word else int(find_numbers(match["hour"])[0].value) % 24
        parts = {("hour", hour % 12), ("minute", minute)}
        if half:
            parts.add(("is_late", is_late := half not in ("a", "morning")))
            hour = hour % 12 + 12 * is_late
        elif word or not 1 <= hour <= 12 or match["hour"].startswith("0"):
            parts.add(("is_late", hour >= 12))
        yield match.span(), parts, [] if minute else [hour % 12 or 12, hour]
