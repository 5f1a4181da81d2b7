"""What a site's robots.txt allows, as RFC 9309 has it."""

import time
from collections.abc import Callable

from protego import Protego

from chatproof.features.draft.site.addresses import Address
from chatproof.features.draft.site.loads import Unread

AGENT = "chatproof"
MOST_BYTES = 512 * 1024
_INSTEAD = "save the pages and give the files instead"


class Robots:
    """The rules of each origin. `fetch` returns the content of a robots.txt, and is called once for each."""

    def __init__(self, fetch: Callable[[Address], bytes]) -> None:
        self.warnings: list[str] = []
        self._fetch = fetch
        self._rules: dict[str, Protego | Unread] = {}
        self._last_request: dict[str, float] = {}

    def check(self, address: Address) -> None:
        """Raise Unread unless the address may be read."""
        if isinstance(rules := self._rules_of(address), Unread):
            raise rules
        if not self.allows(address):
            fix = f'allow it there for "User-agent: {AGENT}", or {_INSTEAD}'
            raise Unread("robots.txt forbids it", fix, is_blocked=True)

    def allows(self, address: Address) -> bool:
        """Tell whether the rules that are known already allow the address."""
        rules = self._rules.get(address.origin)
        return isinstance(rules, Protego) and rules.can_fetch(str(address).partition("#")[0], AGENT)

    def sitemaps(self, address: Address) -> list[Address]:
        rules = self._rules.get(address.origin)
        named = rules.sitemaps if isinstance(rules, Protego) else []
        whole = (address.origin + one if one.startswith("/") else one for one in named)
        return list(filter(None, map(Address.of, whole)))

    @property
    def longest_delay(self) -> float:
        return max(map(self._delay_of, self._rules), default=0)

    def book_turn(self, address: Address, deadline: float) -> float:
        """Return the seconds that Crawl-delay makes the next request wait, or raise Unread if that is too long."""
        now, last = time.monotonic(), self._last_request.get(address.site)
        turn = now if last is None else max(now, last + self._delay_of(address.origin))
        if turn > max(now, deadline):
            raise Unread("the Crawl-delay of robots.txt left no time for it", _INSTEAD)
        self._last_request[address.site] = turn
        return turn - now

    def _delay_of(self, origin: str) -> float:
        rules = self._rules.get(origin)
        return (rules.crawl_delay(AGENT) or 0) if isinstance(rules, Protego) else 0

    def _rules_of(self, address: Address) -> Protego | Unread:
        if address.origin not in self._rules:
            self._rules[address.origin] = self._read(Address(address.url.origin() / "robots.txt"))
        return self._rules[address.origin]

    def _read(self, address: Address) -> Protego | Unread:
        try:
            return Protego.parse(self._fetch(address).decode("utf-8-sig", errors="replace"))
        except Unread as unread:
            if unread.status is None:
                return Unread(f"the site did not give its robots.txt, as {unread.cause}", unread.fix)
            if unread.status < 400 and not unread.is_blocked:
                self.warnings.append(f"{address} was not read, as {unread.cause}")
            if unread.status < 500:
                return Protego.parse("")
            cause = f"robots.txt answered with HTTP {unread.status}, which forbids every page"
            return Unread(cause, f"check that the site is up, or {_INSTEAD}")
