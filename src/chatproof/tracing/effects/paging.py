"""Read all pages of an endpoint's response, or raise BrokenError: a part of the records gives a wrong count."""

import html
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from chatproof.backend.http_client import origin_of, with_query
from chatproof.errors import BrokenError
from chatproof.tracing.effects.counting import ResponseBody

# What APIs call these, in lower case and without punctuation.
_ROLES = {
    "next": r"(odata)?next(page|records)?(url|uri|link|href|token|cursor|marker|key|offset|number|num|after)?"
    r"|(ms|next)?continuation(token)?|(end|after)?cursor|pagetoken|after|bookmark|scrollid|lastevaluatedkey",
    "more": r"(has|is)?(more|next)(pages?|results|items|records)?(available|incollection)?|(is)?truncated",
    "last": r"(is)?last(page)?|done",
    "total": r"total(count|items|results|records|elements|entries|size|hits|rows|docs)?|(odata|items?)?count|numfound",
    "pages": r"(total|num|nb)?pages|pagecount|lastpage",
    "page": r"(current)?page(number|num|no|index)?",
    "offset": r"offset|skip|start(at|index)?",
    "size": r"limit|(items)?perpage|pagesize|maxresults|top|take",
}
_NEXT_IN_A_HEADER = re.compile(r"""(?i)<([^<>]*)>[^<]*\brel=["']?(?:[\w ]* )?next\b""")
_NEXT_IN_MARKUP = re.compile(r"""(?i)<[\w:]+(?=[^<>]*\brel=["']?next\b)[^<>]*\bhref=["']([^"']+)""")
_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)>([^<>]*)</")
_HREF = re.compile(r"""(?i)(?<=href=["'])[^"']+""")
_ADDRESS = re.compile(r"(?i)https?://|/|\?|[\w./-]+\?\w")
MOST_PAGES = 50
# A list of this length or more may have been cut by an endpoint that does not say so.
_SMALLEST_PAGE = 10
_FIX = 'filter by the marker in "get", or ask for all records in one page'


class ResponsePage:
    """One page of a response: its records, and what it says of further pages."""

    def __init__(self, url: str, headers: Mapping[str, str], text: str) -> None:
        self.url = url
        self._headers = {name.lower(): value for name, value in headers.items()}
        self._whole = ResponseBody(text)

    @cached_property
    def body(self) -> ResponseBody:
        """The body without its paging links and cursor, which may repeat the marker and are no records."""
        if self._whole.data is None:
            text = _HREF.sub(lambda href: "" if self._is_a_page_link(href[0]) else href[0], self._whole.text)
            return ResponseBody(text)
        data = self._without_paging(self._whole.data, is_in_a_list=False)
        return self._whole if data == self._whole.data else ResponseBody(json.dumps(data, ensure_ascii=False))

    @cached_property
    def records(self) -> list[str]:
        """The items of its longest list, or the lines of a text. Markup has none that could be counted."""
        if (data := self.body.data) is not None:
            return [json.dumps(item) for item in max(_lists_in(data), key=len, default=[])]
        lines = [] if self.body.text.lstrip().startswith("<") else self.body.text.strip().splitlines()
        return lines[1:] if "csv" in self._headers.get("content-type", "") else lines

    @cached_property
    def paging_fields(self) -> dict[str, tuple[str, Any]]:
        """The name and the value of each thing that the page says about paging, by its role in _ROLES."""
        found: dict[str, tuple[str, Any]] = {}
        for name, written in self._fields():
            if role := _role_of(name, value := _typed(written)):
                found[role] = max(found.get(role, (name, value)), (name, value), key=partial(_weight, role))
        return found

    @cached_property
    def query_fields(self) -> dict[str, tuple[str, Any]]:
        """The same as `paging_fields`, for the query of the page's address."""
        query = [(name, _typed(value)) for name, value in parse_qsl(urlsplit(self.url).query)]
        return {role: (name, value) for name, value in query if (role := _role_of(name, value))}

    @property
    def link(self) -> str | None:
        value = self.value_of("next")
        return urljoin(self.url, value) if _is_an_address(value) else None

    @property
    def cursor(self) -> Any:
        """The cursor of the next page, if there is one. Some APIs end with an empty one, or with 0 or -1."""
        return None if (value := self.value_of("next")) in ("", 0, -1, {}) else value

    @property
    def position(self) -> list[Any]:
        return [self.value_of("page"), self.value_of("offset"), self.cursor]

    def value_of(self, role: str) -> Any:
        return self.paging_fields[role][1] if role in self.paging_fields else None

    def fields_with(self, text: str) -> set[str]:
        """Names the fields around its list that have the text."""
        return {name for name, value in _around_lists(self.body.data) if text in str(value).casefold()}

    def _fields(self) -> Iterator[tuple[str, Any]]:
        yield from (("next", link) for link in _NEXT_IN_A_HEADER.findall(self._headers.get("link", "")))
        if self._whole.data is not None:
            yield from _around_lists(self._whole.data)
        else:
            yield from (("next", html.unescape(link)) for link in _NEXT_IN_MARKUP.findall(self._whole.text))
            yield from _ELEMENT.findall("" if self._whole.is_web_page else self._whole.text)
        yield "total", self._headers.get("content-range", "").partition("/")[2]
        yield from ((re.sub("^(x-)?(wp-|pagination-)?", "", name), value) for name, value in self._headers.items())

    def _without_paging(self, value: Any, *, is_in_a_list: bool) -> Any:
        if isinstance(value, list):
            return [self._without_paging(item, is_in_a_list=True) for item in value if not _relation_of(item)]
        if isinstance(value, dict):
            kept = {key: item for key, item in value.items() if is_in_a_list or not _is_a_cursor(key, item)}
            return {key: self._without_paging(item, is_in_a_list=is_in_a_list) for key, item in kept.items()}
        return None if isinstance(value, str) and not is_in_a_list and self._is_a_page_link(value) else value

    def _is_a_page_link(self, text: str) -> bool:
        with suppress(ValueError):
            if "?" in text and _is_an_address(text):
                return urlsplit(urljoin(self.url, text)).path.rstrip("/") == urlsplit(self.url).path.rstrip("/")
        return False


class Pager:
    """Reads on from a first page. `get` fetches a page, or returns None for an address that the endpoint refuses.

    A response that `is_filtered` has only the records of one marker. A total that ignores the filter is no true one.
    """

    def __init__(
        self,
        first: ResponsePage,
        get: Callable[[str], ResponsePage | None],
        *,
        is_total_true: bool,
        is_filtered: bool,
    ) -> None:
        self.doubt = ""
        """Why there may be pages that were not read."""
        self._pages, self._get = [first], get
        self._is_total_true, self._is_filtered = is_total_true, is_filtered

    def read_all(self) -> list[ResponsePage]:
        while page := self._page_after(self._pages[-1]):
            if len(self._pages) == MOST_PAGES:
                raise BrokenError(f"has more than {MOST_PAGES} pages of records; {_FIX}")
            self._pages.append(page)
        return self._pages

    def _page_after(self, last: ResponsePage) -> ResponsePage | None:
        pages = self._pages
        if last.value_of("more") is False or last.value_of("last") is True:
            return None
        if link := last.link:
            if origin_of(link) != origin_of(pages[0].url):
                raise BrokenError(f"has its next page on another origin, {urlsplit(link).hostname}; {_FIX}")
            if link == last.url and not last.records:  # a feed's end, from which it will go on
                return None
            if any(link == page.url for page in pages) or not (page := self._get(link)):
                raise BrokenError(f"has a link to its next page that leads to none; {_FIX}")
            return page
        if (has_more := self._has_more(last)) is False:
            return None
        # A server may cap the size that is asked for, and still repeat it. Only an earlier page shows the true one.
        _, stated_size = last.paging_fields.get("size") or last.query_fields.get("size") or ("", 0)
        size = len(pages[0].records) if len(pages) > 1 else stated_size
        has_cursors = any("next" in page.paging_fields for page in pages)
        may_have_more = last.cursor is not None if has_cursors else 0 < size <= len(last.records)
        if not (has_more or may_have_more):
            is_at_the_end = has_cursors or len(pages) > 1 or (self._is_filtered and len(last.records) < _SMALLEST_PAGE)
            return None if is_at_the_end or len(last.records) < 2 else self._page_after_an_unmarked_one(last)
        has_seen_the_end = False
        for name, value in self._guesses(last):
            if (page := self._get(with_query(last.url, {name: value}))) and self._is_new(page):
                return page
            has_seen_the_end |= page is not None and not page.records
        if has_more or not has_seen_the_end:
            raise BrokenError(f"lists only a part of its records, and the way to the next page is not known; {_FIX}")
        return None

    def _page_after_an_unmarked_one(self, first: ResponsePage) -> ResponsePage | None:
        """Looks past a first page that has no sign of others. It is the last if a query that works leads to no more."""
        has_seen_the_end = False
        for name, value in self._guesses(first):
            with suppress(BrokenError):  # an endpoint without pages need not take these queries
                page = self._get(with_query(first.url, {name: value}))
                if page and page.records:
                    # Records that differ in each answer, as by their age, would pass for those of another page.
                    if self._is_new(page) and (again := self._get(first.url)) and not self._is_new(again):
                        return page
                elif isinstance(value, int) and not has_seen_the_end:
                    # An unknown name may be refused, or taken for a filter. One that works leads back to the start.
                    starts = (self._get(with_query(first.url, {name: start})) for start in (0, 1) if start < value)
                    has_seen_the_end = any(one and one.records and not self._is_new(one) for one in starts)
        if not has_seen_the_end and len(first.records) >= _SMALLEST_PAGE:
            self.doubt = (
                f"lists {len(first.records)} records, and does not show that these are all; filter by the marker in "
                '"get", have it send their number as "total" or X-Total-Count, or look with a function in "call"'
            )
        return None

    def _has_more(self, last: ResponsePage) -> bool | None:
        """Tells whether more records follow, or returns None if the pages do not say."""
        if last.value_of("more") or (last.value_of("last") is False and last.records):
            return True
        if (number := last.value_of("pages")) is not None:
            return bool(number > len(self._pages))
        name, total = last.paging_fields.get("total") or self._pages[0].paging_fields.get("total") or ("", None)
        read = sum(len(page.records) for page in self._pages)
        if total is None or not (self._is_total_true and read):
            return None
        # A "count" may be that of the page alone, and so does not show the end.
        return True if total > read else False if "total" in name.lower() and last.cursor is None else None

    def _guesses(self, last: ResponsePage) -> Iterator[tuple[str, Any]]:
        """Yields the names and values for a query that may lead to the next page, the likeliest first."""
        said, asked = last.paging_fields, last.query_fields
        if last.cursor is not None:
            name, cursor = said["next"]
            bare = re.sub(r"(?i)^(next|end)[_-]?(.)", lambda start: start[2].lower(), name)
            for one in dict.fromkeys([bare, name, "cursor", "after", "start_cursor", "page"]):
                yield one, json.dumps(cursor) if isinstance(cursor, dict) else cursor
        elif "page" in asked:
            yield asked["page"][0], asked["page"][1] + 1
        elif "offset" in asked:
            yield asked["offset"][0], asked["offset"][1] + len(last.records)
        else:
            if "starting_after=" not in last.url:
                yield said.get("offset", ("offset",))[0], sum(len(page.records) for page in self._pages)
                for name in dict.fromkeys([said.get("page", ("page",))[0], "page"]):
                    yield from ((name, 1), (name, 2))  # the first page may be number 0 or 1
            if last.records and (key := re.search(r'^\{(?:[^{]*, )?"id": "?([\w-]+)', last.records[-1])):
                yield "starting_after", key[1]

    def _is_new(self, page: ResponsePage) -> bool:
        """Tells whether a page is new. An endpoint ignores a query that it does not know, and repeats a page."""
        if not page.records:
            return page.cursor not in (None, self._pages[-1].cursor)
        return not any(page.position == one.position and set(page.records) & set(one.records) for one in self._pages)


def _role_of(name: str, value: Any) -> str | None:
    """Returns what a field means for paging. Its value tells two meanings apart: "next" may be an address or a flag."""
    if isinstance(value, bool):
        possible = ["more", "last"]
    elif isinstance(value, int):
        possible = ["next", "total", "pages", "page", "offset", "size"]
    else:
        possible = ["next"] if value or "next" in name.lower() else []
        name = "cursor" if name == "offset" else name
    plain = re.sub("[^a-z]", "", name.lower())
    return next((role for role in possible if re.fullmatch(_ROLES[role], plain)), None)


def _weight(role: str, sign: tuple[str, Any]) -> tuple[int, ...]:
    """Ranks the fields of one role: a "count" may be that of the page alone, and a "cursor" the one asked for."""
    name, value = sign
    if role == "total":
        return (value,)
    return _is_an_address(value), not isinstance(value, dict), "next" in name.lower(), bool(value)


def _typed(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"0|[1-9]\d{0,17}|true|false", value):
        return json.loads(value)
    return value


def _is_an_address(value: Any) -> bool:
    return isinstance(value, str) and _ADDRESS.match(value) is not None


def _is_a_cursor(key: str, value: Any) -> bool:
    return not isinstance(value, list) and _role_of(re.sub("(?i)prev(ious)?", "next", key), value) == "next"


def _relation_of(item: Any) -> tuple[str, Any] | None:
    """Reads a link that is written as {"rel": "next", "href": ...}."""
    if isinstance(item, dict) and len(item) < 5 and (relation := item.get("rel") or item.get("relation")):
        address = item.get("href") or item.get("url")
        return (str(relation), address) if address else None
    return None


def _around_lists(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Yields the names and values that are in no list, and so in no record."""
    if isinstance(value, list):
        yield from filter(None, map(_relation_of, value))
    elif isinstance(value, dict):
        for key, item in value.items():  # as in {"next": {"href": ...}} and {"total": {"value": 12}}
            yield from _around_lists(item, name if key in ("href", "url", "link", "uri", "value") and name else key)
        if _is_a_cursor(name, value):
            yield name, value
    else:
        yield name, value


def _lists_in(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, list):
        yield value
    elif isinstance(value, dict):
        yield from (found for item in value.values() for found in _lists_in(item))
