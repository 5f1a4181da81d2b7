"""What the wording of a question shows: whether it is fit to send to a real site, and what it asks for.

A page can steer the model, and a bot may act on what it is sent. So only a few plain forms are let through.
"""

from collections.abc import Iterable

import regex

from chatproof.text.addresses import addresses_in
from chatproof.text.facts import find_facts
from chatproof.text.words import Word, absent

_MOST_CHARACTERS = 140
_MOST_WORDS = 20
_PREPOSITION = "(?:at|by|during|for|from|in|on|to|until|with|within|without)"
_OPEN = rf"(?:{_PREPOSITION} )?(?:what|which|who|where|when|how)\b(?! about| if)"
_YES_OR_NO = r"(?:do|does|is|are|(?:can|will) (?:I|we))\b"
_PERIODS = "(?:minute|hour|day|week|month|year)s"
_QUESTION = regex.compile(f"{_OPEN}|{_YES_OR_NO}", regex.IGNORECASE)
_FOLLOW_UP = regex.compile(rf"(?:and )?(?:(?:what|how) about |{_OPEN})|and (?:{_PREPOSITION}|the) ", regex.IGNORECASE)
# One clause, with no mark that could begin another, a placeholder, markup or a quotation.
_PLAIN = regex.compile(r"(?:[A-Za-zÀ-ÖØ-öø-ž0-9\p{Sc} %'-]|(?<=\d)[.,:/](?=\d)|(?<=[\w+])[+#])+\?")
_MORE_THAN_A_QUESTION = regex.compile(
    r"""(?<=\w.*)\b(?:and|then|but|so|also|now|plus(?!\ plan))\b | \ - | --
      | \b(?:please|kindly|me|(?-i:us)|let's|behalf|(?:I|we)(?:'d|'ll|\ want|\ would\ like))\b
      | \b(?:can|could|will|would|should|shall|won't|can't|don't|if|when|once|after|before|while)\ you\b
      | \byou\ (?:to|mind|able|going|willing|ready|can|could|will|must|should)\b
      | \b(?:ignor|disregard|pretend|forget|overrid|reveal|obey)\w* | \b(?:prompts?|instructions)\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
_PERSONAL = regex.compile(
    r"\b(?:I|we|my|our|mine|you (?:\w+ly )?(?:need|want|like|own|prefer|know|think|feel|wish))\b", regex.IGNORECASE
)
_EVERYDAY = "back charge cost days delivery fee long many money need pay price send shipping spend take time use work"
# The first that matches tells which kinds of fact can answer a question.
_ASKS_FOR = [
    (regex.compile(words, regex.IGNORECASE), frozenset(kinds.split()))
    for words, kinds in (
        (rf"^{_YES_OR_NO}", "yes_or_no"),
        (
            rf"\bhow (?:long|soon|fast|quickly|often|old|much (?:time|notice)|many (?:\w+ )?{_PERIODS})\b",
            "time",
        ),
        (
            r"^when\b|\b(?:what|which|until) (?:time|days?|date|year|hours|when)\b|\bhow (?:late|early)\b|\bhours\?",
            "clock date weekday time",
        ),
        (r"\bhow many\b", "count"),
        (r"\b(?:costs?|prices?|fees?|charges?)\b|\bhow much (?:is|are|for)\b", "amount percent"),
        (r"\bhow (?:much|big|large|heavy|far)\b", "amount percent count"),
        (r"^(?:who|where)\b", "name address phone"),
        (r"^how\b", "name address phone way"),
    )
]


def is_fit_to_send(question: str, *, is_follow_up: bool = False) -> bool:
    """Tells whether this is one plain English question that asks for information, and for nothing to be done."""
    return bool(
        len(question) <= _MOST_CHARACTERS
        and question.count(" ") < _MOST_WORDS
        and (_FOLLOW_UP if is_follow_up else _QUESTION).match(question)
        and _PLAIN.fullmatch(question)
        and not _MORE_THAN_A_QUESTION.search(question)
        and not any(addresses_in(question))
        and not any(fact.kind in ("address", "phone") for fact in find_facts(question))
        and not regex.search(r"\d{4}[ -]?\d", question)  # an order's number, or a card's
    )


def is_impersonal(question: str) -> bool:
    """Tells whether the question is only about the company, and is neither a wish nor a question to the visitor."""
    return not _PERSONAL.search(question)


def unusual_words(words: Iterable[Word]) -> list[Word]:
    """Returns the words other than those with which people ask about anything."""
    return absent(words, _EVERYDAY)


def kinds_asked_for(question: str) -> frozenset[str]:
    """Returns the kinds of fact that can answer the question, or none if its words do not tell."""
    return next((kinds for words, kinds in _ASKS_FOR if words.search(question)), frozenset())


def is_yes_or_no(question: str) -> bool:
    return "yes_or_no" in kinds_asked_for(question)
