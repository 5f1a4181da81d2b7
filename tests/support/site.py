"""A real server on loopback, with a widget whose bot follows a script."""

import asyncio
import json
import socket
import threading
from contextlib import suppress
from pathlib import Path

from aiohttp import web

SELECTORS = {"input": "#field", "send": "#go", "bot_message": ".bot", "user_message": ".user", "typing": "#dots"}

# A script is a list of steps: text to stream, seconds to pause, an HTTP status, an event, or one of these.
NEW_BUBBLE = {"bubble": True}
DROP = object()
HANG = 600.0
STRICT_POLICY = "default-src 'self'; script-src 'nonce-own'; style-src 'nonce-own'; require-trusted-types-for 'script'"


def encoded(text):
    """A step that the widget shows as this text, and in which a reader of the traffic finds none."""
    return {"hex": text.encode().hex(), "signature": "0" * 200}


def answer(status, text="", kind="text/html", **headers):
    """For Site.answers. An underscore in a header's name stands for a dash."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda _: web.Response(status=status, text=text, content_type=kind, headers=headers)


_NOTES = """<script nonce="own">
  const note = (text) => navigator.sendBeacon("/note", text);
  addEventListener("input", ({ target }) => target.closest?.("form") && note("typed into a form"));
  addEventListener("submit", (event) => [event.preventDefault(), note("submitted a form")]);
</script>"""


class Site:
    """A question without a script is answered with "Reply to <question>"."""

    def __init__(self):
        self.scripts = {}
        self.around = ""  # HTML for the widget's page
        self.pages = {}  # by name, further pages
        self.answers = {}  # by path, a function from the request to the response that takes the usual one's place
        self.events = []  # what pages tell with note(), such as a click or a key in the wrong field
        self.questions = []
        self.requests = []
        self.most_at_once = 0
        self.answers_once_there_are = 0
        self.password = None
        self._at_once = 0
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._call(self._start(listener))

    def close(self):
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self, listener):
        app = web.Application(middlewares=[self._answer_instead])
        app.add_routes([web.get("/", self._page), web.get("/framed", self._framed)])
        app.add_routes([web.post("/chat", self._chat), web.get("/socket", self._socket)])
        app.add_routes([web.post("/ask", self._ask), web.get("/events", self._events)])
        app.add_routes([web.post("/analytics", self._analytics), web.post("/note", self._note)])
        app.add_routes([web.get("/pages/{name}", self._other_page)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    @web.middleware
    async def _answer_instead(self, request, handler):
        return self.answers[request.path](request) if request.path in self.answers else await handler(request)

    async def _page(self, request):
        self.requests.append(request.headers)
        if self.password and request.headers.get("Authorization") != self.password:
            return web.Response(status=401, headers={"WWW-Authenticate": "Basic"}, text="Who are you?")
        page = Path(__file__).with_name("widget.html").read_text(encoding="utf-8")
        headers = {"Content-Security-Policy": STRICT_POLICY} if "strict" in request.query else {}
        return web.Response(text=page + _NOTES + self.around, content_type="text/html", headers=headers)

    async def _other_page(self, request):
        return web.Response(text=_NOTES + self.pages[request.match_info["name"]], content_type="text/html")

    async def _note(self, request):
        self.events.append(await request.text())
        return web.Response()

    async def _framed(self, request):
        return web.Response(
            text='<iframe id="chat" src="/" width="600" height="500"></iframe>', content_type="text/html"
        )

    async def _chat(self, request):
        return await self._stream(request, self._script((await request.json())["question"]))

    async def _ask(self, request):
        self._accepted = self._script((await request.json())["question"])
        return web.json_response({"id": 1})

    async def _events(self, request):
        return await self._stream(request, self._accepted)

    async def _analytics(self, request):
        return web.json_response({}, status=int(request.query["status"]))

    async def _stream(self, request, script):
        response = web.StreamResponse(status=next((step for step in script if type(step) is int), 200))
        is_sse = "sse" in request.query
        response.content_type, frame = (
            ("text/event-stream", "data: {}\n\n") if is_sse else ("application/x-ndjson", "{}\n")
        )
        await response.prepare(request)
        with suppress(ConnectionError):
            script = [*script, {"end": True}, HANG] if is_sse else script
            await self._play(script, lambda line: response.write(frame.format(line).encode()), request)
        return response

    async def _socket(self, request):
        connection = web.WebSocketResponse()
        await connection.prepare(request)
        with suppress(ConnectionError):
            async for message in connection:
                await self._play(
                    [*self._script(message.json()["question"]), {"end": True}], connection.send_str, request
                )
        return connection

    def _script(self, question):
        self.questions.append(question)
        script = self.scripts.get(question, f"Reply to {question}")
        return script if isinstance(script, list) else [script]

    async def _play(self, script, send, request):
        self._at_once += 1
        self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            while self.most_at_once < self.answers_once_there_are:
                await asyncio.sleep(0.02)
            for step in script:
                if step is DROP:
                    request.transport.close()
                elif isinstance(step, float):
                    await asyncio.sleep(step)
                elif isinstance(step, str | dict):
                    await send(json.dumps({"text": step} if isinstance(step, str) else step))
        finally:
            self._at_once -= 1
