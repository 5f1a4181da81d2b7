"""The options of `chatproof draft`. The rest is imported when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import Project


def draft(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="URL_OR_FILE",
            help="Read this site, or this HTML, Markdown, PDF or Word file.  [default: use.baseURL]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The .json, .yaml, .csv or .xlsx to add to.  [default: probes/drafted.json]"),
    ] = None,
    pages: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Read at most N pages of the site.")] = 30,
    probes: Annotated[int, typer.Option(min=1, max=5000, metavar="N", help="Draft at most N probes in all.")] = 100,
    no_model: Annotated[bool, typer.Option("--no-model", help="Do not ask chat.judge for more questions.")] = False,
    project: Project = None,
) -> None:
    """Write probes from a site's help pages. Run it again to see which facts have changed."""
    from chatproof.features.draft.run import draft_probes

    finish(lambda: draft_probes(sources or [], out, pages, probes, project, uses_the_model=not no_model))
