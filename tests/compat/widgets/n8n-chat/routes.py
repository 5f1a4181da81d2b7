"""The Chat Trigger webhook of an n8n workflow, in streaming mode. Each run of a node is one bubble."""

import json

import bot
from aiohttp import web


async def webhook(request: web.Request) -> web.StreamResponse:
    body = await request.json()
    if body["action"] == "loadPreviousSession":
        return web.json_response({"data": []})
    response = web.StreamResponse(headers={"Content-Type": "application/json; charset=utf-8"})
    await response.prepare(request)
    run = 0

    async def send(kind: str, **fields: object) -> None:
        chunk = {"type": kind, **fields, "metadata": {"nodeId": "reply", "runIndex": run, "itemIndex": 0}}
        await response.write(f"{json.dumps(chunk)}\n".encode())

    await send("begin")
    async for event in bot.events(request.app, body["chatInput"]):
        if "delta" in event:
            await send("item", content=event["delta"])
        elif "break" in event:
            await send("end")
            run += 1
            await send("begin")
    await send("item", content="")  # with no item at all, the widget shows an error text of its own as the reply
    await send("end")
    return response


def add_routes(app: web.Application) -> None:
    app.router.add_post("/webhook/chat", webhook)
