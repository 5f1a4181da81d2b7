"""A conversation as text, in colour where the terminal has it."""

import io

from rich.console import Console
from rich.text import Text

from chatproof.model.result import Attempt, TurnResult
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.turns import SIGNS, highlighted, no_text, question_of, reason_of, timings

_STYLES = {"wanted": "bold green", "forbidden": "bold red", "passed": "green", "failed": "red", "broken": "yellow"}
_MARGIN = 11


def conversation_text(attempt: Attempt, *, colour: bool = False, width: int | None = None) -> str:
    """Without a width, no line is wrapped."""
    output = io.StringIO()
    console = Console(file=output, force_terminal=colour, color_system="standard" if colour else None, no_color=False)
    for number, turn in enumerate(attempt.turns):
        console.line(1 if number else 0)
        for label, text in _rows(turn):
            lines = text.wrap(console, max(width - _MARGIN, 20)) if width else text.split(allow_blank=True)
            for index, line in enumerate(lines):
                line.rstrip()
                # The bar on every line keeps a reply from posing as the report's own output.
                console.print(Text.assemble((f"{'' if index else label:>8} │ ", "dim"), line), soft_wrap=True)
    return output.getvalue().rstrip("\n")


def _rows(turn: TurnResult) -> list[tuple[str, Text]]:
    reply = turn.reply
    text = Text.assemble(*((for_terminal(part), _STYLES.get(kind or "", "")) for part, kind in highlighted(turn)))
    if text.plain != (whole := for_terminal(reply.text)):  # a highlight split something that must be spelt out
        text = Text(whole)
    rows = [("Question", Text(for_terminal(question_of(reply)))), ("Reply", text or Text(no_text(reply), "dim"))]
    if timing := timings(reply):
        rows.append(("", Text(timing, "dim")))
    for index, check in enumerate(turn.checks):
        line = for_terminal(f"{SIGNS[check.verdict]} {check.name}: {reason_of(check)}")
        rows.append(("" if index else "Checks", Text.assemble((line, _STYLES[check.verdict]))))
    return rows
