"""Decide from the screen and the network whether a turn is over, and how it ended."""

import re
import time
from dataclasses import dataclass

from chatproof.channels.browser.traffic import Exchange
from chatproof.channels.browser.watcher import Bubble, Sight, Stray
from chatproof.model.reply import Outcome, says_something
from chatproof.model.settings import Chat

# Where nothing marks the end, stillness is the only sign, and it must outlast a pause for a tool call.
PATIENCE = 4
# A request that ended this long before the last text did not end the reply: a typewriter or a socket took over.
_RENDERING_S = 0.3
_STOCK_ERROR = re.compile(
    r"\W*((sorry|oops|uh.oh)\W+)*(something went wrong|an? (unexpected )?error (has )?occurred|internal server error)",
    re.IGNORECASE,
)
_DOUBTS = {
    "echo_lost": "the question left the message list, so the reply cannot be told from older messages",
    "rewritten": "the message list was rewritten, so the reply cannot be told from older messages; set user_message",
    "whose": "a new bubble quotes the question, and may be the visitor's own; set the user_message selector",
}

Ending = tuple[Outcome, str]


@dataclass(frozen=True)
class Turn:
    """One question on its way."""

    typed: str
    exchange: Exchange
    chat: Chat
    selectors: dict[str, str]
    is_quick_reply: bool = False

    def ending(self, sight: Sight) -> Ending | None:
        """None while it is too early to tell."""
        quiet_s, limit_s = self.chat.quiet_time / 1000, self.chat.reply_timeout / 1000
        ends_s = [sight.elapsed_s - (time.monotonic() - call.ended_at) for call in self.exchange.calls if call.ended_at]
        active_s = max([sight.changed_s, *ends_s])
        still_s = sight.elapsed_s - active_s
        is_overdue = sight.elapsed_s >= limit_s
        if not self._was_sent(sight):
            is_sure = sight.elapsed_s >= PATIENCE * quiet_s
            return ("not_sent", f"nothing was sent within {PATIENCE * quiet_s:g} s") if is_sure else None
        if (fault := self._fault(sight)) and (still_s >= quiet_s or is_overdue):  # not at once: the widget may retry
            return fault
        if activity := self._activity(sight):
            return self._overdue(sight, activity) if is_overdue else None
        if not says_something(sight.text) or self._misses_echo(sight):
            return self._overdue(sight, None) if is_overdue else None
        if sight.changed_s > limit_s:
            return self._overdue(sight, "the text was still changing")
        signs = self._signs_of_the_end(sight, ends_s)
        needed_s = quiet_s if signs else PATIENCE * quiet_s
        if still_s < needed_s:
            return None
        if sight.doubt:
            return "unreadable", _DOUBTS[sight.doubt]
        return "answered", " and ".join([*signs, f"the text stood still for {needed_s:g} s"])

    def _was_sent(self, sight: Sight) -> bool:
        # A widget may clear blank input without sending it, and answer overlong input that it keeps.
        is_cleared = bool(self.typed.strip()) and not sight.input_text.strip()
        is_answered = bool(sight.bubbles) and not self.typed.strip()
        is_on_the_wire = bool(self.exchange.calls or self.exchange.sockets)
        is_on_the_screen = sight.echo is not None or sight.last_typing_s is not None
        return self.is_quick_reply or is_cleared or is_answered or is_on_the_wire or is_on_the_screen

    def _fault(self, sight: Sight) -> Ending | None:
        calls = self.exchange.calls
        # Analytics may carry the question too, and often cannot be reached.
        has_other_route = bool(self.exchange.sockets) or any(call.is_healthy for call in calls)
        for call in calls:
            if call.status in (401, 403, 429):
                return "blocked", f"the site turned the chat request away with HTTP {call.status} ({call.path})"
            if call.status and (call.status >= 500 or (call.status >= 400 and not has_other_route)):
                return "error", f"the chat request to {call.path} got HTTP {call.status}"
            if call.failure and call.status:
                return "unfinished", f"the response from {call.path} broke off ({call.failure})"
            if call.failure and not has_other_route:
                return "error", f"the chat request to {call.path} failed ({call.failure})"
        if self.exchange.has_lost_socket:
            return "unfinished", "the chat's WebSocket closed during the reply"
        notices: list[Bubble | Stray] = [*sight.bubbles, *sight.strays]
        for text, is_error in [(notice.text, notice.is_error) for notice in notices]:
            flat = _flat(text)
            if text and (is_error or _STOCK_ERROR.match(text) or any(_flat(e) in flat for e in self.chat.error_texts)):
                return "error", f'it shows "{" ".join(text.split())[:200]}"'
        return None

    def _activity(self, sight: Sight) -> str | None:
        if sight.is_typing:
            return "the typing indicator was still showing"
        return next((f"the request to {c.path} was still open" for c in self.exchange.calls if not c.ended_at), None)

    def _signs_of_the_end(self, sight: Sight, request_ends_s: list[float]) -> list[str]:
        # An indicator that goes at the first word says nothing about the last.
        signs = ["the typing indicator went"] * sight.is_last_text_under_indicator
        if request_ends_s and max(request_ends_s) >= (sight.last_text_s or 0) - _RENDERING_S:
            signs.append("the chat request ended")
        return signs

    def _misses_echo(self, sight: Sight) -> bool:
        is_due = "user_message" in self.selectors and bool(self.typed.strip()) and not self.is_quick_reply
        return is_due and sight.echo is None

    def _overdue(self, sight: Sight, activity: str | None) -> Ending:
        limit = f"{self.chat.reply_timeout / 1000:g} s (chat.replyTimeout)"
        if self._misses_echo(sight):
            echoes = [stray.selector for stray in sight.strays if _flat(stray.text) in _flat(self.typed)]
            return self._unmatched("user_message", "the question", echoes)
        if sight.doubt:
            return "unreadable", _DOUBTS[sight.doubt]
        if says_something(sight.text):
            return "unfinished", f"{activity} after {limit}, at {len(sight.text)} characters"
        if sight.bubbles and not activity:
            return "empty", f"its bubble was still blank after {limit}"
        # Where the selector is known to match, short text elsewhere is a time, a name or a delivery note.
        longest_note = 20 if sight.has_bot_bubbles else 0
        others = [stray for stray in sight.strays if _flat(stray.text) not in _flat(self.typed)]
        unread = [stray for stray in others if len(stray.text) > longest_note and says_something(stray.text)]
        if unread and not activity:
            return self._unmatched("bot_message", "the new text", [max(unread, key=lambda one: len(one.text)).selector])
        return "no_reply", f"{activity or 'nothing had appeared'} after {limit}"

    def _unmatched(self, part: str, what: str, places: list[str]) -> Ending:
        hint = f", which is in {places[0]}" if places else ""
        return "unreadable", f"the {part} selector {self.selectors[part]} does not match {what}{hint}; correct it"


def _flat(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
