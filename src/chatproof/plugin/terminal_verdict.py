"""Draw the release verdict in the terminal."""

import pytest

from chatproof.reports.safe_text import for_terminal, one_line, terminal_line
from chatproof.reports.terminal import labelled_text
from chatproof.reports.verdict import Entry, ReleaseVerdict, Section
from chatproof.reports.wording import listed

_ENTRIES_SHOWN = 10
_NAMES_SHOWN = 20
_LONGEST_TEXT = 300
_REASONS_SHOWN = 3


def write_verdict(terminal: pytest.TerminalReporter, verdict: ReleaseVerdict) -> None:
    """Writes the whole verdict. The texts of a failure are cut short, as the details follow."""
    terminal.section(verdict.headline.upper(), "=", bold=True, **_colour(verdict))
    terminal.line(for_terminal(verdict.sentence), bold=True)
    for caveat in verdict.caveats:
        terminal.line(terminal_line(caveat, _LONGEST_TEXT))
    for section in verdict.sections:
        terminal.line("")
        _write_section(terminal, section)


def repeat_verdict(terminal: pytest.TerminalReporter, verdict: ReleaseVerdict) -> None:
    """Writes the verdict's one sentence."""
    terminal.line(for_terminal(verdict.sentence), bold=True, **_colour(verdict))


def _write_section(terminal: pytest.TerminalReporter, section: Section) -> None:
    terminal.line(f"{section.title}:", bold=True)
    if section.brief:
        terminal.line(f"  {listed(list(map(_name, section.entries)), _NAMES_SHOWN)}")
        return
    # pytest shows each blocker again further down. The others are told nowhere else.
    is_repeated = section.name == "blockers"
    shown = _ENTRIES_SHOWN if is_repeated else len(section.entries)
    width = terminal.config.get_terminal_writer().fullwidth if terminal.isatty() else None
    for entry in section.entries[:shown]:
        tickets = [" ".join(dict.fromkeys(filter(None, [one.name, one.url]))) for one in entry.tickets]
        terminal.line(f"  {_name(entry)}" + f": {terminal_line('; '.join(tickets), 1000)}" * bool(tickets))
        reasons = "\n".join(one_line(line, _LONGEST_TEXT) for line in entry.reason.splitlines()[:_REASONS_SHOWN])
        reasons = entry.reason if section.name == "broken" else reasons  # it may end in what to do
        texts = {"Question": one_line(entry.question, _LONGEST_TEXT), "Reply": one_line(entry.reply, _LONGEST_TEXT)}
        texts |= {"Reason": reasons, "Wordings": "\n".join(entry.wordings)}
        if rows := [(label, text) for label, text in texts.items() if text]:
            terminal.line(labelled_text(rows, width))
    if others := section.entries[shown:]:
        terminal.line(f"  and {listed(list(map(_name, others)), _NAMES_SHOWN)}")


def _name(entry: Entry) -> str:
    return terminal_line(entry.name + f" ({', '.join(entry.notes)})" * bool(entry.notes), 1000)


def _colour(verdict: ReleaseVerdict) -> dict[str, bool]:
    has_blockers = any(section.name == "blockers" for section in verdict.sections)
    return {"green" if verdict.ship else "red" if has_blockers else "yellow": True}
