"""Receive spans over OTLP/HTTP."""

import asyncio
import json
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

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
    # Metrics and logs usually go to the same endpoint, and an error for each would fill the backend's log.
    app.router.add_post("/v1/{signal:metrics|logs}", _accept)
    app.router.add_post("/{path:.*}", partial(_take_spans, store, spool))
    loop, runner = asyncio.new_event_loop(), web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        asyncio.run_coroutine_threadsafe(runner.setup(), loop).result()
        asyncio.run_coroutine_threadsafe(web.SockSite(runner, listener).start(), loop).result()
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


async def _accept(request: web.Request) -> web.Response:
    is_json = request.content_type == _JSON
    return web.Response(body=b"{}" if is_json else b"", content_type=_JSON if is_json else _PROTOBUF)


async def _take_spans(store: SpanStore, spool: Path | None, request: web.Request) -> web.Response:
    # A web page can send any other type to this machine without asking first.
    if request.content_type not in (_PROTOBUF, _JSON):
        raise web.HTTPUnsupportedMediaType(text=f"send {_PROTOBUF} or {_JSON}")
    try:
        body = await request.read()
        data = json.loads(body) if request.content_type == _JSON else from_protobuf(body)
        spans = spans_in(data)
    except web.HTTPRequestEntityTooLarge:
        _note_refusal(store, spool, f"it is larger than {MOST_BYTES // 2**20} MB; export smaller ones")
        raise
    except (ValueError, RecursionError, HttpProcessingError, web.RequestPayloadError) as error:
        cause = str(error) if type(error) is ValueError else "it cannot be decoded"
        _note_refusal(store, spool, cause)
        raise web.HTTPBadRequest(text=cause) from None
    if spool:
        _append(spool, data)
    else:
        store.add(spans)
    return await _accept(request)


def _note_refusal(store: SpanStore, spool: Path | None, cause: str) -> None:
    store.note_loss(loss := f"a batch of spans was refused, as {cause}")
    if spool:
        _append(spool, {LOSS_KEY: loss})


def _append(spool: Path, data: object) -> None:
    with spool.open("a", encoding="utf-8") as file:
        file.write(json.dumps(data) + "\n")
