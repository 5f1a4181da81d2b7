"""Lets one command at a time use an output folder. The system frees the lock of a process that is killed."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from chatproof.errors import InputError
from chatproof.model.result import now
from chatproof.reports.safe_text import one_line
from chatproof.reports.written_files import STATE_FOLDER


class InUseError(InputError):
    """Another command holds the output folder."""


def has_lock(out: Path) -> bool:
    """Tells whether a command has ever locked this folder, which shows that it is an output folder."""
    return os.path.lexists(out / STATE_FOLDER / "lock")


@contextmanager
def locked(out: Path, holder: str) -> Iterator[None]:
    """Holds the folder, or raises InputError. `holder` is what another command is told of this one, such as "a run"."""
    state = out / STATE_FOLDER
    lock, note = FileLock(state / "lock", blocking=False), state / "holder"
    try:
        if link := next(filter(Path.is_symlink, [state, state / "lock", note, state / "written"]), None):
            raise InputError(f"{link}: a link stands where chatproof keeps its own records; remove the link")
        state.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        other = ""
        with suppress(OSError):
            other = one_line(note.read_text("utf-8", "replace"), 200)
        fix = "wait for it to end, or choose another folder with --out"
        raise InUseError(f"{out}: in use by {other or 'another chatproof command'}; {fix}") from None
    except OSError as error:
        raise InputError(f"{out}: cannot hold the results: {error.strerror}; choose another folder") from None
    try:
        with suppress(OSError):
            since = f"{now():%Y-%m-%d %H:%M:%S} UTC"
            note.write_text(f"{holder} (process {os.getpid()} on {socket.gethostname()}, since {since})", "utf-8")
        yield
    finally:
        with suppress(OSError):
            note.unlink()
        lock.release()
