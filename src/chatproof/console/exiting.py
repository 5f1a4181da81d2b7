"""How a command ends: its exit status, the signals that stop it, and the error that it prints."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from enum import IntEnum
from typing import TextIO

import typer

from chatproof.errors import BrokenError, InputError
from chatproof.system.signals import on_termination


class Status(IntEnum):
    """What a command exits with. FAILED is the bot's fault; BROKEN means that no verdict could be reached."""

    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    BROKEN = 3
    INTERRUPTED = 130


# By the verdict of a whole run.
STATUS_OF = {
    "passed": Status.PASSED,
    "failed": Status.FAILED,
    "broken": Status.BROKEN,
    "incomplete": Status.BROKEN,
    "untested": Status.BAD_INPUT,
}


def terminable(stop: Callable[[], None] | None = None) -> AbstractContextManager[None]:
    """Make SIGTERM and SIGHUP act as Ctrl-C does, as in a run. With `stop`, all three call that and raise nothing."""
    return on_termination((lambda *_: stop()) if stop else signal.default_int_handler, and_ctrl_c=bool(stop))


def finish(command: Callable[[], Status | None], *, prints_json: bool = False) -> None:
    """Run the command and exit with its status. An error that the user can act on is printed without a traceback."""
    from chatproof.reports.safe_text import for_terminal

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a console may lack the characters of a reply; JSON is UTF-8 anywhere
            stream.reconfigure(
                encoding="utf-8" if prints_json and stream is sys.stdout else None, errors="backslashreplace"
            )
    try:
        status = command() or Status.PASSED
        sys.stdout.flush()  # it may go to a file
    except Exception as error:
        from chatproof.reports.full_disk import full_disk_behind

        if not isinstance(told := full_disk_behind(error) or error, InputError | BrokenError):
            raise
        _write_or_drop(sys.stdout, "")
        _write_or_drop(sys.stderr, f"ERROR: {for_terminal(str(told))}\n")
        status = Status.BAD_INPUT if isinstance(told, InputError) else Status.BROKEN
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    raise typer.Exit(status)


def _write_or_drop(stream: TextIO, text: str) -> None:
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:  # Python would try again as it exits, and then change the status
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
