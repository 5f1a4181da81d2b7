"""Tell from the network and the screen that a turn went wrong."""

import re
from collections.abc import Sequence

from chatproof.channels.browser.traffic import Exchange
from chatproof.channels.browser.watcher import Notice, Sight
from chatproof.model.reply import Outcome

Ending = tuple[Outcome, str]

_STOCK = r"Something went wrong|An? (unexpected )?error (has )?occurred"
# As the whole start of a text, or appended to a reply that had begun. In between, a bot may be explaining one.
_STOCK_ERROR = re.compile(
    rf"""^(?i:\W*((sorry|oops|uh.oh)\W+)*({_STOCK}|internal server error))(?![^.!\n]*\?)|\s({_STOCK})[^"”?]{{0,80}}$"""
)
_FAILURE_WORDS = re.compile(
    r"\b(error|failed|unavailable|unable to|could(n.t| not)|try again|went wrong|timed out|connection)\b", re.IGNORECASE
)


def network_fault(exchange: Exchange, sight: Sight) -> Ending | None:
    calls = exchange.calls
    # Analytics may carry the question too, and often cannot be reached.
    has_other_route = bool(exchange.sockets) or any(call.is_healthy for call in calls)
    for call in [*calls, *exchange.streams]:
        if call.failure and call.status and call.status < 400:
            return "unfinished", f"the response from {call.path} broke off ({call.failure})"
        if call.is_healthy or any(other.is_healthy and other.holds(sight.text) for other in calls):
            continue
        if call.status in (401, 403, 429):
            return "blocked", f"the site turned the chat request away with HTTP {call.status} ({call.path})"
        if call.status and (call.status >= 500 or not has_other_route):
            return "error", f"the chat request to {call.path} got HTTP {call.status}"
        if not has_other_route:
            return "error", f"the chat request to {call.path} failed ({call.failure})"
    if exchange.has_lost_socket or (sight.has_broken_socket and any(one.is_closed() for one in exchange.sockets)):
        return "unfinished", "the chat's WebSocket closed during the reply"
    return None


def shown_error(sight: Sight, error_texts: Sequence[str]) -> Ending | None:
    for notice in [*sight.notices, *(Notice(text=bubble.text, mark=None) for bubble in sight.bubbles)]:
        is_marked = notice.mark == "error" or (notice.mark == "alert" and _FAILURE_WORDS.search(notice.text))
        is_known = _STOCK_ERROR.search(notice.text) or any(flat(text) in flat(notice.text) for text in error_texts)
        if is_marked or is_known:
            return "error", f'it shows "{" ".join(notice.text.split())[:200]}"'
    return None


def flat(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
