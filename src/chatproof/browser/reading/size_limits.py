"""Tell that a reply is over one of its limits."""

import re

from chatproof.browser.reading.page_snapshot import Excess, Snapshot
from chatproof.browser.traffic.exchange import Exchange, Route
from chatproof.wire.limits import MOST_CHARACTERS, MOST_MARKUP, OPENING

_TAG = re.compile(r"<[^<>]*>")
# Well over the limit, as not all of a field need be shown.
_FLOOD = 5 * MOST_CHARACTERS


def excess_seen(snapshot: Snapshot, exchange: Exchange) -> Excess | None:
    if snapshot.excess:
        return snapshot.excess
    text = "".join(run.gap + run.text for line in snapshot.lines for run in line.runs if not run.mark).strip()
    if len(text) > MOST_CHARACTERS:
        return Excess(limit="characters", opening=text[:OPENING])
    return Excess(limit="response", opening=text[:OPENING]) if _is_too_large(exchange) else None


def excess_heard(exchange: Exchange) -> Excess | None:
    """For a page that is too busy drawing the reply to say what it shows."""
    if _is_too_large(exchange):
        return Excess(limit="response", opening="")
    for text in (text for route in exchange.own_routes for text in _speech(route) if len(text) > _FLOOD):
        if len(_TAG.sub("", text)) > _FLOOD:
            return Excess(limit="characters", opening="")
        if len(text) > MOST_MARKUP:
            return Excess(limit="markup", opening="")
    return None


def _is_too_large(exchange: Exchange) -> bool:
    is_any = any(route.is_too_large for route in exchange.routes)  # cheap, and nearly always false
    return is_any and any(route.is_too_large for route in exchange.own_routes)


def _speech(route: Route) -> list[str]:
    """The shortest reading of each field, as a server may send the whole text so far again and again."""
    if route.size <= _FLOOD or (payload := route.payload()).is_opaque:
        return []
    text_fields = sorted((one for one in payload.text_fields[:-1] if one.may_be_speech), key=lambda one: -len(one.text))
    return list({one.path: one.text for one in text_fields}.values())
