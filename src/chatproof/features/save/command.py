"""The options of `chatproof save`. The rest is imported when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish


def save(
    run: Annotated[
        Path | None,
        typer.Argument(metavar="RUN", help="Read this results.json or output folder.  [default: the last run]"),
    ] = None,
    probe: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Save this probe's visit, even if it passed. You can give several."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add to this file of probes.  [default: saved-visits.json]")
    ] = None,
) -> None:
    """Save the failed visits of a run as probes of fixed turns.

    A visit is the conversation of a probe with "goal" or "knows". Its saved turns replay with no language model.
    """
    from chatproof.features.save.run import save_visits

    finish(lambda: save_visits(run, probe or [], out))
