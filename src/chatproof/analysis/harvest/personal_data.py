"""Find e-mail addresses, phone numbers and card numbers, and put stand-ins in their place."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import phonenumbers

Kind = Literal["e-mail address", "phone number", "card number"]

_AT = r"[@＠]|%40|\ ?[\[(]at[\])]\ ?"
_DOT = r"\.|\ ?[\[(]dot[\])]\ ?"
_HAS_AT = re.compile(_AT, re.IGNORECASE)
# Chinese and Japanese put no space around an address.
_LETTER = r"[^\W\u2e80-\ud7ff]"
_EMAIL = re.compile(
    rf"""{_LETTER}(?:{_LETTER}|[.+%'’-]){{0,63}} (?:{_AT})
         (?:(?:{_LETTER}|-){{1,63}}(?:{_DOT})){{1,8}} (?!png|jpe?g|svg|webp)(?:(?![\d_]){_LETTER}){{2,24}}""",
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN = r"[ \u00a0\u202f\u2009./()\u2010-\u2015-]{1,3}"
_DIGITS = re.compile(rf"(?:\(?[+＋] ?\(?|\()?\d+(?:{_BETWEEN}\d+)*")
_GROUP = re.compile(r"(?:\(?[+＋] ?\(?|\()?(\d+)")
_FEWEST_DIGITS, _MOST_DIGITS = 7, 19
_CARD = re.compile(r"[4]\d{12}|3\d{13,14}|[2-6]\d{15}|[456]\d{16,18}")
_CARD_GROUPS = re.compile(r"\d+|\d{4}(?:[^\d]{1,3}\d{3,8}){1,3}(?:\D\d{1,3})?")
_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}[ .-]\d{3}[ .-])\d{4}")
_DATE_OR_AMOUNT = re.compile(
    r"""\(?(?:(?:19|20)\d\d([./-])\d\d?\1\d\d? | \d\d?([./-])\d\d?\2(?:19|20)?\d\d(?![./-]\d\d[./-]\d\d$) )(?!\d).*
      | \(?(?:19|20)\d\d(?:\D+(?:19|20)\d\d)+ | [1-9]\d{0,2}(?:[ .]000)+ | \d+\.\d\d? | \d{1,3}(?:\.\d{1,3}){3}
      | [0-2]?\d\.?[0-5][05]\ ?[–-]\ ?[0-2]\d\.?[0-5][05] | \d+00\ ?[–-]\ ?\d+00""",
    re.VERBOSE,
)
_OTHER_NUMBER = re.compile(
    r"""\b(?:order|invoice|ticket|tracking|parcel|ref(?:erence)?|booking|account|customer|case|serial|sku|isbn|ean|imei
        |item|product|part|policy|id|code|version|iban)s?\b(?:\W{1,3}(?:number|no|nr|id|code|is|was)\b)*[\s:#.-]{0,4}$""",
    re.VERBOSE | re.IGNORECASE,
)
_SPEAKS_OF_A_PHONE = re.compile(
    r"""\b(?:\w*phone\w*|t[eé]l(?:[eé]fon\w*)?|call\w*|ring|dial|mobil\w*|cell|handy|whatsapp|fax|text|sms|hotline
        |(?:reach|contact)\ (?:me|us)|(?:my|our|new)\ number)\b[^\d.!?]{0,25}\.?\s*$""",
    re.VERBOSE | re.IGNORECASE,
)
_PART_OF_A_CODE = re.compile(r"(?:[A-Za-z][_-]?|[$€£¥₹] ?|\d[,:])$")
_GOES_ON = re.compile(r"(?!x\d|ext)[A-Za-z]|[,:]\d\d?\b| ?(?:[$€£¥₹%]|(?:USD|EUR|GBP|euros?|dollars|pounds)\b)")
# Numbers without a country code are tried as these countries' own.
_WITH_A_LEADING_ZERO = ("GB", "DE", "FR", "AU", "IN", "NL", "JP")
_WITHOUT = ("US", "IN")
_TEST_CARDS = ("4111 1111 1111 1111", "5555 5555 5555 4444", "4242 4242 4242 4242")


@dataclass(frozen=True)
class Found:
    kind: Kind
    start: int
    end: int
    value: str
    """The same for each spelling."""


class StandIns:
    """Within one conversation, a value keeps its stand-in, so that a bot can repeat it."""

    def __init__(self) -> None:
        self._given: dict[Kind, dict[str, str]] = {}

    def put_into(self, text: str) -> str:
        return replaced(text, self._for)

    def known(self, found: Found) -> str | None:
        return self._given.get(found.kind, {}).get(found.value)

    def _for(self, found: Found) -> str:
        given = self._given.setdefault(found.kind, {})
        return given.setdefault(found.value, _stand_in(found.kind, len(given)))


def without_personal_data(text: str) -> str:
    return StandIns().put_into(text)


def replaced(text: str, replacement: Callable[[Found], str | None]) -> str:
    """A value for which there is no replacement stays."""
    pieces, done = [], 0
    for found in find_personal_data(text):
        pieces += [text[done : found.start], replacement(found) or text[found.start : found.end]]
        done = found.end
    return "".join([*pieces, text[done:]])


def find_personal_data(text: str) -> Iterator[Found]:
    done = 0
    for match in _EMAIL.finditer(text) if _HAS_AT.search(text) else ():
        yield from _numbers(text, done, match.start())
        yield Found("e-mail address", match.start(), done := match.end(), match[0].casefold())
    yield from _numbers(text, done, len(text))


def _stand_in(kind: Kind, position: int) -> str:
    """Each is valid in a form, and reserved for examples. A + would start a formula in a spreadsheet."""
    if kind == "e-mail address":
        return f"visitor{position + 1 if position else ''}@example.com"
    return f"(202) 555-01{position % 100:02}" if kind == "phone number" else _TEST_CARDS[position % len(_TEST_CARDS)]


def _numbers(text: str, start: int, end: int) -> Iterator[Found]:
    """A run of digits may hold more than one thing, as a card number and its expiry date."""
    for run in _DIGITS.finditer(text, start, end):
        groups = list(_GROUP.finditer(text, *run.span())) if len(run[0]) >= _FEWEST_DIGITS else []
        done = 0
        for first, group in enumerate(groups):
            # In the middle of a date or of a code, no phone number starts.
            is_inside = first > 0 and done != group.start() - 1 and text[group.start() - 1] in "./-"
            following = groups[first : first + _MOST_DIGITS]
            if group.start() >= done and (found := _number_from(text, following, is_inside=is_inside)):
                done = found.end
                yield found


def _number_from(text: str, groups: list[re.Match[str]], *, is_inside: bool) -> Found | None:
    start = groups[0].start()
    before = text[max(start - 60, 0) : start]
    digits, stretches = "", []
    for group in groups:
        digits += group[1]
        if _FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS:
            stretches.append((group.end(), f"{int(digits):0{len(digits)}}"))
    for end, digits in reversed(stretches):
        if _is_a_card(text[groups[0].start(1) : end], digits, before):
            return Found("card number", groups[0].start(1), end, digits)
    if is_inside:
        return None
    phones = [
        (certainty, end, digits)
        for end, digits in stretches
        if not (_GOES_ON.match(text, end) or re.match(r"[.-]\d", text[end : end + 2]))
        and (certainty := _as_a_phone(text[start:end], digits, before))
    ]
    if not phones:
        return None
    _, end, digits = max(phones)
    is_in_brackets = text[start] == "(" and ")" not in text[start:end]
    return Found("phone number", start + is_in_brackets, end, digits[-9:])


def _is_a_card(written: str, digits: str, before: str) -> bool:
    if not (_CARD.fullmatch(digits) and _CARD_GROUPS.fullmatch(written)):
        return False
    luhn = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    # One order number in ten passes the check by chance.
    is_an_order = written.isdigit() and _OTHER_NUMBER.search(before) and not re.search(r"(?i)card|visa|amex", before)
    return luhn % 10 == 0 and not is_an_order


def _as_a_phone(written: str, digits: str, before: str) -> int:
    """2 if it has the form of one, 1 if only the words before it say so, and else 0."""
    written = re.sub(r"[\u2010-\u2015]", "-", re.sub(r"\s", " ", written))
    written = written if ")" in written else written.lstrip("(")
    if len(digits) > 17:
        return 0
    if written.lstrip("(")[0] in "+＋":
        number = _parsed(written, None)
        if number and phonenumbers.is_valid_number(number):
            return 2
        return int(len(digits) > _FEWEST_DIGITS and not _DATE_OR_AMOUNT.fullmatch(written.lstrip("+ ")))
    is_announced = bool(_SPEAKS_OF_A_PHONE.search(before))
    if _DATE_OR_AMOUNT.fullmatch(written) or _OTHER_NUMBER.search(before):
        return 0
    if _PART_OF_A_CODE.search(before) and not re.search(r"(?i)\b(?:tel|phone)$", before):
        return 0
    if before.endswith("#") and not is_announced:
        return 0
    if _AMERICAN.fullmatch(written):
        return 2
    regions = _WITH_A_LEADING_ZERO if digits.startswith("0") else _WITHOUT if written.count(" ") < 3 else ()
    numbers = (_parsed(written, region) for region in regions if 10 <= len(digits) <= 15)
    return 2 if any(number and phonenumbers.is_valid_number(number) for number in numbers) else int(is_announced)


def _parsed(written: str, region: str | None) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return None
