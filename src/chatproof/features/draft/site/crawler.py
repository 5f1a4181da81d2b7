"""Go from page to page within the limits, and keep each page once."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from chatproof.browser.session.fibers import Fiber, sleep, wait
from chatproof.errors import BrokenError, InputError
from chatproof.features.draft.data import Crawl, Page
from chatproof.features.draft.site import robots, sitemaps
from chatproof.features.draft.site.addresses import Address, PageKey
from chatproof.features.draft.site.frontier import Frontier, Start
from chatproof.features.draft.site.links import Link, acts, is_under_help
from chatproof.features.draft.site.loads import Drawn, File, Moved, Unread
from chatproof.features.draft.site.tabs import PAGE_S, Tabs, too_large
from chatproof.loading.documents import document_html
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.blocked import leads_to_sign_in

_LEAST_TOTAL_S = 120
_TOTAL_S_PER_PAGE = 4
_SITEMAPS_S = 20.0
_MOST_SITEMAPS = 8
_MOST_LISTED = 50_000
_MOST_REDIRECTS = 10
_AT_ONCE = 4
# Errors and repeats do not count as pages, so the requests need a limit of their own.
_LOADS_PER_PAGE = 4


@dataclass(frozen=True)
class _Reached:
    """Where the redirects ended, and what is there. It is None for a page that has been read already."""

    address: Address
    content: Drawn | File | None


class Crawler:
    """One crawl. Several pages load at once, but they are taken in a fixed order, so that each run reads the same."""

    def __init__(self, addresses: Sequence[str], most_pages: int, on_page: Callable[[str], None]) -> None:
        self._given = list({address.page: address for address in map(_given, addresses)}.values())
        self._most_pages, self._on_page = most_pages, on_page
        self._total_s = max(_LEAST_TOTAL_S, _TOTAL_S_PER_PAGE * most_pages)
        self._sites = {address.site for address in self._given}
        self._frontier, self._robots = Frontier(), robots.Robots(self._robots_txt)
        self._pages: list[Page] = []
        self._unread: dict[str, Unread] = {}
        self._warnings: list[str] = []
        self._read: set[PageKey] = set()
        self._marks: set[object] = set()
        self._help_elsewhere: dict[str, Address] = {}
        self._loads = 0

    def run(self, tabs: Tabs) -> Crawl:
        self._tabs, self._deadline = tabs, time.monotonic() + self._total_s
        tabs.may_frame = self._robots.allows
        for address in self._given:
            self._frontier.strike(address)
        for address in self._given:
            if limit := self._limit():
                self._unread[str(address)] = Unread(limit, "give fewer addresses")
            else:
                self._read_all([address], are_given=True)
        self._read_sitemaps()
        while self._frontier and not self._limit():
            at_once = 1 if self._robots.longest_delay else min(_AT_ONCE, self._most_pages - len(self._pages))
            self._read_all(self._frontier.take(at_once))
        if not self._pages:
            raise self._error()
        if self._frontier:
            self._warnings.append(f"{self._limit()}; addresses found and not read: {len(self._frontier)}")
        for address in list(self._help_elsewhere.values())[:3]:
            self._warnings.append(f"{address} looks like help, but is on another host; to read it, give it too")
        unread = {address: why.cause for address, why in self._unread.items()}
        return Crawl(self._pages, unread, [*self._robots.warnings, *self._warnings])

    def _limit(self) -> str | None:
        """Say which limit has been reached, if one has."""
        delay = self._robots.longest_delay
        if len(self._pages) >= self._most_pages:
            return f"the limit of pages ({self._most_pages}) was reached"
        if time.monotonic() + delay >= self._deadline:
            slowed = f", as robots.txt asks for {delay:g} s between pages" if delay else ""
            return f"the limit of {self._total_s} s was reached{slowed}"
        if self._loads >= _LOADS_PER_PAGE * (self._most_pages + _MOST_REDIRECTS):
            return "too many addresses gave an error or a page that was read already"
        if any(why.status == 429 for why in self._unread.values()):
            return "the site asked for fewer requests (HTTP 429)"
        return "the browser crashed or was closed" if self._tabs.is_lost else None

    def _error(self) -> BrokenError:
        shown = list(self._unread.items())[: len(self._given)]
        reasons = [f"{without_secrets(address)} cannot be read: {why.cause}; {why.fix}" for address, why in shown]
        return BrokenError("\n".join(reasons), "blocked" if any(why.is_blocked for _, why in shown) else "unreadable")

    def _read_all(self, addresses: list[Address], *, are_given: bool = False) -> None:
        outcomes: dict[Address, _Reached | Exception] = {}

        def follow(address: Address) -> None:
            try:
                outcomes[address] = self._follow(address, self._deadline)
            except Exception as error:  # a fiber has no caller to raise it to
                outcomes[address] = error

        fibers = [Fiber(partial(follow, address)) for address in addresses]
        try:
            for fiber in fibers:
                wait(self._tabs.context, fiber.done)
            for address in addresses:
                try:
                    if isinstance(outcome := outcomes[address], Exception):
                        raise outcome
                    self._keep(outcome, is_given=are_given)
                except Unread as why:
                    self._unread[str(address)] = why
        finally:
            for fiber in fibers:
                fiber.cancel()

    def _follow(self, asked: Address, deadline: float, raw_bytes: int = 0, *, is_robots: bool = False) -> _Reached:
        """Load the address and each that it redirects to, as far as they may be read."""
        hops = [asked]
        # A site may set a cookie, and send the browser to the same address again.
        while len(hops) <= _MOST_REDIRECTS and hops.count(address := hops[-1]) <= 2:
            if address.page in self._read and not raw_bytes:
                return _Reached(address, None)
            if not is_robots:
                self._robots.check(address)
                sleep(self._tabs.context, self._robots.book_turn(address, deadline))
            if (left := deadline - time.monotonic()) <= 0:
                raise Unread("the time for reading was up", "check that the site is up")
            self._loads += not raw_bytes
            loaded = self._tabs.load(address, min(PAGE_S, left), raw_bytes)
            if not isinstance(loaded, Moved):
                return _Reached(address, loaded)
            hops.append(self._target_of(asked, loaded))
        raise Unread("it redirects without end", "check the address", status=302)

    def _target_of(self, asked: Address, moved: Moved) -> Address:
        target, shown = Address.of(moved.url), without_secrets(moved.url)
        if target and leads_to_sign_in(str(asked), str(target)) and not is_under_help(target):
            why = Unread.of_blocker("form", f"it redirects to {shown}")
        elif not target or target.site not in self._sites:
            why = Unread(f"it redirects to another host, {shown}", "if that is the site, give that address")
        elif acts(target) and not acts(asked):
            why = Unread(f"it redirects to {shown}, which may change something", "check the address")
        else:
            return target
        why.status = 302
        raise why

    def _robots_txt(self, address: Address) -> bytes:
        file = self._follow(address, self._deadline, robots.MOST_BYTES, is_robots=True).content
        assert isinstance(file, File)
        return file.content

    def _read_sitemaps(self) -> None:
        deadline, listed = min(self._deadline, time.monotonic() + _SITEMAPS_S), 0
        for start in {start.address.site: start.address for start in self._frontier.starts}.values():
            waiting = [*self._robots.sitemaps(start), Address(start.url.origin() / "sitemap.xml")]
            done: set[PageKey] = set()
            while len(done) < _MOST_SITEMAPS and listed < _MOST_LISTED and not self._limit():
                if not (waiting := [one for one in waiting if one.site == start.site and one.page not in done]):
                    break
                address = min(waiting, key=sitemaps.rank_of).at(start.origin)
                done.add(address.page)
                try:
                    file = self._follow(address, deadline, sitemaps.MOST_BYTES).content
                except Unread:
                    continue
                assert isinstance(file, File)
                sitemap = sitemaps.parse_sitemap(file.content)
                waiting += sitemap.sitemaps
                self._frontier.add(map(Link, sitemap.pages[: _MOST_LISTED - listed]), None)
                listed += len(sitemap.pages)

    def _keep(self, reached: _Reached, *, is_given: bool) -> None:
        address, content = reached.address, reached.content
        if content is None or address.page in self._read:
            return
        self._frontier.strike(address)
        page = _document(address, content) if isinstance(content, File) else self._web_page(address, content, is_given)
        self._read.add(address.page)
        if page:
            self._pages.append(page)
            self._on_page(page.address)

    def _web_page(self, address: Address, drawn: Drawn, is_given: bool) -> Page | None:
        """Note the page's links, and return it unless it has been read under another address."""
        drawn.check()
        if is_given:
            self._frontier.starts.append(Start(address, drawn.language))
        # A single-page app may have changed its address, as from / to /#/home.
        if shown := Address.of(drawn.url):
            self._frontier.strike(shown)
        links = [
            Link(target, anchor.text, anchor.is_in_content, anchor.language)
            for anchor in drawn.anchors
            if (target := Address.of(anchor.href))
        ]
        self._frontier.add(links, address)
        for link in links if is_given else []:
            site = link.address.site
            if site.endswith(f".{address.site}") and site not in self._sites and link.subject in ("faq", "help"):
                self._help_elsewhere.setdefault(site, link.address)
        if not drawn.text:
            raise Unread("it shows no text", "give the address of a help page")
        canonical = Address.of(drawn.canonical) or address
        # Many sites name one canonical address on all their pages, so the titles must be the same as well.
        marks = {drawn.text, ((address if address.url.fragment else canonical).page, drawn.title, drawn.heading)}
        if marks & self._marks:
            return None
        self._marks |= marks
        if not drawn.is_all_opened:
            self._warnings.append(f"{address}: not all of its closed sections could be opened")
        return Page(str(address), drawn.title, drawn.html)


def _given(written: str) -> Address:
    if not (address := Address.of(written)):
        raise InputError("an address must be whole, such as https://www.example.com/help; correct it")
    return address


def _document(address: Address, file: File) -> Page:
    if not file.is_whole:
        raise too_large()
    name = Path((Path(address.url.name).stem or "document") + file.suffix)
    try:
        return Page(str(address), name.stem, document_html(name, file.content))
    except InputError as error:
        raise Unread(str(error), "or give the address of a web page") from None
