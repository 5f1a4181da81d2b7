"""Find a term in a text: as it is written, in another form, or with its numbers spelt otherwise."""

from collections.abc import Iterator, Sequence
from functools import partial

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from chatproof.text.dates import MONTHS
from chatproof.text.facts import Fact, as_ranges, firm_facts
from chatproof.text.folding import Folded, Span, fold
from chatproof.text.tokens import Token, compounds, tokenize, without_citations
from chatproof.text.word_forms import bases, is_miscased, respellings, singulars
from chatproof.text.word_lists import word_set

_WORTH_SHOWING = 70
_SHORTEST_TYPO = 5
_MOST_TOKENS = 200
_BY_VALUE = ("clock", "date", "phone", "time")
_COUNTRY_DIGITS = 3
_HOURS = regex.compile(
    r"(?i)(?<![\w:.,])(?P<first>1[0-2]|[1-9])(?: ?[-–] ?| to )(?P<last>1[0-2]|[1-9])(?:[:.]\d\d)? ?(?P<half>[ap])\.?m\b"
)
# "24/7" and "7 days a week" are no periods.
_RATE = regex.compile(r"24 ?[/x×]")
_PER_PERIOD = regex.compile(r" (?:a|per|each) (?:day|week|month|year)\b")
_FIRST_NAMES = word_set("first_names")
# In "by NASA1." the digit may be a citation mark, and in "Use SAVE5." part of a code.
_MARK_OR_CODE = regex.compile(r"(?<=(?<![\w@/]|\w\.)\p{Lu}{3,})[1-9](?=[.,;:!?)](?!\w)|$)", regex.MULTILINE)
_STOPS = frozenset(".!?:*•-")
_MONTHS = {*MONTHS, *(name[:3] for name in MONTHS), "sept"}
# After these a number counts no other thing.
_NO_NOUN = "a an and as at but each for if in is on or per plus so to up with".split()  # noqa: SIM905
_UNIT_SIGN = regex.compile(r"[°‰‱′″×℃℉\u3300-\u33ff]")


def find_term(text: Folded, term: str, *, fuzzy: bool = False) -> list[Span]:
    """Returns the places where the text has the term. With `fuzzy`, a word may have one typo."""
    return text.search_as_seen(term, partial(_find_term, fuzzy=fuzzy))


def _find_term(text: Folded, term: str, *, fuzzy: bool) -> list[Span]:
    unmarked = Folded(_MARK_OR_CODE.sub(" ", without_citations(text.text)), text.origins)
    spans = {
        span
        for wording in [term, *respellings(term)]
        for span in [*_as_written(text, unmarked, wording), *_in_any_form(unmarked.text, wording, fuzzy=fuzzy)]
        if not is_miscased(wording, text.text, span, is_respelt=wording != term)
    } | set(_by_value(unmarked.text, term))
    apart: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not apart or span[0] >= apart[-1][1]:
            apart.append(span)
    return apart


def _as_written(text: Folded, unmarked: Folded, term: str) -> list[Span]:
    """Finds the term as it is written. Only one with a sign or a code, such as "[1]", can match a citation mark."""
    wanted = tokenize(term)
    spans = unmarked.find(term)
    if unmarked.text != text.text:
        may_be_a_mark = any(token.kind in ("sign", "code") for token in wanted)
        spans += [span for span in text.find(term) if may_be_a_mark or unmarked.text[slice(*span)].strip()]
    inner = _inside_other_numbers(wanted, tokenize(unmarked.text)) if spans else set()
    return [span for span in spans if inner.isdisjoint(span)]


def _in_any_form(text: str, term: str, *, fuzzy: bool) -> Iterator[Span]:
    """Finds the term token by token, in any inflection, and with two words written as one or the reverse."""
    wanted, tokens = tokenize(term), tokenize(text)
    joined_in_term, joined_in_text = compounds(term), compounds(text)

    def end_of_match(index: int, place: int) -> int | None:
        """Returns where the term's tokens from `index` on end, if they stand at `place`."""
        if index == len(wanted):
            return place if place == len(tokens) or tokens[place].span != tokens[place - 1].span else None  # can't
        if place == len(tokens):
            return None
        if _is_same(wanted, index, tokens, place, fuzzy=fuzzy) and (end := end_of_match(index + 1, place + 1)):
            return end
        if _is_one_word(joined_in_term.get(index), tokens[place]):
            return end_of_match(index + 2, place + 1)
        return end_of_match(index + 1, place + 2) if _is_one_word(joined_in_text.get(place), wanted[index]) else None

    for start in range(len(tokens) if 0 < len(wanted) <= _MOST_TOKENS else 0):
        if _may_begin(wanted, tokens, start) and (end := end_of_match(0, start)):
            yield tokens[start].span[0], tokens[end - 1].span[1]


def _by_value(text: str, term: str) -> Iterator[Span]:
    """Finds a term that is one fact or range in any spelling: "5 pm" in "17:00", "3-5 days" in "3 to 5 days"."""
    match as_ranges(term):
        case [wanted] if (wanted[0].span[0], wanted[-1].span[1]) == (0, len(term)) and wanted[0].kind in _BY_VALUE:
            # The 3 of "3-10 days" is no "3 days".
            alone = ([fact] for fact in firm_facts(text) if not fact.borrowed_unit)
            for found in as_ranges(text) if len(wanted) > 1 else alone:
                start, end = found[0].span[0], found[-1].span[1]
                is_a_rate = _RATE.match(text, start) or _RATE.match(term) or _PER_PERIOD.match(text, end)
                if len(found) == len(wanted) and all(map(_is_same_fact, wanted, found)) and not is_a_rate:
                    yield start, end
            if len(wanted) == 1 and wanted[0].kind == "clock":
                yield from _as_first_hour(text, wanted[0])


def _as_first_hour(text: str, wanted: Fact) -> Iterator[Span]:
    """Finds "1 pm" in "1-8pm", and "9 am" in "9-5pm"."""
    for match in _HOURS.finditer(text):
        first, last = int(match["first"]) % 12, int(match["last"]) % 12
        is_late = (match["half"] in "pP") == (first <= last)
        if wanted.parts == {("hour", first), ("minute", 0), ("is_late", is_late)}:
            yield match.span("first")


def _is_same_fact(wanted: Fact, found: Fact) -> bool:
    if wanted.kind != found.kind:
        return False
    if wanted.kind == "clock":
        # A bare "9:00" is taken for the morning, and "12:00" for noon.
        half = ("is_late", ("hour", 0) in wanted.parts)
        return wanted.parts == found.parts or wanted.parts ^ found.parts == {half}
    if wanted.kind == "phone":
        shorter, longer = sorted((wanted, found), key=lambda fact: len(str(*fact.parts)))
        extra = len(str(*longer.parts)) - len(str(*shorter.parts))
        return found.states(wanted) and (
            not extra or (extra <= _COUNTRY_DIGITS and longer.text.startswith(("+", "00")))
        )
    if wanted.kind == "date":  # not a year, which is in its decade, nor 3/4/2025, which has two readings
        has_one_reading = all(len({part[0] for part in one.parts}) == len(one.parts) for one in (wanted, found))  # type: ignore[index]
        return not wanted.number and has_one_reading and found.states(wanted)
    return found.states(wanted) and wanted.states(found)


def nearest_wording(text: Folded, terms: Sequence[str]) -> Span | None:
    """Returns the words that are most like one of the terms, if they are like enough to be worth showing."""
    tokens = [token for token in tokenize(without_citations(text.text)) if token.kind != "sign"]
    found: list[tuple[float, Span]] = []
    for term in terms:
        wanted = [token for token in tokenize(fold(term).strip()) if token.kind != "sign"]
        size, key = len(wanted), _joined(wanted)
        if size == 1 and wanted[0].number:
            # Any other amount or year is worth a look.
            unit = wanted[0].unit
            amounts = [one for one in tokens if one.unit and (one.unit == "%") == (unit == "%")]
            cutoff, windows = (0, [[one] for one in amounts]) if unit else (50, [[one] for one in tokens if one.number])
        elif len(key) > 3:
            sizes = {max(1, size - 1), size, size + 1}
            cutoff, windows = _WORTH_SHOWING, [tokens[at : at + n] for n in sizes for at in range(len(tokens) - n + 1)]
        else:
            continue
        if best := process.extractOne(key, [_joined(one) for one in windows], scorer=fuzz.ratio, score_cutoff=cutoff):
            found.append((best[1], (windows[best[2]][0].span[0], windows[best[2]][-1].span[1])))
    return max(found)[1] if found else None


def _joined(tokens: Sequence[Token]) -> str:
    return " ".join(token.key for token in tokens)


def _inside_other_numbers(wanted: Sequence[Token], tokens: Sequence[Token]) -> set[int]:
    """Returns where the term may not begin or end: "5" is not in "-5", "250" in "1 250", or "$15" in "$15 million"."""
    numbers = [(token.text, token.number) for token in wanted if token.number]
    places: set[int] = set()
    for token in tokens if numbers else ():
        if not (found := token.number) or any(one.values & found.values for _, one in numbers):
            continue
        if any(spelling == token.text and one.value * found.value > 0 for spelling, one in numbers):
            continue
        places.update(range(token.span[0] + 1, found.span[1]))
        if numbers[0][1].value == -found.value < 0:  # nor "-5" in "3-5"
            places.add(token.span[0] - 1)
    return places


def _may_begin(wanted: Sequence[Token], tokens: Sequence[Token], start: int) -> bool:
    """Tells whether the term can start here. A name such as .NET or @sales keeps to its sign, and has no other form."""
    if wanted[0].kind != "sign":
        return True
    if len(wanted) == 1 or wanted[1].kind != "word" or start + 1 == len(tokens):
        return False
    sign, name = tokens[start : start + 2]
    return name.key == wanted[1].key and (sign.span[1] == name.span[0]) == (wanted[0].span[1] == wanted[1].span[0])


def _is_same(wanted: Sequence[Token], index: int, tokens: Sequence[Token], place: int, *, fuzzy: bool) -> bool:
    one, found = wanted[index], tokens[place]
    if one.kind != found.kind:
        return False
    if one.kind == "number":
        return _is_same_number(one, found, wanted, tokens[place + 1 : place + 2])
    if one.kind == "word" and one.key != found.key:
        opens = not place or tokens[place - 1].key in _STOPS
        return _is_a_form(one, found, alone=len(wanted) == 1, opens=opens) or (fuzzy and _is_a_typo(one, found))
    return one.key == found.key


def _is_one_word(joined: Token | None, word: Token) -> bool:
    return joined is not None and word.kind == "word" and not singulars(joined.key).isdisjoint(singulars(word.key))


def _is_same_number(one: Token, found: Token, wanted: Sequence[Token], following: Sequence[Token]) -> bool:
    if not (one.number and found.number):
        return False
    # The keys tell versions apart, which the values do not.
    is_ambiguous = one.number.other_value or found.number.other_value
    if not (one.number.values & found.number.values if is_ambiguous else one.key == found.key):
        return False
    if one.unit != found.unit:
        if one.unit:  # $15,000 is in "it costs 15k", but not in "15k users"
            counts = any(map(_may_be_a_unit, following))
            return not (found.unit or one.unit == "%" or counts or found.number.is_ordinal)
        return one is wanted[-1]
    if one.number.is_ordinal == found.number.is_ordinal or any(token.key in _MONTHS for token in wanted):
        return True
    # "2 hours" is not the second hour, and "first" and "second" are seldom meant as numbers.
    return len(wanted) == 1 and found.number.is_ordinal and found.text.casefold() not in ("first", "second")


def _may_be_a_unit(token: Token) -> bool:
    return bool(_UNIT_SIGN.match(token.text)) if token.kind == "sign" else token.key not in _NO_NOUN


def _is_a_form(one: Token, found: Token, *, alone: bool, opens: bool) -> bool:
    """Tells whether two words are forms of one.

    `alone` is true if the term has no other word, and `opens` if the found word begins a sentence, so that its capital
    says nothing.
    """
    bare, its_bare = (token.text.casefold().replace("'", "") for token in (one, found))
    if "'" in one.text + found.text and one.text[0].isupper() and bare == its_bare:  # McDonald's, McDonalds
        return True
    if _is_acronym(one.text) or (_is_acronym(found.text) and len(found.text) < _SHORTEST_TYPO):
        short, long = sorted((one.text, found.text), key=len)
        return long.endswith("s") and long[:-1].casefold() == short.casefold() and _is_acronym(long)
    if not one.text[0].isupper():
        return not bases(one.key).isdisjoint(bases(found.key))
    # A capital may mark a name, which is no verb: Go is not in "going", nor Windows in "window".
    forms = singulars(one.key) & singulars(found.key)
    if not forms or forms & _FIRST_NAMES:
        return False
    if one.key in forms:
        return not alone or opens or found.text[0].islower()
    return not alone and found.text[0].isupper()


def _is_acronym(word: str) -> bool:
    return word[1:] != word[1:].lower()


def _is_a_typo(one: Token, found: Token) -> bool:
    """Allows one slip, but not in the first letter: that would turn "million" into "billion"."""
    if one.key[0] != found.key[0] or min(len(one.key), len(found.key)) < _SHORTEST_TYPO:
        return False
    wanted, seen = (
        [regex.sub(r"(.)\1", r"\1", base) for base in bases(token.key) if len(base) >= _SHORTEST_TYPO]
        for token in (one, found)
    )
    return any(OSA.distance(left, right) <= 1 for left in wanted for right in seen)
