"""Ports for a server that another process starts later."""

import os
import socket
from contextlib import suppress
from itertools import count

# Below those that the system hands out, which another test may get meanwhile, and apart for each worker of xdist.
_NUMBERS = count(20_000 + 200 * int(os.environ.get("PYTEST_XDIST_WORKER", "gw50")[2:]))


def spare_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", number := next(_NUMBERS))):
            return number
