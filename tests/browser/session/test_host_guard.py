"""What a page may send to a barred host. The test server is barred under the name localhost, and not as 127.0.0.1."""

import pytest
from aiohttp import web

from chatproof.browser.session.host_guard import PageGuard
from tests.support.site import answer

MARKER, BARRED = "cp0123456789", "it is barred"
QUESTION = f"Please write to {MARKER}@example.com"


@pytest.fixture
def guard(page):
    return PageGuard(page, lambda url: BARRED if "//localhost:" in url else None, MARKER)


def barred(site, path):
    return site.url.replace("127.0.0.1", "localhost") + path


def to_barred(site):
    """Leads the page's requests on to the barred name, and records what arrives there."""
    heard = []

    def respond(request):
        if not request.host.startswith("localhost"):
            return web.Response(status=307, headers={"Location": barred(site, request.path_qs[1:])})
        heard.append(request.path)
        return web.Response(headers={"Access-Control-Allow-Origin": "*"})

    site.answers |= dict.fromkeys(["/chat", "/crm", "/pixel", "/font"], respond)
    return heard


@pytest.mark.parametrize("path", ["", "framed"])
def test_a_question_does_not_follow_a_redirect(guard, open_chat, site, path):
    heard = to_barred(site)
    chat = open_chat(path, selectors={"frame": "#chat"} if path else {}, replyTimeout=1000)
    guard.before_question()

    chat.ask(QUESTION)

    assert (heard, guard.why_stopped(is_reply_missing=False)) == ([], BARRED)


@pytest.mark.parametrize("habit", ["socket", "lazy-socket"])
def test_a_question_does_not_go_into_a_socket(guard, open_chat, page, site, habit):
    page.add_init_script(
        """window.WebSocket = class extends WebSocket {
          constructor(url) { super(url.replace("127.0.0.1", "localhost")); }
        }"""
    )
    chat = open_chat(f"?{habit}", replyTimeout=1000)
    guard.before_question()

    chat.ask(QUESTION)

    assert (site.questions, guard.why_stopped(is_reply_missing=False)) == ([], BARRED)


@pytest.mark.parametrize("path", ["", "?socket"])
def test_an_allowed_host_is_talked_to_and_only_reading_goes_elsewhere(guard, open_chat, page, site, path):
    heard = to_barred(site)
    del site.answers["/chat"]
    chat = open_chat(path)
    guard.before_question()

    def send(path, body=None):
        script = "([url, body]) => fetch(url, body ? {method: 'POST', body} : {}).catch(() => {})"
        page.evaluate(script, [barred(site, path), body])
        return [guard.why_stopped(is_reply_missing=is_missing) for is_missing in (False, True)]

    assert chat.ask(QUESTION).text == f"Reply to {QUESTION}"
    assert send("font") == send("pixel", "a click") == [None, None]
    assert send("crm", "unreadable") == [None, BARRED]
    assert send(f"crm?email={MARKER}") == [BARRED, BARRED]
    assert heard == ["/font"]


@pytest.mark.parametrize("kind", ["worker", "service worker"])
def test_a_workers_request_does_not_follow_a_redirect(guard, open_chat, page, site, kind):
    heard = to_barred(site)
    worker = """
      onmessage = ({ data }) => fetch("/crm", { method: "POST", body: data }).finally(() => postMessage(0));
      onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request));
    """
    site.answers["/worker.js"] = answer(200, worker, "text/javascript")
    start, send = {
        "worker": (
            "() => void (worker = new Worker('/worker.js'))",
            "(text) => new Promise((done) => [worker.onmessage = () => done(), worker.postMessage(text)])",
        ),
        "service worker": (
            """() => new Promise((done) => {
              navigator.serviceWorker.oncontrollerchange = () => done();
              navigator.serviceWorker.register('/worker.js');
            })""",
            "(body) => fetch('/crm', {method: 'POST', body}).catch(() => {})",
        ),
    }[kind]
    open_chat()
    page.evaluate(start)
    guard.before_question()

    page.evaluate(send, QUESTION)

    assert (heard, guard.why_stopped(is_reply_missing=False)) == ([], BARRED)


def test_a_workers_socket_is_noticed(guard, open_chat, page, site):
    worker = """onmessage = ({ data: [url, question] }) => {
      const socket = new WebSocket(url);
      socket.onopen = () => socket.send(JSON.stringify({ question }));
      socket.onmessage = () => postMessage(0);
    }"""
    site.answers["/worker.js"] = answer(200, worker, "text/javascript")
    open_chat()
    guard.before_question()

    with page.expect_websocket() as opened:
        page.evaluate(
            """(message) => new Promise((done) => {
              Object.assign(new Worker("/worker.js"), { onmessage: () => done() }).postMessage(message);
            })""",
            [barred(site, "socket").replace("http", "ws"), QUESTION],
        )

    assert (opened.value.url.endswith("/socket"), guard.why_stopped(is_reply_missing=False)) == (True, BARRED)
