"""The bot as a SignalR hub, as far as the JSON protocol over WebSockets goes. A connection is a conversation."""

import asyncio
import json
import secrets
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from chatproof.demo.bot import BotServices
from chatproof.demo.streaming import CutOffError, ReplyStreamer

_PATH = "/hubs/chat"
_END_OF_RECORD = "\x1e"
_INVOCATION, _STREAM_ITEM, _COMPLETION, _STREAM_INVOCATION, _PING, _CLOSE = 1, 2, 3, 4, 6, 7
_METHODS = {"sendmessage": _INVOCATION, "streammessage": _STREAM_INVOCATION}
_PING_EVERY_S = 15
_TOKENS_KEPT = 10_000


def routes(stack: BotServices) -> list[web.RouteDef]:
    """Returns the routes that negotiate a connection and open it."""
    unused: OrderedDict[str, bool] = OrderedDict()

    async def negotiate(request: web.Request) -> web.StreamResponse:
        unused[token := secrets.token_urlsafe(16)] = True
        if len(unused) > _TOKENS_KEPT:
            unused.popitem(last=False)
        return web.json_response(
            {
                "negotiateVersion": 1,
                "connectionId": secrets.token_urlsafe(16),
                "connectionToken": token,
                "availableTransports": [{"transport": "WebSockets", "transferFormats": ["Text"]}],
            }
        )

    async def connect(request: web.Request) -> web.StreamResponse:
        if "id" in request.query and not unused.pop(request.query["id"], False):
            raise web.HTTPNotFound(text="No Connection with that ID")
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        try:
            with suppress(ConnectionError):  # the visitor left
                await _HubConnection(socket, stack).serve()
        except CutOffError:
            if request.transport:
                request.transport.close()
        return socket

    return [web.post(f"{_PATH}/negotiate", negotiate), web.get(_PATH, connect)]


class _HubConnection:
    def __init__(self, socket: web.WebSocketResponse, stack: BotServices) -> None:
        self._socket = socket
        self._streamer = ReplyStreamer(stack, done_key="isComplete")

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
            headers = call.get("headers")
            async for event in self._streamer.events(arguments[0], headers if isinstance(headers, dict) else {}):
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
