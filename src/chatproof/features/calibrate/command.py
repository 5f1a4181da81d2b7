"""The options of `chatproof calibrate`. The rest is imported when it runs, so that --help is quick."""

from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import AsJson, Channel, Out, ProbeIds, Project, Target, Workers


def calibrate(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="WHAT", help="Name questions, probe ids, files or folders.")
    ] = None,
    url: Target = None,
    channel: Channel = None,
    repeat: Annotated[int, typer.Option(min=2, max=1000, metavar="N", help="Ask each question N times.")] = 10,
    probe: ProbeIds = None,
    project: Project = None,
    workers: Workers = None,
    out: Out = None,
    as_json: AsJson = False,
) -> None:
    """Ask many times, and propose a probe. It shows what the bot holds fixed and what it varies."""
    from chatproof.features.calibrate.run import propose_probes

    finish(
        lambda: propose_probes(arguments or [], probe or [], url, channel, project, repeat, workers, out, as_json),
        prints_json=as_json,
    )
