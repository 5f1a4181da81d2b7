"""Find a captcha or a log-in: in the widget's place, over it, or in a turn's traffic and on its screen.

Each look at the page costs round trips, so it is for when something is amiss.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.refused_requests import REFUSING, RefusedRequests, is_tracker
from chatproof.browser.element import Element, frame_elements, shown_frames
from chatproof.browser.reading.page_snapshot import NewBlocker, PageSnapshot
from chatproof.browser.reading.reply_text import Reading
from chatproof.browser.scripts import evaluate
from chatproof.browser.traffic.exchange import Call, NetworkExchange, latest
from chatproof.errors import BrokenError
from chatproof.model.reply import Outcome
from chatproof.redaction.tokens import without_secrets
from chatproof.wire import blocked
from chatproof.wire.blocked import BlockerKind, blocker_hinted, demand_of

_LOOK_EVERY_S = 1.0
# Single sign-on passes through its own pages, and a challenge may let the browser through by itself.
_STANDING_S = 2.0
_CHALLENGE_S = 6.0


class BlockReason(str):
    """A whole message. Its `cause` leaves out the advice, as a test that scripted the block needs none."""

    cause: str

    @classmethod
    def of_blocker(cls, kind: BlockerKind, what_happened: str) -> Self:
        reason = cls(blocked.blocker_reason(kind, what_happened))
        reason.cause = blocked.blocker_cause(kind, what_happened)
        return reason

    @classmethod
    def of_status(cls, status: int, what_happened: str) -> Self:
        reason = cls(f"{what_happened}; {blocked.fix_for_status(status)}")
        reason.cause = what_happened
        return reason


def cause_of(reason: str) -> str:
    return reason.cause if isinstance(reason, BlockReason) else reason


@dataclass(frozen=True)
class PageBlocker:
    """A captcha or a log-in that a page shows instead of the widget."""

    kind: BlockerKind
    floats: bool
    """It is in a layer or a frame, as against being the page."""

    def error(self, page: Page, note: str = "") -> BrokenError:
        what = f"{without_secrets(page.url)} {demand_of(self.kind)} instead of showing the widget{note}"
        return BrokenError(BlockReason.of_blocker(self.kind, what), "blocked")


def blocker_on(page: Page) -> PageBlocker | None:
    for frame in shown_frames(page):
        with suppress(Error):  # it is loading, or has gone
            if found := evaluate(frame, "blockerOnPage()"):
                return PageBlocker(found["kind"], found["floats"] or frame.parent_frame is not None)
    return None


def blocker_over(element: Element) -> str | None:
    """Return the reason if a blocker covers the element."""
    for one in [element, *frame_elements(element.frame)]:
        if kind := one.evaluate("blockerOver(it)"):
            return BlockReason.of_blocker(kind, f"a layer over the widget {demand_of(kind)}")
    return None


def blocker_at(field: Element) -> str | None:
    """Return the reason if a blocker in the widget, or over it, explains that it takes no question."""
    if kind := field.evaluate("blockerBeside(it)"):
        return BlockReason.of_blocker(kind, f"the widget {demand_of(kind)} and takes no question")
    return blocker_over(field)


class BlockCheck:
    """Tells, during the search for the widget, when a blocker stands in its place for good."""

    def __init__(self, page: Page, refusals: RefusedRequests, wanted_url: str) -> None:
        self._page = page
        self._refusals = refusals
        self._wanted_url = wanted_url
        self._blocker: PageBlocker | None = None
        self._looked_at = self._blocker_since = time.monotonic()

    def is_sent_to_sign_in(self) -> bool:
        """Tell whether the site has led to a sign-in page. A widget there is not the one under test."""
        return blocked.leads_to_sign_in(self._wanted_url, self._page.url) and blocker_on(self._page) is not None

    def raise_if_certain(self, *, has_clicked: bool) -> None:
        """Call while no widget shows and nothing is left to click. A log-in form alone may yet get one beside it."""
        now = time.monotonic()
        if now - self._looked_at < _LOOK_EVERY_S:
            return
        self._looked_at = now
        if (blocker := blocker_on(self._page)) != self._blocker:
            self._blocker, self._blocker_since = blocker, now
        if now - self._blocker_since < (_CHALLENGE_S if blocker and blocker.kind == "challenge" else _STANDING_S):
            return
        if not blocker:
            if not has_clicked and (refusal := self._refusals.of_the_widgets_own()):
                raise BrokenError(str(refusal), "blocked")
        elif self._was_sent_on or (has_clicked if blocker.floats else blocker.kind in ("captcha", "challenge")):
            raise self._error(blocker)

    def blocker(self) -> BrokenError | None:
        """Return the error for any blocker on the page, as the time is up."""
        return self._error(blocker) if (blocker := blocker_on(self._page)) else None

    @property
    def _was_sent_on(self) -> bool:
        now, wanted = urlsplit(self._page.url), urlsplit(self._wanted_url)
        is_elsewhere = now.netloc.removeprefix("www.") != wanted.netloc.rpartition("@")[2].removeprefix("www.")
        return is_elsewhere or blocked.leads_to_sign_in(self._wanted_url, self._page.url)

    def _error(self, blocker: PageBlocker) -> BrokenError:
        return blocker.error(self._page, " (the browser was sent on to that address)" * self._was_sent_on)


def blocked_on_the_wire(exchange: NetworkExchange, reading: Reading, *, came_whole: bool) -> str | None:
    """Return the reason if a request of the turn was refused, or was answered with a sign-in page."""
    route = reading.route
    if came_whole:  # a widget may show the sign-in page that it was sent on to
        return _turned_away(route, reading) if isinstance(route, Call) and route.was_redirected else None
    others = [*exchange.sockets, *(call for call in exchange.own_calls if call.is_healthy)]
    if not reading.kept and any(not one.ended_at for one in others):
        return None  # the reply may yet come that way
    suspects = [*exchange.own_calls, *([route] if isinstance(route, Call) else [])]
    if not reading.match and all(one.ended_at and not one.payload().is_opaque for one in others):
        # The widget may ask for a session before it sends the question, or fetch the reply after.
        later = [call for call in latest(exchange.later_calls) if not is_tracker(call.url)]
        suspects += [call for call in later if call.status in REFUSING or call.was_redirected]
    if any(not is_tracker(one.url) for one in exchange.own_routes):
        suspects = [call for call in suspects if call is route or not is_tracker(call.url)]
    return next(filter(None, (_turned_away(call, reading) for call in suspects)), None)


def blocked_on_the_screen(
    blocker: NewBlocker | None, outcome: Outcome, snapshot: PageSnapshot, reading: Reading
) -> str | None:
    """Return the reason if the screen shows a blocker instead of a reply.

    A bot may well talk of signing in, so words alone count only if they are the bare demand, or are no reply.
    """
    if blocker and _stands_in_the_way(blocker, outcome, reading):
        return screen_reason(blocker.kind)
    if kind := blocked.blocker_demanded(reading.text):
        return screen_reason(kind, reading.text)
    if outcome not in ("answered", "unfinished"):
        lines = [" ".join(run.text for run in line.runs) for line in snapshot.lines]
        for text in [*lines, *(one.text for one in snapshot.notices), *(one.text for one in snapshot.missed)]:
            if kind := blocker_hinted(text):
                return screen_reason(kind, text)
    return None


def screen_reason(kind: BlockerKind, text: str = "") -> str:
    quote = f' ("{" ".join(text.split())[:120]}")' if text else ""
    return BlockReason.of_blocker(kind, f"instead of a reply, the widget {demand_of(kind)}{quote}")


def _turned_away(call: Call, reading: Reading) -> str | None:
    if call.was_redirected and blocked.is_sign_in_address(call.url):
        return BlockReason.of_blocker("form", f"the chat request was sent on to {call.path}, so the session has ended")
    is_the_reply = call is reading.route and call.is_healthy and not call.was_redirected
    if call.is_html and call.status != 429 and not is_the_reply and (kind := blocked.blocker_in_html(call.text)):
        what = f"{call.path} answered the question with HTTP {call.status} and a page that {demand_of(kind)}"
        return BlockReason.of_blocker(kind, what)
    if call.status and call.status in REFUSING:
        reason = f"the site turned the chat request away with HTTP {call.status} ({call.path})"
        is_captcha = call.status == 403 and blocker_hinted(call.text) == "captcha"
        return BlockReason.of_blocker("captcha", reason) if is_captcha else BlockReason.of_status(call.status, reason)
    return None


def _stands_in_the_way(blocker: NewBlocker, outcome: Outcome, reading: Reading) -> bool:
    if blocker.is_certain or outcome not in ("answered", "unfinished", "error"):
        return True
    # A reply may offer a button to sign in, and a site may invite to it once a reply has come.
    return blocker.kind != "button" and (not reading.match or blocker_hinted(reading.text) is not None)
