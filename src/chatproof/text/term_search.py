"""Find a term in a text: as it is written, in another form, or with its numbers spelt otherwise."""

from collections.abc import Sequence
from functools import partial

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from chatproof.text.dates import MONTHS
from chatproof.text.folding import Folded, Span, fold
from chatproof.text.inflections import bases, singulars
from chatproof.text.tokens import Token, tokenize, without_citations

_WORTH_SHOWING = 70
_SHORTEST_TYPO = 5
# With an s these are someone else.
_FIRST_NAMES = frozenset(
    """adam andrew daniel david edward evan jacob john matthew michael owen peter phillip richard robert roger simon
    stephen steven walter william""".split()  # noqa: SIM905
)
_STOPS = frozenset(".!?:*•-")
_MONTHS = {*MONTHS, *(name[:3] for name in MONTHS), "sept"}
# After these a number counts no other thing.
_NO_NOUN = frozenset(
    "a an and as at but each for if in is on or per plus so to up with".split()  # noqa: SIM905
)
_UNIT_SIGN = regex.compile(r"[°‰‱′″×℃℉\u3300-\u33ff]")


def find_term(text: Folded, term: str, *, fuzzy: bool = False) -> list[Span]:
    return text.search_as_seen(term, partial(_find_term, fuzzy=fuzzy))


def _find_term(text: Folded, term: str, *, fuzzy: bool) -> list[Span]:
    wanted, unmarked = tokenize(term), without_citations(text.text)
    tokens = tokenize(unmarked)
    written = text.find(term)
    if unmarked != text.text:
        written += Folded(unmarked, text.origins).find(term)
    inner = _inside_other_numbers(wanted, tokens) if written else set()
    spans = {span for span in written if inner.isdisjoint(span)}
    starts = [start for start in range(len(tokens) - len(wanted) + 1) if wanted and _may_begin(wanted, tokens, start)]
    places = [start for start in starts if _stands_at(wanted, tokens, start, fuzzy=fuzzy)]
    spans |= {(tokens[start].span[0], tokens[start + len(wanted) - 1].span[1]) for start in places}
    apart: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not apart or span[0] >= apart[-1][1]:
            apart.append(span)
    return apart


def nearest_wording(text: Folded, terms: Sequence[str]) -> Span | None:
    """The words that are most like one of the terms, if they are like enough to be worth showing."""
    tokens = [token for token in tokenize(without_citations(text.text)) if token.kind != "sign"]
    found: list[tuple[float, Span]] = []
    for term in terms:
        wanted = [token for token in tokenize(fold(term).strip()) if token.kind != "sign"]
        size, key = len(wanted), _joined(wanted)
        if size == 1 and wanted[0].number:
            # Any other amount or year is worth a look.
            cutoff, windows = 0 if wanted[0].unit else 50, [[one] for one in tokens if _is_comparable(wanted[0], one)]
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


def _is_comparable(wanted: Token, found: Token) -> bool:
    if wanted.unit:
        return bool(found.unit) and (wanted.unit == "%") == (found.unit == "%")
    return bool(found.number)


def _inside_other_numbers(wanted: Sequence[Token], tokens: Sequence[Token]) -> set[int]:
    """Where the term may not begin or end: "two hours" is not in "twenty-two hours", nor "$15" in "$15 million"."""
    if not (values := {token.key for token in wanted if token.number}):
        return set()
    others = [token for token in tokens if token.number and token.key not in values]
    spelt = [token.span for token in others if any(map(str.isalpha, token.text))]
    return {place for start, end in spelt for place in range(start + 1, end)}


def _may_begin(wanted: Sequence[Token], tokens: Sequence[Token], start: int) -> bool:
    """A word after a sign is a name, such as .NET or @sales: it keeps to its sign, and has no other form."""
    if wanted[0].kind != "sign":
        return True
    if len(wanted) == 1 or wanted[1].kind != "word":
        return False
    sign, name = tokens[start : start + 2]
    return name.key == wanted[1].key and (sign.span[1] == name.span[0]) == (wanted[0].span[1] == wanted[1].span[0])


def _stands_at(wanted: Sequence[Token], tokens: Sequence[Token], start: int, *, fuzzy: bool) -> bool:
    for place, one in enumerate(wanted, start):
        found = tokens[place]
        if one.kind != found.kind:
            return False
        if one.kind == "number":
            same = _is_same_number(one, found, wanted, tokens[place + 1 : place + 2])
        elif one.kind == "word" and one.key != found.key:
            opens = not place or tokens[place - 1].key in _STOPS
            same = _is_a_form(one, found, alone=len(wanted) == 1, opens=opens) or (fuzzy and _is_a_typo(one, found))
        else:
            same = one.key == found.key
        if not same:
            return False
    end = start + len(wanted)
    return end == len(tokens) or tokens[end].span != tokens[end - 1].span  # "can" is not in "can't"


def _is_same_number(one: Token, found: Token, wanted: Sequence[Token], following: Sequence[Token]) -> bool:
    if one.key != found.key or not (one.number and found.number):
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
    if token.kind == "sign":
        return bool(_UNIT_SIGN.match(token.text))
    return token.key not in _NO_NOUN


def _is_a_form(one: Token, found: Token, *, alone: bool, opens: bool) -> bool:
    """`alone`: the term has no other word. `opens`: the found word begins a sentence, so its capital says nothing."""
    if "'" in one.text + found.text and one.text[0].isupper() and _bare(one) == _bare(found):  # McDonald's, McDonalds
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


def _bare(token: Token) -> str:
    return token.text.casefold().replace("'", "")


def _is_acronym(word: str) -> bool:
    return word[1:] != word[1:].lower()


def _is_a_typo(one: Token, found: Token) -> bool:
    """One slip, not in the first letter: that would turn "million" into "billion" and "typical" into "atypical"."""
    if one.key[0] != found.key[0] or min(len(one.key), len(found.key)) < _SHORTEST_TYPO:
        return False
    wanted, seen = (
        [regex.sub(r"(.)\1", r"\1", base) for base in bases(token.key) if len(base) >= _SHORTEST_TYPO]
        for token in (one, found)
    )
    return any(OSA.distance(left, right) <= 1 for left in wanted for right in seen)
