"""Typebot's chat API, for a flow that loops: text input, streamed AI block, text bubble with its answer."""

import json
from uuid import uuid4

import bot
from aiohttp import web

questions: dict[str, str] = {}


def text_input() -> dict:
    return {"id": "ask", "type": "text input", "options": {"labels": {"placeholder": "Type your answer..."}}}


def bubble(text: str) -> dict:
    paragraphs = [{"type": "p", "children": [{"text": line}]} for line in text.split("\n")]
    return {"id": uuid4().hex, "type": "text", "content": {"type": "richText", "richText": paragraphs}}


async def start(_: web.Request) -> web.Response:
    theme = {"general": {"font": {"type": "Custom", "family": "sans-serif"}}}  # the default font is on a CDN
    typebot = {"id": "support", "version": "6.1", "theme": theme, "settings": {"general": {"isBrandingEnabled": True}}}
    messages = [bubble("Hi there!"), bubble("What would you like to know?")]
    return web.json_response(
        {
            "sessionId": uuid4().hex,
            "resultId": uuid4().hex,
            "typebot": typebot,
            "messages": messages,
            "input": text_input(),
        }
    )


async def proceed(request: web.Request) -> web.Response:
    session, message = request.match_info["session"], (await request.json()).get("message")
    if session in questions:  # the client hands back what it streamed, and has already shown it
        del questions[session]
        return web.json_response({"messages": [], "input": text_input()})
    questions[session] = message if isinstance(message, str) else message["text"]
    action = {"type": "stream", "stream": True, "expectsDedicatedReply": True}
    return web.json_response({"messages": [], "clientSideActions": [action]})


async def stream(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/plain; charset=utf-8"})
    await response.prepare(request)
    async for event in bot.events(request.app, questions[request.match_info["session"]]):
        if "done" not in event:
            text = json.dumps(event.get("delta", "\n\n"))
            await response.write(f"0:{text}\n".encode())
    return response


def add_routes(app: web.Application) -> None:
    app.router.add_post("/api/v1/typebots/support/startChat", start)
    app.router.add_post("/api/v1/sessions/{session}/continueChat", proceed)
    app.router.add_post("/api/v2/sessions/{session}/streamMessage", stream)
