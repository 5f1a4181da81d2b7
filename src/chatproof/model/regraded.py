"""A probe with replies that were recorded earlier, and what grading them now gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from chatproof.model.result import Attempt, CheckResult, Verdict
from chatproof.probe import Probe
from chatproof.runner.voting import vote


@dataclass(frozen=True)
class Regraded:
    """`place` tells apart those with one id. `was` is the verdict in the recorded run, if there is one."""

    id: str
    place: str = ""
    attempts: list[Attempt] = field(default_factory=list)
    skipped_because: str = ""
    was: Verdict | Literal["skipped"] | None = None
    warnings: list[str] = field(default_factory=list)
    probe: Probe | None = None

    @property
    def verdict(self) -> Verdict | Literal["skipped"]:
        return vote(self.attempts, self.probe).verdict if self.attempts else "skipped"

    @property
    def ungraded_because(self) -> str:
        """Why some or all of it has no checks."""
        reasons = [self.skipped_because, *(attempt.error for attempt in self.attempts)]
        return "\n".join(dict.fromkeys(filter(None, reasons)))

    @property
    def all_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.warnings, *(text for one in self.attempts for text in one.all_warnings)]))

    def checks(self) -> Iterator[tuple[dict[str, int], CheckResult]]:
        """Each with the number of its attempt and its turn, where there are several."""
        for attempt_number, attempt in enumerate(self.attempts, 1):
            for turn_number, turn in enumerate(attempt.turns, 1):
                position = {"attempt": attempt_number} if len(self.attempts) > 1 else {}
                position |= {"turn": turn_number} if len(attempt.turns) > 1 else {}
                yield from ((position, check) for check in turn.checks)
