"""The trend in plain text: for the terminal, and for the places where Allure would strip a drawing."""

from collections.abc import Sequence

from chatproof.model.history import Entry
from chatproof.reports.safe_text import for_terminal, one_line
from chatproof.reports.trend.figures import Course, Trend, median
from chatproof.reports.turns import SIGNS

MIXED, _ABSENT = "±", "·"
LEGEND = (
    f"{SIGNS['passed']} passed, {SIGNS['failed']} failed, {MIXED} both, {SIGNS['broken']} broken, {_ABSENT} not run"
)
_BARS = "▁▂▃▄▅▆▇█"


def trend_lines(trend: Trend) -> list[str]:
    """Safe to print: what could not be read, the reply time and the flaky tests. Empty for a sabotage run."""
    lines = [f"Warning: in the history, {notice}" for notice in trend.notices]
    if len(trend.points) > 1:
        lines.append(f"Median reply time: {now_and_before([point.median for point in trend.points])}.")
    if flaky := trend.flaky:
        lines.append(f"Flaky in {span(trend)}:")
        lines += [f"  {one_line(course.name, 200)}: {course.flakiness}" for course in flaky]
    elif len(trend.points) > 1:
        lines.append(f"No test is flaky in {span(trend)}.")
    return [for_terminal(line) for line in lines]


def span(trend: Trend) -> str:
    return f"the last {len(trend.points)} runs" if len(trend.points) > 1 else "this run"


def seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f} s"


def now_and_before(times: Sequence[float | None]) -> str:
    now = "no finished reply" if times[-1] is None else seconds(times[-1])
    before = median(times[:-1])
    return now if before is None else f"{now} now, usually {seconds(before)}"


def bars(times: Sequence[float | None]) -> str:
    """From zero, so that a steady time looks steady."""
    top = max([0.001, *filter(None, times)])
    return "".join(_ABSENT if one is None else _BARS[round(max(one, 0) / top * (len(_BARS) - 1))] for one in times)


def signs(course: Course) -> str:
    return "".join(map(sign, course.entries))


def sign(entry: Entry | None) -> str:
    if entry and entry.passed and entry.failed:
        return MIXED
    return SIGNS.get(entry.verdict, _ABSENT) if entry else _ABSENT
