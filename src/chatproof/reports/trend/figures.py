"""What the history says of the latest run's tests: their reply times over runs, and which are flaky."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from chatproof.model.history import Entry, History, Record
from chatproof.reports.digest import name_of
from chatproof.reports.trend.flaky import Flakiness, flakiness, is_an_outage


@dataclass(frozen=True)
class Point:
    """One run's reply times, in seconds. They are None if no reply was finished."""

    run: Record
    is_an_outage: bool
    replies: int
    first_text: float | None
    median: float | None
    p90: float | None

    @classmethod
    def of(cls, run: Record) -> Self:
        totals = sorted(seconds for entry in run.tests for seconds in entry.total_s)
        first_text = median([seconds for entry in run.tests for seconds in entry.first_text_s])
        p90 = totals[math.ceil(len(totals) * 9 / 10) - 1] if totals else None
        return cls(run, is_an_outage(run), len(totals), first_text, median(totals), p90)


@dataclass(frozen=True)
class Course:
    """One test through the runs. `entries` has None for a run without it, and ends with the latest run's."""

    latest: Entry
    entries: list[Entry | None]
    flakiness: Flakiness | None

    @property
    def name(self) -> str:
        return name_of(self.latest)

    @property
    def medians(self) -> list[float | None]:
        return [median(entry.total_s) if entry else None for entry in self.entries]


@dataclass(frozen=True)
class Trend:
    points: list[Point]
    courses: list[Course]
    notices: list[str]

    @classmethod
    def of(cls, history: History) -> Self:
        points, courses = [Point.of(run) for run in history.runs], []
        by_test = [{entry.test: entry for entry in run.tests} for run in history.runs]
        for latest in by_test[-1].values() if by_test else []:
            entries = [tests.get(latest.test) for tests in by_test]
            comparable = [
                entry
                for point, entry in zip(points, entries, strict=True)
                if entry
                and entry.probe_hash == latest.probe_hash
                and point.run.snapshot.labels == points[-1].run.snapshot.labels
                and not point.is_an_outage
            ]
            courses.append(Course(latest, entries, flakiness(comparable)))
        return cls(points, courses, history.notices)

    @property
    def flaky(self) -> list[Course]:
        """The one that fails most often first."""
        shares = [
            (one, found.failed / (found.passed + found.failed)) for one in self.courses if (found := one.flakiness)
        ]
        return [course for course, _ in sorted(shares, key=lambda pair: (-pair[1], pair[0].name))]


def median(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None
