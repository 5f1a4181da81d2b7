"""The options and steps of `chatproof compare`. The rest is imported when it runs, so that --help is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import Status, finish
from chatproof.console.options import AsJson, Out

_STATUSES = {"regressed": Status.FAILED, "undecided": Status.BROKEN, "no_regression": Status.PASSED}


def compare(
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="OLD NEW", help="Name two results files or output folders.  [default: the last two]"),
    ] = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Tell a regression from noise, for each probe and for the suite."""
    finish(lambda: _compare_runs(runs or [], out, as_json), prints_json=as_json)


def _compare_runs(runs: list[Path], out: Path | None, as_json: bool) -> Status:
    from chatproof.features.compare.choosing_runs import choose_runs
    from chatproof.features.compare.report import print_report
    from chatproof.reports import gate, safe_text
    from chatproof.system.heavy_loading import loaded_for_good

    with loaded_for_good():
        old, new, warnings = choose_runs(runs, out)
        # Only now, as scipy takes a second to load and a wrong path need not wait for it.
        from chatproof.features.compare import comparing

    comparison = comparing.compare(old.run, new.run, (old.name, new.name), new.run.environment.get(gate.INCOMPLETE))
    comparison.warnings = warnings
    if as_json:
        print(safe_text.as_json(comparison.model_dump(mode="json"), indent=1), flush=True)
    else:
        print_report(comparison)
    for warning in warnings:
        print(f"Warning: {safe_text.for_terminal(warning)}", file=sys.stderr)
    return _STATUSES[comparison.conclusion]
