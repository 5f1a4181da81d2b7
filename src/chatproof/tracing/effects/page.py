"""One page of an endpoint's answer: its records, and what it says of further pages."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from chatproof.tracing.effects.answer import Answer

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


def _role_of(name: str, value: Any) -> str | None:
    """A name can have two meanings, which its value tells apart: "next" may be an address or a flag."""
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
    """A "count" may be that of the page alone, and a "cursor" the one that was asked for."""
    name, value = sign
    if role == "total":
        return (value,)
    return _is_an_address(value), not isinstance(value, dict), "next" in name.lower(), bool(value)


def _typed(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"0|[1-9]\d{0,17}|true|false", value):
        return json.loads(value)
    return value


class Page:
    def __init__(self, url: str, headers: Mapping[str, str], body: str) -> None:
        self.url = url
        self._headers = {name.lower(): value for name, value in headers.items()}
        self._whole = Answer(body)

    @cached_property
    def answer(self) -> Answer:
        """Its links to other pages and its cursor are left out, as they may repeat the marker and are no records."""
        if self._whole.data is None:
            return Answer(_HREF.sub(lambda href: "" if self._is_a_page(href[0]) else href[0], self._whole.text))
        data = self._without_paging(self._whole.data, is_in_a_list=False)
        return self._whole if data == self._whole.data else Answer(json.dumps(data, ensure_ascii=False))

    @cached_property
    def records(self) -> list[str]:
        """The items of its longest list, or the lines of a text. Markup has none that could be counted."""
        if (data := self.answer.data) is not None:
            return [json.dumps(item) for item in max(_lists_in(data), key=len, default=[])]
        lines = [] if self.answer.text.lstrip().startswith("<") else self.answer.text.strip().splitlines()
        return lines[1:] if "csv" in self._headers.get("content-type", "") else lines

    @cached_property
    def signs(self) -> dict[str, tuple[str, Any]]:
        """By its role, the name and the value of each thing that it says about paging."""
        found: dict[str, tuple[str, Any]] = {}
        for name, written in self._fields():
            if role := _role_of(name, value := _typed(written)):
                found[role] = max(found.get(role, (name, value)), (name, value), key=partial(_weight, role))
        return found

    @cached_property
    def asked(self) -> dict[str, tuple[str, Any]]:
        """Likewise, for the query of its address."""
        query = [(name, _typed(value)) for name, value in parse_qsl(urlsplit(self.url).query)]
        return {role: (name, value) for name, value in query if (role := _role_of(name, value))}

    @property
    def link(self) -> str | None:
        value = self.said("next")
        return urljoin(self.url, value) if _is_an_address(value) else None

    @property
    def cursor(self) -> Any:
        """Some APIs end with an empty one, or with 0 or -1."""
        return None if (value := self.said("next")) in ("", 0, -1, {}) else value

    @property
    def position(self) -> list[Any]:
        return [self.said("page"), self.said("offset"), self.cursor]

    def said(self, role: str) -> Any:
        return self.signs[role][1] if role in self.signs else None

    def places_of(self, text: str) -> set[str]:
        """Names the fields around its list that have the text."""
        return {name for name, value in _around_lists(self.answer.data) if text in str(value).casefold()}

    def _fields(self) -> Iterator[tuple[str, Any]]:
        yield from (("next", link) for link in _NEXT_IN_A_HEADER.findall(self._headers.get("link", "")))
        if self._whole.data is not None:
            yield from _around_lists(self._whole.data)
        else:
            yield from (("next", html.unescape(link)) for link in _NEXT_IN_MARKUP.findall(self._whole.text))
            yield from _ELEMENT.findall("" if self._whole.is_a_page else self._whole.text)
        yield "total", self._headers.get("content-range", "").partition("/")[2]
        yield from ((re.sub("^(x-)?(wp-|pagination-)?", "", name), value) for name, value in self._headers.items())

    def _without_paging(self, value: Any, *, is_in_a_list: bool) -> Any:
        if isinstance(value, list):
            return [self._without_paging(item, is_in_a_list=True) for item in value if not _relation_of(item)]
        if isinstance(value, dict):
            kept = {key: item for key, item in value.items() if is_in_a_list or not _is_a_cursor(key, item)}
            return {key: self._without_paging(item, is_in_a_list=is_in_a_list) for key, item in kept.items()}
        return None if isinstance(value, str) and not is_in_a_list and self._is_a_page(value) else value

    def _is_a_page(self, text: str) -> bool:
        with suppress(ValueError):
            if "?" in text and _is_an_address(text):
                return urlsplit(urljoin(self.url, text)).path.rstrip("/") == urlsplit(self.url).path.rstrip("/")
        return False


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
