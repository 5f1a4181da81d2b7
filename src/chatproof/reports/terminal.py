"""A conversation as text, in colour where the terminal has it."""

import io
from collections.abc import Iterator

from chatproof.model.result import Attempt, TurnResult
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.wording import (
    COLOURS,
    SIGNS,
    backend_summary,
    highlighted,
    no_text,
    question_of,
    reason_of,
    timings,
)

_STYLES = {"wanted": "bold green", "forbidden": "bold red"}
_MARGIN = 11

# A label, and stretches of text with their styles.
_Row = tuple[str, list[tuple[str, str]]]


def conversation_text(attempt: Attempt, *, colour: bool = False, width: int | None = None) -> str:
    """Returns the questions, replies and checks of a conversation. Without a width, no line is wrapped."""
    turns = [_rows(turn, colour) for turn in attempt.turns]
    if colour or width:
        return _drawn(turns, colour, width)
    return "\n\n".join("\n".join(_plain_lines(rows)) for rows in turns)


def labelled_text(rows: list[tuple[str, str]], width: int | None) -> str:
    """Lays out other texts like a conversation's, each beside its label."""
    return _drawn([[(label, [(for_terminal(text), "")]) for label, text in rows]], False, width)


def _plain_lines(rows: list[_Row]) -> Iterator[str]:
    for label, stretches in rows:
        for index, line in enumerate("".join(text for text, _ in stretches).split("\n")):
            yield _margin(label, index) + line.rstrip()


def _drawn(turns: list[list[_Row]], colour: bool, width: int | None) -> str:
    # Here, as it is slow to load and a run that passes does without.
    from rich.console import Console
    from rich.text import Text

    output = io.StringIO()
    console = Console(file=output, force_terminal=colour, color_system="standard" if colour else None, no_color=False)
    for number, rows in enumerate(turns):
        console.line(1 if number else 0)
        for label, stretches in rows:
            text = Text.assemble(*stretches)
            lines = text.wrap(console, max(width - _MARGIN, 20)) if width else text.split(allow_blank=True)
            for index, line in enumerate(lines):
                line.rstrip()
                console.print(Text.assemble((_margin(label, index), "dim"), line), soft_wrap=True)
    return output.getvalue().rstrip("\n")


def _margin(label: str, line: int) -> str:
    # The bar on every line keeps a reply from posing as the report's own output.
    return f"{'' if line else label:>8} │ "


def _rows(turn: TurnResult, colour: bool) -> list[_Row]:
    reply, whole = turn.reply, for_terminal(turn.reply.text)
    text = [(for_terminal(part), _STYLES.get(kind or "", "")) for part, kind in highlighted(turn)] if colour else []
    if "".join(part for part, _ in text) != whole:  # no colour, or a highlight split something that must be spelt out
        text = [(whole, "")]
    rows = [("Question", [(for_terminal(question_of(reply)), "")]), ("Reply", text or [(no_text(reply), "dim")])]
    if timing := timings(reply):
        rows.append(("", [(timing, "dim")]))
    if backend := backend_summary(turn):
        rows.append(("Backend", [(for_terminal(backend), "dim")]))
    for index, check in enumerate(turn.checks):
        line = for_terminal(f"{SIGNS[check.verdict]} {check.name}: {reason_of(check)}")
        rows.append(("" if index else "Checks", [(line, COLOURS[check.verdict])]))
    return rows
