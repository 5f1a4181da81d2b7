"""The bot over HTTP: lines of JSON, or server-sent events or one JSON object for a client that accepts only those."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from aiohttp import web

from chatproof.demo.bot import Stack
from chatproof.demo.delivery import Conversation, CutOffError

_CONVERSATIONS_KEPT = 10_000
_LINES, _EVENTS, _WHOLE = "application/x-ndjson", "text/event-stream", "application/json"


def routes(stack: Stack) -> list[web.RouteDef]:
    @lru_cache(_CONVERSATIONS_KEPT)
    def conversation_of(name: str) -> Conversation:
        return Conversation(stack, done_key="done")

    async def chat(request: web.Request) -> web.StreamResponse:
        try:
            body = await request.json()
            conversation, message = str(body["conversation"]), str(body["message"])
        except (ValueError, KeyError, TypeError):
            raise web.HTTPBadRequest(text='send {"conversation": ID, "message": TEXT}') from None
        accepted = request.headers.get("Accept", "")
        kind = accepted if accepted in (_EVENTS, _WHOLE) else _LINES
        response = web.StreamResponse(headers={"Content-Type": f"{kind}; charset=utf-8"})
        with suppress(ConnectionError):  # the visitor left
            await response.prepare(request)
            try:
                await _write(response, kind, conversation_of(conversation).events(message, request.headers))
            except CutOffError:
                if request.transport:
                    request.transport.close()
        return response

    return [web.post("/api/chat", chat)]


async def _write(response: web.StreamResponse, kind: str, events: AsyncIterator[dict[str, Any]]) -> None:
    unsent = ""
    async for event in events:
        unsent += event["text"]
        if event["done"] or kind != _WHOLE:
            line, unsent = json.dumps(event | {"text": unsent}), ""
            await response.write((f"data: {line}\n\n" if kind == _EVENTS else f"{line}\n").encode())
