"""Receive spans over OTLP/HTTP."""

import asyncio
import json
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from chatproof.errors import BrokenError
from chatproof.tracing.spans.otlp import from_protobuf, spans_in
from chatproof.tracing.spans.store import LOSS_KEY, MOST_BYTES, SpanStore

_PROTOBUF, _JSON = "application/x-protobuf", "application/json"


@contextmanager
def receiving(host: str, port: int, store: SpanStore, spool: Path | None = None) -> Iterator[str]:
    """Runs the receiver and yields its address. With a `spool`, spans go into that file for other processes."""
    listener = _listen(host, port)
    app = web.Application(client_max_size=MOST_BYTES)
    intake = _ExportHandler(store, spool)
    app.add_routes([web.post("/v1/{signal:metrics|logs}", _ignore), web.post("/{path:.*}", intake.take)])
    loop, runner = asyncio.new_event_loop(), web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    async def start() -> None:
        await runner.setup()
        await web.SockSite(runner, listener).start()

    try:
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        yield f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/v1/traces"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
        listener.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such address"
        raise BrokenError(
            f"chat.traces: cannot listen on {host}, port {port} ({cause}); choose another host or port, or, if a "
            'collector listens there, have it write a file and name that in "file"'
        ) from None


async def _ignore(request: web.Request) -> web.Response:
    """Accepts metrics and logs, which usually go to the same endpoint. An error would fill the backend's log."""
    return _accepted(request)


def _accepted(request: web.Request) -> web.Response:
    is_json = request.content_type == _JSON
    return web.Response(body=b"{}" if is_json else b"", content_type=_JSON if is_json else _PROTOBUF)


class _ExportHandler:
    def __init__(self, store: SpanStore, spool: Path | None) -> None:
        self._store, self._spool = store, spool

    async def take(self, request: web.Request) -> web.Response:
        # A web page can send any other type to this machine without asking first.
        if request.content_type not in (_PROTOBUF, _JSON):
            raise web.HTTPUnsupportedMediaType(text=f"send {_PROTOBUF} or {_JSON}")
        try:
            body = await request.read()
            data = json.loads(body) if request.content_type == _JSON else from_protobuf(body)
            spans = spans_in(data)
        except web.HTTPRequestEntityTooLarge:
            self._lost(f"it is larger than {MOST_BYTES // 2**20} MB; export smaller ones")
            raise
        except (ValueError, RecursionError, HttpProcessingError, web.RequestPayloadError) as error:
            cause = str(error) if type(error) is ValueError else "it cannot be decoded"
            self._lost(cause)
            raise web.HTTPBadRequest(text=cause) from None
        if self._spool:
            self._write(data)
        else:
            self._store.add(spans)
        return _accepted(request)

    def _lost(self, cause: str) -> None:
        self._store.note_loss(loss := f"a batch of spans was refused, as {cause.removeprefix('as ')}")
        self._write({LOSS_KEY: loss})

    def _write(self, data: Any) -> None:
        if self._spool:
            with self._spool.open("a", encoding="utf-8") as file:
                file.write(json.dumps(data) + "\n")
