"""Which attempts are made again. A failed one never is: a second try would hide a wrong reply."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatproof.model.result import Attempt
from chatproof.runner.pacing import MOST_PAUSES_IN_A_ROW
from chatproof.validators.limits import STALLED

# For a server that is restarting.
_PAUSE_S = 1
_BOT_FAULTS = ("empty", "no_reply", "unfinished", "error")


@dataclass
class Retries:
    """Those of one test. Being turned away with a 429 does not use one up."""

    allowed: int
    _used: int = 0
    _turned_away: int = 0

    def pause_before_next(self, *, was_turned_away: bool) -> float | None:
        """For an attempt that broke; None if it was the last."""
        if was_turned_away:
            self._turned_away += 1
            return 0 if self._turned_away <= MOST_PAUSES_IN_A_ROW else None
        self._used += 1
        return self._used * _PAUSE_S if self._used <= self.allowed else None


def may_hide_a_wrong_reply(attempt: Attempt) -> bool:
    """A check that broke may have tripped over one."""
    return any(
        turn.verdict == "failed"
        or turn.reply.outcome in _BOT_FAULTS
        or any(check.verdict == "broken" and check.name != "outcome" and check.code != STALLED for check in turn.checks)
        for turn in attempt.turns
    )


def retry_warnings(attempts: Sequence[Attempt]) -> list[str]:
    told = {attempt.reason for attempt in attempts if not attempt.retried}
    reasons = [attempt.reason for attempt in attempts if attempt.retried and attempt.reason not in told]
    return [f"tried again after an attempt broke: {reason}" for reason in dict.fromkeys(reasons)]
