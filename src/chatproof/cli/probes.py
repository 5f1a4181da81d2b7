"""`chatproof probes` validates and lists probes."""

import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.loading.weak_probes import weaknesses
from chatproof.loading.wordings import Typos, with_wordings
from chatproof.probe import Probe
from chatproof.reports.safe_text import as_json, for_terminal, one_line


def list_probes(paths: list[Path], wants_json: bool) -> None:
    """Print the probes as a table or as JSON, and warn of those that are too weak to fail a wrong reply."""
    suite = load_suite(find_config(Path.cwd()), will_browse=False)
    paths = paths or [suite.probe_dir]
    warnings: list[str] = []
    if not (probes := load_probes(paths, suite.root, warnings)):
        raise no_probes_in(paths, warnings)
    if wants_json:
        print(as_json([probe.model_dump(mode="json", exclude_defaults=True) for probe in probes], indent=2))
    else:
        print("\n".join(_table(probes)))
        print(f"{len(probes)} {'probe' if len(probes) == 1 else 'probes'}")
    for probe in (one for one in probes if not one.skip):
        warnings += (f"{probe.id}: {warning}" for warning in weaknesses(probe.conversation(), suite.settings.chat))
    for warning in warnings:
        print(for_terminal(f"Warning: {warning}"), file=sys.stderr)


def _standing(probe: Probe) -> str:
    """Say why a probe is skipped, or why its failure is let through."""
    if probe.skip or not (known := probe.known_failure):
        return f" (skipped: {one_line(probe.skip, 60)})" if probe.skip else ""
    until = f" until {known.until}{', which is over' * (known.until < date.today())}" if known.until else ""
    return f" (known failure{until}: {one_line(known.reason or known.link or '', 60)})"


def _table(probes: list[Probe]) -> Iterator[str]:
    """Format a row to a line, whatever the terminal's width, so that the list can be searched."""
    rows = [["id", "group", "tags", "question"]]
    for probe in probes:
        turns = probe.conversation()
        question = f'"{one_line(turns[0].prompt, 40)}"' + (f" ({len(turns)} turns)" if len(turns) > 1 else "")
        if probe.is_a_visit:
            question += f" (up to {sum(turn.most_messages for turn in turns)} messages)"
        if (wordings := len(with_wordings([probe], Typos()))) > 1:
            question += f" ({wordings} wordings)"
        question += " (draft)" * probe.is_draft + _standing(probe)
        rows.append([for_terminal(cell) for cell in (probe.id, probe.group, " ".join(probe.tags), question)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows)
