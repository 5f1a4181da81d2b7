"""A server on loopback that plays any number of hosts, or a proxy, and what tests of the browser's set-up share."""

import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from chatproof import ChatPage
from chatproof.browser.session.context_setup import configured_context
from chatproof.browser.session.site import EvidenceFolder, Site
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets
from chatproof.redaction.traces import scrubbed_trace
from tests.support.site import SELECTORS

BASIC = f"Basic {b64encode(b'qa:p@ssword').decode()}"


class Hosts(ThreadingHTTPServer):
    """Chromium takes every name under .localhost to be this machine. It forwards nothing, even as a proxy."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen = {}  # by path, the headers of the last request
        self.preflights = []

    def url(self, name, path="/"):
        return f"http://{name}.localhost:{self.server_port}{path}"

    def handle_error(self, request, client_address):
        """The browser hangs up when it likes."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen[parts.path] = self.headers
        if parts.netloc and self.headers["Proxy-Authorization"] != BASIC:
            self._answer(407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
        elif parts.path.startswith("/private") and self.headers["Authorization"] != BASIC:
            self._answer(401, {"WWW-Authenticate": 'Basic realm="site"'})
        elif parts.query.startswith("to="):
            self._answer(302, {"Location": parts.query.removeprefix("to=")})
        else:
            self._answer(403 if self.headers["Upgrade"] else 200, body=b"proxied" if parts.netloc else b"direct")

    do_POST = do_GET  # noqa: N815

    def do_OPTIONS(self):
        self.server.preflights.append(self.path)
        self._answer(403)

    def _answer(self, status, headers=(), body=b""):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Access-Control-Allow-Origin": "*", **dict(headers)}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving_hosts():
    with Hosts() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def settings_for(url, use=None, **chat):
    chat = {"selectors": SELECTORS, "quietTime": 300} | chat
    return Settings.model_validate({"use": {"baseURL": url} | (use or {}), "chat": chat})


def site_in(playwright, browser, settings, page_class=ChatPage, evidence=None):
    options = configured_context(playwright, settings, None)
    return Site(
        browser, options, page_class, settings, Secrets(), evidence and EvidenceFolder(evidence, scrubbed_trace)
    )


def process_ids(browser, kind):
    """As the browser itself reports them, so that they can be no other's."""
    session = browser.new_browser_cdp_session()
    return [one["id"] for one in session.send("SystemInfo.getProcessInfo")["processInfo"] if kind in (one["type"], "")]
