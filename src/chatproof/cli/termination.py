"""For the commands that do not run on Playwright's loop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def terminable(stop: Callable[[], None] | None = None) -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does, as in a run. With `stop`, all three call that and raise nothing."""
    numbers = [signal.SIGTERM, signal.SIGINT] if stop else [signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # not under nohup
        numbers.append(signal.SIGHUP)
    on_signal = (lambda *_: stop()) if stop else signal.default_int_handler
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
