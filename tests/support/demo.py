"""The demo site in this process, which saves a test the start of a Python for each run."""

import asyncio
import sys
import threading
from contextlib import ExitStack, contextmanager

from aiohttp.test_utils import TestServer as Server

from chatproof.demo.bot import BotServices
from chatproof.demo.faults import Fault
from chatproof.demo.server import _application
from chatproof.demo.telemetry import exporting


@contextmanager
def demo_site(fault=None, model=None, port=None):
    """Yields its URL."""
    loop, server = asyncio.new_event_loop(), Server(_application(BotServices(fault and Fault(fault), model)), port=port)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        asyncio.run_coroutine_threadsafe(server.start_server(), loop).result()
        yield str(server.make_url("/"))
    finally:
        asyncio.run_coroutine_threadsafe(server.close(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


if __name__ == "__main__":  # as a webServer: a site for each FAULT:PORT
    with exporting(), ExitStack() as sites:
        for name, _, number in (argument.partition(":") for argument in sys.argv[1:]):
            sites.enter_context(demo_site(name, port=int(number)))
        threading.Event().wait()
