"""Tell that a turn was blocked: from its traffic, and from what came up on the screen."""

from chatproof.browser.blocked.reasons import BlockReason
from chatproof.browser.blocked.refused_requests import REFUSING, is_tracker
from chatproof.browser.reading.page_snapshot import NewBlocker, PageSnapshot
from chatproof.browser.reading.reply_text import Reading
from chatproof.browser.traffic.exchange import Call, NetworkExchange, latest
from chatproof.model.reply import Outcome
from chatproof.wire.blocked import (
    WallKind,
    demand_of,
    is_sign_in_address,
    wall_demanded,
    wall_hinted,
    wall_in_html,
)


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
    if kind := wall_demanded(reading.text):
        return screen_reason(kind, reading.text)
    if outcome not in ("answered", "unfinished"):
        lines = [" ".join(run.text for run in line.runs) for line in snapshot.lines]
        for text in [*lines, *(one.text for one in snapshot.notices), *(one.text for one in snapshot.missed)]:
            if kind := wall_hinted(text):
                return screen_reason(kind, text)
    return None


def is_certain(blocker: NewBlocker) -> bool:
    """Tell whether the blocker counts even beside a reply."""
    return blocker.kind == "captcha" or (
        blocker.is_in_widget and (blocker.kind in ("password", "form") or blocker.is_locked)
    )


def screen_reason(kind: WallKind, text: str = "") -> str:
    quote = f' ("{" ".join(text.split())[:120]}")' if text else ""
    return BlockReason.of_blocker(kind, f"instead of a reply, the widget {demand_of(kind)}{quote}")


def _turned_away(call: Call, reading: Reading) -> str | None:
    if call.was_redirected and is_sign_in_address(call.url):
        return BlockReason.of_blocker("form", f"the chat request was sent on to {call.path}, so the session has ended")
    is_the_reply = call is reading.route and call.is_healthy and not call.was_redirected
    if call.is_html and call.status != 429 and not is_the_reply and (kind := wall_in_html(call.text)):
        return BlockReason.of_blocker(
            kind, f"{call.path} answered the question with HTTP {call.status} and a page that {demand_of(kind)}"
        )
    if call.status and call.status in REFUSING:
        reason = f"the site turned the chat request away with HTTP {call.status} ({call.path})"
        is_captcha = call.status == 403 and wall_hinted(call.text) == "captcha"
        return BlockReason.of_blocker("captcha", reason) if is_captcha else BlockReason.of_status(call.status, reason)
    return None


def _stands_in_the_way(blocker: NewBlocker, outcome: Outcome, reading: Reading) -> bool:
    if is_certain(blocker) or outcome not in ("answered", "unfinished", "error"):
        return True
    # A reply may offer a button to sign in, and a site may invite to it once a reply has come.
    return blocker.kind != "button" and (not reading.match or wall_hinted(reading.text) is not None)
