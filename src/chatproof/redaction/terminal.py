"""Keeps secrets out of whatever Python code writes to the terminal."""

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # loading it would slow down --help
    from chatproof.redaction.secrets import Secrets

# With the password "test" or "1", a run's own lines must still say which test did what, and how many.
_OWN_WORDS = re.compile(
    r"(?i)\b(passed|failed|broken|skipped|errors?|chatproof|\d{1,3})\b|(?<![\w./\\-])[\w./\\-]+\.(py|png|zip|webm)\b(::\S+)?"
)


def guard_streams(secrets: "Secrets", *streams: Any) -> None:
    """Redacts what is written to these for the rest of the process, whose last words may be a traceback.

    The stream itself is changed, since pytest and log handlers already hold it.
    """
    for stream in streams:
        with suppress(AttributeError):  # there is no console, or it is no ordinary stream
            stream.write = _GuardedWrite(secrets, getattr(stream.write, "unguarded", stream.write))


def guard_typed_addresses() -> None:
    """Keeps the secrets of an address out of an error about the command line, which repeats what was typed.

    This holds until a suite is loaded, whose secrets include these.
    """
    if any("/" in argument for argument in sys.argv[1:]):  # else --help would be slow
        from chatproof.redaction.configuration import secrets_in_arguments
        from chatproof.redaction.secrets import Secrets

        if typed := list(secrets_in_arguments(sys.argv[1:])):
            (secrets := Secrets()).add(*typed)
            guard_streams(secrets, sys.stderr)


class _GuardedWrite:
    def __init__(self, secrets: "Secrets", unguarded: Any) -> None:
        self._secrets = secrets
        self.unguarded = unguarded

    def __call__(self, text: str) -> int:
        self.unguarded(self._secrets.redact(text, _OWN_WORDS) if isinstance(text, str) else text)
        return len(text)
