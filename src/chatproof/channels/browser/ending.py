"""Decide from the screen and the network whether a turn is over, and how it ended."""

from dataclasses import dataclass

from chatproof.channels.browser.faults import Ending, flat, network_fault, shown_error
from chatproof.channels.browser.traffic import Call, Exchange
from chatproof.channels.browser.watcher import Sight
from chatproof.model.reply import says_something
from chatproof.model.settings import Chat

# Where nothing marks the end, stillness is the only sign, and it must outlast a pause for a tool call.
PATIENCE = 4
# A request that ended this long before the last text did not end the reply: a typewriter or a socket took over.
_RENDERING_S = 0.3
_NOT_FROM_THE_BOT = (
    "the new text came in no response; if it is a late greeting, wait for it in the page object's open()"
)
_DOUBTS = {
    "echo_lost": "the question left the message list, so the reply cannot be told from older messages",
    "rewritten": "the message list was rewritten, so the reply cannot be told from older messages; set user_message",
    "whose": "a new bubble quotes the question, and may be the visitor's own; set the user_message selector",
    "all_visitors": "the user_message selector matches the bot's bubbles too; make it match only the visitor's",
}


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
        active_s = max([sight.changed_s, *(ended_s for _, ended_s in self._ended(sight))])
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
        signs = self._signs_of_the_end(sight)
        needed_s = quiet_s if signs else PATIENCE * quiet_s
        if still_s < needed_s:
            return None
        if doubt := self._doubt(sight):
            return "unreadable", doubt
        if not signs and self.exchange.cannot_have_brought(sight.text):
            return "unreadable", _NOT_FROM_THE_BOT
        return "answered", " and ".join([*signs, f"the text stood still for {needed_s:g} s"])

    def _was_sent(self, sight: Sight) -> bool:
        # A widget may clear blank input without sending it, and answer overlong input that it keeps.
        is_cleared = bool(self.typed.strip()) and not sight.input_text.strip()
        is_answered = bool(sight.bubbles) and not self.typed.strip()
        is_on_the_wire = bool(self.exchange.calls or self.exchange.sockets)
        is_on_the_screen = sight.echo is not None or sight.last_typing_s is not None
        return self.is_quick_reply or is_cleared or is_answered or is_on_the_wire or is_on_the_screen

    def _fault(self, sight: Sight) -> Ending | None:
        return network_fault(self.exchange, sight) or shown_error(sight, self.chat.error_texts) or self._given_up(sight)

    def _given_up(self, sight: Sight) -> Ending | None:
        """A widget cancels a stream at its last event, or at a time-out of its own long after the last text."""
        for call, ended_s in self._ended(sight):
            stall_s = ended_s - (sight.last_text_s or ended_s)
            if call.was_cancelled and stall_s > PATIENCE * self.chat.quiet_time / 1000 and call.status:
                return (
                    "unfinished",
                    f"the page cancelled the request to {call.path} {stall_s:.0f} s after the last text",
                )
        return None

    def _ended(self, sight: Sight) -> list[tuple[Call, float]]:
        """Each call that has ended, and when on the page's clock."""
        calls = [*self.exchange.calls, *self.exchange.streams]
        return [(call, sight.elapsed_s - (sight.seen_at - call.ended_at)) for call in calls if call.ended_at]

    def _doubt(self, sight: Sight) -> str | None:
        # With the question shown in no bubble of the bot, one that quotes it is the bot's.
        is_settled = sight.doubt == "whose" and any(flat(stray.text) == flat(self.typed) for stray in sight.strays)
        return _DOUBTS[sight.doubt] if sight.doubt and not is_settled else None

    def _activity(self, sight: Sight) -> str | None:
        if sight.is_typing:
            return "the typing indicator was still showing"
        return next((f"the request to {c.path} was still open" for c in self.exchange.calls if not c.ended_at), None)

    def _signs_of_the_end(self, sight: Sight) -> list[str]:
        # An indicator that goes at the first word says nothing about the last.
        signs = ["the typing indicator went"] * sight.is_last_text_under_indicator
        for call, ended_s in self._ended(sight):
            is_timely = ended_s >= (sight.last_text_s or 0) - _RENDERING_S
            was_open_for_text = ended_s >= (sight.first_text_s or 0) + _RENDERING_S
            if is_timely and (was_open_for_text or call.holds(sight.text)):
                return [*signs, "the chat request ended"]
        return signs

    def _misses_echo(self, sight: Sight) -> bool:
        is_due = "user_message" in self.selectors and bool(self.typed.strip()) and not self.is_quick_reply
        return is_due and sight.echo is None

    def _overdue(self, sight: Sight, activity: str | None) -> Ending:
        limit = f"{self.chat.reply_timeout / 1000:g} s (chat.replyTimeout)"
        if self._misses_echo(sight):
            echoes = [stray.selector for stray in sight.strays if flat(stray.text) in flat(self.typed)]
            return self._unmatched("user_message", "the question", echoes)
        if doubt := self._doubt(sight):
            return "unreadable", doubt
        if says_something(sight.text):
            return "unfinished", f"{activity} after {limit}, at {len(sight.text)} characters"
        if sight.bubbles and not activity:
            return "empty", f"its bubble was still blank after {limit}"
        # Where the selector is known to match, short text elsewhere is a time, a name or a delivery note.
        longest_note = 20 if sight.has_bot_bubbles else 0
        others = [stray for stray in sight.strays if flat(stray.text) not in flat(self.typed)]
        unread = [stray for stray in others if len(stray.text) > longest_note and says_something(stray.text)]
        if unread and not activity:
            return self._unmatched("bot_message", "the new text", [max(unread, key=lambda one: len(one.text)).selector])
        return "no_reply", f"{activity or 'nothing had appeared'} after {limit}"

    def _unmatched(self, part: str, what: str, places: list[str]) -> Ending:
        hint = f", which is in {places[0]}" if places else ""
        return "unreadable", f"the {part} selector {self.selectors[part]} does not match {what}{hint}; correct it"
