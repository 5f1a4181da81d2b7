"""What the history says of the latest run's tests: their reply times over runs, and which are flaky.

The figures come first, then their plain text, for places where Allure would strip a drawing, and then their HTML page.
"""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import groupby
from typing import Self

from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.reports import charts
from chatproof.reports.charts import BOTTOM, LEFT, RIGHT, TOP, Series, html_line, html_table
from chatproof.reports.history import History
from chatproof.reports.overview import name_of
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.wording import SIGNS, counted

# A test is no longer flaky once this many runs in a row all passed or all failed.
_SETTLED_AFTER = 10
# The shares of a run's tests that make it an outage. Not all of them, as some pass without the bot.
_OUTAGE_FAILING, _OUTAGE_UNANSWERED = 0.8, 0.5

_MIXED, _ABSENT = "±", "·"
_LEGEND = (
    f"{SIGNS['passed']} passed, {SIGNS['failed']} failed, {_MIXED} both, {SIGNS['broken']} broken, {_ABSENT} not run"
)
_BARS = "▁▂▃▄▅▆▇█"
TITLE = "Reply time and flaky tests"
_RUN_COLUMNS = ["Run", "Started (UTC)", "Tests", "Replies", "First text", "Median", "90th percentile", "Labels"]
_MOST_NUMBERS = 15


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
        first_text = _median([seconds for entry in run.tests for seconds in entry.first_text_s])
        p90 = totals[math.ceil(len(totals) * 9 / 10) - 1] if totals else None
        # In an outage, so many tests failed that the run says nothing of any one of them.
        played = [entry for entry in run.tests if entry.verdict != "skipped"]
        failing = [entry for entry in played if not entry.passed]
        unanswered = [entry for entry in failing if not entry.total_s]
        limits = [(failing, _OUTAGE_FAILING), (unanswered, _OUTAGE_UNANSWERED)]
        is_an_outage = any(len(some) > 1 and len(some) / len(played) >= share for some, share in limits)
        return cls(run, is_an_outage, len(totals), first_text, _median(totals), p90)


@dataclass(frozen=True)
class TrendOfTest:
    """One test through the runs. `entries` has None for a run without it, and ends with the latest run's."""

    latest: LoggedTest
    entries: list[LoggedTest | None]
    flakiness: str
    """Why the test is flaky, if it is."""
    share_failed: float

    @property
    def name(self) -> str:
        return name_of(self.latest)

    @property
    def medians(self) -> list[float | None]:
        return [_median(entry.total_s) if entry else None for entry in self.entries]

    @property
    def slowed_by(self) -> float:
        now, before = self.medians[-1], _median(self.medians[:-1])
        return -math.inf if now is None or before is None else now - before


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
            tests.append(TrendOfTest(latest, entries, *_flakiness(comparable)))
        return cls(points, tests, history.notices)

    @property
    def flaky(self) -> list[TrendOfTest]:
        """The flaky tests, with the one that fails most often first."""
        return sorted((test for test in self.tests if test.flakiness), key=lambda test: (-test.share_failed, test.name))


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


def now_and_before(times: Sequence[float | None]) -> str:
    """Words the last of these times beside the median of the earlier ones."""
    now = "no finished reply" if times[-1] is None else _seconds(times[-1])
    before = _median(times[:-1])
    return now if before is None else f"{now} now, usually {_seconds(before)}"


def bars(times: Sequence[float | None]) -> str:
    """Draws the times as a line of bars. The scale starts at zero, so that a steady time looks steady."""
    top = max([0.001, *filter(None, times)])
    return "".join(_ABSENT if one is None else _BARS[round(max(one, 0) / top * (len(_BARS) - 1))] for one in times)


def trend_page(trend: Trend) -> str:
    """Returns the page that is attached to the whole run."""
    flaky = [[html_line(test.name), _strip(test, trend), html_line(test.flakiness)] for test in trend.flaky]
    tests = [_test_row(test, trend) for test in sorted(trend.tests, key=lambda test: -test.slowed_by)]
    runs = [_run_row(number, point) for number, point in enumerate(trend.points, 1)]
    body = [
        *(f'<p class="broken">Warning: {html_line(notice)}</p>' for notice in trend.notices),
        f"<h2>Reply time in {span(trend)}</h2>",
        _chart(trend.points),
        '<p class="note">Runs are numbered from the oldest. A dotted line marks a change of labels, and a red band an '
        "outage.</p>",
        f"<h2>Flaky tests: {len(flaky) or 'none'}</h2>",
        html_table(["Test", "Runs, oldest first", "Why"], flaky) if flaky else "",
        '<p class="note">A test is flaky if its verdict goes back and forth, or its samples in one run disagree, while '
        f"the probe and the labels stay the same. Outages and broken samples do not count. {html_line(_LEGEND)}.</p>",
        "<h2>Each test, the most slowed first</h2>",
        html_table(["Test", "Runs, oldest first", "Median reply time", "This run", "Usually"], tests),
        "<h2>Each run, the newest first</h2>",
        html_table(_RUN_COLUMNS, reversed(runs)),
    ]
    return charts.figures_page(TITLE, body)


def summary_html(test: TrendOfTest) -> str:
    """Returns the lines for a test's description, in which Allure 2 keeps no style and no drawing."""
    lines = [f"<b>Flaky:</b> {html_line(test.flakiness)}."] if test.flakiness else []
    if any(test.entries[:-1]):
        lines.append(f"Runs, oldest first: {html_line(''.join(map(_sign, test.entries)))}")
        if _median(test.medians) is not None:
            lines.append(f"Reply time: {html_line(bars(test.medians))} {now_and_before(test.medians)}")
    return f"<p>{'<br>'.join(lines)}</p>" if lines else ""


def _median(values: Sequence[float | None]) -> float | None:
    """Returns the median of the values that are known, or None if there is none."""
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def _seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f} s"


def _sign(entry: LoggedTest | None) -> str:
    """Returns the character for a test's verdict in one run; see _LEGEND."""
    if entry and entry.passed and entry.failed:
        return _MIXED
    return SIGNS.get(entry.verdict, _ABSENT) if entry else _ABSENT


def _flakiness(entries: list[LoggedTest]) -> tuple[str, float]:
    """Returns why a test is flaky, or "", and its share of failed samples. The oldest of the entries comes first."""
    judged = [entry for entry in entries if entry.passed or entry.failed]
    states = [(entry.passed > 0, entry.failed > 0) for entry in judged]
    mixed = states.count((True, True))
    is_settled = states[-_SETTLED_AFTER:] in ([(True, False)] * _SETTLED_AFTER, [(False, True)] * _SETTLED_AFTER)
    stretches = [len(list(same)) for _, same in groupby(entry.verdict for entry in judged if entry.verdict != "broken")]
    # Two changes with several runs between them are a break and its repair.
    goes_back_and_forth = len(stretches) > 3 or (len(stretches) == 3 and stretches[1] == 1)
    if is_settled or not (mixed or goes_back_and_forth):
        return "", 0
    failed, samples = sum(entry.failed for entry in judged), sum(entry.passed + entry.failed for entry in judged)
    reasons = [f"{failed} of {samples} samples failed in {counted(len(judged), 'run')}"]
    reasons += [f"it both passed and failed within {counted(mixed, 'run')}"] if mixed else []
    reasons += [f"the verdict changed {len(stretches) - 1} times"] if len(stretches) > 2 else []
    return "; ".join(reasons), failed / samples


def _test_row(test: TrendOfTest, trend: Trend) -> list[str]:
    times = test.medians
    drawn = f'<span class="bars">{html_line(bars(times))}</span>'
    return [html_line(test.name), _strip(test, trend), drawn, _seconds(times[-1]), _seconds(_median(times[:-1]))]


def _run_row(number: int, point: RunTimes) -> list[str]:
    verdicts = Counter(entry.verdict for entry in point.run.tests)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())) or "none"
    notes = ["outage"] * point.is_an_outage + ["incomplete"] * (point.run.standing == "incomplete")
    return [
        str(number),
        f"{point.run.started_at.astimezone(UTC):%Y-%m-%d&nbsp;%H:%M}",
        counts + "".join(f" ({note})" for note in notes),
        str(point.replies),
        *map(_seconds, [point.first_text, point.median, point.p90]),
        html_line(", ".join(f"{name}={value}" for name, value in point.run.snapshot.labels.items())),
    ]


def _strip(test: TrendOfTest, trend: Trend) -> str:
    """Draws the test's verdict in each run."""
    cells = []
    for entry, point in zip(test.entries, trend.points, strict=True):
        kind = "mixed" if _sign(entry) == _MIXED else entry.verdict if entry else "skipped"
        cells.append(f'<span class="{kind}{" outage" * point.is_an_outage}">{html_line(_sign(entry))}</span>')
    return f'<span class="strip">{"".join(cells)}</span>'


def _chart(points: list[RunTimes]) -> str:
    """Draws reply time over runs. They are evenly spaced and numbered, as in the table of runs."""
    series = [
        Series("high", "whole reply, 90th percentile", [point.p90 for point in points]),
        Series("main", "whole reply, median", [point.median for point in points]),
        Series("low", "first text, median", [point.first_text for point in points]),
    ]
    width = (RIGHT - LEFT) / len(points)
    xs = [LEFT + width * (index + 0.5) for index in range(len(points))]
    marks = []  # behind the lines: outages, changes of labels and the runs' numbers
    every = math.ceil(len(points) / _MOST_NUMBERS)
    for index, (point, x) in enumerate(zip(points, xs, strict=True)):
        edge = x - width / 2
        if point.is_an_outage:
            marks.append(f'<rect class="outage" x="{edge:.1f}" y="{TOP}" width="{width:.1f}" height="{BOTTOM - TOP}"/>')
        if index and point.run.snapshot.labels != points[index - 1].run.snapshot.labels:
            marks.append(f'<path class="change" d="M{edge:.1f} {TOP}V{BOTTOM}"/>')
        if (len(points) - 1 - index) % every == 0:
            marks.append(charts.x_mark(x, str(index + 1)))
    label = "Reply time over runs; the table of runs has the figures"
    return charts.line_chart(series, xs, marks, label, unit=" s", least=0.1)
