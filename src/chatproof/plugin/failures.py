"""How a test that did not pass is raised and shown."""

from dataclasses import dataclass
from typing import Any

from chatproof.errors import BrokenError
from chatproof.model.result import Attempt
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.runner.voting import Vote


class WrongReplyError(AssertionError):
    """A check failed."""


def raise_unless_passed(outcome: Attempt | Vote) -> None:
    __tracebackhide__ = True
    if outcome.verdict != "passed":
        raise (WrongReplyError if outcome.verdict == "failed" else BrokenError)(outcome.reason)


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


def make_printable(traceback: Any) -> None:
    """Makes a traceback safe for the terminal, as an assertion's message may quote the bot."""
    for entries, crash, _ in getattr(traceback, "chain", []):
        for entry in entries.reprentries:
            entry.lines = [for_terminal(line) for line in entry.lines]
        if crash:
            crash.message = for_terminal(crash.message)
