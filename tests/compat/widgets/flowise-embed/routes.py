"""The part of the Flowise API that its embedded chat calls."""

import json
from uuid import uuid4

import bot
from aiohttp import web


async def streaming(_: web.Request) -> web.Response:
    return web.json_response({"isStreaming": True})


async def config(_: web.Request) -> web.Response:
    return web.json_response({})


async def prediction(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)

    async def send(event: str, data: object) -> None:
        await response.write(f"message:\ndata:{json.dumps({'event': event, 'data': data})}\n\n".encode())

    has_started = False
    async for event in bot.events(request.app, body["question"]):
        if not has_started:  # Flowise sends "start" together with the model's first token
            await send("start", "")
            has_started = True
        if "done" not in event:
            await send("token", event.get("delta", "\n\n"))
    await send("metadata", {"chatId": body["chatId"], "chatMessageId": str(uuid4()), "question": body["question"]})
    await send("end", "[DONE]")
    return response


def add_routes(app: web.Application) -> None:
    app.router.add_get("/api/v1/chatflows-streaming/support", streaming)
    app.router.add_get("/api/v1/public-chatbotConfig/support", config)
    app.router.add_post("/api/v1/prediction/support", prediction)
