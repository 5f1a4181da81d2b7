"""Present the results of a load test on the terminal and as a page with charts, and save them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from chatproof.errors import InputError
from chatproof.features.load.results import CheckCounts, LoadReport, LoadSettings, MarkerCounts, TimelineInterval
from chatproof.reports import charts
from chatproof.reports.charts import Series, html_line, html_table
from chatproof.reports.folder import OutputFolder
from chatproof.reports.full_disk import check_for_room
from chatproof.reports.lock import locked
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.reports.wording import SIGNS, counted
from chatproof.reports.written_files import WrittenFiles

FIGURES, PAGE = "load.json", "load.html"
_MAX_ROWS = 5
_LONGEST_CELL = 200
_LONGEST_LINE = 600
_MAX_MARKS = 12
_LONGEST_UNBROKEN = 40


class _Table(NamedTuple):
    """A table for the terminal and the page alike. No cell is escaped yet."""

    title: str
    headings: list[str]
    rows: list[list[str]]


@contextmanager
def emptied_folder(folder: Path) -> Iterator[None]:
    """Lock and clear the folder before anything is sent: the results need room, and old ones must not pass for new."""
    output = OutputFolder(folder, history=folder)
    with locked(folder, "a load test"):
        output.check_room([folder / FIGURES, folder / PAGE], [])
        output.clear(kind="")
        check_for_room(folder)
        yield


def save_report(report: LoadReport, folder: Path) -> None:
    figures = f"{as_json(report.model_dump(mode='json'), indent=1)}\n"
    for path, content in {folder / FIGURES: figures, folder / PAGE: html_page(report)}.items():
        try:
            WrittenFiles(folder).write(path, content.encode())
        except OSError as error:
            raise InputError(f"{path}: could not be written: {error.strerror}") from None


def heading(settings: LoadSettings) -> str:
    workers = f", from {settings.workers} workers" if settings.workers > 1 else ""
    users = counted(settings.users, "user")
    return f"{users} for {settings.duration_s:g} s over {settings.channel} at {settings.url}{workers}"


def terminal_text(report: LoadReport) -> str:
    times = _times_table(report)
    paragraphs = [
        [f"{label:>8}  {one_line(text, _LONGEST_LINE)}" for label, text in _overview(report)],
        [f"  {name:<14}{''.join(f'{cell:>10}' for cell in cells)}" for name, *cells in [times.headings, *times.rows]],
        *(list(_as_a_list(table)) for table in _problem_tables(report)),
        [f"Warning: {one_line(warning, _LONGEST_LINE)}" for warning in report.warnings],
        [f"{SIGNS[verdict]} {one_line(text, _LONGEST_LINE)}" for verdict, text in _verdict_reasons(report)],
        [f"The load test {'is broken' if report.verdict == 'broken' else report.verdict}."],
    ]
    return for_terminal("\n\n".join("\n".join(lines) for lines in paragraphs if lines))


def html_page(report: LoadReport) -> str:
    settings, skipped = report.settings, [list(pair) for pair in report.skipped.items()]
    started = f"Started {report.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
    pace = f"The users came within {settings.ramp_up_s:g} s, and paused {settings.think_s:g} s between messages"
    reasons = _verdict_reasons(report)
    body = [
        f'<h1>Load test: <span class="{report.verdict}">{report.verdict}</span></h1>',
        f'<p>{html_line(heading(settings))}</p><p class="note">{started}. {pace}.</p><p>',
        *(f'<span class="{kind}">{html_line(f"{SIGNS[kind]} {text}")}</span><br>' for kind, text in reasons),
        "</p>",
        *(f'<p class="broken">Warning: {html_line(warning)}</p>' for warning in report.warnings),
        html_table([], ([f"<b>{label}</b>", html_line(text)] for label, text in _overview(report))),
        *map(_html_table, [_times_table(report), *_problem_tables(report)]),
        *_charts(report.timeline),
        _html_table(_probes_table(report)),
        _html_table(_Table("Not played", ["Probe", "Why"], skipped)) if skipped else "",
    ]
    return charts.figures_page(f"Load test: {report.verdict}", body)


def _overview(report: LoadReport) -> list[tuple[str, str]]:
    counts = report.counts
    replies = f"{counts.finished:,} finished in {report.elapsed_s:.1f} s, {report.replies_per_s:.1f} a second"
    held_back = f"; {counted(counts.held_back, 'question')} held back" if counts.held_back else ""
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in report.errors.items())
    share = _percent(counts.errors, counts.errors + counts.finished)
    return [
        ("Replies", f"{replies}, in {counted(counts.conversations, 'conversation')}{held_back}"),
        ("At once", f"up to {counts.most_awaited:,} awaited, and {counts.most_streaming:,} streaming"),
        ("Errors", f"{counts.errors:,} ({share}): {kinds}" if counts.errors else "none"),
        ("Checks", _checks_line(report.checks)),
        ("Markers", _markers_line(report.markers)),
    ]


def _checks_line(checks: CheckCounts) -> str:
    share = _percent(checks.passed, checks.checked)
    parts = [f"{checks.passed:,} of {checks.checked:,} passed ({share})" if checks.checked else "none was made"]
    parts += [f"{checks.undecided:,} undecided"] if checks.undecided else []
    parts += [f"{checks.barely_checked:,} of those that passed had only to be no refusal"] * bool(checks.barely_checked)
    parts += [f"{checks.unchecked:,} had no rule check"] if checks.unchecked else []
    parts += [f"left out, as they need a model or spans: {', '.join(checks.left_out)}"] if checks.left_out else []
    return "; ".join(parts)


def _markers_line(markers: MarkerCounts) -> str:
    if markers.leaks is None:
        return f"{markers.sent:,} sent and none repeated, so a mix-up could not be seen"
    leaks = counted(markers.leaks, "reply", "replies") if markers.leaks else "no reply"
    return f"{markers.sent:,} sent, {markers.repeated:,} repeated; {leaks} had another conversation's"


def _verdict_reasons(report: LoadReport) -> Iterator[tuple[str, str]]:
    """Yield what the verdict rests on, each with its own verdict."""
    if report.markers.leaks:
        yield "failed", f"mixed-up conversations: {counted(report.markers.leaks, 'reply', 'replies')}"
    yield from ((one.verdict, f"{one.name}: {one.reason}") for one in report.thresholds)
    yield from (("broken", doubt) for doubt in report.doubts)


def _times_table(report: LoadReport) -> _Table:
    times = {"to first text": report.first_text_s, "to the end": report.reply_s}
    rows = [[name, *map(_seconds, [one.p50, one.p95, one.p99, one.max])] for name, one in times.items()]
    return _Table("Times", ["", "p50", "p95", "p99", "slowest"], rows)


def _problem_tables(report: LoadReport) -> list[_Table]:
    """Return the tables of leaks, errors and failed checks that have a row. A row's last cell is a long text."""
    leaks = []
    for leak in report.markers.examples:
        shown_to = f"user {leak.user}, {leak.probe}, turn {leak.turn}"
        leaks.append([f"{leak.at_s:.1f} s", shown_to, f"user {leak.from_user}, {leak.from_probe}", leak.reply])
    causes = [[f"{cause.count:,}", cause.kind, cause.reason] for cause in report.causes]
    misses = [
        [f"{miss.count:,}", f"{miss.probe}, turn {miss.turn}", f"{miss.check}: {miss.reason}", miss.reply]
        for miss in report.misses
    ]
    tables = [
        _Table("Replies with another conversation's marker", ["Asked at", "Shown to", "Marker of", "Reply"], leaks),
        _Table("Errors", ["Times", "Kind", "Reason"], causes),
        _Table("Checks that did not pass", ["Times", "Probe", "Check", "First such reply"], misses),
    ]
    return [table for table in tables if table.rows]


def _probes_table(report: LoadReport) -> _Table:
    rows = []
    for probe in report.probes:
        times = probe.first_text_s.p50, probe.first_text_s.p95, probe.reply_s.p50, probe.reply_s.p95
        rows.append([probe.id, f"{probe.finished:,}", f"{probe.passed:,}", f"{probe.errors:,}", *map(_seconds, times)])
    headings = ["Probe", "Finished", "Passed", "Errors", "First text p50", "p95", "End p50", "p95"]
    return _Table("Each probe", headings, rows)


def _seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f} s"


def _percent(part: int, whole: int) -> str:
    """Write a share without ever rounding it to all or to none."""
    tenths = math.floor(1000 * part / whole) if whole else 0
    return "under 0.1%" if part and not tenths else f"{tenths / 10:g}%"


def _as_a_list(table: _Table) -> Iterator[str]:
    yield table.title
    for first, *cells, last in table.rows[:_MAX_ROWS]:
        yield f"{first:>8}  {'; '.join(one_line(cell, _LONGEST_CELL) for cell in cells)}"
        yield f"{'':>8}  │ {one_line(last, _LONGEST_CELL)}"
    if len(table.rows) > _MAX_ROWS:
        yield f"{'':>8}  and {len(table.rows) - _MAX_ROWS} more on the page"


def _html_table(table: _Table) -> str:
    return f"<h2>{table.title}</h2>{html_table(table.headings, ([*map(_html_cell, row)] for row in table.rows))}"


def _html_cell(text: str) -> str:
    """Escape a cell, and let it break anywhere if it has a long word, which would widen the page."""
    is_wide = any(len(word) > _LONGEST_UNBROKEN for word in text.split())
    return f'<span style="overflow-wrap:anywhere">{html_line(text)}</span>' if is_wide else html_line(text)


def _charts(timeline: Sequence[TimelineInterval]) -> Iterator[str]:
    if not timeline:
        return
    whole_s = timeline[-1].until_s
    step_s = charts.round_step(whole_s / _MAX_MARKS)

    def x_of(at_s: float) -> float:
        return charts.LEFT + (charts.RIGHT - charts.LEFT) * at_s / whole_s

    xs = [x_of((start + end) / 2) for start, end in pairwise([0, *(one.until_s for one in timeline)])]
    marks = [charts.x_mark(x_of(step_s * step), f"{step_s * step:g} s") for step in range(int(whole_s / step_s) + 1)]

    def chart(title: str, series: list[Series], unit: str, least: float) -> str:
        label = f"{title}, over the length of the test; load.json has the figures"
        return f"<h2>{title}</h2>{charts.line_chart(series, xs, marks, label, unit=unit, least=least)}"

    for title, times in (
        ("Time to first text", [one.first_text_s for one in timeline]),
        ("Time to the end", [one.reply_s for one in timeline]),
    ):
        slowest = Series("low", "slowest", [one.max for one in times])
        p95, p50 = Series("high", "p95", [one.p95 for one in times]), Series("main", "p50", [one.p50 for one in times])
        yield chart(title, [slowest, p95, p50], " s", 0.1)
    finished = Series("main", "finished replies", [one.replies_per_s for one in timeline])
    yield chart("Replies a second", [finished, Series("bad", "errors", [one.errors_per_s for one in timeline])], "", 1)
    yield chart("Users", [Series("main", "users", [one.users for one in timeline])], "", 5)
    yield '<p class="note">A reply is drawn where it ended. A line has a gap where there were too few replies.</p>'
