"""Handle the signals that end a command, where it does not run on Playwright's loop."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager

from chatproof.system.signals import on_termination


def terminable(stop: Callable[[], None] | None = None) -> AbstractContextManager[None]:
    """Make SIGTERM and SIGHUP act as Ctrl-C does, as in a run. With `stop`, all three call that and raise nothing."""
    return on_termination((lambda *_: stop()) if stop else signal.default_int_handler, and_ctrl_c=bool(stop))
