"""The signs that a reply is still coming, and those that it is over."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import Sign, Snapshot
from chatproof.browser.reading.reply_text import Reading
from chatproof.browser.traffic.exchange import Call, Exchange, Route
from chatproof.browser.traffic.text_fields import Closing

# Where nothing marks the end, stillness is the only sign, and it must outlast a pause for a tool call.
PATIENCE = 4
# For the page to draw what has just come.
_DRAWING_S = 0.15
# A request that ended this long before the last text did not end the reply: a typewriter or a socket took over.
_RENDERING_S = 0.3
# Dots that go at the first word may take this long to fade.
_FADING_S = 0.35
_OF_THE_TURN = ("stop", "composer", "button")
_GUESSED = ("indicator", "marker", "motion", "status")
_WENT = {
    "stop": "the stop button went",
    "composer": "the input was enabled again",
    "button": "the send button came back",
}
_STAYS = {
    "stop": "the stop button was still showing",
    "composer": "the input was still disabled",
    "button": "the send button had not come back",
    "pinned": "the typing indicator was still showing",
}


@dataclass(frozen=True)
class Activity:
    """A reason to wait on. It lapses once the reply has stood still for `lapses_s`."""

    reason: str
    lapses_s: float = inf
    is_certain: bool = True


@dataclass(frozen=True)
class Evidence:
    snapshot: Snapshot
    reading: Reading
    exchange: Exchange
    learned: LearnedSignals
    quiet_s: float

    @property
    def patience_s(self) -> float:
        return PATIENCE * self.quiet_s

    @cached_property
    def signs(self) -> list[Sign]:
        signs = [sign for sign in self.snapshot.signs if (sign.kind, sign.name) not in self.learned.signs_that_stay]
        is_pinned = ("pinned", "") in self.learned.signs_that_go or any(sign.kind == "pinned" for sign in signs)
        return [sign for sign in signs if not (is_pinned and sign.kind in _GUESSED)]

    @cached_property
    def route(self) -> Route | None:
        """The one that brought the reply, or that brought the last if this one has no text."""
        asked, is_only_working = self.exchange.own_routes, self.reading.working and not self.reading.kept
        usual = [route for route in asked if route.path == self.learned.reply_path and not self.reading.kept]
        usual += [route for route in asked if is_only_working and route.payload().working_gists]
        return self.reading.route or next(iter(usual), None)

    @cached_property
    def closing(self) -> Closing:
        match = self.reading.match
        return self.route.payload().closing(match.text_field if match else None) if self.route else None

    @property
    def has_route_ended(self) -> bool:
        """A poll ends too, but says nothing about the next one."""
        route = self.route
        is_for_the_turn = route and route.is_new and (route.carries_question or route in self.exchange.streams)
        if not (route and is_for_the_turn and route.ended_at):
            return False
        again = [one for one in self.exchange.routes[self.exchange.routes.index(route) + 1 :] if one.path == route.path]
        return not (again and isinstance(route, Call) and not route.is_stream and self.learned.ends_request is not True)

    @property
    def still_s(self) -> float:
        routes = self.exchange.own_routes
        gone = [sign.last_s for sign in self.signs if not sign.is_on]
        if self.has_route_ended and self.route:
            routes, gone = [self.route], []
        ends = [self.snapshot.on_page_clock(route.ended_at) for route in routes if route.ended_at]
        return self.snapshot.elapsed_s - max([self.reading.last_text_s or 0, *ends, *gone])

    def activity(self) -> Activity | None:
        still_s = self.still_s
        return next((one for one in (*self._on_screen(), *self._on_the_wire()) if still_s < one.lapses_s), None)

    def ends(self) -> list[tuple[str, float]]:
        """Each sign of the end, with the stillness that must follow it."""
        is_confirmed = self.reading.match is not None
        quick_s = min(_DRAWING_S, self.quiet_s) if is_confirmed else self.quiet_s
        ends = []
        if self.has_route_ended:
            ends.append(("the chat request ended", quick_s if self.reading.is_all_shown else 2 * self.quiet_s))
        elif not self.route and any(map(self._spans_the_text, self.exchange.own_calls)):
            ends.append(("the chat request ended", self.quiet_s))
        elif self.closing == "turn":
            ends.append(("the server marked the end", quick_s if self._outlasting else self.quiet_s))
        for sign in self._outlasting:
            # Dots may go and come back between two messages; the composer stays blocked for the whole turn.
            needed_s = min(quick_s + 0.1, self.quiet_s) if sign.kind in _OF_THE_TURN else self.quiet_s
            ends.append((_WENT.get(sign.kind, "the typing indicator went"), needed_s))
        return list(dict(ends).items())

    @cached_property
    def _outlasting(self) -> list[Sign]:
        """An indicator that goes at the first word says nothing about the last."""
        first_s, last_s = self.reading.first_text_s or 0, self.reading.last_text_s or 0
        since_s = {True: max(first_s, last_s - _DRAWING_S), False: max(first_s + _FADING_S, last_s)}
        return [sign for sign in self.signs if not sign.is_on and sign.last_s >= since_s[sign.kind in _OF_THE_TURN]]

    @property
    def _is_released(self) -> bool:
        return any(sign.kind in _OF_THE_TURN for sign in self._outlasting)

    @property
    def _is_more_announced(self) -> bool:
        match = self.reading.match
        if not match:
            return False
        payload = match.route.payload()
        # The page may run a tool itself once the run has ended, and then ask for the rest of the reply.
        is_at_a_tool = payload.has_handed_over(match.text_field) or payload.decoder.progress.is_tool_running
        return is_at_a_tool or (not self.has_route_ended and payload.goes_on(match.text_field))

    @property
    def _is_end_awaited(self) -> bool:
        """Whether a stream in a known protocol is open, and has yet to send its end."""
        match = self.reading.match
        if not match or match.route.ended_at:
            return False
        payload = match.route.payload()
        lacks_its_end = payload.lacks_its_end(match.text_field, had_one_before=bool(self.learned.marks_end))
        return payload.decoder.protocol is not None and lacks_its_end

    def _spans_the_text(self, call: Call) -> bool:
        first_s, last_s = self.reading.first_text_s or inf, self.reading.last_text_s or 0
        ended_s = self.snapshot.on_page_clock(call.ended_at) if call.ended_at else -inf
        return ended_s >= max(last_s - _RENDERING_S, first_s + _RENDERING_S)

    def _on_screen(self) -> Iterator[Activity]:
        is_over = self.has_route_ended or self.closing == "turn" or self._is_released
        for sign in (sign for sign in self.signs if sign.is_on):
            reason = _STAYS.get(sign.kind, f"the typing indicator ({sign.name}) was still showing")
            is_known = (sign.kind, sign.name) in self.learned.signs_that_go
            if sign.kind in ("pinned", "stop", "indicator"):
                yield Activity(reason)
            elif sign.kind == "status":
                is_settled = is_over or self.closing or self._outlasting
                yield Activity(reason, self.quiet_s if is_settled else inf if is_known else 2 * self.patience_s)
            elif sign.kind == "button":
                yield Activity(reason, self.quiet_s if is_over else inf if is_known else 2 * self.patience_s)
            else:  # it may be a decoration, or an input that stays locked until a quick reply is chosen
                yield Activity(reason, self.patience_s if is_over else inf, is_known or not self.route)
        if self.reading.status:
            yield Activity(f'it still showed "{self.reading.status}"', self.patience_s if is_over else inf)

    def _on_the_wire(self) -> Iterator[Activity]:
        route, patience_s = self.route, self.patience_s
        is_released = self._is_released
        for call in (call for call in self.exchange.own_calls if not call.ended_at):
            reason = f"the request to {call.path} was still open"
            if route and call is not route and not (call.path == route.path and call.carries_question):
                # It may be analytics, or fetch the quick replies.
                is_related = call.carries_question and not call.is_routine
                yield Activity(reason, is_related * (2 * self.quiet_s if self.has_route_ended else patience_s))
            elif self.learned.ends_request:
                yield Activity(reason, patience_s if self.closing == "turn" and self._outlasting else inf)
            elif self.closing == "turn" or (self.closing and is_released):
                yield Activity(reason, 0 if self._outlasting or self.learned.ends_request is False else patience_s)
            elif self.closing or is_released or (self._outlasting and not call.carries_question):
                yield Activity(reason, patience_s * (1 if self.learned.ends_request is False else 2))
            else:
                yield Activity(reason, inf if call.carries_question else 3 * patience_s)
        for call in self.exchange.later_calls if self.has_route_ended else []:
            if not call.ended_at and not (route and call.path == route.path):
                yield Activity(f"the request to {call.path} was still open", patience_s * (3 if call.is_stream else 1))
        if route and self.reading.match and not (self.has_route_ended or self.closing or self._outlasting):
            # Tokens are nearly always followed by an event that closes them.
            is_in_tokens = len(self.reading.match.text_field.values) > 3
            if self.learned.marks_end or (self.learned.marks_end is None and is_in_tokens):
                yield Activity("the server had not marked the end", 3 * patience_s)
        if self._is_end_awaited:
            yield Activity("the server had not marked the end", patience_s if is_released else inf)
        if self._is_more_announced and not (is_released or self.learned.announces_in_vain):
            yield Activity("the server had announced more", 3 * patience_s)
        if self.reading.promises_more and not is_released:
            yield Activity("the bot had asked for a moment", 3 * patience_s)
        if self.reading.missing:
            yield Activity("the widget had not shown all that it was sent", 3 * patience_s)

    def learn(self) -> None:
        """Call after a turn that was answered."""
        learned = self.learned
        learned.message_slots |= {passage.line.slot for passage, _ in self.reading.kept}
        for sign in self.signs:
            (learned.signs_that_stay if sign.is_on else learned.signs_that_go).add((sign.kind, sign.name))
        learned.signs_that_stay -= learned.signs_that_go | {(kind, sign.name) for sign in self.signs for kind in _STAYS}
        kept = {text for _, text in self.reading.kept}
        runs = [run for line in self.snapshot.lines for run in line.runs if run.mark not in ("control", "ornament")]
        others = [run.text for run in runs if run.text not in kept and run.text not in self.reading.text]
        learned.labels |= {other for other in others if not any(text in other for text in kept)}
        learned.announces_in_vain = self._is_more_announced
        match = self.reading.match
        learned.reply_field = match.text_field.path if match and match.text_field.is_exact else None
        if self.route:
            is_poll = isinstance(self.route, Call) and self.route.ended_at and not self.has_route_ended
            learned.reply_path, learned.marks_end = None if is_poll else self.route.path, self.closing is not None
            learned.ends_request = self.has_route_ended if isinstance(self.route, Call) else None
