"""A yes, a no and a day, as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime

NOT_APPLICABLE = {"-", "–", "—", "--", "n/a", "n.a."}
# A spreadsheet writes TRUE and FALSE in its user's language.
_YES = {"true", "yes", "y", "x", "✓", "✔", "on", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "ja"}
_NO = {"false", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar", "nein"}
_NOTHING = re.compile(
    r"[-–—☐]*|0[.,]0+|n\.?/?a|not applicable|none|nil|null|nan|nope|non|não|nee|nie|нет|否|いいえ"
    r"|(?:no|none|not)(?: known)?(?: (?:issue|failure|bug|defect|ticket)s?)?"
)
_ISO_DAY = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:[ T][0-9]{1,2}:[0-9:.+Z-]+)?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})")
_WITH_A_MONTHS_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def as_flag(text: str) -> bool | None:
    """Returns what a yes or a no says, in any common spelling, or None for other text."""
    word = text.strip().casefold()
    return True if word in _YES else False if word in _NO else None


def says_nothing(value: object) -> bool:
    """Tells whether a value only says that there is nothing, as no, false, 0, - and n/a do."""
    if not isinstance(value, str | int | float | None):
        return False
    word = " ".join(str(value).casefold().split()).rstrip(".!")
    return word in _NO or bool(_NOTHING.fullmatch(word))


def as_day(value: object) -> date | None:
    """Returns the day that a date or a text names. Raises ValueError for a number, or if it may be either of two."""
    if value is None or isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    text, days = str(value).strip(), set()
    readings = [(re.sub(r"[-,.\s]+", " ", text), layout) for layout in _WITH_A_MONTHS_NAME]
    if found := _ISO_DAY.fullmatch(text):
        readings = [(" ".join(found.groups()), "%Y %m %d")]
    elif found := _YEAR_LAST.fullmatch(text):
        readings = [(" ".join(found.groups()), layout) for layout in ("%d %m %Y", "%m %d %Y")]
    for reading in readings:
        with suppress(ValueError):
            days.add(datetime.strptime(*reading).date())
    if len(days) > 1:
        raise ValueError(f"{text} is ambiguous: it may be {min(days)} or {max(days)}; write the one that you mean")
    if not days:
        raise ValueError("is no date; write the year, the month and the day, as in 2027-03-31")
    return days.pop()
