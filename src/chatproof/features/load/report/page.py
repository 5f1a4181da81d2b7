"""A load test's outcome as HTML, with its charts."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from itertools import pairwise

from chatproof.features.load.data import Interval, LoadReport, Times
from chatproof.features.load.report.tables import Table, findings, heading, overview, probes, rulings, times
from chatproof.reports.figures_page import figures_page, html_line, html_table
from chatproof.reports.line_chart import LEFT, RIGHT, Series, line_chart, round_step, x_mark
from chatproof.reports.turns import SIGNS

_MOST_MARKS = 12
_LONGEST_UNBROKEN = 40


def load_page(report: LoadReport) -> str:
    settings, skipped = report.settings, [list(pair) for pair in report.skipped.items()]
    started = f"Started {report.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
    pace = f"The users came within {settings.ramp_up_s:g} s, and paused {settings.think_s:g} s between messages"
    body = [
        f'<h1>Load test: <span class="{report.verdict}">{report.verdict}</span></h1>',
        f'<p>{html_line(heading(settings))}</p><p class="note">{started}. {pace}.</p><p>',
        *(f'<span class="{kind}">{html_line(f"{SIGNS[kind]} {text}")}</span><br>' for kind, text in rulings(report)),
        "</p>",
        *(f'<p class="broken">Warning: {html_line(warning)}</p>' for warning in report.warnings),
        html_table([], ([f"<b>{label}</b>", html_line(text)] for label, text in overview(report))),
        *map(_table, [times(report), *findings(report)]),
        *_charts(report.timeline),
        _table(probes(report)),
        _table(Table("Not played", ["Probe", "Why"], skipped)) if skipped else "",
    ]
    return figures_page(f"Load test: {report.verdict}", body)


def _table(table: Table) -> str:
    return f"<h2>{table.title}</h2>{html_table(table.heads, ([*map(_cell, row)] for row in table.rows))}"


def _cell(text: str) -> str:
    """A reply may be one long word, which would widen the page."""
    is_wide = any(len(word) > _LONGEST_UNBROKEN for word in text.split())
    return f'<span style="overflow-wrap:anywhere">{html_line(text)}</span>' if is_wide else html_line(text)


def _charts(timeline: Sequence[Interval]) -> Iterator[str]:
    if not timeline:
        return
    rates = [
        Series("main", "finished replies", [one.replies_per_s for one in timeline]),
        Series("bad", "errors", [one.errors_per_s for one in timeline]),
    ]
    charts = [
        ("Time to first text", _percentiles([one.first_text_s for one in timeline]), " s", 0.1),
        ("Time to the end", _percentiles([one.reply_s for one in timeline]), " s", 0.1),
        ("Replies a second", rates, "", 1),
        ("Users", [Series("main", "users", [one.users for one in timeline])], "", 5),
    ]
    whole_s = timeline[-1].until_s
    step_s = round_step(whole_s / _MOST_MARKS)

    def x_of(at_s: float) -> float:
        return LEFT + (RIGHT - LEFT) * at_s / whole_s

    xs = [x_of((start + end) / 2) for start, end in pairwise([0, *(one.until_s for one in timeline)])]
    marks = [x_mark(x_of(step_s * index), f"{step_s * index:g} s") for index in range(int(whole_s / step_s) + 1)]
    for title, series, unit, least in charts:
        label = f"{title}, over the length of the test; load.json has the figures"
        yield f"<h2>{title}</h2>{line_chart(series, xs, marks, label, unit=unit, least=least)}"
    yield '<p class="note">A reply is drawn where it ended. A line has a gap where there were too few replies.</p>'


def _percentiles(intervals: Sequence[Times]) -> list[Series]:
    return [
        Series("low", "slowest", [one.max for one in intervals]),
        Series("high", "p95", [one.p95 for one in intervals]),
        Series("main", "p50", [one.p50 for one in intervals]),
    ]
