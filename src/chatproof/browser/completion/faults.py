"""Tell from the network and the screen that a turn went wrong, or that its reply is over a size limit."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from chatproof.browser.blocked.blockers import BlockReason, blocked_on_the_wire
from chatproof.browser.blocked.refused_requests import REFUSING, is_tracker
from chatproof.browser.completion.observation import Ending
from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.reply_text import Reading
from chatproof.browser.traffic.exchange import Call, NetworkExchange, Route
from chatproof.model.reply import Outcome
from chatproof.model.settings import Chat
from chatproof.text.error_texts import error_reason, is_error_text
from chatproof.text.service_notices import is_a_notice
from chatproof.wire.blocked import blocker_hinted
from chatproof.wire.events import quoted
from chatproof.wire.limits import MOST_CHARACTERS, MOST_MARKUP, OPENING, OVER

_FAILURE_WORDS = re.compile(
    r"\b(error|failed|unavailable|unable to|could(n.t| not)|try again|went wrong|timed out|connection)\b", re.IGNORECASE
)
_TAG = re.compile(r"<[^<>]*>")
# Well over the limit, as not all of a field need be shown.
_FLOOD = 5 * MOST_CHARACTERS


class CutOff(NamedTuple):
    """The end of a turn whose reply cannot be read as a whole."""

    reason: str
    opening: str = ""
    outcome: Outcome = "unfinished"


def fault_in(snapshot: PageSnapshot, reading: Reading, exchange: NetworkExchange, chat: Chat) -> Ending | None:
    """Return the ending for a turn in which the network or the screen shows a failure."""
    on_the_wire, shown = network_fault(exchange, reading), _shown_error(snapshot, reading, chat.error_texts)
    is_lost = any(route.failure for route in exchange.own_calls) or any(route.ended_at for route in exchange.sockets)
    if shown and on_the_wire and on_the_wire[0] == "unfinished" and not (reading.match or is_lost):
        return shown[0], f"{shown[1]}, and {on_the_wire[1]}"
    return on_the_wire or shown or _given_up(snapshot, reading, exchange, PATIENCE * chat.quiet_time / 1000)


def network_fault(exchange: NetworkExchange, reading: Reading) -> Ending | None:
    """Return the ending for a request or socket that failed, was refused, or reported an error."""
    if exchange.scripted_failure:
        return "error", exchange.scripted_failure
    calls, route = exchange.calls, reading.route
    if exchange.has_question and not route and (unreached := never_reached(exchange)):
        return unreached
    # Analytics may carry the question too, and often cannot be reached.
    has_other_route = bool(exchange.sockets) or any(call.is_healthy for call in calls)
    came_whole = route is not None and (not isinstance(route, Call) or (route.is_healthy and route.carries_question))
    if reason := blocked_on_the_wire(exchange, reading, came_whole=came_whole):
        return "blocked", reason
    for call in dict.fromkeys([*exchange.own_calls, *([route] if isinstance(route, Call) else [])]):
        if call.failure and call.status and call.status < 400:
            return "unfinished", f"the response from {call.path} broke off ({call.failure})"
        if call.is_healthy or came_whole or call.status in REFUSING:
            continue
        if call.status == 413:
            return "not_sent", f"the server refused the question as too long (HTTP 413 from {call.path})"
        if call.status and (call.status >= 500 or not has_other_route):
            return "error", f"the chat request to {call.path} got HTTP {call.status}"
        if not has_other_route:
            return "error", f"the chat request to {call.path} failed ({call.failure})"
    # A socket that was opened for this one question ends with its reply.
    lost = [one for one in exchange.sockets if one.ended_at and (one.is_broken or not one.is_new)]
    if any(socket.payload().closing(None) != "turn" for socket in lost):
        return "unfinished", "the chat's WebSocket closed during the reply"
    # Where the reply came the same way as the question, what else carried the question is not the bot.
    is_direct = route is not None and route in exchange.own_routes and route.carries_question
    speakers = [one for one in exchange.own_routes if not is_direct or (route and one.path == route.path)]
    reported = (_reported(one, reading) for one in dict.fromkeys([*speakers, *filter(None, [route])]))
    return next(filter(None, reported), None)


def never_reached(exchange: NetworkExchange) -> Ending | None:
    """Tell, for a turn without a reply, that the question cannot have got to the bot for want of a connection."""
    routes = [route for route in exchange.routes if not is_tracker(route.url)]
    if any(route.carries_question and not route.never_connected for route in routes):
        return None
    failed = [one for one in routes if one.never_connected and not (isinstance(one, Call) and one.is_routine)]
    if not (route := next((one for one in routes if one.carries_question), next(iter(failed), None))):
        return None
    host = urlsplit(route.url).netloc.rpartition("@")[2]
    return "unreadable", f"the widget could not connect to {host} ({route.failure}); check that the site is up"


def missing_end(exchange: NetworkExchange, reading: Reading, learned: LearnedSignals) -> Ending | None:
    """Tell, once nothing more is waited for, that the stream which brought the text has not finished the reply."""
    if not reading.match:
        return None
    route, text_field = reading.match.route, reading.match.text_field
    payload, is_in_mid_sentence = route.payload(), reading.stops_in_mid_sentence
    decoder = payload.decoder
    if payload.has_handed_over(text_field):
        return decoder.tool_fault()
    # A page that cancels a stream has all that it wants of it, and a poll says nothing about the next one.
    is_heard_out = not isinstance(route, Call) or (route in exchange.own_calls and not route.was_cancelled)
    lacks_its_end = route.is_stream and payload.lacks_its_end(text_field, had_one_before=bool(learned.marks_end))
    if is_heard_out and (payload.damage or lacks_its_end):
        return payload.damage or ("unfinished", "the stream stopped without the event that marks a reply's end")
    is_end_usual = learned.marks_end or decoder.progress.is_end_likely or decoder.is_end_due
    if is_end_usual and is_in_mid_sentence and len(text_field.values) > 3 and not payload.closing(text_field):
        return "unfinished", "the stream stopped in mid-sentence, without the mark that ends a reply"
    return decoder.doubtful_stop(is_in_mid_sentence=is_in_mid_sentence) if is_heard_out else None


def excess_seen(snapshot: PageSnapshot, exchange: NetworkExchange) -> CutOff | None:
    """Cut off a reply that is over a size limit, on the screen or in its response."""
    if snapshot.excess:
        return CutOff(OVER[snapshot.excess.limit], snapshot.excess.opening)
    text = "".join(run.gap + run.text for line in snapshot.lines for run in line.runs if not run.mark).strip()
    if len(text) > MOST_CHARACTERS:
        return CutOff(OVER["characters"], text[:OPENING])
    return CutOff(OVER["response"], text[:OPENING]) if exchange.is_too_large else None


def excess_heard(exchange: NetworkExchange) -> CutOff | None:
    """Tell the same from the traffic alone, for a page that is too busy drawing the reply to say what it shows."""
    if exchange.is_too_large:
        return CutOff(OVER["response"])
    for text in (text for route in exchange.own_routes for text in _speech(route) if len(text) > _FLOOD):
        if len(_TAG.sub("", text)) > _FLOOD:
            return CutOff(OVER["characters"])
        if len(text) > MOST_MARKUP:
            return CutOff(OVER["markup"])
    return None


def _given_up(snapshot: PageSnapshot, reading: Reading, exchange: NetworkExchange, patience_s: float) -> Ending | None:
    """Report a stream that the widget cancelled at a timeout of its own, and not at its last event."""
    for call in exchange.own_calls:
        if not (call.was_cancelled and call.status and call.ended_at) or call.payload().closing(None):
            continue
        stall_s = snapshot.on_page_clock(call.ended_at) - (reading.last_text_s or float("inf"))
        if stall_s > patience_s:
            return "unfinished", f"the page cancelled the request to {call.path} {stall_s:.0f} s after the last text"
    return None


def _reported(route: Route, reading: Reading) -> Ending | None:
    """Return what the server itself says went wrong."""
    decoder, match = route.payload().decoder, reading.match
    is_one_answer = decoder.events == 1 and reading.route is route
    if reading.text.startswith("{") and not decoder.protocol:  # a bot that answers in JSON
        return None
    if decoder.error and not (is_one_answer and gist(decoder.error) not in gist(reading.text)):
        reason = f"the server reported an error over {route.path}: {quoted(decoder.error)}"
        kind = blocker_hinted(decoder.error)
        return ("blocked", BlockReason.of_blocker(kind, reason)) if kind else ("error", reason)
    return decoder.early_stop(reading.text, len(match.text_field.values) if match else 0)


def _shown_error(snapshot: PageSnapshot, reading: Reading, error_texts: Sequence[str]) -> Ending | None:
    lines = snapshot.lines
    texts = ["".join(run.gap + run.text for run in line.runs if run.mark != "control").strip() for line in lines]
    kept = {passage.index for passage, _ in reading.kept}
    others = [text for index, text in enumerate(texts) if index not in kept]
    suspects = [(notice.text, notice.alarm) for notice in snapshot.notices]
    suspects += [(text, line.alarm) for text, line in zip(texts, lines, strict=True) if line.alarm]
    suspects += [(text, None) for text in [*reading.bubbles, *others, *(one.text for one in snapshot.missed)]]
    for text, alarm in suspects:
        is_marked = alarm == "error" or (alarm == "alert" and _FAILURE_WORDS.search(text))
        if text and (is_marked or is_error_text(text, error_texts)):
            return "error", error_reason(text)
    notices = [] if reading.kept else [one.text for one in reading.notices if is_a_notice(one.text)]
    return ("error", error_reason(notices[0])) if notices else None


def _speech(route: Route) -> list[str]:
    """Return the shortest reading of each field, as a server may send the whole text so far again and again."""
    if route.size <= _FLOOD or (payload := route.payload()).is_opaque:
        return []
    text_fields = sorted((one for one in payload.text_fields[:-1] if one.may_be_speech), key=lambda one: -len(one.text))
    return list({one.path: one.text for one in text_fields}.values())
