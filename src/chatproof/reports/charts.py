"""Draws line charts as SVG, tables, and a page of them. No script, link or image: a viewer might run or load it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import Literal

from chatproof.reports.safe_text import for_html, one_line

LEFT, RIGHT, TOP, BOTTOM = 56, 790, 40, 236
_WIDTH, _HEIGHT = 820, 270


@dataclass(frozen=True)
class Series:
    """One line of a chart. `style` is its class in figures.css."""

    style: Literal["high", "main", "low", "bad"]
    title: str
    values: Sequence[float | None]


def line_chart(
    series: Sequence[Series], xs: Sequence[float], under: Iterable[str], label: str, *, unit: str, least: float
) -> str:
    """Draws the series over `under`, which has the marks of the x axis. The scale goes up to `least` or more."""
    highest = max([least, *(value for one in series for value in one.values if value)])
    step = round_step(highest / 5)
    steps = math.ceil(highest / step)

    def y_of(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * max(value, 0) / (steps * step)

    parts = list(under)
    for value in (step * number for number in range(steps + 1)):
        y = y_of(value)
        parts.append(f'<path class="grid" d="M{LEFT} {y:.1f}H{RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y + 4:.1f}" text-anchor="end">{value:g}{unit}</text>')
    for place, one in enumerate(series):
        key = LEFT + 230 * place
        parts.append(f'<g class="{one.style}"><path d="M{key} 14h24"/>')
        # The line has a gap where there is no value.
        for _, stretch in groupby(zip(xs, one.values, strict=True), key=lambda spot: spot[1] is None):
            if spots := [(x, y_of(value)) for x, value in stretch if value is not None]:
                parts.append(f'<path d="M{"L".join(f"{x:.1f} {y:.1f}" for x, y in spots)}"/>')
                parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in spots]
        parts.append(f'</g><text x="{key + 30}" y="18">{one.title}</text>')
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def x_mark(x: float, text: str) -> str:
    """Draws a label below the x axis."""
    return f'<text x="{x:.1f}" y="{BOTTOM + 20}" text-anchor="middle">{text}</text>'


def round_step(least: float) -> float:
    """Returns the first of ..., 0.5, 1, 2, 5, 10, ... that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


def figures_page(title: str, body: Iterable[str]) -> str:
    """Returns a whole page around these pieces of HTML."""
    style = (files(__package__) / "figures.css").read_text(encoding="utf-8")
    return f'<!doctype html><title>{title}</title><div class="figures"><style>{style}</style>{"".join(body)}</div>'


def html_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a table of cells that are HTML already."""
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def html_line(text: str) -> str:
    """Returns the text as one line of HTML."""
    return for_html(one_line(text, 500))
