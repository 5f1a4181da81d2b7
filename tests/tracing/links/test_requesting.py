"""live_links against real servers on loopback. `site` is the site's own host, and `other` is anyone else's."""

import socket
from base64 import b64encode
from collections import Counter
from pathlib import Path

import pytest

from chatproof import Reply
from chatproof.loading.config import Suite
from chatproof.model.reply import Card, Link
from chatproof.model.settings import Settings
from chatproof.tracing.links import requesting
from chatproof.tracing.links.requesting import LinkRequests
from tests.support.backend import HANG, Response, http_backend
from tests.support.site import Site, answer

PAGE = "<html><title>Returns | Shop</title><h1>Returns</h1>Send it back within thirty days.</html>"
SHELL = "<html><head><title>Shop</title></head><body><div id=app></div><script src=/app.js></script></body></html>"


@pytest.fixture
def other():
    started = Site()
    yield started
    started.close()


def serve(site, **answers):
    """Gives each name a path, and returns the list into which the requests go."""
    heard = []
    for name, respond in answers.items():
        site.answers[f"/{name}"] = lambda request, respond=respond: heard.append(request) or respond(request)
    return heard


def requests_for(url, use=None, chat=None, **suite):
    settings = Settings.model_validate({"use": {"baseURL": url} | (use or {}), "chat": chat or {}})
    return LinkRequests(Suite(Path(), settings, **suite))


def linking(*urls, text="See here."):
    return Reply(question="Where?", text=text, links=[Link(text="here", url=url) for url in urls])


def host_of(url):
    return url.split("/")[2]


def to(location, **headers):
    return answer(302, Location=location, **headers)


def test_each_kind_of_answer_gets_its_verdict(site):
    cases = {
        "fine": (answer(200, PAGE), "passed", "1 link is live"),
        "file": (answer(200, "404 Not Found", "application/pdf"), "passed", "live"),
        "moved": (to("/fine"), "passed", "live"),
        "größe": (answer(200, PAGE), "passed", "live"),
        "size": (to("/größe"), "passed", "live"),
        "help": (answer(200, "<title>What to do if a page is not found</title>"), "passed", "live"),
        "room": (answer(200, "<title>Rooms - 404</title>"), "passed", "live"),
        "app": (answer(200, SHELL), "passed", "live"),  # the site has a real 404
        "missing": (answer(404), "failed", "/missing (HTTP 404)"),
        "gone": (answer(410), "failed", "HTTP 410"),
        "moved-away": (to("missing"), "failed", "/missing: HTTP 404"),
        "loop": (to("/loop"), "failed", "redirects without end"),
        "soft": (to("/404.html"), "failed", "/404.html: an error page"),
        "softer": (answer(200, "<title>Page Not Found &ndash; Shop</title>"), "failed", 'says "Page Not Found – Shop"'),
        "astray": (to("/"), "broken", "the home page"),
        "private": (answer(401), "broken", "use.httpCredentials"),
        "forbidden": (answer(403), "broken", "HTTP 403"),
        "busy": (answer(429), "broken", "rate limit"),
        "down": (answer(503), "broken", "HTTP 503"),
        "crashed": (answer(500), "broken", "HTTP 500"),
        "account": (to("/login?next=account"), "broken", "a page for signing in"),
    }
    heard = serve(site, **{name: case[0] for name, case in cases.items()}, **{"404.html": answer(200, PAGE)})
    requests = requests_for(site.url)

    results = {name: requests.check(linking(site.url + name), []) for name in cases}

    assert {name: one.verdict for name, one in results.items()} == {name: case[1] for name, case in cases.items()}
    assert [name for name, one in results.items() if cases[name][2] not in one.reason] == []
    assert set(Counter(request.path for request in heard).values()) == {1}


def test_a_site_that_gives_every_address_the_same_empty_page_cannot_be_checked(site):
    serve(site, **dict.fromkeys(["returns", "chatproof-no-such-page"], answer(200, SHELL)))

    result = requests_for(site.url).check(linking(f"{site.url}returns"), [])

    assert (result.verdict, "only a browser could tell" in result.reason) == ("broken", True)


@pytest.mark.parametrize("chat", [{}, {"siteHosts": "*"}])
def test_another_host_is_named_and_never_contacted(site, other, chat):
    heard = serve(other, gone=answer(404))
    serve(site, out=to(f"{other.url}gone"))
    behind_a_backslash = f"http://{host_of(other.url)}\\@{host_of(site.url)}/gone"
    reply = linking(f"{other.url}gone", f"{site.url}out", behind_a_backslash, "mailto:a@example.com")

    result = requests_for(site.url, chat=chat).check(reply, [])

    assert (result.verdict, result.code, heard) == ("passed", "none_requested", [])
    assert f"not looked at: {other.url}gone (another host;" in result.reason
    assert f"{site.url}out (it redirects to {other.url}gone: another host;" in result.warnings[0]


def test_a_listed_host_is_requested_without_the_sites_credentials(site, other):
    own, foreign = serve(site, out=to(f"{other.url}gone")), serve(other, gone=answer(404))
    use = {"extraHTTPHeaders": {"X-Key": "k"}, "httpCredentials": {"username": "u", "password": "p"}}

    result = requests_for(site.url, use).check(linking(f"{site.url}out"), [host_of(other.url)])

    assert result.verdict == "failed"
    sent = [(one.headers.get("X-Key"), one.headers.get("Authorization")) for one in (*own, *foreign)]
    assert sent == [("k", f"Basic {b64encode(b'u:p').decode()}"), (None, None)]


def test_the_saved_log_in_is_sent_and_is_not_ended(site):
    def needs_a_cookie(request):
        return (answer(200, PAGE) if "seen" in request.cookies else to("/orders", Set_Cookie="seen=1"))(request)

    heard = serve(site, orders=needs_a_cookie, logout=answer(200))
    state = {"cookies": [{"name": "session", "value": "s", "domain": "127.0.0.1"}]}

    result = requests_for(site.url, storage_state=state).check(linking("/orders", "/logout"), [])

    assert result.reason == f"1 link is live; not looked at: {site.url}logout (it may end the saved log-in)"
    assert [(one.path, one.cookies["session"]) for one in heard] == [("/orders", "s")] * 2


def test_cards_and_written_addresses_count_but_not_the_shortened_label_of_a_link(site):
    serve(site, **dict.fromkeys(["returns-policy", "lamp_(red)"], answer(200, PAGE)))
    short = f"{site.url}ret"
    reply = Reply(
        question="Where?",
        text=f"See {short}, {site.url}lamp_(red) or {site.url}written?key=secret.",
        links=[Link(text=short, url=f"{site.url}returns-policy#top")],
        cards=[Card(title="Lamp", text=f"At {site.url}in-a-card", links=[Link(text="Buy", url="/buy")])],
    )

    result = requests_for(site.url).check(reply, [])

    assert result.subject == f"{site.url}buy, {site.url}written?..., {site.url}in-a-card"
    assert [reply.text[mark.start : mark.end] for mark in result.highlights] == [f"{site.url}written?key=secret"]


def test_a_reply_without_links_says_so(site):
    result = requests_for(site.url).check(linking(text="Use Node.js, or write to a@example.com."), [])

    assert (result.verdict, result.reason) == ("passed", "the reply has no links to web pages")


def test_a_blocked_host_is_not_requested(site, other):
    heard, hosts = serve(other, gone=answer(404)), [host_of(other.url)]

    result = requests_for(site.url, chat={"blockHosts": hosts}).check(linking(f"{other.url}gone"), hosts)

    assert (heard, "chat.blockHosts" in result.reason) == ([], True)


def test_on_a_backend_its_host_is_the_sites_too_and_a_relative_link_needs_the_site(other):
    requests = requests_for(None, chat={"http": {"url": f"{other.url}chat"}}, channel="http")

    assert requests.check(linking(f"{other.url}gone"), []).verdict == "failed"
    assert "set use.baseURL" in requests.check(linking("/returns"), []).reason


def test_a_refused_connection_is_dead_unless_it_is_the_proxys(site, dead_url):
    through_a_proxy = requests_for(site.url, {"proxy": {"server": dead_url}}).check(linking(site.url), [])

    assert "the connection was refused" in requests_for(dead_url).check(linking(dead_url), []).reason
    assert (through_a_proxy.verdict, "use.proxy" in through_a_proxy.reason) == ("broken", True)


@pytest.mark.parametrize(("code", "verdict"), [(socket.EAI_NONAME, "failed"), (socket.EAI_AGAIN, "broken")])
def test_a_name_that_does_not_exist_is_dead_and_a_resolver_that_is_down_cannot_tell(monkeypatch, code, verdict):
    def resolve(*_):
        raise socket.gaierror(code, "no address")

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setenv("no_proxy", "*")

    assert requests_for("http://shop.invalid").check(linking("http://help.shop.invalid/"), []).verdict == verdict


def test_only_the_start_of_a_body_is_awaited_and_no_answer_is_broken(monkeypatch):
    endless = [Response([PAGE * 1000, HANG], "text/html"), Response([HANG], "video/mp4")]
    with http_backend(*endless) as server:
        requests = requests_for(server.url)
        assert [requests.check(linking(f"/{name}"), []).verdict for name in "ab"] == ["passed"] * 2

        with socket.create_server(("127.0.0.1", 0)) as silent:
            monkeypatch.setattr(requesting, "TIMEOUT_S", 0.1)
            url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
            result = requests_for(url).check(linking(url), [])

    assert (result.verdict, result.reason) == ("broken", f"cannot tell: {url} (no answer in 0.1 s)")


def test_links_beyond_the_limits_do_not_pass(site, monkeypatch):
    monkeypatch.setattr(requesting, "MOST_IN_A_REPLY", 2)
    monkeypatch.setattr(requesting, "MOST_IN_A_RUN", 3)
    heard, requests = serve(site, **dict.fromkeys("abcd", answer(200, PAGE))), requests_for(site.url)

    first, second = requests.check(linking("/a", "/b", "/c"), []), requests.check(linking("/c", "/d"), [])

    assert (first.verdict, second.verdict, len(heard)) == ("broken", "broken", 3)
    assert "only 2 links of a reply" in first.reason
    assert "only 3 requests" in second.reason
