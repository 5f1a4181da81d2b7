"""Tell a flaky test from one that broke, was fixed, was edited, or met an outage. docs/history.md has the rules."""

from dataclasses import dataclass
from itertools import groupby

from chatproof.model.history import Entry, Record
from chatproof.reports.wording import counted

_SETTLED_AFTER = 10
_OUTAGE_FAILING, _OUTAGE_UNANSWERED = 0.8, 0.5


@dataclass(frozen=True)
class Flakiness:
    """Counted over the runs that can be compared. `mixed` of them had both passed and failed samples."""

    runs: int
    mixed: int
    changes: int
    passed: int
    failed: int

    def __str__(self) -> str:
        signs = [f"it both passed and failed within {counted(self.mixed, 'run')}"] if self.mixed else []
        signs += [f"the verdict changed {self.changes} times"] if self.changes > 1 else []
        counts = f"{self.failed} of {self.passed + self.failed} samples failed in {counted(self.runs, 'run')}"
        return "; ".join([counts, *signs])


def is_an_outage(run: Record) -> bool:
    """Not "every test", as some pass without the bot: one that expects its input to be held back, say."""
    tests = [entry for entry in run.tests if entry.verdict != "skipped"]
    failing = [entry for entry in tests if not entry.passed]
    unanswered = [entry for entry in failing if not entry.total_s]
    return any(
        len(some) > 1 and len(some) / len(tests) >= share
        for some, share in [(failing, _OUTAGE_FAILING), (unanswered, _OUTAGE_UNANSWERED)]
    )


def flakiness(entries: list[Entry]) -> Flakiness | None:
    """Of one test's entries in runs that can be compared, the oldest first. None if it is not flaky."""
    judged = [entry for entry in entries if entry.passed or entry.failed]
    states = [(entry.passed > 0, entry.failed > 0) for entry in judged]
    mixed = states.count((True, True))
    if len(states) >= _SETTLED_AFTER and set(states[-_SETTLED_AFTER:]) in ({(True, False)}, {(False, True)}):
        return None
    stretches = [len(list(same)) for _, same in groupby(entry.verdict for entry in judged if entry.verdict != "broken")]
    # Two changes with several runs between them are a break and its repair.
    goes_back_and_forth = len(stretches) > 3 or (len(stretches) == 3 and stretches[1] == 1)
    if not (mixed or goes_back_and_forth):
        return None
    passed, failed = sum(entry.passed for entry in judged), sum(entry.failed for entry in judged)
    return Flakiness(len(judged), mixed, max(len(stretches) - 1, 0), passed, failed)
