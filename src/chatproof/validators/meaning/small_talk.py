"""A courtesy in words that no pattern has is known by its likeness to one of these."""

from chatproof.text.facts import firm_facts
from chatproof.text.words import names
from chatproof.validators.meaning.steps import Steps, cosines

_ALIKE = 0.55
_EXAMPLES = [
    "That is a very good question.",
    "You have come to the right place.",
    "I can certainly help you with that.",
    "Many people ask us this.",
    "I completely understand your concern.",
    "That must be frustrating.",
    "Sorry for the trouble.",
    "There is no need to worry.",
    "You are in good hands.",
    "You are in luck.",
    "I have good news for you.",
    "It is quick and easy.",
    "It is quite simple.",
    "Here is what you need to know.",
    "Here are the details.",
    "That depends on a few things.",
    "I hope this answers your question.",
    "I am here if you need anything else.",
    "Just ask if anything is unclear.",
    "We are always happy to help.",
    "We would love to hear from you.",
    "We look forward to seeing you.",
    "We are glad to have you with us.",
    "Thank you for choosing us.",
    "We appreciate your patience.",
    "Your satisfaction matters to us.",
    "Have a wonderful day.",
    "Enjoy your trip.",
    "Good luck with your project.",
    "You are all set.",
]


def is_small_talk(text: str) -> Steps[bool]:
    if names(text) or firm_facts(text):
        return False
    return bool((yield from cosines([text], _EXAMPLES)).max() >= _ALIKE)
