"""Poll the page until a turn has ended, or until its reply can no longer be read."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.during_a_turn import is_certain, screen_reason
from chatproof.browser.blocked.on_screen import blocker_on, blocker_over
from chatproof.browser.completion.faults import excess_heard, excess_seen
from chatproof.browser.completion.observation import Ending
from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.completion.turn import WidgetTurn
from chatproof.browser.finding.widget import Widget
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.fibers import Fiber, TimeLimit, sleep
from chatproof.browser.session.playwright_internals import pause, untraced
from chatproof.browser.traffic.exchange import NetworkExchange
from chatproof.errors import BrokenError
from chatproof.model.reply import Outcome
from chatproof.system.stalls import STALLS
from chatproof.wire.limits import MOST_CHARACTERS, OVER

_LOOK_EVERY_S = 0.1
_LOADING_MS = 3000
_BUSY_S = 2.0
_DRAWING_MS = 500
_LISTEN_EVERY_S = 0.05
_LONGEST_UNPOLLED_S = 1.0
# After news, the screen may take this long to catch up.
_CATCHING_UP_S = 1.0
_STALL_S = 1


class Ended(NamedTuple):
    """The last snapshot of a turn, and how the rules ended it."""

    snapshot: PageSnapshot
    ending: Ending


class CutOff(NamedTuple):
    """The end of a turn whose reply cannot be read as a whole."""

    reason: str
    opening: str = ""
    outcome: Outcome = "unfinished"


class TurnWaiter:
    """Takes one snapshot after another, and does what the turn needs meanwhile, such as pressing "Show more"."""

    def __init__(self, widget: Widget, watcher: Watcher, turn: WidgetTurn) -> None:
        self._widget = widget
        self._watcher = watcher
        self._turn = turn
        self._is_resumed = False

    def has_more_come(self) -> bool:
        """Tell whether a turn that was answered goes on after all. If so, wait for its end again."""
        self._is_resumed = True
        snapshot = self._look(0, _BUSY_S)
        return bool(snapshot and (snapshot.excess or self._turn.resume(snapshot)))

    def until_the_end(self, send_again: Callable[[], None] | None = None) -> Ended | CutOff:
        """Wait until the turn has ended. `send_again` tries the send button, where Enter has done nothing."""
        watcher, turn = self._watcher, self._turn
        page, exchange, has_sent_again = self._widget.page, turn.exchange, False
        blocker_due_s = patience_s = PATIENCE * turn.chat.quiet_time / 1000
        deadline, busy_s = time.monotonic() + turn.chat.reply_timeout / 1000, _BUSY_S
        while True:
            has_waited = turn.is_under_way and watcher.keeps_its_own_time and _wait_for_the_wire(page, exchange)
            with watching_for_a_stall(page, exchange):
                snapshot = self._look(0 if has_waited else _LOOK_EVERY_S, busy_s)
            if not snapshot:
                if reason := self._flood(exchange, is_overdue=time.monotonic() > deadline):
                    return CutOff(reason)
                # A page that is only slow must get its turn.
                left_s = deadline - time.monotonic()
                busy_s = min(2 * busy_s, left_s + 0.1) if left_s > 0 else 2 * max(busy_s, _BUSY_S)
                continue
            if excess := excess_seen(snapshot, exchange):
                return CutOff(OVER[excess.limit], excess.opening)
            if send_again and not has_sent_again and self._came_to_nothing(snapshot):
                has_sent_again = True
                send_again()
                watcher.restart_clock()
                continue
            ending = turn.ending(snapshot)
            if snapshot.can_expand and turn.reading.may_be_folded and (ending or turn.reading.missing):
                watcher.expand()
            elif (words := turn.words_not_in_the_list(snapshot)) and watcher.widen(words):
                continue
            elif ending:
                self._widget.cache.needs_button |= has_sent_again and ending[0] == "answered"
                return Ended(snapshot, ending)
            elif snapshot.elapsed_s > blocker_due_s and _is_stalled(turn):
                blocker_due_s = snapshot.elapsed_s + patience_s
                blocker = watcher.blocker()
                if reason := (blocker and is_certain(blocker) and screen_reason(blocker.kind)) or blocker_over_widget(
                    self._widget
                ):
                    return CutOff(reason, outcome="blocked")

    def _flood(self, exchange: NetworkExchange, *, is_overdue: bool) -> str | None:
        """Say why to give up on a page that does not answer. One that is merely stuck is left to the freeze guard."""
        if excess := excess_heard(exchange):
            return OVER[excess.limit]
        if is_overdue and any(route.size > MOST_CHARACTERS and not route.ended_at for route in exchange.own_routes):
            limit_s = self._turn.chat.reply_timeout / 1000
            return f"the reply was still flooding the page after {limit_s:g} s (chat.replyTimeout)"
        return None

    def _look(self, after_s: float, limit_s: float) -> PageSnapshot | None:
        """Take a snapshot. Return None if the page is too busy to answer, or has just been loaded anew."""
        try:
            with TimeLimit(limit_s, "the page is busy"):
                return self._watcher.look(after_s)
        except BrokenError:
            return None
        except Error as error:
            if "context was destroyed" not in error.message and "was detached" not in error.message:
                raise
        page = self._widget.page
        with suppress(Error):
            page.wait_for_load_state("domcontentloaded", timeout=_LOADING_MS)
            pause(page, _DRAWING_MS)
        if blocker := blocker_on(page):
            raise blocker.error(page, " (the question led there)")
        # A chat may load a page for each message, or for the conversation. That must not have cut a reply off.
        routes = self._turn.exchange.own_routes
        is_cut = any(one.heard and not one.is_heard_whole and not one.payload().closing(None) for one in routes)
        with suppress(Error, BrokenError):
            if not (self._is_resumed or is_cut) and self._watcher.move_to(self._widget.follow_field()):
                return None
        self._turn.exchange.was_cut_by_a_reload = True
        raise BrokenError("the page or the widget's frame was reloaded during the reply")

    def _came_to_nothing(self, snapshot: PageSnapshot) -> bool:
        """Tell whether Enter did nothing. Only then may the button be tried, as a question must never go twice."""
        turn = self._turn
        if turn.was_sent(snapshot) or turn.exchange.has_sent_anything or snapshot.lines or self._widget.has_clicked:
            return False
        has_new_line = snapshot.input_text.count("\n") > turn.typed.count("\n")
        is_ignored = not snapshot.was_key_taken and snapshot.elapsed_s >= 3 * turn.chat.quiet_time / 1000
        return has_new_line or (bool(turn.typed.strip()) and is_ignored)


def blocker_over_widget(widget: Widget) -> str | None:
    with suppress(Error):  # the widget has gone
        return blocker_over(widget.field)
    return None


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


def _is_stalled(turn: WidgetTurn) -> bool:
    return not turn.reading.match and all(call.ended_at for call in turn.exchange.own_calls)


def _wait_for_the_wire(page: Page, exchange: NetworkExchange) -> bool:
    """Leave the page alone while the reply's routes are open, and have brought nothing yet or bring ever more.

    Return whether there was such a wait. The page notes its own times meanwhile.
    """
    started, has_waited = time.monotonic(), False
    while time.monotonic() - started < _LONGEST_UNPOLLED_S and _is_under_way(exchange):
        sleep(page, _LISTEN_EVERY_S)
        has_waited = True
    return has_waited


def _is_under_way(exchange: NetworkExchange) -> bool:
    own = exchange.own_routes
    if not own or any(route.ended_at or route.is_too_large for route in own if route not in exchange.calls):
        return False
    if all(route.ended_at for route in own):
        return False
    now = time.monotonic()
    if any(route.flows_until > now for route in own):
        return True
    news = [max(route.flows_until, route.ended_at or 0) for route in exchange.routes]
    return now - max(news) > _CATCHING_UP_S and not any(route.size for route in own)
