"""Find the valid card numbers and IBANs in a text, however they are spaced and whatever stands next to them."""

import re
import unicodedata
from collections.abc import Iterator

from stdnum import iban, luhn, numdb

Span = tuple[int, int, str]
"""The start and the end of a number, and the number in plain letters and digits."""

_GAP = r"[\s\u00ad\u200b-\u200d\u2060\ufeff\u2010-\u2015−－ー·•./\\|*_`~()（）\[\]-]"
# Only the blocks of a card number may also be parted by commas, or any list of prices would be tried.
_DIGITS = re.compile(rf"\d+(?:(?:{_GAP}{{1,12}}+|(?<=\d{{4}})[,;:+]\s?(?=\d{{4}}))\d+)*+")
_GROUP = re.compile(r"\d+")
_CARD = re.compile(r"(?:4|5[06-8]|6)\d{11,18}|3[0689]\d{12,17}|1\d{14}|3[47]\d{13}|(?:2[2-7]|3|5|8[12]|9)\d{14,18}")
_COMMON_CARD = re.compile(r"(?:4\d|5[1-5]|2[2-7]|6[0245]|35)\d{14}|3[47]\d{13}")
_USUAL = re.compile(r"\d+|\d{4}(?:\D+\d{4,8}){1,3}(?:\D+\d{1,3})?")
_FOUR_BLOCKS = re.compile(r"[2-6]\d{3}(?:[ -]?\d{4}){3}")
_SPEAKS_OF_A_CARD = re.compile(r"(?i)(?:card|karte|carte|tarjeta|visa|amex)\b\D{0,25}$")
_SHORTEST_CARD, _LONGEST_CARD = 13, 19
_IBAN = re.compile(
    rf"(?=([A-Z]{_GAP}?[A-Z](?:{_GAP}{{0,12}}+\d){{2}}(?:(?:{_GAP}|,){{0,12}}+[A-Z\d]){{11,30}}))", re.IGNORECASE
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def find_ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text.translate(_FULL_WIDTH)):
        ends = [at for at, sign in enumerate(match[1], match.start() + 1) if sign.isalnum() and sign != "ー"]
        signs = _plain("".join(text[at - 1] for at in ends)).upper()
        layout = numdb.get("iban").info(signs[:2])[0][1].get("bban", "")
        length = 4 + sum(map(int, re.findall(r"\d+", layout)))
        # The checksum and the country's layout are enough: a bank that stdnum does not know is still a bank.
        if layout and iban.is_valid(signs[:length], check_country=False):
            yield match.start(), ends[length - 1], signs[:length]


def find_cards(text: str) -> Iterator[Span]:
    """The spans may overlap, as one stretch of digits in ten passes the check by chance."""
    for run in _DIGITS.finditer(text):
        groups = list(_GROUP.finditer(text, *run.span())) if len(run[0]) >= _SHORTEST_CARD else []
        cards = [*_in_whole_groups(text, groups)]
        plain = [card for card in cards if _COMMON_CARD.fullmatch(card[2]) and _USUAL.fullmatch(text, *card[:2])]
        yield from plain
        # Beside a card in its usual form, a stretch that takes a part of it is chance.
        for start, end, digits in [*cards, *_inside_longer_groups(groups)]:
            if not any(start < other[1] and other[0] < end for other in plain):
                yield start, end, digits


def _in_whole_groups(text: str, groups: list[re.Match[str]]) -> Iterator[Span]:
    for position, first in enumerate(groups):
        start, digits = first.start(), ""
        before = text[max(start - 40, 0) : start]
        for group in groups[position : position + _LONGEST_CARD]:
            if len(digits := digits + _plain(group[0])) > _LONGEST_CARD:
                break
            if len(digits) >= _SHORTEST_CARD and _is_a_card(text[start : group.end()], digits, before):
                yield start, group.end(), digits


def _is_a_card(written: str, digits: str, before: str) -> bool:
    if _FOUR_BLOCKS.fullmatch(written) and _SPEAKS_OF_A_CARD.search(before):
        return True  # with a typing error, it still gives the card away
    if not (_CARD.fullmatch(digits) and luhn.is_valid(digits)) or (before.endswith(("+", "＋")) and len(digits) < 15):
        return False
    # Dates and phone numbers in a row have one sign inside them and another between them.
    gaps = {gap.strip() for gap in re.findall(r"\D+", written)}
    return bool(_USUAL.fullmatch(written)) or (len(gaps) == 1 and (len(digits) == 16 or digits[0] in "3456"))


def _inside_longer_groups(groups: list[re.Match[str]]) -> Iterator[Span]:
    """Finds a card that has its expiry date, or any other digits, right before or behind it."""
    for position, first in enumerate(groups):
        digits = _plain(first[0])
        for start in range(len(digits) - 14):
            if (card := _COMMON_CARD.match(digits, start)) and luhn.is_valid(card[0]):
                yield first.start() + start, first.start() + card.end(), card[0]
        blocks = [_plain(group[0]) for group in groups[position : position + 4]]
        if len(blocks) == 4 and len(blocks[1]) == len(blocks[2]) == 4:
            digits = blocks[0][-4:] + blocks[1] + blocks[2] + blocks[3][:4]
            if len(digits) == 16 and _COMMON_CARD.fullmatch(digits) and luhn.is_valid(digits):
                yield first.end() - 4, groups[position + 3].start() + 4, digits


def _plain(signs: str) -> str:
    if signs.isascii():
        return signs
    return "".join(str(unicodedata.digit(sign, sign.translate(_FULL_WIDTH))) for sign in signs)
