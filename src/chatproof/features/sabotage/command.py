"""The options of `chatproof sabotage`. The rest is imported when it runs, so that --help is quick."""

from typing import Annotated

import typer

from chatproof.console.exiting import finish
from chatproof.console.options import Channel, Out, Paths, ProbeIds, Project, Target, Workers
from chatproof.console.pytest_command import PytestCommand

COMMAND_CLASS = PytestCommand


def sabotage(
    arguments: Paths = None,
    url: Target = None,
    channel: Channel = None,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID:BREAK", help="Let this survivor pass; may be repeated.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Ask again, though a reply or a failure is on record.")
    ] = False,
    probe: ProbeIds = None,
    project: Project = None,
    workers: Workers = None,
    out: Out = None,
) -> None:
    """Break each passing test's reply on purpose. The breaks that it does not notice are listed.

    Other options go to pytest: -k, -m, --headed and so on.
    """
    from chatproof.features.sabotage.plugin import sabotage_suite

    flags = [*(f"--probe={name}" for name in probe or []), *([f"--project={project}"] if project else [])]
    flags += [] if channel is None else [f"--channel={channel}"]
    finish(lambda: sabotage_suite([*(arguments or []), *flags], url, workers, out, accept or [], is_fresh=fresh))
