"""A "not" in the very clause that has the right number or name, which the wording's likeness would outweigh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.statements import Statement
from chatproof.text.words import absent, is_negative, names
from chatproof.validators.meaning.evidence import as_sentence
from chatproof.validators.meaning.steps import Inference, Steps, infer

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_NOT = regex.compile(
    r"""\b(?: (?P<verb>can)(?:not|'t) | (?P<will>won't) | (?P<verb>\w+)n't
            | (?P<verb>am|is|are|was|were|do|does|did|has|have|will|\w+'(?:s|re|ll))\ not )\b(?!\ (?:only|just)\b)""",
    _FLAGS,
)
_JOINT = regex.compile(
    r"[;:—(]|\ [-–]\ |,\ (?:and|which|whose?)\b|\b(?:but|so|while|though|although|if|unless|because|as\ long\ as)\b",
    _FLAGS,
)
# With one of these, a denial may be another way to set the same limit: "not more than", "not until".
_LIMITS = regex.compile(
    r"""\b(?:than|until|till|before|after|over|under|above|below|beyond|past|outside|exceed\w*|without|except|any\w*
        |no|nothing|need|have\ to|yet)\b""",
    _FLAGS,
)


@dataclass(frozen=True)
class Denial:
    """`affirmed` is the whole statement without its "not"."""

    statement: Statement
    affirmed: str


def denials_of(truth: str, statements: Sequence[Statement], question: str) -> Iterator[Denial]:
    """Clauses that deny something of a fact or a name of the truth, and are the only ones to mention it."""
    if is_negative(truth):
        return
    facts, named = unstated(firm_facts(truth), find_facts(question)), absent(names(truth), question)
    for statement in statements:
        if not (match := _NOT.search(statement.text)):
            continue
        before, after = statement.text[: match.start()], statement.text[match.end() :]
        clause = f"{_JOINT.split(before)[-1]} {_JOINT.split(after)[0]}"
        if any(word.casefold() not in truth.casefold() for word in _LIMITS.findall(clause)):
            continue
        rest = " ".join(
            [
                *_JOINT.split(before)[:-1],
                *_JOINT.split(after)[1:],
                *(one.text for one in statements if one != statement),
            ]
        )
        only_facts, only_names = unstated(facts, find_facts(rest)), absent(named, rest)
        if unstated(only_facts, find_facts(clause)) != only_facts or absent(only_names, clause) != only_names:
            yield Denial(statement, f"{statement.lead} {before}{match['verb'] or 'will'}{after}".strip())


def is_reversed(denial: Denial, truth: str) -> Steps[bool]:
    """Whether it fits better without its "not". That spares "not open on Monday" for "closed on Monday"."""
    denied, affirmed, truth = map(as_sentence, (denial.statement.whole, denial.affirmed, truth))
    found = yield from infer([(denied, truth), (truth, denied), (affirmed, truth), (truth, affirmed)])
    return _fit(found[2:]) > _fit(found[:2])


def _fit(inferences: Sequence[Inference]) -> float:
    return sum(one.entails - one.contradicts for one in inferences)
