"""Tells whether a full disk is behind an error, and says so in one line."""

import errno
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from chatproof.errors import BrokenError, InputError, first_line

# A quota or a limit on a file's size comes to the same.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_ROOM = 2**20


class FullDiskError(BrokenError):
    """A file could not be written for lack of room."""

    def __init__(self, detail: str) -> None:
        super().__init__(f"the disk is full: {detail}")


def check_for_room(*folders: Path) -> None:
    """Raises FullDiskError unless a file can be written in each of these, and in the folder for temporary files."""
    # This is the browser's choice. Python's own passes over a folder that is full.
    temporary = (os.environ.get("TMPDIR") or "/tmp") if os.name == "posix" else tempfile.gettempdir()
    for folder in [*folders, Path(temporary)]:
        try:
            with tempfile.TemporaryFile(dir=folder) as file:
                file.write(bytes(_LEAST_ROOM))
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise _at(folder, error) from None


def full_disk_behind(error: BaseException, *folders: Path) -> FullDiskError | None:
    """Returns the error to show instead of this one, if a full disk caused it.

    The browser and Allure do not pass on why they failed, so the `folders` that they write to are tried too.
    """
    chain = list(_with_its_causes(error))
    if known := next((one for one in chain if isinstance(one, FullDiskError)), None):
        return known
    cause = next((one for one in chain if isinstance(one, OSError) and one.errno in _NO_ROOM), None)
    told = next((one for one in chain if isinstance(one, InputError | BrokenError)), None)
    if cause and told:
        return FullDiskError(first_line(told))
    if isinstance(told, InputError):
        return None
    try:
        check_for_room(*folders)
    except FullDiskError as found:
        return found
    return _at(cause.filename2 or cause.filename or "the output", cause) if cause else None


def _at(place: object, error: OSError) -> FullDiskError:
    return FullDiskError(f"{place}: could not be written: {error.strerror}; make room, and run the command again")


def _with_its_causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for inner in filter(None, [error.__cause__ or error.__context__, *members]):
        yield from _with_its_causes(inner)
