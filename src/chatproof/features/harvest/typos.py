"""Spell out what visitors abbreviate or mistype. An embedding makes little of "pasword", or of "r u open"."""

import re
from collections.abc import Iterator

_SHORT_FORMS = """u/you ur/your pls/please plz/please hrs/hours wat/what wht/what wen/when abt/about
    acct/account pw/password pwd/password appt/appointment msg/message addr/address qty/quantity
    wheres/where whens/when hows/how b4/before cud/could shud/should wud/would teh/the"""
# Only these are corrected, as without a dictionary "desert" would be a typo of "dessert".
_OFTEN_ASKED_ABOUT = """account address allowed appointment available balance baggage booking breakfast business cancel
    cancellation change company complaint confirmation connect create credit customer damaged delete deliver delivery
    deposit discount doctor download email exchange flight forgot guarantee included insurance integration interest
    international internet invoice language location luggage membership message method minimum mobile mortgage
    newsletter notification number opening order package parcel parking password payment please policy prescription
    pricing privacy product profile purchase receipt receive received refund register reservation reset return returns
    schedule security service services shipping statement student subscription support tomorrow tracking transfer
    unsubscribe update upgrade username voucher warranty website withdraw"""
_WORDS_THEMSELVES = """booing compliant conformation crate crete fight locution massage opining paring perking shopping
    sipping tacking tracing tricking trucking withdrew"""
_VOWELS = "aeiou"
_SHORTEST = 6
# Elsewhere "R" may be a language, or a size.
_ARE = re.compile(r"\br(?= (?:u|ur|you|your|the|there)\b)", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w.@-])[a-z][a-z4]*(?![\w@-]|\.\w)", re.IGNORECASE)


def _misspellings(word: str) -> Iterator[str]:
    """A letter is doubled or dropped, two change places, or a vowel is wrong. A short word would become another."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + letter * 2 + tail
        if tail and len(word) >= _SHORTEST:
            yield from (head + tail, head + tail[0] + letter + tail[1:])
        if letter in _VOWELS and len(word) > _SHORTEST:
            yield from (head + vowel + tail for vowel in _VOWELS)


_RIGHT = {*_OFTEN_ASKED_ABOUT.split(), *_WORDS_THEMSELVES.split()}
_MEANT = {typo: word for word in _OFTEN_ASKED_ABOUT.split() for typo in _misspellings(word) if typo not in _RIGHT}
_MEANT |= dict(pair.split("/") for pair in _SHORT_FORMS.split())


def corrected(text: str) -> str:
    return _WORD.sub(lambda word: _MEANT.get(word[0].lower(), word[0]), _ARE.sub("are", text))
