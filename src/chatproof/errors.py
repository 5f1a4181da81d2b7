"""The errors that reach a user as a message, without a traceback."""

import sysconfig
import traceback
from pathlib import Path
from typing import Literal


class InputError(Exception):
    """Bad usage, configuration or probe file. Each argument is one problem: its place, its cause and the fix."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class BrokenError(Exception):
    """No verdict can be had: the site is down, the widget is not there, or time ran out."""

    def __init__(self, reason: str, outcome: Literal["unreadable", "blocked"] = "unreadable") -> None:
        super().__init__(reason)
        self.outcome = outcome


class SelectorError(BrokenError):
    """The widget could not be opened, and other selectors may mend that."""


def describe_crash(error: BaseException) -> str:
    """Returns one line for an exception from a team's own code: what it was, and their last line that ran."""
    not_theirs = [Path(__file__).parent, Path(sysconfig.get_path("stdlib"))]
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if (path := Path(frame.filename)).is_file()
        and not any(map(path.is_relative_to, not_theirs))
        and "site-packages" not in path.parts
    ]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {first_line(error)}{place}"


def first_line(error: BaseException) -> str:
    """Returns the first line of the error's message."""
    return str(error).strip().partition("\n")[0]
