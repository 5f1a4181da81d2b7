"""The bot as a SignalR hub, as far as the JSON protocol over WebSockets goes. A connection is a conversation."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from chatproof.demo.bot import Bot, BotServices

_PATH = "/hubs/chat"
_END_OF_RECORD = "\x1e"
_INVOCATION, _STREAM_ITEM, _COMPLETION, _STREAM_INVOCATION, _PING, _CLOSE = 1, 2, 3, 4, 6, 7
_METHODS = {"sendmessage": _INVOCATION, "streammessage": _STREAM_INVOCATION}
_PING_EVERY_S = 15


def routes(services: BotServices) -> list[web.RouteDef]:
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

    return [web.post(f"{_PATH}/negotiate", negotiate), web.get(_PATH, connect)]


class _HubConnection:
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
