"""A load test's figures in words, for the terminal and the page alike. No cell is escaped yet."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from chatproof.features.load.data import Checks, LoadReport, LoadSettings, Markers, Times
from chatproof.reports.wording import counted


@dataclass(frozen=True)
class Table:
    title: str
    heads: list[str]
    rows: list[list[str]]


def heading(settings: LoadSettings) -> str:
    workers = f", from {settings.workers} workers" if settings.workers > 1 else ""
    users = counted(settings.users, "user")
    return f"{users} for {settings.duration_s:g} s over {settings.channel} at {settings.url}{workers}"


def overview(report: LoadReport) -> list[tuple[str, str]]:
    counts = report.counts
    replies = f"{counts.finished:,} finished in {report.elapsed_s:.1f} s, {report.replies_per_s:.1f} a second"
    held_back = f"; {counted(counts.held_back, 'question')} held back" if counts.held_back else ""
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in report.errors.items())
    share = _percent(counts.errors, counts.errors + counts.finished)
    return [
        ("Replies", f"{replies}, in {counted(counts.conversations, 'conversation')}{held_back}"),
        ("At once", f"up to {counts.most_awaited:,} awaited, and {counts.most_streaming:,} streaming"),
        ("Errors", f"{counts.errors:,} ({share}): {kinds}" if counts.errors else "none"),
        ("Checks", _checks(report.checks)),
        ("Markers", _markers(report.markers)),
    ]


def times(report: LoadReport) -> Table:
    rows = [["to first text", *_percentiles(report.first_text_s)], ["to the end", *_percentiles(report.reply_s)]]
    return Table("Times", ["", "p50", "p95", "p99", "slowest"], rows)


def findings(report: LoadReport) -> list[Table]:
    """Those that have a row. The last cell of each is a long text."""
    leaks = [
        [
            f"{leak.at_s:.1f} s",
            f"user {leak.user}, {leak.probe}, turn {leak.turn}",
            f"user {leak.from_user}, {leak.from_probe}",
            leak.reply,
        ]
        for leak in report.markers.examples
    ]
    causes = [[f"{cause.count:,}", cause.kind, cause.reason] for cause in report.causes]
    misses = [
        [f"{miss.count:,}", f"{miss.probe}, turn {miss.turn}", f"{miss.check}: {miss.reason}", miss.reply]
        for miss in report.misses
    ]
    tables = [
        Table("Replies with another conversation's marker", ["Asked at", "Shown to", "Marker of", "Reply"], leaks),
        Table("Errors", ["Times", "Kind", "Reason"], causes),
        Table("Checks that did not pass", ["Times", "Probe", "Check", "First such reply"], misses),
    ]
    return [table for table in tables if table.rows]


def probes(report: LoadReport) -> Table:
    rows = [
        [
            probe.id,
            *(f"{count:,}" for count in (probe.finished, probe.passed, probe.errors)),
            *(_seconds(one) for each in (probe.first_text_s, probe.reply_s) for one in (each.p50, each.p95)),
        ]
        for probe in report.probes
    ]
    heads = ["Probe", "Finished", "Passed", "Errors", "First text p50", "p95", "End p50", "p95"]
    return Table("Each probe", heads, rows)


def rulings(report: LoadReport) -> Iterator[tuple[str, str]]:
    """What the verdict rests on, each with its own."""
    if report.markers.leaks:
        yield "failed", f"mixed-up conversations: {counted(report.markers.leaks, 'reply', 'replies')}"
    yield from ((one.verdict, f"{one.name}: {one.reason}") for one in report.thresholds)
    yield from (("broken", doubt) for doubt in report.doubts)


def _checks(checks: Checks) -> str:
    share = _percent(checks.passed, checks.checked)
    parts = [f"{checks.passed:,} of {checks.checked:,} passed ({share})" if checks.checked else "none was made"]
    parts += [f"{checks.undecided:,} undecided"] if checks.undecided else []
    parts += [f"{checks.barely_checked:,} of those that passed had only to be no refusal"] * bool(checks.barely_checked)
    parts += [f"{checks.unchecked:,} had no rule check"] if checks.unchecked else []
    parts += [f"left out, as they need a model or spans: {', '.join(checks.left_out)}"] if checks.left_out else []
    return "; ".join(parts)


def _markers(markers: Markers) -> str:
    if markers.leaks is None:
        return f"{markers.sent:,} sent and none repeated, so a mix-up could not be seen"
    leaks = counted(markers.leaks, "reply", "replies") if markers.leaks else "no reply"
    return f"{markers.sent:,} sent, {markers.repeated:,} repeated; {leaks} had another conversation's"


def _percentiles(times: Times) -> list[str]:
    return list(map(_seconds, [times.p50, times.p95, times.p99, times.max]))


def _seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f} s"


def _percent(part: int, whole: int) -> str:
    """Never rounded to all or to none."""
    tenths = math.floor(1000 * part / whole) if whole else 0
    return "under 0.1%" if part and not tenths else f"{tenths / 10:g}%"
