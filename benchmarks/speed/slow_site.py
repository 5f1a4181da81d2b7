"""The benchmark's site. A reply takes 3 s: 2 of silence, and then 1 of streaming."""

import asyncio
import json
import socket
import threading
from pathlib import Path

from aiohttp import web

SILENCE_S, STREAMING_S = 2, 1


def answer(number: int) -> str:
    """Each is different, so that the models can reuse nothing."""
    return (
        f"Order {number} left our warehouse on Monday and should reach you within {number % 5 + 2} working days. "
        f"You can return it free of charge for {number % 20 + 14} days after it has been delivered."
    )


def in_other_words(number: int) -> str:
    return (
        f"Order {number} left the warehouse on Monday and will arrive within {number % 5 + 2} working days. "
        f"Returns are free for {number % 20 + 14} days after delivery."
    )


def start() -> str:
    app = web.Application()
    app.add_routes([web.get("/", _page), web.post("/chat", _chat)])
    listener = socket.create_server(("127.0.0.1", 0))
    options = {"sock": listener, "handle_signals": False, "print": None}
    threading.Thread(target=web.run_app, args=[app], kwargs=options, daemon=True).start()
    return f"http://127.0.0.1:{listener.getsockname()[1]}/"


async def _page(request: web.Request) -> web.StreamResponse:
    return web.FileResponse(Path(__file__).with_name("page.html"))


async def _chat(request: web.Request) -> web.StreamResponse:
    words = answer(int((await request.json())["text"].split()[-1].rstrip("?"))).split()
    response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
    await response.prepare(request)
    await asyncio.sleep(SILENCE_S)
    for position, word in enumerate(words):
        await asyncio.sleep(STREAMING_S / len(words))
        await response.write(json.dumps({"delta": f" {word}" if position else word}).encode() + b"\n")
    await response.write(b'{"done": true}\n')
    return response
