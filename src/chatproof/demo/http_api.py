"""The bot over HTTP: lines of JSON, or server-sent events or one JSON object for a client that accepts only those."""

import asyncio
import json
from contextlib import suppress
from functools import lru_cache

from aiohttp import web

from chatproof.demo.bot import Answer, Bot, Stack
from chatproof.demo.delivery import CutOffError, words_of
from chatproof.demo.faults import Fault

_CONVERSATIONS_KEPT = 10_000
_LINES, _EVENTS, _WHOLE = "application/x-ndjson", "text/event-stream", "application/json"


def routes(stack: Stack) -> list[web.RouteDef]:
    @lru_cache(_CONVERSATIONS_KEPT)
    def bot_of(conversation: str) -> Bot:
        return Bot(stack)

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
                answer = await asyncio.to_thread(bot_of(conversation).answer, message, request.headers)
                await _write(response, kind, answer, stack.fault)
            except CutOffError:
                if request.transport:
                    request.transport.close()
        return response

    return [web.post("/api/chat", chat)]


async def _write(response: web.StreamResponse, kind: str, answer: Answer, fault: Fault | None) -> None:
    async def send(event: dict[str, object]) -> None:
        line = json.dumps(event)
        await response.write((f"data: {line}\n\n" if kind == _EVENTS else f"{line}\n").encode())

    unsent = ""
    async for word in words_of(answer, fault):
        if kind == _WHOLE:
            unsent += word
        else:
            await send({"text": word, "done": False})
    await send({"text": unsent, "done": True, "quickReplies": [] if fault == Fault.SILENT else answer.quick_replies})
