"""Make an observation of a turn from its screen and its traffic, and learn from it how this widget behaves."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal

from chatproof.browser.completion.faults import fault_in, missing_end
from chatproof.browser.completion.observation import OF_THE_COMPOSER, Ending, Observation, OpenRequest, ShownSign
from chatproof.browser.completion.rules import DRAWING_S
from chatproof.browser.reading.comparison import are_mostly_in, gist, without_markup, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import unshown_sentences
from chatproof.browser.reading.page_snapshot import BusySign, PageSnapshot
from chatproof.browser.reading.reply_text import Reading, is_on_the_wire
from chatproof.browser.traffic.exchange import Call, NetworkExchange, Route
from chatproof.browser.traffic.text_fields import Closing
from chatproof.model.settings import Chat
from chatproof.text.placeholders import says_something

# A request that ended this long before the last text did not end the reply: a typewriter or a socket took over.
_RENDERING_S = 0.3
# Dots that go at the first word may take this long to fade.
_FADING_S = 0.35
_GUESSED = ("indicator", "marker", "motion", "status")
_FEWEST_TOKENS = 4
_PIN_IT = "set botMessage in chat.selectors"
_NOT_FOUND = 'the server sent "{:.80}", and no new text on the screen was found to hold it'
# Shorter text that came in no response is a time, a name or a delivery note.
_LONGEST_LABEL = 20


@dataclass(frozen=True)
class Observer:
    """Combines one snapshot, the text that was read from it and the turn's traffic."""

    snapshot: PageSnapshot
    reading: Reading
    exchange: NetworkExchange
    learned: LearnedSignals
    selectors: Mapping[str, str]
    is_waiting: bool = False
    """Nothing was sent, so the server owes no reply."""

    def observation(self, chat: Chat, timeout_s: float) -> Observation:
        snapshot, reading, exchange, learned = self.snapshot, self.reading, self.exchange, self.learned
        characters = len(reading.text) * says_something(reading.text)
        return Observation(
            snapshot.elapsed_s,
            chat.quiet_time / 1000,
            timeout_s,
            "wait_s" if self.is_waiting and not characters else "chat.replyTimeout",
            still_s=self._still_s,
            characters=characters,
            last_text_s=reading.last_text_s or 0,
            signs=tuple(
                ShownSign(sign.kind, sign.name, sign.moves, (sign.kind, sign.name) in learned.signs_that_go)
                for sign in self._signs
                if sign.is_on
            ),
            signs_gone=tuple(sign.kind for sign in self._signs if self._has_outlasted_the_text(sign)),
            status_line=reading.status,
            asks_for_a_moment=reading.promises_more,
            has_buttons=bool((snapshot.buttons or snapshot.form) and characters),
            continue_label=reading.cut_off_above(snapshot.continue_label),
            requests=tuple(self._open_requests()),
            has_open_route=any(not route.ended_at for route in exchange.routes),
            has_request_ended=self._has_route_ended,
            has_unread_request_ended=not self._route and any(map(self._spans_the_text, exchange.own_calls)),
            end_mark=self._closing,
            end_mark_due=self._end_mark_due,
            is_more_announced=self._is_more_announced and not learned.announces_in_vain,
            request_ends_with_reply=learned.ends_request,
            is_on_the_wire=reading.match is not None,
            is_all_shown=reading.is_all_shown,
            missing=reading.missing,
            is_withdrawn=bool(reading.withdrawn),
            fault=fault_in(snapshot, reading, exchange, chat),
            misread=("unreadable", reason) if (reason := self._misread()) else None,
            stray_text=self._stray_text() if characters and reading.kept else None,
            unmarked_end=missing_end(exchange, reading, learned) if characters else None,
            why_no_text=None if characters else self._why_no_text(timeout_s),
        )

    def learn(self) -> None:
        """Note for later turns how this widget behaves. Call it after a turn that was answered."""
        learned, reading = self.learned, self.reading
        learned.message_slots |= reading.slots
        for sign in self._signs:
            if not sign.is_on:
                learned.signs_that_go.add((sign.kind, sign.name))
            elif sign.kind in _GUESSED:
                learned.decorations.add((sign.kind, sign.name))
        learned.decorations -= learned.signs_that_go
        kept = {text for _, text in reading.kept}
        runs = [run for line in self.snapshot.lines for run in line.runs if run.mark not in ("control", "ornament")]
        others = [run.text for run in runs if run.text not in kept and run.text not in reading.text]
        learned.note_labels(other for other in others if not any(text in other for text in kept))
        learned.announces_in_vain = self._is_more_announced
        learned.reply_field = reading.match.text_field.path if reading.match and reading.is_exact else None
        if route := self._route:
            is_poll = isinstance(route, Call) and route.ended_at and not self._has_route_ended
            learned.reply_path, learned.marks_end = None if is_poll else route.path, self._closing is not None
            learned.ends_request = self._has_route_ended if isinstance(route, Call) else None

    @cached_property
    def _signs(self) -> list[BusySign]:
        signs = [sign for sign in self.snapshot.signs if (sign.kind, sign.name) not in self.learned.decorations]
        # Once the stop button has gone, a composer that looks otherwise is kept for a choice.
        if self.snapshot.buttons and any(sign.kind == "stop" and not sign.is_on for sign in signs):
            signs = [sign for sign in signs if not (sign.kind == "button" and sign.is_on)]
        is_pinned = ("pinned", "") in self.learned.signs_that_go or any(sign.kind == "pinned" for sign in signs)
        return [sign for sign in signs if not (is_pinned and sign.kind in _GUESSED)]

    def _has_outlasted_the_text(self, sign: BusySign) -> bool:
        """Tell whether the sign went only after the last word. One that goes at the first says nothing of the end."""
        first_s, last_s = self.reading.first_text_s or 0, self.reading.last_text_s or 0
        if sign.kind in OF_THE_COMPOSER:
            return not sign.is_on and sign.last_s >= max(first_s, last_s - DRAWING_S)
        return not sign.is_on and sign.last_s >= max(first_s + _FADING_S, last_s)

    @cached_property
    def _route(self) -> Route | None:
        """The route that brought the reply, or that brought the last reply if this one has no text."""
        asked, reading = self.exchange.own_routes, self.reading
        usual = [route for route in asked if route.path == self.learned.reply_path and not reading.kept]
        usual += [route for route in asked if reading.working and not reading.kept and route.payload().working_gists]
        return reading.route or next(iter(usual), None)

    @cached_property
    def _closing(self) -> Closing:
        match = self.reading.match
        return self._route.payload().closing(match.text_field if match else None) if self._route else None

    @cached_property
    def _has_route_ended(self) -> bool:
        """Whether the reply's route has ended. A poll does not count, as it says nothing about the next one."""
        route, routes = self._route, self.exchange.routes
        is_for_the_turn = route and route.is_new and (route.carries_question or route in self.exchange.streams)
        if not (route and is_for_the_turn and route.ended_at):
            return False
        again = [one for one in routes[routes.index(route) + 1 :] if one.path == route.path]
        return not (again and isinstance(route, Call) and not route.is_stream and self.learned.ends_request is not True)

    @property
    def _still_s(self) -> float:
        routes = self.exchange.own_routes
        gone = [sign.last_s for sign in self._signs if not sign.is_on]
        if self._has_route_ended and self._route:
            routes, gone = [self._route], []
        ends = [self.snapshot.on_page_clock(route.ended_at) for route in routes if route.ended_at]
        if self.reading.missing or not self.reading.kept:  # the widget gets its time to draw what has just come
            ends += [self.snapshot.on_page_clock(route.heard_at) for route in routes if route.heard_at]
        return self.snapshot.elapsed_s - max([self.reading.last_text_s or 0, *ends, *gone])

    @property
    def _is_more_announced(self) -> bool:
        if not (match := self.reading.match):
            return False
        payload = match.route.payload()
        # The page may run a tool itself once the run has ended, and then ask for the rest of the reply.
        is_at_a_tool = payload.has_handed_over(match.text_field) or payload.decoder.progress.is_tool_running
        return is_at_a_tool or (not self._has_route_ended and payload.goes_on(match.text_field))

    @property
    def _end_mark_due(self) -> Literal["promised", "usual"] | None:
        if not (match := self.reading.match):
            return None
        payload, marks_end = match.route.payload(), self.learned.marks_end
        is_known_and_open = payload.decoder.protocol is not None and not match.route.ended_at
        if is_known_and_open and payload.lacks_its_end(match.text_field, had_one_before=bool(marks_end)):
            return "promised"
        # Tokens are nearly always followed by an event that closes them.
        is_usual = marks_end or (marks_end is None and len(match.text_field.values) >= _FEWEST_TOKENS)
        return "usual" if is_usual and not (self._has_route_ended or self._closing) else None

    def _spans_the_text(self, call: Call) -> bool:
        first_s, last_s = self.reading.first_text_s or inf, self.reading.last_text_s or 0
        ended_s = self.snapshot.on_page_clock(call.ended_at) if call.ended_at else -inf
        return ended_s >= max(last_s - _RENDERING_S, first_s + _RENDERING_S)

    def _open_requests(self) -> Iterator[OpenRequest]:
        route = self._route
        for call in (call for call in self.exchange.own_calls if not call.ended_at):
            if not route or call is route or (call.path == route.path and call.carries_question):
                yield OpenRequest(call.path, "reply", call.carries_question, call.is_stream)
            elif call.carries_question and not call.is_routine:  # it may be analytics, or fetch the quick replies
                yield OpenRequest(call.path, "beside", is_stream=call.is_stream)
        for call in self.exchange.later_calls if route and self._has_route_ended else []:
            if not call.ended_at and not (route and call.path == route.path):
                yield OpenRequest(call.path, "later", carries_question=False, is_stream=call.is_stream)

    # The rest keeps a mistake of the reader's from passing as a reply, or from being blamed on the bot.

    def _stray_text(self) -> Ending | None:
        """Report text that came in no response, although the question and all responses went as plain text."""
        routes, text = self.exchange.routes, self.reading.text
        if self.reading.match or not self.exchange.is_readable:
            return None
        lost = [one for one in routes if isinstance(one, Call) and (one.was_cancelled or one.is_body_lost)]
        is_unheard = any(not one.heard for one in lost)
        is_vouched_for = "bot_message" in self.selectors and len(routes) > len(self.exchange.calls)
        if is_unheard or is_vouched_for or is_on_the_wire(text, self.exchange):
            return None
        return "unreadable", (
            f'the new text "{text[:80]}" came in no response; it may be a late greeting or a notice. '
            f"If it is the reply, {_PIN_IT}"
        )

    def _why_no_text(self, timeout_s: float) -> Ending:
        snapshot, reading, exchange, learned = self.snapshot, self.reading, self.exchange, self.learned
        is_overdue = snapshot.elapsed_s >= timeout_s > 0
        when = f"after {timeout_s:g} s (chat.replyTimeout)" if is_overdue else "when the server was done"
        missed = [one for one in snapshot.missed if says_something(one.text)]
        if unread := [one for one in missed if len(one.text) > _LONGEST_LABEL or is_on_the_wire(one.text, exchange)]:
            place = max(unread, key=lambda one: len(one.text)).selector
            return "unreadable", self._unmatched("bot_message", "the new text", place)
        others = [one.text for one in reading.left_out if not one.is_status] + [one.text for one in snapshot.notices]
        notices = [one.text for one in reading.notices] if self.is_waiting else []
        for text in (text for text in others if text not in notices):
            if len(text) > _LONGEST_LABEL and is_on_the_wire(text, self.exchange):
                return "unreadable", f'"{text[:80]}" does not stand or look like a reply; if it is one, {_PIN_IT}'
        for field_name, text in unshown_sentences(self.exchange, learned):
            if field_name == learned.reply_field and gist(text) not in " ".join(learned.texts_shown):
                return "unfinished", f'the widget shows none of what the server sent: "{text[:80]}"'
            return "unreadable", _NOT_FOUND.format(text)
        if reading.working:
            return "unreadable", "the widget shows only what the server sent as reasoning or as a tool's output"
        if self.is_waiting:
            return self._why_no_message(timeout_s)
        if snapshot.has_blank_bubble or reading.status:
            return "empty", f"its bubble was still blank {when}"
        return "no_reply", f"nothing had appeared {when}"

    def _why_no_message(self, timeout_s: float) -> Ending:
        lines = (run.text for line in self.snapshot.lines for run in line.runs)
        shown = [*self.learned.texts_shown, gist(" ".join(lines))]
        usual = (one for one in self.exchange.text_fields() if one.path == self.learned.reply_field)
        for text in (without_markup(value) for one in usual for value in one.values):
            if len(text) > _LONGEST_LABEL and not are_mostly_in(words_of(text), shown):
                return "unreadable", _NOT_FOUND.format(text)
        aside = " ".join(one.text for one in self.reading.left_out)[:120]
        return "no_reply", f"no message had come after {timeout_s:g} s (wait_s)" + f', only "{aside}"' * bool(aside)

    def _misread(self) -> str | None:
        snapshot, reading = self.snapshot, self.reading
        if place := snapshot.unpinned_echo:
            return self._unmatched("user_message", "the question", place)
        if snapshot.is_taken_for_visitor and not reading.kept:
            return "the user_message selector matches the bot's bubbles too; make it match only the visitor's"
        if not reading.kept:
            return None
        if reading.unsure_of:
            return f'"{reading.unsure_of}" may be a label or a part of the reply; {_PIN_IT}'
        if reading.difference:
            return f"the screen differs from what the server sent: {reading.difference}"
        if snapshot.echo is not None or reading.is_exact:
            return None
        if self.exchange.is_blank and is_on_the_wire(reading.text, self.exchange):
            return None
        if snapshot.was_echoed:
            return "the question left the message list, so the reply cannot be told from older messages"
        if "bot_message" in self.selectors or reading.slots <= self.learned.message_slots:
            return None
        return f"the question did not appear in the widget, so its reply cannot be told from other text; {_PIN_IT}"

    def _unmatched(self, part: str, what: str, place: str) -> str:
        return f"the {part} selector {self.selectors[part]} does not match {what}, which is in {place}; correct it"
