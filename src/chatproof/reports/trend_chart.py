"""Reply time over runs, drawn as SVG."""

import math
from collections.abc import Iterator
from itertools import groupby

from chatproof.reports.trend import Point

_WIDTH, _HEIGHT = 820, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 790, 40, 236
_MOST_NUMBERS = 15


def chart(points: list[Point]) -> str:
    """The runs are evenly spaced and numbered, as in the table of runs."""
    series = [
        ("p90", "whole reply, 90th percentile", [point.p90 for point in points]),
        ("median", "whole reply, median", [point.median for point in points]),
        ("first", "first text, median", [point.first_text for point in points]),
    ]
    highest = max([0.1, *(value for _, _, values in series for value in values if value)])
    step = _round_step(highest / 5)
    steps = math.ceil(highest / step)
    width = (_RIGHT - _LEFT) / len(points)
    xs = [_LEFT + width * (index + 0.5) for index in range(len(points))]

    def y_of(seconds: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * max(seconds, 0) / (steps * step)

    parts = list(_runs(points, xs, width))
    for seconds in (step * number for number in range(steps + 1)):
        y = y_of(seconds)
        parts.append(f'<path class="grid" d="M{_LEFT} {y:.1f}H{_RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{seconds:g} s</text>')
    for place, (kind, title, values) in enumerate(series):
        key = _LEFT + 230 * place
        spots = [None if value is None else (x, y_of(value)) for x, value in zip(xs, values, strict=True)]
        parts.append(f'<g class="{kind}"><path d="M{key} 14h24"/>{"".join(_line(spots))}</g>')
        parts.append(f'<text x="{key + 30}" y="18">{title}</text>')
    label = "Reply time over runs; the table of runs has the figures"
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _runs(points: list[Point], xs: list[float], width: float) -> Iterator[str]:
    every = math.ceil(len(points) / _MOST_NUMBERS)
    for index, (point, x) in enumerate(zip(points, xs, strict=True)):
        edge = x - width / 2
        if point.is_an_outage:
            yield f'<rect class="outage" x="{edge:.1f}" y="{_TOP}" width="{width:.1f}" height="{_BOTTOM - _TOP}"/>'
        if index and point.run.snapshot.labels != points[index - 1].run.snapshot.labels:
            yield f'<path class="change" d="M{edge:.1f} {_TOP}V{_BOTTOM}"/>'
        if (len(points) - 1 - index) % every == 0:
            yield f'<text x="{x:.1f}" y="{_BOTTOM + 20}" text-anchor="middle">{index + 1}</text>'


def _line(spots: list[tuple[float, float] | None]) -> Iterator[str]:
    """With a gap where a run has no time."""
    for _, stretch in groupby(spots, key=bool):
        if known := [spot for spot in stretch if spot]:
            yield f'<path d="M{"L".join(f"{x:.1f} {y:.1f}" for x, y in known)}"/>'
            yield from (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in known)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
