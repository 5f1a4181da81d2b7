"""Find IBANs, card numbers and phone numbers, however they are spaced and whatever stands next to them."""

import re
import unicodedata
from collections.abc import Container, Iterator

import phonenumbers
from stdnum import iban, luhn, numdb

NumberSpan = tuple[int, int, str]
"""The start and the end of a number, and the number in plain letters and digits."""

# Cards and IBANs.
_GAP = r"[\s\u00ad\u200b-\u200d\u2060\ufeff\u2010-\u2015−－ー·•./\\|*_`~()（）\[\]-]"
# Only the blocks of a card number may also be parted by commas, or any list of prices would be tried.
_CARD_DIGITS = re.compile(rf"\d+(?:(?:{_GAP}{{1,12}}+|(?<=\d{{4}})[,;:+]\s?(?=\d{{4}}))\d+)*+")
_CARD_GROUP = re.compile(r"\d+")
_CARD = re.compile(r"(?:4|5[06-8]|6)\d{11,18}|3[0689]\d{12,17}|1\d{14}|3[47]\d{13}|(?:2[2-7]|3|5|8[12]|9)\d{14,18}")
_COMMON_CARD = re.compile(r"(?:4\d|5[1-5]|2[2-7]|6[0245]|35)\d{14}|3[47]\d{13}")
_USUAL_GROUPING = re.compile(r"\d+|\d{4}(?:\D+\d{4,8}){1,3}(?:\D+\d{1,3})?")
_FOUR_BLOCKS = re.compile(r"[2-6]\d{3}(?:[ -]?\d{4}){3}")
_SPEAKS_OF_A_CARD = re.compile(r"(?i)(?:card|karte|carte|tarjeta|visa|amex)\b\D{0,25}$")
_SHORTEST_CARD, _LONGEST_CARD = 13, 19
_IBAN = re.compile(
    rf"(?=([A-Z]{_GAP}?[A-Z](?:{_GAP}{{0,12}}+\d){{2}}(?:(?:{_GAP}|,){{0,12}}+[A-Z\d]){{11,30}}))", re.IGNORECASE
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}

# Phone numbers.
_BETWEEN = r"[ \u00a0\u202f\u2009\u3000./()（）\u2010-\u2015−－ー-]{1,3}"
_PHONE_DIGITS = re.compile(rf"(?:\(?[+＋] ?\(?|\()?\d+(?:{_BETWEEN}\d+)*")
_PHONE_GROUP = re.compile(r"(?:\(?[+＋] ?\(?|\()?(\d+)")
_SHORTEST_PHONE, _LONGEST_PHONE = 7, 17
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
_PART_OF_A_CODE = re.compile(r"(?:[A-Za-z][_-]?|[$€£¥₹] ?|\d[,:])$")
_NOT_THE_END = re.compile(r"(?!x\d|ext)[A-Za-z]|[,:]\d\d?\b| ?(?:[$€£¥₹%]|(?:USD|EUR|GBP|euros?|dollars|pounds)\b)")
# Numbers without a country code are tried as these countries' own.
_WITH_A_LEADING_ZERO = ("GB", "DE", "FR", "AU", "IN", "NL", "JP")
_WITHOUT_A_LEADING_ZERO = ("US", "IN")
_IF_IN_GROUPS = ("ES", "IT", "PL", "PT", "BR", "MX", "CN")


def find_ibans(text: str) -> Iterator[NumberSpan]:
    """Yield the IBANs that have a valid checksum."""
    for match in _IBAN.finditer(text.translate(_FULL_WIDTH)):
        ends = [at for at, char in enumerate(match[1], match.start() + 1) if char.isalnum() and char != "ー"]
        chars = _to_ascii("".join(text[at - 1] for at in ends)).upper()
        layout = numdb.get("iban").info(chars[:2])[0][1].get("bban", "")
        length = 4 + sum(map(int, re.findall(r"\d+", layout)))
        # The checksum and the country's layout are enough: a bank that stdnum does not know is still a bank.
        if layout and iban.is_valid(chars[:length], check_country=False):
            yield match.start(), ends[length - 1], chars[:length]


def find_cards(text: str) -> Iterator[NumberSpan]:
    """Yield the card numbers. They may overlap, as one stretch of digits in ten passes the checksum by chance."""
    for run in _CARD_DIGITS.finditer(text):
        groups = list(_CARD_GROUP.finditer(text, *run.span())) if len(run[0]) >= _SHORTEST_CARD else []
        cards = [*_in_whole_groups(text, groups)]
        usual = [
            card for card in cards if _COMMON_CARD.fullmatch(card[2]) and _USUAL_GROUPING.fullmatch(text, *card[:2])
        ]
        yield from usual
        # Beside a card in its usual form, a stretch that takes a part of it is chance.
        for start, end, digits in [*cards, *_inside_longer_groups(groups)]:
            if not any(start < other[1] and other[0] < end for other in usual):
                yield start, end, digits


def find_phones(text: str, start: int, end: int, known: Container[str]) -> Iterator[NumberSpan]:
    """Yield the phone numbers between two positions. Each is known by its last nine digits, without a country code."""
    for run in _PHONE_DIGITS.finditer(text, start, end):
        # A run of digits may hold more than one thing, such as a phone number and its hours.
        groups = list(_PHONE_GROUP.finditer(text, *run.span())) if len(run[0]) >= _SHORTEST_PHONE else []
        done = 0
        for first, group in enumerate(groups):
            # In the middle of a date or of a code, no phone number starts.
            is_inside = first > 0 and done != group.start() - 1 and text[group.start() - 1] in "./-"
            following = groups[first : first + _LONGEST_PHONE]
            if group.start() >= done and not is_inside and (found := _phone_from(text, following, known)):
                done = found[1]
                yield found


def _in_whole_groups(text: str, groups: list[re.Match[str]]) -> Iterator[NumberSpan]:
    for position, first in enumerate(groups):
        start, digits = first.start(), ""
        before = text[max(start - 40, 0) : start]
        for group in groups[position : position + _LONGEST_CARD]:
            if len(digits := digits + _to_ascii(group[0])) > _LONGEST_CARD:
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
    return bool(_USUAL_GROUPING.fullmatch(written)) or (len(gaps) == 1 and (len(digits) == 16 or digits[0] in "3456"))


def _inside_longer_groups(groups: list[re.Match[str]]) -> Iterator[NumberSpan]:
    """Find a card that has its expiry date, or any other digits, right before or behind it."""
    for position, first in enumerate(groups):
        digits = _to_ascii(first[0])
        for start in range(len(digits) - 14):
            if (card := _COMMON_CARD.match(digits, start)) and luhn.is_valid(card[0]):
                yield first.start() + start, first.start() + card.end(), card[0]
        blocks = [_to_ascii(group[0]) for group in groups[position : position + 4]]
        if len(blocks) == 4 and len(blocks[1]) == len(blocks[2]) == 4:
            digits = blocks[0][-4:] + blocks[1] + blocks[2] + blocks[3][:4]
            if len(digits) == 16 and _COMMON_CARD.fullmatch(digits) and luhn.is_valid(digits):
                yield first.end() - 4, groups[position + 3].start() + 4, digits


def _to_ascii(chars: str) -> str:
    if chars.isascii():
        return chars
    return "".join(str(unicodedata.digit(char, char.translate(_FULL_WIDTH))) for char in chars)


def _phone_from(text: str, groups: list[re.Match[str]], known: Container[str]) -> NumberSpan | None:
    """Return the likeliest phone number that starts with the first group, and of those the longest."""
    start = groups[0].start()
    before = text[max(start - 60, 0) : start]
    digits, stretches = "", []
    for group in groups:
        digits += group[1]
        if _SHORTEST_PHONE <= len(digits) <= _LONGEST_PHONE:
            stretches.append((group.end(), f"{int(digits):0{len(digits)}}"))
    phones = [
        (certainty, end, digits)
        for end, digits in stretches
        if not (_NOT_THE_END.match(text, end) or re.match(r"[.-]\d", text[end : end + 2]))
        and (certainty := 2 if digits[-9:] in known else _phone_certainty(text[start:end], digits, before))
    ]
    if not phones:
        return None
    _, end, digits = max(phones)
    is_in_brackets = text[start] == "(" and ")" not in text[start:end]
    return start + is_in_brackets, end, digits[-9:]


def _phone_certainty(written: str, digits: str, before: str) -> int:
    """Return 2 if it has the form of a phone number, 1 if only the words before it say so, and else 0."""
    written = re.sub(r"[\u2010-\u2015−ー]", "-", re.sub(r"\s", " ", unicodedata.normalize("NFKC", written)))
    written = written if ")" in written else written.lstrip("(")
    if written.lstrip("(")[0] == "+":
        if _is_valid(written, None):
            return 2
        return int(len(digits) > _SHORTEST_PHONE and not _DATE_OR_AMOUNT.fullmatch(written.lstrip("+ ")))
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
    """Judge a number that has no +. Digits that are not in groups are more often something else."""
    is_grouped = 9 <= len(digits) <= 11 and not written.isdigit()
    if _AMERICAN.fullmatch(written) or (is_grouped and re.match("0[1-9]", digits)):
        return True
    regions: list[str] = []
    if 10 <= len(digits) <= 15 and digits.startswith("0"):
        regions += _WITH_A_LEADING_ZERO
    elif 10 <= len(digits) <= 15 and written.count(" ") < 3:
        regions += _WITHOUT_A_LEADING_ZERO
    if is_grouped and not re.fullmatch(r"\d\d?(?:\D\d\d?)+", written):
        regions += _IF_IN_GROUPS
    if 11 <= len(digits) <= 13 and written.isdigit() and _is_valid(f"+{digits}", None):  # as in a WhatsApp link
        return True
    return any(_is_valid(written, region) for region in regions)


def _is_valid(phone: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(phone, region))
    except phonenumbers.NumberParseException:
        return False
