"""Decide whether a turn is over, and how it ended."""

import time
from dataclasses import dataclass, field

from chatproof.browser.completion.evidence import PATIENCE, Activity, Evidence
from chatproof.browser.completion.faults import Ending, missing_end, network_fault, shown_error
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.missing_text import unshown_sentences
from chatproof.browser.reading.page_snapshot import Snapshot
from chatproof.browser.reading.reply_text import Reading, is_on_the_wire, read
from chatproof.browser.traffic.exchange import Call, Exchange
from chatproof.model.reply import says_something
from chatproof.model.settings import Chat
from chatproof.system.stalls import STALLS

_FLOW_S = 0.1
_FLICKER_S = 0.3
_CATCHING_UP_S = 1
# After a weighing that took this long, the other conversations get the thread for so many times as long.
_COSTLY_S = 0.05
_REST = 8
_PIN_IT = "set botMessage in chat.selectors"


@dataclass
class Turn:
    """One question on its way."""

    typed: str
    exchange: Exchange
    chat: Chat
    learned: LearnedSignals
    selectors: dict[str, str]
    is_quick_reply: bool = False
    reading: Reading = field(default_factory=Reading)
    is_under_way: bool = False
    """At the last look, it was sent and only more of the reply could end it."""
    _read_from: object = None
    _weighed_s: float = 0
    _rests_until: float = 0

    @property
    def _quiet_s(self) -> float:
        return self.chat.quiet_time / 1000

    def was_sent(self, snapshot: Snapshot) -> bool:
        # A widget may clear blank input without sending it, and answer overlong input that it keeps.
        is_cleared = bool(self.typed.strip()) and not snapshot.input_text.strip()
        texts = (run.text for line in snapshot.lines for run in line.runs)
        is_answered = not self.typed.strip() and any(is_on_the_wire(text, self.exchange) for text in texts)
        # A widget may lock its input for an instant, only to have an error read aloud.
        signs = [sign for sign in snapshot.signs if sign.kind not in ("button", "motion", "status")]
        is_on_the_screen = snapshot.was_echoed or any(sign.last_s > _FLICKER_S for sign in signs)
        return self.is_quick_reply or is_cleared or is_answered or is_on_the_screen or self.exchange.has_question

    def ending(self, snapshot: Snapshot) -> Ending | None:
        """None while it is too early to tell."""
        self.is_under_way = False
        if STALLS.ended_within(_CATCHING_UP_S):  # what came while the machine stood still may not show yet
            return None
        if not self.was_sent(snapshot):
            patience_s = PATIENCE * self._quiet_s
            return (
                ("not_sent", f"nothing was sent within {patience_s:g} s") if snapshot.elapsed_s >= patience_s else None
            )
        is_overdue = snapshot.elapsed_s >= self.chat.reply_timeout / 1000
        if self._is_in_full_flow(snapshot) and not is_overdue:
            self.is_under_way = True
            return None
        if self._is_resting(snapshot) and not is_overdue:
            return None
        started = time.thread_time()
        evidence = Evidence(snapshot, self._read(snapshot), self.exchange, self.learned, self._quiet_s)
        if (cost_s := time.thread_time() - started) > _COSTLY_S:
            self._rests_until = time.monotonic() + _REST * cost_s
        fault = self._fault(evidence)
        if fault and (evidence.still_s >= self._quiet_s or is_overdue):  # not at once: the widget may retry
            return fault
        activity = evidence.activity()
        self.is_under_way = not fault and (activity is not None or not self.reading.kept)
        if activity or fault:
            return self._overdue(evidence, activity) if is_overdue else None
        if not says_something(self.reading.text):
            is_over = evidence.has_route_ended or evidence.closing == "turn"
            return (
                self._overdue(evidence, None)
                if is_overdue or (is_over and evidence.still_s >= evidence.patience_s)
                else None
            )
        if (self.reading.last_text_s or 0) > self.chat.reply_timeout / 1000:
            return self._overdue(evidence, Activity("the text was still changing"))
        return self._finish(evidence, is_overdue=is_overdue)

    def _is_in_full_flow(self, snapshot: Snapshot) -> bool:
        """Weighing every token of a stream would cost CPU for nothing."""
        newest_s = max((run.changed_s for line in snapshot.lines for run in line.runs if not run.mark), default=0)
        is_busy = any(not call.ended_at for call in self.exchange.calls) or any(one.is_on for one in snapshot.signs)
        if is_busy and snapshot.elapsed_s - newest_s < _FLOW_S and snapshot.elapsed_s - self._weighed_s < 1:
            return True
        self._weighed_s = snapshot.elapsed_s
        return False

    def _is_resting(self, snapshot: Snapshot) -> bool:
        """A long reply takes long to weigh, and would be weighed anew at every change."""
        if time.monotonic() >= self._rests_until:
            return False
        is_coming = any(not route.ended_at for route in self.exchange.own_routes)
        return is_coming and self._read_from != (snapshot.lines, snapshot.echo, self.exchange.version)

    def _read(self, snapshot: Snapshot) -> Reading:
        if self._read_from != (source := (snapshot.lines, snapshot.echo, self.exchange.version)):
            is_pinned = "bot_message" in self.selectors
            self._read_from = source
            self.reading = read(snapshot, self.exchange, self.learned, is_pinned=is_pinned)
            self.learned.texts_shown |= {one.gist for one in self.reading.left_out if len(one.gist) < 80}
        return self.reading

    def _finish(self, evidence: Evidence, *, is_overdue: bool) -> Ending | None:
        ends = evidence.ends()
        needed_s = min((seconds for _, seconds in ends), default=evidence.patience_s)
        if evidence.still_s < needed_s:
            return None
        if self._came_in_no_response():
            # The reply may yet come, unless every way for it has closed.
            is_open = any(not route.ended_at for route in self.exchange.routes)
            if (is_open and not is_overdue) or evidence.still_s < evidence.patience_s:
                return None
            return "unreadable", (
                f'the new text "{self.reading.text[:80]}" came in no response; it may be a late greeting or a notice. '
                f"If it is the reply, {_PIN_IT}"
            )
        if doubt := self._doubt(evidence.snapshot):
            return ("unreadable", doubt) if evidence.still_s >= evidence.patience_s else None
        if missing := self.reading.missing:
            return "unfinished", f'the widget shows only a part of what the server sent; it lacks "{missing[:120]}"'
        if fault := missing_end(self.exchange, self.reading, self.learned):
            return fault
        evidence.learn()
        reasons = [reason for reason, _ in ends]
        reasons += ["the screen showed all that it brought"] * (evidence.has_route_ended and self.reading.is_all_shown)
        return "answered", ", ".join([*reasons, f"{'and ' * bool(reasons)}the text stood still for {needed_s:g} s"])

    def _is_exact(self) -> bool:
        return self.reading.match is not None and self.reading.match.text_field.is_exact

    def _came_in_no_response(self) -> bool:
        """The question went over the wire in plain text, and nothing like this came back."""
        routes = self.exchange.routes
        if self.reading.match or not self.exchange.has_question or any(one.payload().is_opaque for one in routes):
            return False
        is_unheard = any(isinstance(one, Call) and one.was_cancelled and not one.heard for one in routes)
        is_vouched_for = "bot_message" in self.selectors and len(routes) > len(self.exchange.calls)
        return not (is_unheard or is_vouched_for or is_on_the_wire(self.reading.text, self.exchange))

    def _fault(self, evidence: Evidence) -> Ending | None:
        fault = network_fault(self.exchange, self.reading)
        return fault or shown_error(evidence.snapshot, self.reading, self.chat.error_texts) or self._given_up(evidence)

    def _given_up(self, evidence: Evidence) -> Ending | None:
        """A widget cancels a stream at its last event, or at a time-out of its own long after the last text."""
        for call in self.exchange.own_calls:
            if not (call.was_cancelled and call.status and call.ended_at) or call.payload().closing(None):
                continue
            stall_s = evidence.snapshot.on_page_clock(call.ended_at) - (self.reading.last_text_s or float("inf"))
            if stall_s > evidence.patience_s:
                reason = f"the page cancelled the request to {call.path} {stall_s:.0f} s after the last text"
                return "unfinished", reason
        return None

    def _doubt(self, snapshot: Snapshot) -> str | None:
        if snapshot.unpinned_echo:
            return self._unmatched("user_message", "the question", snapshot.unpinned_echo)
        if snapshot.is_taken_for_visitor and not self.reading.kept:
            return "the user_message selector matches the bot's bubbles too; make it match only the visitor's"
        if self.reading.unsure_of:
            return f'"{self.reading.unsure_of}" may be a label or a part of the reply; {_PIN_IT}'
        is_known = all(passage.line.slot in self.learned.message_slots for passage, _ in self.reading.kept)
        has_nothing_to_echo = not self.typed.strip() and is_on_the_wire(self.reading.text, self.exchange)
        if snapshot.echo is None and not (self._is_exact() or has_nothing_to_echo):
            if snapshot.was_echoed:
                return "the question left the message list, so the reply cannot be told from older messages"
            if not (is_known or "bot_message" in self.selectors):
                return (
                    f"the question did not appear in the widget, so its reply cannot be told from other text; {_PIN_IT}"
                )
        return None

    def _overdue(self, evidence: Evidence, activity: Activity | None) -> Ending:
        snapshot, reading = evidence.snapshot, self.reading
        limit_s = self.chat.reply_timeout / 1000
        when = (
            f"after {limit_s:g} s (chat.replyTimeout)" if snapshot.elapsed_s >= limit_s else "when the server was done"
        )
        if (reading.kept or snapshot.is_taken_for_visitor or snapshot.unpinned_echo) and (
            doubt := self._doubt(snapshot)
        ):
            return "unreadable", doubt
        if says_something(reading.text) and activity:
            if not activity.is_certain and evidence.still_s < self._quiet_s:
                activity = Activity("the text was still changing")
            if not activity.is_certain:
                return (
                    "unreadable",
                    f"{activity.reason} {when}; if that is no sign of work, set typing in chat.selectors",
                )
            return "unfinished", f"{activity.reason} {when}, at {len(reading.text)} characters"
        if activity and not reading.status:
            return "no_reply", f"{activity.reason} {when}"
        # Short text that came in no response is a time, a name or a delivery note.
        unread = [one for one in snapshot.missed if says_something(one.text) and self._may_be_the_reply(one.text)]
        if unread:
            place = max(unread, key=lambda one: len(one.text)).selector
            return "unreadable", self._unmatched("bot_message", "the new text", place)
        others = [one.text for one in reading.left_out if not one.is_status]
        others += [notice.text for notice in snapshot.notices]
        if text := next((text for text in others if len(text) > 20 and is_on_the_wire(text, self.exchange)), None):
            return "unreadable", f'"{text[:80]}" does not stand or look like a reply; if it is one, {_PIN_IT}'
        for field_name, text in unshown_sentences(self.exchange, self.learned):
            if field_name == self.learned.reply_field and gist(text) not in " ".join(self.learned.texts_shown):
                return "unfinished", f'the widget shows none of what the server sent: "{text[:80]}"'
            return "unreadable", f'the server sent "{text[:80]}", and no new text on the screen was found to hold it'
        if reading.working:
            return "unreadable", "the widget shows only what the server sent as reasoning or as a tool's output"
        if snapshot.has_blank_bubble or reading.status:
            return "empty", f"its bubble was still blank {when}"
        return "no_reply", f"nothing had appeared {when}"

    def _may_be_the_reply(self, text: str) -> bool:
        return len(text) > 20 or is_on_the_wire(text, self.exchange)

    def _unmatched(self, part: str, what: str, place: str) -> str:
        return f"the {part} selector {self.selectors[part]} does not match {what}, which is in {place}; correct it"
