"""The demo site in this process, which saves a test the start of a Python for each run."""

import asyncio
import threading
from contextlib import contextmanager

from aiohttp.test_utils import TestServer as Server

from chatproof.demo.bot import Stack
from chatproof.demo.faults import Fault
from chatproof.demo.server import _application


@contextmanager
def demo_site(fault=None, model=None):
    """Yields its URL."""
    loop, server = asyncio.new_event_loop(), Server(_application(Stack(fault and Fault(fault), model)))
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
