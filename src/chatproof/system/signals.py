"""The signals that end a command."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def on_termination(handler: Callable[..., Any], *, and_ctrl_c: bool) -> Iterator[None]:
    """Handles SIGTERM and SIGHUP during the block. Only the main thread gets signals, so in another it does nothing."""
    numbers = [signal.SIGTERM, signal.SIGINT] if and_ctrl_c else [signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # not under nohup
        numbers.append(signal.SIGHUP)
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
