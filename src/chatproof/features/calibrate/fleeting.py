"""The facts that belong to one moment or one conversation, and are no part of the answer."""

from datetime import date

import regex

from chatproof.text.facts import Fact, find_facts

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_NOW = regex.compile(
    r"""\b(?:(?:it|time|date)(?:'s|\ is)\ (?:now|currently) | (?:now|currently),?\ it(?:'s|\ is) | today\ is
        | (?:current|local|today's)\ (?:time|date)(?:\ is|:) | as\ of(?=\ \d+:\d) )\ """,
    _FLAGS,
)
_AND_ITS_DAY = regex.compile(r",? (?:\p{Lu}{2,4},? )?(?:on |at )?(?:the )?")
_LABEL = regex.compile(
    r"""(?:\b(?:order|ticket|case|return|booking|request|confirmation|tracking|transaction|reference|ref|id)
        (?:\ (?:number|no|id|code))?(?:\ is)?\W{1,3}|\#)$""",
    _FLAGS,
)
_ASKS_FOR_ONE = regex.compile(r"\b(?:number|reference|id|code)\b", regex.IGNORECASE)
_SHORTEST_REFERENCE = 4


def moments(text: str) -> list[Fact]:
    """The time and date of the reply itself. Samples taken within a minute all agree on them."""
    day = date.today()
    today = {("year", day.year), ("month", day.month), ("day", day.day)}
    after_a_cue = {cue.end() for cue in _NOW.finditer(text)}
    found: list[Fact] = []
    for fact in (one for one in find_facts(text) if one.kind in ("clock", "date", "weekday")):
        goes_on = bool(found and _AND_ITS_DAY.fullmatch(text, found[-1].span[1], fact.span[0]))
        if fact.span[0] in after_a_cue or goes_on or today <= fact.parts:
            found.append(fact)
    return found


def is_a_reference(fact: Fact, statement: str, question: str) -> bool:
    """As a ticket's number, which a bot may well issue anew. One that was asked for is the answer."""
    has_the_shape = fact.kind in ("count", "code", "phone") and len(fact.text) >= _SHORTEST_REFERENCE
    return has_the_shape and bool(_LABEL.search(statement[: fact.span[0]])) and not _ASKS_FOR_ONE.search(question)
