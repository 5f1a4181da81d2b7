"""How a test that did not pass is raised and shown."""

from dataclasses import dataclass
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.result import Attempt
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text


class WrongReplyError(AssertionError):
    """A check failed."""


def raise_unless_passed(attempt: Attempt) -> None:
    __tracebackhide__ = True
    if attempt.verdict != "passed":
        raise (WrongReplyError if attempt.verdict == "failed" else BrokenError)(attempt.reason)


@dataclass
class Explanation:
    """Stands in for pytest's traceback. `reprcrash` is the line that pytest's summaries show."""

    attempt: Attempt
    last_lines: list[str]
    reprcrash: Any

    def toterminal(self, writer: Any) -> None:
        writer.line(self._text(writer.hasmarkup, writer.fullwidth))

    def __str__(self) -> str:
        return self._text(False, None)

    def _text(self, colour: bool, width: int | None) -> str:
        conversation = conversation_text(self.attempt, colour=colour, width=width)
        return "\n".join(filter(None, [conversation, *map(for_terminal, self.last_lines)]))


def disarm(traceback: Any) -> None:
    """An assertion's message, Playwright's among them, may quote the bot."""
    for entries, crash, _ in getattr(traceback, "chain", []):
        for entry in entries.reprentries:
            entry.lines = [for_terminal(line) for line in entry.lines]
        if crash:
            crash.message = for_terminal(crash.message)
