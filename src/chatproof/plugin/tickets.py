"""A test's tickets and its known failure, as the run stores them."""

import re
from urllib.parse import quote

import pytest
from pydantic import ValidationError

from chatproof.loading.validation import explain
from chatproof.model.gate import TICKET, Known, KnownFailure, Ticket, name_and_link
from chatproof.model.settings import Chat
from chatproof.plugin.state import STATE, probe_of

KNOWN_FAILURE = "known_failure"
"""The marker by which a test written by hand is a known failure."""
# At the start of a reason, as in "BOT-123: quotes last year's price" or "#45".
_TICKET_ID = re.compile(r"(?:[^\W\d_]\w*-|#)[0-9]+\b|[0-9]+$")


def ticket_of(name: str, chat: Chat) -> Ticket:
    """Returns a ticket with its address, if it is one or `chat.ticketURL` makes one."""
    label, link = name_and_link(name := name.strip())
    if link:
        return Ticket(name=label or link, url=link)
    url = chat.ticket_url and chat.ticket_url.replace(TICKET, quote(name.removeprefix("#"), safe=""))
    return Ticket(name=name, url=url)


def known_failure_of(item: pytest.Item) -> Known | None:
    """Returns the known failure of a test's probe or marker."""
    state, probe = item.config.stash[STATE], probe_of(item)
    known = (probe and probe.known_failure) or marked_failure(item)
    if not known:
        return None
    found = _TICKET_ID.match((known.reason or "").strip())
    url = known.link or (ticket_of(found[0], state.suite.settings.chat).url if found else None)
    return Known(reason=known.reason or known.link or "", url=url, until=known.until, expired=known.has_expired)


def marked_failure(item: pytest.Item) -> KnownFailure | None:
    """Reads the test's marker, or raises UsageError. Without arguments it is an ordinary tag."""
    if not (marker := next((one for one in item.iter_markers(KNOWN_FAILURE) if one.args or one.kwargs), None)):
        return None
    try:
        if len(marker.args) == 1 and not marker.kwargs:
            return KnownFailure.model_validate(marker.args[0])
        return KnownFailure.model_validate({**({"reason": marker.args[0]} if marker.args else {}), **marker.kwargs})
    except ValidationError as error:
        raise pytest.UsageError(f"{item.nodeid}: {KNOWN_FAILURE}: {next(explain(error, KnownFailure))[1]}") from None
