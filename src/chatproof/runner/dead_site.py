"""Tell a site that is dead from one that stumbled. Each probe would wait out its time-out to say the same thing."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from chatproof.model.result import Attempt

GIVE_UP_AFTER = 3
NOT_TRIED = f"not tried, as {GIVE_UP_AFTER} or more tests in a row had broken in the same way"


def is_about_its_question(attempt: Attempt) -> bool:
    """A question that a firewall turns away, in however many samples, does not show that the site is dead."""
    return bool(attempt.turns) and attempt.turns[0].reply.outcome != "answered"


class DeadSiteDetector:
    def __init__(self) -> None:
        self.gave_up_because: str | None = None
        self._has_read_a_reply = False
        self._broken_at: dict[str, list[datetime]] = {}

    def note(self, attempts: Sequence[Attempt]) -> None:
        """Those of one test."""
        first, last = attempts[0], attempts[-1]
        if any(turn.reply.outcome == "answered" for attempt in attempts for turn in attempt.turns):
            self._has_read_a_reply = True
            self._broken_at.clear()
        # Once the widget has worked, what breaks after a question may be about that question: a firewall, say.
        elif last.verdict == "broken" and not (last.turns and self._has_read_a_reply):
            times = self._broken_at.setdefault(last.reason, [])
            times.append(first.started_at + timedelta(seconds=first.duration_s))
            # One crash breaks all that are in flight. It takes one that began afterwards.
            if len(times) >= GIVE_UP_AFTER and last.started_at >= min(times) - timedelta(milliseconds=1):
                self.gave_up_because = self.gave_up_because or last.reason
