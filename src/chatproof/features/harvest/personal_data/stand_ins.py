"""Find e-mail addresses, numbers and passwords in a text, and put harmless stand-ins in their place."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from stdnum import iban

from chatproof.features.harvest.personal_data.numbers import find_cards, find_ibans, find_phones
from chatproof.features.harvest.personal_data.passwords import find_passwords
from chatproof.model.fields import MARKER, TODO

PersonalKind = Literal["e-mail address", "phone number", "card number", "IBAN", "password", "identity number"]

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
_ASKS_FOR_A_PHONE = re.compile(r"(?i)\b(?:\w*phone|mobile|cell|your number|number (?:\w+ ){1,3}(?:call|reach))\b")
_TEST_CARDS = ("4111 1111 1111 1111", "5555 5555 5555 4444", "4242 4242 4242 4242")
# Halves of characters, and controls that a workbook cannot hold.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class PersonalValue(NamedTuple):
    """A piece of personal data, and its place in a text."""

    kind: PersonalKind
    start: int
    end: int
    value: str  # the same however it is spaced


class StandIns:
    """Replaces the personal data of one conversation. A value keeps its stand-in, so that the bot can repeat it."""

    def __init__(self, passwords: Iterable[str] = ()) -> None:
        self._given: dict[PersonalKind, dict[str, str]] = {}
        for password in passwords:
            self._assign(PersonalValue("password", 0, 0, password))

    def in_question(self, text: str, reply_before: str = "") -> str:
        """Give each value in a visitor's text a stand-in. If the bot asked for a phone number, bare digits are one."""
        label = "phone: " if _ASKS_FOR_A_PHONE.search(reply_before[-150:]) else ""
        return self.replace(label + text, self._assign).removeprefix(label)

    def in_reply(self, text: str) -> str:
        """Give the visitor's values their stand-ins, and only name the kind of any other, as in "(phone number)".

        That one may be the business's own, and a right reply would contradict a stand-in.
        """
        return self.replace(text, lambda found: self.known(found) or f"({found.kind})")

    def known(self, found: PersonalValue) -> str | None:
        """Return the stand-in of a value that the visitor gave."""
        return self._given.get(found.kind, {}).get(found.value)

    def replace(self, text: str, replacement: Callable[[PersonalValue], str | None]) -> str:
        """Replace each value for which `replacement` returns a text."""
        pieces, done = [], 0
        for found in self.find(text):
            pieces += [text[done : found.start], replacement(found) or text[found.start : found.end]]
            done = found.end
        return "".join([*pieces, text[done:]])

    def find(self, text: str) -> Iterator[PersonalValue]:
        """Yield the values in order. A phone number or a password that was seen before is one in any sentence."""
        done = 0
        for found in _join_overlapping(self._all_but_phones(text)):
            yield from self._phones(text, done, found.start)
            yield found
            done = found.end
        yield from self._phones(text, done, len(text))

    def _phones(self, text: str, start: int, end: int) -> Iterator[PersonalValue]:
        for span in find_phones(text, start, end, self._given.get("phone number", {})):
            yield PersonalValue("phone number", *span)

    def _all_but_phones(self, text: str) -> Iterator[PersonalValue]:
        for pattern in [_EMAIL] * bool(_HAS_AT.search(text)) + [_SPELT_OUT] * (" dot " in text.lower()):
            for match in pattern.finditer(text):
                yield PersonalValue("e-mail address", *match.span(), match[0].casefold())
        yield from (PersonalValue("IBAN", *span) for span in find_ibans(text))
        yield from (PersonalValue("card number", *span) for span in find_cards(text))
        yield from (PersonalValue("identity number", *match.span(1), match[1]) for match in _IDENTITY.finditer(text))
        yield from (PersonalValue("password", start, end, text[start:end]) for start, end in find_passwords(text))
        for kind in ("password", "identity number"):
            for value in list(self._given.get(kind, {})):
                # The bot may repeat it without the ! that ended the visitor's sentence.
                repeats = re.finditer(rf"(?<![A-Za-z\d]){re.escape(value.rstrip('!') or value)}!*(?![A-Za-z\d])", text)
                yield from (PersonalValue(kind, *match.span(), value) for match in repeats)

    def _assign(self, found: PersonalValue) -> str:
        given = self._given.setdefault(found.kind, {})
        return given.setdefault(found.value, _stand_in(found.kind, len(given)))


def without_personal_data(text: str) -> str:
    """Put stand-ins into a text that stands alone."""
    return StandIns().in_question(text)


def sanitized(text: str) -> str:
    """Make a logged text inert: nothing that a visitor typed may act as a placeholder, or on a terminal."""
    text = _UNWRITABLE.sub("", _TERMINAL_ESCAPE.sub("", re.sub(r"\r\n?", "\n", text)))
    for placeholder in (MARKER, TODO):
        text = text.replace(placeholder, f"{{ {placeholder[1:-1]} }}")
    return text.strip()


def _join_overlapping(values: Iterator[PersonalValue]) -> list[PersonalValue]:
    """Make one value of those that overlap, so that no part of either is left."""
    joined: list[PersonalValue] = []
    for found in sorted(values, key=lambda one: one.start):
        if joined and found.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, found.end))
        else:
            joined.append(found)
    return joined


def _stand_in(kind: PersonalKind, position: int) -> str:
    """Make a value that a form accepts and that is reserved for examples. A + would start a spreadsheet formula."""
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
