"""Chooses a port that is still free when a server, seconds later, comes to listen on it."""

import atexit
import random
import socket
from contextlib import suppress
from itertools import chain

# Linux, macOS and Windows hand out ports from 32768 upwards, to any program at any moment. Nobody gets one of these
# without asking for it by number, and browsers block none of them.
_PORTS = range(22_000, 30_000, 2)


def free_port() -> int:
    """Returns a free port that no other run on this machine gets while this process lives."""
    # The system's generator, as a test suite may seed Python's alike in every process.
    first = random.SystemRandom().randrange(len(_PORTS))
    for port in chain(_PORTS[first:], _PORTS[:first]):
        # The port itself cannot be held, or the server could not have it. So the UDP port above it stands for it.
        claim = socket.socket(type=socket.SOCK_DGRAM)
        with suppress(OSError), socket.socket() as trial:
            claim.bind(("127.0.0.1", port + 1))
            trial.bind(("127.0.0.1", port))
            atexit.register(claim.close)
            return port
        claim.close()
    raise OSError(f"no port from {_PORTS.start} to {_PORTS.stop} is free on 127.0.0.1; set FREE_PORT to one that is")
