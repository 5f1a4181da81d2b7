"""Currencies and units of measure: their spellings, and how they convert."""

from decimal import Decimal

import regex

# A sign or word that several countries share stands for the commonest, so "$5" agrees with "5 USD".
_CURRENCIES = {
    "USD": r"US\$|\$|USD|(?:US\ |U\.S\.\ )?dollars?|bucks",
    "CAD": r"CA?\$|CAD|Canadian\ dollars?",
    "AUD": r"AU?\$|AUD|Australian\ dollars?",
    "EUR": r"€|EUR|euros?",
    "GBP": r"£|GBP|(?:British\ )?pounds?\ sterling|British\ pounds?|quid",
    "JPY": r"¥|JPY|yen",
    "INR": r"₹|INR|Rs\.?|rupees?",
    "CHF": r"CHF|(?:Swiss\ )?francs?",
    "CNY": r"CNY|RMB|yuan",
    "PLN": r"PLN|zł|zlotys?",
    "SEK": r"SEK|kronor",
}
# Spelling: (what it measures, its size).
_UNITS = {
    r"%|per\ ?cent|pct": ("percent", "1"),
    r"ms|milliseconds?": ("time", "0.001"),
    r"secs?|seconds?": ("time", "1"),
    r"mins?|minutes?": ("time", "60"),
    r"h|hrs?|hours?": ("time", "3600"),
    r"(?:(?:working|business|calendar|full)[\ -])?days?": ("time", "86400"),
    r"wks?|weeks?": ("time", "604800"),
    r"fortnights?": ("time", "1209600"),
    r"months?": ("time", "2592000"),
    r"yrs?|years?": ("time", "31104000"),  # twelve such months
    r"mm|millimet(?:er|re)s?": ("length", "0.001"),
    r"cm|centimet(?:er|re)s?": ("length", "0.01"),
    r"m|met(?:er|re)s?": ("length", "1"),
    r"km|kilomet(?:er|re)s?": ("length", "1000"),
    r"inch(?:es)?": ("length", "0.0254"),
    r"ft|foot|feet": ("length", "0.3048"),
    r"mi|miles?": ("length", "1609.344"),
    r"mg|milligrams?": ("weight", "0.001"),
    r"(?-i:g)|grams?": ("weight", "1"),
    r"kgs?|kilos?|kilograms?": ("weight", "1000"),
    r"tonnes?|tons?": ("weight", "1000000"),
    r"oz|ounces?": ("weight", "28.349523125"),
    r"lbs?": ("weight", "453.59237"),
    r"ml|millilit(?:er|re)s?": ("volume", "0.001"),
    r"l|lit(?:er|re)s?": ("volume", "1"),
    r"gal|gallons?": ("volume", "3.785411784"),
    r"KB|kilobytes?": ("data", "1e3"),
    r"MB|megabytes?": ("data", "1e6"),
    r"GB|gigabytes?|gigs?": ("data", "1e9"),
    r"TB|terabytes?": ("data", "1e12"),
    r"Mbps|Mbit/s|megabits?(?:\ per\ second)?": ("bandwidth", "1e6"),
    r"Gbps|Gbit/s|gigabits?(?:\ per\ second)?": ("bandwidth", "1e9"),
    r"km/h|kph": ("speed", "1"),
    r"mph": ("speed", "1.609344"),
    r"°\ ?C|degrees?\ (?:C|Celsius|centigrade)": ("Celsius", "1"),
    r"°\ ?F|degrees?\ (?:F|Fahrenheit)": ("Fahrenheit", "1"),
}

Unit = tuple[str, Decimal]
_SPELLINGS: dict[str, list[Unit]] = {
    **{spelling: [(code, Decimal(1))] for code, spelling in _CURRENCIES.items()},
    **{spelling: [(kind, Decimal(size))] for spelling, (kind, size) in _UNITS.items()},
    r"pounds?": [("GBP", Decimal(1)), ("weight", Decimal("453.59237"))],
    r"cents?|¢": [("USD", Decimal("0.01")), ("EUR", Decimal("0.01"))],
    r"pence": [("GBP", Decimal("0.01"))],
}
_FLAGS = regex.IGNORECASE | regex.POSIX  # the longest spelling wins
_AFTER = regex.compile(
    r"\+?[ \-\u2010\u2011]?(?:" + "|".join(f"({spelling})" for spelling in _SPELLINGS) + r")(?!\w)", _FLAGS
)
_BEFORE = regex.compile(
    r"(?<=(?<!\pL)(?:" + "|".join(f"({spelling})" for spelling in _CURRENCIES.values()) + r") ?)", regex.IGNORECASE
)


def unit_after(text: str, position: int) -> tuple[list[Unit], int]:
    """What the unit at this place may mean, and where it ends."""
    if not (match := _AFTER.match(text, position)):
        return [], position
    return next(units for units, group in zip(_SPELLINGS.values(), match.groups(), strict=True) if group), match.end()


def currency_before(text: str, position: int) -> tuple[list[Unit], int]:
    """The currency that ends at this place, and where it starts."""
    if not (match := _BEFORE.match(text, position)):
        return [], position
    index = next(index for index, group in enumerate(match.groups()) if group)
    return [(list(_CURRENCIES)[index], Decimal(1))], match.start(index + 1)


def is_currency(kind: str) -> bool:
    return kind in _CURRENCIES
