"""A scripted chat backend that logs what it was asked and what it said. Its words are random: they must be read.

POST /say     {"text": "..."} -> NDJSON: {"delta": "..."}, {"break": true} between bubbles, {"done": true}
POST /say.sse the same as server-sent events
GET  /say.ws  the same over a WebSocket, which stays open
"""

import asyncio
import json
import random
import time
from dataclasses import dataclass

from aiohttp import web

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "inlet", "juniper", "kestrel"]
REFUSAL = "Sorry, I can only answer questions about our company."
BREAK = "\f"
WORD_GAP_S = 0.03
FRAMINGS = {"/say": ("application/x-ndjson", "{}\n"), "/say.sse": ("text/event-stream", "data: {}\n\n")}
LOG = web.AppKey("log", list)


@dataclass
class Exchange:
    question: str
    reply: str = ""
    last_word_at: float | None = None


def sentence(length=8):
    return f"Project {' '.join(random.choices(WORDS, k=length))} cost {random.randint(1000, 9999)} euros."


def scripts():
    """For each question, text to stream and seconds of silence."""
    echoed = "Please repeat this question back to me."
    markdown = f"**{sentence(3)}**\n\n- {sentence(3)}\n- {sentence(3)}\n\n{sentence(3)}"
    return {
        "What does your company do?": [0.3, f"{sentence()} {sentence()}"],
        # The same reply twice in a row must still count as a new one.
        "What is the weather in Paris?": [0.3, REFUSAL],
        "And how is the weather in Rome?": [0.3, REFUSAL],
        "Tell me quickly how many offices you have.": [str(random.randint(10, 99))],
        "Please think about which project was the best.": [4.0, sentence()],
        # A tool call in mid-reply looks like the end of it.
        "Can you look up my last order?": [0.3, f"{sentence()} ", 3.5, sentence()],
        "Could you list your recent projects?": [0.3, markdown],
        "Tell me everything about your work.": [0.3, " ".join(sentence() for _ in range(12))],
        "What are the steps to open an account?": [0.3, sentence(), BREAK, 1.5, sentence()],
        echoed: [0.3, f"You asked: {echoed} {sentence()}"],
        "Say nothing at all, please.": [0.3],
    }


QUESTIONS = list(scripts())


async def events(app, question):
    # Logged on arrival, so that a question counts even if the widget drops its reply.
    exchange = Exchange(question.strip())
    app[LOG].append(exchange)
    for step in scripts().get(exchange.question, [0.3, sentence()]):
        if isinstance(step, float):
            await asyncio.sleep(step)
        elif step == BREAK:
            exchange.reply += "\n\n"
            yield {"break": True}
        else:
            for position, word in enumerate(step.split(" ")):
                if position:
                    await asyncio.sleep(WORD_GAP_S)
                delta = f" {word}" if position else word
                exchange.reply += delta
                yield {"delta": delta}
    exchange.last_word_at = time.time()
    yield {"done": True}


async def say(request):
    question = (await request.json())["text"]
    kind, frame = FRAMINGS[request.path]
    response = web.StreamResponse(headers={"Content-Type": kind})
    await response.prepare(request)
    async for event in events(request.app, question):
        await response.write(frame.format(json.dumps(event)).encode())
    return response


async def say_over_socket(request):
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    async for message in socket:
        async for event in events(request.app, message.json()["text"]):
            await socket.send_json(event)
    return socket


def make_app():
    app = web.Application()
    app[LOG] = []
    app.add_routes([*(web.post(path, say) for path in FRAMINGS), web.get("/say.ws", say_over_socket)])
    return app
