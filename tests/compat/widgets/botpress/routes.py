"""Botpress's webchat API: a POST for each message, and everything else on one standing SSE stream."""

import asyncio
import json
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from uuid import uuid4

import bot
from aiohttp import web

outboxes: dict[str, asyncio.Queue[dict]] = {}
tasks: set[asyncio.Task] = set()


async def bubbles(app: web.Application, question: str) -> AsyncIterator[str]:
    """Each bubble of the reply, once it is whole."""
    text = ""
    async for event in bot.events(app, question):
        if "delta" in event:
            text += event["delta"]
        elif text:
            yield text
            text = ""


def emit(conversation: str, kind: str, data: dict) -> None:
    outboxes[conversation].put_nowait({"type": kind, "data": data})


def create(conversation: str, author: str, payload: dict, **fields: object) -> dict:
    message = {"id": uuid4().hex, "createdAt": datetime.now(UTC).isoformat(), "userId": author, "payload": payload}
    message |= {"conversationId": conversation, **fields}
    emit(conversation, "message_created", message)
    return message


async def initialize(request: web.Request) -> web.StreamResponse:
    outboxes[conversation := uuid4().hex] = asyncio.Queue()
    user = {"id": "visitor", "userKey": "test"}
    emit(conversation, "init", {"conversation": {"id": conversation}, "user": user, "messages": [], "participants": []})
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    while True:
        await response.write(f"data: {json.dumps(await outboxes[conversation].get())}\n\n".encode())


async def event(request: web.Request) -> web.Response:
    body = await request.json()
    if body["payload"]["type"] == "conversation_started":
        create(body["conversationId"], "bot", {"type": "text", "text": "Hi, I am Otter. What are you looking for?"})
    return web.json_response({"event": body})


async def reply(app: web.Application, conversation: str, question: dict) -> None:
    emit(conversation, "message_status_changed", {"message": question, "newStatus": "processing"})
    emit(conversation, "typing_started", {"timeout": 5000})
    async for text in bubbles(app, question["payload"]["text"]):
        create(conversation, "bot", {"type": "text", "text": text})
    emit(conversation, "typing_stopped", {})


async def message(request: web.Request) -> web.Response:
    body = await request.json()
    question = create(body["conversationId"], "visitor", body["payload"], metadata=body["metadata"])
    tasks.add(task := asyncio.create_task(reply(request.app, body["conversationId"], question)))
    task.add_done_callback(tasks.discard)
    return web.json_response({"message": question})


async def conversations(_: web.Request) -> web.Response:
    return web.json_response({"conversations": [], "meta": {}})


def add_routes(app: web.Application) -> None:
    app.router.add_get("/support/conversations", conversations)
    app.router.add_get("/support/initialize", initialize)
    app.router.add_post("/support/events", event)
    app.router.add_post("/support/messages", message)
