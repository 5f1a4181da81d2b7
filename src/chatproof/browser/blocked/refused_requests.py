"""The requests that the site turned away, and which of them explains that a conversation went wrong."""

import re
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from chatproof.wire.blocked import blocker_reason, fix_for_status

REFUSING = (401, 403, 429)
# These only order the suspects once something has gone wrong; a good reply is never doubted for them.
_CHAT = re.compile(r"chat|convers|assistant|messeng|widget|copilot|negotiate|(?<![a-z])bots?(?![a-z])")
_SESSION = re.compile("session|token|thread")
_TRACKER = re.compile(
    r"analytic|telemetry|metrics|beacon|pixel|advert|tagmanager|(?<![a-z])(ads?|collect|track(ing|er)?|stats|rum)(?![a-z])"
)


def is_tracker(url: str) -> bool:
    """Tell whether the address looks like that of analytics or an advert."""
    return bool(_TRACKER.search(_place(url).lower()))


@dataclass(frozen=True)
class RefusedRequest:
    """A request that got HTTP 401, 403 or 429, or was sent on to a sign-in page."""

    url: str
    status: int
    """One of REFUSING, or that of a redirect to a sign-in page."""
    kind: str
    """A "page", "frame", "script", "request" or "socket"."""
    headers: dict[str, str] = field(default_factory=dict)
    is_of_the_turn: bool = False
    """It carried the question, or the question started it."""
    at: float = field(default_factory=time.monotonic, compare=False)

    @property
    def is_the_chats(self) -> bool:
        """Whether it belongs to the chat. Many a page asks for a session, and gets 401 for every anonymous visitor."""
        parts = urlsplit(self.url)
        place = (parts.path if self.kind == "request" and self.status != 429 else _place(self.url)).lower()
        is_named = _CHAT.search(place) or (self.status == 429 and (self.kind == "socket" or _SESSION.search(place)))
        return self.kind == "page" or self.is_of_the_turn or bool(is_named)

    def __str__(self) -> str:
        what = "the page" if self.kind == "page" else f"the {self.kind} {_place(self.url)}"
        if self.status not in REFUSING:
            return blocker_reason("form", f"the site sent {what} on to a sign-in page")
        return f"the site turned {what} away with HTTP {self.status}; {fix_for_status(self.status)}"


class RefusedRequests:
    """A page's refused requests, the latest for each address."""

    def __init__(self) -> None:
        self.blamed: RefusedRequest | None = None
        """The refusal for which the conversation was blocked."""
        self._standing: dict[str, RefusedRequest] = {}

    def note(self, refusal: RefusedRequest) -> None:
        self._standing[_place(refusal.url)] = refusal

    def lift(self, url: str) -> None:
        """Forget a refusal, as the widget has tried again and got through."""
        if self._standing:
            self._standing.pop(_place(url), None)

    def forget(self) -> None:
        """Forget them all, as after a reply, which shows that the chat needed none of them."""
        self._standing.clear()

    def of_the_chat(self) -> RefusedRequest | None:
        return _likeliest([one for one in self._suspects() if one.is_the_chats])

    def of_a_missing_widget(self) -> RefusedRequest | None:
        """Return the likeliest cause of a missing widget. Any script or frame may have been its own."""
        others = [one for one in self._suspects() if one.kind in ("script", "frame") or one.status == 429]
        return self.of_the_chat() or _likeliest(others)

    def of_the_widgets_own(self) -> RefusedRequest | None:
        """Return a script or frame by whose address it is plain that the widget will not come."""
        parts = [one for one in self._suspects() if one.kind in ("script", "frame")]
        return _likeliest([one for one in parts if one.is_the_chats and "widget" not in one.url.lower()])

    def of_the_turn(self) -> RefusedRequest | None:
        return _likeliest([one for one in self._suspects() if one.is_of_the_turn])

    def blame(self, *, is_blocked: bool, was_held_up: bool = True) -> RefusedRequest | None:
        """Find and note the refusal that explains a turn without a reply.

        If the turn is known to be blocked, an address like a tracker's may be the chat's. An earlier 401 or 403, as of
        a guest's history, explains only a question that `was_held_up` in the page.
        """
        asked = [one for one in self._standing.values() if one.is_of_the_turn and is_blocked]
        refusal = self.of_the_chat() or _likeliest(asked)
        if refusal and not (was_held_up or refusal.is_of_the_turn or refusal.status == 429):
            return None
        self.blamed = refusal or self.blamed
        return refusal

    def _suspects(self) -> list[RefusedRequest]:
        return [one for one in self._standing.values() if one.kind == "page" or not is_tracker(one.url)]


def _likeliest(refusals: list[RefusedRequest]) -> RefusedRequest | None:
    """Prefer a 429, as a session that was refused with it makes the question get 401."""
    return max(reversed(refusals), key=lambda one: (one.status == 429, one.is_of_the_turn), default=None)


def _place(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname or ''}{parts.path}"
