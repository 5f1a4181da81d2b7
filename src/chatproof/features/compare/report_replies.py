"""An old and a new reply, side by side or, in a narrow terminal, one above the other."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from chatproof.features.compare.data import Example
from chatproof.reports.safe_text import for_terminal, terminal_line
from chatproof.reports.turns import COLOURS, SIGNS

_NARROWEST_FOR_TWO = 80
_LONGEST_REPLY = 1200
_MOST_LINES = 30
_LONGEST_REASON = 400
# On every line, so that a reply cannot pose as the report's own output.
_BAR = Text("  │ ", style="dim")


def side_by_side(old: Example | None, new: Example | None, console: Console) -> Iterator[Text]:
    sides = [(title, example) for title, example in [("OLD", old), ("NEW", new)] if example]
    questions = list(dict.fromkeys(example.question for _, example in sides if example.question.strip()))
    for question in questions[-1:]:
        yield from map(
            _barred, Text(f"Question: {terminal_line(question, 300)}").wrap(console, console.width - len(_BAR))
        )
    if len(sides) == 2 and console.width >= _NARROWEST_FOR_TWO:
        width = console.width // 2 - len(_BAR)
        lefts, rights = (_column(title, example, console, width) for title, example in sides)
        for left, right in zip_longest(lefts, rights, fillvalue=Text()):
            yield Text.assemble(_BAR, left, " " * (width - left.cell_len), _BAR, right)
    else:
        for title, example in sides:
            yield from map(_barred, _column(title, example, console, console.width - len(_BAR)))


def _column(title: str, example: Example, console: Console, width: int) -> list[Text]:
    style = COLOURS[example.verdict]
    took = f", {example.total_s:.2f} s" if example.total_s is not None else ""
    absent = f"({terminal_line(example.outcome, 20).replace('_', ' ') or 'no conversation'})"
    reasons = [
        f"{SIGNS[example.verdict]} {terminal_line(line, _LONGEST_REASON)}" for line in example.reason.splitlines()[:5]
    ]
    parts = [
        Text.assemble((title, "bold"), " (", (example.verdict, style), f"{took})"),
        Text(_shortened(example.text)) if example.text.strip() else Text(absent, style="dim"),
        *(Text(reason, style=style) for reason in reasons),
    ]
    lines = [line for part in parts for line in part.wrap(console, width, overflow="fold")]
    for line in lines:
        line.rstrip()
    return lines


def _shortened(text: str) -> str:
    start = "\n".join(text[:_LONGEST_REPLY].split("\n")[:_MOST_LINES])
    return for_terminal(start if start == text else f"{start}... ({len(text):,} characters)")


def _barred(line: Text) -> Text:
    return Text.assemble(_BAR, line)
