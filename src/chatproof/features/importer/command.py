"""The options of `chatproof import`. The rest is imported when it runs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

from chatproof.console.exiting import finish

COMMAND_NAME = "import"


def importer(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Convert these files or folders.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add to this file of probes.  [default: imported.json]")
    ] = None,
) -> None:
    """Convert the tests of another tool into probes.

    It reads those of promptfoo, Botium, DeepEval and Ragas. Nothing in them is run or fetched.
    """
    from chatproof.features.importer.run import import_files

    finish(lambda: import_files(files, out))
