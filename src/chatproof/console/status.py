"""The exit status of every command."""

from enum import IntEnum


class Status(IntEnum):
    """What a command exits with. FAILED is the bot's fault; BROKEN means that no verdict could be reached."""

    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    BROKEN = 3
    INTERRUPTED = 130
