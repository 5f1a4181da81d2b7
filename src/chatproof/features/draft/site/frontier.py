"""The pages that are known and not yet read, in the order in which they are worth reading."""

import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from chatproof.features.draft.site.addresses import Address, PageKey
from chatproof.features.draft.site.links import Link, is_dated_or_listing, is_under_help, language_in

# A chain has a page of opening hours for each of its shops, and those must not crowd out the rest.
_MOST_OF_A_TOPIC = 4
_FAQ, _NAMED, _UNDER_HELP, _LINKED_FROM_HELP, _OTHER = range(5)


class Rank(NamedTuple):
    """The lower is read first. Nothing in it depends on the order of links, which some sites shuffle."""

    is_dated: bool
    is_translation: bool
    is_no_help: bool
    is_outside_start: bool
    kind: int
    is_unlinked: bool
    depth: int
    address: str

    @property
    def tier(self) -> tuple[object, ...]:
        return self[:5]


@dataclass(frozen=True)
class Start:
    """An address that was given, after its redirects, and the language of its page."""

    address: Address
    language: str

    @property
    def folder(self) -> tuple[str, ...]:
        segments = self.address.segments
        return segments[:-1] if segments and segments[-1].endswith(self.address.suffix or "/") else segments

    def is_above(self, address: Address) -> bool:
        return address.site == self.address.site and address.segments[: len(self.folder)] == self.folder

    def shares_language(self, link: Link) -> bool:
        own, other = language_in(self.address), language_in(link.address)
        if own and other:
            return own == other
        other = other or link.language.lower()
        return not other or other[:2] == (own or self.language.lower() or "en")[:2]


class Frontier:
    """Each page is handed out once, and only if it is on the site of a start."""

    def __init__(self) -> None:
        self.starts: list[Start] = []
        self._waiting: dict[PageKey, tuple[Rank, Address]] = {}
        self._taken: set[PageKey] = set()
        self._of_help: set[PageKey] = set()
        self._of_topic: dict[PageKey, str] = {}
        self._topics_taken: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, links: Iterable[Link], found_on: Address | None) -> None:
        """Add the links of a page, or those of a sitemap if `found_on` is None."""
        is_on_help = bool(found_on and (found_on.page in self._of_help or Link(found_on).subject in ("faq", "help")))
        for link in links:
            page = link.address.page
            starts = [start for start in self.starts if start.address.site == link.address.site]
            if not starts or page in self._taken or not link.is_to_follow:
                continue
            address = link.address.at(starts[0].address.origin)
            kind = self._kind_of(link, is_linked_from_help=is_on_help and link.is_in_content)
            skipped = max((len(start.folder) for start in starts if start.is_above(address)), default=None)
            rank = Rank(
                is_dated=is_dated_or_listing(address, skipped or 0),
                is_translation=not any(start.shares_language(link) for start in starts),
                is_no_help=kind == _OTHER,
                is_outside_start=skipped is None,
                kind=kind,
                is_unlinked=found_on is None,
                depth=len(address.segments) + len(address.query),
                address=str(address),
            )
            if page not in self._waiting or rank < self._waiting[page][0]:
                self._waiting[page] = rank, address

    def take(self, most: int) -> list[Address]:
        """Take the best pages. They are of one tier, as each may link to better ones than the next tier has."""
        best = heapq.nsmallest(most, self._waiting.values(), key=lambda one: one[0])
        taken = [address for rank, address in best if rank.tier == best[0][0].tier]
        for address in taken:
            self.strike(address)
        self._topics_taken.update(filter(None, (self._of_topic.get(address.page) for address in taken)))
        for page, topic in self._of_topic.items():
            if self._topics_taken[topic] >= _MOST_OF_A_TOPIC and page in self._waiting:
                rank, address = self._waiting[page]
                self._waiting[page] = rank._replace(is_no_help=True, kind=_OTHER), address
        return taken

    def strike(self, address: Address) -> None:
        """Never hand this page out."""
        self._taken.add(address.page)
        self._waiting.pop(address.page, None)

    def _kind_of(self, link: Link, *, is_linked_from_help: bool) -> int:
        subject, is_under = link.subject, is_under_help(link.address)
        if subject in ("faq", "help") or is_under:
            self._of_help.add(link.address.page)
        elif subject:
            self._of_topic[link.address.page] = subject
        if subject:
            return _FAQ if subject == "faq" else _NAMED
        return _UNDER_HELP if is_under else _LINKED_FROM_HELP if is_linked_from_help else _OTHER
