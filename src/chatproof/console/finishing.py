"""End a command: print its error, if it has one, and exit with its status."""

import os
import sys
from collections.abc import Callable
from typing import TextIO

import typer

from chatproof.console.status import Status
from chatproof.errors import BrokenError, InputError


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
