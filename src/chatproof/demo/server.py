"""Serve the demo's page, its hub and its HTTP endpoint."""

import socket
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from chatproof.demo import http_api, hub
from chatproof.demo.faults import Fault
from chatproof.errors import InputError

_STATIC = Path(__file__).parent / "static"
# A load test opens hundreds of connections in a moment.
_BACKLOG = 1024


def serve(port: int, fault: Fault | None, on_ready: Callable[[str], None]) -> None:
    """Runs until it is interrupted. Port 0 takes a free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"--port {port}: {error.strerror}; choose another, or 0 for a free one") from None
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    app = _application(fault)
    web.run_app(app, sock=listener, backlog=_BACKLOG, print=lambda _: on_ready(url), shutdown_timeout=0.5)


def _application(fault: Fault | None) -> web.Application:
    async def home(request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_STATIC / "index.html")

    app = web.Application()
    app.add_routes([web.get("/", home), web.static("/static", _STATIC), *hub.routes(fault), *http_api.routes(fault)])
    return app
