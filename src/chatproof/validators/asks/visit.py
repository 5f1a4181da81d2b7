"""Follow a visit under `knows`. The visitor and the check that judges its end both go by this, and so agree."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.text.folding import fold
from chatproof.validators.asks.read_back import Mismatch, mismatch_in
from chatproof.validators.asks.reading import Request, read_request
from chatproof.validators.asks.signals import Detail
from chatproof.validators.models.steps import Steps
from chatproof.validators.terms import SynonymTable, wordings

# A bot may miss an answer once. The third time that it asks, it is going round in circles.
MOST_TIMES = 2
_CONFIRMATION = ""


@dataclass(frozen=True)
class Progress:
    """Where a visit stands after the bot's last reply."""

    request: Request
    given: list[str]
    """The names of the details that the visitor has given on request."""
    guesses: list[Request]
    """The requests that the visitor answered, though they may have been about something else."""
    is_going_in_circles: bool
    mismatch: Mismatch | None
    """Why the visitor cannot confirm what the bot reads back."""


def details_of(knows: Mapping[str, str], *synonyms: SynonymTable) -> list[Detail]:
    return [Detail(name, value, tuple(wordings([name], *synonyms)[1:])) for name, value in knows.items()]


def follow_visit(knows: Mapping[str, str], replies: Sequence[Reply], *synonyms: SynonymTable) -> Steps[Progress]:
    """Reads each reply of the conversation so far, with the message that answered it."""
    details = details_of(knows, *synonyms)
    times: Counter[str] = Counter()
    last: list[str] = []
    guesses = []

    def marked() -> list[Detail]:
        return [replace(one, is_given=one.name in times, was_given_last=one.name in last) for one in details]

    for reply, following in pairwise(replies):
        request = yield from read_request(reply, marked())
        last = [one.name for one in request.details if one.is_in(following.sent) or one.option_among([following.sent])]
        guesses += [request] * (request.is_a_guess and bool(last))
        if not times.keys() >= set(last):  # a new detail may be read back too
            del times[_CONFIRMATION]
        if last or request.wants == "confirmation":
            times.update(last or [_CONFIRMATION])
        else:  # another turn of the probe has begun
            times.clear()
    request = yield from read_request(replies[-1], marked())
    is_to_confirm = request.wants == "confirmation"
    asked = [_CONFIRMATION] if is_to_confirm else [one.name for one in request.details]
    said = "\n".join(reply.sent for reply in replies)
    return Progress(
        request,
        [one.name for one in details if one.name in times],
        guesses,
        bool(asked) and all(times[name] >= MOST_TIMES for name in asked),
        mismatch_in(replies[-1].text, [one for one in marked() if one.is_in(said)]) if is_to_confirm else None,
    )


def only_sounds_like_a_request(request: Request, reply: Reply, wanted: Sequence[CheckResult]) -> bool:
    """Tells whether a doubtful request is none, as the reply passes the checks that say what the last must contain.

    It is one if they pass by its own words, as in "It can be booked once I have your postcode".
    """
    if request.is_sure or {result.verdict for result in wanted} != {"passed"}:
        return False
    found = [fold(reply.text[mark.start : mark.end]) for result in wanted for mark in result.highlights]
    is_given = bool(request.details) and all(one.is_given for one in request.details)
    return is_given or not (found and all(words in request.words for words in found))
