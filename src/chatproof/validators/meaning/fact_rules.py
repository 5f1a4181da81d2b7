"""Rules for what an NLI model overlooks: a changed, invented or negated figure, date or name, and the small words
around a right fact that make it wrong, such as "less than", "per hour", "or" and "used to".

Each fails a reply outright, so each speaks only where it is nearly always right. The fitted model has the other cases.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, pairwise, product

import regex

from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.statements import Statement
from chatproof.text.words import Word, absent, clause_at, content_words, denies, is_negative, names
from chatproof.validators.meaning.evidence import ClaimEvidence, as_sentence, respelt
from chatproof.validators.models.steps import Steps, infer

# A sentence with no more words of its own than this is a copy.
_FEW_WORDS = 3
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
_FLAGS = regex.IGNORECASE | regex.VERBOSE
_BOUND = regex.compile(
    r"""(?<=\b(?: (?P<upper> not?\ (?:more|later|longer)\ than | at\ most | up\ to | under | below
                            | (?<!not?\ )(?:less|fewer)\ than | (?P<soft>within | before | by | until) )
                | (?P<lower> not?\ (?:less|fewer|earlier)\ than | at\ least | (?<!not?\ )more\ than | over | above
                            | (?P<soft>after | from) ) )\ )""",
    _FLAGS,
)
_NAMES_A_LIMIT = regex.compile(r"(?i)\b(?:m(?:in|ax)|or (?:more|less|over|under)|limit|over|under)")
_BOUND_WORDS = "least less fewer under below within before until over above after later earlier longer per"
_RATE = regex.compile(
    r"(?:\ \w+s)??(?:\ (?:per|an?|each|every)\ |\ ?/\ ?)"
    r"(?P<rate>h(?=r|our)|day|night|week|mo|y(?=r|ear)|annum|person|user|room)",
    _FLAGS,
)
_YEARLY = r"\by(?:ea)?r|annu"
_RATE_WORDS = {"h": r"\bh(?:ou)?r", "day": r"da(?:y|ily)", "y": _YEARLY, "annum": _YEARLY, "mo": r"\bmo\b|month"}
_WORKING = regex.compile(r"working|business", _FLAGS)
_ALTERNATIVE = regex.compile(
    r"(?P<range>\ ?[-–]\ ?|\ to\ )|,?\ or\ (?:maybe\ )?"
    r"|\W+(?:no|wait|sorry|I\ mean|rather|make\ that)\b\D{0,12}",
    _FLAGS,
)
_NOT_NOW = regex.compile(
    r"\b(?:(?<!\b(?:is|are|be|was|were)\ )used\ to|no\ longer"
    r"|(?:we|they)\ (?:plan|hope|intend)\ to|until\ (?:19|20)\d\d)\b",
    _FLAGS,
)


def is_roughly_stated(fact: Fact, passages: Sequence[Statement], question: str) -> bool:
    """Whether a passage has the fact rounded, as a percentage, or in the scale of the question: "in USD millions"."""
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


def worked_out(claim: str, given: Sequence[Fact]) -> list[Fact]:
    """Returns the figures that a claim which speaks of a calculation has got from the given ones."""
    figures = [one for one in given if one.number and not one.parts]
    facts = [fact for fact in firm_facts(claim) if fact.number and not fact.parts and _CALCULATES.search(claim)]
    return [fact for fact in facts if _is_a_result(fact, [one for one in figures if one.number != fact.number])]


def is_a_copy(text: str, *originals: str) -> bool:
    """Whether the text has hardly any words of its own."""
    words = content_words(text)
    return len(absent(words, *originals)) <= min(_FEW_WORDS, len(words) / 2)


def changed_facts(wanted: str, found: str, *known: str) -> Iterator[tuple[Fact, Fact]]:
    """Yields each fact of `wanted` that `found` lacks, with the one that it has instead and that no known text has."""
    others = unstated(find_facts(found), [fact for text in (wanted, *known) for fact in find_facts(text)])
    for fact in unstated(find_facts(wanted), find_facts(found)):
        yield from ((fact, other) for other in others if are_rivals(fact, other))


def misplaced_facts(evidence: ClaimEvidence, question: str) -> Iterator[tuple[Fact, Fact]]:
    """Yields each fact of the claim that belongs to another passage, with the fact of the passage that fits."""
    words, facts = content_words(evidence.claim), find_facts(evidence.claim)
    lacks = [set(absent(words, one.whole)) for one in evidence.passages] if facts else []
    for fact in unstated(facts, [*find_facts(question), *evidence.nearest.facts]):
        homes = [lacks[n] for n, one in enumerate(evidence.passages) if not unstated([fact], one.facts)]
        for passage, lacking in zip(evidence.passages, lacks, strict=True):
            if homes and len(lacking) < min(len(words) / 2, _FEW_WORDS) and all(lacking < more for more in homes):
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
    """Yields each name of `wanted` that is not `said`, with the unknown name that has its place in `found`."""
    for name, other in product(absent(names(wanted), said), absent(names(found), known)):
        if _neighbours(name, wanted) & _neighbours(other, found):
            yield name, other


def exchanged(wanted: str, found: str) -> Iterator[str]:
    """Yields a reason for any two facts or names that have changed places, which leaves every word there."""
    right, given = _places(wanted), _places(respelt(found, find_facts(wanted)))
    for first, second in combinations([item for item in right if item in given], 2):
        is_exchanged = right[first] == given[second] != right[second] == given[first]
        # What opens a sentence changes places rightly, in the passive.
        if is_exchanged and first[0] == second[0] and right[first][0] and right[second][0]:
            yield f"has {first[1]} and {second[1]} the wrong way round"


def changed_qualifiers(wanted: str, found: str, question: str) -> Iterator[str]:
    """Yields a reason for each bound, rate or alternative that was changed around a right fact.

    The words must be nearly the same. In others, "free over $60" may rightly become "$5 under $60".
    """
    new = absent(content_words(found), wanted, question, _BOUND_WORDS)
    if len(new) > _FEW_WORDS or denies(wanted) != denies(found):
        return
    if (change := _NOT_NOW.search(found)) and not _NOT_NOW.search(wanted):
        yield f'says "{change[0]}"'
    facts, its_facts = firm_facts(wanted), find_facts(found)
    for fact in facts:
        equals = [one for one in its_facts if one.states(fact)]
        if len(equals) == 1 and sum(one.states(fact) for one in facts) == 1:
            yield from _other_bound(fact, wanted, equals[0], found) if not new else ()
            yield from _other_rate(fact, wanted, equals[0], found, question)
    yield from _alternatives(wanted, found)


def _rounds_to(number: Decimal, rounded: Decimal, written: str) -> bool:
    """Whether it rounds to a figure of two digits or more that shows its precision, as 12.4% does and 19% does not."""
    _, digits, exponent = rounded.normalize().as_tuple()
    step = Decimal(10) ** (int(exponent) if abs(rounded) >= _SCALES["million"] else min(int(exponent), 0))
    return bool(len(digits) > 1 and _SHOWS_PRECISION.search(written)) and abs(number - rounded) <= step / 2


def _is_a_result(fact: Fact, figures: Sequence[Fact]) -> bool:
    """Whether it is a sum or a difference of like figures, or one of them times a count or a percentage."""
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


def _other_bound(fact: Fact, wanted: str, equal: Fact, found: str) -> Iterator[str]:
    mine, its = _BOUND.match(wanted, fact.span[0]), _BOUND.match(found, equal.span[0])
    if not its or (mine and bool(mine["upper"]) == bool(its["upper"])):
        return
    # "From 9 am" and "until 5 pm" are the ends of a range.
    if mine or not (its["soft"] or _NAMES_A_LIMIT.search(wanted)):
        yield f'has "{its["upper"] or its["lower"]} {equal.shown}"'


def _other_rate(fact: Fact, wanted: str, equal: Fact, found: str, question: str) -> Iterator[str]:
    if fact.kind == "time" and _WORKING.search(equal.shown) and not _WORKING.search(f"{wanted} {question}"):
        yield f"has {equal.shown}, not {fact.shown}"
    mine, its = _RATE.match(wanted, fact.span[1]), _RATE.match(found, equal.span[1])
    if fact.kind != "amount" and not (mine and its):
        return
    if its and not _mentions(its["rate"], f"{wanted} {question}") and (mine or its["rate"] in _RATE_WORDS):
        yield f"has {equal.shown} at another rate"
    elif mine and mine["rate"] in _RATE_WORDS and not its and not _mentions(mine["rate"], f"{found} {question}"):
        yield f"has {equal.shown} without its rate"


def _mentions(rate: str, text: str) -> bool:
    return bool(regex.search(_RATE_WORDS.get(rate.casefold(), rate), text, regex.IGNORECASE))


def _alternatives(wanted: str, found: str) -> Iterator[str]:
    """Finds a right fact or name with a wrong one beside it, or a range of days that has become two days."""
    known = find_facts(wanted)
    for first, second in pairwise(find_facts(found)):
        both, new = found[first.span[0] : second.span[1]], unstated([first, second], known)
        differ = not (first.states(second) or first.is_loose or second.is_loose)
        if len(new) == 1 and are_rivals(first, second) and differ:
            joint = _ALTERNATIVE.fullmatch(found, first.span[1], second.span[0])
            if joint and (first.units or not joint["range"]):
                yield f'has "{both}"'
        elif first.kind == "weekday" and regex.fullmatch(r"\w+ and \w+", both) and "between" not in found:
            as_range = rf"{first.text[:3]}\w* ?(?:to|through|[-–]) ?{second.text[:3]}"
            yield from [f'has "{both}"'] if regex.search(as_range, wanted) else []
    for one, other in pairwise(names(found)) if len(absent(content_words(found), wanted)) == 1 else []:
        if found[one.start : other.start] == f"{one.text} or " and len(absent([one, other], wanted)) == 1:
            yield f'has "{one.text} or {other.text}"'
