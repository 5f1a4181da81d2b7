"""Keep the secrets of an address out of an error about the command line, which repeats what was typed."""

import sys


def guard_typed_addresses() -> None:
    """Keeps the secrets of an address out of an error about the command line, which repeats what was typed.

    This holds until a suite is loaded, whose secrets include these.
    """
    if any("/" in argument for argument in sys.argv[1:]):  # else --help would be slow
        from chatproof.redaction.configuration import secrets_in_arguments
        from chatproof.redaction.secrets import Secrets
        from chatproof.redaction.streams import guard_streams

        if typed := list(secrets_in_arguments(sys.argv[1:])):
            (secrets := Secrets()).add(*typed)
            guard_streams(secrets, sys.stderr)
