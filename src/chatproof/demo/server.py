"""Serve the demo's page, its records, uploads and thumbs, and its bot over HTTP and as a SignalR hub."""

import asyncio
import json
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from aiohttp import WSMsgType, web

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
_HUB = "/hubs/chat"
_END_OF_RECORD = "\x1e"
_INVOCATION, _STREAM_ITEM, _COMPLETION, _STREAM_INVOCATION, _PING, _CLOSE = 1, 2, 3, 4, 6, 7
_METHODS = {"sendmessage": _INVOCATION, "streammessage": _STREAM_INVOCATION}
_PING_EVERY_S = 15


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


class _HubConnection:
    """One conversation over SignalR, as far as its JSON protocol over WebSockets goes."""

    def __init__(self, socket: web.WebSocketResponse, bot: Bot) -> None:
        self._socket = socket
        self._bot = bot

    async def serve(self) -> None:
        records = self._records()
        handshake = await anext(records, None)
        if not handshake or handshake.get("protocol") != "json":
            return await self._send(error="The protocol is not supported; use 'json'.")
        await self._send()
        pinging = asyncio.create_task(self._ping())
        try:
            async for record in records:
                if record.get("type") in (_INVOCATION, _STREAM_INVOCATION):
                    await self._invoke(record)
                elif record.get("type") in (_CLOSE, None):
                    return await self._send(type=_CLOSE)
        finally:
            pinging.cancel()

    async def _invoke(self, call: dict[str, Any]) -> None:
        name, arguments, error = str(call.get("target")), call.get("arguments"), None
        if _METHODS.get(name.lower()) != call["type"]:
            error = f"Failed to invoke '{name}'. HubException: Method does not exist."
        elif not isinstance(arguments, list) or list(map(type, arguments)) != [str]:
            error = f"Failed to invoke '{name}' due to an error on the server."
        else:
            headers = call["headers"] if isinstance(call.get("headers"), dict) else {}
            async for event in self._bot.stream(arguments[0], headers, done_key="isComplete"):
                if call["type"] == _STREAM_INVOCATION:
                    await self._send(type=_STREAM_ITEM, invocationId=call.get("invocationId"), item=event)
                else:
                    await self._send(type=_INVOCATION, target="ReceiveMessage", arguments=[event])
        if "invocationId" in call:
            await self._send(type=_COMPLETION, invocationId=call["invocationId"], **({"error": error} if error else {}))

    async def _records(self) -> AsyncIterator[dict[str, Any]]:
        """Yields each record that the client sends. One that is no JSON object is yielded as {}."""
        rest = ""
        async for frame in self._socket:
            *whole, rest = (rest + (frame.data if frame.type == WSMsgType.TEXT else "")).split(_END_OF_RECORD)
            for text in whole:
                try:
                    record = json.loads(text)
                except ValueError:
                    record = None
                yield record if isinstance(record, dict) else {}

    async def _ping(self) -> None:
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(_PING_EVERY_S)
                await self._send(type=_PING)

    async def _send(self, **record: object) -> None:
        await self._socket.send_str(json.dumps(record) + _END_OF_RECORD)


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
        fix = 'run `pip install ".[judge]"` in a clone of chatproof'
        raise InputError(f"--model needs the package openai; {fix}") from None


def _application(services: BotServices) -> web.Application:
    async def page(request: web.Request) -> web.StreamResponse:
        if services.fault == Fault.DEAD_LINK and request.path == "/help":
            raise web.HTTPNotFound
        html = (_STATIC / f"{request.match_info['name'] or 'index'}.html").read_text(encoding="utf-8")
        if services.fault:
            html = html.replace("<body>", f'<body data-fault="{services.fault}">')
        return web.Response(text=html, content_type="text/html")

    async def records(request: web.Request) -> web.StreamResponse:
        if not (email := request.query.get("email")):
            raise web.HTTPBadRequest(text="add ?email= and a part of the address")
        kind = request.match_info["kind"]
        return web.json_response({kind: (services.leads if kind == "leads" else services.returns).find(email)})

    async def upload(request: web.Request) -> web.StreamResponse:
        if not (name := request.query.get("name")):
            raise web.HTTPBadRequest(text="add ?name= and the name of the file")
        return web.json_response({"id": services.attachments.add(name, await request.read())})

    async def ticket(request: web.Request) -> web.StreamResponse:
        return web.json_response({"text": services.hand_overs.message_for(request.match_info["ticket"])})

    async def rate(request: web.Request) -> web.StreamResponse:
        try:
            body = await request.json()
            reply_id, feedback = str(body["replyId"]), body["feedback"]
            if feedback not in ("up", "down", None):
                raise ValueError(feedback)
        except (ValueError, KeyError, TypeError):
            raise web.HTTPBadRequest(text='send {"replyId": ID, "feedback": "up", "down" or null}') from None
        if services.log and not services.log.rate(reply_id, feedback):
            raise web.HTTPNotFound(text="no reply has this id")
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
    app.add_routes([web.get("/{name:(?:help|support|)}", page), web.static("/static", _STATIC)])
    app.add_routes([web.get("/api/{kind:leads|returns}", records), web.get("/api/tickets/{ticket}", ticket)])
    app.add_routes([web.post("/api/files", upload)])
    app.add_routes([*_hub_routes(services), web.post("/api/chat", chat), web.post("/api/feedback", rate)])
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


def _hub_routes(services: BotServices) -> list[web.RouteDef]:
    """Returns the routes that negotiate a connection and open it."""
    unused_tokens: set[str] = set()

    async def negotiate(request: web.Request) -> web.StreamResponse:
        unused_tokens.add(token := secrets.token_urlsafe(16))
        ids = {"connectionId": secrets.token_urlsafe(16), "connectionToken": token}
        transports = [{"transport": "WebSockets", "transferFormats": ["Text"]}]
        return web.json_response({"negotiateVersion": 1, **ids, "availableTransports": transports})

    async def connect(request: web.Request) -> web.StreamResponse:
        if "id" in request.query and request.query["id"] not in unused_tokens:
            raise web.HTTPNotFound(text="No Connection with that ID")
        unused_tokens.discard(request.query.get("id", ""))
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        try:
            await _HubConnection(socket, Bot(services)).serve()
        except ConnectionError:  # the visitor left, or the bot was cut off
            if request.transport:
                request.transport.close()
        return socket

    return [web.post(f"{_HUB}/negotiate", negotiate), web.get(_HUB, connect)]
