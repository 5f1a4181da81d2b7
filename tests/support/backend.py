"""A backend that sends exactly the bytes or frames of a script, and a way to talk to any backend."""

import json
import socket
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from chatproof.backend.backend import Backend
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets

DROP, HANG = object(), object()


def backend_at(channel, url, *, use=None, chat=None, state=None, secrets=None, may_reach=lambda _: True, **wire):
    chat = {"quietTime": 100, "replyTimeout": 20_000, channel: {"url": url, **wire}, **(chat or {})}
    settings = Settings.model_validate({"use": {"baseURL": url, **(use or {})}, "chat": chat})
    return Backend(channel, settings, state, secrets or Secrets(), may_reach)


@contextmanager
def chat_with(*arguments, **options):
    with closing(backend_at(*arguments, **options).chat()) as chat:
        chat.open()
        yield chat


@dataclass
class Response:
    """`framing` is "chunked", "sized", or "none" for a body that ends with its connection."""

    parts: list
    kind: str = "application/json"
    status: int = 200
    framing: str = "chunked"
    headers: dict | None = None


@dataclass
class Heard:
    method: str
    path: str
    headers: dict
    body: object


@contextmanager
def http_backend(*responses, tls=None):
    """Gives them out in order. The server has `url`, and the requests in `heard`."""
    waiting, over = list(responses), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            server.heard.append(Heard(self.command, self.path, dict(self.headers), body and json.loads(body)))
            self.close_connection = True
            with suppress(OSError):
                if (response := waiting.pop(0)) is not DROP:
                    self.write(response)

        def write(self, response):
            parts = [part.encode() if isinstance(part, str) else part for part in response.parts]
            size = sum(len(part) if isinstance(part, bytes) else 1 for part in parts)
            framing = {"chunked": {"Transfer-Encoding": "chunked"}, "sized": {"Content-Length": size}, "none": {}}
            self.send_response(response.status)
            for header in {
                "Content-Type": response.kind,
                "Connection": "close",  # or a client may send its next request into the closing connection
                **framing[response.framing],
                **(response.headers or {}),
            }.items():
                self.send_header(*header)
            self.end_headers()
            for part in [*filter(None, parts), b""]:
                if part is HANG:
                    over.wait()
                if part in (DROP, HANG):
                    return
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part) if response.framing == "chunked" else part)

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.heard, server.url = [], f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}/chat"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            over.set()
            server.shutdown()


def record(**fields):
    return json.dumps(fields) + "\x1e"


def event(*arguments, target="ReceiveMessage"):
    return record(type=1, target=target, arguments=arguments)


def piece(text, *, is_complete=False):
    return event({"text": text, "isComplete": is_complete})


def completion(**fields):
    return record(type=3, invocationId="ID", **fields)


def item(value):
    return record(type=2, invocationId="ID", item=value)


@contextmanager
def hub_backend(*turns, on_connect=("{}\x1e",)):
    """The frames for each invocation. The server has `url`, the records in `heard`, and the sockets' `requests`."""
    waiting = list(turns)

    def play(connection, frames, call=""):
        for frame in frames:
            if frame is DROP:
                return connection.socket.shutdown(socket.SHUT_RDWR)
            connection.send(frame.replace('"ID"', json.dumps(call)))
        return None

    def handle(connection):
        server.requests.append(connection.request)
        with suppress(ConnectionClosed):
            for text in connection:
                server.heard.append(heard := json.loads(text.removesuffix("\x1e")))
                if "protocol" in heard:
                    play(connection, on_connect)
                elif "invocationId" in heard:
                    play(connection, waiting.pop(0), heard["invocationId"])

    with serve(handle, "127.0.0.1", 0) as server:
        server.heard, server.requests, server.url = [], [], f"http://127.0.0.1:{server.socket.getsockname()[1]}/hub"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
