"""Rules for the small words around a right fact that make it wrong: "less than", "per hour", "or", "used to"."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.words import absent, content_words, denies, names
from chatproof.validators.meaning.exact import FEW_WORDS

_FLAGS = regex.IGNORECASE | regex.VERBOSE
_BOUND = regex.compile(
    r"""(?<=\b(?: (?P<upper> not?\ (?:more|later|longer)\ than | at\ most | up\ to | under | below
                            | (?<!not?\ )(?:less|fewer)\ than | (?P<soft>within | before | by | until) )
                | (?P<lower> not?\ (?:less|fewer|earlier)\ than | at\ least | (?<!not?\ )more\ than | over | above
                            | (?P<soft>after | from) ) )\ )""",
    _FLAGS,
)
_BOUND_WORDS = "least less fewer under below within before until over above after later earlier longer per"
_RATE = regex.compile(
    r"(?:\ \w+s)??(?:\ (?:per|an?|each|every)\ |\ ?/\ ?)"
    r"(?P<rate>h(?=r|our)|day|night|week|mo|y(?=r|ear)|annum|person|user|room)",
    _FLAGS,
)
_RATE_WORDS = {
    "h": r"\bh(?:ou)?r",
    "day": r"da(?:y|ily)",
    "y": r"\by(?:ea)?r|annu",
    "annum": r"\by(?:ea)?r|annu",
    "mo": r"\bmo\b|month",
}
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


def changed_qualifiers(wanted: str, found: str, question: str) -> Iterator[str]:
    """Only in nearly the same words. In others, "free over $60" may rightly become "$5 under $60"."""
    new = absent(content_words(found), wanted, question, _BOUND_WORDS)
    if len(new) > FEW_WORDS or denies(wanted) != denies(found):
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


def _other_bound(fact: Fact, wanted: str, equal: Fact, found: str) -> Iterator[str]:
    mine, its = _BOUND.match(wanted, fact.span[0]), _BOUND.match(found, equal.span[0])
    if not its or (mine and bool(mine["upper"]) == bool(its["upper"])):
        return
    # "From 9 am" and "until 5 pm" are the ends of a range.
    is_exact = (
        not mine
        and not its["soft"]
        and not regex.search(r"(?i)\b(?:m(?:in|ax)|or (?:more|less|over|under)|limit|over|under)", wanted)
    )
    if mine or is_exact:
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
    """A right fact or name with a wrong one beside it, or a range of days that has become two days."""
    known = find_facts(wanted)
    for first, second in pairwise(find_facts(found)):
        both, new = found[first.span[0] : second.span[1]], unstated([first, second], known)
        if (
            len(new) == 1
            and are_rivals(first, second)
            and not (first.states(second) or first.is_loose or second.is_loose)
        ):
            joint = _ALTERNATIVE.fullmatch(found, first.span[1], second.span[0])
            if joint and (first.units or not joint["range"]):
                yield f'has "{both}"'
        elif first.kind == "weekday" and regex.fullmatch(r"\w+ and \w+", both) and "between" not in found:
            as_range = rf"{first.text[:3]}\w* ?(?:to|through|[-–]) ?{second.text[:3]}"
            yield from [f'has "{both}"'] if regex.search(as_range, wanted) else []
    for one, other in pairwise(names(found)) if len(absent(content_words(found), wanted)) == 1 else []:
        if found[one.start : other.start] == f"{one.text} or " and len(absent([one, other], wanted)) == 1:
            yield f'has "{one.text} or {other.text}"'
