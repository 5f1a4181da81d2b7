"""Find currencies and units of measure beside a number, with their sizes for converting."""

from collections.abc import Iterable
from decimal import Decimal

import regex

from chatproof.text.word_lists import rows

# What a unit measures, and its size.
Unit = tuple[str, Decimal]


def _table(name: str) -> dict[str, list[Unit]]:
    table: dict[str, list[Unit]] = {}
    for meanings, *spellings in rows(name):
        units = [(kind, Decimal(size or 1)) for kind, _, size in (one.partition("=") for one in meanings.split())]
        table |= dict.fromkeys(map(str.casefold, spellings), units)
    return table


def _any_of(spellings: Iterable[str]) -> str:
    """Returns a pattern for the spellings, in which the longest wins."""
    return "|".join(regex.escape(one).replace(r"\ ", "[ -]") for one in sorted(spellings, key=len, reverse=True))


_CURRENCIES = _table("currencies")
_UNITS = _CURRENCIES | _table("units")
_CODES = {units[0][0] for units in _CURRENCIES.values()}
# The unit may follow LaTeX's spacing, the ",-" of a price, or a scale, as in "2 millones de euros".
# 5G is no weight, and only the German "Tag" is a day.
_AFTER = regex.compile(
    r"\+?(?:[ \-\u2010\u2011]|\\[, ]?| ?\\text\{ ?|,[-–] ?|(?<=Mio|Mrd)\. |(?<=\pL) d(?:[ei] |'))?"
    rf"(?!(?-i:G|tag)\b)({_any_of(_UNITS)})(?!\w)",
    regex.IGNORECASE,
)
_BEFORE = regex.compile(rf"(?<=(?<!\pL)({_any_of(_CURRENCIES)}) ?)", regex.IGNORECASE)


def unit_after(text: str, position: int) -> tuple[list[Unit], int]:
    """Returns what the unit at this place may mean, and where it ends."""
    match = _AFTER.match(text, position)
    return (units, match.end()) if match and (units := _meanings(match[1])) else ([], position)


def currency_before(text: str, position: int) -> tuple[list[Unit], int]:
    """Returns the currency that ends at this place, and where it starts."""
    if not (match := _BEFORE.match(text, position)):
        return [], position
    return _meanings(match[1]), match.start(1)


def is_currency(kind: str) -> bool:
    return kind in _CODES


def _meanings(spelling: str) -> list[Unit]:
    return _UNITS.get(spelling.casefold().replace("-", " "), [])
