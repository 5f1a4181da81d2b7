"""A backend's reply while its events come in, with its times and what the run knows of that backend."""

import time
from dataclasses import dataclass

from chatproof.backend.errors import reported
from chatproof.model.backends import Wire
from chatproof.wire.decoder import Decoder
from chatproof.wire.events import Event


@dataclass
class Habits:
    """What a run has learned of its backend."""

    marks_its_ends: bool = False
    greets: bool | None = None
    returns: bool | None = None
    """Whether the hub's method does, once it has replied."""


class Draft(Decoder):
    def __init__(self, question: str, wire: Wire, section: str, habits: Habits) -> None:
        super().__init__(question, wire, section)
        self.sent_at = time.monotonic()
        self._habits = habits

    @property
    def ended_at(self) -> float | None:
        return self.progress.ended_at

    @property
    def needs_a_mark(self) -> bool:
        return self.is_end_due or self.progress.is_end_likely or (self._habits.marks_its_ends and not self.is_whole)

    def wait_until(self, deadline: float, quiet_s: float) -> float:
        """After a mark that came with no reply yet, or that ended only a step, the reply may take as long as any."""
        may_go_on = self.awaits_a_tool or (self.protocol and self.protocol.marks_each_step and not self._wire.done)
        return min(self.ended_at + quiet_s, deadline) if self.ended_at and self.has_text and not may_go_on else deadline

    def hear(self, event: Event, at: float) -> None:
        """Raises TroubleError for an event that reports an error."""
        self.add(event, at)
        self._habits.marks_its_ends |= self.ended_at is not None and not event.is_whole
        self.raise_any_error()

    def raise_any_error(self) -> None:
        if self.error:
            raise reported(self.error)
