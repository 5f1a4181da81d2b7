"""Serve a widget and the scripted bot behind it, on loopback."""

import asyncio
import os
import runpy
import socket
import sys
import threading
import time
from contextlib import contextmanager

from aiohttp import web

from tests.compat import bot
from tests.compat.builder import NO_TELEMETRY, build, is_python
from tests.compat.processes import process_group

HOST = "127.0.0.1"
START_TIMEOUT_S = 120


@contextmanager
def serve(folder):
    """Yield the page's URL and the bot's log."""
    built, app = build(folder), bot.make_app()
    if is_python(folder):
        with in_thread(app) as bot_url, own_server(built, bot_url) as url:
            yield url, app[bot.LOG]
    else:
        add_page(app, folder, built)
        with in_thread(app) as url:
            yield url, app[bot.LOG]


@contextmanager
def serve_page(file):
    """Likewise for a page in one file. `GET /origins` gives it a second origin, for its frames."""

    async def page(_):
        return web.FileResponse(file)

    async def origins(request):
        return web.json_response({"other": f"http://localhost:{request.url.port}"})

    app = bot.make_app()
    app.add_routes([web.get("/origins", origins), web.get("/{any:.*}", page)])
    with in_thread(app) as url:
        yield url, app[bot.LOG]


def add_page(app, folder, built):
    async def index(_):
        return web.FileResponse(built / "dist/index.html")

    if (routes := folder / "routes.py").exists():
        sys.modules["bot"] = bot  # a widget's folder is no package, so it imports the bot by its bare name
        runpy.run_path(str(routes))["add_routes"](app)
    app.router.add_get("/", index)
    app.router.add_static("/", built / "dist")


@contextmanager
def in_thread(app):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def wait_for(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    try:
        wait_for(runner.setup())
        wait_for(web.TCPSite(runner, HOST, 0).start())
        yield f"http://{HOST}:{runner.addresses[0][1]}"
    finally:
        wait_for(runner.cleanup())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextmanager
def own_server(built, bot_url):
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    path = os.pathsep.join([str(built / "venv/bin"), os.environ["PATH"]])
    # NiceGUI behaves otherwise where it finds pytest's variables.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment = inherited | NO_TELEMETRY | {"PORT": str(port), "BOT_URL": bot_url, "PATH": path}
    log = built / "server.log"
    with (
        log.open("w") as output,
        process_group(["sh", "command"], cwd=built, env=environment, stdout=output, stderr=output) as server,
    ):
        deadline = time.monotonic() + START_TIMEOUT_S
        while not is_listening(port):
            is_starting = server.poll() is None and time.monotonic() < deadline
            assert is_starting, f"the server did not start:\n{log.read_text()[-2000:]}"
            time.sleep(0.2)
        yield f"http://{HOST}:{port}"


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0
