"""Write a workbook's number or date as its cell shows it, since that is what its author typed."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

_RETYPE = "format the cell as Text, and type it again"
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|(?P<layout>\[[^\]]*\]|[_*].)'
    r"|(?P<code>[#0?][#0?,.]*|general|@|am/pm|y+|m+|d+|h+|s+)|(?P<other>.)",
    re.IGNORECASE,
)
# These stand for the reader's own way to write a date, which the file does not tell.
_BY_LOCALE = re.compile(r"(?:mm-dd-yy|mm/dd/yy|m/d/yy h:mm)$|\[\$-(?:F800|x-sysdate)\]", re.IGNORECASE)
# The code of each English locale ends in 09.
_FOREIGN_NAMES = re.compile(r"\[\$-(?![0-9A-F]*09\]|en|F800|x-sys)[^\]]+\].*(?:mmm|ddd)", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MOST_DIGITS = 15


def number_as_shown(number: float, number_format: str) -> str:
    """Never rounded. Raises ValueError if what was typed is lost."""
    if abs(number) >= 10**_MOST_DIGITS:
        raise ValueError(f"a spreadsheet keeps only {_MOST_DIGITS} digits of a number; {_RETYPE}")
    if re.search(r"[#?]/[?0-9]", number_format):
        raise ValueError(f"the spreadsheet has made this a fraction; {_RETYPE}")
    parts = _parts(number_format.partition("_)_(")[0])  # openpyxl's Accounting format has lost its semicolons
    value = Decimal(f"{abs(number):.{_MOST_DIGITS}g}") * (100 if ("%", False) in parts else 1)
    codes = [text for text, is_code in parts if is_code]
    if any(code.endswith(",") for code in codes):
        raise ValueError(f"its format shows it in thousands or millions; {_RETYPE}")
    sign = "-" * (number < 0)
    if len(codes) != 1:
        if len(codes) > 1 and "e" not in number_format.lower():  # as for a telephone number
            raise ValueError(f"its format adds signs between the digits; {_RETYPE}")
        return sign + _digits(value, "0")
    return sign + "".join(_digits(value, text) if is_code else text for text, is_code in parts).strip()


def moment_as_shown(moment: date | time | timedelta, number_format: str) -> str:
    """Raises ValueError if what was typed is lost."""
    if isinstance(moment, timedelta):
        raise ValueError(f"the spreadsheet has made this a duration; {_RETYPE}")
    if number_format.lower().replace("\\", "") in ("d-mmm", "dd-mmm", "mmm-yy"):  # what becomes of 3-5, 1/2 or 24/7
        raise ValueError(f"the spreadsheet has made this a date; {_RETYPE}")
    if _FOREIGN_NAMES.match(number_format):
        raise ValueError(f"its format names the month or the day in another language than English; {_RETYPE}")
    if isinstance(moment, time):
        moment = datetime.combine(date(1900, 1, 1), moment)
    elif not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if _BY_LOCALE.match(number_format) or number_format.lower().startswith("yyyy-mm-dd h"):
        return moment.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
    parts = _parts(number_format)
    codes = [text.lower() for text, is_code in parts if is_code]
    written = iter(_of_moment(moment, codes, index) for index in range(len(codes)))
    return "".join(next(written) if is_code else text for text, is_code in parts).strip()


def _parts(number_format: str) -> list[tuple[str, bool]]:
    """Of the format's first section, each with whether it is a code."""
    parts = []
    for part in _PART.finditer(number_format):
        if part["other"] == ";":
            break
        if part.lastgroup != "layout":
            parts.append((part[part.lastgroup or 0], part.lastgroup == "code"))
    return parts


def _digits(value: Decimal, code: str) -> str:
    before, _, after = code.partition(".")
    whole, _, fraction = f"{value.normalize():f}".partition(".")
    whole = f"{int(whole):,}" if "," in before else whole.zfill(before.count("0"))
    return f"{whole}.{fraction.ljust(after.count('0'), '0')}".removesuffix(".")


def _of_moment(moment: datetime, codes: list[str], index: int) -> str:
    code = codes[index]
    if code == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    if code[0] in "md" and len(code) > 2:
        name = _MONTHS.split()[moment.month - 1] if code[0] == "m" else _WEEKDAYS.split()[moment.weekday()]
        return name[:3] if len(code) == 3 else name
    around = "".join(other[0] for other in ["-", *codes, "-"][index : index + 3])
    numbers = {
        "m": moment.minute if around[0] == "h" or around[2] == "s" else moment.month,
        "d": moment.day,
        "h": (moment.hour - 1) % 12 + 1 if "am/pm" in codes else moment.hour,
        "s": moment.second,
    }
    return str(numbers.get(code[0], 0)).zfill(len(code))
