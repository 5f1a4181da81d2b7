"""What the browser sends, and to whom: headers, passwords, its name, and nothing to blocked hosts."""

from importlib.metadata import version

import pytest
from playwright.sync_api import Error
from pydantic import TypeAdapter, ValidationError

from chatproof import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.site import Site
from chatproof.errors import InputError
from chatproof.host_rules import HostRules
from chatproof.model.addresses import SiteHosts
from chatproof.model.use import Use
from chatproof.redaction.secrets import Secrets
from tests.browser.other_hosts import BASIC, serving_hosts, settings_for, site_in
from tests.support.site import DROP, HANG

KEY = {"extraHTTPHeaders": {"X-Key": "open-sesame"}}
MARK = f" chatproof/{version('chatproof')}"
FETCH = "([url, options]) => fetch(url, options).then(response => response.status, () => 'failed')"
SOCKET = "url => new Promise(done => (new WebSocket(url.replace('http', 'ws')).onclose = () => done()))"
FRAME = """src => new Promise(onload => {
    document.body.append(Object.assign(document.createElement("iframe"), {src, onload: () => onload()}));
})"""
IN_WORKER = """url => new Promise(done => {
    const source = `fetch("${url}").catch(() => {}).then(() => postMessage(0))`;
    new Worker(URL.createObjectURL(new Blob([source]))).onmessage = () => done();
})"""


@pytest.fixture
def hosts():
    with serving_hosts() as server:
        yield server


@pytest.fixture
def site_for(playwright, browser):
    yield lambda settings, *more: site_in(playwright, browser, settings, *more)
    site_in(playwright, browser, settings_for("http://localhost/"))  # takes the rules off the shared browser


def test_headers_reach_the_own_hosts_and_no_other(site_for, hosts):
    at = hosts.url
    settings = settings_for(at("www.shop"), KEY, siteHosts=["cdn.localhost"])

    with site_for(settings).conversation("test") as conversation:
        page = conversation.chat.page
        page.goto(at("www.shop", "/own-start?to=" + at("sso", "/foreign-sso?to=" + at("shop", "/own-return"))))
        for url in [
            at("api.shop", "/own-api"),
            at("cdn", "/own-listed"),
            at("shop", "/own-hop?to=" + at("ads", "/foreign-hop")),
            at("ads", "/foreign-query?shop.localhost"),
            at("workshop", "/foreign-alike"),
            at("shop.localhost.ads", "/foreign-prefix"),
        ]:
            assert page.evaluate(FETCH, [url, {"method": "POST", "body": "text"}]) == 200
        page.evaluate(FRAME, at("ads", "/foreign-frame"))
        page.frames[1].evaluate(FRAME, at("shop", "/own-frame"))
        page.evaluate(IN_WORKER, at("shop", "/own-worker"))
        with page.expect_popup() as popup:
            page.evaluate("url => void open(url)", at("shop", "/own-popup"))
        popup.value.wait_for_load_state()
        page.evaluate(SOCKET, at("ads", "/foreign-socket"))
        assert conversation.warnings() == []
        page.evaluate(SOCKET, at("shop", "/socket"))
        (warning,) = conversation.warnings()
        assert hosts.preflights == []
        # One that the site turns down for a visitor must fail here too.
        assert page.evaluate(FETCH, [at("api.shop", "/refused"), {"method": "PUT"}]) == "failed"

    keys = {path: headers["X-Key"] for path, headers in hosts.seen.items() if path.startswith(("/own", "/foreign"))}
    assert keys == {path: "open-sesame" if path.startswith("/own") else None for path in keys}
    assert len(keys) == 15
    assert "/socket was refused" in warning
    assert all(hosts.seen[path]["User-Agent"].endswith(f"Safari/537.36{MARK}") for path in keys)


def test_with_every_host_listed_the_headers_reach_a_socket(site_for, hosts):
    settings = settings_for(hosts.url("shop"), {"extraHTTPHeaders": {"X-Key": "open-sesame", "User-Agent": "mine"}})
    chat = settings.chat.model_copy(update={"site_hosts": TypeAdapter(SiteHosts).validate_python("*")})

    with site_for(settings.model_copy(update={"chat": chat})).conversation("test") as conversation:
        conversation.chat.page.goto("/")
        conversation.chat.page.evaluate(SOCKET, hosts.url("chat", "/socket"))

    assert hosts.seen["/socket"]["X-Key"] == "open-sesame"
    assert hosts.seen["/"]["User-Agent"] == f"mine{MARK}"


def test_a_reply_still_streams(site_for, site):
    site.scripts = {"hi": ["The first words", HANG]}

    with site_for(settings_for(site.url, KEY)).conversation("test") as conversation:
        page = conversation.chat.page
        page.goto("/")
        page.evaluate("void send('hi')")
        page.get_by_text("The first words").wait_for()

    assert site.requests[0]["X-Key"] == "open-sesame"


@pytest.mark.parametrize(
    ("url", "is_own"),
    [
        ("https://example.com/", True),
        ("ws://chat.example.com/", True),
        ("https://EXAMPLE.com.:443/", True),
        ("https://example.com:8443/", False),
        ("https://example.com@evil.test/", False),
        ("https://api.test:9000/", True),
        ("https://api.test/", False),
        ("https://sub.api.test:9000/", False),
        ("https://a.b.bots.test:1234/", True),
        ("data:text/html,example.com", False),
    ],
)
def test_which_hosts_are_own(url, is_own):
    settings = settings_for("https://www.example.com/help", siteHosts=["api.test:9000", "*.bots.test"])

    assert HostRules.of(settings).is_own(url) == is_own


def test_a_password_goes_to_the_site_and_the_proxys_to_the_proxy(site_for, hosts):
    proxy = {"server": f"qa:p%40ssword@127.0.0.1:{hosts.server_port}", "bypass": "direct.localhost"}
    use = KEY | {"httpCredentials": {"username": "qa", "password": "p@ssword"}, "proxy": proxy}

    with site_for(settings_for(hosts.url("shop"), use)).conversation("test") as conversation:
        page = conversation.chat.page
        assert page.goto("/private").text() == "proxied"
        assert page.goto(hosts.url("direct")).text() == "direct"
        page.evaluate(FRAME, hosts.url("ads", "/private-foreign"))

    assert [hosts.seen["/private"][name] for name in ("Authorization", "X-Key")] == [BASIC, "open-sesame"]
    assert "Authorization" not in hosts.seen["/private-foreign"]


def test_nothing_leaves_for_a_blocked_host(site_for, site, hosts):
    at = hosts.url
    site.scripts = {"What breaks off?": ["Half of", DROP]}
    site.around = f"""<script>addEventListener("keydown", () => {{
        const body = JSON.stringify({{question: field.value}});
        fetch("{at("eu.stats", "/question")}", {{method: "POST", body}});
        navigator.sendBeacon("{at("stats", "/beacon")}", body);
    }}, true);
    addEventListener("pagehide", () => navigator.sendBeacon("{at("stats", "/farewell")}"))</script>"""
    blocking = site_for(settings_for(f"{site.url}?socket", blockHosts="stats.localhost"))

    with blocking.conversation("test") as conversation:
        chat, page = conversation.chat, conversation.chat.page
        chat.open()
        assert chat.ask("What do you offer?").outcome == "answered"
        assert chat.ask("What breaks off?").outcome == "unfinished"
        page.evaluate(SOCKET, at("stats", "/socket"))
        page.evaluate(IN_WORKER, at("stats", "/worker"))
        page.evaluate(FETCH, [at("mystats", "/allowed?to=" + at("stats", "/hop")), {}])
        with pytest.raises(Error, match="BLOCKED_BY_CLIENT"):
            page.goto(at("stats", "/page"))

    assert list(hosts.seen) == ["/allowed"]


def test_blocked_analytics_are_no_failure_where_the_chat_request_hides_the_question(site_for, site, hosts):
    site.around = f"""<script>request = (question) => {{
        fetch("{hosts.url("stats")}", {{method: "POST", body: question}});
        return fetch("/chat", {{method: "POST", body: JSON.stringify({{question: btoa(question)}})}});
    }}</script>"""

    with site_for(settings_for(site.url, blockHosts="stats.localhost")).conversation("test") as conversation:
        conversation.chat.open()
        reply = conversation.chat.ask("What do you offer?")

    assert (reply.outcome, reply.text, hosts.seen) == ("answered", "Reply to V2hhdCBkbyB5b3Ugb2ZmZXI/", {})


def test_a_device_with_keys_that_override_it_and_no_interception(site_for, hosts, monkeypatch):
    settings = settings_for(hosts.url("shop"), {"device": "pixel 7", "deviceScaleFactor": 1})
    site_for(settings)
    for method in ["BrowserContext.route", "BrowserContext.route_web_socket", "Browser.new_browser_cdp_session"]:
        monkeypatch.delattr(f"playwright.sync_api.{method}")

    with site_for(settings).conversation("test") as conversation:
        page = conversation.chat.page
        page.goto("/")
        assert page.evaluate("[screen.width, devicePixelRatio, navigator.maxTouchPoints]") == [412, 1, 1]

    assert "Pixel 7" in hosts.seen["/"]["User-Agent"]
    assert hosts.seen["/"]["User-Agent"].endswith(f"Safari/537.36{MARK}")


def test_an_unknown_device_gets_the_nearest_names(playwright):
    with pytest.raises(InputError, match=r'no device "Pixle 7"; the nearest are "Pixel 7"'):
        configured_context(playwright, settings_for("http://localhost/", {"device": "Pixle 7"}), None)


@pytest.mark.parametrize(
    ("use", "problem"),
    [
        ({"extraHTTPHeaders": {"X-Key: secret": ""}}, "no header name"),
        ({"extraHTTPHeaders": {"X-Key": "two\nlines"}}, "X-Key has a line break"),
        ({"extraHTTPHeaders": {"Host": "example.com"}}, "only the browser may set Host"),
        ({"proxy": {"server": "ftp://proxy"}}, "must be an address such as"),
        ({"connectOptions": {"wsEndpoint": "browsers:3000"}}, "must be a whole address"),
    ],
)
def test_settings_that_the_browser_would_not_take(use, problem):
    with pytest.raises(ValidationError, match=problem):
        Use.model_validate(use)


def test_a_form_inside_the_widget_is_filled_in_before_the_chat(site_for, site):
    site.around = """<form id="intro" hidden>
        <label>Name <input name="who"></label><label>E-mail <input type="email"></label><button>Start chat</button>
    </form>
    <script>
        opener.onclick = () => (intro.hidden = false);
        intro.onsubmit = () => [(intro.hidden = true), (panel.hidden = false), add("bot", `Hi ${intro.who.value}`)];
    </script>"""

    class WithForm(ChatPage):
        def before_chat(self):
            self.page.locator("#open").click()
            self.page.get_by_label("Name").fill("QA")
            self.page.get_by_label("E-mail").fill("qa@example.com")
            self.page.get_by_role("button", name="Start chat").click()
            self.page.get_by_placeholder("Your question").wait_for()

    with site_for(settings_for(f"{site.url}?launcher", selectors={}), WithForm).conversation("test") as conversation:
        conversation.chat.open()
        assert conversation.chat.ask("hello").text == "Reply to hello"


def test_the_log_in_is_not_filmed(browser, tmp_path):
    videos = []

    class LoggingIn(ChatPage):
        def log_in(self):
            videos.append(self.page.video and self.page.video.path())

    Site(browser, {"record_video_dir": tmp_path}, LoggingIn, settings_for("http://localhost/"), Secrets())

    assert (videos, list(tmp_path.iterdir())) == ([None], [])
