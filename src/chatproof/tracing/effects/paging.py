"""Read all pages of an endpoint's answer, or raise BrokenError: a part of the records gives a wrong count."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from chatproof.backend.network import origin_of
from chatproof.errors import BrokenError
from chatproof.tracing.effects.page import Page

MOST_PAGES = 50
# A list of this length or more may have been cut by an endpoint that does not say so.
_SMALLEST_PAGE = 10
_FIX = 'filter by the marker in "get", or ask for all records in one page'

Get = Callable[[str], Page | None]
"""Returns None for an address that the endpoint refuses."""


class Listing(NamedTuple):
    """`doubt` says why there may be further pages."""

    pages: list[Page]
    doubt: str = ""


def pages_from(first: Page, get: Get, origin: str, *, has_a_true_total: bool, is_filtered: bool) -> Listing:
    """Links are followed only to `origin`. An answer that `is_filtered` has only the records of one marker."""
    pages = [first]
    while isinstance(
        page := _page_after(pages, get, origin, has_a_true_total=has_a_true_total, is_filtered=is_filtered), Page
    ):
        if len(pages) == MOST_PAGES:
            raise BrokenError(f"has more than {MOST_PAGES} pages of records; {_FIX}")
        pages.append(page)
    return Listing(pages, page or "")


def with_query(url: str, more: Mapping[str, Any]) -> str:
    parts = urlsplit(url)
    kept = [(name, value) for name, value in parse_qsl(parts.query, keep_blank_values=True) if name not in more]
    return parts._replace(query=urlencode([*kept, *more.items()])).geturl()


def _page_after(
    pages: Sequence[Page], get: Get, origin: str, *, has_a_true_total: bool, is_filtered: bool
) -> Page | str | None:
    """Returns None at the end, and a doubt if neither a next page nor the end can be found."""
    last = pages[-1]
    if last.said("more") is False or last.said("last") is True:
        return None
    if link := last.link:
        if origin_of(link) != origin_of(origin):
            raise BrokenError(f"has its next page on another origin, {urlsplit(link).hostname}; {_FIX}")
        if link == last.url and not last.records:  # a feed's end, from which it will go on
            return None
        if any(link == page.url for page in pages) or not (page := get(link)):
            raise BrokenError(f"has a link to its next page that leads to none; {_FIX}")
        return page
    has_more = _has_more(pages, has_a_true_total=has_a_true_total)
    # A server may cap the size that is asked for, and still repeat it. Only a page before the last shows the true one.
    size = len(pages[0].records) if len(pages) > 1 else (last.signs.get("size") or last.asked.get("size") or ("", 0))[1]
    has_cursors = any("next" in page.signs for page in pages)
    may_have_more = last.cursor is not None if has_cursors else 0 < size <= len(last.records)
    if has_more is False:
        return None
    if not (has_more or may_have_more):
        is_at_the_end = has_cursors or len(pages) > 1 or (is_filtered and len(last.records) < _SMALLEST_PAGE)
        return None if is_at_the_end or len(last.records) < 2 else _page_after_a_silent_one(last, get)
    has_seen_the_end = False
    for guess in _guesses(pages):
        if (page := get(with_query(last.url, guess))) and _is_another(page, pages):
            return page
        has_seen_the_end |= page is not None and not page.records
    if has_more or not has_seen_the_end:
        raise BrokenError(f"lists only a part of its records, and the way to the next page is not known; {_FIX}")
    return None


def _page_after_a_silent_one(first: Page, get: Get) -> Page | str | None:
    """Looks past a first page that has no sign of others. It is the last if a query that works leads to no more."""

    def leads_back(guess: dict[str, Any]) -> bool:
        """An endpoint may also refuse a name that it does not know, or take it for a filter that nothing matches."""
        ((name, value),) = guess.items()
        starts = (
            get(with_query(first.url, {name: start})) for start in (0, 1) if isinstance(value, int) and start < value
        )
        return any(page and page.records and not _is_another(page, [first]) for page in starts)

    has_seen_the_end = False
    for guess in _guesses([first]):
        with suppress(BrokenError):  # an endpoint without pages need not take these queries
            page = get(with_query(first.url, guess))
            if not (page and page.records):
                has_seen_the_end = has_seen_the_end or leads_back(guess)
            # Records that differ in each answer, as by their age, would pass for those of another page.
            elif _is_another(page, [first]) and (again := get(first.url)) and not _is_another(again, [first]):
                return page
    if has_seen_the_end or len(first.records) < _SMALLEST_PAGE:
        return None
    return (
        f"lists {len(first.records)} records, and does not show that these are all; filter by the marker in "
        '"get", have it send their number as "total" or X-Total-Count, or look with a function in "call"'
    )


def _has_more(pages: Sequence[Page], *, has_a_true_total: bool) -> bool | None:
    """None if the pages do not say."""
    first, last, read = pages[0], pages[-1], sum(len(page.records) for page in pages)
    if last.said("more") or (last.said("last") is False and last.records):
        return True
    if (number := last.said("pages")) is not None:
        return bool(number > len(pages))
    name, total = last.signs.get("total") or first.signs.get("total") or ("", None)
    if total is None or not (has_a_true_total and read):
        return None
    # A "count" may be that of the page alone, and so does not show the end.
    return True if total > read else False if "total" in name.lower() and last.cursor is None else None


def _guesses(pages: Sequence[Page]) -> Iterator[dict[str, Any]]:
    """Yields the queries that may lead to the next page, the likeliest first."""
    last, read = pages[-1], sum(len(page.records) for page in pages)
    if last.cursor is not None:
        name, cursor = last.signs["next"]
        bare = re.sub(r"(?i)^(next|end)[_-]?(.)", lambda start: start[2].lower(), name)
        names = dict.fromkeys([bare, name, "cursor", "after", "start_cursor", "page"])
        yield from ({one: json.dumps(cursor) if isinstance(cursor, dict) else cursor} for one in names)
        return
    if "page" in last.asked:
        yield {last.asked["page"][0]: last.asked["page"][1] + 1}
    elif "offset" in last.asked:
        yield {last.asked["offset"][0]: last.asked["offset"][1] + len(last.records)}
    else:
        if "starting_after=" not in last.url:
            yield {last.signs.get("offset", ("offset",))[0]: read}
            for name in dict.fromkeys([last.signs.get("page", ("page",))[0], "page"]):
                yield from ({name: 1}, {name: 2})  # the first page may be number 0 or 1
        if last.records and (key := re.search(r'^\{(?:[^{]*, )?"id": "?([\w-]+)', last.records[-1])):
            yield {"starting_after": key[1]}


def _is_another(page: Page, pages: Sequence[Page]) -> bool:
    """An endpoint ignores a query that it does not know, and answers with a page that has been read."""
    if not page.records:
        return page.cursor not in (None, pages[-1].cursor)
    return not any(page.position == one.position and set(page.records) & set(one.records) for one in pages)
