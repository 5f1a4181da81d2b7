"""Follow one question: poll the page, read each snapshot, and have the rules decide on it."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import ClassVar

from playwright.sync_api import Error, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from chatproof.browser.blocked.blockers import blocker_on, screen_reason
from chatproof.browser.completion.faults import CutOff, excess_heard, excess_seen
from chatproof.browser.completion.observation import Ending, Observation
from chatproof.browser.completion.observer import Observer
from chatproof.browser.completion.rules import PATIENCE, decide
from chatproof.browser.finding.widget import Widget
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import words_to_look_for
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.reply_text import Reading, is_on_the_wire, read
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.fibers import Fiber, TimeLimit, sleep
from chatproof.browser.session.playwright_internals import pause, untraced
from chatproof.browser.traffic.exchange import NetworkExchange
from chatproof.errors import BrokenError
from chatproof.model.settings import Chat
from chatproof.system.stalls import STALLS
from chatproof.wire.limits import MOST_CHARACTERS

_LOOK_EVERY_S = 0.1
_LISTEN_EVERY_S = 0.05
_LONGEST_UNPOLLED_S = 1.0
_LOADING_MS = 3000
_DRAWING_MS = 500
_BUSY_S = 2.0
_STALL_S = 1
_FLOW_S = 0.1
_LONGEST_FLOW_S = 2
_FLICKER_S = 0.3
# After news or a stall, the screen may take this long to catch up.
_CATCHING_UP_S = 1
_SEARCH_AFTER_S = 1
# After a reading that took this long, the other conversations get the thread for so many times as long.
_COSTLY_S = 0.05
_REST = 8

# The last snapshot of a turn, and how the rules ended it.
Ended = tuple[PageSnapshot, Ending]


@dataclass
class WidgetTurn:
    """A question in the widget, with what has been read of its reply so far."""

    is_action: ClassVar[bool] = False
    """The visitor does more than type or choose, and the widget may show that as a message of theirs."""

    widget: Widget
    watcher: Watcher
    question: str
    typed: str
    exchange: NetworkExchange
    chat: Chat
    learned: LearnedSignals
    is_choice: bool = False
    reading: Reading = field(default_factory=Reading)
    _is_under_way: bool = False
    """At the last look, it was sent and only more of the reply could end it."""
    _is_resumed: bool = False
    _resumed_s: float = 0
    _signs_left_on: frozenset[tuple[str, str]] = frozenset()
    _read_from: object = None
    _heard: object = None
    _search_due_s: float = 0
    _decided_s: float = 0
    _rests_until: float = 0

    def as_sent(self, taken: str) -> str:
        """Return the turn's `Reply.sent`, given the text that the widget took."""
        return taken

    def send(self, action: Callable[[], None]) -> None:
        try:
            with watching_for_a_stall(self.widget.page, self.exchange):
                action()
        except PlaywrightTimeoutError:
            if not self.exchange.has_question:  # else the click worked, and its reply keeps the page busy
                raise

    def until_the_end(self, send_again: Callable[[], None] | None = None) -> Ended | CutOff:
        """Wait until the turn has ended. `send_again` tries the send button, where Enter has done nothing."""
        watcher, page, exchange, has_sent_again = self.watcher, self.widget.page, self.exchange, False
        blocker_due_s = patience_s = PATIENCE * self.chat.quiet_time / 1000
        deadline, busy_s = time.monotonic() + self.chat.reply_timeout / 1000, _BUSY_S
        while True:
            has_waited = self._is_under_way and not watcher.handed and _wait_for_the_wire(page, exchange)
            with watching_for_a_stall(page, exchange):
                snapshot = self._look(0 if has_waited else _LOOK_EVERY_S, busy_s)
            if not snapshot:
                if flood := self._flood(is_overdue=time.monotonic() > deadline):
                    return flood
                # A page that is only slow must get its turn.
                left_s = deadline - time.monotonic()
                busy_s = min(2 * busy_s, left_s + 0.1) if left_s > 0 else 2 * max(busy_s, _BUSY_S)
                continue
            if excess := excess_seen(snapshot, exchange):
                return excess
            if send_again and not has_sent_again and self._came_to_nothing(snapshot):
                has_sent_again = True
                send_again()
                watcher.call("restartClock")
                continue
            ending = self._ending(snapshot)
            may_be_folded = self.reading.missing or (ending and not self.reading.is_exact)
            if snapshot.can_expand and may_be_folded:
                watcher.call("expand")
            elif (words := self._words_not_in_the_list(snapshot)) and watcher.widen(words):
                continue
            elif ending:
                self.widget.cache.needs_button |= has_sent_again and ending[0] == "answered"
                return snapshot, ending
            elif snapshot.elapsed_s > blocker_due_s and self._is_stalled():
                blocker_due_s = snapshot.elapsed_s + patience_s
                blocker = watcher.blocker()
                reason = screen_reason(blocker.kind) if blocker and blocker.is_certain else self.widget.blocker_over()
                if reason:
                    return CutOff(reason, outcome="blocked")

    def has_more_come(self) -> bool:
        """Tell whether text has come or been withdrawn since the turn was answered, or the bot is at work again."""
        self._is_resumed = True
        snapshot = self._look(0, _BUSY_S)
        if not snapshot or snapshot.excess:
            return snapshot is not None
        is_at_work = bool((_signs_on(snapshot) - self._signs_left_on) & self.learned.signs_that_go)
        self._resumed_s = round(snapshot.elapsed_s)
        before, now = self.reading, self._read(snapshot)
        return gist(now.text) not in gist(before.text) or now.withdrawn != before.withdrawn or is_at_work

    def _timeout_s(self, snapshot: PageSnapshot) -> float:
        return self._resumed_s + self.chat.reply_timeout / 1000

    def _observer(self, snapshot: PageSnapshot) -> Observer:
        return Observer(snapshot, self._read(snapshot), self.exchange, self.learned, self.widget.pins.names)

    def _was_sent(self, snapshot: PageSnapshot) -> bool:
        # A widget may clear blank input without sending it, and answer overlong input that it keeps.
        is_cleared = bool(self.typed.strip()) and not snapshot.input_text.strip()
        texts = (run.text for line in snapshot.lines for run in line.runs)
        is_answered = not self.typed.strip() and any(is_on_the_wire(text, self.exchange) for text in texts)
        # A widget may lock its input for an instant, only to have an error read aloud.
        signs = [sign for sign in snapshot.signs if sign.kind not in ("button", "motion", "status")]
        is_on_the_screen = snapshot.was_echoed or any(sign.last_s > _FLICKER_S for sign in signs)
        return self.is_choice or is_cleared or is_answered or is_on_the_screen or self.exchange.has_question

    def _ending(self, snapshot: PageSnapshot) -> Ending | None:
        """Return how the turn has ended, or None while it is too early to tell."""
        self._is_under_way = False
        quiet_s, timeout_s = self.chat.quiet_time / 1000, self._timeout_s(snapshot)
        if STALLS.ended_within(_CATCHING_UP_S):  # what came while the machine stood still may not show yet
            return None
        if not self._was_sent(snapshot):
            return decide(Observation(snapshot.elapsed_s, quiet_s, timeout_s, was_sent=False)).ending
        if snapshot.elapsed_s < timeout_s:
            self._is_under_way = self._is_in_full_flow(snapshot)
            if self._is_under_way or self._is_resting(snapshot):
                return None
        started = time.thread_time()
        observer = self._observer(snapshot)
        if (cost_s := time.thread_time() - started) > _COSTLY_S:
            self._rests_until = time.monotonic() + _REST * cost_s
        decision = decide(observer.observation(self.chat, timeout_s))
        self._is_under_way = decision.is_at_work
        if decision.ending and decision.ending[0] == "answered":
            observer.learn()
            self._signs_left_on = _signs_on(snapshot)
        return decision.ending

    def _words_not_in_the_list(self, snapshot: PageSnapshot) -> list[str]:
        """Return the words that the server sent, if they have not come up below the question for a while."""
        reading = self.reading
        if "bot_message" in self.widget.pins or (reading.match and not reading.missing):
            return []
        heard = [route.version for route in self.exchange.own_routes], reading.missing
        if heard != self._heard:
            self._heard, self._search_due_s = heard, snapshot.elapsed_s + _SEARCH_AFTER_S
        if snapshot.elapsed_s < self._search_due_s:
            return []
        self._search_due_s = snapshot.elapsed_s + _SEARCH_AFTER_S
        return words_to_look_for(reading.match, self.exchange, self.learned)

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
        return snapshot.lines, snapshot.echo, snapshot.form, self.exchange.version

    def _read(self, snapshot: PageSnapshot) -> Reading:
        if self._read_from != (source := self._source(snapshot)):
            self._read_from = source
            self.reading = read(snapshot, self.exchange, self.learned, is_pinned="bot_message" in self.widget.pins)
            self.learned.texts_shown |= {one.gist for one in self.reading.left_out if len(one.gist) < 80}
        return self.reading

    def _is_stalled(self) -> bool:
        return not self.reading.match and all(call.ended_at for call in self.exchange.own_calls)

    def _flood(self, *, is_overdue: bool) -> CutOff | None:
        """Give up on a page that is too flooded to answer. One that is merely stuck is left to the freeze guard."""
        if excess := excess_heard(self.exchange):
            return excess
        if is_overdue and any(one.size > MOST_CHARACTERS and not one.ended_at for one in self.exchange.own_routes):
            limit_s = self.chat.reply_timeout / 1000
            return CutOff(f"the reply was still flooding the page after {limit_s:g} s (chat.replyTimeout)")
        return None

    def _look(self, after_s: float, limit_s: float) -> PageSnapshot | None:
        """Take a snapshot. Return None if the page is too busy to answer, or has just been loaded anew."""
        self.exchange.note_a_look()
        try:
            with TimeLimit(limit_s, "the page is busy"):
                return self.watcher.look(after_s)
        except BrokenError:
            return None
        except Error as error:
            if "context was destroyed" not in error.message and "was detached" not in error.message:
                raise
        page = self.widget.page
        with suppress(Error):
            page.wait_for_load_state("domcontentloaded", timeout=_LOADING_MS)
            pause(page, _DRAWING_MS)
        if blocker := blocker_on(page):
            raise blocker.error(page, " (the question led there)")
        # A chat may load a page for each message, or for the conversation. That must not have cut a reply off.
        routes = self.exchange.own_routes
        is_cut = any(one.heard and not one.is_heard_whole and not one.payload().closing(None) for one in routes)
        with suppress(Error, BrokenError):
            if not (self._is_resumed or is_cut) and self.watcher.move_to(self.widget.follow_field()):
                return None
        self.exchange.was_cut_by_a_reload = True
        raise BrokenError("the page or the widget's frame was reloaded during the reply")

    def _came_to_nothing(self, snapshot: PageSnapshot) -> bool:
        """Tell whether Enter did nothing. Only then may the button be tried, as a question must never go twice."""
        if self._was_sent(snapshot) or self.exchange.has_sent_anything or snapshot.lines or self.widget.has_clicked:
            return False
        has_new_line = snapshot.input_text.count("\n") > self.typed.count("\n")
        is_ignored = not snapshot.was_key_taken and snapshot.elapsed_s >= 3 * self.chat.quiet_time / 1000
        return has_new_line or (bool(self.typed.strip()) and is_ignored)


@contextmanager
def watching_for_a_stall(page: Page, exchange: NetworkExchange) -> Iterator[None]:
    """Notice a browser that stands still while this process does not, as one that is swapped out may.

    If the block is slow, the browser itself is asked something. It answers at once however busy the page is.
    """
    started = time.monotonic()

    def ask() -> None:
        if any(route.size > MOST_CHARACTERS for route in exchange.routes):  # a flood holds up the browser too
            return
        asked_at = time.monotonic()
        with suppress(Error):
            untraced(page.context.cookies)
            if time.monotonic() - asked_at >= _STALL_S:
                STALLS.note(started)

    timer = asyncio.get_running_loop().call_later(_STALL_S, Fiber, ask)
    try:
        yield
    finally:
        timer.cancel()


def _signs_on(snapshot: PageSnapshot) -> frozenset[tuple[str, str]]:
    return frozenset((sign.kind, sign.name) for sign in snapshot.signs if sign.is_on and sign.kind != "button")


def _wait_for_the_wire(page: Page, exchange: NetworkExchange) -> bool:
    """Leave the page alone while the reply's routes are open, and have brought nothing yet or bring ever more.

    Return whether there was such a wait. The page notes its own times meanwhile.
    """
    started, has_waited = time.monotonic(), False
    while time.monotonic() - started < _LONGEST_UNPOLLED_S and _is_wire_busy(exchange):
        sleep(page, _LISTEN_EVERY_S)
        has_waited = True
    return has_waited


def _is_wire_busy(exchange: NetworkExchange) -> bool:
    own = exchange.own_routes
    has_other_stopped = any(route.ended_at or route.is_too_large for route in own if route not in exchange.calls)
    if has_other_stopped or all(route.ended_at for route in own):
        return False
    now = time.monotonic()
    if any(route.flows_until > now for route in own):
        return True
    news = [max(route.flows_until, route.ended_at or 0) for route in exchange.routes]
    return now - max(news) > _CATCHING_UP_S and not any(route.size for route in own)
