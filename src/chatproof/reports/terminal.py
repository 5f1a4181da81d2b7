"""A conversation as text, in colour where the terminal has it."""

import io

from chatproof.model.result import Attempt, TurnResult
from chatproof.reports import wording
from chatproof.reports.safe_text import for_terminal

_STYLES = {"wanted": "bold green", "forbidden": "bold red"}
_MARGIN = 11

# A label, and stretches of text with their styles.
_Row = tuple[str, list[tuple[str, str]]]


def conversation_text(attempt: Attempt, *, colour: bool = False, width: int | None = None) -> str:
    """Returns the questions, replies and checks of a conversation. Without a width, no line is wrapped."""
    turns = [_rows(turn, colour) for turn in attempt.turns]
    for rows, place in zip(turns, attempt.places, strict=True) if len(turns) > 1 else []:
        rows.insert(0, ("", [(place, "dim")]))
    if colour or width:
        return _drawn(turns, colour, width)
    lines = []
    for rows in turns:
        lines.append("")
        for label, stretches in rows:
            whole = "".join(text for text, _ in stretches)
            lines += [_margin(label, index) + line.rstrip() for index, line in enumerate(whole.split("\n"))]
    return "\n".join(lines[1:])


def labelled_text(rows: list[tuple[str, str]], width: int | None) -> str:
    """Lays out other texts like a conversation's, each beside its label."""
    return _drawn([[(label, [(for_terminal(text), "")]) for label, text in rows]], False, width)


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
    stretches = wording.highlighted(turn) if colour else []
    text = [(for_terminal(part), _STYLES.get(kind or "", "")) for part, kind in stretches]
    if "".join(part for part, _ in text) != whole:  # no colour, or a highlight split something that must be spelt out
        text = [(whole, "")]
    asked = wording.visitor_of(turn) | {wording.label_of(turn): wording.deed_of(turn)}
    rows = [(label, [(for_terminal(said), "")]) for label, said in asked.items()]
    rows.append(("Reply", text or [(wording.no_text(reply), "dim")]))
    offered = {"Buttons": " | ".join(reply.buttons), "Form": wording.form_of(reply)}
    rows += [(label, [(for_terminal(shown), "")]) for label, shown in offered.items() if shown]
    if timing := wording.timings(reply):
        rows.append(("", [(timing, "dim")]))
    if backend := wording.backend_summary(turn):
        rows.append(("Backend", [(for_terminal(backend), "dim")]))
    for index, check in enumerate(turn.checks):
        line = for_terminal(f"{wording.SIGNS[check.verdict]} {check.name}: {wording.reason_of(check)}")
        rows.append(("" if index else "Checks", [(line, wording.COLOURS[check.verdict])]))
    return rows
