"""Reply time over runs, drawn as SVG."""

import math
from collections.abc import Iterator

from chatproof.reports.line_chart import BOTTOM, LEFT, RIGHT, TOP, Series, line_chart, x_mark
from chatproof.reports.trend.figures import Point

_MOST_NUMBERS = 15


def chart(points: list[Point]) -> str:
    """The runs are evenly spaced and numbered, as in the table of runs."""
    series = [
        Series("high", "whole reply, 90th percentile", [point.p90 for point in points]),
        Series("main", "whole reply, median", [point.median for point in points]),
        Series("low", "first text, median", [point.first_text for point in points]),
    ]
    width = (RIGHT - LEFT) / len(points)
    xs = [LEFT + width * (index + 0.5) for index in range(len(points))]
    label = "Reply time over runs; the table of runs has the figures"
    return line_chart(series, xs, _runs(points, xs, width), label, unit=" s", least=0.1)


def _runs(points: list[Point], xs: list[float], width: float) -> Iterator[str]:
    every = math.ceil(len(points) / _MOST_NUMBERS)
    for index, (point, x) in enumerate(zip(points, xs, strict=True)):
        edge = x - width / 2
        if point.is_an_outage:
            yield f'<rect class="outage" x="{edge:.1f}" y="{TOP}" width="{width:.1f}" height="{BOTTOM - TOP}"/>'
        if index and point.run.snapshot.labels != points[index - 1].run.snapshot.labels:
            yield f'<path class="change" d="M{edge:.1f} {TOP}V{BOTTOM}"/>'
        if (len(points) - 1 - index) % every == 0:
            yield x_mark(x, str(index + 1))
