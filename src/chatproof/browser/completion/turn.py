"""Follow one question: read each snapshot of the page, and have the rules decide on it."""

import time
from dataclasses import dataclass, field

from chatproof.browser.completion.misreads import Misreads
from chatproof.browser.completion.observation import Ending, Observation
from chatproof.browser.completion.observer import ObservationBuilder
from chatproof.browser.completion.rules import decide
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.missing_text import words_to_look_for
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.reply_text import Reading, is_on_the_wire, read
from chatproof.browser.traffic.exchange import NetworkExchange
from chatproof.model.settings import Chat
from chatproof.system.stalls import STALLS

_FLOW_S = 0.1
_LONGEST_FLOW_S = 2
_FLICKER_S = 0.3
_CATCHING_UP_S = 1
_SEARCH_AFTER_S = 1
# After a reading that took this long, the other conversations get the thread for so many times as long.
_COSTLY_S = 0.05
_REST = 8


@dataclass
class WidgetTurn:
    """A question in the widget, with what has been read of its reply so far."""

    question: str
    typed: str
    exchange: NetworkExchange
    chat: Chat
    learned: LearnedSignals
    selectors: dict[str, str]
    is_quick_reply: bool = False
    reading: Reading = field(default_factory=Reading)
    is_under_way: bool = False
    """At the last look, it was sent and only more of the reply could end it."""
    _resumed_s: float = 0
    _signs_left_on: frozenset[tuple[str, str]] = frozenset()
    _read_from: object = None
    _heard: object = None
    _search_due_s: float = 0
    _decided_s: float = 0
    _rests_until: float = 0

    def was_sent(self, snapshot: PageSnapshot) -> bool:
        # A widget may clear blank input without sending it, and answer overlong input that it keeps.
        is_cleared = bool(self.typed.strip()) and not snapshot.input_text.strip()
        texts = (run.text for line in snapshot.lines for run in line.runs)
        is_answered = not self.typed.strip() and any(is_on_the_wire(text, self.exchange) for text in texts)
        # A widget may lock its input for an instant, only to have an error read aloud.
        signs = [sign for sign in snapshot.signs if sign.kind not in ("button", "motion", "status")]
        is_on_the_screen = snapshot.was_echoed or any(sign.last_s > _FLICKER_S for sign in signs)
        return self.is_quick_reply or is_cleared or is_answered or is_on_the_screen or self.exchange.has_question

    def ending(self, snapshot: PageSnapshot) -> Ending | None:
        """Return how the turn has ended, or None while it is too early to tell."""
        self.is_under_way = False
        quiet_s, timeout_s = self.chat.quiet_time / 1000, self._resumed_s + self.chat.reply_timeout / 1000
        if STALLS.ended_within(_CATCHING_UP_S):  # what came while the machine stood still may not show yet
            return None
        if not self.was_sent(snapshot):
            return decide(Observation(snapshot.elapsed_s, quiet_s, timeout_s, was_sent=False)).ending
        if snapshot.elapsed_s < timeout_s:
            self.is_under_way = self._is_in_full_flow(snapshot)
            if self.is_under_way or self._is_resting(snapshot):
                return None
        started = time.thread_time()
        seen = snapshot, self._read(snapshot), self.exchange, self.learned
        if (cost_s := time.thread_time() - started) > _COSTLY_S:
            self._rests_until = time.monotonic() + _REST * cost_s
        observer = ObservationBuilder(*seen)
        decision = decide(observer.observation(self.chat, timeout_s, Misreads(*seen, self.selectors)))
        self.is_under_way = decision.is_at_work
        if decision.ending and decision.ending[0] == "answered":
            observer.learn()
            self._signs_left_on = _signs_on(snapshot)
        return decision.ending

    def words_not_in_the_list(self, snapshot: PageSnapshot) -> list[str]:
        """Return the words that the server sent, if they have not come up below the question for a while."""
        reading = self.reading
        if "bot_message" in self.selectors or (reading.match and not reading.missing):
            return []
        heard = [route.version for route in self.exchange.own_routes], reading.missing
        if heard != self._heard:
            self._heard, self._search_due_s = heard, snapshot.elapsed_s + _SEARCH_AFTER_S
        if snapshot.elapsed_s < self._search_due_s:
            return []
        self._search_due_s = snapshot.elapsed_s + _SEARCH_AFTER_S
        return words_to_look_for(reading.match, self.exchange, self.learned)

    def resume(self, snapshot: PageSnapshot) -> bool:
        """Tell whether text has come or been withdrawn since the turn was answered, or the bot is at work again."""
        before = gist(self.reading.text)
        is_at_work = bool((_signs_on(snapshot) - self._signs_left_on) & self.learned.signs_that_go)
        self._resumed_s = round(snapshot.elapsed_s)
        withdrawn, now = self.reading.withdrawn, self._read(snapshot)
        return gist(now.text) not in before or now.withdrawn != withdrawn or is_at_work

    def _is_in_full_flow(self, snapshot: PageSnapshot) -> bool:
        """Tell whether text is still streaming in. Reading it at every token would cost CPU for nothing."""
        newest_s = max((run.changed_s for line in snapshot.lines for run in line.runs if not run.mark), default=0)
        is_busy = any(not call.ended_at for call in self.exchange.calls) or any(one.is_on for one in snapshot.signs)
        since_s = max(self._decided_s, min((line.began_s for line in snapshot.lines), default=0))
        if is_busy and snapshot.elapsed_s - newest_s < _FLOW_S and snapshot.elapsed_s - since_s < _LONGEST_FLOW_S:
            return True
        self._decided_s = snapshot.elapsed_s
        return False

    def _is_resting(self, snapshot: PageSnapshot) -> bool:
        """Tell whether to skip this snapshot, as a long reply takes long to read and changes all the time."""
        if time.monotonic() >= self._rests_until:
            return False
        is_coming = any(not route.ended_at for route in self.exchange.own_routes)
        return is_coming and self._read_from != self._source(snapshot)

    def _source(self, snapshot: PageSnapshot) -> object:
        return snapshot.lines, snapshot.echo, self.exchange.version

    def _read(self, snapshot: PageSnapshot) -> Reading:
        if self._read_from != (source := self._source(snapshot)):
            self._read_from = source
            self.reading = read(snapshot, self.exchange, self.learned, is_pinned="bot_message" in self.selectors)
            self.learned.texts_shown |= {one.gist for one in self.reading.left_out if len(one.gist) < 80}
        return self.reading


def _signs_on(snapshot: PageSnapshot) -> frozenset[tuple[str, str]]:
    return frozenset((sign.kind, sign.name) for sign in snapshot.signs if sign.is_on and sign.kind != "button")
