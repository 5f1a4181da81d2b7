"""Find the numbers of a text, in digits or in English words, and the currencies and units of measure beside them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import regex

from chatproof.text.folding import Span, with_known_digits
from chatproof.text.language import is_foreign
from chatproof.text.word_lists import keyed, rows

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()  # noqa: SIM905
_VALUES = (
    {word: value for value, word in enumerate(_SMALL)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {word: value for value, word in enumerate(_ORDINALS, 1)}
    | {"thirtieth": 30, "a": 1}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "grand": 10**3, "m": 10**6, "mn": 10**6, "mm": 10**6, "b": 10**9, "bn": 10**9}
_FOREIGN_SCALES = {word: int(size) for word, size in keyed("scales").items()}
_ALL_SCALES = _SCALES | _SHORT_SCALES | _FOREIGN_SCALES

_GRAMMAR = rf"""
    (?(DEFINE)
        (?P<gap> [ \-\u2010\u2011] )
        (?P<below_100> (?: (?:{"|".join(_TENS)}) (?:(?&gap)(?:{"|".join(_SMALL[1:10])})\b)? | {"|".join(_SMALL)} )\b )
        (?P<below_1000> (?: (?&below_100)|a ) (?&gap)hundred\b (?:(?:\ and)?\ (?&below_100))? | (?&below_100) )
        (?P<large> (?:thousand|million|billion|trillion)\b )
    )
    \b
    (?:
        (?P<ordinal> (?:(?:twenty|thirty)(?&gap))? (?:{"|".join(_ORDINALS)}|thirtieth)\b )
      | (?P<words>
            (?: (?:half\ a|(?&below_100)|a)\ dozen\b | half\ a\ (?&large)
              | (?&below_100) (?:\ point(?:\ (?:{"|".join(_SMALL[:10])})\b)+ | \ and\ a\ half) (?:\ (?&large))?
              | (?: (?:(?&below_1000)|a)(?&gap)(?&large) (?:,?\ (?=(?&below_1000)\ (?&large)))? )+
                (?:(?:\ and)?\ (?&below_1000))?
              | (?&below_1000) ) )
    )
  | \bFY[ ']?(?P<fiscal_year> (?:19|20)?\d\d )\b
  | (?: (?<![\p{{Latin}}\d_]|\d\.) | (?<=\b(?:USD|EUR|GBP|CHF|INR|Rs)) )
    (?:
        (?P<fraction> [½¼¾] )
      | (?P<minus> (?<![^\s(\[{{:=~≈<>*"'|$€£]|[\d%]\ |°[CF]\ )[-−–\u2011] | (?<!\d\ |or\ )minus\  )?
        (?P<digits> (?>
            0,\d{{3,}}(?!,?\d) | \d+\{{,\}}\d\d?(?!\d)
          | \d{{1,3}}(?:,\d\d){{0,4}}(?:(?:,|\{{,\}}|\\,)\d{{3}})+(?!\d)(?:\.\d+)?
          | \d{{1,3}}(?:(?:\.\d{{3}}){{2,}}(?:,\d+)? | \.\d{{3}},\d+)(?!\d)
          | \d{{1,3}}(?:'\d{{3}})+(?!\d)(?:\.\d+)?
            # Spaces also part a phone number, and a name's number from the next: iPhone 15 128 GB.
          | (?: (?<![\d)]\ |\+|(?-i:(?:\w\ |\p{{Ll}})\p{{Lu}}\p{{Ll}}+\ )) | (?=[\d ]{{1,20}}(?:\ 000|[.,]\d|€|euro?)) )
            [1-9]\d{{0,2}}(?:\ \d{{3}}(?!\d)){{1,5}}+(?!\ \d|-\d{{4}}|,\d{{3}})(?:[.,]\d+)?
          | (?<!\d,)\d+,\d\d?(?!,?\d) | \d+(?:\.\d+)?
          | (?<![\w.])\.\d+ ) )
        (?!\.\d)
        (?: (?P<suffix>st|nd|rd|th)\b
          | \ ?(?P<fraction>[½¼¾]) | (?P<half>\ and\ a\ half\b) )?
        (?: (?&gap)?(?P<scale>hundred|dozen|grand\b(?!\ \w)|bn|mn|(?&large)|\L<foreign_scales>)\b
          | (?P<scale>k)\b
          | (?<=(?:\p{{Sc}}|USD|EUR|GBP)\ ?[\d.,]{{1,20}})(?P<scale>mm|m|b)\b
          | (?P<scale>(?-i:M))\b )?
    )
"""
_NUMBER = regex.compile(_GRAMMAR, regex.VERBOSE | regex.IGNORECASE, foreign_scales=_FOREIGN_SCALES)
# The grammar is slow, so it is tried only where a number may begin.
_BEGINNING = regex.compile(
    r"[-−–\u2011.]?[\d½¼¾]|\b(?:FY|minus |(?:half )?a[ -](?:dozen|hundred|thousand|\w+illion)|\L<words>\b)",
    regex.IGNORECASE,
    words=_VALUES.keys() - {"a"},
)
# The "second" of "one second" is no ordinal.
_UNIT_OF_TIME = regex.compile(r"(?<=(?:\d|\b(?:a|one|per|each|every|split|ty|ten|five))[ -])second", regex.IGNORECASE)
_MINUS_AND_CURRENCY = regex.compile(r"(?<=(?<![^\s(*]|\d )[-−]\p{Sc})")
_DASHED_ITEM = regex.compile(r"^[ \t]*[-–]\pL", regex.MULTILINE)
_LINE_START = regex.compile(r"(?<=^[ \t]*)[-–]", regex.MULTILINE)
_THREE_PLACES = regex.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# A price in euros has three decimals only by the litre or the like.
_IN_EUROS = regex.compile(
    r"(?:(?<=(?:€|EUR) ?[\d.]+)|(?:\D{1,5}[\d.]+)?(?:,[-–])? ?(?:€|euros?\b|EUR\b))"
    r"(?! ?(?:/|per |an? )(?:l\b|lit|kWh))",
    regex.IGNORECASE,
)
_GERMAN_NOUN = regex.compile(r" \p{Lu}\p{Ll}{3}")
_LONGEST = 40


# What a unit measures, and its size.
Unit = tuple[str, Decimal]


def _unit_table(name: str) -> dict[str, list[Unit]]:
    table: dict[str, list[Unit]] = {}
    for meanings, *spellings in rows(name):
        units = [(kind, Decimal(size or 1)) for kind, _, size in (one.partition("=") for one in meanings.split())]
        table |= dict.fromkeys(map(str.casefold, spellings), units)
    return table


def _any_of(spellings: Iterable[str]) -> str:
    """Returns a pattern for the spellings, in which the longest wins."""
    return "|".join(regex.escape(one).replace(r"\ ", "[ -]") for one in sorted(spellings, key=len, reverse=True))


_CURRENCIES = _unit_table("currencies")
_UNITS = _CURRENCIES | _unit_table("units")
_CURRENCY_CODES = {units[0][0] for units in _CURRENCIES.values()}
# The unit may follow LaTeX's spacing, the ",-" of a price, or a scale, as in "2 millones de euros".
# 5G is no weight, and only the German "Tag" is a day.
_UNIT_AFTER = regex.compile(
    r"\+?(?:[ \-\u2010\u2011]|\\[, ]?| ?\\text\{ ?|,[-–] ?|(?<=Mio|Mrd)\. |(?<=\pL) d(?:[ei] |'))?"
    rf"(?!(?-i:G|tag)\b)({_any_of(_UNITS)})(?!\w)",
    regex.IGNORECASE,
)
_CURRENCY_BEFORE = regex.compile(rf"(?<=(?<!\pL)({_any_of(_CURRENCIES)}) ?)", regex.IGNORECASE)


@dataclass(frozen=True)
class Number:
    """A number and its place. `other_value` is the less likely reading of a spelling such as 1.500."""

    value: Decimal
    span: Span
    is_ordinal: bool = False
    other_value: Decimal | None = None

    @property
    def values(self) -> set[Decimal]:
        return {self.value, self.other_value or self.value}


def find_numbers(text: str) -> list[Number]:
    """Returns the numbers, without currency signs or units. Digits in a code, such as B2 or 1.2.3, are no number."""
    text, found, end = with_known_digits(text), [], 0
    for beginning in _BEGINNING.finditer(text, overlapped=True):
        start = beginning.start()
        if start < end or _is_a_bullet(text, start) or not (match := _NUMBER.match(text, start)):
            continue
        end = match.end()
        if len(match["digits"] or "") <= _LONGEST and not _UNIT_OF_TIME.match(text, start):
            value, *others = _values(match)
            found.append(Number(value, match.span(), bool(match["ordinal"] or match["suffix"]), *others))
    return found


def unit_after(text: str, position: int) -> tuple[list[Unit], int]:
    """Returns what the unit at this place may mean, and where it ends."""
    match = _UNIT_AFTER.match(text, position)
    return (units, match.end()) if match and (units := _meanings(match[1])) else ([], position)


def currency_before(text: str, position: int) -> tuple[list[Unit], int]:
    """Returns the currency that ends at this place, and where it starts."""
    if not (match := _CURRENCY_BEFORE.match(text, position)):
        return [], position
    return _meanings(match[1]), match.start(1)


def is_currency(kind: str) -> bool:
    return kind in _CURRENCY_CODES


def _is_a_bullet(text: str, place: int) -> bool:
    """Tells whether a dash that opens a line is a bullet. It is a minus, unless other lines have one before a word."""
    return bool(_LINE_START.match(text, place) and _has_dashed_items(text))


@lru_cache(maxsize=1)
def _has_dashed_items(text: str) -> bool:
    return bool(_DASHED_ITEM.search(text))


def _values(match: regex.Match[str]) -> list[Decimal]:
    if words := match["ordinal"] or match["words"]:
        return [_value_of_words(regex.findall(r"\w+", words.casefold()))]
    if year := match["fiscal_year"]:
        return [Decimal(year if len(year) == 4 else f"20{year}")]
    text, start = match.string, match.start()
    part = Decimal(unicodedata.numeric(match["fraction"] or "½")) if match["fraction"] or match["half"] else 0
    is_negative = match["minus"] or (_MINUS_AND_CURRENCY.match(text, start) and not _is_a_bullet(text, start - 2))
    factor = _ALL_SCALES.get((match["scale"] or "").casefold(), 1) * (-1 if is_negative else 1)
    return [(value + part) * factor for value in _readings(match)]


def _readings(match: regex.Match[str]) -> list[Decimal]:
    """Returns the possible values, the likelier first: 1.500 has thousands in one language, decimals in another."""
    digits = regex.sub(r"\\,|[{}' ]", "", match["digits"] or "0")
    if not _THREE_PLACES.fullmatch(digits):
        if digits.count(".") > 1 or regex.search(r"\..*,|,\d\d?$|^0,", digits):  # 1.200,50
            digits = digits.replace(".", "").replace(",", ".", digits.count(",") == 1)
        return [Decimal(digits.replace(",", ""))]
    text, whole = match.string, Decimal(regex.sub(r"\D", "", digits))
    decimal = whole / 1000
    if "," in digits:
        return [whole, decimal] if is_foreign(text) else [whole]
    if match["scale"]:
        return [decimal, whole] if match["scale"].casefold() in _FOREIGN_SCALES else [decimal]
    if _IN_EUROS.match(text, match.end()) or (digits.endswith("0") and is_foreign(text)):
        return [whole]
    if digits.endswith("000") or _GERMAN_NOUN.match(text, match.end()) or is_foreign(text):
        return [whole, decimal]
    return [decimal, whole] if digits.endswith("0") else [decimal]


def _value_of_words(words: list[str]) -> Decimal:
    total, group, place = Decimal(0), Decimal(0), Decimal(0)
    for index, word in enumerate(words):
        if word == "point":
            place = Decimal("0.1")
        elif word == "half":
            group += Decimal("0.5")
        elif word in ("dozen", "hundred"):
            group *= _SCALES[word]
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], Decimal(0)
        elif word in _VALUES and not (word == "a" and index):
            group += _VALUES[word] * (place or 1)
            place /= 10
    return total + group


def _meanings(spelling: str) -> list[Unit]:
    return _UNITS.get(spelling.casefold().replace("-", " "), [])
