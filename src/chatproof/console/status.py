"""The exit status of every command."""

from enum import IntEnum


class Status(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    BROKEN = 3
    INTERRUPTED = 130
