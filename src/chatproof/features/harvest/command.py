"""The options of `chatproof harvest`. The rest is imported when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import AsJson


def harvest(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG", help="Conversations, as JSON Lines or CSV.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The .json, .yaml, .csv or .xlsx to add to.  [default: harvest.json]"),
    ] = None,
    top: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the commonest questions to take.")] = 100,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=NAME", help="Such as question=Frage; may be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Turn production conversations into probes for review. It also shows which questions have none."""
    from chatproof.features.harvest.run import harvest_logs

    finish(lambda: harvest_logs(logs, out, top, column or [], as_json), prints_json=as_json)
