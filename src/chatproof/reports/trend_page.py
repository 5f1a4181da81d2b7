"""Draws the trend as HTML: a page with a chart and tables, and a few lines for each test."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import UTC

from chatproof.reports.charts import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Series,
    figures_page,
    html_line,
    html_table,
    line_chart,
    x_mark,
)
from chatproof.reports.trend import (
    LEGEND,
    MIXED,
    RunTimes,
    Trend,
    TrendOfTest,
    bars,
    median,
    now_and_before,
    seconds,
    sign,
    signs,
    span,
)

TITLE = "Reply time and flaky tests"
_MOST_NUMBERS = 15


def trend_page(trend: Trend) -> str:
    """Returns the page that is attached to the whole run."""
    flaky = [[html_line(test.name), _strip(test, trend), html_line(str(test.flakiness))] for test in trend.flaky]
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
        f"the probe and the labels stay the same. Outages and broken samples do not count. {html_line(LEGEND)}.</p>",
        "<h2>Each test, the most slowed first</h2>",
        html_table(
            ["Test", "Runs, oldest first", "Median reply time", "This run", "Usually"],
            (_test_row(test, trend) for test in sorted(trend.tests, key=_slowing, reverse=True)),
        ),
        "<h2>Each run, the newest first</h2>",
        html_table(
            ["Run", "Started (UTC)", "Tests", "Replies", "First text", "Median", "90th percentile", "Labels"],
            reversed(runs),
        ),
    ]
    return figures_page(TITLE, body)


def summary_html(test: TrendOfTest) -> str:
    """Returns the lines for a test's description, in which Allure 2 keeps no style and no drawing."""
    lines = [f"<b>Flaky:</b> {html_line(str(test.flakiness))}."] if test.flakiness else []
    if any(test.entries[:-1]):
        lines.append(f"Runs, oldest first: {html_line(signs(test))}")
        if median(test.medians) is not None:
            lines.append(f"Reply time: {html_line(bars(test.medians))} {now_and_before(test.medians)}")
    return f"<p>{'<br>'.join(lines)}</p>" if lines else ""


def _slowing(test: TrendOfTest) -> float:
    """Returns by how many seconds the test's replies are slower than usual."""
    now, before = test.medians[-1], median(test.medians[:-1])
    return float("-inf") if now is None or before is None else now - before


def _test_row(test: TrendOfTest, trend: Trend) -> list[str]:
    times = test.medians
    drawn = f'<span class="bars">{html_line(bars(times))}</span>'
    return [
        html_line(test.name),
        _strip(test, trend),
        drawn,
        seconds(times[-1]),
        seconds(median(times[:-1])),
    ]


def _run_row(number: int, point: RunTimes) -> list[str]:
    verdicts = Counter(entry.verdict for entry in point.run.tests)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())) or "none"
    notes = ["outage"] * point.is_an_outage + ["incomplete"] * (point.run.standing == "incomplete")
    return [
        str(number),
        f"{point.run.started_at.astimezone(UTC):%Y-%m-%d&nbsp;%H:%M}",
        counts + "".join(f" ({note})" for note in notes),
        str(point.replies),
        *map(seconds, [point.first_text, point.median, point.p90]),
        html_line(", ".join(f"{name}={value}" for name, value in point.run.snapshot.labels.items())),
    ]


def _strip(test: TrendOfTest, trend: Trend) -> str:
    """Draws the test's verdict in each run."""
    cells = []
    for entry, point in zip(test.entries, trend.points, strict=True):
        kind = "mixed" if sign(entry) == MIXED else entry.verdict if entry else "skipped"
        cells.append(f'<span class="{kind}{" outage" * point.is_an_outage}">{html_line(sign(entry))}</span>')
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
    label = "Reply time over runs; the table of runs has the figures"
    return line_chart(series, xs, _run_marks(points, xs, width), label, unit=" s", least=0.1)


def _run_marks(points: list[RunTimes], xs: list[float], width: float) -> Iterator[str]:
    """Yields what is drawn behind the lines: outages, changes of labels and the runs' numbers."""
    every = math.ceil(len(points) / _MOST_NUMBERS)
    for index, (point, x) in enumerate(zip(points, xs, strict=True)):
        edge = x - width / 2
        if point.is_an_outage:
            yield f'<rect class="outage" x="{edge:.1f}" y="{TOP}" width="{width:.1f}" height="{BOTTOM - TOP}"/>'
        if index and point.run.snapshot.labels != points[index - 1].run.snapshot.labels:
            yield f'<path class="change" d="M{edge:.1f} {TOP}V{BOTTOM}"/>'
        if (len(points) - 1 - index) % every == 0:
            yield x_mark(x, str(index + 1))
