"""An endpoint that gives out its records a page at a time."""

from urllib.parse import urlencode

import pytest
from aiohttp import web

from chatproof.channels.records.paging import MOST_PAGES
from chatproof.channels.records.places import Endpoint
from chatproof.errors import BrokenError
from chatproof.model.effect import Effect
from chatproof.model.secrets import Secrets
from chatproof.model.settings import Settings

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


def counted(site, get="/leads", **effects):
    settings = Settings.model_validate({"use": {"baseURL": site.url}, "chat": {"effects": effects}})
    (place := Endpoint(Effect(get=get), settings, None, Secrets())).rehearse("cpffffffffff")
    look = place.look(MARKER)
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
