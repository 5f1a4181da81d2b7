"""An endpoint that gives out its records a page at a time."""

from urllib.parse import urlencode

import pytest
from aiohttp import web

from chatproof.errors import BrokenError
from chatproof.model.effect import Effect
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets
from chatproof.tracing.effects.paging import MOST_PAGES
from chatproof.tracing.effects.watch import EndpointSource

MARKER, SIZE = "cp0123456789", 10


class View:
    """A page of the records, which the query's `key` names: by its number from `first` on, or by an offset."""

    def __init__(self, request, records, key, first):
        self.request, self.key = request, key
        self.all = [one for one in records if request.query.get("q", "") in one["email"]]
        self.number = int(request.query.get(key, "0" if first is None else str(first)).removeprefix("c"))
        self.start = self.number if first is None else (self.number - first) * SIZE
        self.items, self.more = self.all[self.start : self.start + SIZE], self.start + SIZE < len(self.all)
        self.cursor = f"c{self.start + SIZE}" if self.more else None
        query = urlencode({**request.query, key: self.number + (SIZE if first is None else 1)})
        self.link = f"/leads?{query}" if self.more else None


def with_headers(body, **headers):
    kept = {name.replace("_", "-"): str(value) for name, value in headers.items() if value is not None}
    return web.json_response(body, headers=kept)


def as_csv(view):
    rows = "".join(f"{one['id']},{one['email']}\n" for one in view.items)
    return web.Response(text=f"id,email\n{rows}", content_type="text/csv", headers={"X-Total": str(len(view.all))})


# The name in the query, the number of the first page, and the answer.
STYLES = {
    "link header": ("p", 1, lambda v: with_headers(v.items, Link=v.link and f'</a>; rel="prev", <{v.link}>; rel=next')),
    "next": ("p", 1, lambda v: {"count": len(v.all), "next": v.link, "self": str(v.request.url), "results": v.items}),
    "hal": ("p", 0, lambda v: {"_embedded": {"leads": v.items}, "_links": {"next": v.link and {"href": v.link}}}),
    "relations": ("p", 1, lambda v: {"entry": v.items, "link": [{"relation": "next", "url": v.link}] * v.more}),
    "odata": ("$skip", None, lambda v: {"value": v.items, "@odata.nextLink": v.link}),
    "token": ("pageToken", None, lambda v: {"leads": v.items, "nextPageToken": v.cursor}),
    "cursor": ("cursor", None, lambda v: {"leads": v.items, "cursor": f"c{v.start}", "next_cursor": v.cursor or ""}),
    "after": ("after", None, lambda v: {"results": v.items, "paging": v.cursor and {"next": {"after": v.cursor}}}),
    "relay": ("after", None, lambda v: {"nodes": v.items, "endCursor": f"c{v.start + SIZE}", "hasNextPage": v.more}),
    "text offset": ("offset", None, lambda v: {"records": v.items, "offset": v.cursor}),
    "next page": ("page", 1, lambda v: with_headers(v.items, X_Next_Page=v.number + 1 if v.more else "")),
    "last id": ("starting_after", None, lambda v: {"data": v.items, "has_more": v.more}),
    "total": ("page", 1, lambda v: {"items": v.items, "total": len(v.all)}),
    "from zero": ("page", 0, lambda v: {"content": v.items, "totalPages": -(-len(v.all) // SIZE)}),
    "start": ("startAt", None, lambda v: {"issues": v.items, "startAt": v.start, "total": len(v.all)}),
    "total header": ("offset", None, lambda v: with_headers(v.items, X_Total_Count=len(v.all))),
    "csv": ("page", 1, as_csv),
    "silent": ("page", 1, lambda v: v.items),
}


def serve(site, style, own, key=None):
    """Of 30 records, those with the numbers in `own` have the marker."""
    records = [{"id": n, "email": f"{MARKER if n in own else 'other'}@example.com"} for n in range(1, 31)]
    usual_key, first, shape = STYLES[style]

    def respond(request):
        body = shape(View(request, records, key or usual_key, first))
        return body if isinstance(body, web.Response) else web.json_response(body)

    site.answers["/leads"] = respond


def looked(site, get="/leads", **effects):
    settings = Settings.model_validate({"use": {"baseURL": site.url}, "chat": {"effects": effects}})
    (place := EndpointSource(Effect(get=get), settings, None, Secrets())).take_baseline("cpffffffffff")
    return place.poll(MARKER)


def counted(site, get="/leads", **effects):
    look = looked(site, get, **effects)
    assert (look.doubt, look.count.least) == ("", look.count.most)
    return look.count.least


@pytest.mark.parametrize("style", STYLES)
def test_every_page_is_counted_once(site, style):
    for own in ([], [30], [1, 15]):
        serve(site, style, own)
        assert counted(site) == len(own)
    for number in (0, 1, 23):
        serve(site, style, range(1, number + 1))
        assert counted(site, "/leads?q={marker}") == number


@pytest.mark.parametrize("style", ["token", "relay", "last id", "total", "from zero", "total header"])
def test_pages_that_cannot_be_reached_give_no_count(site, style):
    serve(site, style, [30], key="unheard_of")

    with pytest.raises(BrokenError, match="lists only a part of its records"):
        counted(site)


def test_a_full_page_of_the_size_that_was_asked_for_may_hide_a_duplicate(site):
    site.answers["/leads"] = lambda request: web.json_response([MARKER] * (request.query["q"] == MARKER))

    assert counted(site, "/leads?q={marker}&limit=2") == 1
    with pytest.raises(BrokenError, match="lists only a part"):
        counted(site, "/leads?q={marker}&limit=1")


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("http://localhost:{port}/leads", "on another origin, localhost"),
        ("/leads", "leads to none"),
        ("/nowhere", "leads to none"),
        ("/leads?p={page}1", f"more than {MOST_PAGES} pages"),
    ],
)
def test_a_link_is_followed_only_on_its_origin_and_not_for_ever(site, link, reason):
    site.answers["/leads"] = lambda request: web.json_response(
        {"leads": ["other"], "next": link.format(port=request.url.port, page=request.query.get("p", ""))}
    )

    with pytest.raises(BrokenError, match=reason):
        counted(site)


def test_a_link_and_a_cursor_that_repeat_the_marker_are_no_records_and_the_key_goes_along(site):
    def respond(request):
        if request.query["key"] != "k" or "p" in request.query or request.query["q"] != MARKER:
            return web.json_response({"leads": []})
        return web.json_response({"leads": [], "next": f"/leads?q={MARKER}&p=2", "cursor": MARKER})

    site.answers["/leads"] = respond

    assert counted(site, "/leads?q={marker}", url=f"{site.url}?key=k") == 0


def test_a_record_that_moves_to_the_next_page_is_no_duplicate(site):
    firsts = iter([["other"], [MARKER], ["other"]])
    site.answers["/leads"] = lambda request: web.json_response(
        {"leads": [MARKER]} if "p" in request.query else {"leads": next(firsts), "next": "?p=2"}
    )

    with pytest.raises(BrokenError, match="changed its records"):
        counted(site)


@pytest.mark.parametrize(
    "shape",
    [
        lambda found: {"total": 500, "leads": [{"email": MARKER}] * found},
        lambda found: {"email": MARKER, "total": 49, "next": "pack", "lines": [{"sku": 7}]} if found else {},
        lambda found: {"count": int(found), "leads": [{"email": MARKER, "next": "/call", "total": 9}] * found},
    ],
)
def test_other_totals_are_no_sign_of_more_pages(site, shape):
    site.answers["/leads"] = lambda request: web.json_response(shape(request.query["q"] == MARKER))

    assert counted(site, "/leads?q={marker}") == 1


def test_a_whole_list_of_a_usual_length(site):
    site.answers["/leads"] = lambda _: web.json_response([*map(str, range(19)), MARKER])

    assert counted(site) == 1


def serve_silently(site, key, size, number=150):
    """A bare list, whatever size is asked for. Its last record has the marker."""
    records = [{"id": n, "email": f"{MARKER if n == number else 'other'}@example.com"} for n in range(1, number + 1)]

    def respond(request):
        is_an_offset = key in ("offset", "skip")
        start = int(request.query.get(key, 0)) if is_an_offset else max(int(request.query.get(key, 1)) - 1, 0) * size
        return web.json_response(records[start : start + size])

    site.answers["/leads"] = respond


@pytest.mark.parametrize(
    ("query", "key", "size"),
    [
        ("?limit=1000", "offset", 100),
        ("?limit=1000", "offset", 40),
        ("?per_page=500", "page", 100),
        *(("", "page", size) for size in (5, 12, 40)),
        ("?_page=1", "_page", 10),
        ("?pageNumber=1", "pageNumber", 20),
        ("?skip=0", "skip", 50),
    ],
)
def test_pages_of_any_size_are_read_though_nothing_announces_them(site, query, key, size):
    serve_silently(site, key, size)

    assert counted(site, f"/leads{query}") == 1


@pytest.mark.parametrize("query", ["", "?limit=1000", "?ignored={marker}"])
@pytest.mark.parametrize(("key", "size"), [("_page", 10), ("p", 20), ("pageNumber", 12), ("skip", 50)])
def test_a_list_that_may_be_a_first_page_does_not_show_that_there_is_no_record(site, query, key, size):
    serve_silently(site, key, size)

    assert looked(site, f"/leads{query}").doubt == (
        f'lists {size} records, and does not show that these are all; filter by the marker in "get", have it send '
        'their number as "total" or X-Total-Count, or look with a function in "call"'
    )


def test_a_name_that_is_taken_for_a_filter_does_not_show_the_end(site):
    site.answers["/leads"] = lambda request: web.json_response([] if request.query else [*map(str, range(12))])

    assert looked(site).doubt


@pytest.mark.parametrize("number", [12, 20])
@pytest.mark.parametrize(
    "shape",
    [
        lambda records, _: web.json_response({"total": len(records), "leads": records}),
        lambda records, _: web.json_response({"has_more": False, "leads": records}),
        lambda records, _: with_headers(records, X_Total_Count=len(records)),
        lambda records, query: web.json_response(records[int(query.get("offset", 0)) :]),
        lambda records, query: web.json_response([one for one in records if query["q"] in one]),
    ],
)
def test_an_endpoint_can_show_that_its_list_is_whole(site, shape, number):
    site.answers["/leads"] = lambda request: shape([*map(str, range(number))], request.query)

    assert counted(site, "/leads?q={marker}") == 0


def test_a_short_list_is_whole_though_a_query_is_an_error_or_its_records_keep_changing(site):
    site.answers["/leads"] = lambda request: web.json_response([*"abc"], status=403 if request.query else 200)
    assert counted(site) == 0

    ages = iter(range(1000))
    site.answers["/leads"] = lambda _: web.json_response([{"age": next(ages)} for _ in range(3)])
    assert counted(site) == 0
