"""The retry policy, for probes and tests written by hand alike: when to try again, and when to give the site up.

A failed attempt is never made again, as a second try would hide a wrong reply.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from chatproof.model.result import Attempt
from chatproof.runner.pacing import MOST_PAUSES_IN_A_ROW
from chatproof.validators.checks.limits import STALLED

GIVE_UP_AFTER = 3
NOT_TRIED = f"not tried, as {GIVE_UP_AFTER} or more tests in a row had broken in the same way"
# Times the number of the retry. It lets a server restart.
_PAUSE_S = 1
_BOT_FAULTS = ("empty", "no_reply", "unfinished", "error")


@dataclass(frozen=True)
class Played:
    """An attempt, with what the policy needs to know of it."""

    attempt: Attempt
    was_turned_away: bool = False
    """The site answered with HTTP 429."""
    may_repeat: bool = True
    """False if it may have left a real record, or if a wrong reply may be what broke it."""
    tells_of_the_site: bool = True
    """False if it broke for a reason of its own, which does not show that the site is dead."""


class DeadSiteDetector:
    """Tells a dead site from one that stumbled. Else each test would wait out its timeout to say the same thing."""

    def __init__(self) -> None:
        self.gave_up_because: str | None = None
        self._has_read_a_reply = False
        self._broken_at: dict[str, list[datetime]] = {}

    def note(self, attempts: Sequence[Attempt]) -> None:
        """Takes the attempts of one sample of a test."""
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


@dataclass
class Retries:
    """The retries of one sample of a test. Being turned away with HTTP 429 does not use one up."""

    allowed: int
    is_first_sample: bool = True
    _played: list[Played] = field(default_factory=list)

    def pause_after(self, played: Played, dead_site: DeadSiteDetector | None) -> float | None:
        """Returns the seconds to wait before the next attempt, or None if this one was the last."""
        self._played.append(played)
        attempt, alike = played.attempt, sum(one.was_turned_away == played.was_turned_away for one in self._played)
        if attempt.verdict == "broken" and played.may_repeat and not may_hide_a_wrong_reply(attempt):
            most, pause_s = (MOST_PAUSES_IN_A_ROW, 0) if played.was_turned_away else (self.allowed, alike * _PAUSE_S)
            if alike <= most:
                return pause_s
        # A question that a firewall turns away, in however many samples, does not show that the site is dead.
        is_about_its_question = bool(attempt.turns) and attempt.turns[0].reply.outcome != "answered"
        if dead_site and played.tells_of_the_site and (self.is_first_sample or not is_about_its_question):
            dead_site.note([one.attempt for one in self._played])
        return None


def may_hide_a_wrong_reply(attempt: Attempt) -> bool:
    """Tells whether a broken attempt may also have had a wrong reply. A check that broke may have tripped over one."""
    return any(
        turn.verdict == "failed"
        or turn.reply.outcome in _BOT_FAULTS
        or any(check.verdict == "broken" and check.name != "outcome" and check.code != STALLED for check in turn.checks)
        for turn in attempt.turns
    )


def retry_warnings(attempts: Sequence[Attempt]) -> list[str]:
    """Returns a warning for each reason for a retry that the test's own reason does not give."""
    told = {attempt.reason for attempt in attempts if not attempt.retried}
    reasons = [attempt.reason for attempt in attempts if attempt.retried and attempt.reason not in told]
    return [f"tried again after an attempt broke: {reason}" for reason in dict.fromkeys(reasons)]
