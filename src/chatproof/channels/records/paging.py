"""Read all pages of an endpoint's answer, or raise BrokenError: a part of the records gives a wrong count."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from chatproof.channels.backend.network import origin_of
from chatproof.channels.records.page import Page
from chatproof.errors import BrokenError

MOST_PAGES = 50
# A list of just this length may have been cut by an endpoint that does not say so.
_USUAL_SIZES = (10, 15, 20, 25, 30, 50, 100, 200, 250, 500, 1000)
_FIX = 'filter by the marker in "get", or ask for all records in one page'


def pages_from(first: Page, get: Callable[[str], Page | None], origin: str, *, has_a_true_total: bool) -> list[Page]:
    """`get` returns None for an address that the endpoint refuses. Links are followed only to `origin`."""
    pages = [first]
    while page := _page_after(pages, get, origin, has_a_true_total=has_a_true_total):
        if len(pages) == MOST_PAGES:
            raise BrokenError(f"has more than {MOST_PAGES} pages of records; {_FIX}")
        pages.append(page)
    return pages


def with_query(url: str, more: Mapping[str, Any]) -> str:
    parts = urlsplit(url)
    kept = [(name, value) for name, value in parse_qsl(parts.query, keep_blank_values=True) if name not in more]
    return parts._replace(query=urlencode([*kept, *more.items()])).geturl()


def _page_after(
    pages: Sequence[Page], get: Callable[[str], Page | None], origin: str, *, has_a_true_total: bool
) -> Page | None:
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
    size = (last.signs.get("size") or last.asked.get("size") or ("", len(pages[0].records) * (len(pages) > 1)))[1]
    has_cursors = any("next" in page.signs for page in pages)
    may_have_more = last.cursor is not None if has_cursors else 0 < size <= len(last.records)
    is_of_a_usual_size = len(last.records) in _USUAL_SIZES and not (size or has_cursors)
    if has_more is False or not (has_more or may_have_more or is_of_a_usual_size):
        return None
    has_seen_the_end = False
    for guess in _guesses(pages):
        if (page := get(with_query(last.url, guess))) and _is_another(page, pages):
            return page
        has_seen_the_end |= page is not None and not page.records
    if has_more or (may_have_more and not has_seen_the_end):
        raise BrokenError(f"lists only a part of its records, and the way to the next page is not known; {_FIX}")
    return None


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
