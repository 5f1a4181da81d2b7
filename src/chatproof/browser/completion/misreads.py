"""Tell why the text that was read may not be the reply, or why no text was read."""

from collections.abc import Mapping
from dataclasses import dataclass

from chatproof.browser.completion.observation import Ending
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.missing_text import unshown_sentences
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.reply_text import Reading, is_on_the_wire
from chatproof.browser.traffic.exchange import Call, NetworkExchange
from chatproof.text.placeholders import says_something

_PIN_IT = "set botMessage in chat.selectors"
# Shorter text that came in no response is a time, a name or a delivery note.
_LONGEST_LABEL = 20


@dataclass(frozen=True)
class Misreads:
    """The checks that keep a mistake of the reader's from passing as a reply, or being blamed on the bot."""

    snapshot: PageSnapshot
    reading: Reading
    exchange: NetworkExchange
    learned: LearnedSignals
    selectors: Mapping[str, str]

    def why_unreadable(self) -> Ending | None:
        reason = self._about_the_selectors() or (self._about_the_reading() if self.reading.kept else None)
        return ("unreadable", reason) if reason else None

    def stray_text(self) -> Ending | None:
        """Report text that came in no response, although the question and all responses went as plain text."""
        routes, text = self.exchange.routes, self.reading.text
        if self.reading.match or not self.exchange.is_readable:
            return None
        is_unheard = any(
            isinstance(one, Call) and (one.was_cancelled or one.is_body_lost) and not one.heard for one in routes
        )
        is_vouched_for = "bot_message" in self.selectors and len(routes) > len(self.exchange.calls)
        if is_unheard or is_vouched_for or is_on_the_wire(text, self.exchange):
            return None
        return "unreadable", (
            f'the new text "{text[:80]}" came in no response; it may be a late greeting or a notice. '
            f"If it is the reply, {_PIN_IT}"
        )

    def why_no_text(self, timeout_s: float | None) -> Ending:
        """Return the ending for a turn without text. `timeout_s` is given once that time is up."""
        snapshot, reading, learned = self.snapshot, self.reading, self.learned
        when = f"after {timeout_s:g} s (chat.replyTimeout)" if timeout_s else "when the server was done"
        if unread := [one for one in snapshot.missed if says_something(one.text) and self._may_be_a_reply(one.text)]:
            place = max(unread, key=lambda one: len(one.text)).selector
            return "unreadable", self._unmatched("bot_message", "the new text", place)
        others = [one.text for one in reading.left_out if not one.is_status] + [one.text for one in snapshot.notices]
        for text in others:
            if len(text) > _LONGEST_LABEL and is_on_the_wire(text, self.exchange):
                return "unreadable", f'"{text[:80]}" does not stand or look like a reply; if it is one, {_PIN_IT}'
        for field_name, text in unshown_sentences(self.exchange, learned):
            if field_name == learned.reply_field and gist(text) not in " ".join(learned.texts_shown):
                return "unfinished", f'the widget shows none of what the server sent: "{text[:80]}"'
            return "unreadable", f'the server sent "{text[:80]}", and no new text on the screen was found to hold it'
        if reading.working:
            return "unreadable", "the widget shows only what the server sent as reasoning or as a tool's output"
        if snapshot.has_blank_bubble or reading.status:
            return "empty", f"its bubble was still blank {when}"
        return "no_reply", f"nothing had appeared {when}"

    def _about_the_selectors(self) -> str | None:
        if place := self.snapshot.unpinned_echo:
            return self._unmatched("user_message", "the question", place)
        if self.snapshot.is_taken_for_visitor and not self.reading.kept:
            return "the user_message selector matches the bot's bubbles too; make it match only the visitor's"
        return None

    def _about_the_reading(self) -> str | None:
        snapshot, reading = self.snapshot, self.reading
        if reading.unsure_of:
            return f'"{reading.unsure_of}" may be a label or a part of the reply; {_PIN_IT}'
        if reading.difference:
            return f"the screen differs from what the server sent: {reading.difference}"
        is_exact = reading.match is not None and reading.match.text_field.is_exact
        if snapshot.echo is not None or is_exact:
            return None
        if self.exchange.is_blank and is_on_the_wire(reading.text, self.exchange):
            return None
        if snapshot.was_echoed:
            return "the question left the message list, so the reply cannot be told from older messages"
        if "bot_message" in self.selectors or reading.slots <= self.learned.message_slots:
            return None
        return f"the question did not appear in the widget, so its reply cannot be told from other text; {_PIN_IT}"

    def _may_be_a_reply(self, text: str) -> bool:
        return len(text) > _LONGEST_LABEL or is_on_the_wire(text, self.exchange)

    def _unmatched(self, part: str, what: str, place: str) -> str:
        return f"the {part} selector {self.selectors[part]} does not match {what}, which is in {place}; correct it"
