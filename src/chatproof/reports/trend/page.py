"""The trend as HTML."""

from collections import Counter
from datetime import UTC

from chatproof.reports.figures_page import figures_page, html_line, html_table
from chatproof.reports.trend.chart import chart
from chatproof.reports.trend.figures import Course, Point, Trend, median
from chatproof.reports.trend.text import LEGEND, MIXED, bars, now_and_before, seconds, sign, signs, span

TITLE = "Reply time and flaky tests"


def trend_page(trend: Trend) -> str:
    flaky = [
        [html_line(course.name), _strip(course, trend), html_line(str(course.flakiness))] for course in trend.flaky
    ]
    runs = [_run_row(number, point) for number, point in enumerate(trend.points, 1)]
    body = [
        *(f'<p class="broken">Warning: {html_line(notice)}</p>' for notice in trend.notices),
        f"<h2>Reply time in {span(trend)}</h2>",
        chart(trend.points),
        '<p class="note">Runs are numbered from the oldest. A dotted line marks a change of labels, and a red band an '
        "outage.</p>",
        f"<h2>Flaky tests: {len(flaky) or 'none'}</h2>",
        html_table(["Test", "Runs, oldest first", "Why"], flaky) if flaky else "",
        '<p class="note">A test is flaky if its verdict goes back and forth, or its samples in one run disagree, while '
        f"the probe and the labels stay the same. Outages and broken samples do not count. {html_line(LEGEND)}.</p>",
        "<h2>Each test, the most slowed first</h2>",
        html_table(
            ["Test", "Runs, oldest first", "Median reply time", "This run", "Usually"],
            (_test_row(course, trend) for course in sorted(trend.courses, key=_slowing, reverse=True)),
        ),
        "<h2>Each run, the newest first</h2>",
        html_table(
            ["Run", "Started (UTC)", "Tests", "Replies", "First text", "Median", "90th percentile", "Labels"],
            reversed(runs),
        ),
    ]
    return figures_page(TITLE, body)


def course_html(course: Course) -> str:
    """For a test's description, in which Allure 2 keeps no style and no drawing."""
    lines = [f"<b>Flaky:</b> {html_line(str(course.flakiness))}."] if course.flakiness else []
    if any(course.entries[:-1]):
        lines.append(f"Runs, oldest first: {html_line(signs(course))}")
        if median(course.medians) is not None:
            lines.append(f"Reply time: {html_line(bars(course.medians))} {now_and_before(course.medians)}")
    return f"<p>{'<br>'.join(lines)}</p>" if lines else ""


def _slowing(course: Course) -> float:
    now, before = course.medians[-1], median(course.medians[:-1])
    return float("-inf") if now is None or before is None else now - before


def _test_row(course: Course, trend: Trend) -> list[str]:
    times = course.medians
    drawn = f'<span class="bars">{html_line(bars(times))}</span>'
    return [html_line(course.name), _strip(course, trend), drawn, seconds(times[-1]), seconds(median(times[:-1]))]


def _run_row(number: int, point: Point) -> list[str]:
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


def _strip(course: Course, trend: Trend) -> str:
    cells = []
    for entry, point in zip(course.entries, trend.points, strict=True):
        kind = "mixed" if sign(entry) == MIXED else entry.verdict if entry else "skipped"
        cells.append(f'<span class="{kind}{" outage" * point.is_an_outage}">{html_line(sign(entry))}</span>')
    return f'<span class="strip">{"".join(cells)}</span>'
