"""Find the numbers of a text, in digits or in English words, with their values."""

import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import regex

from chatproof.text.folding import Span, with_known_digits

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

_GRAMMAR = rf"""
    (?(DEFINE)
        (?P<gap> [ \-\u2010\u2011] )
        (?P<below_100> (?: (?:{"|".join(_TENS)}) (?:(?&gap)(?:{"|".join(_SMALL[1:10])})\b)? | {"|".join(_SMALL)} )\b )
        (?P<below_1000> (?: (?&below_100)|a ) (?&gap)hundred\b (?:(?:\ and)?\ (?&below_100))? | (?&below_100) )
        (?P<large> (?:thousand|million|billion|trillion)\b )
    )
    (?<![\p{{L}}\d_])
    (?:
        (?P<ordinal> (?:(?:twenty|thirty)(?&gap))? (?:{"|".join(_ORDINALS)}|thirtieth)\b )
      | (?P<words>
            (?: (?:half\ a|(?&below_100)|a)\ dozen\b | half\ a\ (?&large)
              | (?&below_100) (?:\ point(?:\ (?:{"|".join(_SMALL[:10])})\b)+ | \ and\ a\ half) (?:\ (?&large))?
              | (?: (?:(?&below_1000)|a)(?&gap)(?&large) (?:,?\ (?=(?&below_1000)\ (?&large)))? )+
                (?:(?:\ and)?\ (?&below_1000))?
              | (?&below_1000) ) )
    )
  | (?: (?<![\p{{Latin}}\d_]|\d\.) | (?<=\b(?:USD|EUR|GBP|CHF|INR|Rs)) )
    (?:
        (?P<fraction> [½¼¾] )
      | (?P<minus> (?<![^\s(:=~])[-−] | (?<!\d\ |or\ )minus\  )?
        (?P<digits> (?>
            \d{{1,3}}(?:,\d\d){{0,4}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?
          | \d{{1,3}}(?:(?:\.\d{{3}}){{2,}}(?:,\d+)? | \.\d{{3}},\d+)(?!\d)
          | \d{{1,3}}(?:'\d{{3}}|(?:\ \d{{3}})?\ 000)+(?!\d)(?:\.\d+)?
          | \d{{1,3}}(?:\ \d{{3}})+[.,]\d\d(?!\d) | (?<!\d,)\d+,\d\d?(?!,?\d) | \d+(?:\.\d+)?
          | (?<![\w.])\.\d+ ) )
        (?!\.\d)
        (?: (?P<suffix>st|nd|rd|th)\b
          | \ ?(?P<fraction>[½¼¾]) | (?P<half>\ and\ a\ half\b) )?
        (?: (?&gap)?(?P<scale>hundred|dozen|grand\b(?!\ \w)|bn|mn|(?&large))\b
          | (?P<scale>k)\b
          | (?<=(?:\p{{Sc}}|USD|EUR|GBP)\ ?[\d.,]{{1,20}})(?P<scale>mm|m|b)\b
          | (?P<scale>(?-i:M))\b )?
    )
"""
_NUMBER = regex.compile(_GRAMMAR, regex.VERBOSE | regex.IGNORECASE)
_UNIT_OF_TIME = regex.compile(r"(?<=(?:\d|\b(?:a|one|per|each|every|split|ty|ten|five))[ -])second", regex.IGNORECASE)
_MAY_HAVE_ONE = regex.compile(r"[\d½¼¾]|\b\L<words>\b", regex.IGNORECASE, words=[*_VALUES.keys() - {"a"}, *_SCALES])
_LONGEST = 40


@dataclass(frozen=True)
class Number:
    value: Decimal
    span: Span
    is_ordinal: bool = False


def find_numbers(text: str) -> list[Number]:
    """A currency sign or a unit is not part of the span. Digits in a code, such as B2 or 1.2.3, are no number."""
    if not _MAY_HAVE_ONE.search(text):  # the grammar is slow
        return []
    return [
        Number(_value(match), match.span(), bool(match["ordinal"] or match["suffix"]))
        for match in _NUMBER.finditer(with_known_digits(text))
        if len(match["digits"] or "") <= _LONGEST and not _UNIT_OF_TIME.match(text, match.start())
    ]


def _value(match: regex.Match[str]) -> Decimal:
    if words := match["ordinal"] or match["words"]:
        return _value_of_words(regex.findall(r"\w+", words.casefold()))
    value = _value_of_digits(match["digits"] or "0")
    if match["fraction"] or match["half"]:
        value += Decimal(unicodedata.numeric(match["fraction"] or "½"))
    return value * (_SCALES | _SHORT_SCALES).get((match["scale"] or "").casefold(), 1) * (-1 if match["minus"] else 1)


def _value_of_digits(digits: str) -> Decimal:
    if digits.count(".") > 1 or regex.search(r"\..*,|,\d\d?$", digits):  # 1.200,50
        digits = digits.replace(".", "").replace(",", ".")
    return Decimal(regex.sub(r"[,' ]", "", digits))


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
