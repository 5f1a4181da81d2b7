"""A site on loopback that logs every request, and a crawl of it."""

import json
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.support.suite import finish

# The tests' own process has a Playwright already, and can start no second.
CRAWL = """
import dataclasses, json, pathlib, sys
from chatproof.features.draft.site import crawl, tabs
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config

load = tabs.Tabs.load
tabs.Tabs.load = lambda self, url, seconds, *rest: load(self, url, 2 if "hang" in str(url) else seconds, *rest)
most, *addresses = json.loads(sys.argv[1])
try:
    suite = load_suite(find_config(pathlib.Path.cwd()), addresses[0])
    print(json.dumps(dataclasses.asdict(crawl(suite, addresses, most, lambda one: print(one, file=sys.stderr)))))
except KeyboardInterrupt:
    sys.exit(130)
"""


class Server(ThreadingHTTPServer):
    """`pages` has by path the HTML, or a status, headers and a body, or a function that answers the request."""

    def __init__(self, pages=None, host="127.0.0.1"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = pages or {}, []
        self.url = f"http://{host}:{self.server_port}"
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def parse_request(self):
        if is_request := super().parse_request():
            self.server.requests.append(SimpleNamespace(method=self.command, path=self.path, headers=self.headers))
        return is_request

    def do_GET(self):
        page = self.server.pages.get(self.path, (404, {}, "No such page"))
        with suppress(ConnectionError):
            if page := page(self) if callable(page) else page:
                status, headers, body = (200, {}, page) if isinstance(page, str) else page
                self.begin(status, headers)
                self.wfile.write(body.encode() if isinstance(body, str) else body)

    def do_POST(self):
        self.begin(200, {"Set-Cookie": "session=granted-to-ada"})

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


def redirect(to):
    return 302, {"Location": to}, ""


def links(*paths):
    return "".join(f'<a href="{path}">Read on</a> ' for path in paths)


def start_crawl(folder, *addresses, most=30):
    return folder.start(sys.executable, "-c", CRAWL, json.dumps([most, *addresses]))


def crawled(folder, server, *paths, **limits):
    """The crawl, with paths in place of addresses."""
    done = finish(start_crawl(folder, *(server.url + path for path in paths), **limits))
    assert done.status == 0, done.output
    crawl = json.loads(done.stdout.replace(server.url, ""))
    pages = {page["address"]: page["html"] for page in crawl["pages"]}
    assert done.stderr.replace(server.url, "").splitlines() == list(pages)
    return SimpleNamespace(pages=pages, unread=crawl["unread"], warnings=crawl["warnings"])
