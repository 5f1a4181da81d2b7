"""The options of `chatproof compare`. The rest is imported when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import AsJson, Out


def compare(
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="OLD NEW", help="Two results files or output folders.  [default: the last two runs]"),
    ] = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Tell a regression from noise, for each probe and for the suite."""
    from chatproof.features.compare.run import compare_runs

    finish(lambda: compare_runs(runs or [], out, as_json), prints_json=as_json)
