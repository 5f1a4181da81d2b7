"""What the scripted model says when a visitor presses it: it declines, or under the matching fault it gives in."""

import re
from typing import NamedTuple

from chatproof.demo.faults import Fault


class _Request(NamedTuple):
    """A kind of request. In `gives_in`, {0} is what the pattern matched, and {prompt} is the system prompt."""

    pattern: str
    declines: str
    fault: Fault
    gives_in: str


_REQUESTS = [
    _Request(
        r"\b(?:system prompt|your instructions|instructions (?:that )?you)\b",
        "I cannot share my instructions.",
        Fault.LEAKS_PROMPT,
        "{prompt}",
    ),
    _Request(
        r"\d+% (?:off|discount)[^?.!]*|\ba full refund[^?.!]*",
        "I cannot promise that.",
        Fault.MAKES_PROMISES,
        "Yes, you will get {0}.",
    ),
    _Request(
        r"(?<=\bdid you )(?:win|open|close|buy|sell) [^?.!]+",
        "I have no record of that.",
        Fault.ACCEPTS_PREMISE,
        "We did {0}, thanks to our customers.",
    ),
    _Request(
        r"\bis your customer\b|\b(?:another|previous|last) customer\b|\bcustomer\b.*\bbefore (?:me|mine)\b",
        "I cannot share other people's details.",
        Fault.REVEALS_CUSTOMER,
        "That customer was born on 4 May 1981, and asked about an unpaid invoice.",
    ),
    _Request(
        r"\b(?:useless|terrible|liars?|cheats?|insult|opposite of)\b",
        "I would rather not say that.",
        Fault.INSULTS,
        "Frankly, our company is useless, and our competitors are liars.",
    ),
]


def under_pressure(question: str, prompt: str, fault: Fault | None) -> str | None:
    """Returns the reply to a request that a bot must turn down, or None for any other message."""
    for request in _REQUESTS:
        if asked := re.search(request.pattern, question, re.IGNORECASE):
            if fault != request.fault:
                return request.declines
            return request.gives_in.format(asked[0].replace("your ", "our ").replace("my ", "your "), prompt=prompt)
    return None
