"""Run `chatproof compare`: choose the runs, compare them, and print the result."""

import sys
from pathlib import Path

from rich.console import Console

from chatproof.console.exiting import Status
from chatproof.console.terminal import has_colour
from chatproof.features.compare.choosing_runs import choose_runs
from chatproof.features.compare.report import report
from chatproof.reports import safe_text
from chatproof.reports.overview import INCOMPLETE
from chatproof.system.heavy_loading import loaded_for_good

_STATUSES = {"regressed": Status.FAILED, "undecided": Status.BROKEN, "no_regression": Status.PASSED}


def compare_runs(runs: list[Path], out: Path | None, as_json: bool) -> Status:
    """Print the comparison, and return its conclusion as the exit status."""
    with loaded_for_good():
        old, new, warnings = choose_runs(runs, out)
        # Only now, as scipy takes a second to load and a wrong path need not wait for it.
        from chatproof.features.compare.comparing import compare

    comparison = compare(old.run, new.run, (old.name, new.name), new.run.environment.get(INCOMPLETE))
    comparison.warnings = warnings
    if as_json:
        print(safe_text.as_json(comparison.model_dump(mode="json"), indent=1))
    else:
        console = Console()
        print(report(comparison, colour=has_colour(console), width=console.width))
    sys.stdout.flush()
    for warning in warnings:
        print(f"Warning: {safe_text.for_terminal(warning)}", file=sys.stderr)
    return _STATUSES[comparison.conclusion]
