"""The options of `chatproof review`. The rest is imported when it runs, so that --help is quick."""

from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import Out


def review(
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Accept this probe's reply as right. You can give several.")
    ] = None,
    reject: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Reject this probe's reply as wrong. You can give several.")
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Keep this remark with the decisions.")] = "",
    out: Out = None,
) -> None:
    """Decide the last run's failures and close calls. The decisions go into reviews.yaml, and hold in later runs."""
    from chatproof.features.review.run import review_last_run

    finish(lambda: review_last_run(accept or [], reject or [], note, out))
