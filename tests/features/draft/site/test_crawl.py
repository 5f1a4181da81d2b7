"""Crawls in a real browser, of sites that log every request."""

import gzip
import signal
import threading
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.features.draft.site.server import Server, crawled, links, redirect, start_crawl
from tests.support.suite import Suite, finish

pytestmark = pytest.mark.xdist_group(name="crawl")

SENDING = """<p>Sends</p><form action="/sent/form"></form><link rel="prefetch" href="/sent/prefetch">
<script type="speculationrules">{"prefetch": [{"urls": ["/sent/guess"]}], "prerender": [{"urls": ["/sent/drawn"]}]}
</script><script>
  for (const method of ["POST", "PUT", "DELETE"]) fetch("/sent/fetch", { method });
  navigator.sendBeacon("/sent/beacon");
  onpagehide = () => [navigator.sendBeacon("/sent/last"), fetch("/sent/last", { method: "POST", keepalive: true })];
  const socket = `new WebSocket("ws://${location.host}/sent/socket")`;
  eval(socket);
  new Worker(URL.createObjectURL(new Blob([socket])));
  navigator.serviceWorker.register("/sent/worker.js");
  document.forms[0].submit();
  open("/sent/popup");
  fetch("/cart/add?id=1");
  const rules = Object.assign(document.createElement("script"), { type: "speculationrules" });
  rules.text = `{"prefetch": [{"urls": ["/sent/later"]}]}`;
  setTimeout(() => document.body.append(rules), 50);
  alert("Hello");
</script>"""
APP = """<nav><a href="#/faq">FAQ</a><a href="#top">Top</a></nav><main></main>
<script>document.querySelector("main").textContent = `Route ${location.hash}`</script>"""
PDF = """%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 56>> stream
BT /F 12 Tf 50 700 Td (Return it within 30 days.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
startxref
0
%%EOF"""
LOG_IN = """
import pytest
from chatproof import ChatPage

class Chat(ChatPage):
    def log_in(self):
        self.page.goto("/frame")
        self.page.evaluate("fetch('/session', { method: 'POST' })")

@pytest.fixture
def chat_page_class():
    return Chat
"""


def sitemap(kind, *addresses):
    entries = "".join(f"<{kind}><loc>{address}</loc></{kind}>" for address in addresses)
    return f'<set xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</set>'.encode()


def for_members(request):
    if request.headers["Authorization"] != "Basic YWRhOm9wZW4tc2VzYW1l":
        return 401, {"WWW-Authenticate": "Basic"}, ""
    return "Members" if request.headers["Cookie"] == "session=granted-to-ada" else redirect("/login")


def endless(request):
    request.begin(200, {})
    while True:
        request.wfile.write(b"<!--" + b"x" * 1_000_000 + b"-->")


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    with Server({"/draw.js": "document.write('From the CDN')"}) as other, Server() as site:
        linked = {
            "/drawn": Path(__file__).with_name("drawn.html").read_text(encoding="utf-8"),
            "/app": APP,
            "/members": for_members,
            "/sends": SENDING,
            "/cdn": f'<body><script src="{other.url}/draw.js"></script><iframe src="{other.url}/ad"></iframe>',
            "/terms": '<link rel="canonical" href="/terms"><h1>Terms</h1>',
            "/terms?from=menu": '<link rel="canonical" href="/terms"><h1>Terms</h1>From the menu',
            "/to-terms": redirect("/terms"),
            "/private/a": "Private",
            "/to-private": redirect("/private/b"),
            "/away": redirect(other.url + "/landing"),
            "/away-by-script": f"Wait<script>location = '{other.url}/landing'</script>",
            "/account": redirect("/login?next=account"),
            "/wall": "<h1>Welcome back</h1><input type=password>",
            "/missing": "<h1>Page not found</h1>",
            "/broken": (500, {}, "Sorry"),
            "/download": (200, {"Content-Disposition": "attachment"}, "Saved"),
            "/endless": endless,
            "/hangs": "Busy<script>for (;;);</script>",
        }
        site.pages = linked | {
            "/": links(*linked, "/terms/", "/terms/index.html", "/terms?utm_source=x#top", "/logout", other.url)
            + '<a href="/unfollowed" rel="nofollow">More</a>',
            "/robots.txt": f"User-agent: *\nDisallow: /priv*/\nSitemap: {site.url}/maps.xml",
            "/maps.xml": (200, {}, sitemap("sitemap", f"{site.url}/map.xml.gz", f"{other.url}/map.xml")),
            "/map.xml.gz": (200, {}, gzip.compress(sitemap("url", f"{site.url}/faq", f"{other.url}/faq"))),
            "/faq": "Only in the sitemap",
            "/frame": "<p>Framed</p>",
            "/text": "Fetched",
            "/card": "Behind a card",
        }
        folder = Suite(tmp_path_factory.mktemp("crawl"))
        secrets = {
            "extraHTTPHeaders": {"X-Key": "key-of-the-site"},
            "httpCredentials": {"username": "ada", "password": "open-sesame"},
        }
        folder.configure(use={"baseURL": site.url, "video": "on", "trace": "on"} | secrets)
        folder.write("conftest.py", LOG_IN)
        crawl = crawled(folder, site, "/")
        crawl.site, crawl.other, crawl.folder = site, other, folder.folder
        yield crawl


def test_each_page_is_read_once_and_help_comes_first(visit):
    assert list(visit.pages)[:2] == ["/", "/faq"]
    rest = ["/app", "/app#/faq", "/card", "/cdn", "/drawn", "/members", "/sends", "/terms"]
    assert sorted(list(visit.pages)[2:]) == rest
    assert "Route #/faq" in visit.pages["/app#/faq"]
    assert visit.warnings == []


def test_each_other_page_has_its_reason(visit):
    away = f"it redirects to another host, {visit.other.url}/landing"
    assert visit.unread == {
        "/account": "a log-in wall: it redirects to /login",
        "/away": away,
        "/away-by-script": away,
        "/broken": "it answered with HTTP 500",
        "/download": "it is no web page, PDF or Word file",
        "/endless": "it is larger than 30 MB",
        "/hangs": "it did not load within 2 s",
        "/missing": "it is an error page",
        "/private/a": "robots.txt forbids it",
        "/to-private": "robots.txt forbids it",
        "/wall": "a log-in wall: it asks for a password",
    }


def test_nothing_is_sent_that_acts_or_is_forbidden(visit):
    assert [(one.method, one.path) for one in visit.site.requests if one.method != "GET"] == [("POST", "/session")]
    never = ("/sent/", "/clicked/", "/cart/", "/private/", "/log", "/unfollowed")
    assert [path for path in visit.site.paths if path.startswith(never)] == []


def test_another_host_gets_no_secret_and_only_draws_the_page(visit):
    assert "From the CDN" in visit.pages["/cdn"]
    assert visit.other.paths == ["/draw.js"]
    assert not {"X-Key", "Authorization"} & set(visit.other.requests[0].headers)
    assert {request.headers["X-Key"] for request in visit.site.requests} == {"key-of-the-site"}


def test_nothing_is_recorded(visit):
    assert {path.name for path in visit.folder.iterdir()} <= {"conftest.py", "playwright.config.json", "__pycache__"}


@pytest.mark.parametrize(
    ("part", "html"),
    [
        (
            "styles",
            '<p class="row"><span class="was" style="display: block; text-decoration: line-through">£9</span>'
            '<span style="display: block">£7</span></p><div style="display: inline">a &lt;b&gt;</div>'
            '<div class="shut" hidden=""><p>Shut</p></div><p class="gone" hidden="">Gone</p>'
            '<table><tbody><tr><td colspan="2">Cell</td></tr></tbody></table>'
            '<aside style="position: fixed">Cookies</aside>',
        ),
        ("shadow", "<x-card><b>Before</b><i>Slotted</i></x-card>"),
        ("framed", "<div><div><p>Framed</p></div></div>"),
        ("late", "Fetched"),
        ("lazy", "Below"),
        (
            "marked",
            "".join(
                f'<div><h3><button aria-expanded="false" aria-controls="a{index}">{question}</button></h3>'
                f'<div id="a{index}">{answer}</div></div>'
                for index, (question, answer) in enumerate(
                    [("Is it free?", "Yes."), ("Is it safe?", "Yes."), ("Returns", "Fetched")]
                )
            ),
        ),
        (
            "redrawn",
            '<div><div class="question">How long?</div><p>Two days.</p></div>'
            '<div><div class="question">Need a box?</div><p>We send one.</p></div>'
            '<div><div class="question">Who pays?</div><p>We do.</p></div>',
        ),
        (
            "shared",
            '<ul><li class="question">When?</li><p>At nine.</p><li class="question">Where?</li></ul><p>In Leeds.</p>',
        ),
        (
            "tabs",
            '<div role="tablist"><button role="tab" aria-selected="true">Home</button>'
            '<button role="tab">Abroad</button></div>'
            '<div role="tabpanel" aria-label="Home"><h3>Price</h3><p>£3</p></div>'
            '<div role="tabpanel" aria-label="Abroad"><h3>Price</h3><p>£12</p>'
            "<details><summary>Customs</summary><p>Paid.</p></details></div>",
        ),
    ],
    ids=lambda value: value if value.islower() and value.isalpha() else "",
)
def test_the_html_says_what_a_visitor_sees(visit, part, html):
    drawn = LexborHTMLParser(visit.pages["/drawn"]).css_first(f"#{part}").inner_html
    assert "".join(map(str.strip, drawn.splitlines())) == html


def test_the_page_behind_a_dialog_is_not_marked_as_hidden(visit):
    assert "<main>" in visit.pages["/drawn"]


def test_only_linked_data_is_left_of_the_scripts(visit):
    left = LexborHTMLParser(visit.pages["/drawn"]).css("body script, style")
    assert [one.text() for one in left] == ['{"name": "a \\u003c b"}']


def test_a_start_may_move_to_www_and_the_limit_is_spent_on_help(folder):
    with Server(host="shop.localhost") as site:
        twin = site.url.replace("//", "//www.")
        home = links("/about", "/blog/faq", f"{site.url}/returns.pdf", twin.replace("www", "help") + "/faq")
        site.pages = {
            "/": lambda request: home if request.headers["Host"].startswith("www.") else redirect(twin),
            "/returns.pdf": (200, {"Content-Type": "application/pdf"}, PDF),
        }
        crawl = crawled(folder, site, "/", most=2)
    assert list(crawl.pages) == [f"{twin}/", f"{twin}/returns.pdf"]
    assert "Return it within 30 days." in crawl.pages[f"{twin}/returns.pdf"]
    assert crawl.warnings == [
        "the limit of pages (2) was reached; addresses found and not read: 2",
        f"{twin.replace('www', 'help')}/faq looks like help, but is on another host; to read it, give it too",
    ]


def test_a_start_that_cannot_be_read_says_why_and_what_to_do(folder, dead_url):
    forbidding = Server({"/robots.txt": "User-agent: chatproof\nDisallow: /"})
    failing = Server({"/robots.txt": (503, {}, "")})
    with forbidding, failing, Server({"/": redirect("/")}) as looping:
        done = finish(start_crawl(folder, forbidding.url, failing.url, looping.url, dead_url))
    assert done.stderr.partition("BrokenError: ")[2].splitlines() == [
        f"{forbidding.url}/ cannot be read: robots.txt forbids it; "
        'allow it there for "User-agent: chatproof", or save the pages and give the files instead',
        f"{failing.url}/ cannot be read: robots.txt answered with HTTP 503, which forbids every page; "
        "check that the site is up, or save the pages and give the files instead",
        f"{looping.url}/ cannot be read: it redirects without end; check the address",
        f"{dead_url} cannot be read: the site did not give its robots.txt, as it did not load "
        "(net::ERR_CONNECTION_REFUSED); check the address, and that the site is up",
    ]
    assert forbidding.paths == failing.paths == ["/robots.txt"]


def test_ctrl_c_ends_it_cleanly(folder):
    is_asked = threading.Event()
    with Server({"/": lambda request: is_asked.set() or (request.server.closed.wait() and None)}) as site:
        process = start_crawl(folder, site.url)
        assert is_asked.wait(120)
        process.send_signal(signal.SIGINT)
        done = finish(process)
    assert (done.status, done.output) == (130, "")
