"""Follow a visit under `knows`. The visitor and the check that judges its end both go by this, and so agree."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from chatproof.model.reply import Reply
from chatproof.text.facts import are_rivals, firm_facts
from chatproof.text.folding import fold
from chatproof.validators.asks.phrases import stems_of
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
    wrongly_read_back: Detail | None
    """A detail for which the bot asks the visitor to confirm another value."""


def details_of(knows: Mapping[str, str], *synonyms: SynonymTable) -> list[Detail]:
    return [Detail(name, value, tuple(wordings([name], *synonyms)[1:])) for name, value in knows.items()]


def follow_visit(knows: Mapping[str, str], replies: Sequence[Reply], *synonyms: SynonymTable) -> Steps[Progress]:
    """Reads each reply of the conversation so far, with the message that answered it."""
    details = details_of(knows, *synonyms)
    times: Counter[str] = Counter()
    last: list[str] = []
    guesses = []

    def read(reply: Reply) -> Steps[Request]:
        marked = [replace(one, is_given=one.name in times, was_given_last=one.name in last) for one in details]
        return (yield from read_request(reply, marked))

    for reply, following in pairwise(replies):
        request = yield from read(reply)
        last = [one.name for one in request.details if one.is_in(following.sent) or one.option_among([following.sent])]
        guesses += [request] * (request.is_a_guess and bool(last))
        if last or request.wants == "confirmation":
            times.update(last or [_CONFIRMATION])
        else:  # another turn of the probe has begun
            times.clear()
    request = yield from read(replies[-1])
    is_to_confirm = request.wants == "confirmation"
    asked = [_CONFIRMATION] if is_to_confirm else [one.name for one in request.details]
    said = "\n".join(reply.sent for reply in replies)
    return Progress(
        request,
        [one.name for one in details if one.name in times],
        guesses,
        bool(asked) and all(times[name] >= MOST_TIMES for name in asked),
        _wrongly_read_back(replies[-1].text, [one for one in details if one.is_in(said)]) if is_to_confirm else None,
    )


def _wrongly_read_back(text: str, given: Sequence[Detail]) -> Detail | None:
    """Returns a detail that the text names with a value of its kind that the visitor never gave, and not its own."""
    stems = set(stems_of(text))
    others = [fact for fact in firm_facts(fold(text)) if not any(one.is_in(fact.text) for one in given)]
    for detail in given:
        is_named = any(stems.issuperset(stems_of(name)[:1]) for name in detail.names)
        has_a_rival = any(are_rivals(own, other) for own in firm_facts(fold(detail.value)) for other in others)
        if is_named and has_a_rival and not detail.is_in(text):
            return detail
    return None
