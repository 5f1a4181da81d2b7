"""Serve the demo's page, its hub, its HTTP endpoint, its leads and its thumbs."""

import json
import socket
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from aiohttp import web

from chatproof.demo import signalr_hub
from chatproof.demo.bot import Bot, BotServices
from chatproof.demo.conversation_log import ConversationLog
from chatproof.demo.faults import SCRIPTED_ONLY, Fault
from chatproof.demo.model import RealModel
from chatproof.demo.telemetry import exporting
from chatproof.errors import InputError

_STATIC = Path(__file__).parent / "static"
# A load test opens hundreds of connections in a moment.
_BACKLOG = 1024
_CONVERSATIONS_KEPT = 10_000
_LINES, _EVENTS, _WHOLE = "application/x-ndjson", "text/event-stream", "application/json"


def serve(
    port: int,
    fault: Fault | None,
    model: str | None,
    model_url: str | None,
    log: Path | None,
    on_ready: Callable[[str], None],
) -> None:
    """Runs the site until it is interrupted. Port 0 takes a free one."""
    services = BotServices(fault, _real_model(model, model_url, fault), ConversationLog(log) if log else None)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"--port {port}: {error.strerror}; choose another, or 0 for a free one") from None
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    with exporting():
        app = _application(services)
        web.run_app(app, sock=listener, backlog=_BACKLOG, print=lambda _: on_ready(url), shutdown_timeout=0.5)


def _real_model(name: str | None, url: str | None, fault: Fault | None) -> RealModel | None:
    if not (name or url):
        return None
    if not (name and url and url.startswith(("http://", "https://"))):
        raise InputError("a real model needs both --model and a whole --model-url, such as http://127.0.0.1:8080/v1")
    if fault in SCRIPTED_ONLY:
        raise InputError(f"--fault {fault}: only the script can have this one; choose another, or leave out --model")
    try:
        return RealModel(name, url)
    except ImportError:
        raise InputError(
            '--model needs the package openai; run `pip install ".[judge]"` in a clone of chatproof'
        ) from None


def _application(services: BotServices) -> web.Application:
    async def home(request: web.Request) -> web.StreamResponse:
        return web.FileResponse(_STATIC / "index.html")

    async def leads(request: web.Request) -> web.StreamResponse:
        if not (email := request.query.get("email")):
            raise web.HTTPBadRequest(text="add ?email= and a part of the address")
        return web.json_response({"leads": services.leads.find(email)})

    async def rate(request: web.Request) -> web.StreamResponse:
        try:
            body = await request.json()
            reply_id, feedback = str(body["replyId"]), body["feedback"]
            if feedback not in ("up", "down", None):
                raise ValueError(feedback)
        except (ValueError, KeyError, TypeError):
            raise web.HTTPBadRequest(text='send {"replyId": ID, "feedback": "up", "down" or null}') from None
        if services.log and not services.log.rate(reply_id, feedback):
            raise web.HTTPNotFound(text="no recent reply has this id")
        return web.Response(status=204)

    @lru_cache(_CONVERSATIONS_KEPT)
    def bot_for(conversation: str) -> Bot:
        return Bot(services)

    async def chat(request: web.Request) -> web.StreamResponse:
        try:
            body = await request.json()
            conversation, message = str(body["conversation"]), str(body["message"])
        except (ValueError, KeyError, TypeError):
            raise web.HTTPBadRequest(text='send {"conversation": ID, "message": TEXT}') from None
        return await _respond(request, bot_for(conversation).stream(message, request.headers, done_key="done"))

    app = web.Application()
    app.add_routes([web.get("/", home), web.static("/static", _STATIC), web.get("/api/leads", leads)])
    app.add_routes([*signalr_hub.routes(services), web.post("/api/chat", chat), web.post("/api/feedback", rate)])
    return app


async def _respond(request: web.Request, events: AsyncIterator[dict[str, Any]]) -> web.StreamResponse:
    """Sends lines of JSON, or server-sent events or one object if the client accepts only that."""
    kind = accepted if (accepted := request.headers.get("Accept", "")) in (_EVENTS, _WHOLE) else _LINES
    response, unsent = web.StreamResponse(headers={"Content-Type": f"{kind}; charset=utf-8"}), ""
    try:
        await response.prepare(request)
        async for event in events:
            unsent += event["text"]
            if event["done"] or kind != _WHOLE:
                line, unsent = json.dumps(event | {"text": unsent}), ""
                await response.write((f"data: {line}\n\n" if kind == _EVENTS else f"{line}\n").encode())
    except ConnectionError:  # the visitor left, or the bot was cut off
        if request.transport:
            request.transport.close()
    return response
