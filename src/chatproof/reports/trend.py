"""What the history says of the latest run's tests: their reply times over runs, and which are flaky.

The figures come first, then their plain text, for the terminal and for places where Allure would strip a drawing.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.reports.history import History
from chatproof.reports.overview import name_of
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.wording import SIGNS, counted

# A test is no longer flaky once this many runs in a row all passed or all failed.
_SETTLED_AFTER = 10
# The shares of a run's tests that make it an outage. Not all of them, as some pass without the bot.
_OUTAGE_FAILING, _OUTAGE_UNANSWERED = 0.8, 0.5

MIXED, _ABSENT = "±", "·"
LEGEND = (
    f"{SIGNS['passed']} passed, {SIGNS['failed']} failed, {MIXED} both, {SIGNS['broken']} broken, {_ABSENT} not run"
)
_BARS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Flakiness:
    """Why a test is flaky, counted over the runs that can be compared. `mixed` runs had passed and failed samples."""

    runs: int
    mixed: int
    changes: int
    passed: int
    failed: int

    @property
    def share_failed(self) -> float:
        return self.failed / (self.passed + self.failed)

    def __str__(self) -> str:
        signs = [f"it both passed and failed within {counted(self.mixed, 'run')}"] if self.mixed else []
        signs += [f"the verdict changed {self.changes} times"] if self.changes > 1 else []
        counts = f"{self.failed} of {self.passed + self.failed} samples failed in {counted(self.runs, 'run')}"
        return "; ".join([counts, *signs])


@dataclass(frozen=True)
class RunTimes:
    """One run's reply times, in seconds. They are None if no reply was finished."""

    run: LoggedRun
    is_an_outage: bool
    replies: int
    first_text: float | None
    median: float | None
    p90: float | None

    @classmethod
    def of(cls, run: LoggedRun) -> Self:
        totals = sorted(seconds for entry in run.tests for seconds in entry.total_s)
        first_text = median([seconds for entry in run.tests for seconds in entry.first_text_s])
        p90 = totals[math.ceil(len(totals) * 9 / 10) - 1] if totals else None
        return cls(run, _is_an_outage(run), len(totals), first_text, median(totals), p90)


@dataclass(frozen=True)
class TrendOfTest:
    """One test through the runs. `entries` has None for a run without it, and ends with the latest run's."""

    latest: LoggedTest
    entries: list[LoggedTest | None]
    flakiness: Flakiness | None

    @property
    def name(self) -> str:
        return name_of(self.latest)

    @property
    def medians(self) -> list[float | None]:
        return [median(entry.total_s) if entry else None for entry in self.entries]


@dataclass(frozen=True)
class Trend:
    """The reply times of each run, the oldest first, and the trend of each test of the latest run."""

    points: list[RunTimes]
    tests: list[TrendOfTest]
    notices: list[str]

    @classmethod
    def of(cls, history: History) -> Self:
        points = [RunTimes.of(run) for run in history.runs]
        tests = []
        by_test = [{entry.test: entry for entry in run.tests} for run in history.runs]
        for latest in by_test[-1].values() if by_test else []:
            entries = [of_a_run.get(latest.test) for of_a_run in by_test]
            # A verdict that changed with the probe or the bot, or in an outage, is no sign of flakiness.
            comparable = [
                entry
                for point, entry in zip(points, entries, strict=True)
                if entry
                and entry.probe_hash == latest.probe_hash
                and point.run.snapshot.labels == points[-1].run.snapshot.labels
                and not point.is_an_outage
            ]
            tests.append(TrendOfTest(latest, entries, _flakiness(comparable)))
        return cls(points, tests, history.notices)

    @property
    def flaky(self) -> list[TrendOfTest]:
        """The flaky tests, with the one that fails most often first."""
        shares = [(test, test.flakiness.share_failed) for test in self.tests if test.flakiness]
        return [test for test, _ in sorted(shares, key=lambda pair: (-pair[1], pair[0].name))]


def median(values: Sequence[float | None]) -> float | None:
    """Returns the median of the values that are known, or None if there is none."""
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def trend_lines(trend: Trend) -> list[str]:
    """Returns what could not be read, the reply time and the flaky tests, safe to print."""
    lines = [f"Warning: in the history, {notice}" for notice in trend.notices]
    if len(trend.points) > 1:
        lines.append(f"Median reply time: {now_and_before([point.median for point in trend.points])}.")
    if flaky := trend.flaky:
        lines.append(f"Flaky in {span(trend)}:")
        lines += [f"  {one_line(test.name, 200)}: {test.flakiness}" for test in flaky]
    elif len(trend.points) > 1:
        lines.append(f"No test is flaky in {span(trend)}.")
    return [for_terminal(line) for line in lines]


def span(trend: Trend) -> str:
    """Says which runs the trend covers."""
    return f"the last {len(trend.points)} runs" if len(trend.points) > 1 else "this run"


def seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f} s"


def now_and_before(times: Sequence[float | None]) -> str:
    """Words the last of these times beside the median of the earlier ones."""
    now = "no finished reply" if times[-1] is None else seconds(times[-1])
    before = median(times[:-1])
    return now if before is None else f"{now} now, usually {seconds(before)}"


def bars(times: Sequence[float | None]) -> str:
    """Draws the times as a line of bars. The scale starts at zero, so that a steady time looks steady."""
    top = max([0.001, *filter(None, times)])
    return "".join(_ABSENT if one is None else _BARS[round(max(one, 0) / top * (len(_BARS) - 1))] for one in times)


def signs(test: TrendOfTest) -> str:
    return "".join(map(sign, test.entries))


def sign(entry: LoggedTest | None) -> str:
    """Returns the character for a test's verdict in one run; see LEGEND."""
    if entry and entry.passed and entry.failed:
        return MIXED
    return SIGNS.get(entry.verdict, _ABSENT) if entry else _ABSENT


def _is_an_outage(run: LoggedRun) -> bool:
    """Tells whether so many tests failed that the run says nothing of any one of them."""
    tests = [entry for entry in run.tests if entry.verdict != "skipped"]
    failing = [entry for entry in tests if not entry.passed]
    unanswered = [entry for entry in failing if not entry.total_s]
    return any(
        len(some) > 1 and len(some) / len(tests) >= share
        for some, share in [(failing, _OUTAGE_FAILING), (unanswered, _OUTAGE_UNANSWERED)]
    )


def _flakiness(entries: list[LoggedTest]) -> Flakiness | None:
    """Returns why a test is flaky, or None, from its entries in comparable runs, the oldest first."""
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
