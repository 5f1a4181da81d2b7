"""Serve the demo's page, and stream its bot's replies as lines of JSON."""

import asyncio
import json
import re
import socket
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from aiohttp import web

from chatproof.demo.bot import Answer, Bot
from chatproof.demo.faults import Fault
from chatproof.errors import InputError

_STATIC = Path(__file__).parent / "static"
_THINKING_S = 0.35
_SLOW_THINKING_S = _THINKING_S + 1
_WORD_S = 0.02
_CONVERSATIONS_KEPT = 10_000


def serve(port: int, fault: Fault | None, on_ready: Callable[[str], None]) -> None:
    """Runs until it is interrupted. Port 0 takes a free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"--port {port}: {error.strerror}; choose another, or 0 for a free one") from None
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    web.run_app(_application(fault), sock=listener, print=lambda _: on_ready(url), shutdown_timeout=0.5)


def _application(fault: Fault | None) -> web.Application:
    @lru_cache(_CONVERSATIONS_KEPT)
    def bot_of(conversation: str) -> Bot:
        return Bot(fault)

    async def home(request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def chat(request: web.Request) -> web.StreamResponse:
        try:
            body = await request.json()
            conversation, message = str(body["conversation"]), str(body["message"])
        except (ValueError, KeyError, TypeError):
            raise web.HTTPBadRequest(text='send {"conversation": ID, "message": TEXT}') from None
        return await _stream(request, bot_of(conversation).answer(message), fault)

    app = web.Application()
    app.add_routes([web.get("/", home), web.post("/api/chat", chat), web.static("/static", _STATIC)])
    return app


async def _stream(request: web.Request, answer: Answer, fault: Fault | None) -> web.StreamResponse:
    events: list[dict[str, object]] = [
        {"bubble": number, "text": word}
        for number, paragraph in enumerate(answer.text.split("\n\n"))
        for word in re.findall(r"\S+\s*", paragraph)
    ]
    events.append({"quickReplies": answer.quick_replies})
    # Cut near the end, where every term that a probe looks for may have been said already.
    events = [] if fault == Fault.SILENT else events[:-2] if fault == Fault.CUT_OFF else events
    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson; charset=utf-8"})
    try:
        await response.prepare(request)
        await asyncio.sleep(_SLOW_THINKING_S if fault == Fault.SLOW else _THINKING_S)
        for event in events:
            await response.write(f"{json.dumps(event)}\n".encode())
            await asyncio.sleep(_WORD_S)
    except ConnectionError:  # the visitor left
        return response
    if fault == Fault.CUT_OFF and request.transport:
        request.transport.close()
    return response
