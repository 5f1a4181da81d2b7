"""Find e-mail addresses, phone numbers, bank numbers and passwords, and put stand-ins in their place."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import phonenumbers
from stdnum import iban

from chatproof.features.harvest.bank_numbers import find_cards, find_ibans
from chatproof.features.harvest.passwords import find_passwords

Kind = Literal["e-mail address", "phone number", "card number", "IBAN", "password", "identity number"]
Given = Mapping[Kind, Mapping[str, str]]
"""The stand-in of each value that was found before."""

_PROVIDERS = r"(?:gmail|googlemail|hotmail|outlook|yahoo|icloud|aol|gmx|protonmail)\b"
_AT = rf"[@＠]|\ @\ |%40|&\#0?64;|\ ?[\[(]at[\])]\ ?|\ (?:at\ |@)(?={_PROVIDERS}\.\w)|@\ (?={_PROVIDERS})"
_DOT = r"\.|\ ?[\[(]dot[\])]\ ?"
_HAS_AT = re.compile(_AT, re.IGNORECASE)
_SPELT_OUT = re.compile(
    r"\b[\w.+-]{1,64}(?: dot \w{1,63}){0,3} at [\w-]{1,63}(?: dot [a-z]{2,63}){1,3}\b", re.IGNORECASE
)
_IDENTITY = re.compile(
    r"""\b(?:ssn|social\ security|passport|national\ (?:insurance|id\w*)|tax\ id|driv\w+(?:['’]s)?\ licen[cs]e)
        (?:\W{1,3}(?:number|no|nr|is)\b)*[\s:#.-]{1,4} ([A-Z]{0,5}\ ?\d(?:[ -]?\d|[A-Z]){5,})""",
    re.VERBOSE | re.IGNORECASE,
)
# Chinese and Japanese put no space around an address.
_LETTER = r"[^\W\u2e80-\ud7ff]"
_EMAIL = re.compile(
    rf"""{_LETTER}(?:{_LETTER}|[.+%'’-]|\\_){{0,63}} (?:{_AT})
         (?: (?:(?:{_LETTER}|-){{1,63}}(?:{_DOT})){{1,8}} (?!png|jpe?g|svg|webp)(?:(?![\d_]){_LETTER}){{2,24}}
           | {_PROVIDERS}(?:[,.\ ]{{1,2}}com\b)? )""",
    re.VERBOSE | re.IGNORECASE,
)
_BETWEEN = r"[ \u00a0\u202f\u2009\u3000./()（）\u2010-\u2015−－ー-]{1,3}"
_DIGITS = re.compile(rf"(?:\(?[+＋] ?\(?|\()?\d+(?:{_BETWEEN}\d+)*")
_GROUP = re.compile(r"(?:\(?[+＋] ?\(?|\()?(\d+)")
_FEWEST_DIGITS, _MOST_DIGITS = 7, 17
_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}[ .-]\d{3}[ .-])\d{4}")
_DATE_OR_AMOUNT = re.compile(
    r"""\(?(?:(?:19|20)\d\d([./-])\d\d?\1\d\d? | \d\d?([./-])\d\d?\2(?:19|20)?\d\d(?![./-]\d\d[./-]\d\d$) )(?!\d).*
      | \(?(?:19|20)\d\d(?:\D+(?:19|20)\d\d)+ | [1-9]\d{0,2}(?:[ .]000)+ | \d+\.\d\d? | \d{1,3}(?:\.\d{1,3}){3}
      | [0-2]?\d\.?[0-5][05]\ ?[–-]\ ?[0-2]\d\.?[0-5][05] | \d+00\ ?[–-]\ ?\d+00
      | [1-9]\d*0(?:\ \d+0){2,} | \d{5}-\d{4}""",
    re.VERBOSE,
)
_OTHER_NUMBER = re.compile(
    r"""\b(?:order|invoice|ticket|tracking|parcel|ref(?:erence)?|booking|account|customer|case|serial|sku|isbn|ean|imei
        |item|product|part|policy|id|code|version|iban)s?\b(?:\W{1,3}(?:number|no|nr|id|code|is|was)\b)*[\s:#.-]{0,4}$""",
    re.VERBOSE | re.IGNORECASE,
)
_SPEAKS_OF_A_PHONE = re.compile(
    r"""\b(?:\w*phone\w*|t[eé]l(?:[eé]fon\w*)?|call\w*|ring|dial|mobil\w*|cell|handy|whatsapp|fax|text|sms|hotline
        |(?:reach|contact)\ (?:me|us)|(?:my|our|new)\ number|celular|cellulare|m[oó]vil|portable|rufnummer|телефон\w*)
        \b[^\d.!?]{0,25}\.?\s*$ | (?:电话|電話|手机|携帯)\D{0,6}$""",
    re.VERBOSE | re.IGNORECASE,
)
_PHONE_ON_RECORD = re.compile(r"(?i)\b(?:\w*phone|mobile|cell|number) (?:on|for|in|of|\w+ (?:to|with)) \w+ \w+\D{0,6}$")
_ASKS_FOR_A_PHONE = re.compile(r"(?i)\b(?:\w*phone|mobile|cell|your number|number (?:\w+ ){1,3}(?:call|reach))\b")
_PART_OF_A_CODE = re.compile(r"(?:[A-Za-z][_-]?|[$€£¥₹] ?|\d[,:])$")
_GOES_ON = re.compile(r"(?!x\d|ext)[A-Za-z]|[,:]\d\d?\b| ?(?:[$€£¥₹%]|(?:USD|EUR|GBP|euros?|dollars|pounds)\b)")
# Numbers without a country code are tried as these countries' own.
_WITH_A_LEADING_ZERO = ("GB", "DE", "FR", "AU", "IN", "NL", "JP")
_WITHOUT = ("US", "IN")
_IF_IN_GROUPS = ("ES", "IT", "PL", "PT", "BR", "MX", "CN")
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

    def __init__(self, passwords: Iterable[str] = ()) -> None:
        self.given: dict[Kind, dict[str, str]] = {}
        for password in passwords:
            self._for(Found("password", 0, 0, password))

    def put_into(self, text: str, reply_before: str = "") -> str:
        label = "phone: " if _ASKS_FOR_A_PHONE.search(reply_before[-150:]) else ""
        return replaced(label + text, self._for, self.given).removeprefix(label)

    def known(self, found: Found) -> str | None:
        return self.given.get(found.kind, {}).get(found.value)

    def _for(self, found: Found) -> str:
        given = self.given.setdefault(found.kind, {})
        return given.setdefault(found.value, _stand_in(found.kind, len(given)))


def without_personal_data(text: str) -> str:
    return StandIns().put_into(text)


def replaced(text: str, replacement: Callable[[Found], str | None], given: Given | None = None) -> str:
    """A value for which there is no replacement stays."""
    pieces, done = [], 0
    for found in find_personal_data(text, given):
        pieces += [text[done : found.start], replacement(found) or text[found.start : found.end]]
        done = found.end
    return "".join([*pieces, text[done:]])


def find_personal_data(text: str, given: Given | None = None) -> Iterator[Found]:
    """Once a value is known to be a phone number or a password, it is one in any sentence."""
    given, done = given or {}, 0
    for found in _joined(_all_but_phones(text, given)):
        yield from _phones(text, done, found.start, given.get("phone number", {}))
        yield found
        done = found.end
    yield from _phones(text, done, len(text), given.get("phone number", {}))


def _all_but_phones(text: str, given: Given) -> Iterator[Found]:
    for pattern in [_EMAIL] * bool(_HAS_AT.search(text)) + [_SPELT_OUT] * (" dot " in text.lower()):
        yield from (Found("e-mail address", *match.span(), match[0].casefold()) for match in pattern.finditer(text))
    yield from (Found("IBAN", *span) for span in find_ibans(text))
    yield from (Found("card number", *span) for span in find_cards(text))
    yield from (Found("identity number", *match.span(1), match[1]) for match in _IDENTITY.finditer(text))
    yield from (Found("password", start, end, text[start:end]) for start, end in find_passwords(text))
    for kind in ("password", "identity number"):
        for value in list(given.get(kind, {})):
            # The bot may repeat it without the ! that ended the visitor's sentence.
            repeats = re.finditer(rf"(?<![A-Za-z\d]){re.escape(value.rstrip('!') or value)}!*(?![A-Za-z\d])", text)
            yield from (Found(kind, *match.span(), value) for match in repeats)


def _joined(values: Iterator[Found]) -> list[Found]:
    """Values that overlap become one, so that no part of either is left."""
    joined: list[Found] = []
    for found in sorted(values, key=lambda one: one.start):
        if joined and found.start < joined[-1].end:
            joined[-1] = replace(joined[-1], end=max(joined[-1].end, found.end))
        else:
            joined.append(found)
    return joined


def _stand_in(kind: Kind, position: int) -> str:
    """Each is valid in a form, and reserved for examples. A + would start a formula in a spreadsheet."""
    if kind == "e-mail address":
        return f"visitor{position + 1 if position else ''}@example.com"
    if kind == "IBAN":
        account = f"TEST{position + 1:014}"
        return str(iban.format(f"GB{iban.calc_check_digits(f'GB00{account}')}{account}"))
    if kind == "password":
        return f"Example-Secret-{position + 1}"
    if kind == "identity number":
        return f"000-00-{position + 1:04}"
    return f"(202) 555-01{position % 100:02}" if kind == "phone number" else _TEST_CARDS[position % len(_TEST_CARDS)]


def _phones(text: str, start: int, end: int, phones: Container[str]) -> Iterator[Found]:
    """A run of digits may hold more than one thing, as a phone number and its hours."""
    for run in _DIGITS.finditer(text, start, end):
        groups = list(_GROUP.finditer(text, *run.span())) if len(run[0]) >= _FEWEST_DIGITS else []
        done = 0
        for first, group in enumerate(groups):
            # In the middle of a date or of a code, no phone number starts.
            is_inside = first > 0 and done != group.start() - 1 and text[group.start() - 1] in "./-"
            following = groups[first : first + _MOST_DIGITS]
            if group.start() >= done and not is_inside and (found := _phone_from(text, following, phones)):
                done = found.end
                yield found


def _phone_from(text: str, groups: list[re.Match[str]], known: Container[str]) -> Found | None:
    start = groups[0].start()
    before = text[max(start - 60, 0) : start]
    digits, stretches = "", []
    for group in groups:
        digits += group[1]
        if _FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS:
            stretches.append((group.end(), f"{int(digits):0{len(digits)}}"))
    phones = [
        (certainty, end, digits)
        for end, digits in stretches
        if not (_GOES_ON.match(text, end) or re.match(r"[.-]\d", text[end : end + 2]))
        and (certainty := 2 if digits[-9:] in known else _as_a_phone(text[start:end], digits, before))
    ]
    if not phones:
        return None
    _, end, digits = max(phones)
    is_in_brackets = text[start] == "(" and ")" not in text[start:end]
    return Found("phone number", start + is_in_brackets, end, digits[-9:])


def _as_a_phone(written: str, digits: str, before: str) -> int:
    """2 if it has the form of one, 1 if only the words before it say so, and else 0."""
    written = re.sub(r"[\u2010-\u2015−ー]", "-", re.sub(r"\s", " ", unicodedata.normalize("NFKC", written)))
    written = written if ")" in written else written.lstrip("(")
    if written.lstrip("(")[0] == "+":
        number = _parsed(written, None)
        if number and phonenumbers.is_valid_number(number):
            return 2
        return int(len(digits) > _FEWEST_DIGITS and not _DATE_OR_AMOUNT.fullmatch(written.lstrip("+ ")))
    is_announced = bool(_SPEAKS_OF_A_PHONE.search(before))
    is_another = _OTHER_NUMBER.search(before) and not (_PHONE_ON_RECORD.search(before) or ")" in written)
    if is_another or _DATE_OR_AMOUNT.fullmatch(written):
        return 0
    if _PART_OF_A_CODE.search(before) and not re.search(r"(?i)\b(?:tel|phone)$", before):
        return 0
    if before.endswith("#") and not is_announced:
        return 0
    return 2 if _has_the_form_of_a_phone(written, digits) else int(is_announced)


def _has_the_form_of_a_phone(written: str, digits: str) -> bool:
    """Without a +. Digits that are not in groups are more often something else."""
    is_grouped = 9 <= len(digits) <= 11 and not written.isdigit()
    if _AMERICAN.fullmatch(written) or (is_grouped and re.match("0[1-9]", digits)):
        return True
    regions: list[str] = []
    if 10 <= len(digits) <= 15:
        regions += _WITH_A_LEADING_ZERO if digits.startswith("0") else _WITHOUT if written.count(" ") < 3 else ()
    if is_grouped and not re.fullmatch(r"\d\d?(?:\D\d\d?)+", written):
        regions += _IF_IN_GROUPS
    numbers = [_parsed(written, region) for region in regions]
    if 11 <= len(digits) <= 13 and written.isdigit():  # as in a WhatsApp link
        numbers.append(_parsed(f"+{digits}", None))
    return any(number and phonenumbers.is_valid_number(number) for number in numbers)


def _parsed(written: str, region: str | None) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return None
