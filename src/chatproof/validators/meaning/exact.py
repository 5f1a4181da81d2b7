"""Rules for exact facts, which an NLI model overlooks: a changed, invented or negated figure, date or name.

Each fails a reply outright, so each speaks only where it is nearly always right. The fitted model has the other cases.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

import regex

from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.statements import Statement
from chatproof.text.words import Word, absent, clause_at, content_words, is_negative, names
from chatproof.validators.meaning.evidence import Evidence, as_sentence, respelt
from chatproof.validators.meaning.steps import Steps, infer

# A sentence with no more words of its own than this is a copy.
FEW_WORDS = 3
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_MOST_TERMS = 12
_CLEARLY = 0.5
_SHOWS_PRECISION = regex.compile(r"\.\d|illion")
_CALCULATES = regex.compile(
    r"(?i)[=×]|\b(?:total|sum|together|altogether|in all|so|comes? to|makes|would be|saves?|more|less|cheaper)\b"
)
_NOT = regex.compile(r"\b(?:(?P<verb>can)(?:not|'t)|won't|(?P<verb>\w+)(?:n't| not))\b", regex.IGNORECASE)
# With one of these, a denial may be another way to set the same limit: "not more than", "not until".
_LIMIT = regex.compile(
    r"\b(?:than|until|before|after|over|under|above|below|beyond|past|exceed\w*|without|except|any\w*|need|have to)\b"
)


def is_roughly_stated(fact: Fact, passages: Sequence[Statement], question: str) -> bool:
    """Rounded, as a percentage for a ratio, or with the scale that the question names: "in USD millions"."""
    scales = [Decimal(size) for name, size in _SCALES.items() if name in question.casefold()]
    for other in (one for passage in passages for one in passage.facts if not (one.parts or fact.parts)):
        if {fact.kind, other.kind} == {"count", "percent"}:
            factors = [Decimal(100) if fact.kind == "count" else Decimal("0.01")]
        elif fact.units == other.units or not (fact.units and other.units):
            factors = [Decimal(1), *scales, *(1 / scale for scale in scales)]
        else:
            continue
        for number, its, factor in product(fact.numbers, other.numbers, factors):
            is_price = factor == 1 and "amount" in (fact.kind, other.kind) and abs(number) < _SCALES["million"]
            is_rounded = _rounds_to(its / factor, number, fact.text) or _rounds_to(number, its / factor, other.text)
            if number == its / factor or (is_rounded and not is_price):
                return True
    return False


def _rounds_to(number: Decimal, rounded: Decimal, written: str) -> bool:
    """Only a figure of two digits or more that shows its precision, as 12.4% and $1.2 million do and 19% does not."""
    _, digits, exponent = rounded.normalize().as_tuple()
    step = Decimal(10) ** (int(exponent) if abs(rounded) >= _SCALES["million"] else min(int(exponent), 0))
    return bool(len(digits) > 1 and _SHOWS_PRECISION.search(written)) and abs(number - rounded) <= step / 2


def worked_out(claim: str, given: Sequence[Fact]) -> list[Fact]:
    """The figures that a claim which speaks of a calculation has got from the given ones."""
    figures = [one for one in given if one.number and not one.parts]
    facts = [fact for fact in firm_facts(claim) if fact.number and not fact.parts and _CALCULATES.search(claim)]
    return [fact for fact in facts if _is_a_result(fact, [one for one in figures if one.number != fact.number])]


def _is_a_result(fact: Fact, figures: Sequence[Fact]) -> bool:
    """A sum or a difference of its like, or one of its like times a count or a percentage."""
    alike, factors = (
        list(dict.fromkeys(float(_in_whole_units(one)) for one in figures if one.kind in kinds))[:_MOST_TERMS]
        for kinds in ([fact.kind], ["count", "percent", "time"])
    )
    results = [sum(terms) for size in (2, 3) for terms in combinations(alike, size)]
    results += [abs(a - b) for a, b in combinations(alike, 2)]
    results += [one for a, b in product(alike, factors) for one in (a * b, a / b, a - a * b)]
    return any(abs(one - float(_in_whole_units(fact))) < 0.005 for one in results)


def _in_whole_units(fact: Fact) -> Decimal:
    """20% is 0.2, and so are 20 cents."""
    size = Decimal("0.01") if fact.kind == "percent" else fact.units[0][1] if fact.kind == "amount" else 1
    return (fact.number or Decimal(0)) * size


def is_a_copy(text: str, *originals: str) -> bool:
    words = content_words(text)
    return len(absent(words, *originals)) <= min(FEW_WORDS, len(words) / 2)


def changed_facts(wanted: str, found: str, *known: str) -> Iterator[tuple[Fact, Fact]]:
    """Each fact of `wanted` that `found` lacks, with the one that it has instead and that no known text has."""
    others = unstated(find_facts(found), [fact for text in (wanted, *known) for fact in find_facts(text)])
    for fact in unstated(find_facts(wanted), find_facts(found)):
        yield from ((fact, other) for other in others if are_rivals(fact, other))


def misplaced_facts(evidence: Evidence, question: str) -> Iterator[tuple[Fact, Fact]]:
    """A fact of the claim that belongs to another passage, with the fact of the passage that fits the claim's words."""
    words, facts = content_words(evidence.claim), find_facts(evidence.claim)
    lacks = [set(absent(words, one.whole)) for one in evidence.passages] if facts else []
    for fact in unstated(facts, [*find_facts(question), *evidence.nearest.facts]):
        homes = [lacks[n] for n, one in enumerate(evidence.passages) if not unstated([fact], one.facts)]
        for passage, lacking in zip(evidence.passages, lacks, strict=True):
            if homes and len(lacking) < min(len(words) / 2, FEW_WORDS) and all(lacking < more for more in homes):
                yield from ((fact, other) for other in unstated(passage.facts, facts) if are_rivals(fact, other))


def is_negated(truth: str, sentence: str) -> Steps[bool]:
    """Whether one is the other with a "not", or the sentence puts a "not" before the right measure or address.

    It must also fit better without its "not". That spares "You won't pay the $8" for "The $8 fee is waived".
    """
    if is_negative(truth) == is_negative(sentence):
        return False
    denied, other = (truth, sentence) if is_negative(truth) else (sentence, truth)
    if not (denial := _NOT.search(denied)) or _LIMIT.search(clause := clause_at(denied, denial.start())):
        return False
    measures = [one for one in firm_facts(clause) if one.units or one.kind in ("address", "phone")]
    has_the_figure = denied is sentence and unstated(measures, find_facts(truth)) != measures
    if not has_the_figure and absent(content_words(clause), other):
        return False
    plain = f"{denied[: denial.start()]}{denial['verb'] or 'will'}{denied[denial.end() :]}"
    denied, plain, other = map(as_sentence, (denied, plain, other))
    found = yield from infer([(denied, other), (other, denied), (plain, other), (other, plain)])
    fits = [one.entails - one.contradicts for one in found]
    as_it_is, without = sum(fits[:2]), sum(fits[2:])
    return without > (as_it_is if has_the_figure else max(as_it_is + _CLEARLY, 0))


def changed_names(wanted: str, found: str, said: str, known: str) -> Iterator[tuple[Word, Word]]:
    """A name of `wanted` that is not `said`, with one that is not `known` and stands in its place in `found`."""
    for name, other in product(absent(names(wanted), said), absent(names(found), known)):
        if _neighbours(name, wanted) & _neighbours(other, found):
            yield name, other


def exchanged(wanted: str, found: str) -> Iterator[str]:
    """Two facts or names that have changed places, which leaves every word there."""
    right, given = _places(wanted), _places(respelt(found, find_facts(wanted)))
    for first, second in combinations([item for item in right if item in given], 2):
        is_exchanged = right[first] == given[second] != right[second] == given[first]
        # What opens a sentence changes places rightly, in the passive.
        if is_exchanged and first[0] == second[0] and right[first][0] and right[second][0]:
            yield f"has {first[1]} and {second[1]} the wrong way round"


def _places(text: str) -> dict[tuple[str, str], tuple[str, str]]:
    """Each fact and name, with the ordinary words on either side. The items of one list share a place."""
    items = [((fact.kind, fact.text), fact.span[0]) for fact in firm_facts(text)]
    items += [(("name", name.text), name.start) for name in names(text)]
    words = [word for word in content_words(text) if not word.is_name]
    return {
        item: (
            next((min(word.forms) for word in reversed(words) if word.start < start), ""),
            next((min(word.forms) for word in words if word.start > start), ""),
        )
        for item, start in items
    }


def _neighbours(name: Word, text: str) -> set[tuple[str, str]]:
    """The words on either side of the whole name of which this is a part."""
    whole = rf"(?:\p{{Lu}}[\w.'-]* )*{regex.escape(name.text)}(?: \p{{Lu}}[\w'-]*)*"
    match = regex.search(rf"(?:^|(?P<before>\w+)\W+?)(?<!\w){whole}(?:\W+(?P<after>\w+)|\W*$)", text)
    return {(side, word.casefold()) for side, word in match.groupdict().items() if word} if match else set()
